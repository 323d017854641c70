package ticks

import (
	"cmp"
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/limits"
)

// BinOptions holds the properties of a bin transform that decide its
// boundaries. A zero field means that the property was not given.
type BinOptions struct {
	MaxBins float64   // the most bins wanted; 20 by default
	Step    float64   // the exact width, which overrides everything that follows
	Steps   []float64 // the widths to choose from, ascending
	MinStep float64   // the least width
	Divide  []float64 // what a power of Base may be divided by; [5, 2] when nil
	Base    float64   // 10 by default
	Span    float64   // the length to choose a width for, in place of the extent's
	Exact   bool      // nice: false; the first bin starts at the extent's minimum
	Anchor  *float64  // a value that a boundary must fall on
}

// Bins is a run of bins of equal width. Its fields are NaN if there was no extent.
type Bins struct {
	Start, Stop, Step float64
}

// ChooseBins returns the bins that cover [lo, hi]. Pass NaN for the extent of
// no values. It fails on options that give no positive width, and when there
// would be more bins than the domain limit.
func ChooseBins(lo, hi float64, o BinOptions, l limits.Limits, at diag.Pointer) (Bins, error) {
	if err := o.check(at); err != nil {
		return Bins{}, err
	}
	if math.IsNaN(hi-lo) || math.IsInf(hi-lo, 0) {
		return Bins{math.NaN(), math.NaN(), math.NaN()}, nil
	}
	if o.Base == 0 {
		o.Base = 10
	}
	step := o.width(cmp.Or(o.Span, hi-lo, math.Abs(lo), 1))
	if !o.Exact {
		lo, hi = floorTo(lo, step, o.Base), float64(math.Ceil(hi/step)*step)
	}
	if hi == lo {
		hi = lo + step
	}
	count := math.Ceil((hi - lo) / step)
	if err := l.Check(limits.Domain, count, at, "the bins"); err != nil {
		return Bins{}, err
	}
	b := Bins{Start: lo, Stop: lo + float64(count*step), Step: step}
	if o.Anchor != nil {
		shift := *o.Anchor - (lo + float64(step*math.Floor((*o.Anchor-lo)/step)))
		b.Start += shift
		b.Stop += shift
	}
	return b, nil
}

// Floor returns the start of the bin that holds x. The last bin includes its
// end; values outside the bins give an infinity, and NaN gives NaN.
func (b Bins) Floor(x float64) float64 {
	switch {
	case x < b.Start:
		return math.Inf(-1)
	case x > b.Stop:
		return math.Inf(1)
	case x > b.Stop-b.Step:
		x = max(b.Start, b.Stop-b.Step)
	}
	// The nudge keeps a value on a boundary from rounding into the bin below.
	return b.Start + float64(b.Step*math.Floor(1e-14+(x-b.Start)/b.Step))
}

// Ceil returns the end of the bin that starts at floor, a result of [Bins.Floor].
func (b Bins) Ceil(floor float64) float64 {
	return b.Start + float64(b.Step*(1+(floor-b.Start)/b.Step))
}

func (o BinOptions) check(at diag.Pointer) error {
	bad := func(name, want string) error {
		return diag.Errorf(diag.ScaleBadBins, at, "the bin's %s must be %s", name, want).
			WithHint("correct %q, or leave it out for the default", name)
	}
	switch {
	case !(o.Step >= 0) || math.IsInf(o.Step, 0):
		return bad("step", "a positive number")
	case o.MaxBins != 0 && !(o.MaxBins >= 1):
		return bad("maxbins", "at least 1")
	case o.Base != 0 && !(o.Base > 1):
		return bad("base", "greater than 1")
	}
	for _, step := range o.Steps {
		if !(step > 0) {
			return bad("steps", "positive numbers")
		}
	}
	for _, divisor := range o.Divide {
		if !(divisor > 0) {
			return bad("divide", "positive numbers")
		}
	}
	return nil
}

// width chooses the width of a bin for an extent of the given length.
func (o BinOptions) width(span float64) float64 {
	if o.Step != 0 {
		return o.Step
	}
	most := cmp.Or(o.MaxBins, 20)
	if len(o.Steps) > 0 {
		// Vega takes the last width that gives more than maxbins, not the first that fits.
		step := o.Steps[0]
		for _, s := range o.Steps {
			if s >= span/most {
				break
			}
			step = s
		}
		return step
	}
	logBase := portable.Log(o.Base)
	power := Round(portable.Log(span)/logBase) - math.Ceil(portable.Log(most)/logBase)
	step := math.Max(o.MinStep, portable.Pow(o.Base, power))
	for step > 0 && math.Ceil(span/step) > most {
		step *= o.Base
	}
	divisors := o.Divide
	if divisors == nil {
		divisors = []float64{5, 2}
	}
	for _, d := range divisors {
		if finer := step / d; finer >= o.MinStep && span/finer <= most {
			step = finer
		}
	}
	return step
}

// floorTo returns the multiple of step at or below x. The quotient is nudged
// up, by less than the step's last digit, in case it fell just short.
func floorTo(x, step, base float64) float64 {
	digits := 0.0
	if step < 1 {
		digits = math.Trunc(-portable.Log(step)/portable.Log(base)) + 1
	}
	floor := float64(math.Floor(x/step+portable.Pow(base, -digits-1)) * step)
	if x < floor {
		return floor - step
	}
	return floor
}
