package normal

import "github.com/prism/prism/internal/lang"

// stacking returns the channel along which a path mark stacks, and how. The offset is empty if it does not.
func stacking(t *Mark, mark *lang.MarkDef, e *lang.Encoding) (channel lang.Channel, offset string) {
	if channel = measureChannel(t, mark, e); channel == "" {
		return "", ""
	}
	second := e.Get(channel + "2")
	switch stack := e.Get(channel).Stack; {
	case t.Stacking == Never || readsData(second):
	case stack == nil:
		if t.Stacking == ByDefault && (!aggregates(e) || hasSeries(e, channel)) {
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
func measureChannel(t *Mark, mark *lang.MarkDef, e *lang.Encoding) lang.Channel {
	x, y := e.Get(lang.X), e.Get(lang.Y)
	measures := func(def *lang.ChannelDef) bool {
		return def.IsField() && def.Type == lang.Quantitative && (def.Bin == nil || def.Bin.Null)
	}
	orient := ""
	if t.Grows {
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
