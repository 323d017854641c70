package geo

import (
	"errors"
	"math"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func parse(t *testing.T, text string) Geometry {
	t.Helper()
	v, err := table.ParseJSON([]byte(text))
	g, ok := Parse(v)
	if err != nil || !ok {
		t.Fatalf("%s is not GeoJSON: %v", text, err)
	}
	return g
}

// project draws g with a degree to the pixel unless def says otherwise.
func project(t *testing.T, def Def, g Geometry) Geometry {
	t.Helper()
	def.Scale = new(or(def.Scale, 1/radians))
	p, err := New(def)
	if err != nil {
		t.Fatal(err)
	}
	flat, err := p.Project(g)
	if err != nil {
		t.Fatal(err)
	}
	return flat
}

// Many files cut Antarctica open along the antimeridian and run its ring through the pole.
func TestRingThroughThePole(t *testing.T) {
	for _, south := range []string{`[180,-90],[-180,-90]`, `[180,-90],[90,-90],[0,-90],[-90,-90],[-180,-90]`} {
		g := parse(t, `{"type":"Polygon","coordinates":[[[-180,-80],[-90,-80],[0,-80],[90,-80],[180,-80],`+south+`,[-180,-80]]]}`)
		for _, spin := range []float64{0, 33} {
			flat := project(t, Def{Type: "equirectangular", Rotate: &[3]float64{spin}}, g)
			if box := flat.Bounds(); math.Abs(box.Y0-330) > 0.01 || flat.Area() < 2700 || flat.Area() > 3600 {
				t.Errorf("%s turned by %v: bounds %v, area %v", south, spin, box, flat.Area())
			}
		}
	}
}

func TestDamagedShapesDrawWhatTheyCan(t *testing.T) {
	g := parse(t, `[{"type":"Polygon","coordinates":[[],[[1]],[[1,2],[1,2]],[[0,0],[null,5],["x",{}],[1e308,9],[0,0]]]},
		{"type":"LineString"},{"type":"Point"},{"type":"Feature","geometry":null},{"type":"Point","coordinates":["-100","40"]}]`)
	for _, name := range Types() {
		def := Def{Type: name, Rotate: &[3]float64{100, -40}, ClipExtent: &Rect{-1e4, -1e4, 1e4, 1e4}}
		path := project(t, def, g).Path(DefaultPointRadius)
		if path == nil {
			t.Fatalf("%s lost the one good point", name)
		}
		for _, p := range path.Points {
			if !Point(p).finite() {
				t.Fatalf("%s drew %v", name, p)
			}
		}
	}
}

func TestSphericalBounds(t *testing.T) {
	for text, want := range map[string]Rect{
		`{"type":"MultiPoint","coordinates":[[170,1],[-175,2]]}`:                {170, 1, -175, 2},
		`{"type":"Polygon","coordinates":[[[0,70],[-120,70],[120,70],[0,70]]]}`: {-180, 70, 180, 90},
	} {
		if got := parse(t, text).SphericalBounds(); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestGraticule(t *testing.T) {
	lines, err := DefaultGraticule().Coordinates(limits.Limits{}, "")
	if err != nil || lines.Len() != 36+17 || lines.Index(0).Len() != 3 || lines.Index(4).Len() != 145 {
		t.Errorf("got %d lines, %v", lines.Len(), err)
	}
}

func TestFaults(t *testing.T) {
	fine := DefaultGraticule()
	fine.StepMinor = Point{1e-9, 1e-9}
	_, tooFine := fine.Coordinates(limits.Limits{}, "")
	_, noPrecision := Graticule{}.Coordinates(limits.Limits{}, "")
	_, misspelt := New(Def{Type: "mercater"})
	p, _ := New(Def{Type: "equalearth", Precision: new(1e-9), Limits: limits.Limits{Marks: 1000}})
	_, tooSmooth := p.Project(Geometry{Sphere: true})
	for i, c := range []struct {
		err  error
		code diag.Code
	}{{tooFine, diag.LimitExceeded}, {noPrecision, diag.ScaleBadProjection}, {misspelt, diag.ScaleBadProjection}, {tooSmooth, diag.LimitExceeded}} {
		if d := (diag.Diagnostic{}); !errors.As(c.err, &d) || d.Code != c.code {
			t.Errorf("case %d: got %v, want %s", i, c.err, c.code)
		}
	}
}
