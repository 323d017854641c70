package raster

// fraction is the fixed-point unit of the accumulator: a pixel's side.
const fraction = 256

// accumulator measures the signed area that a polygon covers in each pixel.
// An edge adds its height to the cells that it crosses, shared by where it
// crosses them; a running sum along a row is then the coverage. The cells are
// integers, so a closed contour cancels exactly.
type accumulator struct {
	strip
	cells []int32 // rows of width+2, all zero between strips
}

func (a *accumulator) start(st strip) {
	a.strip = st
	if n := StripHeight * (st.width + 2); len(a.cells) < n {
		a.cells = make([]int32, max(n, 2*len(a.cells)))
	}
}

func (a *accumulator) edge(p, q point) {
	sign := int32(1)
	if p.Y > q.Y {
		p, q, sign = q, p, -1
	}
	if q.Y <= a.top || p.Y >= a.bottom || p.Y == q.Y {
		return
	}
	slope := (q.X - p.X) / (q.Y - p.Y)
	x0, x1 := p.X-a.left, q.X-a.left
	if p.Y < a.top {
		x0 += float64((a.top - p.Y) * slope)
	}
	if q.Y > a.bottom {
		x1 -= float64((q.Y - a.bottom) * slope)
	}
	y0 := int32(float64((max(p.Y, a.top)-a.top)*fraction) + 0.5)
	y1 := int32(float64((min(q.Y, a.bottom)-a.top)*fraction) + 0.5)
	step := (x1 - x0) / float64(y1-y0)
	for y, x := y0, x0; y < y1; {
		next := min(y1, (y/fraction+1)*fraction)
		nextX := x0 + float64(float64(next-y0)*step)
		a.cross(int(y/fraction), min(x, nextX), max(x, nextX), sign*(next-y))
		y, x = next, nextX
	}
}

// cross adds an edge of a signed height that spans x0 to x1 within one row.
func (a *accumulator) cross(row int, x0, x1 float64, height int32) {
	cells := a.cells[row*(a.width+2):][:a.width+2]
	right := float64(a.width)
	from, to := min(max(x0, 0), right), min(max(x1, 0), right)
	a.spans[row].include(int(from), int(to)+2)
	deposit := func(cell int, x float64, h int32) {
		after := h * int32((float64(x)-float64(cell))*fraction)
		cells[cell] += h*fraction - after
		cells[cell+1] += after
	}
	if from == to || x0 == from && x1 == to && int(from) == int(to) {
		deposit(int(from), (from+to)/2, height)
		return
	}
	// What lies left of the strip covers all of its first column; what lies right of it, none.
	perPixel := float64(height) / (x1 - x0)
	done := int32((from - x0) * perPixel)
	deposit(0, 0, done)
	for cell, x := int(from), from; x < to; cell++ {
		next := min(float64(cell+1), to)
		total := int32((next - x0) * perPixel)
		deposit(cell, (x+next)/2, total-done)
		x, done = next, total
	}
	deposit(int(to), to, height-done)
}

// finish writes the coverage and clears the cells.
func (a *accumulator) finish(pix []uint8) {
	for row := range a.spans {
		s := &a.spans[row]
		cells := a.cells[row*(a.width+2):][s.from:s.to]
		s.to = min(s.to, a.width)
		out := pix[row*a.width:][s.from:s.to]
		var sum int32
		var coverage uint8
		for i, cell := range cells[:len(out)] {
			if cell != 0 {
				sum += cell
				coverage = uint8((min(max(sum, -sum), fraction*fraction)*255 + fraction*fraction/2) / (fraction * fraction))
			}
			out[i] = coverage
		}
		clear(cells)
	}
}
