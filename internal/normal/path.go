package normal

import (
	"github.com/prism/prism/internal/lang"
)

// path expands a mark that has points or a line drawn on it.
// It returns any other unit as it is.
func (n *normalizer) path(v *lang.View) *lang.View {
	t := n.primitive(v.Mark.Type)
	points, line := n.overlays(t, v.Mark, v.Encoding)
	if points == nil && line == nil {
		if v.Mark.Point != nil || v.Mark.Line != nil {
			mark := *v.Mark
			mark.Point, mark.Line, v.Mark = nil, nil, &mark
		}
		return ranged(t, v)
	}
	v.Encoding = mapDefs(v.Encoding, typed)
	mark := *v.Mark
	mark.Point, mark.Line = nil, nil
	if t.LineOverlay && !n.setsOpacity(t, &mark) {
		mark.Opacity = lang.Of(0.7) // so that what is on top stands out
	}
	base := &lang.View{At: v.At, Name: v.Name, Mark: &mark, Encoding: v.Encoding.Without(lang.Shape), Projection: v.Projection}
	v.Params, base.Params = splitParams(v.Params)
	v.Layer = []*lang.View{ranged(t, base)}

	// Points and lines do not stack unless told to, and follow the first of an area's two edges.
	encoding := v.Encoding.Without(lang.X2, lang.Y2)
	if channel, offset := stacking(t, &mark, v.Encoding); offset != "" {
		def := *encoding.Get(channel)
		def.Stack = lang.Of(lang.NameOrBool{Kind: lang.KindString, Name: offset})
		encoding = encoding.With(channel, &def)
	}
	overlay := func(defaults lang.MarkDef, written *lang.MarkDef, encoding *lang.Encoding) {
		defaults.At, defaults.Clip, defaults.Tooltip = mark.At, mark.Clip, mark.Tooltip
		drawn := *lang.Merge(&defaults, written)
		drawn.Type = defaults.Type
		v.Layer = append(v.Layer, n.path(&lang.View{At: v.At, Mark: &drawn, Encoding: encoding, Projection: v.Projection}))
	}
	if line != nil {
		// An area's line has points for a shape, but not those of config.line.
		defaults := lang.MarkDef{Type: "line", Interpolate: mark.Interpolate, Tension: mark.Tension}
		if encoding.Get(lang.Shape) == nil {
			defaults.Point = &lang.PointOverlay{MarkDef: lang.MarkDef{Null: true}}
		}
		overlay(defaults, line, encoding)
	}
	if points != nil {
		overlay(lang.MarkDef{Type: "point", Opacity: lang.Of(1.0), Filled: lang.Of(true)}, points, encoding)
	}
	v.Name, v.Mark, v.Encoding, v.Projection = "", nil, nil, nil
	return v
}

// overlays returns the properties of the points and of the line that are drawn on a mark, or nil for none.
func (n *normalizer) overlays(t *Mark, mark *lang.MarkDef, encoding *lang.Encoding) (points, line *lang.MarkDef) {
	if !t.PointOverlay && !t.LineOverlay {
		return nil, nil
	}
	config := lang.First(t.Config(n.config), &noProps)
	if t.LineOverlay {
		if line = lang.First(mark.Line, config.Line); line.IsNull() {
			line = nil
		}
	}
	point := mark.Point
	if point == nil {
		point = config.Point
		// A shape can only be shown by points.
		if shape := encoding.Get(lang.Shape); (point == nil || point.Null) && shape != nil && !shape.Null {
			point = &lang.PointOverlay{}
		}
	}
	switch {
	case !t.PointOverlay || point == nil || point.Null:
		return nil, line
	case point.Keyword == "transparent":
		return &lang.MarkDef{Opacity: lang.Of(0.0)}, line
	}
	return &point.MarkDef, line
}

func (n *normalizer) setsOpacity(t *Mark, mark *lang.MarkDef) bool {
	return markProp(n.config, mark, t.Config(n.config), func(m *lang.MarkDef) *lang.Prop[float64] { return lang.First(m.Opacity, m.FillOpacity) }) != nil
}

// ranged changes the mark of a unit whose rows each have two ends, if its type asks for that.
func ranged(t *Mark, v *lang.View) *lang.View {
	if t.WithRanges == nil {
		return v
	}
	for _, ends := range [...][2]lang.Channel{
		{lang.X, lang.X2}, {lang.Y, lang.Y2}, {lang.Longitude, lang.Longitude2}, {lang.Latitude, lang.Latitude2},
		{lang.Theta, lang.Theta2}, {lang.Radius, lang.Radius2},
	} {
		start, end := v.Encoding.Get(ends[0]), v.Encoding.Get(ends[1])
		if end != nil && !end.Null && (start.IsField() && !start.Bin.IsBinned() || start.IsDatum()) {
			mark := *v.Mark
			mark.Type = t.WithRanges.Name
			v.Mark = &mark
			break
		}
	}
	return v
}
