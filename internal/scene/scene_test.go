package scene

import (
	"math"
	"slices"
	"testing"
)

func rect(x, y, width, height float64) *Mark {
	m := NewMark(Rect, "mark", 1)
	m.X.One, m.Y.One, m.Width.One, m.Height.One = x, y, width, height
	return m
}

func TestGroupBounds(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Group)
		want   Box
	}{
		"children only":      {func(*Group) {}, Box{105, 205, 155, 210}},
		"empty":              {func(g *Group) { g.Children = nil }, EmptyBox()},
		"with its rectangle": {func(g *Group) { g.Width, g.Height = 20, 20 }, Box{100, 200, 155, 220}},
		"clipped":            {func(g *Group) { g.Width, g.Height, g.Clip = 20, 20, true }, Box{100, 200, 120, 220}},
		"stroked":            {func(g *Group) { g.Stroke, g.StrokeWidth = Color("red"), 4 }, Box{103, 203, 157, 212}},
	} {
		g := NewGroup("scope")
		g.X, g.Y = 100, 200
		g.Add(rect(5, 5, 50, 5))
		c.change(g)
		if got := g.Bounds(nil); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestMarkBoundsLeaveOutHiddenAndClippedParts(t *testing.T) {
	m := rect(0, 0, 10, 10)
	m.Len, m.X = 3, Each([]float64{-5, 20, 90})
	m.Hidden.Set(2, m.Len, true)
	if got, want := m.Bounds(nil), (Box{-5, 0, 30, 10}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := m.ItemBounds(2, nil), (Box{90, 0, 100, 10}); got != want {
		t.Errorf("the hidden item has %v, want %v", got, want)
	}
	m.Clip = &Box{X2: 25, Y2: 8}
	if got, want := m.Bounds(nil), (Box{0, 0, 25, 8}); got != want {
		t.Errorf("clipped: got %v, want %v", got, want)
	}
}

func TestNaNCountsAsZero(t *testing.T) {
	if got, want := rect(math.NaN(), 3, 4, math.Inf(1)).Bounds(nil), (Box{0, 3, 4, 3}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Layout rounds bounds outwards, so the least excess would add a pixel to the page.
func TestArcBoundsAreExact(t *testing.T) {
	m := NewMark(Arc, "mark", 1)
	m.X.One, m.Y.One, m.OuterRadius.One, m.StartAngle.One, m.EndAngle.One = 150, 150, 150, 0.3, 6.5
	if got, want := m.Bounds(nil), (Box{0, 0, 300, 300}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestImageTakesMissingSidesFromItsPicture(t *testing.T) {
	m := NewMark(Image, "mark", 3)
	m.Width, m.Height, m.Align.One, m.Baseline.One = Each([]float64{0, 10, 0}), Each([]float64{0, 0, 10}), Center, Bottom
	for i, want := range []Box{{-20, -20, 20, 0}, {-5, -5, 5, 0}, {-10, -10, 10, 0}} {
		if got := m.ImageBox(i, 40, 20); got != want {
			t.Errorf("image %d: got %v, want %v", i, got, want)
		}
	}
}

func TestPaintOrderIsStable(t *testing.T) {
	a, b, c := rect(0, 0, 1, 1), NewGroup("axis"), rect(0, 0, 2, 2)
	a.ZIndex = 1
	g := NewGroup("frame")
	g.Add(a, b, c)
	if !slices.Equal(g.PaintOrder(), []Node{b, c, a}) || g.Children[0] != a {
		t.Error("want the raised mark last, and the children as they were")
	}
}

func TestParsePath(t *testing.T) {
	for short, long := range map[string]string{
		"m1 1 2 0 0 2z":          "M1,1L3,1L3,3Z",
		"M0-1.5.5 1e1H2v-3":      "M0,-1.5L0.5,10L2,10L2,7",
		"M0,0Q3,3 6,0T12,0":      "M0,0C2,2,4,2,6,0C8,-2,10,-2,12,0",
		"M0,0S1,1 2,0s1,-1 2,0":  "M0,0C0,0,1,1,2,0C3,-1,3,-1,4,0",
		"M1,1h2zv2":              "M1,1L3,1ZM1,1L1,3",
		"M0,0a5 5 0 1010,0":      "M0,0A5,5,0,1,0,10,0",
		"M0,0A0,5 0 0 0 3,4":     "M0,0L3,4",
		"M0,0A1,1 0 0 1 10,0":    "M0,0A5,5,0,0,1,10,0",
		"M1,1A5,5 0 0 1 1,1L2,2": "M1,1L2,2",
	} {
		got, err1 := ParsePath(short)
		want, err2 := ParsePath(long)
		near := func(a, b Point) bool { return a.sub(b).length() < 1e-9 }
		if err1 != nil || err2 != nil || !slices.Equal(got.Ops, want.Ops) || !slices.EqualFunc(got.Points, want.Points, near) {
			t.Errorf("%s: got %v (%v), want %v (%v)", short, got, err1, want, err2)
		}
	}
	for _, bad := range []string{"star", "L1,1", "M1", "M0,0Z1", "M0,0L1,x", "M0,0L1e999,0", "12"} {
		if CheckShape(bad) == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	f.Add("M0,0a5 5 30 1010,0q1 1 2 2t3 3s1 1 2 2zh1e300A1e-300,1 0 0 0 1,1")
	f.Fuzz(func(t *testing.T, data string) {
		p, _ := ParsePath(data)
		points := 0
		for _, op := range p.Ops {
			points += op.Points()
		}
		if points != len(p.Points) || len(p.Ops) > 0 && p.Ops[0] != MoveTo {
			t.Errorf("malformed path %v", p)
		}
		p.Bounds()
	})
}

func TestCloneLeavesTheOriginalAlone(t *testing.T) {
	label, arc, image := NewMark(Text, "mark", 1), NewMark(Arc, "mark", 1), NewMark(Image, "mark", 1)
	label.Dx.One = 3
	copied := label.Clone()
	copied.Text.One, arc.Clone().PadAngle.One, image.Clone().URL.One = "a", 1, "a.png"
	if copied.Dx.One != 3 || label.Text.One != "" || arc.PadAngle.One != 0 || image.URL.One != "" {
		t.Errorf("the copy has dx %v; the originals have %q, %v and %q", copied.Dx.One, label.Text.One, arc.PadAngle.One, image.URL.One)
	}
}
