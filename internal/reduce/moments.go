package reduce

import (
	"math"

	"github.com/prism/prism/table"
)

// total is a running result, and the number of valid values in it.
type total struct {
	x float64
	n int64
}

type sum struct{ perGroup[total] }

func (s *sum) add(in *input, ids []int32) {
	cells := s.cells
	for i, x := range in.numbers()[:len(ids)] {
		if x == x {
			c := &cells[ids[i]]
			c.x += x
			c.n++
		}
	}
	for i := range in.words {
		cells[ids[i]] = total{math.NaN(), cells[ids[i]].n + 1}
	}
}

func (s *sum) merge(from state, ids []int32) {
	cells := s.cells
	for i, t := range from.(*sum).cells {
		c := &cells[ids[i]]
		c.x += t.x
		c.n += t.n
	}
}

func (s *sum) column(op string) table.Column {
	mean := op != "sum"
	return floatColumn(len(s.cells), func(i int) (float64, bool) {
		c := s.cells[i]
		if mean {
			c.x /= float64(c.n)
		}
		return c.x, c.n > 0
	})
}

type product struct{ perGroup[total] }

func (t *total) multiply(by total) {
	switch {
	case t.n == 0:
		*t = by
	case by.n > 0:
		t.x *= by.x
		t.n += by.n
	}
}

func (s *product) add(in *input, ids []int32) {
	for i, x := range in.numbers() {
		if x == x {
			s.cells[ids[i]].multiply(total{x, 1})
		}
	}
	for i := range in.words {
		s.cells[ids[i]].multiply(total{math.NaN(), 1})
	}
}

func (s *product) merge(from state, ids []int32) {
	for i, t := range from.(*product).cells {
		s.cells[ids[i]].multiply(t)
	}
}

func (s *product) column(string) table.Column {
	return floatColumn(len(s.cells), func(i int) (float64, bool) { return s.cells[i].x, s.cells[i].n > 0 })
}

// moments are a count, a mean and the sum of squared distances from it.
type moments struct{ n, mean, squares float64 }

// add is Welford's update.
func (m *moments) add(x float64) {
	m.n++
	d := x - m.mean
	m.mean += d / m.n
	m.squares += float64(d * (x - m.mean))
}

// merge is the pairwise update of Chan, Golub and LeVeque.
func (m *moments) merge(o moments) {
	switch {
	case m.n == 0:
		*m = o
	case o.n > 0:
		n, d := m.n+o.n, o.mean-m.mean
		m.squares += o.squares + d*d*m.n*o.n/n
		m.mean += d * o.n / n
		m.n = n
	}
}

type spread struct{ perGroup[moments] }

func (s *spread) add(in *input, ids []int32) {
	for i, x := range in.numbers() {
		if x == x {
			s.cells[ids[i]].add(x)
		}
	}
	for i := range in.words {
		s.cells[ids[i]].add(math.NaN())
	}
}

func (s *spread) merge(from state, ids []int32) {
	for i, m := range from.(*spread).cells {
		s.cells[ids[i]].merge(m)
	}
}

func (s *spread) column(op string) table.Column {
	return floatColumn(len(s.cells), func(i int) (float64, bool) {
		m := s.cells[i]
		squares := max(0, m.squares)
		switch op {
		case "variancep":
			return squares / m.n, m.n > 0
		case "stdevp":
			return math.Sqrt(squares / m.n), m.n > 0
		case "variance":
			return squares / (m.n - 1), m.n > 1
		case "stdev":
			return math.Sqrt(squares / (m.n - 1)), m.n > 1
		}
		return math.Sqrt(squares / (m.n * (m.n - 1))), m.n > 1
	})
}
