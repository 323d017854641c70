package scale

import (
	"math"

	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/portable"
)

// warp is the function under which a continuous scale is linear.
type warp struct {
	kind     warpKind
	base     float64
	exponent float64
	constant float64
	sign     float64 // of a log scale's domain
}

type warpKind uint8

const (
	warpNone warpKind = iota
	warpLog
	warpPow
	warpSymlog
)

// newWarp returns the warp of def for a domain that starts at first.
func newWarp(def *definition, first float64) warp {
	w := warp{base: def.Base, exponent: valueOr(def.Exponent, 1), constant: def.Constant, sign: 1}
	if w.base == 0 {
		w.base = 10
	}
	if w.constant == 0 {
		w.constant = 1
	}
	if first < 0 {
		w.sign = -1
	}
	switch def.Type {
	case mapping.Log:
		w.kind = warpLog
	case mapping.Symlog:
		w.kind = warpSymlog
	case mapping.Sqrt:
		w.kind, w.exponent = warpPow, 0.5
	case mapping.Pow:
		if w.exponent != 1 {
			w.kind = warpPow
		}
	}
	return w
}

func (w *warp) apply(x float64) float64 {
	if w.kind == warpNone {
		return x
	}
	return w.bend(x)
}

func (w *warp) bend(x float64) float64 {
	switch w.kind {
	case warpLog:
		return float64(w.sign * portable.Log(w.sign*x))
	case warpPow:
		return signedPow(x, w.exponent)
	}
	return math.Copysign(portable.Log1p(math.Abs(x/w.constant)), x)
}

func (w *warp) undo(y float64) float64 {
	switch w.kind {
	case warpLog:
		return w.sign * portable.Exp(w.sign*y)
	case warpPow:
		return signedPow(y, 1/w.exponent)
	case warpSymlog:
		return math.Copysign(portable.Expm1(math.Abs(y)), y) * w.constant
	}
	return y
}

func (w *warp) applyAll(xs []float64) []float64 {
	ys := make([]float64, len(xs))
	for i, x := range xs {
		ys[i] = w.apply(x)
	}
	return ys
}

func signedPow(x, exponent float64) float64 {
	if x < 0 {
		return -portable.Pow(-x, exponent)
	}
	return portable.Pow(x, exponent)
}

// log is the logarithm of a positive number in the scale's base.
func (w *warp) log(x float64) float64 {
	switch w.base {
	case 10:
		return portable.Log10(x)
	case 2:
		return portable.Log2(x)
	}
	return portable.Log(x) / portable.Log(w.base)
}

// power is the inverse of log.
func (w *warp) power(exponent float64) float64 {
	if w.base == math.E {
		return portable.Exp(exponent)
	}
	return portable.Pow(w.base, exponent)
}
