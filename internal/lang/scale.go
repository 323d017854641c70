package lang

import "github.com/prism/prism/diag"

// Scale maps a channel's data to visual values.
type Scale struct {
	At   diag.Pointer
	Null bool
	Type *Prop[string] `enum:"scale"`

	Domain               *Prop[Domain]
	DomainMin, DomainMax *Prop[Value] `kinds:"datum"` // a number or a date
	DomainMid            *Prop[float64]
	DomainRaw            *Prop[[]Value]
	Range                *Prop[Range]
	RangeMin, RangeMax   *Prop[Value] `kinds:"number string"`
	Scheme               *Prop[Scheme]
	Interpolate          *Prop[Interpolate]
	Bins                 *Prop[ScaleBins]
	Nice                 *Prop[TickCount]

	Clamp, Reverse, Round, Zero                *Prop[bool]
	Base, Constant, Exponent                   *Prop[float64]
	Align, Padding, PaddingInner, PaddingOuter *Prop[float64]
}

// IsNull reports whether the scale was switched off. It may be called on nil.
func (s *Scale) IsNull() bool { return s != nil && s.Null }

// Domain is a list of values (KindArray), "unaggregated" (KindString), or
// values to add to the data's or a selection to follow (KindObject).
type Domain struct {
	Kind      Kind
	Values    []*Prop[Value] `spec:"-,bare" kinds:"datum"`
	Keyword   string         `spec:"-,bare" enum:"unaggregated"`
	UnionWith []*Prop[Value] `kinds:"datum"`
	ParamExtent
}

// Range is a list of values (KindArray), the name of a range such as "width" or
// "category" (KindString), or a field, a scheme or a step (KindObject).
type Range struct {
	Kind   Kind
	Values []*Prop[Value] `spec:"-,bare"`
	Name   string         `spec:"-,bare"`
	Field  *Field
	Scheme *Prop[Scheme]
	Count  *Prop[float64]
	Extent *Prop[[]float64] `len:"2 2"`
	Step   *Prop[float64]
}

// Scheme is a named colour scheme, or colours to interpolate between.
type Scheme struct {
	Name   *Prop[string] `spec:",bare,required"`
	Colors []string      `spec:"-,bare"`
	Count  *Prop[float64]
	Extent *Prop[[]float64] `len:"2 2"`
}

// Interpolate names the colour space in which a scale blends.
type Interpolate struct {
	Type  string `spec:",bare,required" enum:"colorSpace"`
	Gamma *Prop[float64]
}

// ScaleBins is a list of bin edges, or a step between them.
type ScaleBins struct {
	Values      []float64      `spec:"-,bare"`
	Step        *Prop[float64] `spec:",required"`
	Start, Stop *Prop[float64]
}

// ScaleConfig is config.scale.
type ScaleConfig struct {
	At diag.Pointer

	BandPaddingInner, BandPaddingOuter                                 *Prop[float64]
	BandWithNestedOffsetPaddingInner, BandWithNestedOffsetPaddingOuter *Prop[float64]
	BarBandPaddingInner, RectBandPaddingInner, TickBandPaddingInner    *Prop[float64]
	OffsetBandPaddingInner, OffsetBandPaddingOuter                     *Prop[float64]
	ContinuousPadding, PointPadding                                    *Prop[float64]

	MinBandSize, MaxBandSize, MinFontSize, MaxFontSize *Prop[float64]
	MinOpacity, MaxOpacity, MinSize, MaxSize           *Prop[float64]
	MinStrokeWidth, MaxStrokeWidth                     *Prop[float64]
	QuantileCount, QuantizeCount                       *Prop[float64]
	AnimationDuration, FramesPerSecond                 *Prop[float64]

	Clamp, Round, UseUnaggregatedDomain, XReverse, Zero *Prop[bool]

	// Invalid says, by channel, how null and NaN are shown.
	Invalid Dict[*ShowAs] `keys:"channel"`
}

// ShowAs is the visual value for invalid data: Value, or else the Keyword "zero-or-min".
type ShowAs struct {
	Keyword string       `spec:"-,bare" enum:"showAs"`
	Value   *Prop[Value] `spec:",required"`
}
