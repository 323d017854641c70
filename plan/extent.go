package plan

import (
	"math"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/table"
)

type extentOp struct{ *dag.Extent }

func (n extentOp) partial(c *call) (partial, error) {
	return newSpan(c, n.Field), nil
}

// span is the partial of an Extent.
type span struct {
	c      *call
	field  dag.Field
	reader numeric.Reader
	lo, hi float64
}

func newSpan(c *call, f dag.Field) *span {
	return &span{c: c, field: f, lo: math.Inf(1), hi: math.Inf(-1)}
}

func (s *span) fork() partial { return newSpan(s.c, s.field) }

func (s *span) add(in *table.Table) error {
	col, err := s.c.Column(in, s.field)
	if err == nil {
		s.cover(col)
	}
	return err
}

func (s *span) cover(col table.Column) {
	lo, hi := s.lo, s.hi
	for _, x := range s.reader.Floats(col, s.c.x.opts.Zone) {
		if x < lo {
			lo = x
		}
		if x > hi {
			hi = x
		}
	}
	s.lo, s.hi = lo, hi
}

func (s *span) seal() {}

func (s *span) merge(next partial) error {
	n := next.(*span)
	s.lo, s.hi = min(s.lo, n.lo), max(s.hi, n.hi)
	n.lo, n.hi = math.Inf(1), math.Inf(-1)
	return nil
}

func (s *span) finish() (*result, error) { return s.result(), nil }

func (s *span) result() *result {
	if math.IsInf(s.lo, 0) || math.IsInf(s.hi, 0) {
		s.lo, s.hi = math.NaN(), math.NaN()
	}
	// Adding zero turns -0 into 0, so that it does not matter which came first.
	return &result{table: oneRow([]string{"min", "max"}, s.lo+0, s.hi+0)}
}

// oneRow returns the table of a value.
func oneRow(names []string, numbers ...float64) *table.Table {
	f := draft.Table{Names: names, Cols: make([]table.Column, len(names))}
	for i := range numbers {
		f.Cols[i] = &table.FloatColumn{Values: numbers[i : i+1]}
	}
	return f.Finish(1)
}

// numberIn returns a number of a table made by oneRow.
func numberIn(t *table.Table, column int) float64 { return t.Columns()[column].ValueAt(0).Float() }
