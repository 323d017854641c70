package compile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// axis is the axis of one unit's channel, or of several layers' together.
type axis struct {
	off bool      // not drawn, and nor is any axis that it merges with
	use *scaleUse // of the first unit
	// written holds what the author wrote on the axis. It wins over implied, which
	// holds the defaults for the channel and the config that depends on its scale.
	written, implied *lang.Axis
	// title is the author's. Without one, the axis is named after fields.
	title  *lang.Prop[lang.Text]
	fields []*def

	custom *expr.Expr // writes the labels, if their format type is a function
	values view.Late[[]table.Value]
	count  view.Late[float64] // the default number of ticks, if there is one
	// turned is the side that the default alignment of the labels is meant for.
	turned    view.Orient
	labelBand *float64    // where labels are in their bands, if not in the middle
	across    *view.Scale // of the other position, which the grid spans
}

// placeAxes gives axes to the plots in m, and to each facet those that its panels share.
func (c *compiler) placeAxes(m *model) {
	if !m.isPlot() {
		for _, child := range m.children {
			c.placeAxes(child)
		}
		return
	}
	var grids, others []*view.Axis
	for _, ch := range [...]lang.Channel{lang.X, lang.Y} {
		facet := m.parent
		shared := facet != nil && facet.kind == facetKind && facet.sharesGuide(facet.resolve().Axis, ch)
		for _, a := range c.axesOf(m, ch) {
			if a.off {
				continue
			}
			grid, rest := c.settleAxis(a)
			if grid != nil {
				grids = append(grids, grid)
			}
			if shared {
				facet.view.Facet.Axes = append(facet.view.Facet.Axes, rest)
			} else {
				others = append(others, rest)
			}
		}
	}
	m.view.Plot.Axes = slices.Concat(grids, others)
}

// axesOf returns a plot's axes for one channel. Those of layers merge where they can.
func (c *compiler) axesOf(m *model, ch lang.Channel) []*axis {
	if m.unit != nil {
		if use := m.unit.use(ch); use != nil {
			return []*axis{c.unitAxis(use)}
		}
		return nil
	}
	var layers [][]*axis
	for _, child := range m.children {
		if axes := c.axesOf(child, ch); axes != nil {
			layers = append(layers, axes)
		}
	}
	if layers != nil && m.sharesGuide(m.resolve().Axis, ch) {
		if merged := mergeAxes(layers); merged != nil {
			return merged
		}
	}
	return spreadAxes(slices.Concat(layers...))
}

// mergeAxes returns nil if the layers differ in their number of axes, or ask for different sides.
func mergeAxes(layers [][]*axis) []*axis {
	merged, fields := slices.Clone(layers[0]), make([][]*def, len(layers[0]))
	for i, a := range merged {
		fields[i] = slices.Clip(a.fields)
	}
	for _, axes := range layers[1:] {
		if len(axes) != len(merged) {
			return nil
		}
		for i, b := range axes {
			a := merged[i]
			if a.written.Orient.Has() && b.written.Orient.Has() && a.written.Orient.V != b.written.Orient.V {
				return nil
			}
			fields[i] = append(fields[i], b.fields...)
			merged[i] = a.merge(b, fields[i])
		}
	}
	return merged
}

func (a *axis) merge(b *axis, fields []*def) *axis {
	m := *a
	m.off = a.off || b.off
	m.written, m.implied = lang.Merge(b.written, a.written), lang.Merge(b.implied, a.implied)
	m.title, m.fields = joinTitles(a.title, b.title), fields
	m.across, m.turned = cmp.Or(a.across, b.across), cmp.Or(a.turned, b.turned)
	m.custom, m.labelBand = cmp.Or(a.custom, b.custom), cmp.Or(a.labelBand, b.labelBand)
	if m.values == nil {
		m.values = b.values
	}
	if m.count == nil {
		m.count = b.count
	}
	return &m
}

// spreadAxes moves axes that would be on one side to the other, and leaves a grid to the first only.
// What the author wrote stays.
func spreadAxes(axes []*axis) []*axis {
	if len(axes) < 2 {
		return axes
	}
	asked := map[view.Orient]int{}
	for i, a := range axes {
		if a.off {
			continue
		}
		side := view.Orient(lang.First(a.written.Orient, a.implied.Orient).Or(""))
		if a.written.Orient == nil && asked[side] > asked[opposite(side)] {
			a.implied.Orient = lang.Of(string(opposite(side)))
		}
		asked[side]++
		if i > 0 {
			a.implied.Grid = lang.Of(false)
		}
	}
	return axes
}

func opposite(side view.Orient) view.Orient {
	switch side {
	case view.Top:
		return view.Bottom
	case view.Bottom:
		return view.Top
	case view.Left:
		return view.Right
	default:
		return view.Left
	}
}

// axisTitle returns the author's title, or else config's, or else those of the fields, each once.
func (c *compiler) axisTitle(a *axis) *lang.Prop[lang.Text] {
	if title := lang.First(a.title, a.implied.Title); title != nil {
		return title
	}
	var titles []string
	var seen listed.Index[string]
	for _, d := range a.fields {
		titles = seen.Add(titles, c.fieldTitle(d))
	}
	return lang.Of(lang.Text{strings.Join(titles, ", ")})
}
