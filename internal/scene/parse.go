package scene

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/portable"
)

// ParsePath reads SVG path data. On an error it also returns the path as far as it was right.
func ParsePath(data string) (*Path, error) {
	r := pathReader{data: data, path: &Path{}}
	var command byte
	for r.skip(); r.pos < len(data); r.skip() {
		switch c := data[r.pos]; {
		case argumentCount(c) >= 0:
			command = c
			r.pos++
		case command == 'M':
			command = 'L'
		case command == 'm':
			command = 'l'
		case argumentCount(command) <= 0:
			return r.path, fmt.Errorf("%q at offset %d is not a path command", c, r.pos)
		}
		if len(r.path.Ops) == 0 && command|lowerCase != 'm' {
			return r.path, fmt.Errorf("path data starts with %q instead of a move", command)
		}
		var args [7]float64
		for i := range argumentCount(command) {
			var ok bool
			if args[i], ok = r.number(command|lowerCase == 'a' && (i == 3 || i == 4)); !ok {
				return r.path, fmt.Errorf("the path command %q needs a number at offset %d", command, r.pos)
			}
		}
		r.run(command, args)
	}
	return r.path, nil
}

// lowerCase is the bit that makes an ASCII letter small, and a path command relative.
const lowerCase = 0x20

// argumentCount returns how many numbers a command takes, or -1 if it is none.
func argumentCount(command byte) int {
	if i := strings.IndexByte("zhvmltsqca", command|lowerCase); i >= 0 {
		return [...]int{0, 1, 1, 2, 2, 2, 4, 4, 6, 7}[i]
	}
	return -1
}

type pathReader struct {
	data string
	pos  int
	path *Path

	at, start Point
	previous  byte  // the last command, in lower case
	control   Point // its last control point
}

func (r *pathReader) skip() {
	for r.accept(" \t\r\n\f,") {
	}
}

func (r *pathReader) accept(set string) bool {
	if r.pos < len(r.data) && strings.IndexByte(set, r.data[r.pos]) >= 0 {
		r.pos++
		return true
	}
	return false
}

// number reads the next argument. A flag is one digit, and needs nothing after it.
func (r *pathReader) number(flag bool) (float64, bool) {
	r.skip()
	from := r.pos
	digits := func() {
		for r.accept("0123456789") {
		}
	}
	if flag {
		r.accept("01")
	} else {
		r.accept("+-")
		digits()
		r.accept(".")
		digits()
		if r.accept("eE") {
			r.accept("+-")
			digits()
		}
	}
	v, err := strconv.ParseFloat(r.data[from:r.pos], 64)
	return v, err == nil
}

func (r *pathReader) run(command byte, args [7]float64) {
	var origin Point
	if command&lowerCase != 0 {
		origin = r.at
	}
	command |= lowerCase
	point := func(i int) Point { return origin.add(Point{args[i], args[i+1]}) }
	mirrored := func(after string) Point {
		if strings.IndexByte(after, r.previous) < 0 {
			return r.at
		}
		return r.control.towards(r.at, 2)
	}
	if r.previous == 'z' && command != 'm' && command != 'z' {
		r.path.moveTo(r.start)
	}
	var to Point
	switch command {
	case 'z':
		to = r.start
		r.path.Close()
	case 'm':
		to, r.start = point(0), point(0)
		r.path.moveTo(to)
	case 'l':
		to = point(0)
		r.path.lineTo(to)
	case 'h':
		to = Point{origin.X + args[0], r.at.Y}
		r.path.lineTo(to)
	case 'v':
		to = Point{r.at.X, origin.Y + args[0]}
		r.path.lineTo(to)
	case 'c':
		r.control, to = point(2), point(4)
		r.path.cubicTo(point(0), r.control, to)
	case 's':
		first := mirrored("cs")
		r.control, to = point(0), point(2)
		r.path.cubicTo(first, r.control, to)
	case 'q':
		r.control, to = point(0), point(2)
		r.path.QuadTo(r.control.X, r.control.Y, to.X, to.Y)
	case 't':
		r.control, to = mirrored("qt"), point(0)
		r.path.QuadTo(r.control.X, r.control.Y, to.X, to.Y)
	case 'a':
		to = point(5)
		r.path.ellipse(r.at, to, math.Abs(args[0]), math.Abs(args[1]), radians(args[2]), args[3] != 0, args[4] != 0)
	}
	r.at, r.previous = to, command
}

// QuadTo adds a Bézier curve with one control point.
func (p *Path) QuadTo(x1, y1, x, y float64) {
	control, to := Point{x1, y1}, Point{x, y}
	from := control
	if n := len(p.Points); n > 0 {
		from = p.Points[n-1]
	}
	p.cubicTo(from.towards(control, 2./3), to.towards(control, 2./3), to)
}

// ellipse adds SVG's elliptical arc, by solving it in the space where the ellipse is a unit circle.
func (p *Path) ellipse(from, to Point, rx, ry, tilt float64, large, clockwise bool) {
	if from == to {
		return
	}
	var half Point
	half.X, half.Y = Rotation(-tilt).Then(Scaling(0.5/rx, 0.5/ry)).Apply(to.X-from.X, to.Y-from.Y)
	length := half.length()
	if finite(length) == 0 {
		p.lineTo(to)
		return
	}
	radius := max(1, length) // an ellipse too small to span the ends grows until it does
	rise := math.Sqrt(max(0, float64(radius*radius)-float64(length*length))) / length
	if large == clockwise {
		rise = -rise
	}
	centre := Point{-half.Y, half.X}.times(rise)
	sweep := 2 * portable.Asin(length/radius)
	if large {
		sweep = 2*math.Pi - sweep
	}
	if !clockwise {
		sweep = -sweep
	}
	var unit Path
	unit.arc(centre, radius, half.times(-1).sub(centre).angle(), sweep)
	middle := from.towards(to, 0.5)
	unit.Transform(Scaling(rx, ry).Then(Rotation(tilt)).Then(Translation(middle.X, middle.Y)), 0)
	p.Append(&Path{Ops: unit.Ops[1:], Points: unit.Points[1:]})
}
