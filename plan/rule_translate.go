package plan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/prism/prism/internal/alike"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/fieldpath"
	"github.com/prism/prism/internal/lower"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// relation is the rows of a vertex as an engine would compute them. It never changes.
type relation struct {
	engine  rel.Engine
	rows    *rel.Select // is not itself grouped
	fields  []named
	grouped bool
	// finish, if it is not nil, completes the fetched rows. No later step can then join the query.
	finish func(c *call, fetched *table.Table) (*result, error)
}

type named struct {
	name string
	*slot
}

// slot is a column of a relation: one that the engine computes, one that is derived here from
// others once they have been fetched, or one that can be had either way.
type slot struct {
	lower.Value // has no SQL if the column can only be derived

	from   []named
	derive func(ctx context.Context, from *table.Table) (table.Column, error)
	why    string // the engine cannot compute it
}

func (r *relation) find(name string) *slot {
	if i := slices.IndexFunc(r.fields, func(f named) bool { return f.name == name }); i >= 0 {
		return r.fields[i].slot
	}
	return nil
}

// with returns r with a column added or replaced, unless it has no name.
func (r relation) with(name string, s *slot) *relation {
	if i := slices.IndexFunc(r.fields, func(f named) bool { return f.name == name }); i >= 0 {
		r.fields = slices.Clone(r.fields)
		r.fields[i].slot = s
	} else if name != "" {
		r.fields = append(slices.Clip(r.fields), named{name, s})
	}
	return &r
}

// translation turns vertices into relations.
type translation struct {
	ctx context.Context
	x   *Executor
	// final says that the query is to be run, so that the values it needs, such as a bin's boundaries, are worked out.
	final bool

	done     map[*vertex]*relation
	declined map[*vertex]string
	err      error
}

func (x *Executor) newTranslation(ctx context.Context, final bool) *translation {
	return &translation{ctx: ctx, x: x, final: final, done: map[*vertex]*relation{}, declined: map[*vertex]string{}}
}

// relationOf returns the relation of v, or nil if no engine can give its rows.
func (t *translation) relationOf(v *vertex) *relation {
	r, ok := t.done[v]
	if ok {
		return r
	}
	if v.feed != nil && t.x.engineBehind(t.ctx, v) != nil {
		opened, _ := t.x.open(t.ctx, v)
		r = t.stored(opened.(*remote))
	} else if v.parent() != nil {
		if in := t.relationOf(v.parent()); in != nil && in.finish == nil {
			r = t.translate(v, in)
		}
	}
	t.done[v] = r
	return r
}

func (t *translation) stored(s *remote) *relation {
	r := &relation{engine: s.table.Engine, rows: &rel.Select{From: s.table}}
	for i, c := range s.columns {
		r.fields = append(r.fields, named{s.schema[i].Name, &slot{Value: lower.Stored(c, t.x.opts.Zone)}})
	}
	return r
}

// stepper translates one vertex.
type stepper struct {
	*translation
	lower.Translator
	v  *vertex
	in *relation
}

func (t *translation) translate(v *vertex, in *relation) (out *relation) {
	s := &stepper{translation: t, v: v, in: in}
	s.Translator = lower.Translator{Env: t.x.env(t.ctx), Field: s.operand}
	if !t.x.uses(delegateSteps) {
		t.declined[v] = "the rule that sends steps there is off"
		return nil
	}
	if !t.x.isSettled(v) {
		t.declined[v] = "it reads a scale, a size or a value that is worked out from data"
		return nil
	}
	switch n := v.node.(type) {
	case *dag.Resolve:
		out = s.resolve(n)
	case *dag.Filter:
		s.bindAll(n.Fields)
		out = new(*in)
		out.rows = in.rows.Filtered(s.Condition(n.Pred))
	case *dag.Calculate:
		out = s.calculate(n)
	case *dag.Bin:
		out = s.bin(n)
	case *dag.TimeUnit:
		out = s.timeUnit(n)
	case *dag.Aggregate:
		out = s.aggregate(n)
	case *dag.Extent:
		out = s.extent(n)
	case *dag.Join:
		out = s.join(n)
	case *dag.JoinAggregate:
		out = s.joinAggregate(n)
	default:
		s.Decline("that kind of step is not translated to SQL")
		s.checkFields()
	}
	if s.Why == "" {
		return out
	}
	t.declined[v] = s.Why
	switch v.node.(type) {
	case *dag.Resolve:
		return out
	case *dag.Calculate, *dag.Bin, *dag.TimeUnit:
		return s.postponed()
	}
	return nil
}

func (s *stepper) call() *call { return &call{ctx: s.ctx, x: s.x, v: s.v, translation: s.translation} }

// bind returns the column that a field names in some rows, or nil if it takes more than the name to find it.
func (s *stepper) bind(from *vertex, in *relation, f dag.Field) *slot {
	name := f.Column()
	if path := fieldpath.Split(f.Name); len(path) > 0 && path[0] != name && in.find(path[0]) != nil && !from.made(name) {
		s.Decline("it reads the nested field %q", f.Name)
		return nil
	}
	found := in.find(name)
	if found != nil {
		return found
	}
	s.Decline("the table has no column %q", name)
	if !f.Optional && in.find(f.Name) == nil && !slices.ContainsFunc(in.fields, func(g named) bool { return alike.Names(g.name, name) }) {
		s.err = errors.Join(s.err, s.call().unknown(from, f))
	}
	return nil
}

// checkFields binds the fields of a step that runs here, so that a wrong one is found before its input is fetched.
func (s *stepper) checkFields() {
	reads := s.v.Reads
	if n, ok := s.v.node.(*dag.Encode); ok { // what it only carries may be absent
		reads = reads[:len(n.Columns)]
	}
	for _, r := range reads {
		s.bind(s.v.parent(), s.in, r.Field)
	}
}

// valueOf returns a column as the engine computes it.
func (s *stepper) valueOf(name string, column *slot) lower.Value {
	switch {
	case column == nil:
		return lower.Value{}
	case column.SQL == nil:
		return s.Decline("it reads %q, and %s", name, column.why)
	}
	return column.Value
}

// field returns a field of the step's input as the engine computes it.
func (s *stepper) field(f dag.Field) lower.Value {
	v := s.valueOf(f.Column(), s.bind(s.v.parent(), s.in, f))
	if f.Number && v.Kind == table.KindString {
		return s.Decline("%q is text, where numbers are expected", f.Column())
	}
	return v
}

func (s *stepper) bindAll(fields []dag.Field) {
	for _, f := range fields {
		s.field(f)
	}
}

// operand is field for an expression.
func (s *stepper) operand(name string, path []string) lower.Value {
	column := s.in.find(name)
	switch {
	case path != nil && s.in.find(path[0]) != nil:
		return s.Decline("it reads the nested field %q", name)
	case column == nil:
		return s.Decline("the table has no column %q", name)
	}
	return s.valueOf(name, column)
}

// postponed leaves a step that only adds columns until its operands have been fetched, so that it does not
// hold up the steps which do not read those columns. It returns nil if the step needs all its rows.
func (s *stepper) postponed() *relation {
	v := s.v
	var need columnSet
	v.askOfParent(columnSet{}, &need)
	if need.all || !v.isRowwise() {
		return nil
	}
	out, from := s.in, s.in.wanted(need)
	for _, name := range v.Writes {
		out = out.with(name, s.derived(name, from))
	}
	return out
}

// derived returns a column that the step's own kernel makes from others.
func (s *stepper) derived(name string, from []named) *slot {
	x, v := s.x, s.v
	why := "the " + strings.ToLower(v.Kind) + " step that makes it cannot run there: " + s.Why
	return &slot{from: from, why: why, derive: func(ctx context.Context, from *table.Table) (table.Column, error) {
		c := &call{ctx: ctx, x: x, v: v, need: columnSet{all: true}}
		r, err := x.runWhole(c, &result{table: from})
		if err != nil {
			return nil, err
		}
		if col := r.table.Column(name); col != nil {
			return col, c.end()
		}
		return nil, c.unknown(v.parent(), dag.Literal(name, v.At))
	}}
}

// wanted returns the columns of r that are in a set.
func (r *relation) wanted(need columnSet) []named {
	schema := make(table.Schema, len(r.fields))
	for i, f := range r.fields {
		schema[i].Name = f.name
	}
	var fields []named
	for i, u := range need.uses(schema) {
		if u != unread {
			fields = append(fields, r.fields[i])
		}
	}
	return fields
}
