package geo

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// Def holds the properties of a projection. Angles are in degrees. A nil field
// takes the type's default, and one that the type does not have is ignored:
// albersUsa has only Scale, Translate and Precision, and identity has no angles.
type Def struct {
	Type      string // one of [Types], in any letter case; "mercator" by default
	Scale     *float64
	Translate *Point // the pixel at which Center lies
	Center    *Point // after the rotation
	Rotate    *[3]float64
	Parallels *[2]float64 // of a conic type
	// ClipAngle is the radius of the part of the globe to show. With 0, all of
	// it shows, cut along the antimeridian.
	ClipAngle  *float64
	ClipExtent *Rect
	// Precision is how far, in pixels, a drawn edge may stray from its true
	// curve. With 0, edges are straight.
	Precision          *float64
	ReflectX, ReflectY bool

	Limits limits.Limits
	At     diag.Pointer // the projection in the spec, for diagnostics
}

// Projection maps degrees to pixels. It is immutable and safe for concurrent use.
type Projection struct {
	kind   *kind
	def    Def // with Scale and Translate set
	sheets []sheet
}

// New returns the projection that def defines.
func New(def Def) (*Projection, error) {
	k := findKind(cmp.Or(def.Type, upright))
	if k == nil {
		d := diag.Errorf(diag.ScaleBadProjection, def.At.Key("type"), "there is no projection named %q", def.Type)
		if near, ok := diag.Nearest(def.Type, Types()); ok {
			return nil, d.WithHint("did you mean %q?", near)
		}
		return nil, d.WithHint("use one of %s", strings.Join(Types(), ", "))
	}
	return build(k, def), nil
}

func build(k *kind, def Def) *Projection {
	origin := Point{480, 250}
	if k.name == identity {
		origin = Point{}
	}
	def.Scale, def.Translate = new(or(def.Scale, k.scale)), new(or(def.Translate, origin))
	if k.name == albersUSA {
		return &Projection{k, def, usaSheets(&def)}
	}
	return &Projection{k, def, []sheet{newSheet(k, &def)}}
}

func or[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// Scale returns the projection's scale: for most types, the pixels in a radian.
func (p *Projection) Scale() float64 { return *p.def.Scale }

// Translate returns the pixel at which the projection's centre lies.
func (p *Projection) Translate() Point { return *p.def.Translate }

// Point projects one place, even if the map is clipped to leave it out. It
// reports false for a place that is on none of the insets of albersUsa.
func (p *Projection) Point(place Point) (Point, bool) {
	for i := range p.sheets {
		s := &p.sheets[i]
		if at := s.place(s.rotate(place)); len(p.sheets) == 1 || s.frame.shows(at) {
			return at, true
		}
	}
	return Point{math.NaN(), math.NaN()}, false
}

// Invert returns the place that lies at a pixel.
func (p *Projection) Invert(at Point) Point {
	for i := len(p.sheets) - 1; i > 0; i-- {
		if p.sheets[i].frame.shows(at) {
			return p.sheets[i].invert(at)
		}
	}
	return p.sheets[0].invert(at)
}

// Project returns what shows of g, in pixels. It fails if following the curves
// would take more points than the limit on marks.
func (p *Projection) Project(g Geometry) (Geometry, error) {
	allowed := p.def.Limits.Get(limits.Marks)
	t := tracer{spare: allowed}
	var out Geometry
	for i := range p.sheets {
		t.sheet = &p.sheets[i]
		t.geometry(&out, g)
	}
	if t.spare < 0 {
		return Geometry{}, p.def.Limits.Check(limits.Marks, float64(allowed-t.spare), p.def.At, "the points along the curves of a map's shape")
	}
	return out, nil
}

// Fit returns the projection with the scale and translation that centre the
// shapes in a rectangle, as large as will fit. As in Vega, shapes that have no
// extent give a projection that puts everything at NaN.
func (p *Projection) Fit(ctx context.Context, into Rect, shapes []Geometry) (*Projection, error) {
	// Curves are followed to the precision they would have at this scale, which is Vega's choice.
	const trialScale = 150
	def := p.def
	def.Scale, def.Translate, def.ClipExtent = new(float64(trialScale)), &Point{}, nil
	trial, box := build(p.kind, def), emptyRect()
	for _, g := range shapes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		flat, err := trial.Project(g)
		if err != nil {
			return nil, err
		}
		flat.extend(&box)
	}
	k := min((into.X1-into.X0)/(box.X1-box.X0), (into.Y1-into.Y0)/(box.Y1-box.Y0))
	def.Scale, def.ClipExtent = new(trialScale*k), p.def.ClipExtent
	def.Translate = &Point{
		(into.X0 + into.X1 - float64(k*(box.X0+box.X1))) / 2,
		(into.Y0 + into.Y1 - float64(k*(box.Y0+box.Y1))) / 2,
	}
	return build(p.kind, def), nil
}

// sheet is one continuous map. Every projection but albersUsa has just one.
type sheet struct {
	rotation  rotation
	horizon   window // nil for identity, whose input is already flat
	formula   formula
	zoom      Point // pixels for a unit of the formula's plane
	origin    Point // the pixel of that plane's origin
	frame     *Rect
	tolerance float64 // the square of the precision
}

func newSheet(k *kind, def *Def) sheet {
	s := sheet{zoom: Point{*def.Scale, *def.Scale}, origin: *def.Translate, frame: def.ClipExtent}
	if def.ReflectX {
		s.zoom.X = -s.zoom.X
	}
	if def.ReflectY {
		s.zoom.Y = -s.zoom.Y
	}
	if k.name == identity {
		s.formula = equirectangular()
		return s
	}
	s.zoom.Y = -s.zoom.Y
	if k.cone != nil {
		parallels := or(def.Parallels, k.parallels)
		s.formula = k.cone(parallels[0]*radians, parallels[1]*radians)
	} else {
		s.formula = k.formula()
	}
	s.tolerance = 0.5
	if def.Precision != nil {
		s.tolerance = *def.Precision * *def.Precision
	}
	s.horizon = antimeridian{}
	if angle := or(def.ClipAngle, k.clipAngle); angle != 0 {
		s.horizon = newCircle(angle)
	}

	center, angles := or(def.Center, k.center), or(def.Rotate, [3]float64{k.spin})
	if k.name == transverse {
		center = Point{-center.Y, center.X}
		angles[2] += 90
	}
	s.rotation = newRotation(angles)
	middle := s.formula.forward(Point{math.Mod(center.X, 360), math.Mod(center.Y, 360)}.toRadians())
	s.origin = Point{s.origin.X - float64(s.zoom.X*middle.X), s.origin.Y - float64(s.zoom.Y*middle.Y)}
	if k.name == upright || k.name == transverse {
		s.frameMercator(float64(math.Pi**def.Scale), k.name == transverse)
	}
	return s
}

// frameMercator cuts an endless map to a square. Given a frame, it only keeps
// that from passing the antimeridian.
func (s *sheet) frameMercator(half float64, transverse bool) {
	square := Rect{s.origin.X - half, s.origin.Y - half, s.origin.X + half, s.origin.Y + half}
	frame := or(s.frame, square)
	if transverse {
		frame.Y0, frame.Y1 = max(frame.Y0, square.Y0), min(frame.Y1, square.Y1)
	} else {
		frame.X0, frame.X1 = max(frame.X0, square.X0), min(frame.X1, square.X1)
	}
	s.frame = &frame
}

// rotate takes a place in degrees to the formula's input.
func (s *sheet) rotate(p Point) Point {
	if s.horizon == nil {
		return p
	}
	return s.rotation.apply(p)
}

// place takes the formula's input to a pixel.
func (s *sheet) place(p Point) Point {
	p = s.formula.forward(p)
	return Point{s.origin.X + float64(s.zoom.X*p.X), s.origin.Y + float64(s.zoom.Y*p.Y)}
}

func (s *sheet) invert(at Point) Point {
	p := s.formula.inverse(Point{(at.X - s.origin.X) / s.zoom.X, (at.Y - s.origin.Y) / s.zoom.Y})
	if s.horizon == nil {
		return p
	}
	return s.rotation.undo(p)
}

// encloses reports whether no point needs cutting to the sheet's frame.
func (s *sheet) encloses(strands ...[]Point) bool {
	return s.frame == nil || !slices.ContainsFunc(strands, func(points []Point) bool {
		return slices.ContainsFunc(points, func(p Point) bool { return !s.frame.shows(p) })
	})
}
