package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/table"
)

// program is an expression of a node, with what it reads.
type program struct {
	*expr.Expr
	reads expr.Reads
}

func (d *description) program(e *expr.Expr) {
	d.programs = append(d.programs, program{e, e.Reads()})
	d.word("{")
	d.text = append(append(d.text, e.Key()...), '}')
}

// readsScope reports whether p reads a scale, a projection or a data set, none of which has a key.
func (p program) readsScope() bool {
	return p.reads.Computed || len(p.reads.Scales)+len(p.reads.Projections)+len(p.reads.Data) > 0
}

// isSettled reports whether the expressions of v can run without waiting for any data.
func (x *Executor) isSettled(v *vertex) bool {
	for _, p := range v.programs {
		if !x.settles(p) {
			return false
		}
	}
	return true
}

func (x *Executor) settles(p program) bool {
	return !p.readsScope() && !slices.ContainsFunc(p.reads.Names, func(name string) bool {
		return x.opts.Settled == nil || !x.opts.Settled(name)
	})
}

// namesAreComputed reports whether a step between origin and v only learns what it reads as it runs.
func namesAreComputed(v, origin *vertex) bool {
	for ; v != origin; v = v.parent() {
		if slices.ContainsFunc(v.programs, func(p program) bool { return p.reads.Computed }) {
			return true
		}
	}
	return false
}

func (x *Executor) env(ctx context.Context) *expr.Env {
	o := &x.opts
	env := &expr.Env{Zone: o.Zone, Locale: o.Locale, Now: o.Now, Seed: o.Seed, Limits: o.Limits, Done: ctx.Done()}
	if o.Scope != nil {
		env.Scope = o.Scope(ctx)
	}
	return env
}

// prefetchScope has the scope work out all that the expressions of v name.
func (x *Executor) prefetchScope(ctx context.Context, v *vertex) error {
	if x.opts.Scope == nil || x.isSettled(v) {
		return nil
	}
	scope := x.opts.Scope(ctx)
	var errs []error
	for _, p := range v.programs {
		for _, name := range p.reads.Names {
			_, _, err := scope.Value(name)
			errs = append(errs, err)
		}
		for _, name := range p.reads.Scales {
			_, err := scope.Scale(name)
			errs = append(errs, err)
		}
		for _, name := range p.reads.Projections {
			_, err := scope.Projection(name)
			errs = append(errs, err)
		}
		for _, name := range p.reads.Data {
			_, err := scope.Data(name)
			errs = append(errs, err)
		}
	}
	return cmp.Or(errs...)
}

// env returns the environment of the node's expressions.
func (c *call) env() *expr.Env {
	env := c.x.env(c.ctx)
	env.Warn = func(d diag.Diagnostic) {
		d.Pointer = cmp.Or(d.Pointer, c.v.at)
		c.warn(d)
	}
	return env
}

// placed points the error of an expression at the node, unless it has a place of its own.
func (c *call) placed(err error) error {
	switch {
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case errors.Is(err, lazy.ErrCycle):
		return explainCycle(err, c.v)
	}
	return placedAll(diag.From(err, diag.PlanBadTransform, c.v.at), c.v)
}

// operands binds the columns that one expression reads.
type operands struct {
	c       *call
	e       *expr.Expr
	fields  []Field
	checked sync.Once
}

// bind returns the batch as the expression sees it, with each field under [Field.Column].
func (o *operands) bind(in *table.Table) (*table.Table, error) {
	seen := in
	for _, f := range o.fields {
		col, err := o.c.column(in, f)
		if err != nil {
			return nil, err
		}
		if name := f.Column(); seen.Column(name) != col {
			seen = extend(seen, []string{name}, col)
		}
	}
	reads := &o.c.v.programs[0].reads
	for _, name := range reads.Fields {
		if seen.Column(name) == nil {
			if col := o.c.findAlike(in, Field{At: o.c.v.at}, name); col != nil {
				seen = extend(seen, []string{name}, col)
			}
		}
	}
	for _, name := range reads.Times {
		if clues := cluesOf(seen.Column(name)); clues.Clues != 0 {
			o.c.addClues(name, clues)
		}
	}
	for _, name := range reads.Ordered {
		o.c.noteOrdered(Field{Name: name, At: o.c.v.at}, seen.Column(name))
	}
	o.checked.Do(func() {
		if len(o.e.Check(seen.Schema())) == 0 {
			return
		}
		// The nearest name may be among the columns that were not read.
		schema := slices.Clone(seen.Schema())
		for _, name := range o.c.fieldNames(o.c.v.parent()) {
			schema = append(schema, table.Field{Name: name})
		}
		for _, d := range o.e.Check(schema) {
			d.Pointer = cmp.Or(d.Pointer, o.c.v.at)
			o.c.warn(d)
		}
	})
	return seen, nil
}
