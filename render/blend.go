package render

import (
	"math"
	"slices"
)

// blendMode is one of the modes of the W3C's "Compositing and Blending Level 1", which PDF shares.
type blendMode uint8

const (
	blendNormal blendMode = iota
	blendMultiply
	blendScreen
	blendOverlay
	blendDarken
	blendLighten
	blendColorDodge
	blendColorBurn
	blendHardLight
	blendSoftLight
	blendDifference
	blendExclusion
	blendHue
	blendSaturation
	blendColor
	blendLuminosity
)

var blendNames = [...]string{
	"normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn",
	"hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color", "luminosity",
}

// parseBlend returns the mode with a CSS name. As in CSS, any other name means normal.
func parseBlend(name string) blendMode {
	if name == "" {
		return blendNormal
	}
	return blendMode(max(0, slices.Index(blendNames[:], name)))
}

// triple is red, green and blue from 0 to 1, not premultiplied.
type triple [3]float64

// mix returns the colour of source over an opaque backdrop.
func (mode blendMode) mix(backdrop, source triple) triple {
	switch mode {
	case blendHue:
		return source.withSaturation(backdrop.saturation()).withLuminosity(backdrop.luminosity())
	case blendSaturation:
		return backdrop.withSaturation(source.saturation()).withLuminosity(backdrop.luminosity())
	case blendColor:
		return source.withLuminosity(backdrop.luminosity())
	case blendLuminosity:
		return backdrop.withLuminosity(source.luminosity())
	default:
		for i := range source {
			source[i] = mode.mixChannel(backdrop[i], source[i])
		}
		return source
	}
}

func (mode blendMode) mixChannel(b, s float64) float64 {
	switch mode {
	case blendMultiply:
		return float64(b * s)
	case blendScreen:
		return b + s - float64(b*s)
	case blendOverlay:
		return blendHardLight.mixChannel(s, b)
	case blendDarken:
		return min(b, s)
	case blendLighten:
		return max(b, s)
	case blendColorDodge:
		if b == 0 {
			return 0
		}
		return min(1, b/(1-s))
	case blendColorBurn:
		return 1 - blendColorDodge.mixChannel(1-b, 1-s)
	case blendHardLight:
		if s <= 0.5 {
			return float64(b * 2 * s)
		}
		return blendScreen.mixChannel(b, s+s-1)
	case blendSoftLight:
		if s <= 0.5 {
			return b - float64((1-s-s)*b*(1-b))
		}
		lighter := math.Sqrt(b)
		if b <= 0.25 {
			lighter = float64((float64((float64(16*b)-12)*b) + 4) * b)
		}
		return b + float64((s+s-1)*(lighter-b))
	case blendDifference:
		return math.Abs(b - s)
	case blendExclusion:
		return b + s - float64(2*b*s)
	default:
		return s
	}
}

func (c triple) luminosity() float64 {
	return float64(0.3*c[0]) + float64(0.59*c[1]) + float64(0.11*c[2])
}

func (c triple) saturation() float64 { return max(c[0], c[1], c[2]) - min(c[0], c[1], c[2]) }

func (c triple) withSaturation(s float64) triple {
	low, span := min(c[0], c[1], c[2]), c.saturation()
	if span == 0 {
		return triple{}
	}
	return triple{(c[0] - low) * s / span, (c[1] - low) * s / span, (c[2] - low) * s / span}
}

// withLuminosity shifts c, and then draws it towards grey until it is within range.
func (c triple) withLuminosity(l float64) triple {
	old := c.luminosity()
	keep := 1.0
	if low := min(c[0], c[1], c[2]) - old; l+low < 0 {
		keep = -l / low
	}
	if high := max(c[0], c[1], c[2]) - old; l+high > 1 {
		keep = min(keep, (1-l)/high)
	}
	for i := range c {
		c[i] = l + float64((c[i]-old)*keep)
	}
	return c
}
