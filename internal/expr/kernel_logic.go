package expr

import (
	"slices"

	"github.com/prism/prism/table"
)

func (ev *Evaluator) notKernel(n *node) vector {
	in := ev.truth(n.kids[0])
	out, result := n.boolResult()
	for i, b := range in {
		out[i] = !b
	}
	return result
}

// logicKernel gives the truth of && or ||.
func (ev *Evaluator) logicKernel(n *node) (vector, bool) {
	x := ev.truth(n.kids[0])
	if !slices.Contains(x, n.op == OpAnd) {
		return n.combine(n.op, x, x), true // no row reaches the second operand, as is common in sorted data
	}
	return n.combine(n.op, x, ev.truth(n.kids[1])), true
}

func (n *node) combine(op Op, x, y []bool) vector {
	out, result := n.boolResult()
	x, y = x[:len(out)], y[:len(out)]
	if op == OpAnd {
		for i := range out {
			a, b := x[i], y[i] // both loaded first, so that && needs no branch
			out[i] = a && b
		}
	} else {
		for i := range out {
			a, b := x[i], y[i]
			out[i] = a || b
		}
	}
	return result
}

// choiceKernel gives the value of ?:, && or ||, each of which picks one of two operands for a row.
func (ev *Evaluator) choiceKernel(n *node) (vector, bool) {
	var test []bool
	var yes, no vector
	then, otherwise := n.kids[len(n.kids)-2], n.kids[len(n.kids)-1]
	if n.op == OpIf {
		test, yes, no = ev.truth(n.kids[0]), ev.vector(then), ev.vector(otherwise)
	} else {
		yes, no = ev.vector(then), ev.vector(otherwise)
		test = then.truthOf(yes)
		if plainBools(yes) && plainBools(no) {
			return n.combine(n.op, test, otherwise.truthOf(no)), true
		}
		if n.op == OpAnd {
			then, otherwise, yes, no = otherwise, then, no, yes
		}
	}
	if plainFloats(yes) && plainFloats(no) {
		return n.chooseFloats(test, yes, no, then.numbers(yes), otherwise.numbers(no)), true
	}
	if a, ok := codedText(yes); ok {
		if b, ok := codedText(no); ok {
			return n.chooseText(test, a, b), true
		}
	}
	return ev.eachRow(n, func(i int) table.Value {
		if test[i] {
			return yes.at(i)
		}
		return no.at(i)
	}), true
}

func plainBools(v vector) bool { return v.kind() == table.KindBool && len(v.nulls()) == 0 }

// plainFloats reports whether a Float column can hold v with nothing lost.
func plainFloats(v vector) bool {
	const exact = 1 << 53
	switch c := v.column.(type) {
	case nil:
		return v.kind() == table.KindFloat && v.value.Spelling() == "" || v.value.IsNull() && !v.value.IsBlank()
	case *table.FloatColumn:
		return c.Spellings == nil && (!c.Blanks || len(c.Nulls) == 0)
	case *table.IntColumn:
		for _, x := range c.Values {
			if x > exact || x < -exact {
				return false
			}
		}
		return c.Spellings == nil && (!c.Blanks || len(c.Nulls) == 0)
	}
	return false
}

func (n *node) chooseFloats(test []bool, yes, no vector, x, y []float64) vector {
	out, result := n.floatResult()
	for i, t := range test {
		pair := [2]float64{y[i], x[i]}
		pick := 0
		if t {
			pick = 1
		}
		out[i] = pair[pick]
	}
	c := &n.buffers().floats
	for side, v := range [2]vector{yes, no} {
		mark := func(i int) bool {
			if test[i] == (side == 0) {
				c.Nulls.Set(i)
				if v.at(i).IsUndefined() {
					c.Missing.Set(i)
				}
			}
			return true
		}
		if v.column != nil || !v.value.IsNull() {
			v.nulls().All(mark)
			continue
		}
		for i := range test {
			mark(i)
		}
	}
	return result
}

// codedText returns a constant string, or a column with a short dictionary and no nulls.
// The constant has no codes.
func codedText(v vector) (table.StringColumn, bool) {
	const short = 256
	if c, ok := v.column.(*table.StringColumn); ok {
		return *c, c.Codes != nil && len(c.Nulls) == 0 && len(c.Values) <= short
	}
	return table.StringColumn{Values: []string{v.value.Str()}}, v.kind() == table.KindString
}

// chooseText joins the two dictionaries, so that a chain of ?: that names categories stays coded.
func (n *node) chooseText(test []bool, yes, no table.StringColumn) vector {
	d := &n.buffers().dict
	d.join(yes.Values, no.Values)
	codes, shift := sized(&d.codes, len(test)), int32(len(yes.Values))
	for i, t := range test {
		pair := [2]int32{shift, 0}
		if no.Codes != nil {
			pair[0] += no.Codes[i]
		}
		if yes.Codes != nil {
			pair[1] = yes.Codes[i]
		}
		pick := 0
		if t {
			pick = 1
		}
		codes[i] = pair[pick]
	}
	return vector{column: &table.StringColumn{Values: d.joined, Codes: codes}}
}
