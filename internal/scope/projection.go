package scope

import (
	"math"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/geo"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// Projection returns a map projection as the panel has it. After a failure it is a default one.
func (p *Panel) Projection(v *view.Projection) *geo.Projection {
	owner := p.at(v.Depth)
	built, err := owner.projections.get(owner, v, func(p *Panel) (*geo.Projection, error) { return p.buildProjection(v) })
	if p.Fail(err, v.At) {
		built, _ = geo.New(geo.Def{})
	}
	return built
}

func (p *Panel) buildProjection(v *view.Projection) (*geo.Projection, error) {
	built, err := geo.New(v.Def(p))
	if err != nil || v.Frame == nil {
		return built, err
	}
	shapes, err := p.shapesToFit(v)
	if err != nil {
		return nil, err
	}
	return built.Fit(p.ctx, v.Frame(p), shapes)
}

// shapesToFit returns what must fill a projection's frame.
//
// Vega overlooks a shape channel that holds anything but features, and a row that
// is a whole collection when there is other content. Those count here only if
// there is nothing else, when Vega would draw nothing.
func (p *Panel) shapesToFit(v *view.Projection) ([]geo.Geometry, error) {
	var shapes, overlooked []geo.Geometry
	if v.Subject != nil {
		subject, _ := geo.Parse(v.Subject(p))
		shapes = append(shapes, subject)
	}
	for _, content := range v.Contents {
		rows, err := p.executor.Table(p.ctx, content.Rows)
		if err != nil {
			return nil, err
		}
		for i := 0; content.HasShapes() && i < rows.Len(); i++ {
			value := content.ShapeAt(rows, i)
			shape, ok := geo.Parse(value)
			switch kind := value.Get("type").Str(); {
			case !ok:
			case !content.RowShapes && kind != "Feature", len(v.Contents) > 1 && kind == "FeatureCollection":
				overlooked = append(overlooked, shape)
			default:
				shapes = append(shapes, shape)
			}
		}
		for _, place := range content.Places {
			if points := p.points(place, rows); points != nil {
				shapes = append(shapes, geo.Geometry{Points: points})
			}
		}
	}
	if shapes == nil {
		return overlooked, nil
	}
	return shapes, nil
}

// points returns the place of each row that has one.
func (p *Panel) points(place view.Place, rows *table.Table) []geo.Point {
	var points []geo.Point
	latitudes := place.Latitude.Degrees(p, rows, math.NaN())
	for i, longitude := range place.Longitude.Degrees(p, rows, math.NaN()) {
		if !math.IsNaN(longitude + latitudes[i]) {
			points = append(points, geo.Point{X: longitude, Y: latitudes[i]})
		}
	}
	return points
}

// Projection answers with the globe itself for the empty name, which is how an expression's null arrives.
func (n names) Projection(name string) (expr.Projection, error) {
	if name == "" {
		return globe{}, nil
	}
	n.note()
	v := n.p.chart.Names.Projections[name]
	if v == nil {
		return nil, nil //nolint:nilnil // the contract's answer for an unknown name
	}
	return flatMap{n.p.Projection(v), n.p.Run}, n.p.Err()
}

// flatMap measures shapes in pixels, as a projection draws them.
type flatMap struct {
	projection *geo.Projection
	run        *Run
}

func (m flatMap) drawn(shape table.Value) geo.Geometry {
	g, _ := geo.Parse(shape)
	g, err := m.projection.Project(g)
	m.run.Fail(err, "")
	return g
}

func (m flatMap) Project(longitude, latitude float64) (x, y float64, ok bool) {
	at, ok := m.projection.Point(geo.Point{X: longitude, Y: latitude})
	return at.X, at.Y, ok
}

func (m flatMap) Invert(x, y float64) (longitude, latitude float64, ok bool) {
	place := m.projection.Invert(geo.Point{X: x, Y: y})
	return place.X, place.Y, true
}

func (m flatMap) Area(shape table.Value) float64 { return m.drawn(shape).Area() }
func (m flatMap) Centroid(shape table.Value) (x, y float64) {
	return coordinates(m.drawn(shape).Centroid())
}
func (m flatMap) Scale() float64            { return m.projection.Scale() }
func (m flatMap) Translate() (x, y float64) { return coordinates(m.projection.Translate()) }

func (m flatMap) Bounds(shape table.Value) (x0, y0, x1, y1 float64) {
	box := m.drawn(shape).Bounds()
	return box.X0, box.Y0, box.X1, box.Y1
}

// globe measures shapes in degrees and steradians. It projects nothing.
type globe struct{}

func (globe) Project(float64, float64) (x, y float64, ok bool)               { return 0, 0, false }
func (globe) Invert(float64, float64) (longitude, latitude float64, ok bool) { return 0, 0, false }
func (globe) Scale() float64                                                 { return math.NaN() }
func (globe) Translate() (x, y float64)                                      { return math.NaN(), math.NaN() }

func (globe) Area(shape table.Value) float64 {
	g, _ := geo.Parse(shape)
	return g.SphericalArea()
}

func (globe) Centroid(shape table.Value) (x, y float64) {
	g, _ := geo.Parse(shape)
	return coordinates(g.SphericalCentroid())
}

func (globe) Bounds(shape table.Value) (x0, y0, x1, y1 float64) {
	g, _ := geo.Parse(shape)
	box := g.SphericalBounds()
	return box.X0, box.Y0, box.X1, box.Y1
}

func coordinates(p geo.Point) (x, y float64) { return p.X, p.Y }
