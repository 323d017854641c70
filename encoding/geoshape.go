package encoding

import (
	"math"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/geo"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// withPixels returns the rows with columns for where the mark's projection puts their places.
func withPixels(p *scope.Panel, m *view.Mark, rows *table.Table) *table.Table {
	if m.Geo == nil || len(m.Geo.Places) == 0 {
		return rows
	}
	projection := p.Projection(m.Geo.Projection)
	var names []string
	for _, field := range rows.Schema() {
		names = append(names, field.Name)
	}
	columns := slices.Clone(rows.Columns())
	for i, place := range m.Geo.Places {
		// As in Vega, null is 0°, and a place that is off the map has no position and is drawn at the origin.
		xs, ys := place.Longitude.Degrees(p, rows, 0), place.Latitude.Degrees(p, rows, 0)
		lost := 0
		for row := range xs {
			at, _ := projection.Point(geo.Point{X: xs[row], Y: ys[row]})
			if xs[row], ys[row] = at.X, at.Y; math.IsNaN(at.X) {
				lost++
			}
		}
		if lost > 0 && i == 0 {
			p.Report(diag.Warnf(diag.ScaleOffMap, m.At, "some rows have no place on the map, and are drawn at its top left corner").
				WithHint("filter out the rows that lack coordinates or lie outside the projection; a map of one place needs a scale and a center"))
		}
		names = append(names, place.X, place.Y)
		columns = append(columns, &table.FloatColumn{Values: xs}, &table.FloatColumn{Values: ys})
	}
	placed, err := table.FromColumns(names, columns, p.Limits())
	if p.Fail(err, m.At) {
		return rows
	}
	return placed
}

// geoshapes returns the projected outline of each row.
func (e encoder) geoshapes() scene.Attr[*scene.Path] {
	g := e.mark.Geo
	projection, radius := e.Projection(g.Projection), g.PointRadius(e.Panel)
	paths := make([]*scene.Path, e.rows.Len())
	found, points := false, 0.0
	for i := range paths {
		shape, ok := geo.Parse(g.ShapeAt(e.rows, i))
		found = found || ok
		flat, err := projection.Project(shape)
		if e.Fail(err, e.mark.At) || e.Fail(e.Context().Err(), "") {
			break
		}
		// Many rows can share one large shape, as after a lookup.
		const pointBytes = 17
		points += float64(flat.Size())
		if e.Fail(e.Limits().Check(limits.Memory, points*pointBytes, e.mark.At, "the outlines of the map"), e.mark.At) {
			break
		}
		paths[i] = flat.Path(radius)
	}
	if !found && len(paths) > 0 {
		e.Report(diag.Warnf(diag.ScaleNoShapes, e.mark.At, "the geoshape draws nothing, because no row is GeoJSON").
			WithHint(`set the data's format.type to "topojson" or "geojson", or name the field in the shape channel, with the type "geojson"`))
	}
	return scene.Each(paths)
}
