package csv

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// sum follows one column, to see whether its last number is the sum of the others.
type sum struct {
	// most is the larger size that the last row's cell may stand for, with either decimal mark.
	most        float64
	total, last float64
	count       int
	negative    bool
}

// slack is the share by which a total may differ from the sum, since a spreadsheet saves both rounded.
const slack = 1e-3

func (s *sum) add(col table.Column) {
	for i := range col.Len() {
		if v := col.ValueAt(i); v.IsNumber() {
			s.total, s.last, s.count, s.negative = s.total+v.Float(), v.Float(), s.count+1, s.negative || v.Float() < 0
		}
	}
}

// overshot reports whether the rows so far exceed the total, in a column that has only grown.
func (s *sum) overshot() bool {
	return !s.negative && s.total-s.last > (1+slack)*s.most
}

func (s *sum) holds() bool {
	return s.count > 2 && s.last != 0 && math.Abs(s.total-s.last-s.last) <= slack*math.Abs(s.last)
}

var errNoTotal = errors.New("the last row is no total")

// endsWithSums reports whether the first of some records, which come last first, is a total with no label: it has only numbers,
// lacks a cell that the row above has, and at least half of its numbers are the sums of their columns. The others may be rates or means.
// It reads the file only for a row of that shape, and stops once the sums are too large.
func (s *file) endsWithSums(ctx context.Context, records []record) bool {
	if len(records) < 3 || len(records[0].cells) > len(s.names) {
		return false
	}
	var columns []string
	var sums []sum
	unlabelled := false
	for i, cell := range records[0].cells {
		point, isPoint := parseNumber([]byte(cell), pointStyle)
		comma, isComma := parseNumber([]byte(cell), commaStyle)
		switch above := records[1].cells; {
		case isPoint || isComma:
			columns, sums = append(columns, s.names[i]), append(sums, sum{most: max(math.Abs(point.float), math.Abs(comma.float))})
		case cell != "":
			return false
		case i < len(above) && above[i] != "":
			unlabelled = true
		}
	}
	if !unlabelled || len(sums) == 0 {
		return false
	}
	added, err := s.addUp(ctx, columns, sums)
	if errors.Is(err, source.ErrRestart) {
		added, err = s.addUp(ctx, columns, sums)
	}
	// A file that cannot be read says so when it is scanned.
	return err == nil && 2*countSums(added, (*sum).holds) >= len(added)
}

func (s *file) addUp(ctx context.Context, columns []string, empty []sum) ([]sum, error) {
	scan, err := s.Scan(ctx, source.Request{Columns: columns, ValuesOnly: columns})
	if err != nil {
		return nil, err
	}
	sums := slices.Clone(empty)
	for _, split := range scan.Splits {
		err := split(ctx, func(b *source.Batch) error {
			for i, col := range b.Columns {
				sums[i].add(col)
			}
			if 2*countSums(sums, (*sum).overshot) > len(sums) {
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

func countSums(sums []sum, test func(*sum) bool) (n int) {
	for i := range sums {
		if test(&sums[i]) {
			n++
		}
	}
	return n
}
