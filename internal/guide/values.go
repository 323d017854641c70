package guide

import (
	"cmp"
	"math"
	"slices"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// chooser picks the values of a scale that a guide shows.
type chooser struct {
	env   Env
	def   *view.Ticks
	scale mapping.Scale
	// listed holds the author's values, and is nil if there are none.
	listed []table.Value
	count  float64
}

// newChooser settles the number of ticks, which is usual unless the guide gives one.
// With byList, the length of the author's list comes before usual.
func newChooser(env Env, def *view.Ticks, s mapping.Scale, usual float64, byList bool) *chooser {
	c := &chooser{env: env, def: def, scale: s, count: usual}
	if def.Values != nil {
		if c.listed = def.Values(env.Panel); c.listed == nil {
			c.listed = []table.Value{}
		}
		if byList {
			c.count = float64(len(c.listed))
		}
	}
	if def.Count != nil {
		c.count = def.Count(env.Panel)
	}
	if bins := s.Bins(); bins != nil {
		c.count = max(c.count, float64(len(bins)))
	}
	if def.MinStep != nil && def.Interval == nil {
		c.keepApart(*def.MinStep)
	}
	return c
}

// keepApart lowers the count until ticks are at least step apart.
func (c *chooser) keepApart(step float64) {
	lo, hi := c.extent()
	most := math.Floor((hi-lo)/step) + 1
	if math.IsNaN(most) || most == 0 {
		most = 1
	}
	c.count = min(c.count, most)
	if typ := c.scale.Type(); c.scale.Bins() != nil || typ == mapping.Log || typ.Temporal() || !(lo < hi) {
		return
	}
	// A count too great to step down from is left to fail on the limit.
	for c.count > 1 && c.count < 1e6 && ticks.Step(lo, hi, c.count) < step {
		c.count--
	}
}

// extent returns the least and greatest number of the domain.
func (c *chooser) extent() (lo, hi float64) {
	lo, hi = math.NaN(), math.NaN()
	for _, v := range c.scale.Domain() {
		x := expr.ToNumber(v, c.env.Zone)
		if v.IsNull() || math.IsNaN(x) {
			continue
		}
		if math.IsNaN(lo) {
			lo, hi = x, x
		}
		lo, hi = min(lo, x), max(hi, x)
	}
	return lo, hi
}

// natural returns the scale's own ticks, or its domain if it has none.
func (c *chooser) natural() ([]table.Value, error) {
	if !c.scale.HasTicks() && c.def.Interval == nil {
		return c.scale.Domain(), nil
	}
	xs, err := c.numbers()
	return c.valuesOf(xs), err
}

func (c *chooser) numbers() ([]float64, error) {
	if c.def.Interval != nil {
		return c.scale.TicksEvery(*c.def.Interval)
	}
	if c.def.ISOWeeks && c.scale.Type().Temporal() {
		return c.mondays()
	}
	return c.scale.Ticks(c.count)
}

// mondays returns the starts of evenly spaced ISO weeks, no more than count of them.
func (c *chooser) mondays() ([]float64, error) {
	all, err := c.scale.TicksEvery(calendar.Interval{Period: calendar.ISOWeek, Step: 1})
	if err != nil || !(c.count >= 1) {
		return nil, err
	}
	kept, stride := all[:0], max(1, int(math.Ceil(float64(len(all))/c.count)))
	for i := 0; i < len(all); i += stride {
		kept = append(kept, all[i])
	}
	return kept, nil
}

func (c *chooser) valuesOf(xs []float64) []table.Value {
	values := make([]table.Value, len(xs))
	for i, x := range xs {
		values[i] = c.scale.TickValue(x)
	}
	return values
}

// forAxis returns the values that get a tick.
func (c *chooser) forAxis() ([]table.Value, error) {
	switch {
	case c.listed != nil:
		return c.thin(c.inRange(c.listed)), nil
	case c.scale.Bins() != nil:
		return c.thin(c.inRange(c.valuesOf(c.scale.Bins()))), nil
	}
	return c.natural()
}

// inRange returns the values that fall on the axis, from the start of its range to the end.
func (c *chooser) inRange(values []table.Value) []table.Value {
	type placed struct {
		value table.Value
		at    float64
	}
	from, to := rangeEnds(c.scale)
	lo, hi := math.Floor(min(from, to)), math.Ceil(max(from, to))
	kept := make([]placed, 0, len(values))
	for _, v := range values {
		if at := c.scale.Number(v); lo <= at && at <= hi {
			kept = append(kept, placed{v, at})
		}
	}
	slices.SortStableFunc(kept, func(a, b placed) int {
		if from > to {
			a, b = b, a
		}
		return cmp.Compare(a.at, b.at)
	})
	out := make([]table.Value, len(kept))
	for i, p := range kept {
		out[i] = p.value
	}
	return out
}

// thin halves the values until there are no more than the count, but keeps both ends rather than fewer than three.
func (c *chooser) thin(values []table.Value) []table.Value {
	if !(c.count > 0) || len(values) < 2 || c.def.Interval != nil {
		return values
	}
	first, last := values[0], values[len(values)-1]
	for float64(len(values)) > c.count && len(values) >= 3 {
		values = everyOther(values)
	}
	if len(values) < 3 {
		return []table.Value{first, last}
	}
	return values
}

// everyOther keeps the first item and every second one after it, in place.
func everyOther[T any](items []T) []T {
	n := (len(items) + 1) / 2
	for i := range n {
		items[i] = items[2*i]
	}
	return items[:n]
}

// forLegend returns the values that get an entry. Where the scale has classes,
// they are the starts of those, and top is the end of the last.
func (c *chooser) forLegend() (values []table.Value, top float64, err error) {
	switch bins := c.scale.Bins(); {
	case c.listed != nil:
		return c.listed, math.Inf(1), nil
	case len(bins) > 0:
		return c.valuesOf(bins[:len(bins)-1]), bins[len(bins)-1], nil
	case c.scale.Type() == mapping.BinOrdinal:
		return nil, math.Inf(1), nil
	case c.scale.Type().Discretizing():
		return c.valuesOf(append([]float64{math.Inf(-1)}, c.cuts()...)), math.Inf(1), nil
	}
	values, err = c.natural()
	if minor := c.minor(); minor != nil && !c.scale.Interpolating() {
		values = slices.DeleteFunc(values, minor)
	}
	return values, math.Inf(1), err
}

// cuts returns the boundaries of a discretizing scale's classes. All that the author
// gave a threshold scale count, even if its range has too few values to tell them apart.
func (c *chooser) cuts() []float64 {
	if c.scale.Type() != mapping.Threshold {
		return c.scale.Thresholds()
	}
	cuts := make([]float64, len(c.scale.Domain()))
	for i, v := range c.scale.Domain() {
		cuts[i] = expr.ToNumber(v, c.env.Zone)
	}
	return cuts
}

// rangeEnds returns the first and last pixel of a position scale's range.
func rangeEnds(s mapping.Scale) (from, to float64) {
	r := s.Range()
	if len(r) == 0 {
		return 0, 0
	}
	return r[0].Float(), r[len(r)-1].Float()
}
