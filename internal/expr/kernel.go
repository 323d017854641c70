package expr

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/table"
)

// vector is the value of a node in every row of a chunk: a column or, if that is nil, one constant.
type vector struct {
	column table.Column
	value  table.Value
}

func (v vector) at(i int) table.Value {
	if v.column == nil {
		return v.value
	}
	return v.column.ValueAt(i)
}

func (v vector) kind() table.Kind {
	if v.column == nil {
		return v.value.Kind()
	}
	return v.column.Kind()
}

func (v vector) nulls() table.NullBitmap {
	if v.column == nil {
		return nil
	}
	return table.Nulls(v.column)
}

// numeric reports whether v is numbers, times, booleans or nulls, none of which joins as text.
func (v vector) numeric() bool { return v.kind() != table.KindString && v.kind() < table.KindAny }

func (v vector) expand(rows int) table.Column {
	if v.column == nil {
		return table.Repeat(v.value, rows)
	}
	return v.column
}

// kernel holds a node's buffers.
type kernel struct {
	floats table.FloatColumn // the result
	bools  table.BoolColumn  // the result
	number []float64         // the result as its reader's operand
	truth  []bool            // likewise
	spare  []bool

	byRows bool // a branch had a fault on speculation, so this node no longer tries
	dict   dictionary
	floor  *calendar.Floorer
}

func (n *node) buffers() *kernel {
	if n.kernel == nil {
		n.kernel = &kernel{}
	}
	return n.kernel
}

func sized[T any](buf *[]T, n int) []T {
	*buf = slices.Grow((*buf)[:0], n)[:n]
	return *buf
}

func filled[T any](buf *[]T, n int, v T) []T {
	out := sized(buf, n)
	for i := range out {
		out[i] = v
	}
	return out
}

func (n *node) floatResult() ([]float64, vector) {
	c := &n.buffers().floats
	c.Nulls, c.Missing = c.Nulls[:0], c.Missing[:0]
	return sized(&c.Values, n.ev.rows), vector{column: c}
}

func (n *node) boolResult() ([]bool, vector) {
	c := &n.buffers().bools
	return sized(&c.Values, n.ev.rows), vector{column: c}
}

// vector evaluates n for the whole chunk: by a kernel if one fits its operands, and otherwise by rows.
func (ev *Evaluator) vector(n *node) vector {
	switch {
	case ev.rows == 0:
		return vector{column: &table.AnyColumn{}}
	case !n.perRow:
		return vector{value: ev.eval(n)}
	case n.op == OpField && n.column == nil:
		return vector{value: table.Undefined()}
	case n.op == OpField && n.steps == nil:
		return vector{column: n.column}
	case ev.nodes > maxKernelNodes || n.buffers().byRows:
		return ev.byRows(n)
	}
	if v, ok := ev.byDictionary(n); ok {
		return v
	}
	var v vector
	var ok bool
	switch {
	case n.op == OpCall:
		v, ok = ev.callKernel(n)
	case n.op == OpIf || n.op == OpAnd || n.op == OpOr:
		v, ok = ev.speculate(n, (*Evaluator).choiceKernel)
	case n.op == OpNot:
		v, ok = ev.notKernel(n), true
	case n.op.Compares():
		v, ok = ev.compareKernel(n), true
	case n.op > OpNot && n.op != OpIn:
		v, ok = ev.arithmeticKernel(n), true
	}
	if !ok {
		return ev.byRows(n)
	}
	return v
}

// speculate runs a kernel that evaluates operands for rows which would not have reached them.
// If that goes wrong it takes the faults back, so that only those which matter are found again.
func (ev *Evaluator) speculate(n *node, run func(*Evaluator, *node) (vector, bool)) (vector, bool) {
	faults, warnings, err, made := ev.faults, len(ev.warnings), ev.err, ev.made
	v, ok := run(ev, n)
	if ev.faults == faults {
		return v, ok
	}
	ev.faults, ev.warnings, ev.err, ev.made = faults, ev.warnings[:warnings], err, made
	n.buffers().byRows = true
	return vector{}, false
}

// eachRow builds the column of n a row at a time.
func (ev *Evaluator) eachRow(n *node, value func(i int) table.Value) vector {
	builder := table.NewBuilder(table.KindNull, ev.rows)
	var fragile map[int]table.Value
	for ev.row = 0; ev.row < ev.rows; ev.row++ {
		if ev.err != nil || ev.row%256 == 255 && ev.stopped() {
			return vector{}
		}
		v := value(ev.row)
		if n != ev.root && (v.IsBlank() || v.Kind() == table.KindInt && math.Abs(v.Float()) >= 1<<53) {
			if fragile == nil {
				fragile = map[int]table.Value{}
			}
			fragile[ev.row] = v
		}
		builder.Append(v)
	}
	c := builder.Column()
	if fragile == nil {
		return vector{column: c}
	}
	// A typed column may turn an empty cell into null, or round a long integer,
	// and the operation that reads this one could tell.
	values := make([]table.Value, ev.rows)
	for i := range values {
		values[i] = c.ValueAt(i)
	}
	for i, v := range fragile {
		values[i] = v
	}
	return vector{column: &table.AnyColumn{Values: values}}
}

// byRows evaluates n and all below it for each row in turn.
func (ev *Evaluator) byRows(n *node) vector {
	return ev.eachRow(n, func(int) table.Value { return ev.eval(n) })
}

// truth returns whether n is truthy in each row. The caller must not change it.
func (ev *Evaluator) truth(n *node) []bool {
	// Only the truth of the operands matters here, so their kinds need not agree.
	if (n.op == OpAnd || n.op == OpOr) && n.perRow && ev.nodes <= maxKernelNodes && !n.buffers().byRows {
		v, ok := ev.byDictionary(n)
		if !ok {
			v, ok = ev.speculate(n, (*Evaluator).logicKernel)
		}
		if ok {
			return n.truthOf(v)
		}
	}
	return n.truthOf(ev.vector(n))
}

// truthOf converts v, which is the value of n.
func (n *node) truthOf(v vector) []bool {
	if c, ok := v.column.(*table.BoolColumn); ok && len(c.Nulls) == 0 {
		return c.Values
	}
	if v.column == nil {
		return filled(&n.buffers().truth, n.ev.rows, Truthy(v.value))
	}
	out := sized(&n.buffers().truth, n.ev.rows)
	switch c := v.column.(type) {
	case *table.BoolColumn:
		copy(out, c.Values)
	case *table.FloatColumn:
		for i, f := range c.Values {
			out[i] = math.Abs(f) > 0
		}
	case *table.IntColumn:
		compareConstant(out, OpNe, c.Values, 0)
	default:
		for i := range out {
			out[i] = Truthy(c.ValueAt(i))
		}
		return out
	}
	for i := range v.nulls().All {
		out[i] = false
	}
	return out
}

// numbers converts v, which is the value of n, as [ToNumber] does. The caller must not change the result.
func (n *node) numbers(v vector) []float64 { return n.numbersIn(v, n.ev.env.Zone) }

// numbersIn places dates with no time in the zone day.
func (n *node) numbersIn(v vector, day *calendar.Zone) []float64 {
	z := n.ev.env.Zone
	if c, ok := v.column.(*table.FloatColumn); ok && len(c.Nulls) == 0 {
		return c.Values
	}
	if v.column == nil {
		return filled(&n.buffers().number, n.ev.rows, ToNumber(v.value, z))
	}
	out := sized(&n.buffers().number, n.ev.rows)
	switch c := v.column.(type) {
	case *table.FloatColumn:
		copy(out, c.Values)
	case *table.IntColumn:
		for i, x := range c.Values {
			out[i] = float64(x)
		}
	case *table.DateColumn:
		for i, days := range c.Values {
			out[i] = dayMillis(days, day)
		}
	case *table.TimestampColumn:
		for i, micros := range c.Values {
			out[i] = microsMillis(micros, c.Wall, z)
		}
	default:
		for i := range out {
			out[i] = ToNumber(c.ValueAt(i), z)
		}
		return out
	}
	for i := range v.nulls().All {
		out[i] = ToNumber(v.at(i), z)
	}
	return out
}

func (ev *Evaluator) arithmeticKernel(n *node) vector {
	left, right := n.kids[0], n.kids[len(n.kids)-1]
	a := ev.vector(left)
	b := a
	if right != left {
		b = ev.vector(right)
	}
	if n.op == OpAdd && (!a.numeric() || !b.numeric()) {
		return ev.eachRow(n, func(i int) table.Value { return ev.binary(n, a.at(i), b.at(i)) })
	}
	out, result := n.floatResult()
	x := left.numbers(a)[:len(out)]
	y := x
	if right != left {
		y = right.numbers(b)[:len(out)]
	}
	switch n.op {
	case OpPlus:
		copy(out, x)
	case OpAdd:
		for i := range out {
			out[i] = x[i] + y[i]
		}
	case OpSub:
		for i := range out {
			out[i] = x[i] - y[i]
		}
	case OpMul:
		for i := range out {
			out[i] = x[i] * y[i]
		}
	case OpDiv:
		for i := range out {
			out[i] = x[i] / y[i]
		}
	default:
		for i := range out {
			out[i] = arithmetic(n.op, x[i], y[i])
		}
	}
	return result
}
