package render

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/scene"
)

// svgDefs collects gradients and clip paths. Each id is a hash of what it
// names, so charts that share a page can share an id only if it means the same.
type svgDefs struct {
	out  []byte
	seen map[uint64]bool
}

// add reports whether id is new, and records it.
func (d *svgDefs) add(id uint64) bool {
	if d.seen[id] {
		return false
	}
	if d.seen == nil {
		d.seen = map[uint64]bool{}
	}
	d.seen[id] = true
	return true
}

func (d *svgDefs) appendTo(b []byte) []byte {
	if len(d.out) == 0 {
		return b
	}
	return append(append(append(b, "<defs>"...), d.out...), "</defs>"...)
}

func appendID(b []byte, prefix string, id uint64) []byte {
	return strconv.AppendUint(append(b, prefix...), id, 36)
}

// appendClip defines a clip path and appends the attribute that applies it.
func (d *svgDocument) appendClip(b []byte, outline *scene.Path) []byte {
	data := appendPathAttr(d.scratch.text[:0], outline)
	d.scratch.text = data
	id := xxhash.Sum64(data)
	if d.defs.add(id) {
		def := append(appendID(append(d.defs.out, `<clipPath id="`...), "clip-", id), `"><path`...)
		d.defs.out = append(append(def, data...), "/></clipPath>"...)
	}
	return append(appendID(append(b, ` clip-path="url(#`...), "clip-", id), `)"`...)
}

// isMisspelt reports whether a word is no colour to any viewer. A function may be one that only viewers know.
func isMisspelt(css string) bool {
	switch css {
	case "", "inherit", "initial", "unset", "revert", "context-fill", "context-stroke":
		return false
	}
	if strings.Contains(css, "(") {
		return false
	}
	_, ok := parseInk(css)
	return !ok
}

// declare defines what a paint refers to, or warns that it cannot be used.
func (d *svgDocument) declare(p scene.Paint, aspect float64) {
	g := p.Gradient
	if g == nil {
		if !safeColor(p.Color) {
			d.warn("color", diag.Warnf(diag.RenderUnsafeLink, "", "the colour %.80q refers to another document, and is left out", p.Color).
				WithHint("use a CSS colour or a gradient"))
		} else if isMisspelt(p.Color) {
			d.warn(p.Color, diag.Warnf(diag.RenderColor, "", "%.60q is not a colour, so a viewer fills with black and draws no stroke", p.Color).
				WithHint(`use a CSS colour such as "steelblue" or "#4682b4"`))
		}
		return
	}
	id := gradientID(g, aspect)
	if !d.defs.add(id) {
		return
	}
	element := "linearGradient"
	if g.Radial {
		element = "radialGradient"
	}
	b := append(appendID(openAttr(append(append(d.defs.out, '<'), element...), "id"), "gradient-", id), '"')
	d.defs.out = append(append(append(appendGradient(b, g, aspect), "</"...), element...), '>')
}

func isRadial(p scene.Paint) bool { return p.Gradient != nil && p.Gradient.Radial }

// aspectOf returns the width of a box over its height, or 1 if it has no area.
func aspectOf(b scene.Box) float64 {
	if b.Width() > 0 && b.Height() > 0 {
		return b.Width() / b.Height()
	}
	return 1
}

func gradientID(g *scene.Gradient, aspect float64) uint64 {
	var buffer [1024]byte
	return xxhash.Sum64(appendGradient(buffer[:0], g, aspect))
}

// appendGradient appends the attributes and the stops of a gradient's element.
func appendGradient(b []byte, g *scene.Gradient, aspect float64) []byte {
	names := [...]string{"x1", "y1", "x2", "y2"}
	if g.Radial {
		names = [...]string{"fx", "fy", "cx", "cy"}
		b = appendNumberAttr(appendNumberAttr(b, "fr", max(0, g.R1)), "r", max(0, g.R2))
		// As in Vega, the circles stay round: they are laid out on the square that covers the shape.
		x, y := max(1, 1/aspect), max(1, aspect)
		b = append(appendNumbers(append(b, ` gradientTransform="matrix(`...), ' ', x, 0, 0, y, (1-x)/2, (1-y)/2), `)"`...)
	}
	for i, v := range [...]float64{g.X1, g.Y1, g.X2, g.Y2} {
		b = appendNumberAttr(b, names[i], v)
	}
	b = append(b, '>')
	for _, stop := range g.Stops {
		b = appendNumberAttr(append(b, "<stop"...), "offset", stop.Offset)
		b = append(appendColor(b, "stop-color", stop.Color), "/>"...)
	}
	return b
}
