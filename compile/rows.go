package compile

import (
	"slices"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// unitRows holds the places in a unit's flow that something reads.
type unitRows struct {
	raw     flow // before the channels' aggregates, which is what a sort by another field reads
	main    flow // what the marks draw
	domains flow // what scales cover: main, give or take the invalid rows
	encode  *dag.Encode
	data    view.Data            // the result of encode
	columns listed.Index[string] // of encode.Columns
}

// planRows gives each view its flow, from the top down.
func (c *compiler) planRows(m *model, inherited flow) {
	f := c.rowsOf(m, inherited)
	if u := m.unit; u != nil && m.parent != nil && m.parent.kind == layerKind {
		// Layers bin before their own transforms, so that a filtered layer keeps the bins of the whole.
		for d := range u.fields {
			if d.binning() && !c.transformsMake(f, m.spec.Transform, d.source()) {
				f = c.binned(f, d)
			}
		}
	}
	m.flow = c.transforms(f, m)
	f = m.flow
	switch m.kind {
	case unitKind:
		c.planUnit(m.unit)
	case facetKind:
		f = c.split(m.facet, f)
	default:
	}
	for _, child := range m.children {
		c.planRows(child, f)
	}
}

func (c *compiler) planUnit(u *unit) {
	f := withShapes(u, u.flow)
	askToParse(u)
	for d := range u.fields {
		f = c.derived(f, d, u.hasBandEnd(d))
	}
	u.rows.raw = f
	f = aggregated(u, f)
	for d := range u.fields {
		f = c.binLabels(f, d)
		f = shiftedUnits(f, u, d)
	}
	f = c.imputed(u, f)
	f = stacked(u, f)
	u.rows.main, u.rows.domains = c.withoutInvalid(u, f)
	u.rows.main = c.firstFrame(u, u.rows.main)

	u.rows.encode = &dag.Encode{At: u.spec.At}
	u.rows.data = c.data(u.rows.main.branch(u.rows.encode))
	for _, field := range u.rows.main.grouped(nil) {
		u.column(field)
	}
	for d := range u.fields {
		u.column(d.field())
	}
	u.rows.data.Positives = positives(u)
}

// column makes a field a column of the unit's encoded rows, and returns its name there.
func (u *unit) column(f dag.Field) string {
	encode, name := u.rows.encode, f.Column()
	switch i := listed.Find(&u.rows.columns, encode.Columns, func(o dag.Output) string { return o.As }, name); {
	case i < 0:
		encode.Columns = append(encode.Columns, dag.Output{As: name, Field: f})
	case encode.Columns[i].Field.Optional && !f.Optional:
		encode.Columns[i].Field = f
	}
	return name
}

// reading returns a program that is to run on the unit's encoded rows, having added what it reads to them.
func (u *unit) reading(p *expr.Expr) *expr.Expr {
	encode := u.rows.encode
	reads := p.Reads()
	encode.CarryAll = encode.CarryAll || reads.Datum
	for _, name := range reads.Fields {
		if !slices.Contains(encode.Carry, name) {
			encode.Carry = append(encode.Carry, name)
		}
	}
	return p
}

// askToParse has the fields parsed as their channels need them: times as dates, and numbers wherever text would compare wrongly.
func askToParse(u *unit) {
	for d := range u.fields {
		typed := d
		if main := u.def(primary(d.channel)); main != d && primary(d.channel) != d.channel && main.isData() {
			d.Type, typed = main.Type, main
		}
		switch {
		case d.Field == nil || d.counts():
		case d.isTime() || typed.isTime() && typed.Type == lang.Temporal:
			u.flow.parse(dag.Parse{Field: d.source(), Type: dag.TypeDate})
		case d.Type == lang.Quantitative && d.aggregated() && oneOf(d.Aggregate.Op, "min", "max"):
			u.flow.parse(dag.Parse{Field: d.source(), Type: dag.TypeNumber})
		}
	}
	if d := u.def(u.seriesChannel()); u.typ.isSeries() && u.def(lang.Order) == nil && d.is(lang.Quantitative) && d.Field != nil && !d.counts() {
		u.flow.parse(dag.Parse{Field: d.source(), Type: dag.TypeNumber})
	}
}

// seriesChannel returns the channel that a line or area runs along.
func (u *unit) seriesChannel() lang.Channel {
	if u.orient == horizontal {
		return lang.Y
	}
	return lang.X
}

// aggregated appends the step that computes the channels' aggregates, grouped by every other field that is shown.
func aggregated(u *unit, f flow) flow {
	if !u.aggregates() {
		return f
	}
	node := &dag.Aggregate{At: u.spec.At.Key("encoding")}
	measure := func(m dag.Measure) {
		switch i := slices.IndexFunc(node.Measures, func(n dag.Measure) bool { return n.As == m.As }); {
		case i < 0:
			node.Measures = append(node.Measures, m)
		case !m.Field.Optional:
			node.Measures[i].Field.Optional = false
		}
	}
	for d := range u.fields {
		switch a := d.Aggregate; {
		case a == nil:
			node.GroupBy = withField(node.GroupBy, d.field())
			if u.hasBandEnd(d) {
				node.GroupBy = withField(node.GroupBy, d.suffixed("end"))
			}
		case a.Op == "count":
			measure(dag.Measure{Op: a.Op, As: d.field().Column()})
		case lang.First(a.Argmax, a.Argmin) != nil:
			measure(dag.Measure{Op: a.Op, Field: fieldOf(lang.First(a.Argmax, a.Argmin), d.At), As: argName(a)})
		default:
			measure(dag.Measure{Op: a.Op, Field: d.source(), Param: lang.First(a.Exponential, a.ExponentialB).Or(0), As: d.field().Column()})
		}
		if use := u.use(d.channel); use != nil && use.def == d && use.unaggregated {
			for _, op := range [...]string{"min", "max"} {
				measure(dag.Measure{Op: op, Field: d.source(), As: op + "_" + d.source().Column()})
			}
		}
	}
	node.GroupBy = f.grouped(node.GroupBy)
	return f.then(node)
}

// imputed appends the step that the impute property of x or y asks for.
func (c *compiler) imputed(u *unit, f flow) flow {
	for _, ch := range [...]lang.Channel{lang.X, lang.Y} {
		d, key := u.def(ch), u.def(across(ch))
		if d.isField() && key.isField() && d.Impute != nil && !d.Impute.Null {
			return f.then(c.imputeNode(d.Impute, d.field(), key.field(), f.grouped(seriesFields(u))))
		}
	}
	return f
}

// seriesFields returns the fields that tell one line, area or trail from another.
func seriesFields(u *unit) (fields []dag.Field) {
	for d := range u.fields {
		switch d.channel {
		case lang.Detail, lang.Key, lang.Color, lang.Fill, lang.Stroke,
			lang.Opacity, lang.FillOpacity, lang.StrokeOpacity, lang.StrokeDash, lang.StrokeWidth:
		case lang.Order:
			if u.typ.isSeries() && !u.typ.Grows {
				continue // it orders the points, and not the series of a stack
			}
		case lang.SizeChannel:
			if u.typ.kind == scene.Trail {
				continue
			}
		default:
			continue
		}
		if !d.aggregated() {
			fields = withField(fields, d.field())
		}
	}
	return fields
}

// calculate appends a column that compile derives. Any fields are those that the expression needs bound.
func calculate(f flow, as dag.Field, e *expr.Expr, fields ...dag.Field) flow {
	return f.then(&dag.Calculate{At: as.At, As: as.Column(), Expr: e.WithAt(as.At), Fields: fields})
}

// valueOf returns the expression for the value of a field that is bound.
func valueOf(f dag.Field) *expr.Expr { return expr.Field(f.Column()) }

// mix returns the expression for the point that is part of the way from a to b.
func mix(a, b *expr.Expr, part float64) *expr.Expr {
	return expr.Binary(expr.OpAdd, expr.Binary(expr.OpMul, expr.Number(1-part), a), expr.Binary(expr.OpMul, expr.Number(part), b))
}
