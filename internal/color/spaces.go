package color

import (
	"math"

	"github.com/prism/prism/internal/portable"
)

// HSL is a hue in degrees, with saturation, lightness and opacity from 0 to 1.
type HSL struct{ H, S, L, A float64 }

// Lab is a CIELAB colour under the D50 illuminant, with L from 0 to 100.
type Lab struct{ L, A, B, Alpha float64 }

// HCL is [Lab] in polar form: hue in degrees, chroma and lightness.
type HCL struct{ H, C, L, A float64 }

// Cubehelix is a colour in the space of D. A. Green, "A colour scheme for the
// display of astronomical intensity images" (2011).
type Cubehelix struct{ H, S, L, A float64 }

const radiansPerDegree = math.Pi / 180

// HSL converts c.
func (c RGB) HSL() HSL {
	r, g, b := c.R/255, c.G/255, c.B/255
	lo, hi := min(r, g, b), max(r, g, b)
	chroma, l := hi-lo, (hi+lo)/2
	if !(chroma > 0) {
		return HSL{math.NaN(), greySaturation(l, 1), l, c.A}
	}
	var sector float64
	switch hi {
	case r:
		if sector = (g - b) / chroma; g < b {
			sector += 6
		}
	case g:
		sector = (b-r)/chroma + 2
	default:
		sector = (r-g)/chroma + 4
	}
	if l < 0.5 {
		return HSL{sector * 60, chroma / (hi + lo), l, c.A}
	}
	return HSL{sector * 60, chroma / (2 - hi - lo), l, c.A}
}

// greySaturation is zero for greys, and undefined for black and white.
func greySaturation(lightness, white float64) float64 {
	if lightness > 0 && lightness < white {
		return 0
	}
	return math.NaN()
}

// RGB converts c, as CSS Color 3 specifies.
func (c HSL) RGB() RGB {
	h, s := math.Mod(c.H, 360), orZero(c.S)
	if math.IsNaN(h) {
		h, s = 0, 0
	}
	hi := c.L + float64(min(c.L, 1-c.L)*s)
	lo := float64(2*c.L) - hi
	channel := func(hue float64) float64 {
		switch {
		case hue < 60:
			return (lo + (hi-lo)*hue/60) * 255
		case hue < 180:
			return hi * 255
		case hue < 240:
			return (lo + (hi-lo)*(240-hue)/60) * 255
		}
		return lo * 255
	}
	h = positiveDegrees(h)
	return RGB{channel(positiveDegrees(h - 240)), channel(h), channel(positiveDegrees(h - 120)), c.A}
}

// The D50 white point, and the lightness below which CIELAB is linear.
const (
	whiteX  = 0.96422
	whiteZ  = 0.82521
	labKnee = 6.0 / 29
)

// Lab converts c. The matrices, here and in the inverse, are Bruce Lindbloom's
// for sRGB adapted to D50.
func (c RGB) Lab() Lab {
	r, g, b := decodeGamma(c.R), decodeGamma(c.G), decodeGamma(c.B)
	y := labCompress(dot(0.2225045, 0.7168786, 0.0606169, r, g, b))
	l := float64(116*y) - 16
	if r == g && g == b {
		return Lab{l, 0, 0, c.A}
	}
	x := labCompress(dot(0.4360747, 0.3850649, 0.1430804, r, g, b) / whiteX)
	z := labCompress(dot(0.0139322, 0.0971045, 0.7141733, r, g, b) / whiteZ)
	return Lab{l, 500 * (x - y), 200 * (y - z), c.A}
}

// RGB converts c.
func (c Lab) RGB() RGB {
	f := (c.L + 16) / 116
	x, y, z := whiteX*labExpand(f+orZero(c.A)/500), labExpand(f), whiteZ*labExpand(f-orZero(c.B)/200)
	return RGB{
		encodeGamma(dot(3.1338561, -1.6168667, -0.4906146, x, y, z)),
		encodeGamma(dot(-0.9787684, 1.9161415, 0.0334540, x, y, z)),
		encodeGamma(dot(0.0719453, -0.2289914, 1.4052427, x, y, z)),
		c.Alpha,
	}
}

func labCompress(t float64) float64 {
	if t > labKnee*labKnee*labKnee {
		return portable.Cbrt(t)
	}
	return t/(3*labKnee*labKnee) + 4.0/29
}

func labExpand(f float64) float64 {
	if f > labKnee {
		return f * f * f
	}
	return 3 * labKnee * labKnee * (f - 4.0/29)
}

func decodeGamma(channel float64) float64 {
	x := channel / 255
	if x <= 0.04045 {
		return x / 12.92
	}
	return portable.Pow((x+0.055)/1.055, 2.4)
}

func encodeGamma(light float64) float64 {
	if light <= 0.0031308 {
		return 255 * (12.92 * light)
	}
	return 255 * (float64(1.055*portable.Pow(light, 1/2.4)) - 0.055)
}

// HCL converts c.
func (c RGB) HCL() HCL {
	lab := c.Lab()
	if lab.A == 0 && lab.B == 0 {
		return HCL{math.NaN(), greySaturation(lab.L, 100), lab.L, c.A}
	}
	return HCL{positiveDegrees(portable.Atan2(lab.B, lab.A) / radiansPerDegree), portable.Hypot(lab.A, lab.B), lab.L, c.A}
}

// RGB converts c.
func (c HCL) RGB() RGB {
	sin, cos := portable.Sincos(c.H * radiansPerDegree)
	return Lab{c.L, cos * c.C, sin * c.C, c.A}.RGB()
}

// Green's two directions of constant brightness in RGB space. The first has
// this much of each channel, and the second has no blue.
const (
	helixR1, helixG1, helixB1 = -0.14861, -0.29227, 1.97294
	helixR2, helixG2          = 1.78277, -0.90649
)

// Cubehelix converts c.
func (c RGB) Cubehelix() Cubehelix {
	// Lightness is the share of c along the normal of the plane of the two directions.
	const (
		normalR = -helixB1 * helixG2
		normalG = helixB1 * helixR2
		normalB = helixR1*helixG2 - helixG1*helixR2
	)
	r, g, b := c.R/255, c.G/255, c.B/255
	if r == g && g == b {
		return Cubehelix{math.NaN(), greySaturation(r, 1), r, c.A}
	}
	l := dot(normalR, normalG, normalB, r, g, b) / (normalR + normalG + normalB)
	u := (b - l) / helixB1
	v := (g - l - float64(helixG1*u)) / helixG2
	return Cubehelix{positiveDegrees(portable.Atan2(v, u)/radiansPerDegree - 120), portable.Hypot(u, v) / (l * (1 - l)), l, c.A}
}

// RGB converts c.
func (c Cubehelix) RGB() RGB {
	sin, cos := portable.Sincos(orZero((c.H + 120) * radiansPerDegree))
	amplitude := orZero(c.S) * c.L * (1 - c.L)
	u, v := amplitude*cos, amplitude*sin
	return RGB{
		255 * dot(1, helixR1, helixR2, c.L, u, v),
		255 * dot(1, helixG1, helixG2, c.L, u, v),
		255 * dot(1, helixB1, 0, c.L, u, v),
		c.A,
	}
}

func positiveDegrees(angle float64) float64 {
	if angle < 0 {
		return angle + 360
	}
	return angle
}

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}
