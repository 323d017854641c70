package lang

import "github.com/prism/prism/diag"

// View is a chart or any part of one. Exactly one of Mark, Layer, Facet, Repeat,
// Concat, HConcat and VConcat says what kind it is; only a top-level view may have none.
type View struct {
	At          diag.Pointer
	Name        string
	Description string
	Title       *Title
	Data        *Data
	Transform   []*Transform
	Params      []*Param
	Selection   Dict[*Selection] `spec:",legacy"`

	// Units and layers.
	Mark          *MarkDef
	Layer         []*View
	Encoding      *Encoding
	Projection    *Projection
	Width, Height *Prop[Size]
	View          *MarkDef // the view's background

	// Compositions. Spec is the child of Facet or Repeat.
	Facet   *Facet
	Repeat  *Repeat
	Spec    *View
	Concat  []*View
	HConcat []*View `spec:"hconcat"`
	VConcat []*View `spec:"vconcat"`
	Resolve *Resolve
	Layout

	// The top level.
	Schema     string    `spec:"$schema"`
	AutoSize   *AutoSize `spec:"autosize"`
	Background *Prop[string]
	Padding    *Prop[Padding]
	Config     *Config
	Datasets   Dict[Raw]
	UserMeta   *Value `spec:"usermeta" kinds:"object"`
}

// Layout places the children of a facet, repeat or concatenation.
type Layout struct {
	Align   *RowCol[string] `enum:"layoutAlign"`
	Bounds  *Prop[string]   `enum:"bounds"`
	Center  *RowCol[bool]
	Spacing *RowCol[float64]
	Columns *Prop[float64]
}

// Facet splits a view by Row and Column, or into the wrapped panels of Wrap.
type Facet struct {
	At          diag.Pointer
	Row, Column *ChannelDef
	Wrap        *ChannelDef `spec:"field,whole"`
}

// Repeat lists the fields that a view is repeated for: by Row, Column and Layer, or as the wrapped list Wrap.
type Repeat struct {
	At                 diag.Pointer
	Wrap               []*Field `spec:"-,bare"`
	Row, Column, Layer []*Field
}

// Resolve says, for each channel, whether children have "shared" or "independent" scales and guides.
type Resolve struct {
	At                  diag.Pointer
	Scale, Axis, Legend Dict[string] `enum:"resolve" keys:"channel"`
}

// AutoSize says how a chart's size relates to its width and height.
type AutoSize struct {
	At       diag.Pointer
	Type     *Prop[string] `spec:",bare" enum:"autosize"`
	Contains *Prop[string] `enum:"contains"`
	Resize   *Prop[bool]
}

// Title is a view's title, or config.title.
type Title struct {
	At       diag.Pointer
	Text     *Prop[Text] `spec:",bare"`
	Subtitle *Prop[Text]
	Style    []string

	Align    *Prop[string] `enum:"align"`
	Anchor   *Prop[string] `enum:"anchor"`
	Baseline *Prop[string] `enum:"baseline"`
	Frame    *Prop[string] `enum:"frame"`
	Orient   *Prop[string] `enum:"titleOrient"`
	Aria     *Prop[bool]
	ZIndex   *Prop[float64] `spec:"zindex"`

	Angle, Dx, Dy, Limit, Offset                          *Prop[float64]
	Color, Font, FontStyle                                *Prop[string]
	FontSize, LineHeight                                  *Prop[float64]
	FontWeight, SubtitleFontWeight                        *Prop[string] `enum:"fontWeight"`
	SubtitleColor, SubtitleFont, SubtitleFontStyle        *Prop[string]
	SubtitleFontSize, SubtitleLineHeight, SubtitlePadding *Prop[float64]
}

// Projection maps longitude and latitude to pixels. It is also config.projection.
type Projection struct {
	At                        diag.Pointer
	Type                      *Prop[string]      // any letter case
	Center, Translate, Size   *Prop[[]float64]   `len:"2 2"`
	Parallels                 *Prop[[]float64]   `len:"1 2"`
	Rotate                    *Prop[[]float64]   `len:"2 3"`
	ClipExtent, Extent        *Prop[[][]float64] `len:"2 2"`
	Fit                       *Prop[Value]       `kinds:"object array"` // GeoJSON
	ReflectX, ReflectY        *Prop[bool]
	Scale, ClipAngle          *Prop[float64]
	Precision, PointRadius    *Prop[float64]
	Coefficient, Distance     *Prop[float64]
	Fraction, Lobes, Parallel *Prop[float64]
	Radius, Ratio             *Prop[float64]
	Spacing, Tilt             *Prop[float64]
}
