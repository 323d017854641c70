package raster

import "math"

const (
	// samples is how many times a pixel is sampled along each side.
	samples = 16
	// pixelsPerWord is how many pixels of one sample row share a uint64.
	pixelsPerWord = 64 / samples
	// denseTravel is the vertical length, in pixels, past which a stroke is a
	// scribble of steep lines, and a pixel gets 4 sample rows instead of 16.
	denseTravel = 1 << 20
)

// sampler unites convex polygons by setting a bit for each sample inside them.
type sampler struct {
	strip
	bits    [][samples]uint64 // by row, then word, then sample row; all zero between strips
	words   int               // in a row
	shift   uint              // a pixel has 1<<shift sample rows
	corners []point
	// The ends of a polygon on each sample row, in samples.
	lefts, rights [StripHeight * samples]int32
}

func (s *sampler) start(st strip, dense bool) {
	s.strip, s.words, s.shift = st, st.width/pixelsPerWord+1, 4
	if dense {
		s.shift = 2
	}
	if n := StripHeight * s.words; len(s.bits) < n {
		s.bits = make([][samples]uint64, max(n, 2*len(s.bits)))
	}
}

// sampleRow returns the first sample row whose centre is at or below y, within the strip.
func (s *sampler) sampleRow(y float64) int {
	if y <= s.top {
		return 0
	}
	if y >= s.bottom {
		return len(s.spans) << s.shift
	}
	return int(float64((y-s.top)*float64(int(1)<<s.shift)) + 0.5)
}

// convex sets the samples inside a convex polygon.
func (s *sampler) convex(corners ...point) {
	top, bottom := corners[0].Y, corners[0].Y
	for _, c := range corners[1:] {
		if c.Y < top {
			top = c.Y
		} else if c.Y > bottom {
			bottom = c.Y
		}
	}
	first, end := s.sampleRow(top), s.sampleRow(bottom)
	if first >= end {
		return
	}
	for r := first; r < end; r++ {
		s.lefts[r], s.rights[r] = math.MaxInt32, 0
	}
	p := corners[len(corners)-1]
	for _, q := range corners {
		if p.Y < q.Y {
			s.edge(p, q)
		} else if q.Y < p.Y {
			s.edge(q, p)
		}
		p = q
	}
	for r := first; r < end; r++ {
		from, to := uint(s.lefts[r]), uint(s.rights[r])
		if from >= to {
			continue
		}
		to--
		row, within := r>>s.shift, r&(1<<s.shift-1)&(samples-1)
		s.spans[row].include(int(from/samples), int(to/samples)+1)
		words := s.bits[row*s.words:][from/64 : to/64+1]
		set := ^uint64(0) << (from % 64)
		for w := range len(words) - 1 {
			words[w][within] |= set
			set = ^uint64(0)
		}
		words[len(words)-1][within] |= set & (^uint64(0) >> (63 - to%64))
	}
}

// edge widens the sample rows from p down to q to hold the line between them.
func (s *sampler) edge(p, q point) {
	first, end := s.sampleRow(p.Y), s.sampleRow(q.Y)
	if first >= end {
		return
	}
	// In samples, with 16 bits of fraction, and half a sample added so that truncation rounds.
	const one = 1 << 16
	pitch := 1 / float64(int(1)<<s.shift)
	slope := (q.X - p.X) / (q.Y - p.Y)
	y := min(max(s.top+float64((float64(first)+0.5)*pitch), p.Y), q.Y)
	x := int64((p.X-s.left+float64((y-p.Y)*slope))*(samples*one)) + one/2
	var step int64
	if end-first > 1 {
		step = int64(slope * pitch * (samples * one))
	}
	limit := int64(s.width * samples)
	lefts, rights := s.lefts[first:end], s.rights[first:end]
	for r := range lefts {
		at := int32(min(max(x>>16, 0), limit))
		lefts[r], rights[r] = min(lefts[r], at), max(rights[r], at)
		x += step
	}
}

// finish writes the coverage and clears the bits.
func (s *sampler) finish(pix []uint8) {
	for row, sp := range s.spans {
		out := pix[row*s.width:][:sp.to]
		for w := sp.from / pixelsPerWord; w*pixelsPerWord < sp.to; w++ {
			word := &s.bits[row*s.words+w]
			var counts uint64
			for _, v := range word[:1<<s.shift] {
				if v != 0 {
					counts += countEach(v)
				}
			}
			if counts != 0 {
				*word = [samples]uint64{}
				counts <<= 4 - s.shift
			}
			for x := w * pixelsPerWord; x < min((w+1)*pixelsPerWord, sp.to); x++ {
				out[x] = uint8(min(counts&0xffff, 255))
				counts >>= samples
			}
		}
	}
}

// countEach counts the set bits in each 16 of v.
func countEach(v uint64) uint64 {
	v -= v >> 1 & 0x5555555555555555
	v = v&0x3333333333333333 + v>>2&0x3333333333333333
	v = (v + v>>4) & 0x0f0f0f0f0f0f0f0f
	return (v + v>>8) & 0x00ff00ff00ff00ff
}
