package compile

import (
	"slices"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// withBrushes returns a unit's mark among the rectangles of its interval selections that have an initial value.
// Each is filled below the mark and outlined above it. As in Vega-Lite, no panel of a facet has one.
func (c *compiler) withBrushes(u *unit, mark *view.Mark) []*view.Mark {
	marks := []*view.Mark{mark}
	for _, written := range u.spec.Params {
		p := c.params.find(written.Name)
		if c.picksNearest(written) && !u.typ.isSeries() {
			marks = append(marks, c.nearestCells(u, written))
		}
		if !p.isSelection() || bindsScales(written) || u.depth > 0 {
			continue
		}
		s := p.selection
		if !s.interval || s.unit != u || len(s.entries) == 0 {
			continue
		}
		edges := c.brushEdges(s)
		if edges == nil {
			continue
		}
		look := written.Select.Mark
		if config := c.selectionConfig(written.Select); config != nil {
			look = lang.Merge(config.Mark, look)
		}
		look = lang.First(look, &noProps)
		brush := func(name string, paint ...view.Prop) *view.Mark {
			paint = slices.DeleteFunc(paint, func(p view.Prop) bool { return p.Rule == nil })
			return &view.Mark{
				At: written.At, Name: identifier(p.name) + name, Kind: scene.Rect, Clip: true, AriaHidden: true,
				Data: c.data(c.inlineRows("[{}]", written.At)), Props: append(paint, edges...),
			}
		}
		paint := func(p lang.Paint) table.Value { return table.String(p.Color) }
		marks = slices.Insert(marks, 0, brush("_brush_bg", brushProp("fill", look.Fill, paint), brushProp("fillOpacity", look.FillOpacity, table.Float)))
		marks = append(marks, brush("_brush", brushProp("stroke", look.Stroke, paint),
			brushProp("strokeOpacity", look.StrokeOpacity, table.Float), brushProp("strokeWidth", look.StrokeWidth, table.Float),
			brushProp("strokeDash", look.StrokeDash, numberList), brushProp("strokeDashOffset", look.StrokeDashOffset, table.Float)))
	}
	return marks
}

func (c *compiler) picksNearest(p *lang.Param) bool {
	if p.Select == nil || p.Select.Type != "point" {
		return false
	}
	return lang.Merge(c.selectionConfig(p.Select), p.Select).Nearest.Or(false)
}

// nearestCells stands in for the unseen Voronoi cells by which Vega finds the mark nearest the pointer.
// They tile the plot, and their outlines push it out a little, which moves whatever is laid out around it.
func (c *compiler) nearestCells(u *unit, p *lang.Param) *view.Mark {
	const mitredOutline = 4 * 0.35
	always := func(v table.Value) view.Rule { return view.Always(view.Ref{Value: v}) }
	return &view.Mark{
		At: p.At, Name: u.named("voronoi"), Kind: scene.Rect, AriaHidden: true, Data: c.data(c.inlineRows("[{}]", p.At)),
		Props: []view.Prop{
			{Name: view.X, Rule: always(zero)}, {Name: view.X2, Rule: view.Always(sizeRef(u.sizes[0], 1))},
			{Name: view.Y, Rule: always(zero)}, {Name: view.Y2, Rule: view.Always(sizeRef(u.sizes[1], 1))},
			{Name: "stroke", Rule: always(table.String("transparent"))}, {Name: "strokeWidth", Rule: always(table.Float(mitredOutline))},
		},
	}
}

func brushProp[T any](name view.Property, p *lang.Prop[T], value func(T) table.Value) view.Prop {
	if !p.Has() {
		return view.Prop{}
	}
	return view.Prop{Name: name, Rule: view.Always(view.Ref{Value: value(p.V)})}
}

// brushEdges places a brush, which spans the plot along an axis that it does not select. It returns nil if it selects neither.
func (c *compiler) brushEdges(s *selection) (props []view.Prop) {
	corners, placed := c.mapCorners(s), false
	for axis, names := range [...][2]view.Property{{view.X, view.X2}, {view.Y, view.Y2}} {
		ends := [2]view.Ref{{Value: zero}, sizeRef(s.unit.sizes[axis], 1)}
		ch := [...]lang.Channel{lang.X, lang.Y}[axis]
		for end := range ends {
			switch {
			case corners != nil:
				pixel := expr.Member(corners[end], expr.Number(float64(axis)))
				ends[end], placed = view.Ref{Late: func(env view.Env) table.Value { return env.Eval(pixel) }}, true
			case s.along(ch).Len() >= 2 && s.unit.scale(ch) != nil:
				ends[end], placed = view.Ref{Value: s.along(ch).Index(end), Scale: s.unit.scale(ch)}, true
			}
			props = append(props, view.Prop{Name: names[end], Rule: view.Always(ends[end])})
		}
	}
	if !placed {
		return nil
	}
	return props
}

// mapCorners returns the pixels of two opposite corners of a brush on a map, or nil if the selection is not one.
func (c *compiler) mapCorners(s *selection) []*expr.Expr {
	longitudes, latitudes := s.along(lang.Longitude), s.along(lang.Latitude)
	for m := s.unit.model; m != nil && longitudes.Len() >= 2 && latitudes.Len() >= 2; m = m.parent {
		if name := m.named("projection"); c.chart.Names.Projections[name] != nil {
			return mapped([]int{0, 1}, func(end int) *expr.Expr {
				return expr.Call("scale", expr.Text(name), expr.Literal(table.List(longitudes.Index(end), latitudes.Index(end))))
			})
		}
	}
	return nil
}

// along returns what an interval that is not empty selects on a channel, or null.
func (s *selection) along(ch lang.Channel) table.Value {
	if i := slices.IndexFunc(s.keys, func(k selectionKey) bool { return k.channel == ch }); i >= 0 {
		return s.entries[0][i]
	}
	return table.Null()
}
