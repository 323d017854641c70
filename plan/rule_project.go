package plan

import (
	"slices"
	"strings"

	"github.com/prism/prism/internal/alike"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/fieldpath"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/table"
)

// columnSet is the columns that something reads. It holds names as the spec
// gives them, since it is worked out before any schema is known.
type columnSet struct {
	all   bool
	wants []want
	index listed.Index[string]
}

type want struct {
	name    string
	numeric bool // nothing reads how its numbers were spelt
}

// project works out what each vertex must give, from the roots up. Leaving a
// column out is safe because every node lists what it reads, and a name keeps
// all the columns that it could bind to.
func (x *Executor) project() {
	for _, v := range slices.Backward(x.vertices) {
		v.need.all = v.need.all || !x.uses(projectColumns)
		for i, in := range v.in {
			if i == 0 {
				v.askOfParent(v.need, &in.need)
				continue
			}
			// A side input with nothing listed is a value, whose few columns are all read.
			in.need.all = in.need.all || v.SideAll || len(v.Side) == 0
			for _, f := range v.Side {
				in.need.addField(dag.Read{Field: f})
			}
		}
	}
}

// askOfParent adds to a set what v needs of its first input in order to give out.
func (v *vertex) askOfParent(out columnSet, in *columnSet) {
	in.all = in.all || v.ReadsAll || out.all && !v.Closed
	if in.all {
		return
	}
	for _, r := range v.Reads {
		in.addField(r)
	}
	for _, p := range v.Programs {
		in.all = in.all || p.Uses.Datum
		for _, name := range p.Uses.Fields {
			in.add(want{name: name})
		}
	}
	if v.Closed {
		return
	}
	_, parses := v.node.(*dag.Resolve)
	var writes, rewrites listed.Index[string]
	for _, w := range out.wants {
		if writes.Of(v.Writes, w.name) < 0 && (!parses || rewrites.Of(v.Rewrites, w.name) < 0) {
			in.add(w)
		}
	}
}

func (s *columnSet) addField(r dag.Read) {
	s.add(want{r.Column(), r.Numeric})
	if fieldpath.IsPlain(r.Name) {
		return
	}
	if path := fieldpath.Split(r.Name); len(path) > 0 && path[0] != r.Column() {
		s.add(want{name: path[0]})
	}
	if strings.Contains(r.Name, `\`) {
		s.add(want{r.Name, r.Numeric})
	}
}

func (s *columnSet) add(w want) {
	if i := listed.Find(&s.index, s.wants, func(w want) string { return w.name }, w.name); i >= 0 {
		s.wants[i].numeric = s.wants[i].numeric && w.numeric
		return
	}
	if s.wants == nil {
		s.wants = make([]want, 0, 4)
	}
	s.wants = append(s.wants, w)
}

// use is how a column is read.
type use uint8

const (
	unread use = iota
	asNumbers
	fully
)

// uses says how each field of a schema is read.
func (s columnSet) uses(schema table.Schema) []use {
	uses := make([]use, len(schema))
	if s.all {
		for i := range uses {
			uses[i] = fully
		}
		return uses
	}
	var fields listed.Index[string]
	for _, w := range s.wants {
		u := fully
		if w.numeric {
			u = asNumbers
		}
		if i := listed.Find(&fields, schema, func(f table.Field) string { return f.Name }, w.name); i >= 0 {
			uses[i] = max(uses[i], u)
			continue
		}
		for i, f := range schema {
			if alike.Names(f.Name, w.name) {
				uses[i] = max(uses[i], u)
			}
		}
	}
	return uses
}

// names lists the set in order, or gives "*".
func (s columnSet) names() []string {
	if s.all {
		return []string{"*"}
	}
	names := make([]string, len(s.wants))
	for i, w := range s.wants {
		names[i] = w.name
	}
	slices.Sort(names)
	return names
}

// narrow returns t without the columns that nothing reads.
func (s columnSet) narrow(t *table.Table) *table.Table {
	if s.all {
		return t
	}
	uses := s.uses(t.Schema())
	if !slices.Contains(uses, unread) {
		return t
	}
	var f draft.Table
	for i, u := range uses {
		if u != unread {
			f.Set(t.Schema()[i].Name, t.Columns()[i])
		}
	}
	return f.Finish(t.Len())
}
