package raster

import (
	"image"
	"slices"
)

// StripHeight is how many rows are rasterised at a time. A window of that
// height costs least for each pixel.
const StripHeight = 16

// BytesPerColumn is the working space of a Rasterizer for each pixel of its widest window.
const BytesPerColumn = StripHeight * (samples*samples/8 + 4)

// Mask is the coverage of a rectangle of pixels, from 0 to 255.
type Mask struct {
	Rect  image.Rectangle
	pix   []uint8
	spans []span // for each row, the columns of Rect outside which it is clear and pix is stale
}

type span struct{ from, to int }

// include widens s to hold the columns from up to to.
func (s *span) include(from, to int) {
	if s.to == 0 {
		s.from = from
	}
	s.from, s.to = min(s.from, from), max(s.to, to)
}

// Row returns the coverage of row y, starting at column x. The rest of the row is clear.
func (m *Mask) Row(y int) (x int, coverage []uint8) {
	y -= m.Rect.Min.Y
	if y < 0 || y >= len(m.spans) {
		return 0, nil
	}
	s := m.spans[y]
	return m.Rect.Min.X + s.from, m.pix[y*m.Rect.Dx():][s.from:s.to]
}

// At returns the coverage of one pixel.
func (m *Mask) At(x, y int) uint8 {
	from, row := m.Row(y)
	if x < from || x >= from+len(row) {
		return 0
	}
	return row[x-from]
}

// Size returns roughly how many bytes m holds.
func (m *Mask) Size() int { return 80 + len(m.pix) + 16*len(m.spans) }

// Multiply reduces m to the part of it that other covers too.
func (m *Mask) Multiply(other *Mask) {
	for y := m.Rect.Min.Y; y < m.Rect.Max.Y; y++ {
		x, row := m.Row(y)
		for i, c := range row {
			row[i] = uint8((uint32(c)*uint32(other.At(x+i, y)) + 127) / 255)
		}
	}
}

// Add raises m to the coverage of other, within the rows and columns that m spans.
func (m *Mask) Add(other *Mask) {
	for y := m.Rect.Min.Y; y < m.Rect.Max.Y; y++ {
		x, row := m.Row(y)
		for i, c := range row {
			row[i] = max(c, other.At(x+i, y))
		}
	}
}

// Rasterizer holds the working space of one goroutine. The zero value is ready to use.
type Rasterizer struct {
	// Done, once closed, makes Cover return early with an unfinished mask.
	Done <-chan struct{}

	area    accumulator
	sampler sampler
}

// Cover sets dst to the coverage of s inside a window, after moving it right
// and down by dx and dy, which are from 0 to 1.
func (r *Rasterizer) Cover(dst *Mask, s *Shape, dx, dy float64, window image.Rectangle) {
	bounds := s.Bounds()
	bounds.Max = bounds.Max.Add(image.Pt(1, 1))
	dst.Rect = bounds.Intersect(window)
	width, height := dst.Rect.Dx(), dst.Rect.Dy()
	dst.pix = slices.Grow(dst.pix[:0], width*height)[:width*height]
	dst.spans = slices.Grow(dst.spans[:0], height)[:height]
	clear(dst.spans)
	for y := 0; y < height; y += StripHeight {
		rows := min(StripHeight, height-y)
		st := strip{
			left: float64(dst.Rect.Min.X) - dx, top: float64(dst.Rect.Min.Y+y) - dy,
			width: width, spans: dst.spans[y : y+rows],
		}
		st.bottom = st.top + float64(rows)
		r.coverStrip(dst.pix[y*width:], s, st)
	}
}

// strip is a few rows of a mask, placed in the coordinates of a shape.
type strip struct {
	left, top, bottom float64
	width             int
	spans             []span
}

func (r *Rasterizer) coverStrip(pix []uint8, s *Shape, st strip) {
	if s.mode == filled {
		r.area.start(st)
		defer r.area.finish(pix)
	} else {
		r.sampler.start(st, s.travel > denseTravel)
		defer r.sampler.finish(pix)
	}
	for i := range s.runs {
		run := &s.runs[i]
		if run.bottom <= st.top || run.top >= st.bottom {
			continue
		}
		select {
		case <-r.Done:
			return
		default:
		}
		switch s.mode {
		case filled:
			for j := run.from; j < run.to; j++ {
				r.area.edge(s.points[j], s.points[j+1])
			}
		case overlapping:
			r.sampler.convex(s.points[run.from : run.to+1]...)
		case stroked:
			r.sampler.stroke(s.points, run, &s.pen)
		}
	}
}
