package compile

import (
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// isMap reports whether the unit is drawn through a projection.
func isMap(u *unit) bool {
	return u.typ.kind == scene.Shape || slices.ContainsFunc(u.defs, func(d *def) bool { return isGeo(d.channel) && d.isData() })
}

// projected returns the column that holds a position channel's pixels if a projection gives them, or else "".
func (c *compiler) projected(u *unit, ch lang.Channel) string {
	main := primary(ch)
	if u.geo == nil || !isXY(main) || u.def(main) != nil || u.def(ch) != nil || u.def(lang.Longitude) == nil && u.def(lang.Latitude) == nil {
		return ""
	}
	return projectedColumn(ch)
}

func projectedColumn(ch lang.Channel) string { return "projected " + string(ch) }

// shapeDef returns the definition of the field that holds the unit's GeoJSON, or nil.
func shapeDef(u *unit) *def {
	if d := u.def(lang.Shape); u.geo != nil && d.isField() && d.Type == lang.GeoJSON {
		return d
	}
	return nil
}

// withShapes appends the step that drops the rows whose shape is missing, as after a lookup that finds no match.
// Vega-Lite does this only for a map that it fits, and it shows in the domains of scales.
func withShapes(u *unit, f flow) flow {
	d := shapeDef(u)
	if d == nil || u.geo.Projection.Frame == nil {
		return f
	}
	return f.then(&dag.Filter{
		At: d.At, Pred: expr.Call("isValid", valueOf(d.source())).WithAt(d.At), Fields: []dag.Field{d.source()},
		Why: "no row has a shape in " + d.source().Column(),
	})
}

// geo returns how the unit's rows pass through its projection, or nil. It also adds them to what the projection is fitted to.
func (c *compiler) geo(u *unit) *view.Geo {
	if u.geo == nil {
		return nil
	}
	u.geo.Geography = c.geography(u, func(d *def) string { return u.column(d.field()) })
	if u.geo.RowShapes {
		u.rows.encode.Carry = append(u.rows.encode.Carry, view.GeoJSONFields()...)
	}
	p := u.geo.Projection
	if p.Frame == nil || p.Subject != nil {
		return u.geo
	}
	content := view.MapContent{Rows: u.rows.data.Node, Geography: u.geo.Geography}
	if !content.RowShapes && u.rows.raw.step != u.rows.main.step {
		// Vega-Lite fits a map to places that it goes on to aggregate, or to drop as invalid.
		encode := &dag.Encode{At: u.spec.At}
		content.Geography = c.geography(u, func(d *def) string {
			name := string(d.channel)
			encode.Columns = append(encode.Columns, dag.Output{As: name, Field: d.source()})
			return name
		})
		if encode.Columns != nil {
			content.Rows = c.root(u.rows.raw.tap(encode))
		}
	}
	p.Contents = append(p.Contents, content)
	return u.geo
}

// geography says where the unit's places and shapes are, given the column of each field.
func (c *compiler) geography(u *unit, column func(*def) string) view.Geography {
	var g view.Geography
	if d := shapeDef(u); d != nil {
		g.Shape = column(d)
	}
	if u.typ.kind == scene.Shape {
		g.RowShapes = g.Shape == ""
		return g
	}
	coordinate := func(ch lang.Channel) view.Coordinate {
		switch d := u.def(ch); {
		case d.isField():
			return view.Coordinate{Column: column(d)}
		case d.isDatum():
			return view.Coordinate{Constant: c.lateValue(d.Datum, nil)}
		}
		return view.Coordinate{}
	}
	place := func(longitude, latitude, x, y lang.Channel) view.Place {
		return view.Place{Longitude: coordinate(longitude), Latitude: coordinate(latitude), X: projectedColumn(x), Y: projectedColumn(y)}
	}
	g.Places = []view.Place{place(lang.Longitude, lang.Latitude, lang.X, lang.Y)}
	if u.typ.reach == twoPlaces || u.typ.kind == scene.Rect {
		g.Places = append(g.Places, place(lang.Longitude2, lang.Latitude2, lang.X2, lang.Y2))
	}
	return g
}
