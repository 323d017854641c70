package lang

import "github.com/prism/prism/diag"

// Config holds the defaults of a chart.
type Config struct {
	At diag.Pointer

	Background        *Prop[string]
	Padding           *Prop[Padding]
	AutoSize          *AutoSize `spec:"autosize"`
	Font              *Prop[string]
	LineBreak         *Prop[string]
	Aria              *Prop[bool]
	CountTitle        *Prop[string]
	FieldTitle        *Prop[string] `enum:"fieldTitle"`
	CustomFormatTypes *Prop[bool]
	Formats
	TooltipFormat *Formats
	Locale        *Locale
	// Timezone is the IANA name of the zone that local times are in.
	Timezone  *Prop[string]
	Params    []*Param
	Selection *SelectionConfig

	View          *ViewConfig
	Facet, Concat *Composition
	Title         *Title
	Projection    *Projection
	Scale         *ScaleConfig
	Range         Dict[*Prop[Range]]
	Style         Dict[*Style]

	Mark  *MarkDef
	Marks MarkDefs `spec:"-,named" keys:"mark"` // such as config.bar
	// These reach marks by the shape that draws them, and themes use them: Symbol
	// for point, circle and square, Shape for geoshape, and Group for the background of the outermost view.
	Symbol, Shape, Group, Path *MarkDef

	Axis, AxisX, AxisY, AxisTop, AxisBottom, AxisLeft, AxisRight           *Axis
	AxisBand, AxisPoint, AxisDiscrete, AxisQuantitative, AxisTemporal      *Axis
	AxisXBand, AxisXPoint, AxisXDiscrete, AxisXQuantitative, AxisXTemporal *Axis
	AxisYBand, AxisYPoint, AxisYDiscrete, AxisYQuantitative, AxisYTemporal *Axis
	Legend                                                                 *Legend
	Header, HeaderRow, HeaderColumn, HeaderFacet                           *Header
}

// MarkStyle returns the mark properties of a named style, which may be nil.
func (c *Config) MarkStyle(name string) *MarkDef {
	if s := c.Style.Get(name); s != nil {
		return s.Mark
	}
	return nil
}

// AxisStyle returns the axis properties of a named style, which may be nil.
func (c *Config) AxisStyle(name string) *Axis {
	if s := c.Style.Get(name); s != nil {
		return s.Axis
	}
	return nil
}

// Style is a named style. Marks, titles and axes all name styles, so each
// property is decoded into whichever of the two has it. Either may be nil.
type Style struct {
	Mark *MarkDef
	Axis *Axis
}

// Formats holds the default patterns for numbers and times.
type Formats struct {
	NumberFormat, NumberFormatType                     *Prop[string]
	NormalizedNumberFormat, NormalizedNumberFormatType *Prop[string]
	TimeFormat, TimeFormatType                         *Prop[string]
}

// ViewConfig is config.view: a view's default size and background.
type ViewConfig struct {
	ContinuousWidth, ContinuousHeight *Prop[float64]
	DiscreteWidth, DiscreteHeight     *Prop[Size]
	Step                              *Prop[float64]
	MarkDef
}

// Composition is config.facet or config.concat.
type Composition struct {
	At               diag.Pointer
	Columns, Spacing *Prop[float64]
}

// Locale says how numbers and times are written: by a Name such as "de-DE", or in full.
type Locale struct {
	At     diag.Pointer
	Name   string `spec:"-,bare"`
	Number *NumberLocale
	Time   *TimeLocale
}

// NumberLocale is a d3-format locale, or the Name of one.
type NumberLocale struct {
	At                 diag.Pointer
	Name               string `spec:"-,bare"`
	Decimal, Thousands *Prop[string]
	Grouping           []float64
	Currency           []string `len:"2 2"`
	Numerals           []string `len:"10 10"`
	Percent, Minus     *Prop[string]
	NaN                *Prop[string] `spec:"nan"`
}

// TimeLocale is a d3-time-format locale, or the Name of one.
type TimeLocale struct {
	At                   diag.Pointer
	Name                 string `spec:"-,bare"`
	DateTime, Date, Time string
	Periods              []string `len:"2 2"`
	Days, ShortDays      []string `len:"7 7"`
	Months, ShortMonths  []string `len:"12 12"`
}
