package render

import (
	"math"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/color"
	"github.com/prism/prism/internal/raster"
	"github.com/prism/prism/internal/scene"
)

// ink is a paint with its colours parsed. It paints nothing if alpha is 0.
type ink struct {
	rgb      [3]uint8
	alpha    float64
	gradient *gradient // instead of rgb
}

// gradient is a scene's gradient with its colours parsed, and stops that rise from 0 to 1.
type gradient struct {
	*scene.Gradient
	stops []stop
	ramp  *[rampSize]pixel // for PNG, once it is needed
}

type stop struct {
	offset float64
	ink
}

// brush is a style as PNG and PDF use it. Where there is a fill and a stroke,
// opacity fades the two together; otherwise it has been folded into the ink.
type brush struct {
	fill, stroke ink
	opacity      float64
	blend        blendMode
	pen          raster.Pen
}

// inks remembers parsed paints.
type inks struct {
	colors    map[string]ink
	gradients map[*scene.Gradient]*gradient
}

// maxColors bounds inks.colors, which a continuous scale could fill with a colour a row.
const maxColors = 4096

// setBrush sets w.brush, and reports whether it paints anything.
func (w *walker) setBrush(s *scene.Style) bool {
	b := &w.brush
	b.fill, b.stroke = w.ink(s.Fill), w.ink(s.Stroke)
	b.fill.alpha *= unit(s.FillOpacity)
	b.stroke.alpha *= unit(s.StrokeOpacity)
	b.opacity, b.blend = unit(s.Opacity), parseBlend(s.Blend)
	b.pen = raster.Pen{Width: penWidth(s), Cap: s.StrokeCap, Join: s.StrokeJoin, MiterLimit: miterLimit(s)}
	if dashed(s) {
		b.pen.Dash, b.pen.DashOffset = s.StrokeDash, bounded(s.StrokeDashOffset)
	}
	if b.pen.Width == 0 {
		b.stroke = ink{}
	}
	if (b.fill.alpha == 0) != (b.stroke.alpha == 0) {
		b.fill.alpha *= b.opacity
		b.stroke.alpha *= b.opacity
		b.opacity = 1
	}
	return b.opacity > 0 && (b.fill.alpha > 0 || b.stroke.alpha > 0)
}

func (w *walker) ink(p scene.Paint) ink {
	switch {
	case p.Gradient != nil:
		return w.gradientInk(p.Gradient)
	case p.Color == "":
		return ink{}
	}
	k, known := w.inks.colors[p.Color]
	if known {
		return k
	}
	k, ok := parseInk(p.Color)
	if !ok {
		w.warn(p.Color, diag.Warnf(diag.RenderColor, "", "%.60q is not a colour, and paints nothing", p.Color).
			WithHint(`use a CSS colour such as "steelblue" or "#4682b4"; a var() needs a fallback outside SVG`))
	}
	if w.inks.colors == nil || len(w.inks.colors) >= maxColors {
		w.inks.colors = map[string]ink{}
	}
	w.inks.colors[p.Color] = k
	return k
}

// parseInk reads a CSS colour. With no page around the chart, currentColor is
// black and a variable is its fallback.
func parseInk(css string) (ink, bool) {
	css = strings.TrimSpace(css)
	for strings.HasPrefix(css, "var(") && strings.HasSuffix(css, ")") {
		_, fallback, _ := strings.Cut(css[:len(css)-1], ",")
		css = strings.TrimSpace(fallback)
	}
	switch {
	case strings.EqualFold(css, "none"):
		return ink{}, true
	case strings.EqualFold(css, "currentColor"):
		return ink{alpha: 1}, true
	}
	c, ok := color.Parse(css)
	if !ok {
		return ink{}, false
	}
	// A clear colour has no channels once parsed, but they show in a gradient.
	if c.A == 0 {
		if opaque, ok := color.Parse(withoutAlpha(css)); ok {
			c.R, c.G, c.B = opaque.R, opaque.G, opaque.B
		}
	}
	r, g, b, alpha := c.Bytes()
	return ink{rgb: [3]uint8{r, g, b}, alpha: alpha}, true
}

// withoutAlpha drops the last component of a colour that has four.
func withoutAlpha(css string) string {
	if at := strings.LastIndexAny(css, ",/"); at >= 0 {
		return css[:at+1] + "1)"
	}
	return css[:len(css)-len(css)/4]
}

func (w *walker) gradientInk(source *scene.Gradient) ink {
	if len(source.Stops) == 0 {
		return ink{}
	}
	g, known := w.inks.gradients[source]
	if !known {
		g = &gradient{Gradient: source}
		var offset float64
		for _, s := range source.Stops {
			offset = max(offset, unit(bounded(s.Offset)))
			g.stops = append(g.stops, stop{offset, w.ink(scene.Color(s.Color))})
		}
		if first := g.stops[0]; first.offset > 0 {
			g.stops = append([]stop{{0, first.ink}}, g.stops...)
		}
		if last := g.stops[len(g.stops)-1]; last.offset < 1 {
			g.stops = append(g.stops, stop{1, last.ink})
		}
		if w.inks.gradients == nil {
			w.inks.gradients = map[*scene.Gradient]*gradient{}
		}
		w.inks.gradients[source] = g
	}
	// As in SVG, a gradient with no extent is its last colour.
	if g.Radial && !(g.R2 > 0) || !g.Radial && g.X1 == g.X2 && g.Y1 == g.Y2 {
		return g.stops[len(g.stops)-1].ink
	}
	return ink{alpha: 1, gradient: g}
}

// space returns the map from the gradient's coordinates to those of a shape's bounds.
// As in SVG, bounds with no area give a map with no inverse, and nothing is painted.
func (g *gradient) space(bounds scene.Box) scene.Matrix {
	m := unitSquareTo(bounds)
	if side := max(m.A, m.D); g.Radial && m.A > 0 && m.D > 0 {
		return scene.Matrix{A: side, D: side, E: m.E - float64((side-m.A)/2), F: m.F - float64((side-m.D)/2)}
	}
	return m
}

// offsetAt returns how far along the gradient a point lies, or false where it is undefined.
func (g *gradient) offsetAt(x, y float64) (float64, bool) {
	x, y = x-g.X1, y-g.Y1
	dx, dy := g.X2-g.X1, g.Y2-g.Y1
	along, span := float64(x*dx)+float64(y*dy), float64(dx*dx)+float64(dy*dy)
	if !g.Radial {
		return along / span, true
	}
	// The last circle, of those between the inner and the outer, that passes through the point.
	r, dr := max(0, g.R1), g.R2-max(0, g.R1)
	a, b, c := span-float64(dr*dr), along+float64(r*dr), float64(x*x)+float64(y*y)-float64(r*r)
	root := math.Sqrt(float64(b*b) - float64(a*c))
	first, second := max((b+root)/a, (b-root)/a), min((b+root)/a, (b-root)/a)
	if math.Abs(a) < 1e-12 {
		first, second = c/(2*b), c/(2*b)
	}
	if r+float64(first*dr) >= 0 {
		return first, true
	}
	return second, r+float64(second*dr) >= 0
}
