package compile

import (
	"slices"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// scaleProps settles everything but the domain and the range. For each property, what
// any unit writes beats what any unit implies, and the first unit beats the later ones.
func (c *compiler) scaleProps(set *scaleSet) {
	var merged *lang.Scale
	for _, use := range slices.Backward(set.uses) {
		merged = lang.Merge(merged, c.impliedProps(use))
	}
	for _, use := range slices.Backward(set.uses) {
		if use.written != &noScale {
			merged = lang.Merge(merged, use.written)
		}
	}
	s, t := set.out, set.typ
	set.twicePadded = t == mapping.Point && isXY(set.channel) && merged.Padding == nil && merged.PaddingOuter != nil
	c.settlePadding(set, merged)
	numberProp(c, s, merged.Base, func(d *mapping.Def, v float64) { d.Base = v })
	numberProp(c, s, merged.Constant, func(d *mapping.Def, v float64) { d.Constant = v })
	if t == mapping.Pow {
		numberProp(c, s, merged.Exponent, func(d *mapping.Def, v float64) { d.Exponent = &v })
	}
	switchProp(c, s, merged.Reverse, func(d *mapping.Def, v bool) { d.Reverse = v })
	if t.Continuous() || t == mapping.Band || t == mapping.Point {
		switchProp(c, s, merged.Round, func(d *mapping.Def, v bool) { d.Round = v })
		numberProp(c, s, merged.Padding, func(d *mapping.Def, v float64) { d.Padding = v })
	}
	if t == mapping.Band || t == mapping.Point {
		numberProp(c, s, merged.Align, func(d *mapping.Def, v float64) { d.Align = &v })
		numberProp(c, s, merged.PaddingOuter, func(d *mapping.Def, v float64) { d.PaddingOuter = &v })
	}
	if t == mapping.Band {
		numberProp(c, s, merged.PaddingInner, func(d *mapping.Def, v float64) { d.PaddingInner = &v })
	}
	if takesZero(t) {
		switchProp(c, s, merged.Zero, func(d *mapping.Def, v bool) { d.Zero = &v })
	}
	if t.Continuous() || t == mapping.Quantize || t == mapping.Threshold {
		setNice(&s.Def, merged.Nice)
	}
	if blend, ok := merged.Interpolate.Get(); ok {
		s.Def.Interpolate, s.Def.Gamma = blend.Type, blend.Gamma.Or(0)
	}
	if t.Continuous() {
		switchProp(c, s, merged.Clamp, func(d *mapping.Def, v bool) { d.Clamp = v })
		c.domainOverrides(set, merged)
	}
	if !t.Discrete() {
		c.scaleBins(set, merged.Bins)
	}
}

func takesZero(t mapping.Type) bool {
	return t.Continuous() && t != mapping.Log && !t.Temporal() || t == mapping.Quantize
}

// numberProp sets a property now or, if it is an expression, when the scale is built.
func numberProp(c *compiler, s *view.Scale, p *lang.Prop[float64], set func(*mapping.Def, float64)) {
	if p != nil {
		scaleProp(c, s, p, func(v table.Value) float64 { return expr.ToNumber(v, c.zone) }, set)
	}
}

func switchProp(c *compiler, s *view.Scale, p *lang.Prop[bool], set func(*mapping.Def, bool)) {
	scaleProp(c, s, p, expr.Truthy, set)
}

func scaleProp[T any](c *compiler, s *view.Scale, p *lang.Prop[T], from func(table.Value) T, set func(*mapping.Def, T)) {
	switch {
	case p.Has():
		set(&s.Def, p.V)
	case p.IsExpr():
		program := c.program(p.Expr, p.At)
		s.Rest = append(s.Rest, func(env view.Env, d *mapping.Def) {
			if v := env.Eval(program); !v.IsNull() {
				set(d, from(v))
			}
		})
	}
}

func setNice(d *mapping.Def, p *lang.Prop[lang.TickCount]) {
	nice, _ := p.Get()
	d.Nice, d.NiceCount = nice.Bool, nice.Count
	if interval, ok := calendar.ParseInterval(nice.Interval); ok {
		interval = interval.Every(portable.Int(nice.Step))
		d.NiceInterval = &interval
	}
}

func (c *compiler) domainOverrides(set *scaleSet, merged *lang.Scale) {
	s, d := set.out, set.uses[0].def
	if merged.DomainMin != nil {
		v := c.lateValue(merged.DomainMin, d)
		s.Rest = append(s.Rest, func(env view.Env, def *mapping.Def) { def.DomainMin = v(env) })
	}
	if merged.DomainMax != nil {
		v := c.lateValue(merged.DomainMax, d)
		s.Rest = append(s.Rest, func(env view.Env, def *mapping.Def) { def.DomainMax = v(env) })
	}
	numberProp(c, s, merged.DomainMid, func(def *mapping.Def, v float64) { def.DomainMid = table.Float(v) })
	switch raw := merged.DomainRaw; {
	case raw.Has():
		for _, v := range raw.V {
			s.Def.DomainRaw = append(s.Def.DomainRaw, c.value(v, d, raw.At))
		}
	case raw.IsExpr():
		program := c.program(raw.Expr, raw.At)
		s.Rest = append(s.Rest, func(env view.Env, def *mapping.Def) { def.DomainRaw = env.Eval(program).Items() })
	}
}

// scaleBins tells the scale where its bins end, which is where its axis has ticks.
func (c *compiler) scaleBins(set *scaleSet, written *lang.Prop[lang.ScaleBins]) {
	s := set.out
	if bins, ok := written.Get(); ok {
		s.Def.Bins = &mapping.Bins{Values: bins.Values, Step: bins.Step.Or(0), Start: optional(bins.Start), Stop: optional(bins.Stop)}
		return
	}
	for _, use := range set.uses {
		switch d := use.def; {
		case d.binning():
			node := d.binNode()
			s.Rest = append(s.Rest, func(env view.Env, def *mapping.Def) {
				b := env.Bins(node)
				def.Bins = &mapping.Bins{Start: &b.Start, Stop: &b.Stop, Step: b.Step}
			})
			return
		case d.binned() && d.Bin.Step.Has():
			s.Def.Bins = &mapping.Bins{Step: d.Bin.Step.V}
			return
		}
	}
}

func (d *def) binNode() *dag.Bin {
	node, _ := d.bins.node.(*dag.Bin)
	return node
}

func optional[T any](p *lang.Prop[T]) *T {
	if !p.Has() {
		return nil
	}
	return &p.V
}

// impliedProps returns the properties that the mark, the channel and the config call for.
func (c *compiler) impliedProps(use *scaleUse) *lang.Scale {
	config, d, written := c.config.Scale, use.def, use.written
	s := &lang.Scale{Clamp: config.Clamp, Round: config.Round, Zero: c.impliedZero(use)}
	if isColor(use.channel) && d.Type != lang.Nominal {
		s.Interpolate = lang.Of(lang.Interpolate{Type: "hcl"})
	}
	listed := written.Domain.Has() && written.Domain.V.Kind == lang.KindArray
	if isXY(use.channel) && !d.binning() && !d.binned() && !listed && written.DomainMin == nil && written.DomainMax == nil && !use.set.typ.Temporal() {
		s.Nice = lang.Of(lang.TickCount{Kind: lang.KindBool, Bool: true})
	}
	flipped := !use.set.typ.Discrete() && use.set.typ != mapping.BinOrdinal && d.isField() && sortsDescending(d.Sort)
	if xReverse, ok := config.XReverse.Get(); use.channel == lang.X && ok {
		s.Reverse = lang.Of(xReverse != flipped)
	} else if flipped {
		s.Reverse = lang.Of(true)
	}
	return s
}

// sortsDescending reports whether the sort is just the word "descending".
func sortsDescending(s *lang.Sort) bool {
	return s != nil && s.Order == "descending" && s.Field == nil && s.Op == "" && s.Encoding == ""
}

// settlePadding fills in the paddings that no unit writes. Each yields to a more general one, from whichever unit.
func (c *compiler) settlePadding(set *scaleSet, s *lang.Scale) {
	config := c.config.Scale
	for _, use := range set.uses {
		s.Padding = lang.First(s.Padding, c.impliedPadding(use))
	}
	u := set.uses[0].unit
	var inner, outer *lang.Prop[float64]
	switch {
	case s.Padding != nil:
	case isOffset(set.channel) && set.typ == mapping.Point:
		outer = lang.Of(0.5)
	case isOffset(set.channel):
		inner, outer = config.OffsetBandPaddingInner, config.OffsetBandPaddingOuter
	case u.nestsOffset(set.channel):
		inner, outer = config.BandWithNestedOffsetPaddingInner, config.BandWithNestedOffsetPaddingOuter
	case isXY(set.channel) && set.typ == mapping.Band:
		inner = c.bandPadding(u)
		outer = lang.First(config.BandPaddingOuter, lang.Of(lang.First(s.PaddingInner, inner).Or(0)/2))
	}
	s.PaddingInner, s.PaddingOuter = lang.First(s.PaddingInner, inner), lang.First(s.PaddingOuter, outer)
}

func (c *compiler) impliedPadding(use *scaleUse) *lang.Prop[float64] {
	config, u, d, t := c.config.Scale, use.unit, use.def, use.set.typ
	switch {
	case !isXY(use.channel):
	case t.Continuous() && config.ContinuousPadding != nil:
		return config.ContinuousPadding
	case t.Continuous() && u.typ.Grows && u.typ.isBanded() && d.isField() && !d.binning() && !d.binned() && !d.hasUnit() && u.orient == along(across(use.channel)):
		return u.props[2].ContinuousBandSize
	case t == mapping.Point:
		return config.PointPadding
	}
	return nil
}

// padPoints follows an oddity of Vega: where a point scale has both paddings, the outer one
// decides how long its steps make the range, and the general one where in that range the points are.
func padPoints(_ view.Env, d *mapping.Def) {
	if d.PaddingOuter == nil {
		return
	}
	if n := float64(len(d.Domain)); d.RangeStep != nil {
		d.Range, d.RangeStep = mapping.Numbers(0, *d.RangeStep*mapping.BandSpace(n, 1, *d.PaddingOuter)), nil
	}
	d.PaddingOuter = nil
}

// bandPadding returns the part of a step that the unit's marks leave between them.
func (c *compiler) bandPadding(u *unit) *lang.Prop[float64] {
	config := c.config.Scale
	if own := u.typ.bandPadding; own != nil {
		return lang.First(config.BandPaddingInner, own(config))
	}
	return lang.First(config.BandPaddingInner, config.RectBandPaddingInner)
}

func (c *compiler) impliedZero(use *scaleUse) *lang.Prop[bool] {
	u, d, ch := use.unit, use.def, use.channel
	if domain := use.written.Domain; domain != nil && domain.V.Keyword != "unaggregated" {
		values := domain.V.Values
		return lang.Of(len(values) > 0 && values[0].Or(lang.Number(1)).Num <= 0 && values[len(values)-1].Or(lang.Number(-1)).Num >= 0)
	}
	switch {
	case ch == lang.SizeChannel:
		return lang.Of(d.Type == lang.Quantitative && !use.set.typ.Discretizing())
	case isOffset(ch):
		return lang.Of(u.spansOffset(offsetFrom(ch)))
	case d.binning(), d.binned(), !isXY(ch) && !isPolar(ch):
		return lang.Of(false)
	case isXY(ch) && (u.typ.isSeries() || u.typ.Grows) && u.orient == along(across(ch)):
		return lang.Of(false)
	case u.typ.Grows && u.def(secondary(ch)) == nil:
		return lang.Of(true)
	}
	return lang.First(c.config.Scale.Zero, lang.Of(true))
}
