package lang

import "github.com/prism/prism/diag"

// MarkDef is a mark with its properties. It is also a mark's config, a style,
// a part of a composite mark, an overlay and a view's background.
type MarkDef struct {
	At diag.Pointer
	// Null is set for a part or overlay that is switched off. One that is true is an empty MarkDef.
	Null  bool
	Type  string `spec:",bare" enum:"mark"`
	Style []string

	// Paint.
	Color, Fill, Stroke                 *Prop[Paint]
	Filled                              *Prop[bool]
	Opacity, FillOpacity, StrokeOpacity *Prop[float64]
	StrokeWidth, StrokeOffset           *Prop[float64]
	StrokeDash                          *Prop[[]float64]
	StrokeDashOffset, StrokeMiterLimit  *Prop[float64]
	StrokeCap                           *Prop[string] `enum:"cap"`
	StrokeJoin                          *Prop[string] `enum:"join"`
	Blend                               *Prop[string] `enum:"blend"`
	Clip                                *Prop[bool]

	// Position and size.
	X, X2, Y, Y2                           *Prop[NumberOrName] `enum:"side"`
	XOffset, X2Offset, YOffset, Y2Offset   *Prop[float64]
	Width, Height, DiscreteBandSize        *Prop[BandSize]
	Size, Thickness, BandSize, MinBandSize *Prop[float64]
	BinSpacing, ContinuousBandSize         *Prop[float64]
	TimeUnitBandPosition, TimeUnitBandSize *Prop[float64]
	Orient                                 *Prop[string] `enum:"orientation"`
	Shape                                  *Prop[string]
	Angle                                  *Prop[float64]

	CornerRadius, CornerRadiusEnd                   *Prop[float64]
	CornerRadiusTopLeft, CornerRadiusTopRight       *Prop[float64]
	CornerRadiusBottomLeft, CornerRadiusBottomRight *Prop[float64]

	// Arcs, and text in polar coordinates.
	Theta, Theta2, ThetaOffset, Theta2Offset     *Prop[float64]
	Radius, Radius2, RadiusOffset, Radius2Offset *Prop[float64]
	StartAngle, EndAngle, PadAngle               *Prop[float64]
	InnerRadius, OuterRadius                     *Prop[float64]

	// Lines, areas and trails.
	Interpolate *Prop[string] `enum:"interpolate"`
	Tension     *Prop[float64]
	Order       *Prop[bool]
	Point       *PointOverlay
	Line        *MarkDef

	// Text.
	Text                                 *Prop[Text]
	Align                                *Prop[string] `enum:"align"`
	Baseline                             *Prop[string] `enum:"baseline"`
	Dir                                  *Prop[string] `enum:"dir"`
	FontWeight                           *Prop[string] `enum:"fontWeight"`
	Font, FontStyle, Ellipsis, LineBreak *Prop[string]
	FontSize, LineHeight, Limit, Dx, Dy  *Prop[float64]

	// Images.
	URL            *Prop[string]
	Aspect, Smooth *Prop[bool]

	// Meaning.
	Invalid                                    *Prop[string] `enum:"invalid"`
	Tooltip                                    *Prop[Tooltip]
	Aria                                       *Prop[bool]
	AriaRole, AriaRoleDescription, Description *Prop[string]
	Href                                       *Prop[string]
	Cursor                                     *Prop[string] `enum:"cursor"`
	Time                                       *Prop[float64]

	// Composite marks and their parts.
	Extent *Prop[NumberOrName] `enum:"extent"`
	Center *Prop[string]       `enum:"center"`
	Parts  MarkDefs            `spec:"-,named" keys:"part"` // such as a box plot's median
}

// MarkDefs holds properties whose names are those of marks, or of their parts, in the [Vocabulary].
type MarkDefs = Dict[*MarkDef]

// IsNull reports whether the part was switched off. It may be called on nil.
func (m *MarkDef) IsNull() bool { return m != nil && m.Null }

// PointOverlay is the points drawn on a line or area. Keyword is "transparent" or empty.
type PointOverlay struct {
	Keyword string `spec:"-,bare" enum:"transparent"`
	MarkDef
}
