package render

import (
	"encoding/binary"
	"math"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/scene"
)

// shader returns the paint at a point of the bitmap.
type shader func(x, y float64) pixel

// rampSize is how many colours a gradient is sampled into.
const rampSize = 1024

// gradientShaders returns the shaders of a brush's fill and stroke, or nil if both
// are solid. The matrix maps the bounds of the painted shape to the bitmap.
func gradientShaders(b *brush, bounds scene.Box, m scene.Matrix) *[2]shader {
	if b.fill.gradient == nil && b.stroke.gradient == nil {
		return nil
	}
	var shaders [2]shader
	for i, k := range [...]ink{b.fill, b.stroke} {
		g, alpha := k.gradient, toByte(k.alpha)
		if g == nil {
			continue
		}
		if g.ramp == nil {
			g.ramp = newRamp(g.stops)
		}
		inverse, ok := invert(g.space(bounds).Then(m))
		shaders[i] = func(x, y float64) pixel {
			if offset, defined := g.offsetAt(inverse.Apply(x, y)); ok && defined {
				return g.ramp[int(float64(unit(offset)*(rampSize-1))+0.5)].fade(alpha)
			}
			return 0
		}
	}
	return &shaders
}

// newRamp blends the stops as SVG does: colour and opacity apart.
func newRamp(stops []stop) *[rampSize]pixel {
	var ramp [rampSize]pixel
	for i := range ramp {
		offset := float64(i) / (rampSize - 1)
		for len(stops) > 2 && stops[1].offset <= offset {
			stops = stops[1:]
		}
		from, to := stops[0], stops[1]
		t := unit((offset - from.offset) / (to.offset - from.offset))
		k := ink{alpha: from.alpha + float64((to.alpha-from.alpha)*t)}
		for c := range k.rgb {
			k.rgb[c] = uint8(math.Round(float64(from.rgb[c]) + float64((float64(to.rgb[c])-float64(from.rgb[c]))*t)))
		}
		ramp[i] = k.pixel()
	}
	return &ramp
}

// pictureShader returns the shader of a picture whose unit square m maps to
// the bitmap, or false if that has no area.
func pictureShader(p *picture, m scene.Matrix, pixelated bool) (shader, bool) {
	inverse, ok := invert(scene.Scaling(1/float64(p.width), 1/float64(p.height)).Then(m))
	if !ok {
		return nil, false
	}
	if pixelated {
		return func(x, y float64) pixel {
			x, y = inverse.Apply(x, y)
			return p.at(int(bounded(x)), int(bounded(y)))
		}, true
	}
	// A picture that is shrunk is sampled several times a pixel, so that every part of it counts.
	const maxSamples = 16
	count := func(dx, dy float64) int { return int(min(maxSamples, math.Ceil(portable.Hypot(dx, dy)-0.01))) }
	across, down := max(1, count(inverse.A, inverse.B)), max(1, count(inverse.C, inverse.D))
	n := uint64(across * down)
	return func(x, y float64) pixel {
		var sum uint64 // 256 samples of 255 fill a lane
		for j := range down {
			for i := range across {
				sum += p.smooth(inverse.Apply(x-0.5+(float64(i)+0.5)/float64(across), y-0.5+(float64(j)+0.5)/float64(down))).spread()
			}
		}
		mean := func(lane int) uint8 { return uint8((sum>>(16*lane)&0xffff + n/2) / n) }
		return rgba(mean(0), mean(2), mean(1), mean(3))
	}, true
}

// at returns a pixel of the picture, or the nearest to it.
func (p *picture) at(x, y int) pixel {
	x, y = min(max(x, 0), p.width-1), min(max(y, 0), p.height-1)
	return pixel(binary.LittleEndian.Uint32(p.pixels.Pix[y*p.pixels.Stride+4*x:]))
}

// smooth interpolates between the four pixels around a point.
func (p *picture) smooth(x, y float64) pixel {
	x, y = bounded(x)-0.5, bounded(y)-0.5
	left, top := math.Floor(x), math.Floor(y)
	i, j, tx, ty := int(left), int(top), uint8((x-left)*255), uint8((y-top)*255)
	return p.at(i, j).lerp(p.at(i+1, j), tx).lerp(p.at(i, j+1).lerp(p.at(i+1, j+1), tx), ty)
}
