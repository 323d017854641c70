package normal

import (
	"github.com/prism/prism/spec"
)

// path expands a line, area, trail or rule that has points or a line drawn on it.
// It returns any other unit as it is.
func (n *normalizer) path(v *spec.View) *spec.View {
	points, line := n.overlays(v.Mark, v.Encoding)
	if points == nil && line == nil {
		if v.Mark.Point != nil || v.Mark.Line != nil {
			mark := *v.Mark
			mark.Point, mark.Line, v.Mark = nil, nil, &mark
		}
		return ruleIfRanged(v)
	}
	v.Encoding = mapDefs(v.Encoding, typed)
	mark := *v.Mark
	mark.Point, mark.Line = nil, nil
	if mark.Type == "area" && !n.setsOpacity(&mark) {
		mark.Opacity = spec.Of(0.7) // so that what is on top stands out
	}
	base := &spec.View{At: v.At, Name: v.Name, Mark: &mark, Encoding: v.Encoding.Without(spec.Shape), Projection: v.Projection}
	v.Params, base.Params = splitParams(v.Params)
	v.Layer = []*spec.View{ruleIfRanged(base)}

	// Points and lines do not stack unless told to, and follow the first of an area's two edges.
	encoding := v.Encoding.Without(spec.X2, spec.Y2)
	if channel, offset := stacking(&mark, v.Encoding); offset != "" {
		def := *encoding.Get(channel)
		def.Stack = spec.Of(spec.NameOrBool{Kind: spec.KindString, Name: offset})
		encoding = encoding.With(channel, &def)
	}
	overlay := func(defaults spec.MarkDef, written *spec.MarkDef, encoding *spec.Encoding) {
		defaults.At, defaults.Clip, defaults.Tooltip = mark.At, mark.Clip, mark.Tooltip
		drawn := *spec.Merge(&defaults, written)
		drawn.Type = defaults.Type
		v.Layer = append(v.Layer, n.path(&spec.View{At: v.At, Mark: &drawn, Encoding: encoding, Projection: v.Projection}))
	}
	if line != nil {
		// An area's line has points for a shape, but not those of config.line.
		defaults := spec.MarkDef{Type: "line", Interpolate: mark.Interpolate, Tension: mark.Tension}
		if encoding.Get(spec.Shape) == nil {
			defaults.Point = &spec.PointOverlay{MarkDef: spec.MarkDef{Null: true}}
		}
		overlay(defaults, line, encoding)
	}
	if points != nil {
		overlay(spec.MarkDef{Type: "point", Opacity: spec.Of(1.0), Filled: spec.Of(true)}, points, encoding)
	}
	v.Name, v.Mark, v.Encoding, v.Projection = "", nil, nil, nil
	return v
}

// overlays returns the properties of the points and of the line that are drawn on a mark, or nil for none.
func (n *normalizer) overlays(mark *spec.MarkDef, encoding *spec.Encoding) (points, line *spec.MarkDef) {
	config := n.config.ForMark(mark.Type)
	switch mark.Type {
	case "area":
		if line = spec.First(mark.Line, config.Line); line.IsNull() {
			line = nil
		}
	case "line", "trail", "rule":
	default:
		return nil, nil
	}
	point := mark.Point
	if point == nil {
		point = config.Point
		// A shape can only be shown by points.
		if shape := encoding.Get(spec.Shape); (point == nil || point.Null) && shape != nil && !shape.Null {
			point = &spec.PointOverlay{}
		}
	}
	switch {
	case point == nil || point.Null:
		return nil, line
	case point.Keyword == "transparent":
		return &spec.MarkDef{Opacity: spec.Of(0.0)}, line
	}
	return &point.MarkDef, line
}

func (n *normalizer) setsOpacity(mark *spec.MarkDef) bool {
	return markProp(n.config, mark, func(m *spec.MarkDef) *spec.Prop[float64] { return spec.First(m.Opacity, m.FillOpacity) }) != nil
}

// markProp finds a property on a mark, or else in its styles, its type's config or that of all marks.
func markProp[T any](config *spec.Config, mark *spec.MarkDef, get func(*spec.MarkDef) *spec.Prop[T]) *spec.Prop[T] {
	places := []*spec.MarkDef{mark}
	for i := len(mark.Style) - 1; i >= 0; i-- {
		places = append(places, config.MarkStyle(mark.Style[i]))
	}
	for _, place := range append(places, config.MarkStyle(mark.Type), config.ForMark(mark.Type), config.Mark) {
		if place != nil && get(place) != nil {
			return get(place)
		}
	}
	return nil
}

// ruleIfRanged turns a line whose rows each have two ends into rules.
func ruleIfRanged(v *spec.View) *spec.View {
	if v.Mark.Type != "line" {
		return v
	}
	for _, ends := range [...][2]spec.Channel{
		{spec.X, spec.X2}, {spec.Y, spec.Y2}, {spec.Longitude, spec.Longitude2}, {spec.Latitude, spec.Latitude2},
		{spec.Theta, spec.Theta2}, {spec.Radius, spec.Radius2},
	} {
		start, end := v.Encoding.Get(ends[0]), v.Encoding.Get(ends[1])
		if end != nil && !end.Null && (start.IsField() && !start.Bin.IsBinned() || start.IsDatum()) {
			mark := *v.Mark
			mark.Type = "rule"
			v.Mark = &mark
			break
		}
	}
	return v
}

// stacking returns the channel along which a path mark stacks, and how. The offset is empty if it does not.
func stacking(mark *spec.MarkDef, e *spec.Encoding) (channel spec.Channel, offset string) {
	if channel = measureChannel(mark, e); channel == "" {
		return "", ""
	}
	second := e.Get(channel + "2")
	switch stack := e.Get(channel).Stack; {
	case mark.Type == "trail" || readsData(second):
	case stack == nil:
		if mark.Type == "area" && (!aggregates(e) || hasSeries(e, channel)) {
			offset = "zero"
		}
	case aggregates(e) && !hasSeries(e, channel):
	case stack.V.Bool:
		offset = "zero"
	default:
		offset = stack.V.Name
	}
	return channel, offset
}

// measureChannel returns the position channel that holds the amounts, or "" if that is not clear.
func measureChannel(mark *spec.MarkDef, e *spec.Encoding) spec.Channel {
	x, y := e.Get(spec.X), e.Get(spec.Y)
	measures := func(def *spec.ChannelDef) bool {
		return def.IsField() && def.Type == spec.Quantitative && (def.Bin == nil || def.Bin.Null)
	}
	orient := ""
	if mark.Type == "area" {
		orient = mark.Orient.Or("")
	}
	switch {
	case measures(x) && measures(y):
		switch {
		case stacks(x):
			return spec.X
		case stacks(y):
			return spec.Y
		case x.Aggregate != nil && y.Aggregate == nil:
			return spec.X
		case y.Aggregate != nil && x.Aggregate == nil:
			return spec.Y
		case orient == "horizontal":
			return spec.X
		}
		return spec.Y
	case measures(x) && (y.IsField() || orient != "vertical"):
		return spec.X
	case measures(y) && (x.IsField() || orient != "horizontal"):
		return spec.Y
	}
	return ""
}

func stacks(def *spec.ChannelDef) bool {
	return def.Stack.Has() && (def.Stack.V.Bool || def.Stack.V.Name != "")
}

func aggregates(e *spec.Encoding) bool {
	for _, entry := range e.All() {
		for _, def := range entry.Defs {
			if def := fieldOf(def); def != nil && def.Aggregate != nil {
				return true
			}
		}
	}
	return false
}

// hasSeries reports whether some channel splits the rows at one position into several.
func hasSeries(e *spec.Encoding, measure spec.Channel) bool {
	across := e.Get(spec.X)
	if measure == spec.X {
		across = e.Get(spec.Y)
	}
	for _, c := range [...]spec.Channel{
		spec.Color, spec.Fill, spec.Stroke, spec.Opacity, spec.FillOpacity, spec.StrokeOpacity, spec.StrokeWidth, spec.StrokeDash,
		spec.SizeChannel, spec.Shape, spec.Angle, spec.Detail, spec.Key, spec.Order, spec.TextChannel, spec.Href, spec.URL, spec.Description,
	} {
		for _, def := range e.Defs(c) {
			if def := fieldOf(def); def != nil && def.Aggregate == nil && (!across.IsField() || outputName(def) != outputName(across)) {
				return true
			}
		}
	}
	return false
}

// fieldOf returns the definition itself, or that of its condition, whichever has a field; or else nil.
func fieldOf(def *spec.ChannelDef) *spec.ChannelDef {
	if def.IsField() {
		return def
	}
	for _, c := range def.Condition {
		if c.IsField() {
			return &c.ChannelDef
		}
	}
	return nil
}
