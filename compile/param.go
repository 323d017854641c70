package compile

import (
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
	"github.com/prism/prism/table"
)

// params holds the chart's parameters at the values that a still picture shows.
//
// They are read before anything else, so that the spec's expressions can be replaced by their values.
// A parameter that reads a size, a scale or data has no value yet, and stays a name in the expressions that use it.
type params struct {
	env    *expr.Env
	list   []*param
	byName map[string]*param
	diags  *diag.List
	stored expr.Lookup
	chart  *view.Chart

	open    []string     // the parameters being worked out, outermost first
	late    []*expr.Expr // the programs that still read names, scales or data sets
	lookups []selectionLookup
}

// param is a variable, a selection, or the result of an extent transform.
type param struct {
	name    string
	at      diag.Pointer
	written *lang.Param // nil for an extent
	initial table.Value // as written or overridden

	formula *expr.Expr // of a variable that has "expr", as written
	value   *expr.Expr // a literal, or what is left of the formula; nil until worked out

	selection *selection // nil while it waits for its view's channels
}

func (p *param) isSelection() bool { return p != nil && p.written != nil && p.written.Select != nil }

// bindParams settles the parameters, and returns the document with every property that depends only on them replaced by its value.
func (c *compiler) bindParams(doc *spec.Document) *spec.Document {
	ps := &c.params
	ps.diags, ps.chart = &c.diags, c.chart
	if c.opts.Function != nil {
		ps.stored = func(name string) ([]string, string, error) {
			params, body, err := c.opts.Function(name)
			c.chart.Functions = append(c.chart.Functions, name, strings.Join(params, ","), body)
			return params, body, err
		}
	}
	ps.env = &expr.Env{
		Zone: c.zone, Locale: c.locale, Now: c.opts.Now, Seed: c.opts.Seed, Limits: c.limits,
		Warn: func(d diag.Diagnostic) { c.report(d) },
	}
	ps.collect(doc.View)
	ps.collect(&lang.View{Params: c.config.Params})
	ps.override(c.opts.Params)
	for _, p := range ps.list {
		if p.isSelection() && !needsChannels(p) {
			p.selection = c.newSelection(p, nil)
		}
	}
	for _, p := range ps.list {
		ps.resolve(p)
	}
	bound, problems := doc.Bind(ps.evaluate)
	if bound == nil {
		c.report(problems...)
		return doc
	}
	return ps.resized(bound)
}

// resized lets a variable named width or height set the size of a single plot, whose own size has that name in Vega.
func (ps *params) resized(doc *spec.Document) *spec.Document {
	size := func(name string) *lang.Prop[lang.Size] {
		p := ps.find(name)
		if p == nil || p.value == nil || doc.View.Mark == nil && doc.View.Layer == nil {
			return nil
		}
		if pixels := p.value.Value().Float(); pixels >= 0 && pixels <= math.MaxFloat64 {
			return &lang.Prop[lang.Size]{V: lang.Size{Kind: lang.KindNumber, Pixels: pixels}, At: p.at}
		}
		p.value, p.written = nil, nil // as from containerSize(): the name is left to the view
		return nil
	}
	width, height := size("width"), size("height")
	if width == nil && height == nil {
		return doc
	}
	sized, v := *doc, *doc.View
	v.Width, v.Height, sized.View = lang.First(width, v.Width), lang.First(height, v.Height), &v
	return &sized
}

func (ps *params) fail(err error, at diag.Pointer) {
	*ps.diags = append(*ps.diags, diag.From(err, diag.CompileBadParam, at)...)
}

func (ps *params) names() []string { return mapped(ps.list, func(p *param) string { return p.name }) }

func (ps *params) collect(v *lang.View) {
	for _, written := range v.Params {
		p := &param{name: written.Name, at: written.At, written: written}
		if written.Value != nil {
			p.initial = plain(*written.Value)
		}
		if written.Expr != "" && written.Select == nil {
			p.formula = ps.parse(written.Expr, written.At.Key("expr"))
		}
		ps.declare(p)
	}
	for _, t := range v.Transform {
		if t.Extent != nil {
			ps.declare(&param{name: t.Extent.Param, at: t.At.Key("param")})
		}
	}
	for _, children := range [...][]*lang.View{v.Layer, v.Concat, v.HConcat, v.VConcat} {
		for _, child := range children {
			ps.collect(child)
		}
	}
	if v.Spec != nil {
		ps.collect(v.Spec)
	}
}

// declare adds a parameter. Several views may define one selection, and Altair repeats a variable
// wherever it is used; the first holds.
func (ps *params) declare(p *param) {
	first := ps.find(p.name)
	switch {
	case first == nil:
		if ps.byName == nil {
			ps.byName = map[string]*param{}
		}
		ps.list, ps.byName[identifier(p.name)] = append(ps.list, p), p
	case first.isSelection() && p.isSelection():
	case first.isSelection() != p.isSelection() || p.written == nil || first.written == nil ||
		!first.initial.Equal(p.initial) || first.written.Expr != p.written.Expr:
		ps.fail(diag.Errorf(diag.CompileBadParam, p.at, "there is already a parameter named %q", p.name).
			WithHint("rename this one, or the one at %s", first.at), p.at)
	}
}

// find returns the named parameter, or nil. Expressions spell "my brush" as my_brush.
func (ps *params) find(name string) *param {
	if len(ps.byName) == 0 {
		return nil
	}
	return ps.byName[identifier(name)]
}

// need is find for a place in the spec that names a parameter.
func (ps *params) need(name string, at diag.Pointer) *param {
	p := ps.find(name)
	if p == nil {
		ps.fail(ps.unknown(name, at), at)
	}
	return p
}

func (ps *params) unknown(name string, at diag.Pointer) diag.Diagnostic {
	d := diag.Errorf(diag.CompileUnknownParam, at, "the spec has no parameter %q", name)
	if near, ok := diag.Nearest(name, ps.names()); ok {
		return d.WithHint("did you mean %q?", near)
	}
	if len(ps.list) > 0 {
		return d.WithHint("its parameters are %s", strings.Join(ps.names(), ", "))
	}
	return d.WithHint(`declare it, as in "params": [{"name": %q, "value": …}]`, name)
}

// read is the one way from text to an expression, so that the chart knows if it depends on the time.
func (ps *params) read(text string, at diag.Pointer) (*expr.Expr, error) {
	e, err := expr.ParseWith(text, at, ps.env.Limits, ps.stored)
	if err == nil && e.Reads().Now {
		ps.chart.ReadsClock = true
	}
	return e, err
}

func (ps *params) parse(text string, at diag.Pointer) *expr.Expr {
	e, err := ps.read(text, at)
	if err != nil {
		ps.fail(err, at)
		return expr.Literal(table.Null())
	}
	return e
}

// resolve works out a parameter, after those that it reads. It returns nil if there is nothing to go on yet.
func (ps *params) resolve(p *param) *expr.Expr {
	switch {
	case p.value != nil || p.written == nil:
	case p.selection != nil:
		p.value = expr.Literal(p.selection.value())
	case p.isSelection():
	case p.formula == nil:
		p.value = expr.Literal(p.initial)
	case slices.Contains(ps.open, p.name):
		loop := strings.Join(ps.open[slices.Index(ps.open, p.name):], " → ")
		ps.fail(diag.Errorf(diag.CompileBadParam, p.formula.At(), "the parameter %q depends on itself: %s → %[1]s", p.name, loop).
			WithHint(`give one of them a "value" in place of its "expr"`), p.at)
		return expr.Literal(table.Null())
	default:
		ps.open = append(ps.open, p.name)
		e := ps.substitute(p.formula)
		ps.open = ps.open[:len(ps.open)-1]
		if p.value = e; !isLate(e) {
			v, err := e.Eval(ps.env)
			if lim := ps.env.Limits; err == nil {
				// Each parameter may double the last, and its value is written into the spec wherever it is used.
				err = lim.Check(limits.Spec, float64(expr.Size(v, lim.Get(limits.Spec))), p.at, "the parameter's value")
			}
			if err != nil {
				ps.fail(err, p.at)
				v = table.Null()
			}
			p.value = expr.Literal(v)
		}
	}
	return p.value
}

// isLate reports whether an expression reads something that only a render can answer.
func isLate(e *expr.Expr) bool {
	r := e.Reads()
	return r.Computed || len(r.Names)+len(r.Scales)+len(r.Projections)+len(r.Data) > 0 || readsGlobe(e)
}

// readsGlobe reports whether e measures a shape with no projection, which is also for the render to do.
func readsGlobe(e *expr.Expr) bool {
	return e.Op() == expr.OpCall && strings.HasPrefix(e.Name(), "geo") || slices.ContainsFunc(e.Args(), readsGlobe)
}

// substitute replaces the parameters whose values are known, and what Vega-Lite derives from selections.
func (ps *params) substitute(e *expr.Expr) *expr.Expr {
	if len(ps.list) == 0 {
		return e
	}
	return e.Rewrite(func(x *expr.Expr) *expr.Expr {
		if x.Op() == expr.OpCall {
			return ps.selectionCall(x)
		}
		if x.Op() != expr.OpName {
			return nil
		}
		p := ps.find(x.Name())
		if p == nil {
			return ps.selectionPart(x.Name())
		}
		if value := ps.resolve(p); value != nil && value.Op() == expr.OpLiteral {
			return value
		}
		return expr.Name(identifier(p.name))
	})
}

// evaluate gives the value of an expression that needs neither a row nor the render. It is a [spec.Evaluator].
func (ps *params) evaluate(text string, at diag.Pointer) (lang.Value, bool) {
	// How a predicate treats its field depends on whether its operand is written or computed.
	if strings.Contains(string(at), "/filter/") || strings.Contains(string(at), "/test/") {
		return lang.Value{}, false
	}
	e, err := ps.read(text, at)
	if err != nil {
		return lang.Value{}, false // reported when the property is compiled
	}
	if e = ps.substitute(e); e.PerRow() || isLate(e) {
		return lang.Value{}, false
	}
	v, err := e.Eval(ps.env)
	return specValue(v, ps.env.Zone), err == nil
}

// program parses an expression of the spec's, or of compile's own, and replaces its parameters. It never returns nil.
func (c *compiler) program(text string, at diag.Pointer) *expr.Expr {
	return c.params.program(c.params.parse(text, at))
}

func (ps *params) program(e *expr.Expr) *expr.Expr {
	if e = ps.substitute(e); isLate(e) {
		ps.late = append(ps.late, e)
	}
	return e
}

// finishParams hands the parameters that have no value yet to the render, and checks every name that is left.
func (c *compiler) finishParams() {
	ps := &c.params
	for _, p := range ps.list {
		if e := ps.resolve(p); e != nil && e.Op() != expr.OpLiteral {
			ps.late = append(ps.late, e)
			c.chart.Names.Values[identifier(p.name)] = func(env view.Env) table.Value { return env.Eval(e) }
		}
	}
	for name, s := range c.chart.Names.Scales {
		if len(ps.late) > 0 && c.chart.Names.Values[name+"_step"] == nil {
			c.chart.Names.Values[name+"_step"] = func(env view.Env) table.Value { return table.Float(env.Scale(s).Step()) }
		}
	}
	for _, e := range ps.late {
		reads := e.Reads()
		for _, name := range reads.Names {
			if c.chart.Names.Values[name] == nil && !oneOf(name, "event", "item", "width", "height") {
				ps.fail(expr.UnknownName(name, e.At(), append(ps.names(), "width", "height")), e.At())
			}
		}
		for _, name := range reads.Data {
			c.nameData(name)
		}
	}
}
