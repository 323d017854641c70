package reduce

import (
	"math"
	"unsafe"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/huge"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/table"
)

// Ops lists the operations that a spec may name.
func Ops() []string {
	return []string{
		"argmax", "argmin", "average", "ci0", "ci1", "count", "distinct", "exponential", "exponentialb", "max", "mean", "median", "min",
		"missing", "product", "q1", "q3", "stderr", "stdev", "stdevp", "sum", "valid", "values", "variance", "variancep",
	}
}

// Known reports whether op is an operation.
func Known(op string) bool { return familyOf(op) != unknown }

// Numeric reports whether op sees only the numbers of its input, and not how they were spelt.
func Numeric(op string) bool {
	f := familyOf(op)
	return f != unknown && f != distincts && f != rowLists && f != leastRows && f != greatestRows
}

// family is a set of operations that can share one state.
type family uint8

const (
	unknown family = iota
	counts
	tallies
	sums
	products
	spreads
	leastValues
	greatestValues
	leastRows
	greatestRows
	distincts
	sampleLists
	rowLists
)

func familyOf(op string) family {
	switch op {
	case "count":
		return counts
	case "valid", "missing":
		return tallies
	case "sum", "mean", "average":
		return sums
	case "product":
		return products
	case "variance", "variancep", "stdev", "stdevp", "stderr":
		return spreads
	case "min":
		return leastValues
	case "max":
		return greatestValues
	case "argmin":
		return leastRows
	case "argmax":
		return greatestRows
	case "distinct":
		return distincts
	case "median", "q1", "q3", "ci0", "ci1", "exponential", "exponentialb":
		return sampleLists
	case "values":
		return rowLists
	}
	return unknown
}

func (f family) newState() state {
	switch f {
	case tallies:
		return &tally{}
	case sums:
		return &sum{}
	case products:
		return &product{}
	case spreads:
		return &spread{}
	case leastValues, leastRows:
		return &extreme{sign: 1, wholeRow: f == leastRows}
	case greatestValues, greatestRows:
		return &extreme{sign: -1, wholeRow: f == greatestRows}
	case distincts:
		return &distinct{}
	case sampleLists:
		return &samples{}
	case rowLists:
		return &rowList{}
	default:
		return &count{}
	}
}

// state is what a family of operations remembers of every group.
type state interface {
	grow(groups int)
	add(in *input, ids []int32)
	// merge folds in a state of the same type, whose group i is ids[i] here.
	merge(from state, ids []int32)
	reset()
	bytes() int64
}

// running is a state whose results can be read straight off it.
type running interface {
	state
	column(op string) table.Column
}

// perGroup is the part of a state that keeps one T a group, starting from zero.
type perGroup[T any] struct{ cells []T }

func (p *perGroup[T]) grow(groups int) {
	if n := len(p.cells); groups > n {
		p.cells = huge.Resize(p.cells, groups)
		clear(p.cells[n:])
	}
}

// ready returns the cells, with those of some groups in the cache.
func (p *perGroup[T]) ready(ids []int32) []T {
	if p.bytes() > huge.Cached && len(ids) <= fetchRows {
		huge.Fetch(p.cells, ids)
	}
	return p.cells
}

// fetchRows is the most rows whose cache lines are sure to be still there when they are used.
const fetchRows = huge.Cached / 64

func (p *perGroup[T]) reset() { p.cells = p.cells[:0] }

func (p *perGroup[T]) bytes() int64 {
	var cell T
	return int64(cap(p.cells)) * int64(unsafe.Sizeof(cell))
}

// inRuns guesses whether the rows of each group come together, as in a table that is in time order.
// Each update of a cell in memory then waits for the one before, and it pays to work a run at a time.
func inRuns(ids []int32) bool {
	const sample = 64
	if len(ids) < 2*sample {
		return false
	}
	ids, changes := ids[len(ids)/2:], 0
	for i, id := range ids[1:sample] {
		if id != ids[i] {
			changes++
		}
	}
	return changes <= 2
}

// input is one column of a batch, converted at most once for all the states that read it.
type input struct {
	col    table.Column
	rows   *table.Table
	zone   *calendar.Zone
	reader numeric.Reader
	floats []float64
}

func (in *input) set(col table.Column, rows *table.Table, zone *calendar.Zone) {
	in.col, in.rows, in.zone, in.floats = col, rows, zone, nil
}

// numbers returns the rows as numbers, with NaN for those that are not.
func (in *input) numbers() []float64 {
	if in.floats == nil {
		in.floats = in.reader.Floats(in.col, in.zone)
	}
	return in.floats
}

// words yields the rows that are valid but are not numbers. As in Vega, one makes its group's sum NaN.
func (in *input) words(yield func(int) bool) {
	if !numeric.Textual(in.col) {
		return
	}
	for i, x := range in.numbers() {
		if x != x && valid(in.col.ValueAt(i)) && !yield(i) {
			return
		}
	}
}

func valid(v table.Value) bool {
	return !numeric.Missing(v) && (v.Kind() != table.KindFloat || !math.IsNaN(v.Float()))
}

// floatColumn makes a column of n results, of which those that are not ok are undefined.
func floatColumn(n int, result func(group int) (x float64, ok bool)) table.Column {
	c := &table.FloatColumn{Values: huge.Make[float64](n)}
	for i := range n {
		if x, ok := result(i); ok {
			c.Values[i] = x
		} else {
			c.Nulls.Set(i)
		}
	}
	c.Missing = c.Nulls
	return c
}
