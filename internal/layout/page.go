package layout

import (
	"math"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
)

// span is how a page is divided in one direction, inside its padding.
type span struct {
	// before is the room between the padding and the root's origin, and length the whole.
	before, length float64
}

// overhang returns the whole pixels that a block needs on each side of its rectangle.
func overhang(b block, d direction) room {
	lo, hi := d.edges(b.taken)
	return room{math.Ceil(max(0, -lo)), math.Ceil(max(0, hi-d.length(b.group)))}
}

// padded returns the span that just holds a block.
func padded(b block, d direction) span {
	r := overhang(b, d)
	return span{r.before, r.before + d.length(b.group) + r.after}
}

// padding returns the sum of the page's padding at both ends.
func (b *builder) padding(d direction) float64 {
	p := b.chart.Page.Padding
	if d == horizontal {
		return p.Left + p.Right
	}
	return p.Top + p.Bottom
}

// pages puts each block that draw returns on a page. It draws them again if the sizes have to change.
func (b *builder) pages(root *scope.Panel, draw func(*scope.Panel) []block) ([]*scene.Scene, error) {
	size := b.autosize
	if b.hasOuterSize() {
		size = b.outerSize
	}
	redraw := func(p *scope.Panel) ([]block, error) {
		b.axes.drawn, b.sizes.seen, b.sizes.growth = nil, nil, nil
		blocks := draw(p)
		stopped(p)
		return blocks, p.Err()
	}
	blocks, err := redraw(root)
	if grown := b.sizes.grown(); err == nil && grown != nil {
		root = root.Resized(grown)
		blocks, err = redraw(root)
	}
	if err != nil {
		return nil, err
	}
	blocks, spans, err := size(root, blocks, redraw)
	if err != nil {
		return nil, err
	}
	page := &b.chart.Page
	scenes := make([]*scene.Scene, len(blocks))
	for i, block := range blocks {
		x, y := spans(block, horizontal), spans(block, vertical)
		block.group.Role = "frame"
		scenes[i] = &scene.Scene{
			Width: x.length + b.padding(horizontal), Height: y.length + b.padding(vertical),
			X: page.Padding.Left + x.before, Y: page.Padding.Top + y.before,
			Background: page.Background, Description: b.chart.Root.Description, Root: block.group,
		}
	}
	return scenes, nil
}

type (
	// drawing builds the blocks of all the pages, with the sizes that a root panel gives.
	drawing func(*scope.Panel) ([]block, error)
	// spanning says how a block's page is divided.
	spanning func(block, direction) span
)

// autosize sizes a page as Vega does. Only Pad can serve for more than one block.
// To fit, it measures once and shrinks the root by what hung out of it.
// The margins stay as measured, though the axes of the smaller plot may differ.
func (b *builder) autosize(root *scope.Panel, blocks []block, draw drawing) ([]block, spanning, error) {
	page := &b.chart.Page
	if page.Width == view.Pad && page.Height == view.Pad {
		return blocks, padded, nil
	}
	var spans [2]span
	sizes := map[*view.Size]float64{}
	for d, sizing := range [...]view.Sizing{page.Width, page.Height} {
		d := direction(d)
		own := d.length(blocks[0].group)
		length, r := own, overhang(blocks[0], d)
		if page.HoldsPadding {
			length = max(0, length-b.padding(d))
		}
		switch sizing {
		case view.Pad:
			spans[d] = padded(blocks[0], d)
			continue
		case view.Fixed:
			r = room{}
		case view.Fit:
		}
		spans[d] = span{r.before, length}
		if size, inner := d.size(b.chart.Root), max(0, length-r.before-r.after); size != nil && size.Steps == nil && inner != own {
			sizes[size] = inner
		}
	}
	var err error
	if len(sizes) > 0 {
		blocks, err = draw(root.Resized(sizes))
	}
	return blocks, func(_ block, d direction) span { return spans[d] }, err
}
