package compile

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/plan"
)

// settleSteps tells the steps inside a facet how much they see of its panels.
//
// Vega-Lite runs the steps down to the end of [facet.panelRows] once, before it
// splits the rows. Of those, only aggregates, stacks and windows are told of the
// facet's fields. It runs every later step on each panel alone.
func (c *compiler) settleSteps(f *facet, panelRows flow) {
	var hoisted []*step
	for s := panelRows.step; s != f.rows.step; s = s.prev {
		hoisted = append(hoisted, s)
	}
	var visit func(s *step)
	visit = func(s *step) {
		switch {
		case !slices.Contains(s.facets, f):
		case slices.Contains(hoisted, s):
			c.ungroup(f, s)
		default:
			f.confine(s.node)
		}
		for _, next := range s.next {
			visit(next)
		}
	}
	visit(f.rows.step)
}

// ungroup removes the facet's fields from the keys of a step that knows nothing of it. Those that the spec lists there stay.
func (c *compiler) ungroup(f *facet, s *step) {
	var keys *[]plan.Field
	var at diag.Pointer
	switch n := s.node.(type) {
	case *plan.Impute:
		if fillsStack(s) {
			return
		}
		keys, at = &n.GroupBy, n.At
	case *plan.Pivot:
		keys, at = &n.GroupBy, n.At
	case *plan.Density:
		keys, at = &n.GroupBy, n.At
	case *plan.Regression:
		keys, at = &n.GroupBy, n.At
	case *plan.Loess:
		keys, at = &n.GroupBy, n.At
	case *plan.Quantile:
		keys, at = &n.GroupBy, n.At
	default:
		return
	}
	*keys = slices.DeleteFunc(slices.Clone(*keys), func(key plan.Field) bool { return slices.Contains(f.keys, key) })
	if _, keepsRows := s.node.(*plan.Impute); keepsRows {
		return
	}
	for _, key := range f.keys {
		if !slices.ContainsFunc(*keys, func(own plan.Field) bool { return own.Column() == key.Column() }) {
			c.report(diag.Warnf(diag.CompileFacetField, at, "this transform runs before the rows are split into panels, and drops the facet's field %q", key.Column()).
				WithHint("add %q to its groupby", key.Name))
		}
	}
}

// fillsStack reports whether a step imputes on behalf of the stack that follows it.
func fillsStack(s *step) bool {
	at := s.node.(*plan.Impute).At
	for len(s.next) > 0 {
		switch s = s.next[0]; n := s.node.(type) {
		case *plan.Impute:
		case *plan.Stack:
			return n.At == at
		default:
			return false
		}
	}
	return false
}

// confine keeps a step that compares its groups from looking into other panels.
func (f *facet) confine(node plan.Node) {
	switch n := node.(type) {
	case *plan.Impute:
		n.Panels = append(n.Panels, f.keys...)
	case *plan.Stack:
		n.Panels = append(n.Panels, f.keys...)
	case *plan.Density:
		n.Panels = append(n.Panels, f.keys...)
	}
}
