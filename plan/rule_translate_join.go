package plan

import (
	"errors"
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lower"
	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// join translates a join whose two sides are in one engine.
func (s *stepper) join(n *dag.Join) *relation {
	from := s.relationOf(s.v.in[1])
	switch {
	case from == nil || from.finish != nil || from.engine != s.in.engine:
		s.Decline("the rows that it takes from are not all computed there")
		return nil
	case n.RowAs != "":
		s.Decline("it adds whole rows; list the fields that it needs")
		return nil
	}
	var leftKeys, rightKeys []*rel.Expr
	for _, k := range n.On {
		l, r := s.JoinKeys(s.field(k.Left), s.valueOf(k.Right.Column(), s.bind(s.v.in[1], from, k.Right)), n.Kind == dag.JoinLookup)
		leftKeys, rightKeys = append(leftKeys, l...), append(rightKeys, r...)
	}
	added := s.added(n, from)
	if s.Why != "" {
		return nil
	}
	j := &rel.Join{Kind: rel.LeftJoin, Left: new(*s.in.rows), Right: new(*from.rows)}
	out := &relation{engine: s.in.engine, rows: &rel.Select{From: j}, grouped: s.in.grouped}
	switch n.Kind {
	case dag.JoinInner:
		j.Kind = rel.InnerJoin
	case dag.JoinFull:
		j.Kind = rel.FullJoin
	case dag.JoinSemi, dag.JoinAnti:
		j.Right.Grouped, j.Right.Keys = true, rightKeys
		if n.Kind == dag.JoinSemi {
			j.Kind = rel.InnerJoin
		} else {
			out.rows = out.rows.Filtered(rel.Test(rel.IsNull, j.Right.OuterOut(rightKeys[0])))
		}
	case dag.JoinLookup:
		j.Right = s.lastOfEach(j.Right, rightKeys, added)
	case dag.JoinLeft:
	default:
		s.Decline("there is no such kind of join")
	}
	j.Match(leftKeys, rightKeys)

	out.fields = s.across(s.in.fields, j.Left, j.Kind == rel.FullJoin)
	if j.Kind == rel.FullJoin { // a row that only the right side has brings its own keys
		for _, k := range n.On {
			l, r := out.find(k.Left.Column()), s.across([]named{{"", from.find(k.Right.Column())}}, j.Right, true)[0]
			if s.Why == "" {
				out = out.with(k.Left.Column(), &slot{Value: s.Either(rel.Test(rel.NotNull, l.SQL), l.Value, r.Value)})
			}
		}
	}
	for _, f := range s.across(added, j.Right, j.Kind != rel.InnerJoin) {
		if n.Kind == dag.JoinLookup && n.Default.Kind() != table.KindNull {
			matched := rel.Test(rel.NotNull, j.Right.OuterOut(rightKeys[0]))
			f.slot = &slot{Value: s.Either(matched, f.Value, lower.Constant(n.Default))}
		}
		out = out.with(f.name, f.slot)
	}
	return out
}

// joinAggregate joins the rows to their groups.
func (s *stepper) joinAggregate(n *dag.JoinAggregate) *relation {
	side := s.v.in[1]
	groups := s.relationOf(side)
	switch {
	case groups == nil:
		s.Decline("%s", s.declined[side])
		return nil
	case s.in.grouped: // each side would work out the sums for itself, and a row might then not equal its own maximum
		s.Decline("its rows are aggregated already")
		return nil
	}
	var leftKeys, rightKeys []*rel.Expr
	for _, f := range n.GroupBy {
		if key := groups.find(f.Column()); key.SQL != nil { // the others follow from these
			l, r := s.JoinKeys(s.field(f), key.Value, true)
			leftKeys, rightKeys = append(leftKeys, l...), append(rightKeys, r...)
		}
	}
	j := &rel.Join{Kind: rel.InnerJoin, Left: new(*s.in.rows), Right: new(*groups.rows)}
	j.Match(leftKeys, rightKeys)
	out := &relation{engine: s.in.engine, rows: &rel.Select{From: j}, fields: s.across(s.in.fields, j.Left, false)}
	for i, m := range n.Groups().Measures {
		measure := groups.find(m.As).Value
		out = out.with(n.Measures[i].As, &slot{Value: measure.With(j.Right.Out(measure.SQL))})
	}
	return out
}

// added lists the columns of the right side that a join adds, as [joiner.chooseColumns] does.
func (s *stepper) added(n *dag.Join, from *relation) []named {
	if n.Kind == dag.JoinSemi || n.Kind == dag.JoinAnti {
		return nil
	}
	c := s.call()
	var outputs []dag.Output
	for _, name := range (joinOp{n}).implicitNames(c, s.v.in[1]) {
		outputs = append(outputs, dag.Output{As: name, Field: dag.Literal(name, "")})
	}
	names := &joiner{joinOp: joinOp{n}, c: c, leftNames: c.fieldNames(s.v.parent())}
	var added []named
	for _, o := range slices.Concat(outputs, n.Columns, n.Renames) {
		column := s.bind(s.v.in[1], from, o.Field)
		if err := names.add(o.As, table.AllNull(table.KindAny, 0), o.Field); err != nil {
			s.err = errors.Join(s.err, err)
			s.Decline("its names clash")
		}
		if column != nil && slices.Contains(names.added.Names, o.As) {
			added = append(added, named{o.As, column})
		}
	}
	return added
}

// across returns the columns of one side as the join gives them. Those of an outer side are null
// where there is no match, which a column that is derived after the join would not be.
func (s *stepper) across(fields []named, side *rel.Select, outer bool) []named {
	out, carried := make([]named, len(fields)), map[*slot]*slot{}
	for i, f := range fields {
		out[i] = named{f.name, &slot{}}
		if !outer {
			out[i].slot = carry(f.slot, carried, func(v lower.Value) lower.Value { return v.With(side.Out(v.SQL)) })
		} else if v := s.Settled(s.valueOf(f.name, f.slot)); v.SQL != nil {
			out[i].Value = s.Outer(v, side)
		}
	}
	return out
}

// lastOfEach keeps one row for each key, and points the keys and the added columns at those rows. A lookup
// takes the last match; a table with no order has none, so it takes the one whose added columns sort last.
func (s *stepper) lastOfEach(rows *rel.Select, keys []*rel.Expr, added []named) *rel.Select {
	var order []*rel.Expr
	for i, f := range added {
		v := s.valueOf(f.name, f.slot)
		if order = append(order, s.Greatest(v)...); v.SQL != nil {
			added[i].slot = &slot{Value: v.With(rows.Out(v.SQL))}
		}
	}
	place := rows.Out(rel.Over(rel.RankDown, keys, order...))
	for i, key := range keys {
		keys[i] = rows.Out(key)
	}
	return &rel.Select{From: rows, Where: []*rel.Expr{rel.Test(rel.Eq, place, rel.Integer(1))}}
}
