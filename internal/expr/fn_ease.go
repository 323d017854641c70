package expr

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

// The easings are Robert Penner's. Each is defined by how it eases in; the name with no
// direction is the one that Vega picks.
var easeFunctions = []function{
	{name: "easeLinear", math: func(t float64) float64 { return t }},
	{name: "easeQuad", math: func(t float64) float64 { return easeInOut(quadIn, t) }},
	{name: "easeQuadIn", math: quadIn},
	{name: "easeQuadOut", math: func(t float64) float64 { return easeOut(quadIn, t) }},
	{name: "easeQuadInOut", math: func(t float64) float64 { return easeInOut(quadIn, t) }},
	{name: "easeCubic", math: func(t float64) float64 { return easeInOut(cubicIn, t) }},
	{name: "easeCubicIn", math: cubicIn},
	{name: "easeCubicOut", math: func(t float64) float64 { return easeOut(cubicIn, t) }},
	{name: "easeCubicInOut", math: func(t float64) float64 { return easeInOut(cubicIn, t) }},
	{name: "easePoly", math: func(t float64) float64 { return easeInOut(cubicIn, t) }},
	{name: "easePolyIn", math: cubicIn},
	{name: "easePolyOut", math: func(t float64) float64 { return easeOut(cubicIn, t) }},
	{name: "easePolyInOut", math: func(t float64) float64 { return easeInOut(cubicIn, t) }},
	{name: "easeSin", math: func(t float64) float64 { return easeInOut(sinIn, t) }},
	{name: "easeSinIn", math: sinIn},
	{name: "easeSinOut", math: func(t float64) float64 { return easeOut(sinIn, t) }},
	{name: "easeSinInOut", math: func(t float64) float64 { return easeInOut(sinIn, t) }},
	{name: "easeExp", math: func(t float64) float64 { return easeInOut(expIn, t) }},
	{name: "easeExpIn", math: expIn},
	{name: "easeExpOut", math: func(t float64) float64 { return easeOut(expIn, t) }},
	{name: "easeExpInOut", math: func(t float64) float64 { return easeInOut(expIn, t) }},
	{name: "easeCircle", math: func(t float64) float64 { return easeInOut(circleIn, t) }},
	{name: "easeCircleIn", math: circleIn},
	{name: "easeCircleOut", math: func(t float64) float64 { return easeOut(circleIn, t) }},
	{name: "easeCircleInOut", math: func(t float64) float64 { return easeInOut(circleIn, t) }},
	{name: "easeBounce", math: func(t float64) float64 { return easeOut(bounceIn, t) }},
	{name: "easeBounceIn", math: bounceIn},
	{name: "easeBounceOut", math: func(t float64) float64 { return easeOut(bounceIn, t) }},
	{name: "easeBounceInOut", math: func(t float64) float64 { return easeInOut(bounceIn, t) }},
	{name: "easeBack", math: func(t float64) float64 { return easeInOut(backIn, t) }},
	{name: "easeBackIn", math: backIn},
	{name: "easeBackOut", math: func(t float64) float64 { return easeOut(backIn, t) }},
	{name: "easeBackInOut", math: func(t float64) float64 { return easeInOut(backIn, t) }},
	{name: "easeElastic", math: func(t float64) float64 { return easeOut(elasticIn, t) }},
	{name: "easeElasticIn", math: elasticIn},
	{name: "easeElasticOut", math: func(t float64) float64 { return easeOut(elasticIn, t) }},
	{name: "easeElasticInOut", math: func(t float64) float64 { return easeInOut(elasticIn, t) }},
}

func easeOut(in func(float64) float64, t float64) float64 { return 1 - float64(in(1-t)) }

func easeInOut(in func(float64) float64, t float64) float64 {
	if t <= 0.5 {
		return in(2*t) / 2
	}
	return 1 - float64(in(2-float64(2*t))/2)
}

func quadIn(t float64) float64   { return t * t }
func cubicIn(t float64) float64  { return t * t * t }
func sinIn(t float64) float64    { return 1 - portable.Sin((1-t)*math.Pi/2) }
func circleIn(t float64) float64 { return 1 - math.Sqrt(1-float64(t*t)) }

// expIn doubles ten times, shifted and stretched to run from exactly 0 to 1.
func expIn(t float64) float64 { return (portable.Pow(2, 10*t) - 1) / 1023 }

func backIn(t float64) float64 {
	const overshoot = 1.70158
	return t * t * (float64(overshoot*(t-1)) + t)
}

func elasticIn(t float64) float64 {
	const period = 0.3
	return expIn(t) * portable.Cos((1-t)*2*math.Pi/period)
}

// bounceIn is four parabolas, each a quarter as high as the next. Time is in elevenths, backwards.
func bounceIn(t float64) float64 {
	u := float64(11 * (1 - t))
	centre, halfWidth := 10.5, 0.5
	switch {
	case u < 4:
		centre, halfWidth = 0, 4
	case u < 8:
		centre, halfWidth = 6, 2
	case u < 10:
		centre, halfWidth = 9, 1
	}
	return (float64(halfWidth*halfWidth) - float64((u-centre)*(u-centre))) / 16
}
