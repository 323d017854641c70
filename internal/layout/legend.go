package layout

import (
	"math"

	"github.com/prism/prism/internal/guide"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/internal/view"
)

// addLegends draws a view's legends, and stacks those of each orient.
func (b *builder) addLegends(f *frame, p *scope.Panel, v *view.View) {
	legends := make([]guide.Legend, 0, len(v.Legends))
	for _, def := range v.Legends {
		legend, err := guide.DrawLegend(b.guideEnv(p), def)
		if err != nil {
			failGuide(p, err, def.At)
			return
		}
		if countGuide(p, legend.Group, true, def.At); stopped(p) {
			return
		}
		legends = append(legends, legend)
	}
	if len(legends) == 0 {
		return
	}
	for _, orient := range view.LegendOrients() {
		def, ok := b.chart.Page.Legends[orient]
		if !ok {
			def = view.DefaultLegendStack(orient)
		}
		stackLegends(f, legends, orient, def)
	}

	page := &b.chart.Page
	fitted := v == b.chart.Root && (page.Width == view.Fit || page.Height == view.Fit) && !b.hasOuterSize()
	for _, legend := range legends {
		bounds, taken := legend.Bounds(), f.taken
		if legend.Def.Orient == "none" {
			// A legend that is not told where to go takes no room in that direction.
			if math.IsNaN(legend.Def.X) {
				bounds.X1, bounds.X2 = 0, 0
			}
			if math.IsNaN(legend.Def.Y) {
				bounds.Y1, bounds.Y2 = 0, 0
			}
		}
		f.add(legend.Group, bounds)
		if fitted {
			f.taken = taken.Union(outwardPart(bounds, legend.Def.Orient))
		}
	}
}

// outwardPart returns the room that a plot gives up to a legend when it shrinks to fit:
// only how far the legend stands out from its side, since the plot's own length cannot help with the rest.
func outwardPart(b scene.Box, orient view.Orient) scene.Box {
	switch orient {
	case view.Left, view.Right:
		return scene.Box{X1: b.X1, X2: b.X2}
	case view.Top, view.Bottom:
		return scene.Box{Y1: b.Y1, Y2: b.Y2}
	default:
		return scene.EmptyBox()
	}
}

// stackLegends places those of the legends that have the orient.
func stackLegends(f *frame, legends []guide.Legend, orient view.Orient, def view.LegendStack) {
	var cells []block
	offset := math.Inf(-1)
	for _, legend := range legends {
		if legend.Def.Orient != orient {
			continue
		}
		cells = append(cells, block{group: legend.Group, bounds: legend.Bounds()})
		if own := legend.Def.Offset; own != nil {
			offset = max(offset, *own)
		}
	}
	if cells == nil {
		return
	}
	if math.IsInf(offset, -1) {
		offset = def.Offset
	}

	track := view.Track{Spacing: def.Margin, Align: view.AlignEach, Center: def.Center}
	layout := view.Grid{Across: track, Down: track, Flush: !def.Full}
	if def.Vertical {
		layout.Columns = 1
	}
	arrange(cells, layout)
	box := scene.Box{}
	for _, cell := range cells {
		box = box.Union(cell.placed(layout.Flush))
	}

	x := ticks.Round(stackStart(f, horizontal, orient, def.Anchor, offset, box.Width()))
	y := ticks.Round(stackStart(f, vertical, orient, def.Anchor, offset, box.Height()))
	for _, cell := range cells {
		cell.group.X += x
		cell.group.Y += y
	}
}

// stackStart returns one coordinate of a stack of legends that is so long in that direction.
func stackStart(f *frame, d direction, orient view.Orient, anchor view.Anchor, offset, length float64) float64 {
	size := d.length(f.group)
	switch orient {
	case view.Left, view.Right, view.Top, view.Bottom:
	default:
		// A corner is inside the rectangle.
		if orient == "bottom-right" || orient == [...]view.Orient{"top-right", "bottom-left"}[d] {
			return size - offset - length
		}
		return offset
	}
	lo, hi := d.edges(f.sides[along(orient)])
	switch {
	case d == along(orient):
		if size == 0 {
			size = lo + hi // of a grid, which has no rectangle: this centres the stack on its bounds
		}
		return float64(fraction(anchor) * (size - length))
	case isEnd(orient):
		return math.Ceil(hi) + offset
	default:
		return math.Floor(lo) - offset - length
	}
}
