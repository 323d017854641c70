package compile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/internal/transform"
	"github.com/prism/prism/internal/view"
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
		return f.then(&dag.Calculate{At: at, As: t.Calculate.As, Expr: c.program(t.Calculate.Expr, at.Key("calculate"))})
	case t.Bin != nil:
		return c.binTransform(f, t.Bin, at)
	case t.TimeUnit != nil:
		field, unit := fieldOf(t.TimeUnit.Field, at), t.TimeUnit.TimeUnit
		f.parse(dag.Parse{Field: field, Type: dag.TypeDate})
		return f.then(&dag.TimeUnit{At: at, Field: field, Unit: c.timeUnit(unit), MaxBins: fixed(c, unit.MaxBins), As: withEnd([]string{t.TimeUnit.As})})
	case t.Lookup != nil:
		return c.lookup(f, t.Lookup, at)
	case t.Join != nil:
		return c.join(f, t.Join, at)
	case t.Fold != nil:
		return f.then(&dag.Fold{At: at, Fields: namedFields(t.Fold.Fields, at), As: transform.Names(t.Fold.As, "key", "value")})
	case t.Listed != nil:
		return f.then(c.listed(f, t))
	case t.Extent != nil:
		c.extent(f, t.Extent, at)
		return f
	}
	return f.then(c.grouping(t, func(keys []*lang.Field) []dag.Field { return f.grouped(namedFields(keys, at)) }))
}

// grouping returns the node of a transform that works on groups. by adds the fields of any facets to its keys.
func (c *compiler) grouping(t *lang.Transform, by func([]*lang.Field) []dag.Field) dag.Node {
	at := t.At
	field := func(f *lang.Field) dag.Field { return fieldOf(f, at) }
	switch {
	case t.Aggregate != nil:
		return &dag.Aggregate{At: at, GroupBy: by(t.Aggregate.GroupBy), Measures: mapped(t.Aggregate.Ops, c.measure)}
	case t.JoinAggregate != nil:
		return &dag.JoinAggregate{At: at, GroupBy: by(t.JoinAggregate.GroupBy), Measures: mapped(t.JoinAggregate.Ops, c.measure)}
	case t.Window != nil:
		w := t.Window
		return &dag.Window{
			At: at, GroupBy: by(w.GroupBy), Sort: sortFields(w.Sort, at), Frame: c.rowFrame(w.Frame), IgnorePeers: w.IgnorePeers,
			Measures: mapped(w.Ops, func(op *lang.WindowOp) dag.Measure {
				return namedMeasure(dag.Measure{Op: op.Op, Field: fieldOf(op.Field, op.At), Param: fixed(c, op.Param), As: op.As})
			}),
		}
	case t.Stack != nil:
		s := t.Stack
		return &dag.Stack{At: at, Field: field(s.Field), GroupBy: by(s.GroupBy), Sort: sortFields(s.Sort, at), Offset: dag.Offset(s.Offset), As: withEnd(s.As)}
	case t.Pivot != nil:
		p := t.Pivot
		return &dag.Pivot{At: at, Field: field(p.Field), Value: field(p.Value), GroupBy: by(p.GroupBy), Op: p.Op, Limit: whole(c, p.Limit)}
	default:
		node := c.imputeNode(&t.Impute.Impute, field(t.Impute.Field), field(t.Impute.Key), by(t.Impute.GroupBy))
		node.At = at
		return node
	}
}

func namedFields(fields []*lang.Field, at diag.Pointer) []dag.Field {
	return mapped(fields, func(f *lang.Field) dag.Field { return fieldOf(f, at) })
}

func sortFields(keys []*lang.SortField, at diag.Pointer) []dag.SortKey {
	return mapped(keys, func(k *lang.SortField) dag.SortKey {
		return dag.SortKey{Field: fieldOf(k.Field, at), Descending: k.Order == "descending"}
	})
}

// withEnd names a start and an end. Unless it is given, the end is named after the start.
func withEnd(as []string) [2]string {
	start := cmp.Or(as...)
	return transform.Names(as, start, start+"_end")
}

func twoEnds(values []float64) *[2]float64 {
	if len(values) < 2 {
		return nil
	}
	return &[2]float64{values[0], values[1]}
}

func (c *compiler) measure(op *lang.FieldOp) dag.Measure {
	a := op.Op
	field := fieldOf(lang.First(a.Argmax, a.Argmin, op.Field), op.At)
	return namedMeasure(dag.Measure{Op: a.Op, Field: field, Param: fixed(c, lang.First(a.Exponential, a.ExponentialB)), As: op.As})
}

func namedMeasure(m dag.Measure) dag.Measure {
	if m.As == "" {
		m.As = strings.TrimSuffix(m.Op+"_"+m.Field.Column(), "_")
	}
	return m
}

// rowFrame returns nil if the spec gives no frame. A null end is unbounded.
func (c *compiler) rowFrame(ends []*lang.Prop[float64]) *dag.Frame {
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
	return &dag.Frame{From: end(ends[0], -1), To: end(ends[1], 1)}
}

func (c *compiler) binTransform(f flow, t *lang.BinTransform, at diag.Pointer) flow {
	node := c.binNode(t.Bin, fieldOf(t.Field, at), withEnd(t.As))
	if node.At = at; node.Options.MaxBins == 0 && node.Options.Step == 0 {
		node.Options.MaxBins = normal.DefaultMaxBins(lang.X)
	}
	return f.then(node)
}

func (c *compiler) binNode(b *lang.Bin, field dag.Field, as [2]string) *dag.Bin {
	node := &dag.Bin{At: cmp.Or(b.At, field.At), Field: field, As: as, Options: ticks.BinOptions{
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

func (c *compiler) imputeNode(i *lang.Impute, field, key dag.Field, groupBy []dag.Field) *dag.Impute {
	node := &dag.Impute{At: cmp.Or(i.At, field.At), Field: field, Key: key, GroupBy: groupBy, Method: i.Method, Value: table.Int(0), Frame: c.rowFrame(i.Frame)}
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
	data := c.data(f.within(0).then(&dag.Extent{At: at, Field: fieldOf(t.Field, at)}))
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
func (c *compiler) transformsMake(f flow, transforms []*lang.Transform, field dag.Field) bool {
	writes := func(name string) bool {
		rest, ok := strings.CutPrefix(field.Column(), name)
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	return slices.ContainsFunc(transforms, func(t *lang.Transform) bool {
		switch {
		case t.Filter != nil, t.Extent != nil:
			return false
		case t.Calculate != nil:
			return writes(t.Calculate.As)
		case t.Window != nil:
			return slices.ContainsFunc(t.Window.Ops, func(op *lang.WindowOp) bool { return op.As == "" || writes(op.As) })
		case t.JoinAggregate != nil:
			return slices.ContainsFunc(t.JoinAggregate.Ops, func(op *lang.FieldOp) bool { return op.As == "" || writes(op.As) })
		case t.Listed != nil:
			var d dag.Description
			c.listed(f, t).Describe(&d)
			return d.Closed || len(d.Writes) > 0
		case t.Lookup != nil:
			columns, row := lookupOutputs(t.Lookup, t.At)
			return writes(row) || slices.ContainsFunc(columns, func(o dag.Output) bool { return writes(o.As) })
		}
		return true
	})
}
