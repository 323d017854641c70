package raster

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/prism/prism/internal/scene"
)

var (
	identity = scene.Translation(0, 0)
	window   = image.Rect(0, 0, 100, 100)
)

func path(t *testing.T, data string) *scene.Path {
	t.Helper()
	p, err := scene.ParsePath(data)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func cover(s *Shape, window image.Rectangle) *Mask {
	mask := new(Mask)
	new(Rasterizer).Cover(mask, s, 0, 0, window)
	return mask
}

func area(m *Mask) (sum float64) {
	for y := m.Rect.Min.Y; y < m.Rect.Max.Y; y++ {
		_, row := m.Row(y)
		for _, c := range row {
			sum += float64(c) / 255
		}
	}
	return sum
}

func TestFillsCoverTheirArea(t *testing.T) {
	for data, want := range map[string]float64{
		"M10.25,10.5h20v30h-20z":                   600,
		"M10,10L90,20L30,80":                       2700,
		"M20,50a30,30 0 1 0 60,0a30,30 0 1 0-60,0": math.Pi * 900,
		"M10,10h40v40h-40zM20,20v20h20v-20z":       1200, // a hole
		"M10,10h40v40h-40zM20,20h20v20h-20z":       1600, // wound twice
		"M-1e12,-1e12H1e12V1e12H-1e12z":            10000,
		"M-1000,0L1100,21H-1000z":                  1050, // cut by both sides of the window
		"M200,200h5v5z":                            0,
	} {
		if got := area(cover(new(Tracer).Fill(path(t, data), identity), window)); math.Abs(got-want) > want/500 {
			t.Errorf("%s covers %.1f, want %.1f", data, got, want)
		}
	}
}

func TestStrokesCoverTheirArea(t *testing.T) {
	const corner = "M20,20H60V60"
	for _, c := range []struct {
		data string
		pen  Pen
		want float64
	}{
		{"M10,10L70,90", Pen{}, 1000},
		{"M20,20H60", Pen{Cap: scene.SquareCap}, 500},
		{"M20,20H60", Pen{Cap: scene.RoundCap}, 400 + 25*math.Pi},
		{"M50,50Z", Pen{Cap: scene.RoundCap}, 25 * math.Pi},
		{"M50,50Z", Pen{}, 0},
		{"M50,50", Pen{Cap: scene.RoundCap}, 0},
		{corner, Pen{MiterLimit: 4}, 800},
		{corner, Pen{MiterLimit: 1.4}, 787.5},
		{corner, Pen{Join: scene.BevelJoin}, 787.5},
		{corner, Pen{Join: scene.RoundJoin}, 775 + 25*math.Pi/4},
		{"M20,20H60V60H20Z", Pen{MiterLimit: 4}, 1600},
		{"M20,20.5H60H60H20H60H20", Pen{MiterLimit: 4}, 400}, // overlaps count once
		{"M0,50H100", Pen{Dash: []float64{15, 5}}, 750},
		{"M0,50H100", Pen{Dash: []float64{30}}, 600},
		{"M0,50H100", Pen{Dash: []float64{30}, DashOffset: -25}, 450},
		{"M0,50H100", Pen{Dash: []float64{1, 0}}, 1000},
		{"M50,90V10V50", Pen{Dash: []float64{90, 100}}, 800}, // doubles back
		{"M10,50H95", Pen{Dash: []float64{0, 20}, Cap: scene.RoundCap}, 125 * math.Pi},
	} {
		c.pen.Width = 10
		if got := area(cover(new(Tracer).Stroke(path(t, c.data), identity, c.pen), window)); math.Abs(got-c.want) > c.want/150 {
			t.Errorf("%s with %+v covers %.1f, want %.1f", c.data, c.pen, got, c.want)
		}
	}
}

func TestWindowsDoNotShow(t *testing.T) {
	p := path(t, "M5,5C150,0 -50,120 95,80L3,60Z")
	for _, s := range []*Shape{new(Tracer).Fill(p, identity), new(Tracer).Stroke(p, identity, Pen{Width: 3, MiterLimit: 4})} {
		whole, part := cover(s, window), cover(s, image.Rect(37, 21, 64, 70))
		for y := 21; y < 70; y++ {
			for x := 37; x < 64; x++ {
				if a, b := int(whole.At(x, y)), int(part.At(x, y)); max(a-b, b-a) > 3 {
					t.Fatalf("pixel %d,%d is %d in a large window and %d in a small one", x, y, a, b)
				}
			}
		}
	}
}

// Thinning may move under 1% of a line's inked pixels by more than 64 of 255.
func TestThinningKeepsThePicture(t *testing.T) {
	const n, width = 60_000, 120
	random := rand.New(rand.NewPCG(1, 2))
	var level float64
	for _, signal := range []struct {
		name string
		at   func(x float64) float64
	}{
		{"walk", func(float64) float64 { level += random.NormFloat64() / 6; return level }},
		{"wave", func(x float64) float64 { return 80 * math.Sin(x/8) }},
		{"faint noise", func(x float64) float64 { return 80*math.Sin(x/30) + random.NormFloat64()/200 }},
		{"noise", func(float64) float64 { return 3 * random.NormFloat64() }},
		{"steps", func(x float64) float64 { return 20 * float64(int(x/7)%4) }},
		{"spikes", func(float64) float64 { return 60 * math.Floor(random.Float64()+0.0003) }},
	} {
		var p scene.Path
		for i := range n {
			x := width * float64(i) / n
			if p.LineTo(10+x, 100+signal.at(x)); i == n/3 { // a gap
				p.MoveTo(10+x, 100)
			}
		}
		for _, pen := range []Pen{{Width: 4, MiterLimit: 4}, {Width: 1, MiterLimit: 4}, {Width: 2, Join: scene.RoundJoin}} {
			var tracer Tracer
			thinned := tracer.Stroke(&p, identity, pen)
			tracer.flatten(&p, identity, false, nil)
			frame := image.Rect(0, 0, width+20, 200)
			got, want := cover(thinned, frame), cover(tracer.shape(stroked, pen), frame)
			var inked, moved float64
			for y := range frame.Dy() {
				for x := range frame.Dx() {
					a, b := int(got.At(x, y)), int(want.At(x, y))
					if b > 0 {
						inked++
					}
					if max(a-b, b-a) > 64 {
						moved++
					}
				}
			}
			if moved >= inked/100 || len(thinned.points) > n/2 {
				t.Errorf("%s with %+v: %d points are left, and %v of %v pixels moved", signal.name, pen, len(thinned.points), moved, inked)
			}
		}
	}
}
