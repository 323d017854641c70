package lang

import "github.com/prism/prism/diag"

// The types of a field or datum.
const (
	Quantitative = "quantitative"
	Ordinal      = "ordinal"
	Nominal      = "nominal"
	Temporal     = "temporal"
	GeoJSON      = "geojson"
)

// ChannelDef ties a channel to a field, a datum or a value, perhaps under conditions.
// It also defines a facet. Its methods may be called on nil.
type ChannelDef struct {
	At diag.Pointer
	// Null is set for a channel written as null, such as "tooltip": null.
	Null bool

	Field *Field `kinds:"repeat"`
	// Datum is a constant in data space. An object is a date: see [Value.DateTime].
	Datum *Prop[Value] `kinds:"datum"`
	// Value is a constant in visual space: see [Value.Paint], [Value.Numbers] and [Value.Text].
	Value     *Prop[Value]
	Condition []*Condition

	Type      string `enum:"type"` // in full, however it was abbreviated
	Aggregate *Aggregate
	Bin       *Bin
	TimeUnit  *TimeUnit

	Title        *Prop[Text]
	BandPosition *Prop[float64]
	Scale        *Scale
	Axis         *Axis
	Legend       *Legend
	Sort         *Sort
	Stack        *Prop[NameOrBool] `enum:"stack"`
	Impute       *Impute
	Format       *Prop[Value] `kinds:"string object"` // a pattern, or one for each time unit
	FormatType   *Prop[string]
	Rescale      *Prop[bool]
	// Tooltip false leaves the field out of generated tooltips and descriptions.
	Tooltip *Prop[bool]
	// Filter shows a tooltip's field only where its value passes. Its tests name no field.
	Filter *Predicate

	// Facets.
	Header *Header
	Layout
}

// IsField reports whether the definition reads a field, or counts rows.
func (d *ChannelDef) IsField() bool {
	return d != nil && (d.Field != nil || d.Aggregate != nil && d.Aggregate.Op == "count")
}

// IsDatum reports whether the definition is a constant in data space.
func (d *ChannelDef) IsDatum() bool { return d != nil && d.Datum != nil }

// IsValue reports whether the definition is a constant in visual space.
func (d *ChannelDef) IsValue() bool { return d != nil && d.Value != nil }

// IsNull reports whether the channel was written as null.
func (d *ChannelDef) IsNull() bool { return d != nil && d.Null }

// Condition is a definition that applies to the rows that pass Test.
// Test is always set: a condition on a parameter is decoded into it.
type Condition struct {
	Test      *Predicate
	Param     string      `spec:",legacy"`
	Empty     *Prop[bool] `spec:",legacy"`
	Selection *Value      `spec:",legacy" kinds:"string object"`
	ChannelDef
}

// Aggregate is an aggregate operation. Op is always set, also for the forms that are objects.
type Aggregate struct {
	At             diag.Pointer
	Op             string `spec:"-,bare" enum:"aggregate"`
	Argmin, Argmax *Field
	Exponential    *Prop[float64]
	ExponentialB   *Prop[float64] `spec:"exponentialb"`
}

// Bin says how to bin a field. True is an empty Bin. Its methods may be called on nil.
type Bin struct {
	At      diag.Pointer
	Null    bool   // false or null
	Keyword string `spec:"-,bare,legacy" enum:"binned"`
	Binned  bool   // the data is binned already

	Anchor, Base, Step *Prop[float64]
	MaxBins            *Prop[float64] `spec:"maxbins"`
	MinStep            *Prop[float64] `spec:"minstep"`
	Divide, Steps      *Prop[[]float64]
	Nice               *Prop[bool]
	Extent             *Prop[BinExtent]
}

// Active reports whether the field is to be binned.
func (b *Bin) Active() bool { return b != nil && !b.Null && !b.Binned }

// IsBinned reports whether the field holds the starts of bins already.
func (b *Bin) IsBinned() bool { return b != nil && b.Binned }

// BinExtent is the least and greatest value to bin, or the selection that gives them.
type BinExtent struct {
	Values []float64 `spec:"-,bare" len:"2 2"`
	ParamExtent
}

// ParamExtent names a selection, and one of its fields or channels.
type ParamExtent struct {
	Param     string
	Selection string `spec:",legacy"`
	Field     *Field
	Encoding  Channel `enum:"channel"`
}

// TimeUnit says how to truncate a date. The prefixes "binned" and "utc" are moved from Unit to their fields.
type TimeUnit struct {
	At      diag.Pointer
	Unit    string `spec:",bare" enum:"timeUnit"` // such as "yearmonth" or "isoweek"; empty when MaxBins chooses it
	UTC     bool
	Binned  bool
	Step    *Prop[float64]
	MaxBins *Prop[float64] `spec:"maxbins"`
}

// Sort orders a channel's values: not at all (Null), as listed (Values), by another
// channel (Encoding), by a field (Field, Op), or else by themselves. "-x" is decoded into Encoding and Order.
type Sort struct {
	At       diag.Pointer
	Null     bool
	Keyword  string  `spec:"-,bare,legacy" enum:"sort"`
	Values   []Value `spec:"-,bare" kinds:"datum"` // not nil if a list was written
	Encoding Channel `enum:"channel"`
	Field    *Field  `kinds:"repeat"`
	Op       string  `enum:"aggregate"`
	Order    string  `enum:"order"`
}

// IsNull reports whether the values keep the order of the data. It may be called on nil.
func (s *Sort) IsNull() bool { return s != nil && s.Null }

// Impute says how to fill in missing rows.
type Impute struct {
	At      diag.Pointer
	Null    bool
	Method  string `enum:"impute"`
	Value   *Value
	Frame   []*Prop[float64] `len:"2 2"` // null is unbounded
	KeyVals *KeyVals         `spec:"keyvals"`
}

// KeyVals gives the keys to impute: a list, or a sequence if Stop is set.
type KeyVals struct {
	Values      []Value `spec:"-,bare"`
	Start, Step *Prop[float64]
	Stop        *Prop[float64] `spec:",required"`
}
