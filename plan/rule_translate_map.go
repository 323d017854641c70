package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

// resolve keeps the columns that are of the type asked for already. Any other is parsed after it has been fetched.
func (s *stepper) resolve(n *dag.Resolve) *relation {
	out := new(*s.in)
	out.fields = slices.Clone(out.fields)
	for i, f := range out.fields {
		if placed := f.Resolved(); placed != f.Value {
			out.fields[i].slot = &slot{Value: placed}
		}
	}
	first := ""
	for _, p := range n.Parses {
		var need columnSet
		need.addField(dag.Read{Field: p.Field})
		from, name := out.wanted(need), p.Field.Column()
		if len(from) == 0 {
			continue
		}
		s.Why = ""
		column := from[0].slot
		switch kind := column.Kind; {
		case len(from) > 1 || from[0].name != name:
			s.Decline("%q is nested, or is not spelt as its column is", name)
		case p.Type == dag.TypeKeep || p.Type == dag.TypeDate && kind.IsTime() || p.Type == dag.TypeBoolean && kind == table.KindBool:
			continue
		case column.SQL == nil:
			s.valueOf(name, column)
		case p.Type == dag.TypeNumber && kind.IsNumber():
			if defined := column.Defined(); defined != column.Value {
				out = out.with(name, &slot{Value: defined})
			}
		case p.Type == dag.TypeString && kind == table.KindString:
			out = out.with(name, &slot{Value: s.NonEmpty(column.Value)})
		default:
			s.Decline("it parses %q, a column of type %s, as a %s", name, kind, p.Type)
		}
		if s.Why != "" {
			out, first = out.with(name, s.derived(name, from)), cmp.Or(first, s.Why)
		}
	}
	s.Why = first
	return out
}

func (s *stepper) calculate(n *dag.Calculate) *relation {
	s.bindAll(n.Fields)
	value := s.Formula(n.Expr)
	if s.Why != "" || !value.IsRounded() {
		return s.in.with(n.As, &slot{Value: value})
	}
	out := s.postponed() // the engine computes with it, and what is shown is worked out here
	if out == nil {
		s.Decline("it gives both integers and floats")
		return nil
	}
	out.find(n.As).Value = value
	return out
}

// side returns the value that the step takes as its second input, or nil if that must wait for data.
func (s *stepper) side() *table.Table {
	side := s.v.in[1]
	if s.Why != "" || !s.final && len(side.in)+len(side.Programs) > 0 {
		return nil
	}
	r, err := s.x.evaluate(s.ctx, side)
	if err != nil {
		s.err = errors.Join(s.err, err)
		return nil
	}
	return r.table
}

func (s *stepper) bin(n *dag.Bin) *relation {
	value := s.field(n.Field)
	var bins *ticks.Bins
	if side := s.side(); side != nil {
		bins = new(binsIn(side))
	}
	first, last := s.Bin(value, bins)
	start := &slot{Value: first}
	end := &slot{Value: last, from: []named{{"start", start}}, why: "it is the end of a bin, which is worked out after the query"}
	end.derive = func(_ context.Context, from *table.Table) (table.Column, error) {
		starts := from.Columns()[0].(*table.FloatColumn)
		ends := &table.FloatColumn{Values: make([]float64, starts.Len()), Nulls: starts.Nulls}
		for i, x := range starts.Values {
			ends.Values[i] = bins.Ceil(x)
		}
		return ends, nil
	}
	return s.in.with(n.As[0], start).with(n.As[1], end)
}

func (s *stepper) timeUnit(n *dag.TimeUnit) *relation {
	value, unit := s.field(n.Field), n.Unit
	if unit.Parts == 0 {
		if extent := s.side(); extent != nil {
			unit = timeUnitOp{n}.unitFor(extent)
		}
	}
	start, zone := &slot{Value: s.TimeUnit(value, unit)}, s.x.opts.Zone
	end := &slot{from: []named{{"start", start}}, why: "it is the end of a time unit, which is worked out after the query"}
	end.derive = func(_ context.Context, from *table.Table) (table.Column, error) {
		starts := from.Columns()[0].(*table.TimestampColumn)
		ends := &table.TimestampColumn{Values: make([]int64, starts.Len()), Nulls: starts.Nulls}
		new(unitEnds).fill(ends.Values, starts.Values, unit.Floorer(zone))
		return ends, nil
	}
	return s.in.with(n.As[0], start).with(n.As[1], end)
}
