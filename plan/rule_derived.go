package plan

import (
	"slices"

	"github.com/prism/prism/internal/dag"
)

// derivedKeys marks the group keys that are the end of a bin or time unit whose
// start is a key too. Rows that agree on the start agree on the end, as long as
// no step in between adds rows or writes either column. It returns nil if there are none.
func derivedKeys(parent *vertex, keys []dag.Field) []bool {
	var derived []bool
	for i, end := range keys {
		for _, start := range keys {
			if start.Name != end.Name && madeTogether(parent, [2]string{start.Column(), end.Column()}) {
				if derived == nil {
					derived = make([]bool, len(keys))
				}
				derived[i] = true
			}
		}
	}
	return derived
}

func madeTogether(parent *vertex, columns [2]string) bool {
	for v := range parent.lineage {
		switch n := v.node.(type) {
		case *dag.Bin:
			if n.As == columns {
				return true
			}
		case *dag.TimeUnit:
			if n.As == columns {
				return true
			}
		case *dag.Aggregate:
			return !n.Cross && slices.Contains(v.Rewrites, columns[0]) && slices.Contains(v.Rewrites, columns[1]) &&
				!slices.Contains(v.Writes, columns[0]) && !slices.Contains(v.Writes, columns[1]) && madeTogether(v.parent(), columns)
		case *dag.Filter, *dag.Calculate, *dag.Resolve, *dag.Sort, *dag.Stack:
		default:
			return false
		}
		if v.makes(columns[0]) || v.makes(columns[1]) {
			return false
		}
	}
	return false
}
