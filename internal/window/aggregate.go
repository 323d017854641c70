package window

import (
	"context"
	"math"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/internal/reduce"
	"github.com/prism/prism/table"
)

// Input is what an aggregate operation reads.
type Input struct {
	Column table.Column // nil for "count" and "values"
	Rows   *table.Table // for "argmin", "argmax" and "values"
	Param  float64      // the rate of "exponential" and "exponentialb"
	Zone   *calendar.Zone
	Seed   uint64 // of "ci0" and "ci1"
}

// Aggregate computes over each frame an operation that package reduce knows. It fails only when ctx ends.
func (l *Layout) Aggregate(ctx context.Context, op string, in Input) (table.Column, error) {
	var col table.Column
	switch op {
	case "count":
		col = l.count()
	case "valid", "missing":
		col = l.tally(op, numbersOf(in))
	case "distinct":
		col = l.distinct(in.Column)
	case "values":
		col = l.values(in.Rows)
	case "sum", "mean", "average", "product":
		col = l.total(op, numbersOf(in))
	case "exponential", "exponentialb":
		col = l.decay(op, numbersOf(in).xs, in.Param)
	case "min", "max", "argmin", "argmax":
		col = l.extreme(op, numbersOf(in), in.Rows)
	case "q1":
		col = l.quantile(numbersOf(in).xs, 0.25)
	case "median":
		col = l.quantile(numbersOf(in).xs, 0.5)
	case "q3":
		col = l.quantile(numbersOf(in).xs, 0.75)
	case "ci0", "ci1":
		return l.interval(ctx, op, in)
	default:
		col = l.spread(op, numbersOf(in))
	}
	return col, ctx.Err()
}

// numbers is a column with its rows as numbers.
type numbers struct {
	col   table.Column
	xs    []float64
	words table.NullBitmap // rows that are valid but are not numbers; one makes a sum NaN
}

func numbersOf(in Input) *numbers {
	n := &numbers{col: in.Column, xs: numeric.Floats(in.Column, in.Zone)}
	if numeric.Textual(n.col) {
		for row, x := range n.xs {
			if v := n.col.ValueAt(row); x != x && !numeric.Missing(v) && !v.IsNumber() {
				n.words.Set(row)
			}
		}
	}
	return n
}

func (n *numbers) valid(row int32) bool { return n.xs[row] == n.xs[row] || n.words.Get(int(row)) }

// results is a column of statistics being filled in.
type results struct{ table.FloatColumn }

func (l *Layout) results() *results {
	return &results{table.FloatColumn{Values: make([]float64, len(l.rows))}}
}

// set stores a statistic, or undefined if there were too few values for it.
func (r *results) set(row int32, x float64, ok bool) {
	if ok {
		r.Values[row] = x
	} else {
		r.Nulls.Set(int(row))
	}
}

func (r *results) column() table.Column {
	r.Missing = r.Nulls
	return &r.FloatColumn
}

func (l *Layout) count() table.Column {
	out := make([]int64, len(l.rows))
	for place, s := range l.frames() {
		out[l.rows[place]] = int64(s.hi - s.lo)
	}
	return &table.IntColumn{Values: out}
}

func (l *Layout) tally(op string, in *numbers) table.Column {
	counted := in.valid
	if op == "missing" {
		counted = func(row int32) bool { return !in.valid(row) && numeric.Missing(in.col.ValueAt(int(row))) }
	}
	out, n := make([]int64, len(l.rows)), int64(0)
	track(l, func(row, by int32) {
		if counted(row) {
			n += int64(by)
		}
	}, func(row int32) { out[row] = n })
	return &table.IntColumn{Values: out}
}

func (l *Layout) distinct(col table.Column) table.Column {
	values := group.Rows([]table.Column{col}, col.Len())
	out, held, n := make([]int64, len(l.rows)), make([]int32, values.Len()), int64(0)
	track(l, func(row, by int32) {
		copies := &held[values.IDs[row]]
		if *copies == 0 || *copies+by == 0 {
			n += int64(by)
		}
		*copies += by
	}, func(row int32) { out[row] = n })
	return &table.IntColumn{Values: out}
}

// values gives each row its frame as a list. The lists share their items.
func (l *Layout) values(rows *table.Table) table.Column {
	objects, out := make([]table.Value, len(l.rows)), make([]table.Value, len(l.rows))
	for place, row := range l.rows {
		objects[place] = rows.Row(int(row))
	}
	for place, s := range l.frames() {
		out[l.rows[place]] = table.List(objects[s.lo:s.hi:s.hi]...)
	}
	return &table.AnyColumn{Values: out}
}

func (l *Layout) total(op string, in *numbers) table.Column {
	type total struct{ x, n float64 }
	join := func(a, b total) total { return total{a.x + b.x, a.n + b.n} }
	if op == "product" {
		join = func(a, b total) total {
			if a.n == 0 || b.n == 0 {
				return total{a.x + b.x, a.n + b.n}
			}
			return total{a.x * b.x, a.n + b.n}
		}
	}
	out, mean := l.results(), op == "mean" || op == "average"
	slide(l, func(row int32) total {
		if !in.valid(row) {
			return total{}
		}
		return total{in.xs[row], 1}
	}, join, func(row int32, t total) {
		if mean {
			t.x /= t.n
		}
		out.set(row, t.x, t.n > 0)
	})
	return out.column()
}

// spread joins moments by the pairwise update of Chan, Golub and LeVeque.
func (l *Layout) spread(op string, in *numbers) table.Column {
	type moments struct{ n, mean, squares float64 }
	lost := 1.0 // degrees of freedom
	if op == "variancep" || op == "stdevp" {
		lost = 0
	}
	out, ofMean, root := l.results(), op == "stderr", op != "variance" && op != "variancep"
	slide(l, func(row int32) moments {
		if !in.valid(row) {
			return moments{}
		}
		return moments{1, in.xs[row], 0 * in.xs[row]}
	}, func(a, b moments) moments {
		switch {
		case a.n == 0:
			return b
		case b.n == 0:
			return a
		}
		n, d := a.n+b.n, b.mean-a.mean
		return moments{n, a.mean + d*b.n/n, a.squares + b.squares + d*d*a.n*b.n/n}
	}, func(row int32, m moments) {
		x := m.squares / (m.n - lost)
		if ofMean {
			x /= m.n
		}
		if root {
			x = math.Sqrt(x)
		}
		out.set(row, x, m.n > lost)
	})
	return out.column()
}

// decay weighs each value by the rate, once for every value after it.
func (l *Layout) decay(op string, xs []float64, rate float64) table.Column {
	type series struct {
		sum, fade float64 // fade is the rate to the power of the number of values
		filled    bool
	}
	out, unbiased := l.results(), op == "exponential"
	slide(l, func(row int32) series { return series{xs[row], rate, xs[row] == xs[row]} }, func(a, b series) series {
		switch {
		case !a.filled:
			return b
		case !b.filled:
			return a
		}
		return series{float64(a.sum*b.fade) + b.sum, a.fade * b.fade, true}
	}, func(row int32, s series) {
		x := s.sum * (1 - rate)
		if unbiased {
			x /= 1 - s.fade
		}
		out.set(row, x, s.filled)
	})
	return out.column()
}

// extreme finds the first least or greatest valid value of each frame.
func (l *Layout) extreme(op string, in *numbers, rows *table.Table) table.Column {
	key, winners := order.KeyOf(in.col, op == "max" || op == "argmax"), make([]int32, len(l.rows))
	slide(l, func(row int32) int32 { // counted from 1, so that zero means none
		if !in.valid(row) {
			return 0
		}
		return row + 1
	}, func(a, b int32) int32 {
		if a == 0 || b != 0 && key[b-1] < key[a-1] {
			return b
		}
		return a
	}, func(row, winner int32) { winners[row] = winner - 1 })

	if op == "min" || op == "max" {
		b := table.NewBuilder(in.col.Kind(), len(winners))
		for _, winner := range winners {
			if winner < 0 {
				b.Append(table.Undefined())
			} else {
				b.Append(in.col.ValueAt(int(winner)).Spelled(""))
			}
		}
		return b.Column()
	}
	out, object, last := make([]table.Value, len(winners)), table.Object(nil, nil), int32(-1)
	for _, row := range l.rows {
		switch winner := winners[row]; {
		case winner == last:
		case winner < 0:
			object, last = table.Object(nil, nil), winner
		default:
			object, last = rows.Row(int(winner)), winner
		}
		out[row] = object
	}
	return &table.AnyColumn{Values: out}
}

// interval resamples each frame afresh, since a bootstrap cannot slide.
func (l *Layout) interval(ctx context.Context, op string, in Input) (table.Column, error) {
	config := reduce.Config{Measures: []reduce.Measure{{Op: op}}, Zone: in.Zone, Seed: in.Seed}
	out, placed := l.results(), table.Take(in.Column, l.rows)
	end, last := table.Undefined(), span{}
	for place, s := range l.frames() {
		if s != last {
			end, last = table.Undefined(), s
			if s.lo < s.hi {
				a := reduce.New(config)
				rows := table.NoFields(int(s.hi - s.lo))
				a.Add(nil, []table.Column{table.Slice(placed, int(s.lo), int(s.hi))}, rows)
				cols, err := a.Finish(ctx)
				if err != nil {
					return nil, err
				}
				end = cols[0].ValueAt(0)
			}
		}
		out.set(l.rows[place], end.Float(), !end.IsNull())
	}
	return out.column(), nil
}
