package geo

import (
	"math"
	"strings"
)

// kind is a type of projection, with the defaults that Vega gives it.
type kind struct {
	name      string
	formula   func() formula
	cone      func(a, b float64) formula // instead of formula, from the standard parallels
	scale     float64
	center    Point
	spin      float64
	parallels [2]float64
	clipAngle float64
}

// The kinds that need more than a formula.
const (
	albersUSA  = "albersUsa"
	identity   = "identity"
	upright    = "mercator"
	transverse = "transverseMercator"
)

var kinds = [...]kind{
	{name: "albers", cone: conicEqualArea, scale: 1070, center: Point{-0.6, 38.7}, spin: 96, parallels: [2]float64{29.5, 45.5}},
	{name: albersUSA, scale: 1070},
	{name: "azimuthalEqualArea", formula: azimuthalEqualArea, scale: 124.75, clipAngle: 179.999},
	{name: "azimuthalEquidistant", formula: azimuthalEquidistant, scale: 79.4188, clipAngle: 179.999},
	{name: "conicConformal", cone: conicConformal, scale: 109.5, parallels: [2]float64{30, 30}},
	{name: "conicEqualArea", cone: conicEqualArea, scale: 155.424, center: Point{0, 33.6442}, parallels: [2]float64{0, 60}},
	{name: "conicEquidistant", cone: conicEquidistant, scale: 131.154, center: Point{0, 13.9389}, parallels: [2]float64{0, 60}},
	{name: "equalEarth", formula: equalEarth, scale: 177.158},
	{name: "equirectangular", formula: equirectangular, scale: 152.63},
	{name: "gnomonic", formula: gnomonic, scale: 144.049, clipAngle: 60},
	{name: identity, scale: 1},
	{name: upright, formula: mercator, scale: 961 / (2 * math.Pi)},
	{name: "mollweide", formula: mollweide, scale: 169.529},
	{name: "naturalEarth1", formula: naturalEarth, scale: 175.295},
	{name: "orthographic", formula: orthographic, scale: 249.5, clipAngle: 90 + epsilon},
	{name: "stereographic", formula: stereographic, scale: 250, clipAngle: 142},
	{name: transverse, formula: transverseMercator, scale: 159.155},
}

func findKind(name string) *kind {
	for i := range kinds {
		if strings.EqualFold(kinds[i].name, name) {
			return &kinds[i]
		}
	}
	return nil
}

// Types lists the types of projection.
func Types() []string {
	names := make([]string, len(kinds))
	for i := range kinds {
		names[i] = kinds[i].name
	}
	return names
}

// usaInsets are the three equal-area maps that make up albersUsa: the lower 48
// states, Alaska and Hawaii. Offsets and frames are in units of the scale, from
// the translation.
var usaInsets = [...]struct {
	spin      float64
	center    Point
	parallels [2]float64
	zoom      float64
	offset    Point
	frame     Rect
}{
	{96, Point{-0.6, 38.7}, [2]float64{29.5, 45.5}, 1, Point{}, Rect{-0.455, -0.238, 0.455, 0.238}},
	{154, Point{-2, 58.5}, [2]float64{55, 65}, 0.35, Point{-0.307, 0.201}, Rect{-0.425, 0.120, -0.214, 0.234}},
	{157, Point{-3, 19.9}, [2]float64{8, 18}, 1, Point{-0.205, 0.212}, Rect{-0.214, 0.166, -0.115, 0.234}},
}

func usaSheets(def *Def) []sheet {
	sheets := make([]sheet, len(usaInsets))
	k, origin := *def.Scale, *def.Translate
	place := func(x, y float64) Point { return Point{origin.X + float64(x*k), origin.Y + float64(y*k)} }
	for i, inset := range usaInsets {
		from, to := place(inset.frame.X0, inset.frame.Y0), place(inset.frame.X1, inset.frame.Y1)
		sheets[i] = newSheet(findKind("albers"), &Def{
			Scale: new(k * inset.zoom), Translate: new(place(inset.offset.X, inset.offset.Y)),
			Center: &inset.center, Rotate: &[3]float64{inset.spin}, Parallels: &inset.parallels,
			Precision: def.Precision, ClipExtent: &Rect{from.X, from.Y, to.X, to.Y},
		})
	}
	return sheets
}
