package scene

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

// Box is an upright rectangle. The zero value is the point at the origin, which
// is not empty: start a union from [EmptyBox].
type Box struct{ X1, Y1, X2, Y2 float64 }

// EmptyBox returns the box that holds nothing. As in Vega its edges are the
// largest finite numbers, turned inside out.
func EmptyBox() Box {
	return Box{math.MaxFloat64, math.MaxFloat64, -math.MaxFloat64, -math.MaxFloat64}
}

// BoxOf returns the box between two opposite corners, in any order.
func BoxOf(x1, y1, x2, y2 float64) Box {
	return Box{min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)}
}

// IsEmpty reports whether b is [EmptyBox].
func (b Box) IsEmpty() bool { return b.X1 == math.MaxFloat64 }

// Width returns the width, which is 0 for the empty box.
func (b Box) Width() float64 {
	if b.IsEmpty() {
		return 0
	}
	return b.X2 - b.X1
}

// Height returns the height, which is 0 for the empty box.
func (b Box) Height() float64 {
	if b.IsEmpty() {
		return 0
	}
	return b.Y2 - b.Y1
}

// Add returns b grown to hold a point.
func (b Box) Add(x, y float64) Box { return b.Union(Box{x, y, x, y}) }

// Union returns the smallest box that holds both.
func (b Box) Union(o Box) Box {
	// Comparisons, unlike min and max, pass over NaN.
	if o.X1 < b.X1 {
		b.X1 = o.X1
	}
	if o.Y1 < b.Y1 {
		b.Y1 = o.Y1
	}
	if o.X2 > b.X2 {
		b.X2 = o.X2
	}
	if o.Y2 > b.Y2 {
		b.Y2 = o.Y2
	}
	return b
}

// Intersect returns the part of b inside o. As in Vega, boxes that do not meet
// give one with crossed edges rather than the empty box.
func (b Box) Intersect(o Box) Box {
	if b.IsEmpty() || o.IsEmpty() {
		return EmptyBox()
	}
	return Box{max(b.X1, o.X1), max(b.Y1, o.Y1), min(b.X2, o.X2), min(b.Y2, o.Y2)}
}

// Expand returns b with every edge moved outwards by d. The empty box stays empty.
func (b Box) Expand(d float64) Box {
	if b.IsEmpty() {
		return b
	}
	return Box{b.X1 - d, b.Y1 - d, b.X2 + d, b.Y2 + d}
}

// Translate returns b moved. The empty box stays empty.
func (b Box) Translate(dx, dy float64) Box {
	if b.IsEmpty() {
		return b
	}
	return Box{b.X1 + dx, b.Y1 + dy, b.X2 + dx, b.Y2 + dy}
}

// Round returns the smallest box on whole pixels that holds b.
func (b Box) Round() Box {
	return Box{math.Floor(b.X1), math.Floor(b.Y1), math.Ceil(b.X2), math.Ceil(b.Y2)}
}

// Rotate returns the box around b turned clockwise about a point.
func (b Box) Rotate(radians, x, y float64) Box {
	if b.IsEmpty() {
		return b
	}
	m := Rotation(radians)
	m.E = x - float64(x*m.A) + float64(y*m.B)
	m.F = y - float64(x*m.B) - float64(y*m.A)
	return b.Transform(m)
}

// Transform returns the box around the image of b under m.
func (b Box) Transform(m Matrix) Box {
	if b.IsEmpty() {
		return b
	}
	return EmptyBox().Add(m.Apply(b.X1, b.Y1)).Add(m.Apply(b.X1, b.Y2)).Add(m.Apply(b.X2, b.Y1)).Add(m.Apply(b.X2, b.Y2))
}

// Encloses reports whether o lies within b, edges included.
func (b Box) Encloses(o Box) bool {
	return b.X1 <= o.X1 && b.X2 >= o.X2 && b.Y1 <= o.Y1 && b.Y2 >= o.Y2
}

// Matrix is an affine map, as in SVG: x' = A·x + C·y + E and y' = B·x + D·y + F.
type Matrix struct{ A, B, C, D, E, F float64 }

// Translation returns the map that moves by x, y.
func Translation(x, y float64) Matrix { return Matrix{A: 1, D: 1, E: x, F: y} }

// Scaling returns the map that stretches about the origin.
func Scaling(x, y float64) Matrix { return Matrix{A: x, D: y} }

// Rotation returns the map that turns clockwise about the origin.
func Rotation(radians float64) Matrix {
	sin, cos := portable.Sincos(radians)
	return Matrix{A: cos, B: sin, C: -sin, D: cos}
}

// Apply maps a point.
func (m Matrix) Apply(x, y float64) (float64, float64) {
	return float64(m.A*x) + float64(m.C*y) + m.E, float64(m.B*x) + float64(m.D*y) + m.F
}

// Then returns the map that applies m and then n.
func (m Matrix) Then(n Matrix) Matrix {
	var out Matrix
	out.E, out.F = n.Apply(m.E, m.F)
	n.E, n.F = 0, 0
	out.A, out.B = n.Apply(m.A, m.B)
	out.C, out.D = n.Apply(m.C, m.D)
	return out
}
