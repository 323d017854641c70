package plan

import (
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/fieldpath"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// remote is a table of an engine, with its columns named as the plan names them.
type remote struct {
	source.Source
	table   *rel.Table
	schema  table.Schema
	columns []rel.Column // one a field
}

func (r *remote) Schema() table.Schema { return r.schema }

// asRemote returns the source that was opened for v, as a remote if its rows are in an engine. If that engine
// has lost the case of the columns' names they take the spec's, so that a spec written for a file needs no change.
func (x *Executor) asRemote(s source.Source, v *vertex) source.Source {
	held := rel.TableOf(s)
	if held == nil {
		return s
	}
	r := &remote{Source: s, table: held}
	if why := r.table.Unpinned; why != "" {
		x.warn(v, diag.Warnf(diag.SourceUnpinned, v.At, "%s is not pinned to a snapshot, so its queries may see different rows, because %s", s.Info().Name, why).
			WithHint(`give "snapshot" or "asOf" in data to read one version`))
	}
	var read []string
	if r.table.Caseless {
		read = namesRead(v, map[*vertex][]string{})
	}
	for i, f := range s.Schema() {
		names := slices.DeleteFunc(slices.Clone(read), func(name string) bool { return strings.ToLower(name) != f.Name })
		if len(names) == 0 {
			names = []string{f.Name}
		}
		for _, name := range names {
			r.schema, r.columns = append(r.schema, table.Field{Name: name, Kind: f.Kind}), append(r.columns, r.table.Columns[i])
		}
	}
	return r
}

// namesRead lists, in order, the names by which later steps may read the columns of v.
// The keys of nested fields are among them, since an argmax or a lookup nests whole rows.
func namesRead(v *vertex, known map[*vertex][]string) []string {
	if names, ok := known[v]; ok {
		return names
	}
	var names []string
	add := func(f dag.Field) { names = append(append(names, f.Column()), fieldpath.Split(f.Name)...) }
	for _, u := range v.out {
		first, second := u.in[0] == v, len(u.in) > 1 && u.in[1] == v
		if first {
			for _, r := range u.Reads {
				add(r.Field)
			}
			for _, p := range u.Programs {
				p.Walk(func(e *expr.Expr) bool {
					if e.Op() == expr.OpField {
						names = append(append(names, e.Name()), e.Path()...)
					}
					return true
				})
			}
		}
		if second {
			for _, f := range u.Side {
				add(f)
			}
		}
		if first && (!u.Closed || u.ReadsAll) || second && u.SideAll {
			names = append(names, slices.DeleteFunc(slices.Clone(namesRead(u, known)), func(name string) bool {
				return !u.ReadsAll && !second && slices.Contains(u.Writes, name)
			})...)
		}
	}
	slices.Sort(names)
	known[v] = slices.Compact(names)
	return known[v]
}
