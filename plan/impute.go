package plan

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/reduce"
	"github.com/prism/prism/table"
)

type imputeOp struct{ *dag.Impute }

func (n imputeOp) transform(c *call, in *table.Table) (*table.Table, error) {
	col, colErr := c.Column(in, n.Field)
	key, keyErr := c.Column(in, n.Key)
	groups, groupKeys, groupErr := c.Groups(in, n.GroupBy)
	listed, listErr := n.listedKeys(c, key)
	panels, _, panelErr := c.Groups(in, n.Panels)
	if err := errors.Join(colErr, keyErr, groupErr, listErr, panelErr); err != nil {
		return nil, err
	}
	allKeys := key
	if len(listed) > 0 {
		allKeys = table.Concat(table.ColumnOf(listed...), key)
	}
	keys := group.Rows([]table.Column{allKeys}, allKeys.Len())
	wanted, size := keysOfPanels(keys, len(listed), panels), 0.0
	for _, row := range groups.First {
		size += float64(len(wanted[0]) + len(wanted[1+panels.IDs[row]]))
	}
	if err := c.Reserve(size, len(in.Schema())); err != nil {
		return nil, err
	}

	// Each row of the result takes its key, its group's fields and the rest from rows of their own.
	rest, keyRows, groupRows := identity(in.Len()), identity(allKeys.Len())[len(listed):], identity(in.Len())
	members := groups.Members(nil)
	seenIn := make([]int, keys.Len()) // the last group, from 1, that had the key
	for id, rows := range members {
		for _, row := range rows {
			seenIn[keys.IDs[len(listed)+int(row)]] = id + 1
		}
		for _, k := range slices.Concat(wanted[0], wanted[1+panels.IDs[rows[0]]]) {
			if seenIn[k] != id+1 {
				members[id] = append(members[id], int32(len(rest)))
				rest, keyRows, groupRows = append(rest, -1), append(keyRows, keys.First[k]), append(groupRows, rows[0])
			}
		}
	}
	added := len(rest) - in.Len()
	if added == 0 && n.ByValue() {
		return in, nil
	}

	f := draft.Of(c.need.narrow(in))
	for i := range f.Cols {
		f.Cols[i] = takeOrUndefined(f.Cols[i], rest)
	}
	f.Set(n.Key.Column(), table.Take(allKeys, keyRows))
	for i, by := range n.GroupBy {
		f.Set(by.Column(), table.Take(groupKeys[i], groupRows))
	}
	if n.ByValue() {
		col = table.Concat(col, table.Repeat(n.Value, added))
	} else if col, colErr = n.estimate(c, table.Take(col, rest), members); colErr != nil {
		return nil, colErr
	}
	f.Set(n.Field.Column(), col)
	return f.Finish(len(rest)), nil
}

// keysOfPanels returns the keys that are listed, and then the others of each panel, as first seen.
// Keys numbers the listed ones and then the rows.
func keysOfPanels(keys group.Groups, listed int, panels group.Groups) [][]int32 {
	common, _ := slices.BinarySearch(keys.First, int32(listed))
	wanted, seenIn := [][]int32{identity(common)}, make([]int, keys.Len())
	for id, rows := range panels.Members(nil) {
		var own []int32
		for _, row := range rows {
			if k := keys.IDs[listed+int(row)]; int(k) >= common && seenIn[k] != id+1 {
				own, seenIn[k] = append(own, k), id+1
			}
		}
		wanted = append(wanted, own)
	}
	return wanted
}

// listedKeys returns the keys that the spec asks for. Among times, a number is milliseconds since 1970.
func (n imputeOp) listedKeys(c *call, key table.Column) ([]table.Value, error) {
	listed := slices.Clone(n.KeyVals)
	if n.KeysOf != nil {
		sequence, err := c.side()
		if err != nil {
			return nil, err
		}
		for i := range sequence.Len() {
			listed = append(listed, sequence.Columns()[0].ValueAt(i))
		}
	}
	if key == nil || !key.Kind().IsTime() {
		return listed, nil
	}
	zone := c.x.opts.Zone
	for i, v := range listed {
		ms, ok := calendar.Millis(expr.ToMillis(v, zone))
		switch wall := zone.Wall(ms); {
		case !ok:
		case key.Kind() == table.KindDate && wall%calendar.MsPerDay == 0:
			listed[i] = table.Date(int32(wall / calendar.MsPerDay))
		default:
			listed[i] = table.Timestamp(ms * 1000)
		}
	}
	return listed, nil
}

// estimate replaces each null with a statistic of the rows around it in its group.
func (n imputeOp) estimate(c *call, col table.Column, members [][]int32) (table.Column, error) {
	if !slices.Contains([]string{"mean", "median", "min", "max"}, n.Method) {
		return nil, c.Errorf("there is no impute method %q", n.Method).WithHint(`use "value", "mean", "median", "min" or "max"`)
	}
	frame := cmp.Or(n.Frame, &dag.Frame{From: math.Inf(-1), To: math.Inf(1)})
	if math.IsNaN(frame.From) || math.IsNaN(frame.To) {
		return nil, c.Errorf("the ends of a frame must be numbers").WithHint("use null for an end with no bound")
	}
	xs, values := numeric.Floats(col, c.x.opts.Zone), make([]table.Value, col.Len())
	var sample []float64
	for _, rows := range members {
		var guess table.Value
		last, size := [2]int{-1, -1}, float64(len(rows))
		for i, row := range rows {
			if values[row] = col.ValueAt(int(row)); values[row].Kind() != table.KindNull {
				continue
			}
			from := int(min(max(0, float64(i)+frame.From), size))
			if bounds := [2]int{from, int(min(max(float64(from), float64(i)+frame.To+1), size))}; bounds != last {
				if err := c.ctx.Err(); err != nil {
					return nil, err
				}
				sample = sample[:0]
				for _, other := range rows[bounds[0]:bounds[1]] {
					if x := xs[other]; x == x {
						sample = append(sample, x)
					}
				}
				guess, last = statistic(n.Method, sample), bounds
			}
			values[row] = guess
		}
	}
	return table.ColumnOf(values...), nil
}

func statistic(method string, xs []float64) table.Value {
	switch {
	case len(xs) == 0:
		return table.Undefined()
	case method == "min":
		return table.Float(slices.Min(xs))
	case method == "max":
		return table.Float(slices.Max(xs))
	case method == "median":
		var ranks reduce.Selector
		ranks.Load(xs)
		return table.Float(ranks.Quantile(0.5))
	}
	var sum float64
	for _, x := range xs {
		sum += x
	}
	return table.Float(sum / float64(len(xs)))
}
