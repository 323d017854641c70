package drawn

import (
	"fmt"
	"math"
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
	for _, layer := range [...]struct {
		items []*item
		paint string
	}{{d.come, `"` + NowColor + `"`}, {d.restacked, `"` + NowColor + `"`}, {d.gone, `"` + WasColor + `" stroke-dasharray="3 2"`}} {
		b = append(b, `<path stroke=`+layer.paint+` d="`...)
		for i := 0; i < len(layer.items); i += 1 + len(layer.items)/maxOutlines {
			if it := layer.items[i]; !it.blank {
				b = appendPath(b, it.outline)
			}
		}
		b = append(b, `"/>`...)
	}
	return append(b, "</svg>"...)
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
