package lang

import "github.com/prism/prism/diag"

// GuideText holds the properties of their labels and title that axes, legends and headers have in common.
// The looks of labels are not among them, because only an axis's may be conditional.
type GuideText struct {
	Format                *Prop[Value] `kinds:"string object"` // a pattern, or one for each time unit
	FormatType, LabelExpr *Prop[string]
	// LabelWrap breaks long labels at LabelLimit instead of cutting them.
	LabelWrap *Prop[bool]

	Title                                                    *Prop[Text]
	TitleAlign                                               *Prop[string] `enum:"align"`
	TitleAnchor                                              *Prop[string] `enum:"anchor"`
	TitleBaseline                                            *Prop[string] `enum:"baseline"`
	TitleFontWeight                                          *Prop[string] `enum:"fontWeight"`
	TitleColor, TitleFont, TitleFontStyle                    *Prop[string]
	TitleFontSize, TitleLimit, TitleLineHeight, TitlePadding *Prop[float64]
}

// Axis is a channel's axis, or one of the axis configs.
// The properties tagged cond may be conditional: see [Prop].If.
type Axis struct {
	At   diag.Pointer
	Null bool
	GuideText
	Disable *Prop[bool]
	Style   []string

	Orient                      *Prop[string] `enum:"orient"`
	Offset, Position, Translate *Prop[float64]
	MinExtent, MaxExtent        *Prop[float64]
	BandPosition                *Prop[float64]
	ZIndex                      *Prop[float64] `spec:"zindex"`
	Aria                        *Prop[bool]
	Description                 *Prop[string]
	Values                      *Prop[[]Value] `kinds:"datum"`
	Domain, Grid, Labels, Ticks *Prop[bool]
	DomainCap, GridCap, TickCap *Prop[string] `enum:"cap"`

	DomainColor                                  *Prop[string]
	DomainDash                                   *Prop[[]float64]
	DomainDashOffset, DomainOpacity, DomainWidth *Prop[float64]

	GridColor                              *Prop[string]    `spec:",cond"`
	GridDash                               *Prop[[]float64] `spec:",cond"`
	GridDashOffset, GridOpacity, GridWidth *Prop[float64]   `spec:",cond"`

	LabelAlign                                             *Prop[string]  `spec:",cond" enum:"align"`
	LabelBaseline                                          *Prop[string]  `spec:",cond" enum:"baseline"`
	LabelColor, LabelFont, LabelFontStyle                  *Prop[string]  `spec:",cond"`
	LabelFontWeight                                        *Prop[string]  `spec:",cond" enum:"fontWeight"`
	LabelFontSize, LabelOffset, LabelOpacity, LabelPadding *Prop[float64] `spec:",cond"`
	LabelAngle, LabelFlushOffset, LabelLimit               *Prop[float64]
	LabelLineHeight, LabelSeparation                       *Prop[float64]
	LabelBound, LabelFlush                                 *Prop[NumberOrBool]
	LabelOverlap                                           *Prop[NameOrBool] `enum:"overlap"`

	TickColor                                        *Prop[string]    `spec:",cond"`
	TickDash                                         *Prop[[]float64] `spec:",cond"`
	TickDashOffset, TickOpacity, TickSize, TickWidth *Prop[float64]   `spec:",cond"`
	TickBand                                         *Prop[string]    `enum:"tickBand"`
	TickCount                                        *Prop[TickCount]
	TickExtra, TickRound                             *Prop[bool]
	TickMinStep, TickOffset                          *Prop[float64]

	TitleAngle     *Prop[float64]
	TitleOpacity   *Prop[float64]
	TitleX, TitleY *Prop[float64]
}

// IsNull reports whether the axis was switched off. It may be called on nil.
func (a *Axis) IsNull() bool { return a != nil && a.Null }

// Legend is a channel's legend, or config.legend.
type Legend struct {
	At   diag.Pointer
	Null bool
	GuideText
	Disable *Prop[bool]

	Type                                          *Prop[string] `enum:"legend"`
	Orient                                        *Prop[string] `enum:"legendOrient"`
	Direction, GradientDirection, SymbolDirection *Prop[string] `enum:"orientation"`
	GridAlign                                     *Prop[string] `enum:"layoutAlign"`
	Layout                                        *Prop[Value]  `kinds:"object"`
	LegendX, LegendY, Offset, Padding             *Prop[float64]
	Columns, ColumnPadding, RowPadding            *Prop[float64]
	ClipHeight, CornerRadius, StrokeWidth         *Prop[float64]
	FillColor, StrokeColor                        *Prop[string]
	StrokeDash                                    *Prop[[]float64]
	ZIndex                                        *Prop[float64] `spec:"zindex"`
	Aria                                          *Prop[bool]
	Description                                   *Prop[string]
	Values                                        *Prop[[]Value] `kinds:"datum"`
	TickCount                                     *Prop[TickCount]
	TickMinStep, UnselectedOpacity                *Prop[float64]

	GradientLength, GradientThickness, GradientOpacity       *Prop[float64]
	GradientHorizontalMinLength, GradientHorizontalMaxLength *Prop[float64]
	GradientVerticalMinLength, GradientVerticalMaxLength     *Prop[float64]
	GradientLabelLimit, GradientLabelOffset                  *Prop[float64]
	GradientStrokeColor                                      *Prop[string]
	GradientStrokeWidth                                      *Prop[float64]

	LabelAlign                                  *Prop[string] `enum:"align"`
	LabelBaseline                               *Prop[string] `enum:"baseline"`
	LabelFontWeight                             *Prop[string] `enum:"fontWeight"`
	LabelColor, LabelFont, LabelFontStyle       *Prop[string]
	LabelFontSize, LabelLimit, LabelOffset      *Prop[float64]
	LabelOpacity, LabelPadding, LabelSeparation *Prop[float64]
	LabelOverlap                                *Prop[NameOrBool] `enum:"overlap"`

	SymbolBaseFillColor, SymbolBaseStrokeColor     *Prop[string]
	SymbolFillColor, SymbolStrokeColor, SymbolType *Prop[string]
	SymbolDash                                     *Prop[[]float64]
	SymbolDashOffset, SymbolLimit, SymbolOffset    *Prop[float64]
	SymbolOpacity, SymbolSize, SymbolStrokeWidth   *Prop[float64]

	TitleOrient  *Prop[string] `enum:"orient"`
	TitleOpacity *Prop[float64]
}

// IsNull reports whether the legend was switched off. It may be called on nil.
func (l *Legend) IsNull() bool { return l != nil && l.Null }

// Header is a facet's labels and title, or one of the header configs.
type Header struct {
	At   diag.Pointer
	Null bool
	GuideText

	Labels *Prop[bool]

	Orient, LabelOrient, TitleOrient *Prop[string] `enum:"orient"`
	LabelAlign                       *Prop[string] `enum:"align"`
	LabelAnchor                      *Prop[string] `enum:"anchor"`
	LabelBaseline                    *Prop[string] `enum:"baseline"`
	LabelFontWeight                  *Prop[string] `enum:"fontWeight"`

	LabelColor, LabelFont, LabelFontStyle                                *Prop[string]
	LabelAngle, LabelFontSize, LabelLimit, LabelLineHeight, LabelPadding *Prop[float64]
	TitleAngle                                                           *Prop[float64]
}

// IsNull reports whether the header was switched off. It may be called on nil.
func (h *Header) IsNull() bool { return h != nil && h.Null }
