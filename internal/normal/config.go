package normal

import (
	"reflect"

	"github.com/prism/prism/internal/lang"
)

// NoAxis is the axis that sets nothing, which [Config] gives for each axis config that nobody wrote. It must not be changed.
var NoAxis lang.Axis

var noProps lang.MarkDef

// Config lays the configs, of which the later wins and any may be nil, over Vega-Lite's defaults.
// Each group of properties, such as axisX or one style, is merged; a property replaces its namesake whole.
//
// No struct pointer directly in the result is nil, except AutoSize and Locale. The result may be shared.
func Config(layers ...*lang.Config) *lang.Config {
	var written *lang.Config
	for _, layer := range layers {
		written = mergeConfigs(written, layer)
	}
	if written == nil {
		return defaults()
	}
	if written.Font.Has() {
		written = mergeConfigs(fontConfig(written.Font), written)
	}
	out := mergeConfigs(defaults(), written)
	out.View = withPlainSizes(out.View)
	return out
}

// mergeConfigs returns a new config, unless one of the two is nil.
func mergeConfigs(base, over *lang.Config) *lang.Config {
	out := lang.Merge(base, over)
	if base == nil || over == nil {
		return out
	}
	outFields, baseFields, overFields := reflect.ValueOf(out).Elem(), reflect.ValueOf(base).Elem(), reflect.ValueOf(over).Elem()
	for i := range overFields.NumField() {
		if f := overFields.Field(i); f.Kind() == reflect.Pointer && !f.IsNil() {
			outFields.Field(i).Set(reflect.ValueOf(mergeGroup(baseFields.Field(i).Interface(), f.Interface())))
		}
	}
	out.Marks, out.Range, out.Style = base.Marks, base.Range, base.Style
	for _, m := range over.Marks {
		if !m.Value.Null {
			under := out.Marks.Get(m.Key)
			if under.IsNull() {
				under = nil
			}
			out.Marks = out.Marks.With(m.Key, lang.Merge(under, m.Value))
		}
	}
	for _, m := range over.Range {
		out.Range = out.Range.With(m.Key, m.Value)
	}
	for _, m := range over.Style {
		style := *m.Value
		if under := base.Style.Get(m.Key); under != nil {
			style = lang.Style{Mark: lang.Merge(under.Mark, style.Mark), Axis: lang.Merge(under.Axis, style.Axis)}
		}
		out.Style = out.Style.With(m.Key, &style)
	}
	return out
}

// mergeGroup merges two values of one field of a config. A group that is null sets nothing.
func mergeGroup(base, over any) any {
	if group, ok := over.(interface{ IsNull() bool }); ok && group.IsNull() {
		switch over.(type) {
		case *lang.MarkDef, *lang.Axis, *lang.Legend, *lang.Header, *lang.ViewConfig:
			return base
		}
	}
	switch over := over.(type) {
	case *lang.MarkDef:
		return merged(base, over)
	case *lang.Axis:
		return merged(base, over)
	case *lang.Legend:
		return merged(base, over)
	case *lang.Header:
		return merged(base, over)
	case *lang.Title:
		return merged(base, over)
	case *lang.ViewConfig:
		return merged(base, over)
	case *lang.ScaleConfig:
		return merged(base, over)
	case *lang.Projection:
		return merged(base, over)
	case *lang.Composition:
		return merged(base, over)
	case *lang.Formats:
		return merged(base, over)
	case *lang.AutoSize:
		return merged(base, over)
	case *lang.Locale:
		if over.Name != "" { // a name stands for both halves
			return over
		}
		return merged(base, over)
	case *lang.SelectionConfig:
		if base := base.(*lang.SelectionConfig); base != nil {
			return &lang.SelectionConfig{Point: lang.Merge(base.Point, over.Point), Interval: mergeSelections(base.Interval, over.Interval)}
		}
	}
	return over
}

func merged[T any](base any, over *T) *T { return lang.Merge(base.(*T), over) }

func mergeSelections(base, over *lang.Selection) *lang.Selection {
	out := lang.Merge(base, over)
	if base != nil && over != nil {
		out.Mark = lang.Merge(base.Mark, over.Mark)
	}
	return out
}

// fontConfig spells out config.font as the font of text marks and of every guide.
func fontConfig(font *lang.Prop[string]) *lang.Config {
	mark := &lang.MarkDef{Font: font}
	style := &lang.Style{Mark: mark}
	return &lang.Config{Marks: lang.MarkDefs{{Key: "text", Value: mark}}, Style: lang.Dict[*lang.Style]{
		{Key: "guide-label", Value: style}, {Key: "guide-title", Value: style},
		{Key: "group-title", Value: style}, {Key: "group-subtitle", Value: style},
	}}
}

// withPlainSizes spells out the older config.view.width and height, which hold for both kinds of scale.
func withPlainSizes(view *lang.ViewConfig) *lang.ViewConfig {
	if view.Width == nil && view.Height == nil {
		return view
	}
	out := *view
	sizes := func(p *lang.Prop[lang.BandSize]) (*lang.Prop[float64], *lang.Prop[lang.Size]) {
		return &lang.Prop[float64]{V: p.V.Pixels, At: p.At}, &lang.Prop[lang.Size]{V: lang.Size{Kind: lang.KindNumber, Pixels: p.V.Pixels}, At: p.At}
	}
	if view.Width.Has() {
		out.ContinuousWidth, out.DiscreteWidth = sizes(view.Width)
	}
	if view.Height.Has() {
		out.ContinuousHeight, out.DiscreteHeight = sizes(view.Height)
	}
	out.Width, out.Height = nil, nil
	return &out
}
