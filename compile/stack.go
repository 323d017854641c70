package compile

import (
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
)

// stack says how a unit's marks are piled up.
type stack struct {
	measure *def   // what is added up
	groups  []*def // what tells one pile from another
	layers  []*def // what tells the marks of a pile apart
	offset  dag.Offset
	// impute gives every series a point in every pile, so that those above it have something to lie on.
	impute bool
}

// on reports whether the marks are stacked along a channel. It may be called on nil.
func (s *stack) on(ch lang.Channel) bool { return s != nil && s.measure.channel == primary(ch) }

func stackOf(u *unit) *stack {
	if u.typ.Stacking == normal.Never {
		return nil
	}
	measure := lang.First(stackable(u, lang.X), stackable(u, lang.Theta))
	if measure == nil || u.def(secondary(measure.channel)).isData() {
		return nil
	}
	s := &stack{measure: measure, offset: stackOffset(u, measure), impute: u.typ.isSeries() && (measure.Impute == nil || !measure.Impute.Null)}
	if s.offset == "" {
		return nil
	}
	dimension := across(measure.channel)
	for _, ch := range [...]lang.Channel{dimension, offsetOf(dimension)} {
		if d := u.def(ch); d.isField() && d.field().Name != measure.field().Name {
			s.groups = append(s.groups, d)
		}
	}
	for d := range u.fields {
		if !isPosition(d.channel) && d.channel != lang.TooltipChannel && !d.aggregated() && !readsField(s.groups, d.field()) {
			s.layers = append(s.layers, d)
		}
	}
	if len(s.layers) == 0 && u.aggregates() {
		return nil
	}
	return s
}

func readsField(defs []*def, f dag.Field) bool {
	return slices.ContainsFunc(defs, func(d *def) bool { return d.field().Name == f.Name })
}

// stackable returns whichever of a channel and the one across it could be added up, or nil.
func stackable(u *unit, ch lang.Channel) *def {
	a, b := u.def(ch), u.def(across(ch))
	aIs, bIs := a.isField() && a.isMeasure(), b.isField() && b.isMeasure()
	var grows *def // a mark that grows can only be stacked that way
	bound := ch == lang.X && u.typ.Grows && u.orient != ""
	if bound {
		switch u.orient {
		case horizontal:
			grows = a
		case vertical:
			grows = b
		}
	}
	switch {
	case aIs && bIs:
		switch {
		case asksToStack(a):
			return a
		case asksToStack(b):
			return b
		case a.aggregated() == b.aggregated():
			return grows
		case a.aggregated():
			return a
		}
		return b
	case aIs && (b.isField() || grows == a || !bound):
		return a
	case bIs && (a.isField() || grows == b || !bound):
		return b
	}
	return nil
}

func asksToStack(d *def) bool { return d.Stack.Has() && (d.Stack.V.Bool || d.Stack.V.Name != "") }

// stackOffset returns where piles start, or "" if the marks are not stacked.
func stackOffset(u *unit, measure *def) dag.Offset {
	switch {
	case asksToStack(measure) && measure.Stack.V.Name != "":
		return dag.Offset(measure.Stack.V.Name)
	case asksToStack(measure), measure.Stack == nil && u.typ.Stacking == normal.ByDefault:
		return dag.OffsetZero
	}
	return ""
}

// stacked appends the steps that pile up the rows.
func stacked(u *unit, f flow) flow {
	s := u.stack
	if s == nil {
		return f
	}
	order := stackOrder(u)
	if d := u.stackIndex; d != nil {
		list := expr.Literal(plain(lang.Array(d.Sort.Values...)))
		f = calculate(f, order[0].Field, expr.Call("indexof", list, valueOf(d.field())), d.field())
	}
	var piles []dag.Field
	for _, d := range s.groups {
		key := d.field()
		if s.impute && d.binning() {
			start, end := valueOf(key), valueOf(d.suffixed("end"))
			key = d.suffixed("mid")
			f = calculate(f, key, expr.If(isFinite(start), mix(start, end, 0.5), start))
		}
		piles = append(piles, key)
	}
	measure := s.measure.field()
	if s.impute {
		for _, key := range piles {
			f = f.then(&dag.Impute{At: s.measure.At, Field: measure, Key: key, GroupBy: f.grouped(fieldsOf(s.layers)), Value: zero})
		}
	}
	as := [2]string{s.measure.suffixed("start").Column(), s.measure.suffixed("end").Column()}
	return f.then(&dag.Stack{At: s.measure.At, Field: measure, GroupBy: f.grouped(piles), Sort: order, Offset: s.offset, As: as})
}

// stackOrder returns the order of a pile from its foot. By default an upright pile reads from the top, as its legend does.
func stackOrder(u *unit) []dag.SortKey {
	if d := u.stackIndex; d != nil {
		index := dag.Literal("_"+d.field().Column()+"_sort_index", d.At)
		return []dag.SortKey{{Field: index, Descending: u.orient != horizontal}}
	}
	if keys := orderKeys(u); keys != nil {
		return keys
	}
	descending := u.stack.measure.channel == lang.Y
	if d := u.def(lang.Order); d != nil && d.Sort != nil {
		descending = d.Sort.Order == "descending"
	}
	var keys []dag.SortKey
	for _, f := range fieldsOf(u.stack.layers) {
		keys = append(keys, dag.SortKey{Field: f, Descending: descending})
	}
	return keys
}

// orderKeys returns the fields of the order channel, or nil.
func orderKeys(u *unit) (keys []dag.SortKey) {
	for _, d := range u.defsOf(lang.Order) {
		if d.isField() {
			keys = append(keys, dag.SortKey{Field: d.field(), Descending: d.Sort != nil && d.Sort.Order == "descending"})
		}
	}
	return keys
}

// fieldsOf returns the columns that the definitions read, each once.
func fieldsOf(defs []*def) (fields []dag.Field) {
	for _, d := range defs {
		fields = withField(fields, d.field())
	}
	return fields
}

// withField adds a field to a list that does not have it. If either mention requires the field, the result does.
func withField(fields []dag.Field, f dag.Field) []dag.Field {
	i := slices.IndexFunc(fields, func(g dag.Field) bool { return g.Column() == f.Column() })
	switch {
	case i < 0:
		return append(fields, f)
	case fields[i].Optional && !f.Optional:
		fields[i] = f
	}
	return fields
}
