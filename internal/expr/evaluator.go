package expr

import (
	"cmp"
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// maxWarnings bounds what one evaluator reports, since warn() can say something new for every row.
const maxWarnings = 20

// Evaluator evaluates one expression in one Env, many times. It keeps buffers, compiled formats
// and the values of constant parts, and so belongs to one goroutine.
type Evaluator struct {
	env    *Env
	scope  Scope
	root   *node
	fields []*node
	nodes  int
	draws  uint64 // calls that draw random numbers

	// The current row: row of batch or, when batch is nil, datum.
	datum    table.Value
	batch    Batch
	from     int    // the row of batch at which the bound columns start
	rows     int    // in the bound columns
	row      int    // in the bound columns
	position uint64 // of row 0 of the bound columns, among all rows
	entry    *table.Value

	// A fault is an error or a warning. Both wait here until the call ends,
	// so that those of a branch evaluated on speculation can be taken back.
	faults   int
	err      error
	warnings []diag.Diagnostic
	reported int     // of warnings
	made     float64 // bytes of text and lists, in this call

	selected []int32
}

// node is an Expr with what an evaluator has learnt about it.
type node struct {
	*Expr
	ev   *Evaluator
	kids []*node
	ptr  diag.Pointer

	perRow bool
	known  bool // result holds the value of a node that is not perRow
	result table.Value
	values []table.Value // the operands of a call
	memo   any           // a function's own, such as a compiled format
	salt   uint64        // tells apart the random streams of calls

	// A field's column in the current batch, nil if there is none, and the steps into its cells.
	column   table.Column
	steps    []string
	wantText bool // whether the reader tells a number read from text from any other
	spell    bool // wantText, and the column was read from text

	// only is the one plain field that a perRow node depends on, if there is just that.
	only   *node
	kernel *kernel
}

// Eval evaluates an expression that has no row. Its fields are undefined.
func (e *Expr) Eval(env *Env) (table.Value, error) {
	if e.op == OpLiteral {
		return export(e.value), nil
	}
	return e.Evaluator(env).Datum(table.Undefined())
}

// Evaluator returns a new evaluator of e.
func (e *Expr) Evaluator(env *Env) *Evaluator {
	if env == nil {
		env = &Env{}
	}
	ev := &Evaluator{env: env, scope: env.Scope}
	if ev.scope == nil {
		ev.scope = Values(nil)
	}
	ev.root = ev.build(e, "")
	return ev
}

func (ev *Evaluator) build(e *Expr, at diag.Pointer) *node {
	n := &node{Expr: e, ev: ev, ptr: cmp.Or(e.at, at)}
	ev.nodes++
	single := true
	switch {
	case e.op == OpLiteral:
		n.known, n.result = true, e.value
	case e.op == OpField:
		n.perRow, n.only, single = true, n, e.keys == nil
		ev.fields = append(ev.fields, n)
	case e.op == OpDatum:
		n.perRow, single = true, false
	case e.has(traitRandom):
		n.perRow, single = true, false
		n.salt = mix(xxhash.Sum64String(string(e.at)) + ev.draws)
		ev.draws++
	}
	n.kids = make([]*node, len(e.args))
	for i, arg := range e.args {
		kid := ev.build(arg, n.ptr)
		n.kids[i] = kid
		kid.wantText = e.op.Compares() && e.op < OpLt || e.has(traitText) && (e.name != "datetime" || len(e.args) == 1)
		if kid.perRow {
			single = single && kid.only != nil && (n.only == nil || n.only.name == kid.only.name)
			n.perRow, n.only = true, kid.only
		}
	}
	if !single {
		n.only = nil
	}
	return n
}

// Datum evaluates the expression with an object as its datum. Each call counts as the next row.
func (ev *Evaluator) Datum(datum table.Value) (table.Value, error) {
	ev.datum, ev.batch, ev.row = datum, nil, 0
	v := export(ev.eval(ev.root))
	ev.position++
	if err := ev.finish(); err != nil {
		return table.Null(), err
	}
	return v, nil
}

// export turns a colour into its text, which is all that later stages can use.
func export(v table.Value) table.Value {
	if v.Kind() == table.KindObject {
		if c, ok := asColor(v); ok {
			return table.String(c.String())
		}
	}
	return v
}

// finish reports the faults of a call.
func (ev *Evaluator) finish() error {
	for ; ev.reported < len(ev.warnings); ev.reported++ {
		if ev.env.Warn != nil {
			ev.env.Warn(ev.warnings[ev.reported])
		}
	}
	err := ev.err
	ev.err, ev.made = nil, 0
	return err
}

// eval returns the value of n in the current row.
func (ev *Evaluator) eval(n *node) table.Value {
	if n.known {
		return n.result
	}
	faults := ev.faults
	v := ev.compute(n)
	if !n.perRow && ev.faults == faults {
		n.known, n.result = true, v
	}
	return v
}

func (ev *Evaluator) compute(n *node) table.Value {
	switch n.op {
	case OpField:
		return ev.field(n)
	case OpName:
		return ev.named(n)
	case OpDatum:
		return ev.wholeRow()
	case OpMember:
		if n.kids[0].op == OpDatum && ev.batch != nil {
			return ev.cell(ToString(ev.eval(n.kids[1]), ev.env.Zone))
		}
		return ev.member(n, ev.eval(n.kids[0]), ev.eval(n.kids[1]))
	case OpCall:
		return ev.call(n)
	case OpList:
		return table.List(ev.operands(n, make([]table.Value, 0, len(n.kids)))...)
	case OpObject:
		return table.Object(n.keys, ev.operands(n, make([]table.Value, 0, len(n.kids))))
	case OpIf:
		if Truthy(ev.eval(n.kids[0])) {
			return ev.eval(n.kids[1])
		}
		return ev.eval(n.kids[2])
	case OpAnd, OpOr:
		if v := ev.eval(n.kids[0]); Truthy(v) == (n.op == OpOr) {
			return v
		}
		return ev.eval(n.kids[1])
	case OpNot:
		return table.Bool(!Truthy(ev.eval(n.kids[0])))
	case OpNeg, OpPlus, OpBitNot:
		return table.Float(arithmetic(n.op, ToNumber(ev.eval(n.kids[0]), ev.env.Zone), 0))
	default:
		return ev.binary(n, ev.eval(n.kids[0]), ev.eval(n.kids[1]))
	}
}

func (ev *Evaluator) operands(n *node, into []table.Value) []table.Value {
	for _, kid := range n.kids {
		into = append(into, ev.eval(kid))
	}
	return into
}

func (ev *Evaluator) call(n *node) table.Value {
	if n.fn == nil || len(n.args) < n.fn.least {
		return ev.fail(checkCall(n.Expr, n.ptr))
	}
	n.values = ev.operands(n, slices.Grow(n.values[:0], len(n.kids)))
	return n.fn.apply(n)
}

func (ev *Evaluator) field(n *node) table.Value {
	switch {
	case ev.entry != nil:
		return *ev.entry
	case ev.batch == nil:
		if n.keys != nil {
			if v := follow(ev.datum, n.keys); !v.IsUndefined() {
				return v
			}
		}
		return property(ev.datum, n.name)
	case n.column == nil:
		return table.Undefined()
	}
	v := n.column.ValueAt(ev.row)
	if n.spell && v.IsNumber() {
		return v.Spelled(v.String())
	}
	return follow(v, n.steps)
}

func (ev *Evaluator) cell(name string) table.Value {
	if c := ev.batch.Column(name); c != nil {
		return c.ValueAt(ev.from + ev.row)
	}
	return table.Undefined()
}

func (ev *Evaluator) wholeRow() table.Value {
	if ev.batch == nil {
		return ev.datum
	}
	keys := ev.batch.Schema().Names()
	values := make([]table.Value, 0, len(keys))
	keys = slices.DeleteFunc(keys, func(name string) bool {
		v := ev.cell(name)
		if !v.IsUndefined() {
			values = append(values, v)
		}
		return v.IsUndefined()
	})
	return table.Object(keys, values)
}

func (ev *Evaluator) named(n *node) table.Value {
	v, ok, err := ev.scope.Value(n.name)
	switch {
	case err != nil:
		return ev.fail(err)
	case ok:
		return v
	case n.name == "event" || n.name == "item":
		return table.Undefined() // a still picture has neither
	}
	var known []string
	if lister, ok := ev.scope.(interface{ Names() []string }); ok {
		known = lister.Names()
	}
	return ev.fail(UnknownName(n.name, n.ptr, known))
}

// fail records an error, and returns a value to carry on with until the caller notices.
func (ev *Evaluator) fail(err error) table.Value {
	ev.faults++
	if ev.err == nil {
		ev.err = err
	}
	return table.Undefined()
}

// notice reports at once what is wrong with the expression whichever rows reach it.
func (ev *Evaluator) notice(d diag.Diagnostic) {
	if ev.env.Warn != nil {
		ev.env.Warn(d)
	}
}

func (ev *Evaluator) warn(d diag.Diagnostic) {
	ev.faults++
	same := func(old diag.Diagnostic) bool { return old.Pointer == d.Pointer && old.Message == d.Message }
	if len(ev.warnings) < maxWarnings && !slices.ContainsFunc(ev.warnings, same) {
		ev.warnings = append(ev.warnings, d)
	}
}

// mistyped stands in for JavaScript's TypeError, which in Vega leaves the chart blank.
func (ev *Evaluator) mistyped(n *node, need string, got table.Value) table.Value {
	ev.warn(diag.Diagnostic{
		Code: diag.ExprType, Severity: diag.Warning, Pointer: n.ptr,
		Message: need + ", but got " + describe(got) + "; the result is null",
		Hint:    "test the value first, as in isValid(x) ? … : …",
	})
	return table.Undefined()
}

func describe(v table.Value) string {
	switch kind := v.Kind(); {
	case v.IsNull():
		return kind.String()
	case kind.IsNumber():
		return "a number"
	case kind == table.KindObject:
		return "an object"
	case kind == table.KindList:
		return "an array"
	default:
		return "a " + kind.String()
	}
}

// reserve counts bytes that are about to be allocated, and reports whether the limit allows them.
func (ev *Evaluator) reserve(n *node, bytes float64) bool {
	const surelyAllowed = 1 << 16
	if ev.made += bytes; ev.made <= surelyAllowed {
		return true
	}
	err := ev.env.Limits.Check(limits.Memory, ev.made, n.ptr, "the text and arrays that the expression builds")
	if err != nil {
		ev.fail(err)
	}
	return err == nil
}

// stopped reports whether to give up, on an error or on being cancelled.
func (ev *Evaluator) stopped() bool {
	select {
	case <-ev.env.Done:
		ev.fail(diag.Errorf(diag.RenderCancelled, ev.root.ptr, "the render was cancelled").WithCause(context.Canceled))
	default:
	}
	return ev.err != nil
}
