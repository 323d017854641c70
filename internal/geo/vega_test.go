package geo

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"os"
	"testing"

	"github.com/prism/prism/table"
)

var cases = flag.String("cases", "testdata/vega.jsonl", "projections recorded by testdata/record.mjs")

type recorded struct {
	Def struct {
		Type                        string
		Scale, Precision, ClipAngle *float64
		Translate, Center           *[2]float64
		Parallels                   *[2]float64
		Rotate                      *[3]float64
		ClipExtent                  *[2][2]float64
		ReflectX, ReflectY          bool
	}
	Fit      bool
	At       [2]float64
	Want     table.Value
	Geometry table.Value
}

func (c *recorded) projection(t *testing.T, g Geometry) *Projection {
	point := func(p *[2]float64) *Point {
		if p == nil {
			return nil
		}
		return &Point{p[0], p[1]}
	}
	d := c.Def
	def := Def{
		Type: d.Type, Scale: d.Scale, Translate: point(d.Translate), Center: point(d.Center), Rotate: d.Rotate,
		Parallels: d.Parallels, ClipAngle: d.ClipAngle, Precision: d.Precision, ReflectX: d.ReflectX, ReflectY: d.ReflectY,
	}
	if e := d.ClipExtent; e != nil {
		def.ClipExtent = &Rect{e[0][0], e[0][1], e[1][0], e[1][1]}
	}
	p, err := New(def)
	if err == nil && c.Fit {
		p, err = p.Fit(t.Context(), Rect{0, 0, 500, 300}, []Geometry{g})
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAgreesWithVega(t *testing.T) {
	text, err := os.ReadFile(*cases)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var c recorded
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		g, _ := Parse(c.Geometry)
		p := c.projection(t, g)
		flat, err := p.Project(g)
		if err != nil {
			t.Fatal(err)
		}
		length := 0.0
		flat.visit(func(points []Point, closed bool) {
			edges(points, closed, func(a, b Point) { length += math.Hypot(b.X-a.X, b.Y-a.Y) })
		})
		pixel, _ := p.Point(Point{c.At[0], c.At[1]})
		box, globe := flat.Bounds(), g.SphericalBounds()
		centre, middle, place := flat.Centroid(), g.SphericalCentroid(), p.Invert(pixel)
		for _, check := range []struct {
			name               string
			absolute, relative float64
			got                []float64
		}{
			{"point", 0.01, 1e-5, []float64{pixel.X, pixel.Y}},
			{"inverted", 1e-4, 0, []float64{place.X, place.Y}},
			{"bounds", 0.05, 1e-4, []float64{box.X0, box.Y0, box.X1, box.Y1}},
			{"length", 0.1, 1e-3, []float64{length}},
			{"area", 1, 1e-3, []float64{flat.Area()}},
			{"centroid", 0.1, 1e-3, []float64{centre.X, centre.Y}},
			{"sphericalArea", 1e-9, 0, []float64{g.SphericalArea()}},
			{"sphericalBounds", 1e-6, 0, []float64{globe.X0, globe.Y0, globe.X1, globe.Y1}},
			{"sphericalCentroid", 1e-3, 0, []float64{middle.X, middle.Y}},
		} {
			if want := c.Want.Get(check.name); !want.IsUndefined() && !agree(check.got, want, check.absolute, check.relative) {
				t.Errorf("%s is %v, want %v, in %.900s", check.name, check.got, want, line)
				break
			}
		}
	}
}

// agree compares numbers with recorded ones, in which null is anything that is not finite.
func agree(got []float64, want table.Value, absolute, relative float64) bool {
	for i, x := range got {
		w := want
		if want.Kind() == table.KindList {
			w = want.Index(i)
		}
		if w.IsNull() && (math.IsNaN(x) || math.IsInf(x, 0)) {
			continue
		}
		if !(math.Abs(x-w.Float()) <= absolute+relative*math.Abs(w.Float())) {
			return false
		}
	}
	return true
}
