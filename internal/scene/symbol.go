package scene

import "math"

// IsCircle reports whether symbol i is the default shape.
func (m *Mark) IsCircle(i int) bool {
	shape := m.Shape.At(i)
	return shape == "" || shape == "circle"
}

// SymbolRadius returns half the side of the square whose area is the size of
// symbol i. It is negative if the size is, and then nothing is drawn.
func (m *Mark) SymbolRadius(i int) float64 {
	size := finite(m.Size.At(i))
	if size < 0 {
		return -1
	}
	return math.Sqrt(size) / 2
}

// CheckShape returns an error if shape is neither a symbol's name nor SVG path data.
func CheckShape(shape string) error {
	if shape == "" || shape == "circle" || polygon(shape) != nil {
		return nil
	}
	_, err := ParsePath(shape)
	return err
}

// Symbol adds a shape of radius r around the origin. Faulty path data is drawn
// as far as it is right, as SVG prescribes.
func (p *Path) Symbol(shape string, r float64) {
	if r < 0 {
		return
	}
	start := len(p.Points)
	switch corners := polygon(shape); {
	case shape == "" || shape == "circle":
		if r == 0 {
			p.MoveTo(0, 0)
		} else {
			p.Circle(0, 0, r)
		}
		return
	case corners != nil:
		p.moveTo(corners[0])
		for _, c := range corners[1:] {
			p.lineTo(c)
		}
		if len(corners) > 2 {
			p.Close()
		}
	default:
		custom, _ := ParsePath(shape)
		p.Append(custom)
	}
	p.Transform(Scaling(r, r), start)
}

const (
	halfHeight = 0.8660254037844386 // of an equilateral triangle with sides of 2
	inradius   = 0.5773502691896257 // of the same
)

var (
	square        = []Point{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}
	diamond       = []Point{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}
	triangle      = []Point{{0, -2 * inradius}, {-1, inradius}, {1, inradius}}
	triangleUp    = []Point{{0, -halfHeight}, {-1, halfHeight}, {1, halfHeight}}
	triangleDown  = []Point{{0, halfHeight}, {-1, -halfHeight}, {1, -halfHeight}}
	triangleRight = []Point{{halfHeight, 0}, {-halfHeight, -1}, {-halfHeight, 1}}
	triangleLeft  = []Point{{-halfHeight, 0}, {halfHeight, -1}, {halfHeight, 1}}
	wedge         = []Point{{0, -2 * inradius}, {-.25, inradius}, {.25, inradius}}
	dash          = []Point{{-1, 0}, {1, 0}}
	arrow         = []Point{{-1. / 7, 1}, {1. / 7, 1}, {1. / 7, -.125}, {.4, -.125}, {0, -1}, {-.4, -.125}, {-1. / 7, -.125}}
	cross         = []Point{
		{-1, -.4}, {-1, .4}, {-.4, .4}, {-.4, 1}, {.4, 1}, {.4, .4},
		{1, .4}, {1, -.4}, {.4, -.4}, {.4, -1}, {-.4, -1}, {-.4, -.4},
	}
)

// polygon returns the corners of a named shape of radius 1, or nil.
func polygon(shape string) []Point {
	switch shape {
	case "square":
		return square
	case "cross":
		return cross
	case "diamond":
		return diamond
	case "triangle":
		return triangle
	case "triangle-up":
		return triangleUp
	case "triangle-down":
		return triangleDown
	case "triangle-right":
		return triangleRight
	case "triangle-left":
		return triangleLeft
	case "arrow":
		return arrow
	case "wedge":
		return wedge
	case "stroke":
		return dash
	}
	return nil
}
