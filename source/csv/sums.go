package csv

import (
	"context"
	"errors"
	"slices"

	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/total"
	"github.com/prism/prism/table"
)

// candidate is a row that may be a total.
type candidate struct {
	total.Row
	columns []int     // in which it has a number other than 0
	numbers []float64 // those
	// towering says that it must be far larger than any other row, which spares a long file with signed numbers a pass.
	towering bool
}

// ruledOut reports whether some of the rows above already show that the row is no total.
func (c *candidate) ruledOut(sums []total.Column) bool {
	failed := 0
	for i, n := range c.numbers {
		if sums[i].Overshoots(n) || c.towering && sums[i].Rivals(n) {
			failed++
		}
	}
	return 2*failed > len(sums)
}

var errNoTotal = errors.New("the last row is no total")

// endsWithSums reports whether the first of some records, which come last first, holds the sums of the file's other rows.
// The records alone rule out nearly every row that does not. For any other it reads the file, until the sums are too large.
func (s *file) endsWithSums(ctx context.Context, records []record) bool {
	const longFile = 16 << 10
	if len(records) < 3 || records[0].used > len(s.names) {
		return false
	}
	var c candidate
	for i := range s.names {
		switch n, ok := s.numberAt(records[0], i); {
		case records[0].cell(i) == "":
			c.Gapped = c.Gapped || records[1].cell(i) != ""
		case !ok:
			c.Labelled = true
		case n != 0:
			c.columns, c.numbers = append(c.columns, i), append(c.numbers, n)
		}
	}
	c.towering = !c.Bare() && s.size-s.start > longFile
	sums := make([]total.Column, len(c.columns))
	for i, at := range c.columns {
		for _, r := range slices.Backward(records) {
			if n, ok := s.numberAt(r, at); ok {
				sums[i].Add(n)
			}
		}
	}
	if len(sums) == 0 || c.ruledOut(sums) {
		return false
	}
	sums, err := s.addUp(ctx, &c)
	if errors.Is(err, source.ErrRestart) {
		sums, err = s.addUp(ctx, &c)
	}
	// A file that cannot be read says so when it is scanned.
	return err == nil && c.Sums(sums)
}

func (r record) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// numberAt reads a cell of a column of numbers.
func (s *file) numberAt(r record, column int) (float64, bool) {
	if s.columns[column].kind == table.KindString {
		return 0, false
	}
	v := s.numbers.value([]byte(r.cell(column)), s.columns[column].style)
	return v.Float(), v.IsNumber()
}

func (s *file) addUp(ctx context.Context, c *candidate) ([]total.Column, error) {
	names := make([]string, len(c.columns))
	for i, at := range c.columns {
		names[i] = s.names[at]
	}
	scan, err := s.Scan(ctx, source.Request{Columns: names, ValuesOnly: names})
	if err != nil {
		return nil, err
	}
	sums := make([]total.Column, len(names))
	for _, split := range scan.Splits {
		err := split(ctx, func(b *source.Batch) error {
			for i, col := range b.Columns {
				for row := range col.Len() {
					if v := col.ValueAt(row); v.IsNumber() {
						sums[i].Add(v.Float())
					}
				}
			}
			if c.ruledOut(sums) {
				return errNoTotal
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sums, nil
}
