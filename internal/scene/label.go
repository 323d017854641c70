package scene

import (
	"math"
	"strings"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/text"
)

// Label is where a text item's lines go. Line n has its aligned point on its
// alphabetic baseline at Dx, Dy + n·LineHeight from X, Y, turned by Angle about X, Y.
type Label struct {
	X, Y, Dx, Dy float64
	Angle        float64 // degrees, clockwise
	LineHeight   float64
	Align        Align
	Font         text.Font
}

// Matrix maps the coordinates of the first line, whose origin is its aligned point, to the group's.
func (l Label) Matrix() Matrix {
	return Translation(l.Dx, l.Dy).Then(Rotation(radians(l.Angle))).Then(Translation(l.X, l.Y))
}

// Offset returns how far the aligned point lies from the left of something so wide.
func (a Align) Offset(width float64) float64 {
	return float64(width * float64(a) / 2)
}

// LabelAt returns the placement of text item i.
func (m *Mark) LabelAt(i int) Label {
	l := Label{
		Dx: finite(m.Dx.At(i)), Angle: finite(m.Angle.At(i)), Align: m.Align.At(i),
		LineHeight: finite(m.LineHeight.At(i)), Font: m.FontAt(i),
	}
	l.X, l.Y = m.Position(i)
	if r := finite(m.Radius.At(i)); r != 0 {
		sin, cos := portable.Sincos(finite(m.Theta.At(i)) - math.Pi/2)
		l.X, l.Y = l.X+float64(r*cos), l.Y+float64(r*sin)
	}
	if l.LineHeight == 0 {
		l.LineHeight = l.Font.Size + 2
	}
	l.Dy = finite(m.Dy.At(i)) + baselineOffset(m.Baseline.At(i), l.Font.Size, l.LineHeight)
	return l
}

// baselineOffset is the distance down to the alphabetic baseline. Vega takes it
// from the font size alone, and rounds it.
func baselineOffset(b Baseline, size, lineHeight float64) float64 {
	var d float64
	switch b {
	case Alphabetic:
	case Top:
		d = float64(0.79 * size)
	case Middle:
		d = float64(0.30 * size)
	case Bottom:
		d = float64(-0.21 * size)
	case LineTop:
		d = float64(0.29*size) + float64(0.5*lineHeight)
	case LineBottom:
		d = float64(0.29*size) - float64(0.5*lineHeight)
	}
	return roundHalfUp(d)
}

func roundHalfUp(v float64) float64 { return math.Floor(v + 0.5) }

func radians(degrees float64) float64 { return degrees * (math.Pi / 180) }

// AppendLines appends the lines of text item i as they are drawn: trimmed, and
// cut at the limit. It appends at least one.
func (m *Mark) AppendLines(dst []string, i int, fonts *text.Fonts) []string {
	start := len(dst)
	switch lines := m.Lines.At(i); {
	case len(lines) > 0:
		dst = append(dst, lines...)
	case lines != nil:
		dst = append(dst, "")
	case m.LineBreak != "":
		dst = append(dst, strings.Split(m.Text.At(i), m.LineBreak)...)
	default:
		dst = append(dst, m.Text.At(i))
	}
	limit := m.Limit.At(i)
	for n := start; n < len(dst); n++ {
		dst[n] = strings.TrimSpace(dst[n])
		if limit > 0 {
			dst[n] = fonts.Truncate(dst[n], m.FontAt(i), limit, m.Ellipsis.At(i), m.RTL.At(i))
		}
	}
	return dst
}

// textBounds takes a line to be as tall as its font size, with four fifths of
// that above the baseline. The stroke does not count.
func (m *Mark) textBounds(i int, fonts *text.Fonts) Box {
	l := m.LabelAt(i)
	var few [4]string
	lines := m.AppendLines(few[:0], i, fonts)
	var width float64
	for _, line := range lines {
		width = max(width, fonts.Width(line, l.Font))
	}
	height := l.Font.Size + float64(l.LineHeight*float64(len(lines)-1))
	x := l.Dx - l.Align.Offset(width) + l.X
	y := l.Dy - roundHalfUp(float64(0.8*l.Font.Size)) + l.Y
	b := BoxOf(x, y, x+width, y+height)
	if l.Angle != 0 {
		b = b.Rotate(radians(l.Angle), l.X, l.Y)
	}
	return b
}
