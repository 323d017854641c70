package compile

import (
	"cmp"
	"math"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// rangeRule is the range that one unit asks for.
type rangeRule struct {
	written bool
	step    float64 // above 0 if the range is a step
	set     func(view.Env, *mapping.Def)
}

// scaleRange picks the first range that is written, or else the first that is implied. Of two steps it picks the greater.
func (c *compiler) scaleRange(set *scaleSet) {
	var best rangeRule
	for i, use := range set.uses {
		r := c.rangeOf(use)
		if i == 0 || r.written && !best.written || r.written == best.written && best.step > 0 && r.step > best.step {
			best = r
		}
	}
	set.out.Stepped = best.step > 0
	set.out.Rest = append(set.out.Rest, best.set)
}

func (c *compiler) rangeOf(use *scaleUse) rangeRule {
	written, t := use.written, use.set.typ
	switch {
	case written.Range != nil && !written.Range.Null:
		r := c.writtenRange(use, written.Range)
		r.written = true
		return r
	case written.Scheme != nil && !written.Scheme.Null && t != mapping.Band && t != mapping.Point:
		return rangeRule{written: true, set: c.scheme(written.Scheme, nil, nil)}
	}
	r := c.impliedRange(use)
	if written.RangeMin == nil && written.RangeMax == nil || r.step > 0 || t == mapping.Ordinal || t.Discretizing() {
		return r
	}
	implied, least, greatest := r.set, c.lateValue(written.RangeMin, nil), c.lateValue(written.RangeMax, nil)
	return rangeRule{written: true, set: func(env view.Env, d *mapping.Def) {
		if implied(env, d); len(d.Range) == 2 {
			d.Range = []table.Value{orElse(least(env), d.Range[0]), orElse(greatest(env), d.Range[1])}
		}
	}}
}

func orElse(v, fallback table.Value) table.Value {
	if v.IsNull() {
		return fallback
	}
	return v
}

func (c *compiler) writtenRange(use *scaleUse, p *lang.Prop[lang.Range]) rangeRule {
	u, r := use.unit, p.V
	switch {
	case p.IsExpr():
		program := c.program(p.Expr, p.At)
		return listRange(func(env view.Env) []table.Value { return env.Eval(program).Items() })
	case r.Name == "width":
		return sizeRange(u.sizes[0], false)
	case r.Name == "height":
		return sizeRange(u.sizes[1], !use.set.typ.Discrete())
	case r.Name != "":
		return c.namedRange(use, r.Name)
	case r.Scheme != nil:
		return rangeRule{set: c.scheme(r.Scheme, r.Count, r.Extent)}
	case r.Step != nil:
		return stepRange(r.Step.Or(c.defaultStep()), nil)
	case r.Field != nil:
		return c.fieldRange(use, fieldOf(r.Field, p.At))
	}
	items := make([]view.Late[table.Value], len(r.Values))
	for i, v := range r.Values {
		items[i] = c.lateValue(v, nil)
		if size := u.sideNamed(v.V.Str); size != nil && isXY(use.channel) {
			items[i] = func(env view.Env) table.Value { return table.Float(env.Size(size.out())) }
		}
	}
	return listRange(lateList(items))
}

// namedRange returns one of Vega's ranges, or what config.range puts in its place.
func (c *compiler) namedRange(use *scaleUse, name string) rangeRule {
	if p := c.config.Range.Get(name); p != nil && !p.Null && p.V.Name == "" {
		return c.writtenRange(use, p)
	}
	return rangeRule{set: func(_ view.Env, d *mapping.Def) { d.RangeName = name }}
}

// fieldRange reads the range from the data, in the order of the domain.
func (c *compiler) fieldRange(use *scaleUse, field dag.Field) rangeRule {
	rows := use.unit.rows.main.within(use.set.out.Depth)
	node := &dag.Aggregate{At: field.At, GroupBy: rows.grouped([]dag.Field{field})}
	if use.def.isField() {
		node.Measures = []dag.Measure{{Op: "min", Field: use.def.field(), As: sortKey}}
	}
	rows = rows.then(node)
	if node.Measures != nil {
		rows = rows.then(&dag.Sort{At: field.At, By: []dag.SortKey{{Field: dag.Field{Name: sortKey}}}})
	}
	data := c.data(rows)
	return listRange(func(env view.Env) []table.Value {
		t := env.Rows(data)
		values := make([]table.Value, t.Len())
		for i := range values {
			values[i] = t.Column(field.Column()).ValueAt(i)
		}
		return values
	})
}

func (c *compiler) scheme(p *lang.Prop[lang.Scheme], count *lang.Prop[float64], extent *lang.Prop[[]float64]) func(view.Env, *mapping.Def) {
	name := view.Now(table.String(p.V.Name.Or("")))
	if text := lang.First(p.V.Name, &lang.Prop[string]{}).Expr + p.Expr; text != "" {
		program := c.program(text, p.At)
		name = func(env view.Env) table.Value { return env.Eval(program) }
	}
	return func(env view.Env, d *mapping.Def) {
		d.Scheme = &mapping.Scheme{
			Name: name(env).Str(), Colors: p.V.Colors,
			Count: portable.Int(lang.First(p.V.Count, count).Or(0)), Extent: lang.First(p.V.Extent, extent).Or(nil),
		}
	}
}

func listRange(values view.Late[[]table.Value]) rangeRule {
	return rangeRule{set: func(env view.Env, d *mapping.Def) { d.Range = values(env) }}
}

// spanRange returns the range between two numbers.
func spanRange(ends func(view.Env) (from, to float64)) rangeRule {
	return listRange(func(env view.Env) []table.Value { return mapping.Numbers(ends(env)) })
}

func fixedRange(from, to float64) rangeRule { return listRange(view.Now(mapping.Numbers(from, to))) }

// sizeRange spans a width or a height, upwards if asked.
func sizeRange(s *size, upwards bool) rangeRule {
	return spanRange(func(env view.Env) (float64, float64) {
		if upwards {
			return env.Size(s.out()), 0
		}
		return 0, env.Size(s.out())
	})
}

// stepRange returns a step, which is multiplied by times if that is not nil.
func stepRange(step float64, times func(view.Env, *mapping.Def) float64) rangeRule {
	return rangeRule{step: max(step, math.SmallestNonzeroFloat64), set: func(env view.Env, d *mapping.Def) {
		if d.Range != nil {
			return // the view has been resized, and the step follows from its size
		}
		total := step
		if times != nil {
			total *= times(env, d)
		}
		d.RangeStep = &total
	}}
}

func (c *compiler) impliedRange(use *scaleUse) rangeRule {
	u, config := use.unit, c.config.Scale
	switch use.channel {
	case lang.X, lang.Y:
		return c.positionRange(use)
	case lang.XOffset, lang.YOffset:
		return c.offsetRange(use)
	case lang.SizeChannel:
		return c.markSizeRange(use)
	case lang.Theta:
		return fixedRange(0, 2*math.Pi)
	case lang.Angle:
		return fixedRange(0, 360)
	case lang.Radius:
		return spanRange(func(env view.Env) (float64, float64) { return 0, u.radius(env) })
	case lang.StrokeWidth:
		return fixedRange(config.MinStrokeWidth.Or(1), config.MaxStrokeWidth.Or(4))
	case lang.Opacity, lang.FillOpacity, lang.StrokeOpacity:
		return fixedRange(config.MinOpacity.Or(0.3), config.MaxOpacity.Or(0.8))
	case lang.Shape:
		return c.namedRange(use, "symbol")
	case lang.StrokeDash:
		dash := func(lengths ...float64) table.Value { return numberList(lengths) }
		return listRange(view.Now([]table.Value{dash(1, 0), dash(4, 2), dash(2, 1), dash(1, 1), dash(1, 2, 4, 2)}))
	}
	switch {
	case use.set.typ == mapping.Ordinal && use.def.Type == lang.Nominal:
		return c.namedRange(use, "category")
	case use.set.typ == mapping.Ordinal:
		return c.namedRange(use, "ordinal")
	case use.written.DomainMid != nil:
		return c.namedRange(use, "diverging")
	}
	return c.namedRange(use, cmp.Or(u.typ.ramp, "ramp"))
}
