package scene

import "math"

// Op is one step of a path.
type Op uint8

// The steps of a path.
const (
	MoveTo  Op = iota // one point
	LineTo            // one point
	CubicTo           // two control points and the end
	Close             // no point
)

// Points returns how many points the step takes.
func (op Op) Points() int { return [...]int{1, 1, 3, 0}[op] }

// Point is a position in pixels.
type Point struct{ X, Y float64 }

// Path is an outline of lines and cubic curves, filled by the non-zero rule.
// The zero value is empty and ready to use. A path that is not empty starts with MoveTo.
type Path struct {
	Ops    []Op
	Points []Point
}

// Reset empties p and keeps its memory.
func (p *Path) Reset() { p.Ops, p.Points = p.Ops[:0], p.Points[:0] }

// MoveTo starts a new subpath.
func (p *Path) MoveTo(x, y float64) {
	p.Ops, p.Points = append(p.Ops, MoveTo), append(p.Points, Point{x, y})
}

// LineTo adds a straight line, or starts the path if it is empty.
func (p *Path) LineTo(x, y float64) {
	if len(p.Ops) == 0 {
		p.MoveTo(x, y)
		return
	}
	p.Ops, p.Points = append(p.Ops, LineTo), append(p.Points, Point{x, y})
}

// CubicTo adds a Bézier curve with two control points.
func (p *Path) CubicTo(x1, y1, x2, y2, x, y float64) {
	if len(p.Ops) == 0 {
		p.MoveTo(x1, y1)
	}
	p.Ops, p.Points = append(p.Ops, CubicTo), append(p.Points, Point{x1, y1}, Point{x2, y2}, Point{x, y})
}

// Close joins the subpath to its start.
func (p *Path) Close() {
	if len(p.Ops) > 0 {
		p.Ops = append(p.Ops, Close)
	}
}

// Circle adds a closed circle.
func (p *Path) Circle(x, y, r float64) {
	const k = 0.5522847498307936 // puts the middle of each quarter on the circle
	c := float64(k * r)
	p.MoveTo(x+r, y)
	p.CubicTo(x+r, y+c, x+c, y+r, x, y+r)
	p.CubicTo(x-c, y+r, x-r, y+c, x-r, y)
	p.CubicTo(x-r, y-c, x-c, y-r, x, y-r)
	p.CubicTo(x+c, y-r, x+r, y-c, x+r, y)
	p.Close()
}

// Transform maps the points of p from index start on.
func (p *Path) Transform(m Matrix, start int) {
	for i := start; i < len(p.Points); i++ {
		pt := &p.Points[i]
		pt.X, pt.Y = m.Apply(pt.X, pt.Y)
	}
}

// Append adds the subpaths of q.
func (p *Path) Append(q *Path) {
	p.Ops, p.Points = append(p.Ops, q.Ops...), append(p.Points, q.Points...)
}

// Bounds returns the tightest box around the outline.
func (p *Path) Bounds() Box {
	b := EmptyBox()
	i := 0
	for _, op := range p.Ops {
		i += op.Points()
		if op == Close {
			continue
		}
		end := p.Points[i-1]
		b = b.Add(end.X, end.Y)
		if op == CubicTo {
			from, c1, c2 := p.Points[i-4], p.Points[i-3], p.Points[i-2]
			b.X1, b.X2 = cubicExtent(b.X1, b.X2, from.X, c1.X, c2.X, end.X)
			b.Y1, b.Y2 = cubicExtent(b.Y1, b.Y2, from.Y, c1.Y, c2.Y, end.Y)
		}
	}
	return b
}

// cubicExtent widens lo and hi, which hold a curve's ends, to its turning points.
func cubicExtent(lo, hi, p0, p1, p2, p3 float64) (float64, float64) {
	const slack = 1e-9 // a control point that is out by a rounding error must not move an edge
	if min(p1, p2) >= lo-slack && max(p1, p2) <= hi+slack {
		return lo, hi
	}
	// The derivative is a·t² + 2b·t + c.
	a, b, c := p3-p0+float64(3*(p1-p2)), p0+p2-float64(2*p1), p1-p0
	roots := [2]float64{-c / (2 * b), nan}
	if math.Abs(a) > 1e-12 {
		d := math.Sqrt(float64(b*b) - float64(a*c))
		roots = [2]float64{(d - b) / a, (-d - b) / a}
	}
	for _, t := range roots {
		if t > 0 && t < 1 {
			u := 1 - t
			v := float64(u*u*u*p0) + float64(3*u*u*t*p1) + float64(3*u*t*t*p2) + float64(t*t*t*p3)
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return lo, hi
}
