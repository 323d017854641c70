package plan

import (
	"cmp"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
)

// emptiness names the steps that removed the last row, if no mark has any.
// One empty layer among others is ordinary: a box plot may have no outliers.
func (x *Executor) emptiness() diag.List {
	var list diag.List
	for _, v := range x.vertices {
		if _, ok := v.node.(*dag.Encode); !ok {
			continue
		}
		switch rows := v.rows.Load(); {
		case rows > 0:
			return nil
		case rows == 0:
			list = addWarning(list, noRows(firstEmpty(v)))
		}
	}
	return list
}

// firstEmpty returns the first step on the way to v that gave no rows. A source
// that skipped them all did so on a filter's word, so the filter answers for it.
func firstEmpty(v *vertex) *vertex {
	var filter *vertex
	chosen := chooser(v)
	for ; v.parent() != nil && v.parent().rows.Load() == 0; v = v.parent() {
		if _, ok := v.node.(*dag.Filter); ok && (filter == nil || filter != chosen) {
			filter = v
		}
	}
	if filter != nil && v.feed != nil && v.feed.skipped.Load() {
		return filter
	}
	return v
}

func noRows(v *vertex) diag.Diagnostic {
	why, hint := "this "+strings.ToLower(v.Kind)+" step gives none", "check its settings and the rows that reach it"
	switch n := v.node.(type) {
	case *dag.Source:
		why, hint = "the data has none", "check that this is the data you meant"
	case *dag.Filter:
		why, hint = cmp.Or(n.Why, "this filter removes them all"), "compare the condition with the values in the data, and with their types"
	case *dag.Join:
		why, hint = "this join removes them all", "check that the keys are spelt alike on both sides"
	}
	return diag.Warnf(diag.PlanNoRows, v.At, "no row is left to draw: %s", why).WithHint("%s", hint)
}
