package normal

import (
	"sync"

	"github.com/prism/prism/internal/lang"
)

func color(css string) *lang.Prop[lang.Paint] { return lang.Of(lang.Paint{Color: css}) }

var defaults = sync.OnceValue(newDefaults)

// newDefaults returns Vega-Lite's own defaults, but for those of each type of mark, which are with that mark.
// Vega's, for guides and marks, lie beneath them and are not here.
func newDefaults() *lang.Config {
	num := lang.Of[float64]
	mark, axis, header := &noProps, &NoAxis, &lang.Header{}
	composition := &lang.Composition{Spacing: num(20)}
	return &lang.Config{
		Background:    lang.Of("white"),
		Padding:       lang.Of(lang.Padding{Kind: lang.KindNumber, All: 5, Top: 5, Right: 5, Bottom: 5, Left: 5}),
		CountTitle:    lang.Of("Count of Records"),
		Formats:       lang.Formats{TimeFormat: lang.Of("%b %d, %Y"), NormalizedNumberFormat: lang.Of(".0%")},
		TooltipFormat: &lang.Formats{},
		Selection: &lang.SelectionConfig{
			Point: &lang.Selection{Resolve: "global"},
			Interval: &lang.Selection{
				Resolve: "global", Encodings: []lang.Channel{lang.X, lang.Y},
				Mark: &lang.MarkDef{Fill: color("#333"), FillOpacity: num(0.125), Stroke: color("white")},
			},
		},

		View:  &lang.ViewConfig{ContinuousWidth: num(300), ContinuousHeight: num(300), Step: num(20)},
		Facet: composition, Concat: composition, Title: &lang.Title{}, Projection: &lang.Projection{},
		Scale: &lang.ScaleConfig{
			PointPadding: num(0.5), BarBandPaddingInner: num(0.1), RectBandPaddingInner: num(0), TickBandPaddingInner: num(0.25),
			BandWithNestedOffsetPaddingInner: num(0.2), BandWithNestedOffsetPaddingOuter: num(0.2),
			MinBandSize: num(2), MinFontSize: num(8), MaxFontSize: num(40), MinOpacity: num(0.3), MaxOpacity: num(0.8),
			MinSize: num(4), MinStrokeWidth: num(1), MaxStrokeWidth: num(4), QuantileCount: num(4), QuantizeCount: num(4),
			Zero: lang.Of(true), FramesPerSecond: num(2), AnimationDuration: num(5),
		},

		Mark:   &lang.MarkDef{Color: color("#4c78a8"), Invalid: lang.Of("break-paths-show-path-domains"), TimeUnitBandSize: num(1)},
		Symbol: mark, Shape: mark, Group: mark, Path: mark,

		Axis: axis, AxisX: axis, AxisY: axis, AxisTop: axis, AxisBottom: axis, AxisLeft: axis, AxisRight: axis,
		AxisBand: axis, AxisPoint: axis, AxisDiscrete: axis, AxisQuantitative: axis, AxisTemporal: axis,
		AxisXBand: axis, AxisXPoint: axis, AxisXDiscrete: axis, AxisXQuantitative: axis, AxisXTemporal: axis,
		AxisYBand: axis, AxisYPoint: axis, AxisYDiscrete: axis, AxisYQuantitative: axis, AxisYTemporal: axis,
		Legend: &lang.Legend{
			GradientHorizontalMinLength: num(100), GradientHorizontalMaxLength: num(200),
			GradientVerticalMinLength: num(64), GradientVerticalMaxLength: num(200), UnselectedOpacity: num(0.35),
		},
		Header: &lang.Header{GuideText: lang.GuideText{TitlePadding: num(10)}, LabelPadding: num(10)}, HeaderRow: header, HeaderColumn: header, HeaderFacet: header,
	}
}
