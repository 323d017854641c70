package compile

import (
	"cmp"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
)

// selectionLookup is a lookup in the rows of a selection, whose view may come later in the spec.
type selectionLookup struct {
	step *step // of the join
	from *param
	at   diag.Pointer
}

func (c *compiler) lookup(f flow, t *lang.LookupTransform, at diag.Pointer) flow {
	node := &dag.Join{At: at, Kind: dag.JoinLookup, On: []dag.JoinKey{{Left: fieldOf(t.Field, at), Right: fieldOf(t.From.Key, at)}}}
	node.Columns, node.RowAs = lookupOutputs(t, at)
	if t.Default != nil {
		node.Default = plain(*t.Default)
	}
	if t.From.Param == "" {
		node.From = c.load(t.From.Data).out()
		return f.then(node)
	}
	at = t.From.At.Key("param")
	switch p := c.params.need(t.From.Param, at); {
	case p == nil:
	case p.selection == nil || p.selection.unit == nil:
		c.report(diag.Errorf(diag.CompileBadParam, at, "the parameter %q selects no rows to look in", p.name).
			WithHint(`name a parameter that has "select", or give "data"`))
	default:
		f = f.branch(node)
		c.params.lookups = append(c.params.lookups, selectionLookup{f.step, p, at})
	}
	return f
}

// lookupOutputs returns the fields that a lookup adds or, if it lists none, the name that it gives the whole row.
func lookupOutputs(t *lang.LookupTransform, at diag.Pointer) (columns []dag.Output, row string) {
	if len(t.From.Fields) == 0 {
		return nil, cmp.Or(cmp.Or(t.As...), t.From.Param, "_lookup")
	}
	return renamed(namedFields(t.From.Fields, at), t.As), ""
}

// renamed gives the first fields the names, and leaves the rest their own.
func renamed(fields []dag.Field, names []string) []dag.Output {
	columns := mapped(fields, func(f dag.Field) dag.Output { return dag.Output{As: f.Column(), Field: f} })
	for i := range min(len(columns), len(names)) {
		columns[i].As = names[i]
	}
	return columns
}

// finishLookups gives each lookup in a selection its rows: those of the selection's marks that are selected.
func (c *compiler) finishLookups() {
	lookups := c.params.lookups
	for _, l := range lookups {
		rows := l.from.selection.unit.rows.main
		if feeds(l.step, rows.step, lookups, map[*step]bool{}) {
			c.report(diag.Errorf(diag.CompileBadParam, l.at, "the rows of the selection %q depend on this lookup", l.from.name).
				WithHint("define the selection in one layer, and move the lookup to another"))
			return
		}
		if node, ok := l.step.node.(*dag.Join); ok {
			node.From = c.filtered(rows, &lang.Predicate{At: l.at.Parent(), Param: l.from.name}, l.at).out()
		}
	}
}

// feeds reports whether the rows of one step go into those of another.
func feeds(first, last *step, lookups []selectionLookup, seen map[*step]bool) bool {
	for s := last; s != nil && !seen[s]; s = s.prev {
		seen[s] = true
		if s == first || slices.ContainsFunc(lookups, func(l selectionLookup) bool {
			return l.step == s && feeds(first, l.from.selection.unit.rows.main.step, lookups, seen)
		}) {
			return true
		}
	}
	return false
}

func (c *compiler) join(f flow, t *lang.JoinTransform, at diag.Pointer) flow {
	from := c.load(t.From.Data)
	for _, step := range t.From.Transform {
		from = c.transform(from, step)
	}
	node := &dag.Join{At: at, From: from.out(), Kind: dag.JoinKind(t.Type)}
	for _, key := range t.On {
		keyAt := at.Key("on").Key(key.Key)
		node.On = append(node.On, dag.JoinKey{Left: dag.Field{Name: key.Key, At: keyAt}, Right: fieldOf(key.Value, keyAt)})
	}
	as := lang.First(t.As, &lang.Renames{})
	node.Columns = renamed(namedFields(t.From.Fields, at), as.List)
	if len(as.List) > len(node.Columns) {
		c.report(diag.Errorf(diag.SpecBadValue, as.At, "there are %d names for %d fields", len(as.List), len(node.Columns)).
			WithHint(`list the fields in from.fields, or rename by name, as in {"name": "store_name"}`))
	}
	for _, rename := range as.ByName {
		old := dag.Field{Name: rename.Key, At: as.At.Key(rename.Key)}
		switch i := slices.IndexFunc(node.Columns, func(o dag.Output) bool { return o.Field.Column() == old.Column() }); {
		case t.From.Fields == nil:
			node.Renames = append(node.Renames, dag.Output{As: rename.Value, Field: old})
		case i >= 0:
			node.Columns[i].As = rename.Value
		default:
			c.report(diag.Errorf(diag.SpecBadValue, old.At, "%q is not one of the fields that are joined", rename.Key).WithHint("add it to from.fields"))
		}
	}
	if from.prev != nil {
		return f.branch(node) // two inputs cannot be told apart until they are linked
	}
	return f.then(node)
}
