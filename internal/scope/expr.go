package scope

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// exprEnv returns what expressions see from the panel.
func (p *Panel) exprEnv() *expr.Env {
	return &expr.Env{
		Zone: p.chart.Zone, Locale: p.chart.Locale, Now: p.opts.Now, Seed: p.opts.Seed, Limits: p.opts.Limits,
		Scope: names{p: p}, Warn: func(d diag.Diagnostic) { p.Report(d) }, Done: p.ctx.Done(),
	}
}

// Eval runs an expression that reads no datum.
func (p *Panel) Eval(e *expr.Expr) table.Value {
	v, err := e.Eval(p.exprEnv())
	p.Fail(err, e.At())
	return v
}

// EvalRows runs an expression on each row, and returns nil if it fails.
func (p *Panel) EvalRows(e *expr.Expr, t *table.Table) table.Column {
	column, err := e.Evaluator(p.exprEnv()).Column(t, 0)
	if p.Fail(err, e.At()) {
		return nil
	}
	return column
}

// names answers for the names in an expression.
type names struct {
	p     *Panel
	asked *atomic.Bool // unless nil, set when a value or a scale is read
}

func (n names) note() {
	if n.asked != nil {
		n.asked.Store(true)
	}
}

func (n names) Names() []string { return slices.Sorted(maps.Keys(n.p.chart.Names.Values)) }

type valueKey struct {
	name string
	from *view.View
}

func (n names) Value(name string) (table.Value, bool, error) {
	n.note()
	p := n.p
	switch v := p.view; {
	case name == "width" && v != nil && v.Width != nil:
		return table.Float(p.Size(v.Width)), true, p.Err()
	case name == "height" && v != nil && v.Height != nil:
		return table.Float(p.Size(v.Height)), true, p.Err()
	}
	if value := p.chart.Names.Values[name]; value != nil {
		// Parameters that each read the last one twice would otherwise take exponential time.
		v, err := p.values.get(p, valueKey{name, p.view}, func(p *Panel) (table.Value, error) { return value(p), nil })
		return v, true, cmp.Or(err, p.Err())
	}
	// A facet or a concatenation has no size of its own, and Vega says 0.
	return table.Int(0), name == "width" || name == "height", nil
}

func (n names) Scale(name string) (expr.Scale, error) {
	n.note()
	s := n.p.chart.Names.Scales[name]
	if s == nil {
		return nil, nil //nolint:nilnil // the contract's answer for an unknown name
	}
	return exprScale{n.p.Scale(s)}, n.p.Err()
}

func (n names) Data(name string) (*table.Table, error) {
	node := n.p.chart.Names.Data[name]
	if node == nil {
		return nil, nil //nolint:nilnil // as above
	}
	return n.p.executor.Table(n.p.ctx, node)
}

type exprScale struct{ mapping.Scale }

func (s exprScale) Apply(v table.Value) table.Value { return s.Map(v) }

func (s exprScale) Invert(v table.Value) table.Value {
	if v.Kind() == table.KindList {
		return table.List(s.InvertRange(v.Index(0).Float(), v.Index(1).Float())...)
	}
	if lo, hi, ok := s.InvertExtent(v); ok && s.Type().Discretizing() {
		return table.List(mapping.Numbers(lo, hi)...)
	}
	return s.Scale.Invert(expr.ToNumber(v, s.Zone()))
}
