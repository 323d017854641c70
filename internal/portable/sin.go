package portable

import (
	"math"
	"math/big"
	"sync"
)

// π in three parts.
const (
	piHigh   = 0x1.921fb54442d18p1
	piMiddle = 0x1.1a62633145c07p-53
	piLow    = math.Pi - piHigh - piMiddle
)

// An angle is split into whole steps of π/32, and a remainder.
const (
	stepsPerTurn = 64
	quarterTurn  = stepsPerTurn / 4
)

// sines holds the sine of each whole number of steps.
var sines = func() (table [stepsPerTurn]wide) {
	s := taylor(wide{piHigh / 32, piMiddle / 32})
	cos := s[0].plus(s[2].negated())
	table[1], table[quarterTurn] = s[1].plus(s[3].negated()), exactly(1)
	for i := 2; i < quarterTurn; i++ {
		table[i] = table[i-1].times(cos.plus(cos)).plus(table[i-2].negated())
	}
	for i := 1; i <= quarterTurn; i++ {
		table[2*quarterTurn-i], table[2*quarterTurn+i], table[stepsPerTurn-i] = table[i], table[i].negated(), table[i].negated()
	}
	return table
}()

// angle is some steps and a remainder r, with the small parts of r's sine and cosine.
type angle struct {
	steps   uint64
	r       float64
	sinRest float64 // sin r - r
	cosRest float64 // cos r - 1
}

func split(x float64) angle {
	var steps uint64
	var r wide
	switch size := math.Abs(x); {
	case size < 0x1p42:
		k := nearest(x, 32/math.Pi)
		middle := product(k, -piMiddle/32)
		r = sum(math.FMA(k, -piHigh/32, x), middle.hi)
		steps, r = uint64(int64(k)), orderedSum(r.hi, r.lo+math.FMA(k, -piLow/32, middle.lo))
	case size <= math.MaxFloat64:
		steps, r = splitVast(x)
	default:
		r = exactly(math.NaN())
	}
	square := r.hi * r.hi
	return angle{
		steps, r.hi,
		math.FMA(square*r.hi, cubic(square, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880), r.lo),
		math.FMA(square, cubic(square, -1.0/2, 1.0/24, -1.0/720, 1.0/40320), -r.hi*r.lo),
	}
}

// vastBits is enough to leave a precise remainder of the largest float64.
const vastBits = 1280

// vastStep is π/32 × 2^vastBits, by Machin's formula: π/4 = 4 atan(1/5) - atan(1/239).
var vastStep = sync.OnceValue(func() *big.Int {
	atanOfInverse := func(n int64, shift uint) *big.Int {
		total, power := new(big.Int), new(big.Int).Lsh(big.NewInt(1), shift)
		power.Quo(power, big.NewInt(n))
		for odd := int64(1); power.Sign() != 0; odd += 2 {
			total.Add(total, new(big.Int).Quo(power, big.NewInt(odd)))
			power.Quo(power, big.NewInt(-n*n))
		}
		return total
	}
	return new(big.Int).Sub(atanOfInverse(5, vastBits-1), atanOfInverse(239, vastBits-3))
})

func splitVast(x float64) (steps uint64, r wide) {
	step := vastStep()
	half := new(big.Int).Rsh(step, 1)
	whole, _ := new(big.Float).SetMantExp(big.NewFloat(x), vastBits).Int(nil)
	k, left := new(big.Int).DivMod(whole.Add(whole, half), step, new(big.Int))
	rest := new(big.Float).SetInt(left.Sub(left, half))
	r.hi, _ = rest.SetMantExp(rest, -vastBits).Float64()
	r.lo, _ = rest.Sub(rest, big.NewFloat(r.hi)).Float64()
	return k.Mod(k, big.NewInt(stepsPerTurn)).Uint64(), r
}

// sin returns the sine of the angle that is some steps further on.
func (a angle) sin(further uint64) wide {
	sin, cos := sines[(a.steps+further)%stepsPerTurn], sines[(a.steps+further+quarterTurn)%stepsPerTurn]
	rise := product(cos.hi, a.r)
	head := orderedSum(sin.hi, rise.hi)
	low := math.FMA(cos.lo, a.r, sin.lo) + (head.lo + rise.lo)
	return orderedSum(head.hi, math.FMA(sin.hi, a.cosRest, math.FMA(cos.hi, a.sinRest, low)))
}

// Sin returns the sine of x radians.
func Sin(x float64) float64 {
	if x == 0 {
		return x
	}
	return split(x).sin(0).hi
}

// Cos returns the cosine of x radians.
func Cos(x float64) float64 { return split(x).sin(quarterTurn).hi }

// Sincos returns [Sin] and [Cos] of x.
func Sincos(x float64) (sin, cos float64) {
	if x == 0 {
		return x, 1
	}
	a := split(x)
	return a.sin(0).hi, a.sin(quarterTurn).hi
}

// Tan returns the tangent of x radians.
func Tan(x float64) float64 {
	if x == 0 {
		return x
	}
	a := split(x)
	return a.sin(0).over(a.sin(quarterTurn)).rounded()
}
