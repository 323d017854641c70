package scene

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
)

// vegaCase is a line of testdata/vega.jsonl: a mark's properties, and the
// bounds, path data and lines of text that Vega 6.4 gives it.
type vegaCase struct {
	Kind, Interpolate, Orient, Shape, Stroke, StrokeJoin, StrokeCap        string
	Text, FontStyle, Align, Baseline, Dir, LineBreak, Ellipsis             string
	FontWeight                                                             any
	X, Y, X2, Y2, Width, Height, Size, StrokeWidth, StrokeMiterLimit       float64
	StartAngle, EndAngle, PadAngle, InnerRadius, OuterRadius, CornerRadius float64
	FontSize, Angle, Dx, Dy, Limit, Radius, Theta, LineHeight              float64
	Tension, Opacity                                                       *float64
	Points                                                                 [][4]float64 // x, y, the far side or size, and 0 for a gap

	Bounds []float64
	D      *string
	Lines  []string
}

func (c *vegaCase) mark() *Mark {
	kind := Rect
	for kind.String() != c.Kind {
		kind++
	}
	m := NewMark(kind, "mark", max(1, len(c.Points)))
	m.X.One, m.Y.One, m.X2.One, m.Y2.One, m.Width.One, m.Height.One, m.Size.One = c.X, c.Y, c.X2, c.Y2, c.Width, c.Height, c.Size
	m.Interpolate, m.Horizontal, m.Shape.One, m.Corners.One = c.Interpolate, c.Orient == "horizontal", c.Shape, Round(c.CornerRadius)
	m.Stroke.One, m.StrokeWidth.One, m.StrokeMiterLimit.One = Color(c.Stroke), c.StrokeWidth, c.StrokeMiterLimit
	m.StrokeJoin.One, m.StrokeCap.One = ParseJoin(c.StrokeJoin), ParseCap(c.StrokeCap)
	m.Lettering, m.Sector = new(Lettering), new(Sector) // a case has every kind's properties
	m.StartAngle.One, m.EndAngle.One, m.PadAngle.One = c.StartAngle, c.EndAngle, c.PadAngle
	m.InnerRadius.One, m.OuterRadius.One, m.CornerRadius.One = c.InnerRadius, c.OuterRadius, c.CornerRadius
	m.Text.One, m.FontSize.One, m.FontStyle.One, m.FontWeight.One = c.Text, c.FontSize, c.FontStyle, fmt.Sprint(c.FontWeight)
	m.Align.One, m.Baseline.One, m.Angle.One, m.Dx.One, m.Dy.One = ParseAlign(c.Align), ParseBaseline(c.Baseline), c.Angle, c.Dx, c.Dy
	m.Limit.One, m.Ellipsis.One, m.RTL.One, m.Radius.One, m.Theta.One = c.Limit, c.Ellipsis, c.Dir == "rtl", c.Radius, c.Theta
	m.LineBreak, m.LineHeight.One = c.LineBreak, c.LineHeight
	if c.Tension != nil {
		m.Tension = *c.Tension
	}
	if c.Opacity != nil {
		m.Opacity.One = *c.Opacity
	}
	for i, p := range c.Points {
		m.X.Set(i, m.Len, p[0])
		m.Y.Set(i, m.Len, p[1])
		m.Size.Set(i, m.Len, p[2])
		m.Hidden.Set(i, m.Len, p[3] == 0)
	}
	if kind == Area {
		m.X2, m.Y2 = m.Size, m.Size
	}
	return m
}

func TestMarksAreVegas(t *testing.T) {
	file, err := os.ReadFile("testdata/vega.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(file) {
		var c vegaCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		m := c.mark()
		got, want := m.Bounds(nil), EmptyBox()
		if c.Bounds != nil {
			want = Box{c.Bounds[0], c.Bounds[1], c.Bounds[2], c.Bounds[3]}
		}
		if !got.Expand(0.005).Encloses(want) || !want.Expand(0.005).Encloses(got) {
			t.Errorf("bounds are %.3f in %s", got, line)
		}
		if m.Kind == Text {
			lines := slices.DeleteFunc(m.AppendLines(nil, 0, nil), func(s string) bool { return s == "" })
			if !slices.Equal(lines, c.Lines) {
				t.Errorf("lines are %q in %s", lines, line)
			}
		}
		if c.D == nil {
			continue
		}
		theirs, err := ParsePath(*c.D)
		if err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		var ours Path
		m.Outline(&ours, 0)
		if a, b := segments(&ours), segments(theirs); max(farthest(a, b), farthest(b, a)) > 0.3 || math.Abs(total(a)-total(b)) > 0.1+total(b)/500 {
			t.Errorf("outline is %.2f in %s", ours.Points, line)
		}
	}
}

// segments flattens a path.
func segments(p *Path) (out [][2]Point) {
	var at, start Point
	lineTo := func(to Point) { out, at = append(out, [2]Point{at, to}), to }
	points := p.Points
	for _, op := range p.Ops {
		switch op {
		case MoveTo:
			at, start = points[0], points[0]
		case LineTo:
			lineTo(points[0])
		case CubicTo:
			from := at
			for t := 1.0 / 32; t <= 1; t += 1.0 / 32 {
				a, b, c := from.towards(points[0], t), points[0].towards(points[1], t), points[1].towards(points[2], t)
				lineTo(a.towards(b, t).towards(b.towards(c, t), t))
			}
		case Close:
			lineTo(start)
		}
		points = points[op.Points():]
	}
	return out
}

func total(segments [][2]Point) (length float64) {
	for _, s := range segments {
		length += s[1].sub(s[0]).length()
	}
	return length
}

// farthest returns how far an end of a segment of a can be from b.
func farthest(a, b [][2]Point) (worst float64) {
	for _, s := range a {
		nearest := math.Inf(1)
		for _, o := range b {
			d := o[1].sub(o[0])
			t := min(1, max(0, finite(s[1].sub(o[0]).dot(d)/d.dot(d))))
			nearest = min(nearest, o[0].towards(o[1], t).sub(s[1]).length())
		}
		worst = max(worst, nearest)
	}
	return worst
}
