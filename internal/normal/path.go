package normal

import (
	"github.com/prism/prism/internal/lang"
)

// path expands a line, area, trail or rule that has points or a line drawn on it.
// It returns any other unit as it is.
func (n *normalizer) path(v *lang.View) *lang.View {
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
		mark.Opacity = lang.Of(0.7) // so that what is on top stands out
	}
	base := &lang.View{At: v.At, Name: v.Name, Mark: &mark, Encoding: v.Encoding.Without(lang.Shape), Projection: v.Projection}
	v.Params, base.Params = splitParams(v.Params)
	v.Layer = []*lang.View{ruleIfRanged(base)}

	// Points and lines do not stack unless told to, and follow the first of an area's two edges.
	encoding := v.Encoding.Without(lang.X2, lang.Y2)
	if channel, offset := stacking(&mark, v.Encoding); offset != "" {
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
func (n *normalizer) overlays(mark *lang.MarkDef, encoding *lang.Encoding) (points, line *lang.MarkDef) {
	config := n.config.ForMark(mark.Type)
	switch mark.Type {
	case "area":
		if line = lang.First(mark.Line, config.Line); line.IsNull() {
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
		if shape := encoding.Get(lang.Shape); (point == nil || point.Null) && shape != nil && !shape.Null {
			point = &lang.PointOverlay{}
		}
	}
	switch {
	case point == nil || point.Null:
		return nil, line
	case point.Keyword == "transparent":
		return &lang.MarkDef{Opacity: lang.Of(0.0)}, line
	}
	return &point.MarkDef, line
}

func (n *normalizer) setsOpacity(mark *lang.MarkDef) bool {
	return markProp(n.config, mark, func(m *lang.MarkDef) *lang.Prop[float64] { return lang.First(m.Opacity, m.FillOpacity) }) != nil
}

// markProp finds a property on a mark, or else in its styles, its type's config or that of all marks.
func markProp[T any](config *lang.Config, mark *lang.MarkDef, get func(*lang.MarkDef) *lang.Prop[T]) *lang.Prop[T] {
	places := []*lang.MarkDef{mark}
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
func ruleIfRanged(v *lang.View) *lang.View {
	if v.Mark.Type != "line" {
		return v
	}
	for _, ends := range [...][2]lang.Channel{
		{lang.X, lang.X2}, {lang.Y, lang.Y2}, {lang.Longitude, lang.Longitude2}, {lang.Latitude, lang.Latitude2},
		{lang.Theta, lang.Theta2}, {lang.Radius, lang.Radius2},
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
func stacking(mark *lang.MarkDef, e *lang.Encoding) (channel lang.Channel, offset string) {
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
func measureChannel(mark *lang.MarkDef, e *lang.Encoding) lang.Channel {
	x, y := e.Get(lang.X), e.Get(lang.Y)
	measures := func(def *lang.ChannelDef) bool {
		return def.IsField() && def.Type == lang.Quantitative && (def.Bin == nil || def.Bin.Null)
	}
	orient := ""
	if mark.Type == "area" {
		orient = mark.Orient.Or("")
	}
	switch {
	case measures(x) && measures(y):
		switch {
		case stacks(x):
			return lang.X
		case stacks(y):
			return lang.Y
		case x.Aggregate != nil && y.Aggregate == nil:
			return lang.X
		case y.Aggregate != nil && x.Aggregate == nil:
			return lang.Y
		case orient == "horizontal":
			return lang.X
		}
		return lang.Y
	case measures(x) && (y.IsField() || orient != "vertical"):
		return lang.X
	case measures(y) && (x.IsField() || orient != "horizontal"):
		return lang.Y
	}
	return ""
}

func stacks(def *lang.ChannelDef) bool {
	return def.Stack.Has() && (def.Stack.V.Bool || def.Stack.V.Name != "")
}

func aggregates(e *lang.Encoding) bool {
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
func hasSeries(e *lang.Encoding, measure lang.Channel) bool {
	across := e.Get(lang.X)
	if measure == lang.X {
		across = e.Get(lang.Y)
	}
	for _, c := range [...]lang.Channel{
		lang.Color, lang.Fill, lang.Stroke, lang.Opacity, lang.FillOpacity, lang.StrokeOpacity, lang.StrokeWidth, lang.StrokeDash,
		lang.SizeChannel, lang.Shape, lang.Angle, lang.Detail, lang.Key, lang.Order, lang.TextChannel, lang.Href, lang.URL, lang.Description,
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
func fieldOf(def *lang.ChannelDef) *lang.ChannelDef {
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
