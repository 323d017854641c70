// Package color reads CSS colours, converts and blends them, and holds the
// named colour schemes.
//
// Text goes in and an [RGB] comes out, which prints as Vega prints it. In every
// colour space a channel that has no meaning, such as the hue of grey or the
// red of "transparent", is NaN; a blend takes it from the other end.
package color

import (
	"math"
	"strconv"

	"github.com/prism/prism/internal/portable"
)

// RGB is an sRGB colour. R, G and B run from 0 to 255 and A from 0 to 1, but
// are neither rounded nor clamped until the colour is printed.
type RGB struct{ R, G, B, A float64 }

// Invalid returns the colour of text that is not a colour. It prints as black.
func Invalid() RGB {
	nan := math.NaN()
	return RGB{nan, nan, nan, nan}
}

// Bytes returns the channels as they are drawn, with the opacity from 0 to 1.
func (c RGB) Bytes() (r, g, b uint8, opacity float64) {
	opacity = 1
	if !math.IsNaN(c.A) {
		opacity = max(0, min(1, c.A))
	}
	return channelByte(c.R), channelByte(c.G), channelByte(c.B), opacity
}

func channelByte(x float64) uint8 {
	switch {
	case x >= 255:
		return 255
	case x >= 0.5:
		return uint8(x + 0.5)
	}
	return 0
}

// String returns "rgb(70, 130, 180)", or "rgba(70, 130, 180, 0.5)".
func (c RGB) String() string {
	r, g, b, opacity := c.Bytes()
	out := make([]byte, 0, 48)
	if opacity == 1 {
		out = append(out, "rgb("...)
	} else {
		out = append(out, "rgba("...)
	}
	out = append(strconv.AppendUint(out, uint64(r), 10), ", "...)
	out = append(strconv.AppendUint(out, uint64(g), 10), ", "...)
	out = strconv.AppendUint(out, uint64(b), 10)
	if opacity != 1 {
		out = strconv.AppendFloat(append(out, ", "...), opacity, 'f', -1, 64)
	}
	return string(append(out, ')'))
}

// Hex returns "#4682b4", leaving out the opacity.
func (c RGB) Hex() string {
	const digits = "0123456789abcdef"
	r, g, b, _ := c.Bytes()
	return string([]byte{'#', digits[r>>4], digits[r&15], digits[g>>4], digits[g&15], digits[b>>4], digits[b&15]})
}

// Luminance returns the relative luminance that WCAG 2.0 defines, from 0 to 1.
func (c RGB) Luminance() float64 {
	light := func(channel float64) float64 {
		x := channel / 255
		if x <= 0.03928 {
			return x / 12.92
		}
		return portable.Pow((x+0.055)/1.055, 2.4)
	}
	return dot(0.2126, 0.7152, 0.0722, light(c.R), light(c.G), light(c.B))
}

// Contrast returns the contrast ratio that WCAG 2.0 defines, from 1 to 21.
func Contrast(a, b RGB) float64 {
	la, lb := a.Luminance(), b.Luminance()
	return (max(la, lb) + 0.05) / (min(la, lb) + 0.05)
}

// dot returns ax + by + cz without fused multiply-adds.
func dot(a, b, c, x, y, z float64) float64 {
	return float64(a*x) + float64(b*y) + float64(c*z)
}
