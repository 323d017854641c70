package compile

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// paramExtent returns the values that a parameter gives a scale's domain or a bin's extent. They are undefined if it is empty.
func (c *compiler) paramExtent(ref lang.ParamExtent, at diag.Pointer) *expr.Expr {
	p := c.params.need(ref.Param, at.Key("param"))
	if p == nil {
		return expr.Literal(table.Undefined())
	}
	s := p.selection
	if s == nil {
		return c.params.program(expr.Name(identifier(p.name)).WithAt(at))
	}
	i := slices.IndexFunc(s.keys, func(k selectionKey) bool {
		if ref.Field != nil {
			return k.field.Column() == fieldOf(ref.Field, at).Column()
		}
		return k.channel == ref.Encoding
	})
	if ref.Field == nil && i < 0 && len(s.keys) > 0 {
		i = 0
	}
	if i < 0 {
		return expr.Literal(table.Undefined())
	}
	return expr.Literal(s.extent(i))
}

// followSelection lets a selection override a scale's domain: one that the domain or the bins name, or one
// that is bound to the unit's scales. Such a scale may show only part of the data, so the marks are clipped.
func (c *compiler) followSelection(use *scaleUse) {
	u, s := use.unit, use.set.out
	var extent *expr.Expr
	if domain := use.written.Domain; domain.Has() && domain.V.Param != "" {
		extent = c.paramExtent(domain.V.ParamExtent, domain.At)
	} else if d := use.def; d.binning() && d.Bin.Extent.Has() && d.Bin.Extent.V.Param != "" && !use.set.typ.Discrete() {
		extent = c.paramExtent(d.Bin.Extent.V.ParamExtent, d.Bin.Extent.At)
	} else {
		extent = c.boundExtent(use)
	}
	if extent == nil {
		return
	}
	u.clipped = u.clipped || isXY(use.channel)
	if extent.Op() != expr.OpLiteral {
		s.Rest = append(s.Rest, func(env view.Env, def *mapping.Def) { def.DomainRaw = env.Eval(extent).Items() })
	} else if values := extent.Value().Items(); len(values) > 0 {
		s.Rest = append(s.Rest, func(_ view.Env, def *mapping.Def) { def.DomainRaw = values })
	}
}

// readsOwnDomain reports whether a scale's domain is written as domain() of that very scale, perhaps by way of
// parameters. Specs do that to keep the first domain for good, and Vega fills it with values as marks show them.
func (c *compiler) readsOwnDomain(use *scaleUse) bool {
	domain := use.written.Domain
	if !domain.IsExpr() || !use.set.typ.Discrete() {
		return false
	}
	e := c.program(domain.Expr, domain.At)
	for range c.params.list {
		if p := c.params.find(e.Name()); e.Op() == expr.OpName && p != nil && c.params.resolve(p) != nil {
			e = p.value
		}
	}
	return e.Op() == expr.OpCall && e.Name() == "domain" && e.Args()[0].Value().Str() == use.set.out.Name
}

// boundExtent returns the domain that panning and zooming start from, or nil if the scale has none of that.
func (c *compiler) boundExtent(use *scaleUse) *expr.Expr {
	for _, written := range use.unit.spec.Params {
		p := c.params.find(written.Name)
		if !bindsScales(written) || !p.isSelection() || !use.set.typ.Continuous() {
			continue
		}
		// Each repeated view projects its own fields, and they share the values of the first.
		own := c.newSelection(p, use.unit)
		for _, k := range own.keys {
			if k.channel == use.channel {
				return expr.Literal(p.selection.value().Get(k.field.Column()))
			}
		}
	}
	return nil
}

func bindsScales(p *lang.Param) bool {
	return p.Select != nil && p.Select.Type == "interval" && p.Bind != nil && p.Bind.Str == "scales"
}
