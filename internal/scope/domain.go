package scope

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// member is one value of a discrete domain.
type member struct {
	value, key table.Value
	row        int32 // where its part first has it
}

// firstRows returns the row at which each value first occurs. It gives up soon after there are too many.
func firstRows(values table.Column, lim limits.Limits, at diag.Pointer) (first []int32, err error) {
	const batch, all = 1 << 18, "the distinct values"
	if values.Len() <= batch {
		first = group.Rows([]table.Column{table.Concrete(values)}, values.Len()).First
		return first, lim.Check(limits.Domain, float64(len(first)), at, all)
	}
	var index group.Index
	for from := 0; from < values.Len() && err == nil; from += batch {
		to, what := min(from+batch, values.Len()), all
		for _, row := range index.Add([]table.Column{table.Slice(values, from, to)}, to-from).First {
			first = append(first, int32(from)+row)
		}
		if to < values.Len() {
			what = fmt.Sprintf("the distinct values of the first %d rows", to)
		}
		err = lim.Check(limits.Domain, float64(len(first)), at, what)
	}
	return first, err
}

// distinct returns the values of a discrete domain in order, and for each the row at which its part first has it.
func (p *Panel) distinct(d view.Domain, at diag.Pointer) ([]table.Value, []int32) {
	var members []member
	var seen map[string]int // only a union needs it
	if len(d.Parts) > 1 {
		seen = map[string]int{}
	}
	for _, part := range d.Parts {
		values, keys := p.partColumns(part)
		if values == nil {
			continue
		}
		first, err := firstRows(values, p.opts.Limits, at)
		if p.Fail(err, at) {
			return nil, nil
		}
		members = slices.Grow(members, len(first))
		for _, row := range first {
			m := member{value: values.ValueAt(int(row)), row: row}
			if keys != nil {
				m.key = keys.ValueAt(int(row))
			}
			if seen != nil {
				text := p.keyText(m.value)
				if i, ok := seen[text]; ok {
					members[i].key = p.combine(d.Combine, members[i].key, m.key)
					continue
				}
				seen[text] = len(members)
			}
			members = append(members, m)
		}
	}
	p.sortMembers(members, d, at)
	values, rows := make([]table.Value, len(members)), make([]int32, len(members))
	for i, m := range members {
		values[i], rows[i] = m.value, m.row
	}
	return values, rows
}

// keyText returns the text by which a value is the same as another, as in Vega: 1 is "1", and a day is its midnight.
func (p *Panel) keyText(v table.Value) string {
	switch {
	case v.Kind().IsTime():
		return table.Float(expr.ToNumber(v, p.chart.Zone)).String()
	case v.IsUndefined():
		return "\x00undefined"
	case v.IsNull() && !v.IsBlank():
		return "\x00null"
	}
	return v.String()
}

func (p *Panel) combine(op string, a, b table.Value) table.Value {
	switch {
	case a.IsNull():
		return b
	case b.IsNull():
		return a
	case op == "count":
		return table.Float(a.Float() + b.Float())
	case (expr.Ascending(b, a, p.chart.Zone) < 0) == (op == "min"):
		return b
	}
	return a
}

func (p *Panel) sortMembers(members []member, d view.Domain, at diag.Pointer) {
	switch d.Order {
	case view.AsSeen:
		return
	case view.ByValue:
		for i := range members {
			members[i].key = members[i].value
		}
	case view.ByList:
		places := make(map[string]int, len(d.List))
		for i, v := range slices.Backward(d.List) {
			places[p.keyText(v)] = i + 1
		}
		for i, m := range members {
			members[i].key = table.Int(int64(cmp.Or(places[p.keyText(m.value)], len(d.List)+1)))
		}
		listed := func(m member) bool { return m.key.Int() <= int64(len(d.List)) }
		// A panel with a scale of its own may well lack every listed value.
		if p.depth == 0 && len(members) > 1 && len(d.List) > 0 && !slices.ContainsFunc(members, listed) {
			p.Report(diag.Warnf(diag.CompileSortDropped, at, "the sort lists none of the data's values, such as %s", members[0].value.AppendJSON(nil)).
				WithHint("spell the values as the data does"))
		}
	case view.ByKey:
	}
	slices.SortStableFunc(members, func(a, b member) int {
		if d.Descending {
			a, b = b, a
		}
		return expr.Ascending(a.key, b.key, p.chart.Zone)
	})
}
