package plan

import (
	"bytes"
	"slices"

	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// covering returns a request for all the columns and rows that some requests ask for.
func covering(requests []source.Request) (all source.Request) {
	var spelt []string
	terms := conjuncts(requests[0].Where)
	for i := range terms {
		terms[i].Values = slices.Clone(terms[i].Values)
	}
	for _, req := range requests {
		all.Columns = union(all.Columns, req.Columns)
		spelt = union(spelt, slices.DeleteFunc(slices.Clone(req.Columns), func(name string) bool { return slices.Contains(req.ValuesOnly, name) }))
		others, kept := conjuncts(req.Where), terms[:0]
		for _, t := range terms {
			if wider, ok := widen(t, others); ok {
				kept = append(kept, wider)
			}
		}
		terms = kept
	}
	for i := range terms {
		if terms[i].Op == source.In {
			seen := map[string]bool{}
			terms[i].Values = slices.DeleteFunc(terms[i].Values, func(v table.Value) bool {
				key := string(appendValue(nil, v))
				defer func() { seen[key] = true }()
				return seen[key]
			})
		}
	}
	all.Where.Args = terms
	all.ValuesOnly = slices.DeleteFunc(slices.Clone(all.Columns), func(name string) bool { return slices.Contains(spelt, name) })
	// A long batch gives each bucket a useful number of rows.
	const cells = 1 << 19
	all.BatchRows = min(max(cells/max(len(all.Columns), 1), source.DefaultBatchRows), cutRows)
	return all
}

func conjuncts(p source.Predicate) (all []source.Predicate) {
	if p.Op != source.And {
		return []source.Predicate{p}
	}
	for _, arg := range p.Args {
		all = append(all, conjuncts(arg)...)
	}
	return all
}

// widen returns a test that passes what t does, and also whatever passes all the others. It reports false if it has none.
func widen(t source.Predicate, others []source.Predicate) (source.Predicate, bool) {
	for _, o := range others {
		switch {
		case o.Op != t.Op || o.Column != t.Column || o.Drift != t.Drift:
		case t.Op == source.In:
			t.Values, t.Null, t.NaN = append(t.Values, o.Values...), t.Null || o.Null, t.NaN || o.NaN
			return t, true
		case bytes.Equal(appendPredicate(nil, t), appendPredicate(nil, o)):
			return t, true
		}
	}
	return t, false
}

func union(a, b []string) []string {
	for _, name := range b {
		if !slices.Contains(a, name) {
			a = append(a, name)
		}
	}
	return a
}
