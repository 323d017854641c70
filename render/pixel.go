package render

import (
	"encoding/binary"
	"math"
)

// pixel is red, green, blue and alpha from the low byte up, premultiplied.
// All its arithmetic is in integers, and so the same on every machine.
type pixel uint32

func rgba(r, g, b, a uint8) pixel { return pixel(r) | pixel(g)<<8 | pixel(b)<<16 | pixel(a)<<24 }

func (k ink) pixel() pixel { return rgba(k.rgb[0], k.rgb[1], k.rgb[2], 255).fade(toByte(k.alpha)) }

func (p pixel) alpha() uint8 { return uint8(p >> 24) }

// lanes has the low byte of each 16 bits set.
const lanes = 0x00ff00ff00ff00ff

// spread gives each channel 16 bits, so that one multiplication scales all four.
func (p pixel) spread() uint64 { return (uint64(p) | uint64(p)<<24) & lanes }

// gather divides spread channels by 255, rounding, and packs them.
func gather(v uint64) pixel {
	v += 0x0080008000800080
	v = (v + v>>8&lanes) >> 8 & lanes
	return pixel(v | v>>24)
}

// fade scales every channel by a/255.
func (p pixel) fade(a uint8) pixel { return gather(p.spread() * uint64(a)) }

// over lays p on a backdrop.
func (p pixel) over(backdrop pixel) pixel { return p + backdrop.fade(255-p.alpha()) }

// lerp returns the pixel t/255 of the way from p to q.
func (p pixel) lerp(q pixel, t uint8) pixel {
	return gather(p.spread()*uint64(255-t) + q.spread()*uint64(t))
}

// straight returns the colour of p as if it were opaque.
func (p pixel) straight() (r, g, b uint8) {
	a := uint32(p.alpha())
	if a == 255 || a == 0 {
		return uint8(p), uint8(p >> 8), uint8(p >> 16)
	}
	channel := func(c pixel) uint8 { return uint8(min(255, (uint32(uint8(c))*255+a/2)/a)) }
	return channel(p), channel(p >> 8), channel(p >> 16)
}

func (p pixel) triple() triple {
	r, g, b := p.straight()
	return triple{float64(r) / 255, float64(g) / 255, float64(b) / 255}
}

// blended lays p on a backdrop, mixing their colours where both have ink.
func (p pixel) blended(backdrop pixel, mode blendMode) pixel {
	c := mode.mix(backdrop.triple(), p.triple())
	mixed := rgba(toByte(unit(c[0])), toByte(unit(c[1])), toByte(unit(c[2])), 255).fade(p.alpha())
	return p.lerp(mixed, backdrop.alpha()).over(backdrop)
}

// paintRow lays a solid colour on a row, by its coverage.
func paintRow(row []pixel, coverage []uint8, color pixel) {
	row = row[:len(coverage)]
	spread, alpha := color.spread(), uint64(color.alpha())
	// Long runs are skipped or stored eight at a time. Testing each pixel would
	// cost more than it saves, since the edges of small shapes defeat prediction.
	const run = 8
	for len(coverage) > 0 {
		n := min(run, len(coverage))
		switch {
		case n == run && binary.LittleEndian.Uint64(coverage) == 0:
		case n == run && alpha == 255 && binary.LittleEndian.Uint64(coverage) == math.MaxUint64:
			*(*[run]pixel)(row) = [run]pixel{color, color, color, color, color, color, color, color}
		default:
			part := row[:n]
			for i, c := range coverage[:n] {
				covered := (alpha*uint64(c) + 128) * 257 >> 16 // divides by 255
				part[i] = gather(spread*uint64(c) + part[i].spread()*(255-covered))
			}
		}
		row, coverage = row[n:], coverage[n:]
	}
}
