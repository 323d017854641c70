package expr

import (
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

var scopeFunctions = []function{
	{name: "scale", least: 2, traits: traitScale, call: applyScale},
	{name: "invert", least: 2, traits: traitScale, call: applyScale},
	{name: "domain", least: 1, traits: traitScale, call: describeScale},
	{name: "range", least: 1, traits: traitScale, call: describeScale},
	{name: "bandwidth", least: 1, traits: traitScale, call: describeScale},
	// Scales never change, so a name serves as a copy wherever a scale is accepted.
	{name: "copy", least: 1, traits: traitScale, call: func(n *node) table.Value { return n.arg(0) }},
	{name: "gradient", least: 1, traits: traitScale, call: gradient},
	{name: "bandspace", call: bandspace},

	{name: "data", least: 1, traits: traitData, call: dataRows},
	{name: "indata", least: 3, traits: traitData, call: inData},

	{name: "geoArea", least: 2, traits: traitProjection, call: geo},
	{name: "geoBounds", least: 2, traits: traitProjection, call: geo},
	{name: "geoCentroid", least: 2, traits: traitProjection, call: geo},
	{name: "geoScale", least: 1, traits: traitProjection, call: geo},
	{name: "geoTranslate", least: 1, traits: traitProjection, call: geo},

	{name: "warn", traits: traitLate, call: func(n *node) table.Value {
		n.ev.warn(diag.Warnf(diag.ExprLogged, n.ptr, "%s", join(n.values, " ", n.ev.env.Zone)))
		return lastArg(n)
	}},
	{name: "info", call: lastArg},
	{name: "debug", call: lastArg},
}

func lastArg(n *node) table.Value { return n.arg(max(0, len(n.values)-1)) }

// found is what a call's first argument names. All of it is nil if the scope has no such thing.
type found struct {
	name       string
	scale      Scale
	projection Projection
	data       *table.Table

	rows  table.Value
	field string
	index map[string]float64 // how many rows have each text in field
}

// lookup asks the scope once for each name, and warns if it has no answer.
func (n *node) lookup() *found {
	name := ""
	if !n.arg(0).IsNull() {
		name = n.text(0)
	}
	f, ok := n.memo.(*found)
	if !ok || f.name != name {
		var err error
		switch f = (&found{name: name}); {
		case n.has(traitData):
			f.data, err = n.ev.scope.Data(name)
		case n.has(traitScale):
			f.scale, err = n.ev.scope.Scale(name)
		}
		if err == nil && f.scale == nil && !n.has(traitData) {
			f.projection, err = n.ev.scope.Projection(name)
		}
		if err != nil {
			n.ev.fail(err)
			return &found{}
		}
		n.memo = f
	}
	if f.scale == nil && f.projection == nil && f.data == nil {
		what := "projection"
		if n.has(traitData) {
			what = "data set"
		} else if n.has(traitScale) {
			what = "scale"
		}
		n.ev.warn(diag.Warnf(diag.ExprUnknownName, n.ptr, "%s: the chart has no %s %s", n.name, what, excerpt(name)))
	}
	return f
}

func applyScale(n *node) table.Value {
	f, v := n.lookup(), n.arg(1)
	switch {
	case f.scale != nil && n.name == "scale":
		return f.scale.Apply(v)
	case f.scale != nil:
		return f.scale.Invert(v)
	case f.projection == nil:
		return table.Undefined()
	}
	project := f.projection.Project
	if n.name == "invert" {
		project = f.projection.Invert
	}
	if x, y, ok := project(ToNumber(v.Index(0), nil), ToNumber(v.Index(1), nil)); ok {
		return pair(x, y)
	}
	return table.Null()
}

func describeScale(n *node) table.Value {
	switch s := n.lookup().scale; {
	case n.name == "bandwidth" && s == nil:
		return table.Float(0)
	case n.name == "bandwidth":
		return table.Float(s.Bandwidth())
	case s == nil:
		return table.List()
	case n.name == "domain":
		return table.List(s.Domain()...)
	default:
		return table.List(s.Range()...)
	}
}

// gradient(scale, from, to, count) samples a colour scale evenly over its domain.
func gradient(n *node) table.Value {
	s := n.lookup().scale
	if s == nil {
		return table.Undefined()
	}
	const usualSteps, mostSteps = 15, 1000
	domain, z := table.List(s.Domain()...), n.ev.env.Zone
	lo, hi := ToNumber(domain.Index(0), z), ToNumber(last(domain), z)
	steps := max(1, min(mostSteps, portable.Int(n.numberOr(3, usualSteps))))
	stops := make([]table.Value, steps+1)
	for i := range stops {
		t := float64(i) / float64(steps)
		stops[i] = table.Object([]string{"offset", "color"}, []table.Value{table.Float(t), s.Apply(table.Float(between(lo, hi, t)))})
	}
	from, to := n.arg(1), n.arg(2)
	if from.Len() < 2 {
		from = pair(0, 0)
	}
	if to.Len() < 2 {
		to = pair(1, 0)
	}
	return table.Object([]string{"gradient", "x1", "y1", "x2", "y2", "stops"},
		[]table.Value{table.String("linear"), from.Index(0), from.Index(1), to.Index(0), to.Index(1), table.List(stops...)})
}

func bandspace(n *node) table.Value {
	bands := n.numberOr(0, 0)
	if bands == 0 || math.IsNaN(bands) {
		return table.Float(0)
	}
	if space := bands - n.numberOr(1, 0) + float64(2*n.numberOr(2, 0)); space > 0 {
		return table.Float(space)
	}
	return table.Float(1)
}

func dataRows(n *node) table.Value {
	f := n.lookup()
	if f.data == nil {
		return table.List()
	}
	if f.rows.IsNull() && n.ev.reserve(n, float64(f.data.Len())*float64(len(f.data.Schema())+3)*valueBytes) {
		rows := make([]table.Value, f.data.Len())
		for i := range rows {
			rows[i] = f.data.Row(i)
		}
		f.rows = table.List(rows...)
	}
	return f.rows
}

// inData gives, as Vega does, the number of rows that match as text, or undefined for none.
func inData(n *node) table.Value {
	f, field := n.lookup(), n.text(1)
	if f.data == nil {
		return table.Undefined()
	}
	key := func(v table.Value) string {
		if v.Kind().IsTime() {
			v = table.Float(ToNumber(v, n.ev.env.Zone))
		}
		return ToString(v, n.ev.env.Zone)
	}
	if f.index == nil || f.field != field {
		f.field, f.index = field, map[string]float64{}
		column, steps := f.data.Column(field), []string(nil)
		if path := splitPath(field); column == nil {
			column, steps = f.data.Column(path[0]), path[1:]
		}
		for i := 0; column != nil && i < column.Len(); i++ {
			f.index[key(follow(column.ValueAt(i), steps))]++
		}
	}
	if matches, ok := f.index[key(n.arg(2))]; ok {
		return table.Float(matches)
	}
	return table.Undefined()
}

func geo(n *node) table.Value {
	p, shape := n.lookup().projection, n.arg(1)
	if p == nil {
		return table.Undefined()
	}
	switch n.name {
	case "geoArea":
		return table.Float(p.Area(shape))
	case "geoBounds":
		x0, y0, x1, y1 := p.Bounds(shape)
		return table.List(pair(x0, y0), pair(x1, y1))
	case "geoCentroid":
		return pair(p.Centroid(shape))
	case "geoScale":
		return table.Float(p.Scale())
	}
	return pair(p.Translate())
}
