package mapping

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Type is the kind of a scale, as a spec spells it.
type Type string

// The types. A continuous type with a scheme or a range of colours is
// sequential if its domain has two values, and diverging if it has three.
const (
	Linear     Type = "linear"
	Log        Type = "log"
	Pow        Type = "pow"
	Sqrt       Type = "sqrt"
	Symlog     Type = "symlog"
	Time       Type = "time"
	UTC        Type = "utc"
	Identity   Type = "identity"
	Ordinal    Type = "ordinal"
	Band       Type = "band"
	Point      Type = "point"
	Quantile   Type = "quantile"
	Quantize   Type = "quantize"
	Threshold  Type = "threshold"
	BinOrdinal Type = "bin-ordinal"
)

// Continuous reports whether the type blends between the values of its range.
func (t Type) Continuous() bool {
	return t == Linear || t == Log || t == Pow || t == Sqrt || t == Symlog || t.Temporal()
}

// Temporal reports whether the type's domain is made of times.
func (t Type) Temporal() bool { return t == Time || t == UTC }

// Discrete reports whether the type's domain lists every value that it maps.
func (t Type) Discrete() bool { return t == Ordinal || t == Band || t == Point }

// Discretizing reports whether the type cuts numbers into classes.
func (t Type) Discretizing() bool {
	return t == Quantile || t == Quantize || t == Threshold || t == BinOrdinal
}

// Def defines a scale as Vega does, with data and parameters already resolved
// to values. A zero field is a property that was not given, and one that does
// not apply to the type is ignored.
type Def struct {
	Type Type // Linear by default

	// Domain holds the ends of a continuous domain, the sample of a quantile
	// scale, or else every value in order. In Vega the extent of no rows is two
	// nulls for one field, and [+Inf, -Inf] for a union of fields.
	Domain []table.Value
	// DomainRaw, unless nil, is the domain, untouched by any other property.
	DomainRaw []table.Value
	// DomainMin and DomainMax replace the ends, and DomainMid goes between them.
	DomainMin, DomainMax, DomainMid table.Value
	// Zero makes the domain include 0. It defaults to true for linear, pow and
	// sqrt scales that are not sequential or diverging.
	Zero *bool
	// Nice widens the domain to round values: those of 10 ticks, of NiceCount
	// ticks, or of NiceInterval. Either of the last two implies the first.
	Nice         bool
	NiceCount    float64
	NiceInterval *calendar.Interval
	// Bins holds the boundaries of the bins that the scale's values fall in.
	Bins *Bins

	Base     float64  // of a log scale; 10 by default
	Exponent *float64 // of a pow scale; 1 by default
	Constant float64  // of a symlog scale; 1 by default

	// The range is the first of RangeStep, Scheme, Range and RangeName that is given.
	RangeStep *float64 // pixels from one band or point to the next
	Scheme    *Scheme
	Range     []table.Value
	// RangeName is one of Vega's default ranges: "category", "ordinal", "ramp",
	// "heatmap", "diverging" or "symbol". Overrides in config are the caller's.
	RangeName string
	// Interpolate names the space in which colours blend: "rgb" (the default),
	// "hsl", "lab", "hcl" or "cubehelix", with "-long" after those that have a hue.
	Interpolate string
	Gamma       float64 // of "rgb" and "cubehelix"; 1 by default
	Clamp       bool
	Round       bool
	Reverse     bool

	// Padding is in pixels on a continuous scale. On a band or point scale it is
	// in steps, and is the default of PaddingInner and PaddingOuter.
	Padding                    float64
	PaddingInner, PaddingOuter *float64
	Align                      *float64 // of the bands in their range; 0.5 by default

	// Zone is the chart's time zone, in which a date means its midnight and a
	// time scale ticks. A utc scale ignores it.
	Zone   *calendar.Zone
	Limits limits.Limits
	At     diag.Pointer // the scale in the spec, for diagnostics
}

// Scheme is a range of colours, given by Name or else by Colors.
type Scheme struct {
	Name   string
	Colors []string  // the stops of a ramp
	Count  int       // colours that an ordinal, quantile or quantize scale takes
	Extent []float64 // the part of a ramp to use; [0, 1] by default
}

// Bins gives the boundaries of bins, as a list of Values or else as a Step.
type Bins struct {
	Values      []float64
	Step        float64
	Start, Stop *float64 // the ends of the domain by default
}

// Numbers returns its arguments as values, for a domain or a range.
func Numbers(numbers ...float64) []table.Value {
	values := make([]table.Value, len(numbers))
	for i, x := range numbers {
		values[i] = table.Float(x)
	}
	return values
}

// BandSpace returns the length of count bands in steps, given their inner and
// outer padding. Points have an inner padding of 1.
func BandSpace(count, inner, outer float64) float64 {
	if count == 0 {
		return 0
	}
	if space := count - inner + outer*2; space > 0 {
		return space
	}
	return 1
}
