package normal

import (
	"reflect"
	"sync"

	"github.com/prism/prism/spec"
)

// NoAxis is the axis that sets nothing, which [Config] gives for each axis config that nobody wrote. It must not be changed.
var NoAxis spec.Axis

// Config lays the configs, of which the later wins and any may be nil, over Vega-Lite's defaults.
// Each group of properties, such as axisX or one style, is merged; a property replaces its namesake whole.
//
// No struct pointer directly in the result is nil, except AutoSize and Locale. The result may be shared.
func Config(layers ...*spec.Config) *spec.Config {
	var written *spec.Config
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
func mergeConfigs(base, over *spec.Config) *spec.Config {
	out := spec.Merge(base, over)
	if base == nil || over == nil {
		return out
	}
	outFields, baseFields, overFields := reflect.ValueOf(out).Elem(), reflect.ValueOf(base).Elem(), reflect.ValueOf(over).Elem()
	for i := range overFields.NumField() {
		if f := overFields.Field(i); f.Kind() == reflect.Pointer && !f.IsNil() {
			outFields.Field(i).Set(reflect.ValueOf(mergeGroup(baseFields.Field(i).Interface(), f.Interface())))
		}
	}
	out.Range, out.Style = base.Range, base.Style
	for _, m := range over.Range {
		out.Range = out.Range.With(m.Key, m.Value)
	}
	for _, m := range over.Style {
		style := *m.Value
		if under := base.Style.Get(m.Key); under != nil {
			style = spec.Style{Mark: spec.Merge(under.Mark, style.Mark), Axis: spec.Merge(under.Axis, style.Axis)}
		}
		out.Style = out.Style.With(m.Key, &style)
	}
	return out
}

// mergeGroup merges two values of one field of a config. A group that is null sets nothing.
func mergeGroup(base, over any) any {
	if group, ok := over.(interface{ IsNull() bool }); ok && group.IsNull() {
		switch over.(type) {
		case *spec.MarkDef, *spec.Axis, *spec.Legend, *spec.Header, *spec.ViewConfig:
			return base
		}
	}
	switch over := over.(type) {
	case *spec.MarkDef:
		return merged(base, over)
	case *spec.Axis:
		return merged(base, over)
	case *spec.Legend:
		return merged(base, over)
	case *spec.Header:
		return merged(base, over)
	case *spec.Title:
		return merged(base, over)
	case *spec.ViewConfig:
		return merged(base, over)
	case *spec.ScaleConfig:
		return merged(base, over)
	case *spec.Projection:
		return merged(base, over)
	case *spec.Composition:
		return merged(base, over)
	case *spec.Formats:
		return merged(base, over)
	case *spec.AutoSize:
		return merged(base, over)
	case *spec.Locale:
		if over.Name != "" { // a name stands for both halves
			return over
		}
		return merged(base, over)
	case *spec.SelectionConfig:
		if base := base.(*spec.SelectionConfig); base != nil {
			return &spec.SelectionConfig{Point: spec.Merge(base.Point, over.Point), Interval: mergeSelections(base.Interval, over.Interval)}
		}
	}
	return over
}

func merged[T any](base any, over *T) *T { return spec.Merge(base.(*T), over) }

func mergeSelections(base, over *spec.Selection) *spec.Selection {
	out := spec.Merge(base, over)
	if base != nil && over != nil {
		out.Mark = spec.Merge(base.Mark, over.Mark)
	}
	return out
}

// fontConfig spells out config.font as the font of text marks and of every guide.
func fontConfig(font *spec.Prop[string]) *spec.Config {
	mark := &spec.MarkDef{Font: font}
	style := &spec.Style{Mark: mark}
	return &spec.Config{Text: mark, Style: spec.Dict[*spec.Style]{
		{Key: "guide-label", Value: style}, {Key: "guide-title", Value: style},
		{Key: "group-title", Value: style}, {Key: "group-subtitle", Value: style},
	}}
}

// withPlainSizes spells out the older config.view.width and height, which hold for both kinds of scale.
func withPlainSizes(view *spec.ViewConfig) *spec.ViewConfig {
	if view.Width == nil && view.Height == nil {
		return view
	}
	out := *view
	sizes := func(p *spec.Prop[spec.BandSize]) (*spec.Prop[float64], *spec.Prop[spec.Size]) {
		return &spec.Prop[float64]{V: p.V.Pixels, At: p.At}, &spec.Prop[spec.Size]{V: spec.Size{Kind: spec.KindNumber, Pixels: p.V.Pixels}, At: p.At}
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

func color(css string) *spec.Prop[spec.Paint] { return spec.Of(spec.Paint{Color: css}) }

var (
	defaultsOnce  sync.Once
	defaultConfig *spec.Config
)

func defaults() *spec.Config {
	defaultsOnce.Do(func() { defaultConfig = newDefaults() })
	return defaultConfig
}

// newDefaults returns Vega-Lite's own defaults. Vega's, for guides and marks, lie beneath them and are not here.
func newDefaults() *spec.Config {
	num := spec.Of[float64]
	mark, off, axis, header := &spec.MarkDef{}, &spec.MarkDef{Null: true}, &NoAxis, &spec.Header{}
	black, composition := &spec.MarkDef{Color: color("black")}, &spec.Composition{Spacing: num(20)}
	banded := func(binSpacing float64, thickness *spec.Prop[float64]) *spec.MarkDef {
		return &spec.MarkDef{
			BinSpacing: num(binSpacing), ContinuousBandSize: num(5), MinBandSize: num(0.25), TimeUnitBandPosition: num(0.5), Thickness: thickness,
		}
	}
	return &spec.Config{
		Background:    spec.Of("white"),
		Padding:       spec.Of(spec.Padding{Kind: spec.KindNumber, All: 5, Top: 5, Right: 5, Bottom: 5, Left: 5}),
		CountTitle:    spec.Of("Count of Records"),
		Formats:       spec.Formats{TimeFormat: spec.Of("%b %d, %Y"), NormalizedNumberFormat: spec.Of(".0%")},
		TooltipFormat: &spec.Formats{},
		Selection: &spec.SelectionConfig{
			Point: &spec.Selection{Resolve: "global"},
			Interval: &spec.Selection{
				Resolve: "global", Encodings: []spec.Channel{spec.X, spec.Y},
				Mark: &spec.MarkDef{Fill: color("#333"), FillOpacity: num(0.125), Stroke: color("white")},
			},
		},

		View:  &spec.ViewConfig{ContinuousWidth: num(300), ContinuousHeight: num(300), Step: num(20)},
		Facet: composition, Concat: composition, Title: &spec.Title{}, Projection: &spec.Projection{},
		Scale: &spec.ScaleConfig{
			PointPadding: num(0.5), BarBandPaddingInner: num(0.1), RectBandPaddingInner: num(0), TickBandPaddingInner: num(0.25),
			BandWithNestedOffsetPaddingInner: num(0.2), BandWithNestedOffsetPaddingOuter: num(0.2),
			MinBandSize: num(2), MinFontSize: num(8), MaxFontSize: num(40), MinOpacity: num(0.3), MaxOpacity: num(0.8),
			MinSize: num(4), MinStrokeWidth: num(1), MaxStrokeWidth: num(4), QuantileCount: num(4), QuantizeCount: num(4),
			Zero: spec.Of(true), FramesPerSecond: num(2), AnimationDuration: num(5),
		},

		Mark: &spec.MarkDef{Color: color("#4c78a8"), Invalid: spec.Of("break-paths-show-path-domains"), TimeUnitBandSize: num(1)},
		Bar:  banded(1, nil), Rect: banded(0, nil), Tick: banded(0, num(1)), Rule: black, Text: black,
		Arc: mark, Area: mark, Circle: mark, Geoshape: mark, Image: mark, Line: mark, Point: mark, Square: mark, Trail: mark,
		Symbol: mark, Shape: mark, Group: mark, Path: mark,
		Boxplot: &spec.MarkDef{
			Size: num(14), Extent: spec.Of(spec.NumberOrName{Kind: spec.KindNumber, Number: 1.5}),
			Box: mark, Median: &spec.MarkDef{Color: color("white")}, Outliers: mark, Rule: mark, Ticks: off,
		},
		Errorbar:  &spec.MarkDef{Center: spec.Of("mean"), Rule: mark, Ticks: off},
		Errorband: &spec.MarkDef{Band: &spec.MarkDef{Opacity: num(0.3)}, Borders: off},

		Axis: axis, AxisX: axis, AxisY: axis, AxisTop: axis, AxisBottom: axis, AxisLeft: axis, AxisRight: axis,
		AxisBand: axis, AxisPoint: axis, AxisDiscrete: axis, AxisQuantitative: axis, AxisTemporal: axis,
		AxisXBand: axis, AxisXPoint: axis, AxisXDiscrete: axis, AxisXQuantitative: axis, AxisXTemporal: axis,
		AxisYBand: axis, AxisYPoint: axis, AxisYDiscrete: axis, AxisYQuantitative: axis, AxisYTemporal: axis,
		Legend: &spec.Legend{
			GradientHorizontalMinLength: num(100), GradientHorizontalMaxLength: num(200),
			GradientVerticalMinLength: num(64), GradientVerticalMaxLength: num(200), UnselectedOpacity: num(0.35),
		},
		Header: &spec.Header{TitlePadding: num(10), LabelPadding: num(10)}, HeaderRow: header, HeaderColumn: header, HeaderFacet: header,
	}
}
