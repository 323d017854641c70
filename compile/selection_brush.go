package compile

import (
	"slices"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/spec"
	"github.com/prism/prism/table"
)

// withBrushes returns a unit's mark among the rectangles of its interval selections that have an initial value.
// Each is filled below the mark and outlined above it. As in Vega-Lite, no panel of a facet has one.
func (c *compiler) withBrushes(u *unit, mark *view.Mark) []*view.Mark {
	marks := []*view.Mark{mark}
	for _, written := range u.spec.Params {
		p := c.params.find(written.Name)
		if !p.isSelection() || bindsScales(written) || u.depth > 0 {
			continue
		}
		s := p.selection
		if !s.interval || s.unit != u || len(s.entries) == 0 {
			continue
		}
		edges := s.edges()
		if edges == nil {
			continue
		}
		look := written.Select.Mark
		if config := c.selectionConfig(written.Select); config != nil {
			look = spec.Merge(config.Mark, look)
		}
		look = spec.First(look, &noProps)
		brush := func(name string, paint ...view.Prop) *view.Mark {
			paint = slices.DeleteFunc(paint, func(p view.Prop) bool { return p.Rule == nil })
			return &view.Mark{
				At: written.At, Name: identifier(p.name) + name, Kind: scene.Rect, Clip: true, AriaHidden: true,
				Data: c.data(c.inlineRows("[{}]", written.At)), Props: append(paint, edges...),
			}
		}
		paint := func(p spec.Paint) table.Value { return table.String(p.Color) }
		dashes := func(d []float64) table.Value { return table.List(mapped(d, table.Float)...) }
		marks = slices.Insert(marks, 0, brush("_brush_bg", brushProp("fill", look.Fill, paint), brushProp("fillOpacity", look.FillOpacity, table.Float)))
		marks = append(marks, brush("_brush", brushProp("stroke", look.Stroke, paint),
			brushProp("strokeOpacity", look.StrokeOpacity, table.Float), brushProp("strokeWidth", look.StrokeWidth, table.Float),
			brushProp("strokeDash", look.StrokeDash, dashes), brushProp("strokeDashOffset", look.StrokeDashOffset, table.Float)))
	}
	return marks
}

func brushProp[T any](name view.Property, p *spec.Prop[T], value func(T) table.Value) view.Prop {
	if !p.Has() {
		return view.Prop{}
	}
	return view.Prop{Name: name, Rule: view.Always(view.Ref{Value: value(p.V)})}
}

// edges places a brush, which spans the plot along an axis that it does not select. It returns nil if it selects neither.
func (s *selection) edges() (props []view.Prop) {
	box, placed := s.mapBox(), false
	for axis, names := range [...][2]view.Property{{view.X, view.X2}, {view.Y, view.Y2}} {
		size := s.unit.sizes[axis]
		ends := [2]view.Ref{{Value: table.Float(0)}, {Late: func(env view.Env) table.Value { return table.Float(env.Size(size.out())) }}}
		ch := [...]spec.Channel{spec.X, spec.Y}[axis]
		i := slices.IndexFunc(s.keys, func(k selectionKey) bool { return k.channel == ch })
		for end := range ends {
			switch {
			case box != nil:
				pixel := box.edge(axis, end)
				ends[end], placed = view.Ref{Late: func(env view.Env) table.Value { return env.Eval(pixel) }}, true
			case i >= 0 && s.entries[0][i].Len() >= 2 && s.unit.scale(ch) != nil:
				ends[end], placed = view.Ref{Value: s.entries[0][i].Index(end), Scale: s.unit.scale(ch)}, true
			}
			props = append(props, view.Prop{Name: names[end], Rule: view.Always(ends[end])})
		}
	}
	if !placed {
		return nil
	}
	return props
}

// mapBox is a brush on a map. It is a rectangle on the page, with corners at the two places that its value names.
type mapBox struct {
	projection *expr.Expr
	keys       [2]selectionKey // longitude, latitude
	corners    [2]table.Value
}

// mapBox returns nil unless the selection starts as a rectangle of longitude and latitude.
func (s *selection) mapBox() *mapBox {
	if !s.interval || len(s.entries) == 0 || s.unit == nil {
		return nil
	}
	box := &mapBox{}
	var ranges [2]table.Value
	for axis, ch := range [...]spec.Channel{spec.Longitude, spec.Latitude} {
		i := slices.IndexFunc(s.keys, func(k selectionKey) bool { return k.channel == ch })
		if i < 0 || s.entries[0][i].Len() < 2 {
			return nil
		}
		box.keys[axis], ranges[axis] = s.keys[i], s.entries[0][i]
	}
	for end := range box.corners {
		box.corners[end] = table.List(ranges[0].Index(end), ranges[1].Index(end))
	}
	for m := s.unit.model; m != nil; m = m.parent {
		if name := m.named("projection"); s.names.Projections[name] != nil {
			box.projection = expr.Text(name)
			return box
		}
	}
	return nil
}

func (b *mapBox) pixel(place *expr.Expr, axis int) *expr.Expr {
	return expr.Member(expr.Call("scale", b.projection, place), expr.Number(float64(axis)))
}

func (b *mapBox) edge(axis, end int) *expr.Expr { return b.pixel(expr.Literal(b.corners[end]), axis) }

// holds tests whether a row's symbol touches the rectangle.
func (b *mapBox) holds(s *selection, read func(selectionKey) *expr.Expr) *expr.Expr {
	u := s.unit
	area := expr.Number(setting(u, func(m *spec.MarkDef) *spec.Prop[float64] { return m.Size }).Or(0))
	if d := u.def(spec.SizeChannel); d.isField() && u.scale(spec.SizeChannel) != nil {
		size := d.field()
		size.Optional = true
		area = expr.Call("scale", expr.Text(u.scale(spec.SizeChannel).Name), read(selectionKey{field: size}))
	}
	radius := expr.Binary(expr.OpDiv, expr.Call("sqrt", area), expr.Number(2))
	place := expr.List(read(b.keys[0]), read(b.keys[1]))
	tests := []*expr.Expr{expr.Call("isValid", expr.Call("scale", b.projection, place))}
	for axis := range 2 {
		first, second := b.edge(axis, 0), b.edge(axis, 1)
		tests = append(tests, expr.Call("inrange", b.pixel(place, axis), expr.List(
			expr.Binary(expr.OpSub, expr.Call("min", first, second), radius),
			expr.Binary(expr.OpAdd, expr.Call("max", first, second), radius))))
	}
	return expr.And(tests...)
}
