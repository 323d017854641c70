package compile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/plan"
	"github.com/prism/prism/table"
)

// transforms appends a view's own transforms.
func (c *compiler) transforms(f flow, m *model) flow {
	for _, t := range m.spec.Transform {
		f = c.transform(f, t)
	}
	return f
}

func (c *compiler) transform(f flow, t *lang.Transform) flow {
	at := t.At
	switch {
	case t.Filter != nil:
		return c.filtered(f, t.Filter.Test, at)
	case t.Calculate != nil:
		return f.then(&plan.Calculate{At: at, As: t.Calculate.As, Expr: c.program(t.Calculate.Expr, at.Key("calculate"))})
	case t.Bin != nil:
		return c.binTransform(f, t.Bin, at)
	case t.TimeUnit != nil:
		field, unit := fieldOf(t.TimeUnit.Field, at), t.TimeUnit.TimeUnit
		f.parse(plan.Parse{Field: field, Type: plan.TypeDate})
		return f.then(&plan.TimeUnit{At: at, Field: field, Unit: c.timeUnit(unit), MaxBins: fixed(c, unit.MaxBins), As: withEnd([]string{t.TimeUnit.As})})
	case t.Lookup != nil:
		return c.lookup(f, t.Lookup, at)
	case t.Join != nil:
		return c.join(f, t.Join, at)
	case t.Fold != nil:
		return f.then(&plan.Fold{At: at, Fields: namedFields(t.Fold.Fields, at), As: namesOr(t.Fold.As, "key", "value")})
	case t.Flatten != nil:
		fields := namedFields(t.Flatten.Fields, at)
		as := mapped(fields, plan.Field.Column)
		copy(as, t.Flatten.As)
		return f.then(&plan.Flatten{At: at, Fields: fields, As: as})
	case t.Sample != nil:
		return f.then(&plan.Sample{At: at, Size: whole(c, t.Sample.Size)})
	case t.Extent != nil:
		c.extent(f, t.Extent, at)
		return f
	}
	return f.then(c.grouping(t, func(keys []*lang.Field) []plan.Field { return f.grouped(namedFields(keys, at)) }))
}

// grouping returns the node of a transform that works on groups. by adds the fields of any facets to its keys.
func (c *compiler) grouping(t *lang.Transform, by func([]*lang.Field) []plan.Field) plan.Node {
	at := t.At
	field := func(f *lang.Field) plan.Field { return fieldOf(f, at) }
	switch {
	case t.Aggregate != nil:
		return &plan.Aggregate{At: at, GroupBy: by(t.Aggregate.GroupBy), Measures: mapped(t.Aggregate.Ops, c.measure)}
	case t.JoinAggregate != nil:
		return &plan.JoinAggregate{At: at, GroupBy: by(t.JoinAggregate.GroupBy), Measures: mapped(t.JoinAggregate.Ops, c.measure)}
	case t.Window != nil:
		w := t.Window
		return &plan.Window{
			At: at, GroupBy: by(w.GroupBy), Sort: sortFields(w.Sort, at), Frame: c.rowFrame(w.Frame), IgnorePeers: w.IgnorePeers,
			Measures: mapped(w.Ops, func(op *lang.WindowOp) plan.Measure {
				return namedMeasure(plan.Measure{Op: op.Op, Field: fieldOf(op.Field, op.At), Param: fixed(c, op.Param), As: op.As})
			}),
		}
	case t.Stack != nil:
		s := t.Stack
		return &plan.Stack{At: at, Field: field(s.Field), GroupBy: by(s.GroupBy), Sort: sortFields(s.Sort, at), Offset: plan.Offset(s.Offset), As: withEnd(s.As)}
	case t.Pivot != nil:
		p := t.Pivot
		return &plan.Pivot{At: at, Field: field(p.Field), Value: field(p.Value), GroupBy: by(p.GroupBy), Op: p.Op, Limit: whole(c, p.Limit)}
	case t.Impute != nil:
		node := c.imputeNode(&t.Impute.Impute, field(t.Impute.Field), field(t.Impute.Key), by(t.Impute.GroupBy))
		node.At = at
		return node
	case t.Density != nil:
		d := t.Density
		return &plan.Density{
			At: at, Field: field(d.Field), GroupBy: by(d.GroupBy), Bandwidth: fixed(c, d.Bandwidth), Extent: twoEnds(fixed(c, d.Extent)),
			Counts: fixed(c, d.Counts), Cumulative: fixed(c, d.Cumulative), Shared: d.Resolve != "independent",
			Steps: whole(c, d.Steps), MinSteps: whole(c, d.MinSteps), MaxSteps: whole(c, d.MaxSteps), As: namesOr(d.As, "value", "density"),
		}
	case t.Regression != nil:
		r := t.Regression
		node := &plan.Regression{At: at, X: field(r.On), Y: field(r.Field), GroupBy: by(r.GroupBy), Method: r.Method, Extent: twoEnds(fixed(c, r.Extent)), Params: r.Params}
		node.As = namesOr(r.As, node.X.Column(), node.Y.Column())
		if r.Order != nil {
			node.Order = new(whole(c, r.Order))
		}
		return node
	case t.Loess != nil:
		l := t.Loess
		x, y := field(l.On), field(l.Field)
		return &plan.Loess{At: at, X: x, Y: y, GroupBy: by(l.GroupBy), Bandwidth: fixed(c, l.Bandwidth), As: namesOr(l.As, x.Column(), y.Column())}
	default:
		q := t.Quantile
		return &plan.Quantile{At: at, Field: field(q.Field), GroupBy: by(q.GroupBy), Probs: fixed(c, q.Probs), Step: fixed(c, q.Step), As: namesOr(q.As, "prob", "value")}
	}
}

func namedFields(fields []*lang.Field, at diag.Pointer) []plan.Field {
	return mapped(fields, func(f *lang.Field) plan.Field { return fieldOf(f, at) })
}

func sortFields(keys []*lang.SortField, at diag.Pointer) []plan.SortKey {
	return mapped(keys, func(k *lang.SortField) plan.SortKey {
		return plan.SortKey{Field: fieldOf(k.Field, at), Descending: k.Order == "descending"}
	})
}

// namesOr returns the names of two outputs, of which the spec may give none, the first or both.
func namesOr(as []string, first, second string) [2]string {
	names := [2]string{first, second}
	copy(names[:], as)
	return names
}

// withEnd names a start and an end. Unless it is given, the end is named after the start.
func withEnd(as []string) [2]string {
	start := cmp.Or(as...)
	return namesOr(as, start, start+"_end")
}

func twoEnds(values []float64) *[2]float64 {
	if len(values) < 2 {
		return nil
	}
	return &[2]float64{values[0], values[1]}
}

func (c *compiler) measure(op *lang.FieldOp) plan.Measure {
	a := op.Op
	field := fieldOf(lang.First(a.Argmax, a.Argmin, op.Field), op.At)
	return namedMeasure(plan.Measure{Op: a.Op, Field: field, Param: fixed(c, lang.First(a.Exponential, a.ExponentialB)), As: op.As})
}

func namedMeasure(m plan.Measure) plan.Measure {
	if m.As == "" {
		m.As = strings.TrimSuffix(m.Op+"_"+m.Field.Column(), "_")
	}
	return m
}

// rowFrame returns nil if the spec gives no frame. A null end is unbounded.
func (c *compiler) rowFrame(ends []*lang.Prop[float64]) *plan.Frame {
	if len(ends) != 2 {
		return nil
	}
	end := func(p *lang.Prop[float64], sign int) float64 {
		if p == nil || p.Null {
			return math.Inf(sign)
		}
		rows := fixed(c, p)
		if math.IsNaN(rows) {
			c.report(diag.Errorf(diag.SpecBadValue, p.At, "the end of a frame is not a number").WithHint("give a number of rows, or null for all of them"))
		}
		return rows
	}
	return &plan.Frame{From: end(ends[0], -1), To: end(ends[1], 1)}
}

func (c *compiler) binTransform(f flow, t *lang.BinTransform, at diag.Pointer) flow {
	node := c.binNode(t.Bin, fieldOf(t.Field, at), withEnd(t.As))
	if node.At = at; node.Options.MaxBins == 0 && node.Options.Step == 0 {
		node.Options.MaxBins = defaultMaxBins(lang.X)
	}
	return f.then(node)
}

func (c *compiler) binNode(b *lang.Bin, field plan.Field, as [2]string) *plan.Bin {
	node := &plan.Bin{At: cmp.Or(b.At, field.At), Field: field, As: as, Options: ticks.BinOptions{
		MaxBins: fixed(c, b.MaxBins), Step: fixed(c, b.Step), Steps: fixed(c, b.Steps), MinStep: fixed(c, b.MinStep),
		Divide: fixed(c, b.Divide), Base: fixed(c, b.Base), Exact: b.Nice != nil && !fixed(c, b.Nice),
	}}
	if b.Anchor != nil && !b.Anchor.Null {
		node.Options.Anchor = new(fixed(c, b.Anchor))
	}
	switch extent := b.Extent; {
	case extent.IsExpr():
		node.RangeOf = c.program(extent.Expr, extent.At)
	case extent.Has() && extent.V.Param != "":
		// A parameter only sets how wide the bins are. They still cover all of the data.
		ends := c.paramExtent(extent.V.ParamExtent, extent.At)
		if ends.Op() != expr.OpLiteral || ends.Value().Len() > 0 {
			node.SpanOf = expr.Call("span", ends).WithAt(extent.At)
		}
	case extent.Has():
		node.Range = twoEnds(extent.V.Values)
	}
	return node
}

func (c *compiler) imputeNode(i *lang.Impute, field, key plan.Field, groupBy []plan.Field) *plan.Impute {
	node := &plan.Impute{At: cmp.Or(i.At, field.At), Field: field, Key: key, GroupBy: groupBy, Method: i.Method, Value: table.Int(0), Frame: c.rowFrame(i.Frame)}
	if i.Value != nil {
		node.Value = plain(*i.Value)
	}
	if keys := i.KeyVals; keys != nil && keys.Stop != nil {
		node.KeysOf = c.sequence(node.At.Key("keyvals"), keys.Start, keys.Stop, keys.Step, key.Column())
	} else if keys != nil {
		node.KeyVals = mapped(keys.Values, plain)
	}
	return node
}

// extent names the least and greatest value of a field, over all of a facet's panels.
func (c *compiler) extent(f flow, t *lang.ExtentTransform, at diag.Pointer) {
	data := c.data(f.within(0).then(&plan.Extent{At: at, Field: fieldOf(t.Field, at)}))
	c.chart.Names.Values[identifier(t.Param)] = func(env view.Env) table.Value {
		ends := []table.Value{table.Undefined(), table.Undefined()}
		rows := env.Rows(data)
		for i, name := range [...]string{"min", "max"} {
			if column := rows.Column(name); column != nil && column.Len() > 0 && expr.Valid(column.ValueAt(0)) {
				ends[i] = column.ValueAt(0)
			}
		}
		return table.List(ends...)
	}
}

// transformsMake reports whether the transforms may write the field, or drop the columns that were derived from it before them.
func transformsMake(transforms []*lang.Transform, field plan.Field) bool {
	writes := func(name string) bool {
		rest, ok := strings.CutPrefix(field.Column(), name)
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	return slices.ContainsFunc(transforms, func(t *lang.Transform) bool {
		switch {
		case t.Filter != nil, t.Sample != nil, t.Extent != nil:
			return false
		case t.Calculate != nil:
			return writes(t.Calculate.As)
		case t.Window != nil:
			return slices.ContainsFunc(t.Window.Ops, func(op *lang.WindowOp) bool { return op.As == "" || writes(op.As) })
		case t.JoinAggregate != nil:
			return slices.ContainsFunc(t.JoinAggregate.Ops, func(op *lang.FieldOp) bool { return op.As == "" || writes(op.As) })
		case t.Lookup != nil:
			columns, row := lookupOutputs(t.Lookup, t.At)
			return writes(row) || slices.ContainsFunc(columns, func(o plan.Output) bool { return writes(o.As) })
		}
		return true
	})
}
