package compile

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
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
			if n, ok := s.node.(dag.Comparing); ok {
				n.Confine(f.keys)
			}
		}
		for _, next := range s.next {
			visit(next)
		}
	}
	visit(f.rows.step)
}

// ungroup removes the facet's fields from the keys of a step that knows nothing of it. Those that the spec lists there stay.
func (c *compiler) ungroup(f *facet, s *step) {
	n, ok := s.node.(dag.Ungrouped)
	_, keepsRows := n.(*dag.Impute)
	if !ok || keepsRows && fillsStack(s) {
		return
	}
	keys := n.Keys()
	*keys = slices.DeleteFunc(slices.Clone(*keys), func(key dag.Field) bool { return slices.Contains(f.keys, key) })
	if keepsRows {
		return
	}
	var d dag.Description
	n.Describe(&d)
	for _, key := range f.keys {
		if !slices.ContainsFunc(*keys, func(own dag.Field) bool { return own.Column() == key.Column() }) {
			c.report(diag.Warnf(diag.CompileFacetField, d.At, "this transform runs before the rows are split into panels, and drops the facet's field %q", key.Column()).
				WithHint("add %q to its groupby", key.Name))
		}
	}
}

// fillsStack reports whether a step imputes on behalf of the stack that follows it.
func fillsStack(s *step) bool {
	at := s.node.(*dag.Impute).At
	for len(s.next) > 0 {
		switch s = s.next[0]; n := s.node.(type) {
		case *dag.Impute:
		case *dag.Stack:
			return n.At == at
		default:
			return false
		}
	}
	return false
}
