package view

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/geo"
	"github.com/prism/prism/table"
)

// Projection says how to build a map projection. Views that share one have the same pointer.
type Projection struct {
	Name string // as expressions call it: "projection", "layer_0_projection"
	At   diag.Pointer
	// Depth counts the enclosing facets whose panels each have their own projection.
	Depth int
	Def   Late[geo.Def]

	// Frame, unless nil, is the rectangle that the map is scaled and moved to fill.
	Frame Late[geo.Rect]
	// Subject is the GeoJSON that fills the frame. If it is nil, the Contents do.
	Subject  Late[table.Value]
	Contents []MapContent
}

// MapContent is what one mark puts on a map.
type MapContent struct {
	Rows dag.Node // all of them, since every panel of a facet shows the same map
	Geography
}

// Geo says how a mark's rows pass through a projection.
type Geo struct {
	Projection *Projection
	Geography
	// PointRadius is the size in pixels of the points among a geoshape's shapes.
	PointRadius Late[float64]
}

// Geography says where in some rows the places and shapes are.
type Geography struct {
	// Places holds each row's position, and then perhaps its far end.
	Places []Place
	// Shape names a column of GeoJSON. With RowShapes, each row is itself GeoJSON.
	Shape     string
	RowShapes bool
}

// Place is a longitude and a latitude. X and Y name the columns that are to hold its pixels.
type Place struct {
	Longitude, Latitude Coordinate
	X, Y                string
}

// Coordinate is a Column, or else a Constant. With neither, it is undefined.
type Coordinate struct {
	Column   string
	Constant Late[table.Value]
}

// Degrees returns the coordinate of every row, with the given number in place of null.
func (c Coordinate) Degrees(env Env, rows *table.Table, null float64) []float64 {
	read := func(v table.Value) float64 {
		if v.Kind() == table.KindNull && !v.IsBlank() {
			return null
		}
		return expr.ToNumber(v, nil)
	}
	degrees := make([]float64, rows.Len())
	switch column := rows.Column(c.Column).(type) {
	case nil:
		constant := math.NaN()
		if c.Constant != nil {
			constant = read(c.Constant(env))
		}
		for i := range degrees {
			degrees[i] = constant
		}
	case *table.FloatColumn:
		copy(degrees, column.Values)
		for i := range column.Nulls.All {
			degrees[i] = read(column.ValueAt(i))
		}
	default:
		for i := range degrees {
			degrees[i] = read(column.ValueAt(i))
		}
	}
	return degrees
}

// GeoJSONFields returns the fields that a row needs to be read as GeoJSON.
func GeoJSONFields() []string {
	return []string{"type", "geometry", "coordinates", "features", "geometries"}
}

// HasShapes reports whether the rows hold GeoJSON.
func (g Geography) HasShapes() bool { return g.RowShapes || g.Shape != "" }

// ShapeAt returns the GeoJSON of row i, or null.
func (g Geography) ShapeAt(rows *table.Table, i int) table.Value {
	if g.RowShapes {
		return rows.Row(i)
	}
	if column := rows.Column(g.Shape); column != nil {
		return column.ValueAt(i)
	}
	return table.Null()
}
