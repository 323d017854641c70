package drawn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/internal/color"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/scene"
)

// look is how an item is painted. Whatever cannot show is left zero.
type look struct {
	fill, stroke paint
	pen          pen
	// opacity fades a fill and a stroke together. With only one of them, it is part of that one's alpha.
	opacity float64
	effects string // blending, and any attribute that is not known
}

// paint is a colour or a gradient. The zero value paints nothing.
type paint struct {
	ink   string // "#rrggbb", a CSS value that only a page can resolve, or a gradient's kind and colours
	alpha float64
	// ramp holds a gradient's geometry and stops, each scaled so that the tolerance suits it.
	ramp []float64
}

type pen struct {
	width, miter float64
	cap, join    string
	dashes       []float64 // the offset comes last
}

// alphaTolerance is one step of an 8-bit channel.
const alphaTolerance = 1.0 / 255

func nearAlpha(a, b float64) bool { return math.Abs(a-b) <= alphaTolerance }

func (a *look) same(b *look) bool {
	return a.sameInks(b) && a.sameAlphas(b) && a.pen.same(&b.pen) && a.effects == b.effects
}

func (a *look) sameInks(b *look) bool {
	return a.fill.ink == b.fill.ink && a.stroke.ink == b.stroke.ink &&
		slices.EqualFunc(a.fill.ramp, b.fill.ramp, near) && slices.EqualFunc(a.stroke.ramp, b.stroke.ramp, near)
}

func (a *look) sameAlphas(b *look) bool {
	return nearAlpha(a.fill.alpha, b.fill.alpha) && nearAlpha(a.stroke.alpha, b.stroke.alpha) && nearAlpha(a.opacity, b.opacity)
}

func (a *pen) same(b *pen) bool {
	// An error in a dash's length adds up along the line.
	sameDash := func(a, b float64) bool { return math.Abs(a-b) < 0.001 }
	return near(a.width, b.width) && a.cap == b.cap && a.join == b.join && a.miter == b.miter && slices.EqualFunc(a.dashes, b.dashes, sameDash)
}

// onlyInk returns the one flat colour that the look paints with, or "". Items of one colour may be stacked in any order.
func (a *look) onlyInk() string {
	ink := cmp.Or(a.fill.ink, a.stroke.ink)
	if a.effects != "" || !strings.HasPrefix(ink, "#") || a.stroke.ink != "" && a.stroke.ink != ink {
		return ""
	}
	return ink
}

// look settles the paint of an outline that is still in its own coordinates.
func (r *reader) look(s *state, outline *scene.Path) look {
	l := look{opacity: s.opacity, effects: s.effects}
	if len(outline.Points) > 2 {
		l.fill = r.paint(s.fill, s.fillOpacity, s.matrix, outline)
	}
	if l.fill.alpha > 0 && s.fillRule != initial.fillRule {
		l.effects += s.fillRule
	}
	if l.stroke = r.paint(s.stroke, s.strokeOpacity, s.matrix, outline); l.stroke.alpha > 0 {
		if l.pen = r.pen(s, outline); l.pen.width <= 0 {
			l.stroke, l.pen = paint{}, pen{}
		}
		// Under a transform that stretches, the pen is not round.
		if m := s.matrix; math.Abs(portable.Hypot(m.A, m.B)-portable.Hypot(m.C, m.D))+math.Abs(float64(m.A*m.C)+float64(m.B*m.D)) > 1e-3 {
			l.effects += fmt.Sprintf("stretched %.3f %.3f %.3f %.3f;", m.A, m.B, m.C, m.D)
		}
	}
	if l.fill.alpha == 0 || l.stroke.alpha == 0 || l.opacity == 0 {
		l.fill.alpha, l.stroke.alpha, l.opacity = l.fill.alpha*l.opacity, l.stroke.alpha*l.opacity, 1
	}
	return l
}

func (r *reader) pen(s *state, outline *scene.Path) pen {
	scale := math.Sqrt(math.Abs(float64(s.matrix.A*s.matrix.D) - float64(s.matrix.B*s.matrix.C)))
	p := pen{width: r.number(s.width, 1) * scale}
	if s.dashes != "none" {
		p.dashes = r.numbers(s.dashes)
	}
	if len(p.dashes)%2 == 1 {
		p.dashes = append(p.dashes, p.dashes...)
	}
	gaps := 0.0
	for i := 1; i < len(p.dashes); i += 2 {
		gaps += p.dashes[i]
	}
	if p.dashes = append(p.dashes, r.number(s.offset, 0)); gaps == 0 {
		p.dashes = nil
	}
	for i := range p.dashes {
		p.dashes[i] *= scale
	}
	n := len(outline.Ops)
	loop := n > 1 && outline.Ops[n-1] == scene.Close && !slices.Contains(outline.Ops[1:], scene.MoveTo)
	// A loop has no ends to cap, unless it is dashed or is a single point.
	if box := outline.Bounds(); !loop || p.dashes != nil || box.Width()+box.Height() == 0 {
		p.cap = s.cap
	}
	if hasCorner(outline) {
		if p.join = s.join; p.join == initial.join {
			p.miter = r.number(s.miter, scene.DefaultMiterLimit)
		}
	}
	return p
}

// hasCorner reports whether a stroke along the outline may show how it joins: whether it is more than one straight line.
func hasCorner(p *scene.Path) bool {
	for i := 2; i < len(p.Ops); i++ {
		if p.Ops[i] != scene.LineTo || p.Ops[i-1] != scene.LineTo {
			return true
		}
		a, b, c := p.Points[0], p.Points[i-1], p.Points[i]
		if distance(b, nearestOn(a, c, b)) > 0.001 {
			return true
		}
	}
	return false
}

func (r *reader) paint(css, opacity string, m scene.Matrix, outline *scene.Path) (p paint) {
	if css == "none" {
		return paint{}
	}
	if def := r.target(css); strings.HasPrefix(css, "url(") && def != nil {
		p = r.gradient(def, m, outline.Bounds())
	} else {
		p = flat(css)
	}
	if p.alpha *= r.fraction(opacity); p.alpha == 0 {
		return paint{}
	}
	return p
}

func flat(css string) paint {
	c, ok := color.Parse(css)
	if !ok {
		return paint{ink: strings.Join(strings.Fields(strings.ReplaceAll(css, ",", ", ")), " "), alpha: 1}
	}
	_, _, _, alpha := c.Bytes()
	return paint{ink: c.Hex(), alpha: alpha}
}

// gradient describes a gradient by how it lies on a box, so that neither its id nor its units matter.
func (r *reader) gradient(def *element, m scene.Matrix, box scene.Box) paint {
	if def.name != "linearGradient" && def.name != "radialGradient" || def.get("href") != "" {
		return paint{ink: def.markup(), alpha: 1}
	}
	toShape := identity
	if def.get("gradientUnits") != "userSpaceOnUse" {
		toShape = scene.Matrix{A: box.Width(), D: box.Height(), E: box.X1, F: box.Y1}
	}
	toShape = r.transform(def.get("gradientTransform"), toShape)
	at := func(name string, otherwise float64) float64 { return r.number(def.get(name), otherwise) }
	// Three points fix a linear gradient and five a radial one. They are kept relative to the box, in pixels.
	var points []scene.Point
	if def.name == "radialGradient" {
		x, y, radius := at("cx", 0.5), at("cy", 0.5), at("r", 0.5)
		fx, fy := at("fx", x), at("fy", y)
		points = []scene.Point{{X: x, Y: y}, {X: x + radius, Y: y}, {X: x, Y: y + radius}, {X: fx, Y: fy}, {X: fx + at("fr", 0), Y: fy}}
	} else {
		x1, y1, x2, y2 := at("x1", 0), at("y1", 0), at("x2", 1), at("y2", 0)
		points = []scene.Point{{X: x1, Y: y1}, {X: x2, Y: y2}, {X: x1 - (y2 - y1), Y: y1 + (x2 - x1)}}
	}
	corner := box.Transform(m)
	path := scene.Path{Points: points}
	path.Transform(toShape.Then(m).Then(scene.Translation(-corner.X1, -corner.Y1)), 0)
	p := paint{ink: "a " + strings.TrimSuffix(def.name, "Gradient") + " gradient of", alpha: 1}
	if def.name == "linearGradient" {
		p.ramp = progress(points[0], points[1], points[2], corner)
	} else {
		for _, point := range points {
			p.ramp = append(p.ramp, point.X, point.Y)
		}
	}
	type stop struct {
		ink           string
		offset, alpha float64
	}
	var last stop
	for _, e := range def.children {
		c := flat(cmp.Or(e.get("stop-color"), "black"))
		if s := (stop{c.ink, r.number(e.get("offset"), 0), c.alpha * r.fraction(e.get("stop-opacity"))}); e.name == "stop" && s != last {
			p.ink, p.ramp, last = p.ink+" "+s.ink, append(p.ramp, 100*s.offset, s.alpha*tolerance/alphaTolerance), s
		}
	}
	if spread := def.get("spreadMethod"); spread != "" && spread != "pad" {
		p.ink += " " + spread
	}
	return p
}

// progress returns how far a linear gradient has got at three corners of a box, in percent.
// The gradient runs from start to end, and has one colour from start to level.
func progress(start, end, level scene.Point, box scene.Box) []float64 {
	across := func(x, y float64) float64 {
		return float64((x-start.X)*(level.Y-start.Y)) - float64((y-start.Y)*(level.X-start.X))
	}
	whole := across(end.X, end.Y) / 100
	if whole == 0 {
		return nil
	}
	return []float64{across(0, 0) / whole, across(box.Width(), 0) / whole, across(0, box.Height()) / whole}
}
