package guide

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

// writer turns values of a scale into labels. With neither format, they are written as they are.
type writer struct {
	number *format.Number
	time   *format.Time
	zone   *calendar.Zone
}

// label returns a string, or a list of them for a label of several lines.
func (w writer) label(v table.Value) table.Value {
	if w.number == nil && w.time == nil && v.Kind() == table.KindList {
		return v
	}
	return table.String(w.text(v))
}

func (w writer) text(v table.Value) string {
	switch {
	case w.time != nil:
		return w.time.Format(expr.ToMillis(v, w.zone))
	case w.number == nil:
		return expr.ToString(v, w.zone)
	case v.Kind() == table.KindInt:
		return string(w.number.AppendInt(nil, v.Int()))
	}
	return w.number.Format(expr.ToNumber(v, w.zone))
}

// timeZone reports whether labels are times, and in which zone.
func (c *chooser) timeZone() (*calendar.Zone, bool) {
	switch typ := c.scale.Type(); {
	case typ == mapping.Time || c.def.FormatType == "time":
		return c.env.Zone, true
	case typ == mapping.UTC || c.def.FormatType == "utc":
		return calendar.UTC, true
	}
	return c.env.Zone, false
}

// writer returns the format of the labels. Numbers get the digits that tell count ticks apart.
func (c *chooser) writer(count float64) (writer, error) {
	zone, isTime := c.timeZone()
	w, locale := writer{zone: zone}, c.env.Locale
	var err error
	switch typ := c.scale.Type(); {
	case isTime && c.def.Format != nil && *c.def.Format != "":
		w.time, err = locale.Time(*c.def.Format, zone)
	case isTime:
		w.time, err = locale.MultiTime(c.def.TimeFormats, zone)
	case typ == mapping.Log:
		w.number, err = locale.FloatNumber(c.pattern())
	case c.scale.HasTicks() || typ == mapping.BinOrdinal:
		first, last := c.scale.Extent()
		w.number, err = locale.SpanNumber(first, last, count, c.pattern())
	case c.def.Format != nil && *c.def.Format != "":
		w.number, err = locale.Number(*c.def.Format)
	}
	return w, c.badFormat(err)
}

// pattern returns the number format, which is empty for the default one.
func (c *chooser) pattern() string {
	switch {
	case c.def.Format == nil:
		return ""
	case *c.def.Format == "":
		return "-" // the same as d3's empty pattern, which is not the default
	}
	return *c.def.Format
}

// legendWriter is writer for a legend. Thresholds that are computed fall between
// round numbers, so they get the digits of a thirtieth of the narrowest gap.
func (c *chooser) legendWriter(count float64) (writer, error) {
	var cuts []float64
	switch _, isTime := c.timeZone(); {
	case isTime:
		return c.writer(count)
	case c.scale.Type() == mapping.Quantile:
		cuts = c.scale.Thresholds()
	case c.scale.Type() == mapping.Quantize:
		first, last := c.scale.Extent()
		cuts = []float64{first, last}
	default:
		return c.writer(count)
	}
	gap := math.Inf(1)
	if len(cuts) == 1 {
		gap = cuts[0]
	}
	for i := 1; i < len(cuts); i++ {
		gap = min(gap, cuts[i]-cuts[i-1])
	}
	n, err := c.env.Locale.SpanNumber(0, gap, 30, c.pattern())
	return writer{number: n, zone: c.env.Zone}, c.badFormat(err)
}

func (c *chooser) badFormat(err error) error {
	if err == nil {
		return nil
	}
	return diag.Errorf(diag.GuideBadFormat, c.def.FormatAt, "%v", err).WithCause(err).
		WithHint(`write a number format such as ",.2f", or set "formatType": "time" for a time format such as "%%b %%Y"`)
}

// minor returns the test for the ticks of a log scale that are too many to label: all but the powers,
// and as many of their first multiples as leave about count. It is nil if there can be none.
func (c *chooser) minor() func(table.Value) bool {
	if c.scale.Type() != mapping.Log || c.listed != nil || c.scale.Bins() != nil {
		return nil
	}
	all, err := c.numbers()
	if err != nil {
		return nil // reported when the values are chosen
	}
	base := c.scale.Base()
	most := max(1, base*c.count/float64(len(all)))
	return func(v table.Value) bool {
		x := math.Abs(v.Float())
		multiple := x / portable.Pow(base, ticks.Round(portable.Log(x)/portable.Log(base)))
		if multiple*base < base-0.5 {
			multiple *= base
		}
		return !(multiple <= most)
	}
}

// blankMinor empties the labels of the minor values.
func (c *chooser) blankMinor(values, labels []table.Value) {
	minor := c.minor()
	if _, isTime := c.timeZone(); isTime || minor == nil {
		return
	}
	for i, v := range values {
		if minor(v) {
			labels[i] = table.String("")
		}
	}
}

// labelAll writes each value.
func (w writer) labelAll(values []table.Value) []table.Value {
	labels := make([]table.Value, len(values), len(values)+1)
	for i, v := range values {
		labels[i] = w.label(v)
	}
	return labels
}

// labelRanges writes each value as the class that runs from it to the next, or to top.
func (w writer) labelRanges(values []table.Value, top table.Value) []table.Value {
	bound := func(v table.Value) string {
		if x := expr.ToNumber(v, w.zone); math.IsInf(x, 0) || math.IsNaN(x) {
			return ""
		}
		return w.text(v)
	}
	labels := make([]table.Value, len(values))
	for i, v := range values {
		next := top
		if i+1 < len(values) {
			next = values[i+1]
		}
		switch lo, hi := bound(v), bound(next); {
		case hi == "":
			labels[i] = table.String("≥ " + lo)
		case lo == "":
			labels[i] = table.String("< " + hi)
		default:
			labels[i] = table.String(lo + " – " + hi)
		}
	}
	return labels
}
