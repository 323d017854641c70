// Package format turns numbers and times into text, and back, as JavaScript, d3 and Vega do.
// Compiled formats are immutable and safe for concurrent use.
package format

import "github.com/prism/prism/internal/calendar"

const pending = "format: not implemented"

// AppendJS appends JavaScript's String(v).
func AppendJS(dst []byte, v float64) []byte { panic(pending) }

// JS is JavaScript's String(v).
func JS(v float64) string { panic(pending) }

// ToNumber is JavaScript's Number(s).
func ToNumber(s string) float64 { panic(pending) }

// ParseFloat is JavaScript's parseFloat(s).
func ParseFloat(s string) float64 { panic(pending) }

// ParseInt is JavaScript's parseInt(s, radix); 0 means no radix.
func ParseInt(s string, radix int) float64 { panic(pending) }

// Locale holds the conventions for numbers and times. A nil *Locale is en-US.
type Locale struct{}

// NumberLocale is d3's definition of a number locale.
type NumberLocale struct {
	Decimal, Thousands  string
	Grouping            []int
	Currency, Numerals  []string
	Percent, Minus, NaN string
}

// TimeLocale is d3's definition of a time locale.
type TimeLocale struct {
	DateTime, Date, Time                          string
	Periods, Days, ShortDays, Months, ShortMonths []string
}

// UnknownLocaleError is the error of LoadLocale. Nearest may be empty.
type UnknownLocaleError struct{ Name, Nearest string }

func (e *UnknownLocaleError) Error() string { return e.Name }

// LoadLocale returns a locale by a name such as "de-DE".
func LoadLocale(name string) (*Locale, error) { panic(pending) }

// LocaleNames lists the names.
func LocaleNames() []string { panic(pending) }

// With returns l with either half replaced; nil keeps that half.
func (l *Locale) With(n *NumberLocale, t *TimeLocale) (*Locale, error) { panic(pending) }

// Key identifies the locale's content, for hashes.
func (l *Locale) Key() string { panic(pending) }

// Number is a compiled number format.
type Number struct{}

// Number compiles a d3 specifier: Vega's format(value, spec), "" included.
func (l *Locale) Number(spec string) (*Number, error) { panic(pending) }

// SpanNumber compiles the format of a linear axis. spec may be "".
func (l *Locale) SpanNumber(start, stop, count float64, spec string) (*Number, error) { panic(pending) }

// FloatNumber compiles the trimming format of log axes and legends. spec may be "".
func (l *Locale) FloatNumber(spec string) (*Number, error) { panic(pending) }

// Append appends v.
func (n *Number) Append(dst []byte, v float64) []byte { panic(pending) }

// AppendInt appends v, exactly even past 2^53 where the format shows every digit.
func (n *Number) AppendInt(dst []byte, v int64) []byte { panic(pending) }

// Format returns v as text.
func (n *Number) Format(v float64) string { panic(pending) }

// Time is a compiled time format.
type Time struct{}

// Time compiles a d3 time specifier. Pass calendar.UTC for utcFormat.
func (l *Locale) Time(spec string, z *calendar.Zone) (*Time, error) { panic(pending) }

// MultiTime compiles Vega's multi-scale format. specs is its object form, nil for the default.
func (l *Locale) MultiTime(specs map[string]string, z *calendar.Zone) (*Time, error) { panic(pending) }

// Append appends the time t, in milliseconds.
func (f *Time) Append(dst []byte, t float64) []byte { panic(pending) }

// Format returns t as text.
func (f *Time) Format(t float64) string { panic(pending) }

// TimeParser is a compiled time pattern.
type TimeParser struct{}

// TimeParser compiles a d3 time specifier for reading.
func (l *Locale) TimeParser(spec string) (*TimeParser, error) { panic(pending) }

// Parse returns the time, or NaN.
func (p *TimeParser) Parse(s string, z *calendar.Zone) float64 { panic(pending) }

// Read is Parse that leaves the zone to the caller, like calendar.Parse.
func (p *TimeParser) Read(s string) (int64, calendar.Kind) { panic(pending) }
