package plan

import (
	"context"
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/fieldpath"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// pushdown returns a predicate that passes every row of a source that could
// reach a result, for the source to skip the others. Filters still run. Only
// those count that are reached through steps which work on each row alone, and
// only on the columns that those leave as stored. If within is not nil, only
// its stages are served.
func (x *Executor) pushdown(ctx context.Context, v *vertex, schema table.Schema, within *stage) source.Predicate {
	if !x.uses(pushPredicates) {
		return source.Predicate{}
	}
	return pushing{x.env(ctx), x, within}.below(v, schema)
}

type pushing struct {
	env    *expr.Env
	x      *Executor
	within *stage
}

// below returns what a row of v must pass to be of use to any of its consumers.
func (p pushing) below(v *vertex, stored table.Schema) source.Predicate {
	if v.held {
		return source.Predicate{}
	}
	var either []source.Predicate
	for _, u := range v.out {
		if p.within != nil && p.within.find(u) == nil {
			continue
		}
		one := p.through(u, stored)
		if one.IsTrue() {
			return one
		}
		either = append(either, one)
	}
	if len(either) == 1 {
		return either[0]
	}
	return source.Predicate{Op: source.Or, Args: either}
}

// through returns what a row must pass, on its way into v, to be of use.
func (p pushing) through(v *vertex, stored table.Schema) source.Predicate {
	if !v.isRowwise() {
		return source.Predicate{}
	}
	stored = slices.DeleteFunc(slices.Clone(stored), func(f table.Field) bool { return alters(v, f) })
	rest := p.below(v, stored)
	filter, ok := v.node.(*dag.Filter)
	if !ok || !p.x.settles(v.Programs[0]) {
		return rest
	}
	switch own := expr.Pushdown(filter.Pred, p.env, stored); {
	case own.IsTrue():
		return rest
	case rest.IsTrue():
		return own
	default:
		return source.Predicate{Op: source.And, Args: []source.Predicate{own, rest}}
	}
}

// alters reports whether a stored column may have other values from v on.
func alters(v *vertex, f table.Field) bool {
	switch n := v.node.(type) {
	case *dag.Resolve:
		return slices.ContainsFunc(n.Parses, func(p dag.Parse) bool {
			keeps := p.Type == dag.TypeNumber && f.Kind.IsNumber() || p.Type == dag.TypeDate && f.Kind.IsTime()
			return p.Field.Column() == f.Name && (!keeps || p.Field.Name != f.Name || !fieldpath.IsPlain(f.Name))
		})
	case *dag.Filter:
		return !fieldpath.IsPlain(f.Name) // it may bind to a nested value
	case *dag.Join:
		return v.makes(f.Name) || n.Kind == dag.JoinLookup && v.SideAll && n.RowAs == ""
	}
	return v.makes(f.Name)
}
