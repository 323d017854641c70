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
	cells := s.ready(ids)
	if xs := in.numbers()[:len(ids)]; inRuns(ids) {
		for from := 0; from < len(ids); {
			id, c := ids[from], cells[ids[from]]
			for ; from < len(ids) && ids[from] == id; from++ {
				if x := xs[from]; x == x {
					c.x += x
					c.n++
				}
			}
			cells[id] = c
		}
	} else {
		for i, x := range xs {
			if x == x {
				c := &cells[ids[i]]
				c.x += x
				c.n++
			}
		}
	}
	for i := range in.words {
		cells[ids[i]] = total{math.NaN(), cells[ids[i]].n + 1}
	}
}

func (s *sum) merge(from state, ids []int32) {
	cells := s.ready(ids)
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

// moments are a count, with the sums of the distances from a pivot and of their
// squares. The pivot is one of the values, or their mean, so the squares do not
// swamp the variance; and unlike a running mean it takes no division a row.
type moments struct{ n, pivot, sum, squares float64 }

func (m *moments) add(x float64) {
	if m.n == 0 {
		m.pivot = x
	}
	d := x - m.pivot
	m.n++
	m.sum += d
	m.squares += float64(d * d)
}

// centered returns the same moments about their mean.
func (m moments) centered() moments {
	return moments{m.n, m.pivot + m.sum/m.n, 0, max(0, m.squares-m.sum*m.sum/m.n)}
}

// merge is the pairwise update of Chan, Golub and LeVeque.
func (m *moments) merge(o moments) {
	switch {
	case m.n == 0:
		*m = o
	case o.n > 0:
		a, b := m.centered(), o.centered()
		n, d := a.n+b.n, b.pivot-a.pivot
		*m = moments{n, a.pivot + d*b.n/n, 0, a.squares + b.squares + d*d*a.n*b.n/n}
	}
}

type spread struct{ perGroup[moments] }

func (s *spread) add(in *input, ids []int32) {
	cells := s.ready(ids)
	for i, x := range in.numbers() {
		if x == x {
			cells[ids[i]].add(x)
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
		m := s.cells[i].centered()
		squares := m.squares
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
