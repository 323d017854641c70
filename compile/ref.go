package compile

import (
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// conditional returns the rule for a definition and its conditions. Those for which ref gives nothing are left out.
func (c *compiler) conditional(u *unit, d *def, ref func(*def) (view.Ref, bool)) (rule view.Rule) {
	if d != nil {
		for _, branch := range d.cases {
			if r, ok := ref(branch); ok {
				rule = append(rule, view.Case{Test: u.reading(c.test(branch.test, u.model)), Ref: r})
			}
		}
	}
	if r, ok := ref(d); ok {
		rule = append(rule, view.Case{Ref: r})
	}
	return rule
}

// propRef returns a property of the mark, which is not nil.
func propRef[T any](c *compiler, u *unit, p *lang.Prop[T], value func(T) table.Value) view.Ref {
	switch {
	case p.IsExpr():
		return view.Ref{Expr: u.reading(c.program(p.Expr, p.At))}
	case p.Null:
		return view.Ref{}
	}
	return view.Ref{Value: value(p.V)}
}

func numberRef(x float64) view.Ref { return view.Ref{Value: table.Float(x)} }

func lateRef(number func(view.Env) float64) view.Ref {
	return view.Ref{Late: func(env view.Env) table.Value { return table.Float(number(env)) }}
}

// sizeRef returns a part of a view's width or height.
func sizeRef(s *size, part float64) view.Ref {
	return lateRef(func(env view.Env) float64 { return part * env.Size(s.out()) })
}

// valueRef returns a constant in visual space.
func (c *compiler) valueRef(u *unit, ch lang.Channel, p *lang.Prop[lang.Value]) view.Ref {
	if size := u.plot().sideNamed(p.V.Str); size != nil && isXY(primary(ch)) {
		return sizeRef(size, 1)
	}
	if paint, ok := paintIn(p.V); ok && paint.Gradient != nil {
		return view.Ref{Gradient: gradientOf(paint.Gradient)}
	}
	return propRef(c, u, p, plain)
}

func (c *compiler) paintRef(u *unit, p *lang.Prop[lang.Paint]) view.Ref {
	if p.V.Gradient != nil {
		return view.Ref{Gradient: gradientOf(p.V.Gradient)}
	}
	return propRef(c, u, p, func(paint lang.Paint) table.Value { return table.String(paint.Color) })
}

func paintOf(p *lang.Prop[lang.Paint]) scene.Paint {
	paint, _ := p.Get()
	return scene.Paint{Color: paint.Color, Gradient: gradientOf(paint.Gradient)}
}

func gradientOf(g *lang.Gradient) *scene.Gradient {
	if g == nil {
		return nil
	}
	out := &scene.Gradient{X1: g.X1.Or(0), Y1: g.Y1.Or(0), X2: g.X2.Or(1), Y2: g.Y2.Or(0)}
	if g.Type == "radial" {
		out = &scene.Gradient{Radial: true, X1: g.X1.Or(0.5), Y1: g.Y1.Or(0.5), X2: g.X2.Or(0.5), Y2: g.Y2.Or(0.5), R1: g.R1.Or(0), R2: g.R2.Or(0.5)}
	}
	for _, stop := range g.Stops {
		out.Stops = append(out.Stops, scene.Stop{Offset: stop.Offset, Color: stop.Color})
	}
	return out
}

// anywhere leaves it to the definition and the config where in its band or bin a value lies.
const anywhere = -1

// ref returns a definition's value in visual space. Band is how far through its band or bin that lies, from 0 to 1, or anywhere.
func (c *compiler) ref(u *unit, d *def, band float64) (view.Ref, bool) {
	switch {
	case d.isValue():
		return c.valueRef(u, d.channel, d.Value), true
	case !d.isData():
		return view.Ref{}, false
	}
	r, t := view.Ref{Scale: u.scale(d.channel)}, u.scaleType(d.channel)
	placed := band != anywhere
	if !placed && d.channel == primary(d.channel) {
		band, placed = u.bandPosition(d)
	}
	if !placed {
		band = d.BandPosition.Or(0.5)
	}
	switch end := u.def(secondary(d.channel)); {
	case d.isDatum() && d.Datum.IsExpr():
		r.Expr = u.reading(c.program(d.Datum.Expr, d.Datum.At))
	case d.isDatum():
		r.Value = c.value(d.Datum.V, u.def(primary(d.channel)).data(), d.At)
	case d.binning() || placed && band != 0 && u.hasBandEnd(d):
		return binRef(u, d, band), true
	case d.binned() && end.isField():
		return between(u, r, d.field(), end.field(), band), true
	default:
		r.Column = u.column(d.field())
	}
	if t == mapping.Band {
		r.Band = band
	}
	return r, true
}

func binRef(u *unit, d *def, band float64) view.Ref {
	r, t := view.Ref{Scale: u.scale(d.channel)}, u.scaleType(d.channel)
	switch {
	case u.stack != nil && u.stack.impute && d.binning() && isPosition(d.channel):
		r.Column = u.column(d.suffixed("mid"))
	case !t.Discrete() && t != mapping.BinOrdinal:
		return between(u, r, d.field(), d.suffixed("end"), band)
	case d.labelledBins():
		r.Column = u.column(d.suffixed("range"))
	default:
		r.Column = u.column(d.field())
	}
	return r
}

// between makes r start from a point that is part of the way from one field to another.
func between(u *unit, r view.Ref, start, end dag.Field, fraction float64) view.Ref {
	switch fraction {
	case 0:
		r.Column = u.column(start)
	case 1:
		r.Column = u.column(end)
	default:
		r.Column, r.Towards, r.Fraction = u.column(start), u.column(end), fraction
	}
	return r
}
