package plan

import (
	"context"
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/internal/partition"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// selector is the equalities that a row of a source must pass to reach one leaf. Between the two are only
// steps that work on each row alone, so the leaf gives the same result without the rows that fail them.
type selector struct {
	path    []*vertex // from the source's consumer down to the leaf
	terms   []term
	columns source.Request // what the path reads, with no predicate
}

// term is a test in a filter that something about the row equals a constant.
type term struct {
	step  int // the filter's place in the path
	key   *expr.Expr
	value table.Value
	// stored says that key reads only columns that are still as the source gave them.
	stored bool
	// id is equal for two terms of one source only if their keys are, in every row.
	id string
}

// selectors returns one selector for each leaf that a source streams to, if it has any terms.
func (x *Executor) selectors(ctx context.Context, origin *vertex, s source.Source) (all []selector) {
	if t := extra.TableOf(s); origin.held || t != nil && t.Len() <= smallRows {
		return nil
	}
	schema := s.Schema()
	var descend func(from *vertex, path []*vertex, terms []term)
	descend = func(from *vertex, path []*vertex, terms []term) {
		for _, v := range from.out {
			if v.parent() != from || !x.takesBatches(v) {
				continue
			}
			path := append(slices.Clip(path), v)
			terms := append(slices.Clip(terms), x.termsOf(ctx, path, schema)...)
			if x.flows(v) {
				descend(v, path, terms)
			} else if columns := requestFor(s, x.needOf(path), source.Predicate{}); len(terms) > 0 && storable(schema, columns.Columns) {
				all = append(all, selector{path, terms, columns})
			}
		}
	}
	descend(origin, nil, nil)
	return all
}

func storable(schema table.Schema, columns []string) bool {
	return !slices.ContainsFunc(schema, func(f table.Field) bool { return !partition.Storable(f.Kind) && slices.Contains(columns, f.Name) })
}

// needOf returns the columns that a path reads of its source.
func (x *Executor) needOf(path []*vertex) columnSet {
	need := path[len(path)-1].need
	for _, v := range slices.Backward(path) {
		above := columnSet{all: !x.uses(projectColumns)}
		v.askOfParent(need, &above)
		need = above
	}
	return need
}

// termsOf returns the terms of the last step of a path.
func (x *Executor) termsOf(ctx context.Context, path []*vertex, schema table.Schema) (terms []term) {
	step := len(path) - 1
	filter, ok := path[step].node.(*dag.Filter)
	if !ok || !path[step].isRowwise() {
		return nil
	}
	for _, conjunct := range filter.Pred.Conjuncts() {
		if !x.settles(dag.Program{Expr: conjunct, Uses: conjunct.Reads()}) {
			continue
		}
		for _, t := range equalities(conjunct.Fold(x.env(ctx))) {
			t.step = step
			if x.identify(ctx, &t, path, schema) {
				terms = append(terms, t)
			}
		}
	}
	return terms
}

// equalities returns tests that hold wherever a folded expression is truthy.
func equalities(e *expr.Expr) []term {
	args := e.Args()
	if len(args) != 2 {
		return nil
	}
	a, b := args[0], args[1]
	if a.Op() == expr.OpLiteral {
		a, b = b, a
	}
	switch op := e.Op(); {
	case op == expr.OpAnd:
		return append(equalities(args[0]), equalities(args[1])...)
	case b.Op() != expr.OpLiteral || !a.PerRow():
	case op == expr.OpOr && !expr.Truthy(b.Value()):
		return equalities(a)
	case op == expr.OpEq || op == expr.OpStrictEq:
		return []term{{key: a, value: b.Value()}}
	}
	return nil
}

// identify spells all that a term's key depends on, and reports whether it could.
func (x *Executor) identify(ctx context.Context, t *term, path []*vertex, schema table.Schema) bool {
	reads := t.key.Reads()
	if reads.Datum {
		return false
	}
	// The kind is left out, since it may be a guess.
	t.stored = !slices.ContainsFunc(reads.Fields, func(name string) bool {
		return schema.Index(name) < 0 || slices.ContainsFunc(path, func(v *vertex) bool { return alters(v, table.Field{Name: name}) })
	})
	id := appendPart(nil, t.key.Key())
	if t.stored && t.key.Op() == expr.OpField {
		t.id = string(id)
		return true
	}
	// Any other key is worked out behind the steps above it, since even a stored time has its zone given there.
	t.stored, id = false, appendPart(id, x.opts.Zone.Name())
	for _, v := range path {
		if slices.ContainsFunc(v.upstream(), func(u *vertex) bool { return !x.isSettled(u) }) {
			return false
		}
		id, _ = x.appendSettings(ctx, id, v) // only what is not settled can fail
		if _, filters := v.node.(*dag.Filter); filters {
			continue
		}
		id = appendPart(appendPart(id, v.Kind), v.Text)
		for _, side := range v.in[1:] {
			key, err := x.keyOf(ctx, side)
			if key == "" || err != nil {
				return false
			}
			id = appendPart(id, key)
		}
	}
	for _, f := range t.fields(path) {
		id = appendPart(id, f.Name)
	}
	t.id = string(id)
	return true
}

// fields returns those that the filter binds for the key to read.
func (t term) fields(path []*vertex) []dag.Field {
	reads := t.key.Reads().Fields
	return slices.DeleteFunc(slices.Clone(path[t.step].node.(*dag.Filter).Fields), func(f dag.Field) bool { return !slices.Contains(reads, f.Column()) })
}

// where returns what the source may skip for this leaf.
func (s selector) where(ctx context.Context, x *Executor, schema table.Schema) source.Predicate {
	p := &pass{root: &stage{v: s.path[0].parent()}}
	p.add(s.path[len(s.path)-1])
	return x.pushdown(ctx, p.root.v, schema, p.root)
}
