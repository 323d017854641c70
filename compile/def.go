package compile

import (
	"cmp"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

// def is a channel's definition with its type, bins and time unit settled. Its predicates may be called on nil.
type def struct {
	lang.ChannelDef
	channel lang.Channel
	unit    calendar.Unit // of TimeUnit

	cases []*def          // the conditions, of which the first that passes wins
	test  *lang.Predicate // of one of those

	bins *step // the step that bins the field, once the rows are planned
}

func (d *def) isField() bool { return d != nil && d.IsField() }
func (d *def) isDatum() bool { return d != nil && d.IsDatum() }
func (d *def) isValue() bool { return d != nil && d.IsValue() }

// isData reports whether the definition is in data space.
func (d *def) isData() bool { return d.isField() || d.isDatum() }

// binning is true of a field that is to be binned, and binned of one that the data has binned already.
func (d *def) binning() bool { return d.isField() && d.Bin.Active() }
func (d *def) binned() bool  { return d.isField() && d.Bin.IsBinned() }

func (d *def) hasUnit() bool      { return d.isField() && d.TimeUnit != nil }
func (d *def) aggregated() bool   { return d.isField() && d.Aggregate != nil }
func (d *def) is(typ string) bool { return d.isData() && d.Type == typ }
func (d *def) isDiscrete() bool   { return d.is(lang.Nominal) || d.is(lang.Ordinal) }

// isMeasure reports whether the definition is a plain amount: a number that is in no bin.
func (d *def) isMeasure() bool {
	if d.isDatum() {
		return d.Datum.Has() && d.Datum.V.Kind == lang.KindNumber
	}
	return d.is(lang.Quantitative) && !d.binning() && !d.binned()
}

// counts reports whether the field is a count, and so never null.
func (d *def) counts() bool {
	return d.aggregated() && oneOf(d.Aggregate.Op, "count", "valid", "missing", "distinct")
}

// labelledBins reports whether a scale sees the field's bins as their labels, "0 – 10".
func (d *def) labelledBins() bool { return d.binning() && d.isDiscrete() && hasScale(d.channel) }

// isTime reports whether the values are written as times.
func (d *def) isTime() bool {
	if d == nil {
		return false
	}
	if _, kind := d.formats(); kind != "" {
		return kind == "time" || kind == "utc"
	}
	return d.Type == lang.Temporal || d.hasUnit()
}

// data returns the definition in data space: d itself, or one of its conditions, or nil.
func (d *def) data() *def {
	if d == nil || d.isData() {
		return d
	}
	for _, c := range d.cases {
		if c.isData() {
			return c
		}
	}
	return nil
}

// formats returns the format and format type of the definition, or else of its guide.
func (d *def) formats() (*lang.Prop[lang.Value], string) {
	switch {
	case d.Format != nil || d.FormatType != nil:
		return d.Format, d.FormatType.Or("")
	case d.Axis != nil && !d.Axis.Null:
		return d.Axis.Format, d.Axis.FormatType.Or("")
	case d.Legend != nil && !d.Legend.Null:
		return d.Legend.Format, d.Legend.FormatType.Or("")
	case d.Header != nil && !d.Header.Null:
		return d.Header.Format, d.Header.FormatType.Or("")
	}
	return nil, ""
}

// source returns the field as the data has it, before any bin, time unit or aggregate.
func (d *def) source() dag.Field {
	f := fieldOf(d.Field, d.At)
	f.Optional = d.channel == lang.TooltipChannel
	f.Number = d.Type == lang.Quantitative && hasScale(primary(d.channel)) && !d.counts()
	return f
}

func fieldOf(f *lang.Field, fallback diag.Pointer) dag.Field {
	if f == nil {
		return dag.Field{At: fallback}
	}
	return dag.Field{Name: f.Name, At: cmp.Or(f.At, fallback)}
}

// field returns the column that the channel reads. Derived columns have the names
// that Vega-Lite gives them, since a spec's tests and sorts may use those.
func (d *def) field() dag.Field {
	source := d.source()
	name := source.Column()
	switch a := d.Aggregate; {
	case a != nil && a.Op == "count":
		name = "__count"
	case d.binning():
		name = binName(d.Bin) + "_" + name
	case a != nil && lang.First(a.Argmax, a.Argmin) != nil:
		source.Name = dag.Literal(argName(a), "").Name + "." + source.Name
		return source
	case a != nil:
		name = a.Op + "_" + name
	case d.hasUnit() && !d.unit.Binned:
		name = unitName(d) + "_" + name
	default:
		return source
	}
	return dag.Literal(name, source.At)
}

// suffixed returns a column that goes with the channel's own, such as its "end".
func (d *def) suffixed(suffix string) dag.Field {
	f := d.field()
	return dag.Literal(f.Column()+"_"+suffix, f.At)
}

// argName names the column that holds the row which an argmin or argmax finds.
func argName(a *lang.Aggregate) string {
	return a.Op + "_" + fieldOf(lang.First(a.Argmax, a.Argmin), "").Column()
}

func binName(b *lang.Bin) string {
	name := []byte("bin")
	numbers := func(label string, xs ...float64) {
		name = append(append(name, '_'), label...)
		for _, x := range xs {
			name = table.Float(x).AppendString(append(name, '_'))
		}
	}
	if b.Extent.Has() {
		numbers("extent", b.Extent.V.Values...)
		if p := b.Extent.V.ParamExtent; p.Param != "" {
			name = append(name, "_param_"+p.Param+p.Field.String()+string(p.Encoding)...)
		}
	}
	for _, o := range [...]struct {
		label string
		value *lang.Prop[float64]
	}{{"anchor", b.Anchor}, {"base", b.Base}, {"step", b.Step}, {"minstep", b.MinStep}, {"maxbins", b.MaxBins}} {
		if o.value.Has() {
			numbers(o.label, o.value.V)
		}
	}
	if b.Steps.Has() {
		numbers("steps", b.Steps.V...)
	}
	if b.Divide.Has() {
		numbers("divide", b.Divide.V...)
	}
	if !b.Nice.Or(true) {
		name = append(name, "_nice_false"...)
	}
	return identifier(string(name))
}

func unitName(d *def) string {
	t := d.TimeUnit
	name := cmp.Or(t.Unit, "timeunit")
	if t.UTC {
		name = "utc" + name
	}
	if t.Step.Has() {
		name += "_step_" + table.Float(t.Step.V).String()
	}
	if t.MaxBins.Has() {
		name += "_maxbins_" + table.Float(t.MaxBins.V).String()
	}
	return identifier(name)
}

// identifier replaces whatever cannot be in a variable's name by underscores.
func identifier(s string) string { return expr.Identifier(s) }

// def settles a channel's definition.
func (c *compiler) def(ch lang.Channel, written *lang.ChannelDef) *def {
	d := &def{ChannelDef: *written, channel: ch}
	for _, condition := range written.Condition {
		branch := c.def(ch, &condition.ChannelDef)
		branch.test = condition.Test
		d.cases = append(d.cases, branch)
	}
	switch {
	case d.IsField():
		c.settleField(d)
	case d.IsDatum() && d.Type == "":
		d.Type = datumType(d.Datum)
	}
	return d
}

func (c *compiler) settleField(d *def) {
	if d.Bin.Active() && d.Field == nil {
		c.report(diag.Errorf(diag.CompileUnsupported, d.At.Key("bin"), "a count cannot be binned on the channel that counts it").
			WithHint(`count in an "aggregate" transform and bin its field, or give the channel a "quantize" scale`))
	}
	if d.Bin.Active() && d.Bin.MaxBins == nil && d.Bin.Step == nil {
		bin := *d.Bin
		bin.MaxBins = lang.Of(normal.DefaultMaxBins(d.channel))
		d.Bin = &bin
	}
	if d.TimeUnit != nil {
		d.unit = c.timeUnit(d.TimeUnit)
	}
	switch {
	case d.counts():
		d.Type = lang.Quantitative
	case d.Type == "" && primary(d.channel) == d.channel:
		d.Type = inferType(d)
	}
}

func inferType(d *def) string {
	scaleType := ""
	if d.Scale != nil {
		scaleType = d.Scale.Type.Or("")
	}
	switch {
	case isGeo(d.channel):
		return lang.Quantitative
	case isFacet(d.channel), hasDiscreteRange(d.channel):
		return lang.Nominal
	case d.channel == lang.Order, d.Sort != nil && d.Sort.Values != nil:
		return lang.Ordinal
	case d.TimeUnit != nil:
		return lang.Temporal
	case d.binning(), d.binned(), d.Aggregate != nil && d.Aggregate.Argmax == nil && d.Aggregate.Argmin == nil,
		oneOf(scaleType, "linear", "log", "pow", "sqrt", "symlog", "identity", "sequential", "quantile", "quantize", "threshold"):
		return lang.Quantitative
	case scaleType == "time", scaleType == "utc":
		return lang.Temporal
	}
	return lang.Nominal
}

func datumType(datum *lang.Prop[lang.Value]) string {
	switch {
	case datum.IsExpr(), datum.V.Kind == lang.KindNumber:
		return lang.Quantitative
	case datum.V.Kind == lang.KindObject:
		return lang.Temporal
	}
	return lang.Nominal
}

func (c *compiler) timeUnit(t *lang.TimeUnit) calendar.Unit {
	var unit calendar.Unit
	if t.Unit != "" {
		var err error
		if unit, err = calendar.ParseUnit(t.Unit); err != nil {
			c.fail(err, diag.SpecBadValue, t.At)
		}
	}
	unit.UTC, unit.Binned, unit.Step = t.UTC, t.Binned, portable.Int(t.Step.Or(0))
	return unit
}
