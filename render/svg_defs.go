package render

import (
	"strconv"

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

// declare defines what a paint refers to, or warns that it cannot be used.
func (d *svgDocument) declare(p scene.Paint) {
	g := p.Gradient
	if g == nil {
		if !safeColor(p.Color) {
			d.warn("color", diag.Warnf(diag.UnsafeLink, "", "the colour %.80q refers to another document, and is left out", p.Color).
				WithHint("use a CSS colour or a gradient"))
		}
		return
	}
	id := gradientID(g)
	if !d.defs.add(id) {
		return
	}
	b, element := d.defs.out, "linearGradient"
	if g.Radial {
		// As in Vega, the circles stay round: they are laid out on the square that covers the shape.
		element = "radialGradient"
		b = appendID(append(b, `<pattern id="`...), paintPrefix(g), id)
		b = append(b, `" viewBox="0 0 1 1" width="100%" height="100%" preserveAspectRatio="xMidYMid slice"><rect width="1" height="1" fill="url(#`...)
		b = append(appendID(b, "gradient-", id), `)"/></pattern>`...)
	}
	b = append(appendID(openAttr(append(append(b, '<'), element...), "id"), "gradient-", id), '"')
	d.defs.out = append(append(append(appendGradient(b, g), "</"...), element...), '>')
}

// paintPrefix starts the id that a fill or stroke names.
func paintPrefix(g *scene.Gradient) string {
	if g.Radial {
		return "pattern-"
	}
	return "gradient-"
}

func gradientID(g *scene.Gradient) uint64 {
	var buffer [1024]byte
	return xxhash.Sum64(appendGradient(buffer[:0], g))
}

// appendGradient appends the attributes and the stops of a gradient's element.
func appendGradient(b []byte, g *scene.Gradient) []byte {
	names := [...]string{"x1", "y1", "x2", "y2"}
	if g.Radial {
		names = [...]string{"fx", "fy", "cx", "cy"}
		b = appendNumberAttr(appendNumberAttr(b, "fr", max(0, g.R1)), "r", max(0, g.R2))
	}
	for i, v := range [...]float64{g.X1, g.Y1, g.X2, g.Y2} {
		b = appendNumberAttr(b, names[i], v)
	}
	b = append(b, '>')
	for _, stop := range g.Stops {
		b = appendNumberAttr(append(b, "<stop"...), "offset", stop.Offset)
		b = append(appendPaint(b, "stop-color", scene.Color(stop.Color)), "/>"...)
	}
	return b
}
