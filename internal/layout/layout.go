// Package layout places the views of a chart, and what surrounds them, on a page.
//
// A settled [view.Chart] goes in, with the panel that gives its scales and rows, and a
// positioned scene comes out. Each view is built from the inside out: its marks or the grid
// of its children, then axes, legends and title, each of which keeps clear of the bounds of
// those before it. The page is sized last. Every position equals Vega's, rounding included,
// and none depends on the number of workers.
package layout

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guide"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/internal/view"
)

// Env is what a chart is laid out with. The zero value is ready to use.
type Env struct {
	Fonts *text.Fonts
	// Workers is the most goroutines that build panels at once. If it is 0, there is one a core.
	Workers int
	// Width and Height, unless 0, are the size that the page is to have. The plots are resized to suit.
	Width, Height float64
}

// Chart lays out a whole chart.
func Chart(chart *view.Chart, root *scope.Panel, env Env) (*scene.Scene, error) {
	b := &builder{chart: chart, env: env}
	pages, err := b.pages(root, func(p *scope.Panel) []block {
		return []block{b.view(p, chart.Root, chart.Root.Title, true)}
	})
	if err != nil {
		return nil, err
	}
	return pages[0], nil
}

// Panel is one panel of a facet, as a chart of its own.
type Panel struct {
	Tag string
	// Labels holds the text of the panel's row and column, or of its one wrapped value.
	Labels []string
	Scene  *scene.Scene
}

// Panels lays out each panel of a chart whose root is a facet, row by row. A panel keeps the scales that
// it shares with the others, and gets its own axes, legends, labels and titles. Those with no rows are left out.
func Panels(chart *view.Chart, root *scope.Panel, env Env) ([]Panel, error) {
	v := chart.Root
	if v.Facet == nil {
		return nil, diag.Errorf(diag.LayoutNotFaceted, v.At, "the chart cannot be split, because it is not a facet").
			WithHint(`give it a "row", "column" or "facet" at the top level`)
	}
	grown := *chart // a facet has no size of its own for a page to keep
	grown.Page.Width, grown.Page.Height = view.Pad, view.Pad
	b := &builder{chart: &grown, env: env}
	var panels []Panel
	pages, err := b.pages(root, func(p *scope.Panel) []block {
		p, panels = p.For(v), nil
		whole := b.split(p, v.Facet)
		var parts []*facet
		for i, cell := range whole.cells {
			if !cell.Empty() {
				part := whole.only(i)
				parts, panels = append(parts, part), append(panels, Panel{Tag: cell.Tag(), Labels: part.names()})
			}
		}
		return b.each(len(parts), true, func(i int, parallel bool) block {
			f := newFrame(0, 0)
			b.facet(f, parts[i], parallel)
			return b.finish(f, p, v, v.Title)
		})
	})
	if err != nil {
		return nil, err
	}
	for i, page := range pages {
		panels[i].Scene = page
	}
	return panels, nil
}

// builder holds what the views of one chart share. It is safe for concurrent use.
type builder struct {
	chart *view.Chart
	env   Env
	axes  axisCache
	sizes sizeLog
}

func (b *builder) guideEnv(p *scope.Panel) guide.Env {
	return guide.Env{Panel: p, Fonts: b.env.Fonts, Locale: b.chart.Locale, Zone: b.chart.Zone}
}
