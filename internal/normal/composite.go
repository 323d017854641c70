package normal

import (
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/spec"
)

// composite is what box plots, error bars and error bands have in common:
// one position channel is summarised, for each group that the other channels make.
type composite struct {
	config *spec.Config
	mark   *spec.MarkDef
	at     diag.Pointer

	channel spec.Channel     // x or y
	measure *spec.ChannelDef // that channel's definition
	name    string           // its field, as the end of the names of the summaries

	// rest is the other channels. They read plain columns, which prepare and ops make.
	rest    *spec.Encoding
	prepare []*spec.Transform
	ops     []*spec.FieldOp
	groupBy []*spec.Field
}

// newComposite settles which channel is summarised, and returns nil if none can be.
// The encoding has its types, and channel is empty unless the caller knows it.
func (n *normalizer) newComposite(v *spec.View, e *spec.Encoding, channel spec.Channel) *composite {
	if channel == "" {
		channel = summarisedChannel(v.Mark, e)
	}
	measure := e.Get(channel)
	if measure == nil || measure.Field == nil {
		n.report(diag.Errorf(diag.SpecMissingProperty, v.Mark.At, "the mark %s needs a continuous field on x or y", v.Mark.Type).
			WithHint(`give the field to summarise "type": "quantitative"`))
		return nil
	}
	if measure.Aggregate != nil {
		n.report(diag.Warnf(diag.SpecMisplacedProperty, measure.Aggregate.At, `"aggregate" has no effect on the field that the mark %s summarises`, v.Mark.Type).
			WithHint("remove it, or aggregate in a transform first"))
	}
	c := &composite{config: n.config, mark: v.Mark, at: v.Mark.At, channel: channel, measure: measure}
	c.name, _ = flatten(measure.Field.Name)
	return c
}

func isContinuous(def *spec.ChannelDef) bool {
	if !def.IsField() {
		return def.IsDatum() && def.Datum.V.Kind == spec.KindNumber
	}
	return def.Type == spec.Temporal || def.Type == spec.Quantitative && (def.Bin == nil || def.Bin.Null)
}

func summarisedChannel(mark *spec.MarkDef, e *spec.Encoding) spec.Channel {
	x, y := e.Get(spec.X), e.Get(spec.Y)
	isTime := func(def *spec.ChannelDef) bool { return def.Type == spec.Temporal || def.TimeUnit != nil }
	switch orient := mark.Orient.Or(""); {
	case orient == "horizontal":
		return spec.X
	case orient == "vertical":
		return spec.Y
	case isContinuous(x) && (!isContinuous(y) || isTime(y) && !isTime(x)):
		return spec.X
	case isContinuous(y):
		return spec.Y
	}
	return ""
}

// orient is the direction in which the mark extends, and across that of its ticks.
func (c *composite) orient() (along, across *spec.Prop[string]) {
	if c.channel == spec.X {
		return spec.Of("horizontal"), spec.Of("vertical")
	}
	return spec.Of("vertical"), spec.Of("horizontal")
}

// group moves the aggregates, bins and time units of the other channels into transforms, and groups by the rest.
func (c *composite) group(others *spec.Encoding) {
	var ends []spec.Entry
	c.rest = mapDefs(others, func(channel spec.Channel, def *spec.ChannelDef) *spec.ChannelDef {
		if !def.IsField() {
			return def
		}
		if def.Aggregate == nil && !def.Bin.Active() && (def.TimeUnit == nil || def.TimeUnit.Binned && def.Type != spec.Temporal) {
			c.groupOn(def.Field)
			return def
		}
		out, name := *def, outputName(def)
		out.Aggregate, out.Bin, out.TimeUnit, out.Field = nil, nil, nil, column(name, def.At)
		if out.Title == nil && (def.Axis == nil || !def.Axis.Title.Has()) && (def.Legend == nil || !def.Legend.Title.Has()) {
			out.Title = spec.Of(spec.Text{defaultTitle(def, c.config)})
		}
		switch {
		case def.Aggregate != nil:
			c.aggregate(def, &out, name)
		case def.Bin.Active():
			end := column(name+"_end", def.At)
			c.addPreparation(&spec.Transform{At: def.At, Bin: &spec.BinTransform{Bin: def.Bin, Field: def.Field, As: []string{name}}})
			c.groupOn(out.Field, end)
			out.Bin, out.Type = &spec.Bin{At: def.Bin.At, Binned: true}, spec.Quantitative
			if channel == spec.X || channel == spec.Y {
				ends = append(ends, spec.Entry{Channel: channel + "2", Defs: []*spec.ChannelDef{{At: def.At, Field: end}}})
			}
		default:
			c.addPreparation(&spec.Transform{At: def.At, TimeUnit: &spec.TimeUnitTransform{TimeUnit: def.TimeUnit, Field: def.Field, As: name}})
			c.groupOn(out.Field)
			formatAsTime(channel, &out)
		}
		return &out
	})
	for _, end := range ends {
		c.rest = c.rest.WithEntry(end)
	}
}

func (c *composite) groupOn(fields ...*spec.Field) {
	for _, f := range fields {
		if !slices.ContainsFunc(c.groupBy, func(g *spec.Field) bool { return g.Name == f.Name }) {
			c.groupBy = append(c.groupBy, f)
		}
	}
}

func (c *composite) addPreparation(t *spec.Transform) {
	text := string(spec.Marshal(t))
	if !slices.ContainsFunc(c.prepare, func(other *spec.Transform) bool { return string(spec.Marshal(other)) == text }) {
		c.prepare = append(c.prepare, t)
	}
}

func (c *composite) aggregate(def, out *spec.ChannelDef, name string) {
	op := &spec.FieldOp{At: def.At, Op: def.Aggregate, Field: def.Field, As: name}
	if by := spec.First(def.Aggregate.Argmin, def.Aggregate.Argmax); by != nil {
		op.Op, op.Field = &spec.Aggregate{At: def.Aggregate.At, Op: def.Aggregate.Op}, by
		out.Field.Name += "." + def.Field.String()
	}
	if !slices.ContainsFunc(c.ops, func(other *spec.FieldOp) bool { return other.As == name }) {
		c.ops = append(c.ops, op)
	}
}

// formatAsTime keeps a discrete channel's labels as dates, now that it has no time unit to say so.
func formatAsTime(channel spec.Channel, def *spec.ChannelDef) {
	if def.Type == spec.Temporal || def.Type == "" {
		return
	}
	time := spec.Of("time")
	switch channel {
	case spec.TextChannel, spec.TooltipChannel:
		def.FormatType = time
	case spec.X, spec.Y:
		if !def.Axis.IsNull() {
			def.Axis = spec.Merge(&spec.Axis{FormatType: time}, def.Axis)
		}
	case spec.Color, spec.Fill, spec.Stroke, spec.Opacity, spec.FillOpacity, spec.StrokeOpacity,
		spec.StrokeWidth, spec.StrokeDash, spec.SizeChannel, spec.Shape, spec.Angle:
		if !def.Legend.IsNull() {
			def.Legend = spec.Merge(&spec.Legend{FormatType: time}, def.Legend)
		}
	default:
	}
}

// op summarises the measure into the column that starts with prefix.
func (c *composite) op(op, prefix string) *spec.FieldOp {
	return &spec.FieldOp{At: c.measure.At, Op: &spec.Aggregate{At: c.at, Op: op}, Field: c.measure.Field, As: prefix + c.name}
}

func (c *composite) column(prefix string) *spec.Field {
	return column(prefix+c.name, c.measure.Field.At)
}

func (c *composite) datum(prefix string) string { return datum(prefix + c.name) }

func (c *composite) calculate(expr, prefix string) *spec.Transform {
	return &spec.Transform{At: c.measure.At, Calculate: &spec.CalculateTransform{Expr: expr, As: prefix + c.name}}
}

func (c *composite) aggregation(ops ...*spec.FieldOp) *spec.Transform {
	return &spec.Transform{At: c.at, Aggregate: &spec.AggregateTransform{Ops: ops, GroupBy: c.groupBy}}
}

// read returns an expression for a field, and the transforms that must come before it.
// An expression cannot tell a path from a name with a dot in it, so such a field is copied to a plain column first.
func read(f *spec.Field) (expr string, before []*spec.Transform) {
	name, nested := flatten(f.Name)
	if !nested {
		return datum(name), nil
	}
	fold := &spec.FoldTransform{Fields: []*spec.Field{f}, As: []string{"__name_" + identifier(name), "__value_" + identifier(name)}}
	return datum(fold.As[1]), []*spec.Transform{{At: f.At, Fold: fold}}
}

func (c *composite) title() *spec.Prop[spec.Text] {
	return spec.First(c.measure.Title, spec.Of(spec.Text{c.measure.Field.Name}))
}

// summary is one line of a composite mark's tooltip.
type summary struct{ prefix, label string }

// withTooltip returns the encoding with a tooltip of the summaries and of the groups' fields, unless it has its own.
func (c *composite) withTooltip(e *spec.Encoding, summaries ...summary) *spec.Encoding {
	if _, ok := e.Entry(spec.TooltipChannel); ok {
		return e
	}
	var defs []*spec.ChannelDef
	for _, s := range summaries {
		defs = append(defs, &spec.ChannelDef{At: c.measure.At, Field: c.column(s.prefix), Type: c.measure.Type, Title: spec.Of(spec.Text{s.label})})
	}
	for _, entry := range c.rest.All() {
		for _, def := range entry.Defs {
			if def = fieldOf(def); def == nil {
				continue
			}
			line := &spec.ChannelDef{At: def.At, Field: def.Field, Type: def.Type, Bin: def.Bin, Title: def.Title, Format: def.Format, FormatType: def.FormatType}
			if !slices.ContainsFunc(defs, func(other *spec.ChannelDef) bool { return other.Field.String() == def.Field.String() }) {
				defs = append(defs, line)
			}
		}
	}
	return e.WithEntry(spec.Entry{Channel: spec.TooltipChannel, Defs: defs, List: true})
}

// of labels a summary with the measure's title.
func (c *composite) of(prefix, label string) summary {
	return summary{prefix, label + " of " + strings.Join(c.title().Or(spec.Text{c.name}), " ")}
}

// part is one of the primitive marks that a composite mark is drawn with.
type part struct {
	name       string
	settings   func(*spec.MarkDef) *spec.MarkDef // finds it in a mark or a config
	mark       spec.MarkDef
	start, end string // the prefixes of the columns that it reaches from and to; end may be empty
	encoding   *spec.Encoding
}

// units returns a unit for each part that is switched on.
func (c *composite) units(parts ...part) []*spec.View {
	units := []*spec.View{}
	for _, p := range parts {
		written, configured := p.settings(c.mark), p.settings(c.config.ForMark(c.mark.Type))
		if chosen := spec.First(written, configured); chosen == nil || chosen.Null {
			continue
		}
		if configured.IsNull() {
			configured = nil
		}
		p.mark.At, p.mark.Style = c.at, []string{c.mark.Type + "-" + p.name}
		mark := spec.Merge(configured, &spec.MarkDef{Clip: c.mark.Clip, Color: c.mark.Color, Opacity: c.mark.Opacity})
		mark = spec.Merge(spec.Merge(mark, &p.mark), written)

		position := &spec.ChannelDef{
			At: c.measure.At, Field: c.column(p.start), Type: c.measure.Type, Title: c.title(), Scale: c.measure.Scale, Axis: c.measure.Axis,
		}
		if p.start == "" {
			position.Field = c.measure.Field
		}
		encoding := (&spec.Encoding{At: p.encoding.At}).With(c.channel, position)
		if p.end != "" {
			encoding = encoding.With(c.channel+"2", &spec.ChannelDef{At: c.measure.At, Field: c.column(p.end)})
		}
		for _, entry := range p.encoding.Entries {
			encoding = encoding.WithEntry(entry)
		}
		units = append(units, &spec.View{At: c.at.Parent(), Mark: mark, Encoding: encoding})
	}
	return units
}

// asLayer turns the composite mark's unit into a layer of its parts. Its selections go to the first of them.
func asLayer(v *spec.View, transforms []*spec.Transform, layers []*spec.View) *spec.View {
	v.Mark, v.Encoding, v.Projection = nil, nil, nil
	v.Transform, v.Layer = slices.Concat(v.Transform, transforms), layers
	var selections []*spec.Param
	v.Params, selections = splitParams(v.Params)
	walk(v, nil, func(unit *spec.View, _ []string) {
		if unit.Mark != nil {
			unit.Params, selections = selections, nil
		}
	})
	return v
}
