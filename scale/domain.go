package scale

import (
	"math"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// defaultTickCount is the number of ticks whose spacing a nice domain takes.
const defaultTickCount = 10

// settleStops sets the domain of a scale of numbers or times, and its warp.
func (s *scale) settleStops(def *definition, zeroByDefault bool) {
	if def.DomainRaw != nil {
		s.stops = s.readStops(def.DomainRaw)
	} else {
		s.stops = s.pin(s.readStops(def.Domain), def, zeroByDefault)
	}
	if s.typ == mapping.Quantize || s.typ == mapping.Identity {
		s.stops = resize(s.stops, 2)
	}
	first, last := ends(s.stops)
	s.warp = newWarp(def, first)
	if def.DomainRaw == nil && def.Padding != 0 && first != last && s.typ.Continuous() && s.shade == nil {
		s.pad(def)
	}
	if s.typ.Temporal() {
		for i, t := range s.stops {
			if math.IsInf(t, 0) {
				t = math.NaN()
			}
			s.stops[i] = ticks.Round(t)
		}
	}
	if def.DomainRaw == nil && len(s.stops) > 0 && (def.Nice || def.NiceCount != 0 || def.NiceInterval != nil) {
		s.nice(def)
	}
	if s.typ == mapping.Quantile {
		s.stops = slices.DeleteFunc(s.stops, math.IsNaN)
		slices.Sort(s.stops)
	}
	s.domain = make([]table.Value, len(s.stops))
	for i, x := range s.stops {
		s.domain[i] = s.TickValue(x)
	}
}

func (s *scale) readStops(domain []table.Value) []float64 {
	stops := numbers(domain, s.zone)
	if s.typ == mapping.Quantile || !slices.ContainsFunc(domain, func(v table.Value) bool { return !v.IsNull() }) {
		return stops
	}
	for i, v := range domain {
		if v.Kind() == table.KindNull {
			stops[i] = 0
		}
	}
	return stops
}

// resize cuts xs to n numbers, or fills it up with NaN.
func resize(xs []float64, n int) []float64 {
	for len(xs) < n {
		xs = append(xs, math.NaN())
	}
	return xs[:n]
}

// pin applies zero, domainMin, domainMax and domainMid.
func (s *scale) pin(stops []float64, def *definition, zero bool) []float64 {
	if def.Zero != nil {
		zero = *def.Zero
	}
	if !def.DomainMin.IsNull() || !def.DomainMax.IsNull() || !def.DomainMid.IsNull() {
		stops = resize(stops, max(2, len(stops)))
	}
	if len(stops) == 0 {
		return stops
	}
	last := len(stops) - 1
	if zero && stops[0] > 0 {
		stops[0] = 0
	}
	if zero && last > 0 && stops[last] < 0 {
		stops[last] = 0
	}
	if !def.DomainMin.IsNull() {
		stops[0] = number(def.DomainMin, s.zone)
	}
	if !def.DomainMax.IsNull() {
		stops[last] = number(def.DomainMax, s.zone)
	}
	if def.DomainMid.IsNull() {
		return stops
	}
	// A middle outside the domain extends it, so that the stops stay in order.
	mid, at := number(def.DomainMid, s.zone), last
	if mid > stops[last] {
		at = last + 1
	} else if mid < stops[0] {
		at = 0
	}
	return slices.Insert(stops, at, mid)
}

// pad widens the domain about its middle, until its old ends lie the padding
// inside the ends of the range.
func (s *scale) pad(def *definition) {
	if len(def.Range) == 0 || len(s.stops) == 0 {
		return
	}
	pixels := math.Abs(number(def.Range[len(def.Range)-1], s.zone) - number(def.Range[0], s.zone))
	growth := pixels / (pixels - 2*def.Padding)
	first, last := ends(s.stops)
	if (s.typ == mapping.Linear || s.typ.Temporal()) && math.IsNaN(first) != math.IsNaN(last) {
		// Of a domain with no values and one end pinned, Vega takes the other end as zero, but only here.
		if math.IsNaN(first) {
			first = 0
		} else {
			last = 0
		}
	}
	a, b := s.warp.apply(first), s.warp.apply(last)
	mid := float64((a + b) / 2)
	s.stops[0] = s.warp.undo(mid + float64((a-mid)*growth))
	s.stops[len(s.stops)-1] = s.warp.undo(mid + float64((b-mid)*growth))
}

// nice moves the ends of the domain outwards to round values.
func (s *scale) nice(def *definition) {
	count := def.NiceCount
	if count == 0 {
		count = defaultTickCount
	}
	first, last := ends(s.stops)
	switch s.typ {
	case mapping.Quantile, mapping.Threshold, mapping.BinOrdinal:
		return
	case mapping.Log:
		first, last = s.niceLog(first, last)
	case mapping.Time, mapping.UTC:
		if def.NiceInterval != nil {
			first, last = def.NiceInterval.Nice(s.zone, first, last)
		} else if interval, ok := s.tickInterval(count); ok {
			first, last = interval.Nice(s.zone, first, last)
		}
	default:
		first, last = ticks.Nice(first, last, count)
	}
	s.stops[0], s.stops[len(s.stops)-1] = first, last
}

// niceLog widens an extent to whole powers of the base.
func (s *scale) niceLog(first, last float64) (float64, float64) {
	w := &s.warp
	round := func(x float64, to func(float64) float64) float64 {
		return w.sign * w.power(w.sign*to(w.sign*w.log(w.sign*x)))
	}
	if last < first {
		return round(first, math.Ceil), round(last, math.Floor)
	}
	return round(first, math.Floor), round(last, math.Ceil)
}

// settleBins lists the boundaries of def's bins that lie in the domain.
func (s *scale) settleBins(def *definition) error {
	b := def.Bins
	if b == nil {
		return nil
	}
	if b.Values != nil {
		s.bins = slices.Clone(b.Values)
		return nil
	}
	s.bins = []float64{}
	if b.Step == 0 {
		return diag.Errorf(diag.ScaleBadBins, s.at.Key("bins"), "the scale's bins have no step").
			WithHint(`give "bins" a "step" above zero, or list the boundaries`)
	}
	lo, hi := s.Extent()
	start, stop := valueOr(b.Start, lo), valueOr(b.Stop, hi)
	if start < lo {
		start = float64(b.Step * math.Ceil(lo/b.Step))
	}
	if stop > hi {
		stop = float64(b.Step * math.Floor(hi/b.Step))
	}
	count := math.Ceil((stop + float64(b.Step/2) - start) / b.Step)
	if !(count > 0) {
		return nil
	}
	if err := s.limits.Check(limits.Domain, count-1, s.at, "the scale's bins"); err != nil {
		return err
	}
	s.bins = make([]float64, int(count))
	for i := range s.bins {
		s.bins[i] = start + float64(float64(i)*b.Step)
	}
	return nil
}
