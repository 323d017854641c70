package drawn

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/prism/prism/internal/scene"
)

// The colours of [Difference.Overlay]. They can be told apart without seeing red and green.
const (
	WasColor = "#d9480f"
	NowColor = "#1864ab"
)

// maxOutlines is how many outlines of each colour an overlay has. More would only cover each other.
const maxOutlines = 5000

// Size returns the size of a page that holds both pictures.
func (d *Difference) Size() (width, height float64) {
	return max(d.Before.Width, d.After.Width, 1), max(d.Before.Height, d.After.Height, 1)
}

// Overlay returns an SVG that outlines what differs, where it was and where it is. It holds no text of either chart.
func (d *Difference) Overlay() []byte {
	width, height := d.Size()
	b := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g" fill="none" stroke-width="1.5" stroke-linejoin="round">`, width, height)
	isMark := func(it *item) bool { return it.part.role == "mark" }
	now := slices.Concat(d.come, d.restacked)
	layers := func(marks bool, attributes string) {
		other := func(it *item) bool { return it.blank || isMark(it) != marks }
		b = appendOutlines(b, slices.DeleteFunc(slices.Clone(now), other), attributes+` stroke="`+NowColor+`"`)
		b = appendOutlines(b, slices.DeleteFunc(slices.Clone(d.gone), other), attributes+` stroke="`+WasColor+`" stroke-dasharray="3 2"`)
	}
	// Axes and grids move with the marks, and would drown them.
	if slices.ContainsFunc(now, isMark) || slices.ContainsFunc(d.gone, isMark) {
		layers(false, ` opacity="0.25" stroke-width="0.75"`)
	} else {
		layers(false, "")
	}
	layers(true, "")
	return append(b, "</svg>"...)
}

func appendOutlines(b []byte, items []*item, attributes string) []byte {
	b = append(b, "<path"+attributes+` d="`...)
	for i := 0; i < len(items); i += 1 + len(items)/maxOutlines {
		b = appendPath(b, items[i].outline)
	}
	return append(b, `"/>`...)
}

func appendPath(b []byte, p *scene.Path) []byte {
	rest := p.Points
	for _, op := range p.Ops {
		b = append(b, "MLCZ"[op])
		for _, point := range rest[:op.Points()] {
			for _, x := range [...]float64{point.X, point.Y} {
				b = append(strconv.AppendFloat(b, math.Round(x*100)/100, 'f', -1, 64), ' ')
			}
		}
		rest = rest[op.Points():]
	}
	return b
}
