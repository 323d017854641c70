// Package mapping holds what passes to and from package scale: a [Def], which
// compile writes and a panel completes, and the [Scale] that marks and guides use.
//
// Wherever a time is a float64, it is in milliseconds since 1970.
package mapping

import (
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/table"
)

// Scale is a settled mapping from a domain to a range. It is immutable, and can be the key of a map.
// Slices that it returns about itself are its own, and must not be changed.
type Scale interface {
	// Type returns the scale's type.
	Type() Type
	// Zone returns the time zone that the scale reads dates and chooses ticks in.
	Zone() *calendar.Zone
	// Domain returns the domain after every adjustment. That of a temporal scale
	// holds timestamps, and that of a quantile scale is its sorted sample.
	Domain() []table.Value
	// Extent returns the first and last values of a domain of numbers or times,
	// which may be descending. They are NaN for an empty or discrete domain.
	Extent() (first, last float64)
	// Range returns the range, reversed if the scale is. That of a band or point
	// scale is its two ends, and that of an interpolating scale has a colour for
	// each value of the domain.
	Range() []table.Value
	// Bins returns the boundaries of the scale's bins, or nil if it has none.
	Bins() []float64
	// Base returns the base of a log scale.
	Base() float64
	// Interpolating reports whether the scale is a sequential or diverging colour scale.
	Interpolating() bool
	// Thresholds returns the values at which a discretizing scale changes class.
	// Those of a bin-ordinal scale include the ends of its first and last bins.
	Thresholds() []float64

	// Bandwidth returns the width of a band scale's bands, and 0 for other types.
	Bandwidth() float64
	// Step returns the distance from one band or point to the next, and 0 for other types.
	Step() float64
	// PaddingInner returns the share of each step that is left between bands.
	PaddingInner() float64
	// PaddingOuter returns the steps left before the first band and after the last.
	PaddingOuter() float64

	// Map returns the visual value of v, or undefined if the scale has none for it.
	Map(v table.Value) table.Value
	// Number is [Scale.Map] for a range of numbers. It returns NaN for undefined.
	Number(v table.Value) float64
	// At is [Scale.Number] for a number or a time.
	At(x float64) float64
	// MapValues returns [Scale.Map] of every row.
	MapValues(c table.Column) []table.Value
	// MapNumbers returns [Scale.Number] of every row.
	MapNumbers(c table.Column) []float64
	// MapStrings returns [Scale.Map] of every row as text, such as a colour or the
	// name of a shape. It is empty where the result is null or undefined.
	MapStrings(c table.Column) []string

	// Invert returns the value of the domain that maps to the number y: for a band
	// or point scale, that of the band which holds y. It returns undefined if there
	// is none, or if the scale's range is not a span of numbers.
	Invert(y float64) table.Value
	// InvertRange returns the part of the domain that maps to the numbers between a
	// and b: its two ends, or for a band or point scale the value of every band
	// touched. It returns nil if there is none.
	InvertRange(a, b float64) []table.Value
	// InvertExtent returns the numbers that a quantile, quantize or threshold scale
	// maps to the given value of its range. An end that is open is NaN.
	InvertExtent(v table.Value) (lo, hi float64, ok bool)

	// HasTicks reports whether the scale chooses its own ticks. A guide to one that
	// does not shows its domain.
	HasTicks() bool
	// Ticks returns about count round values of the domain, in its order, or nil
	// unless [Scale.HasTicks]. It takes no account of the scale's bins.
	Ticks(count float64) ([]float64, error)
	// TicksEvery returns the boundaries of an interval in a temporal scale's domain.
	TicksEvery(interval calendar.Interval) ([]float64, error)
	// TickValue returns a number of the domain, such as a tick, as a value: a
	// timestamp if the scale is temporal and x is a valid time.
	TickValue(x float64) table.Value
	// Fraction returns how far x is from the first value of a domain of numbers or
	// times to its last, as the scale spaces them: its place on a gradient legend.
	Fraction(x float64) float64
	// Gradient samples a continuous colour scale at its ends and at about count
	// ticks between them. If the domain has no length, the whole range is shown.
	Gradient(count float64) ([]Stop, error)
}

// Stop is one colour of a gradient.
type Stop struct {
	Offset float64 // from 0 to 1
	Color  string
}
