package normal

import (
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/spec"
)

// composite is what box plots, error bars and error bands have in common:
// one position channel is summarised, for each group that the other channels make.
type composite struct {
	*normalizer
	mark, own *lang.MarkDef // as written, and the config of its type
	at        diag.Pointer

	channel lang.Channel     // x or y
	measure *lang.ChannelDef // that channel's definition
	name    string           // its field, as the end of the names of the summaries

	// rest is the other channels. They read plain columns, which prepare and ops make.
	rest    *lang.Encoding
	prepare []*lang.Transform
	ops     []*lang.FieldOp
	groupBy []*lang.Field
}

// newComposite settles which channel is summarised, and returns nil if none can be.
// The encoding has its types, and channel is empty unless the caller knows it.
func (n *normalizer) newComposite(v *lang.View, config *lang.MarkDef, e *lang.Encoding, channel lang.Channel) *composite {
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
	c := &composite{normalizer: n, mark: v.Mark, own: config, at: v.Mark.At, channel: channel, measure: measure}
	c.name, _ = flatten(measure.Field.Name)
	return c
}

func isContinuous(def *lang.ChannelDef) bool {
	if !def.IsField() {
		return def.IsDatum() && def.Datum.V.Kind == lang.KindNumber
	}
	return def.Type == lang.Temporal || def.Type == lang.Quantitative && (def.Bin == nil || def.Bin.Null)
}

func summarisedChannel(mark *lang.MarkDef, e *lang.Encoding) lang.Channel {
	x, y := e.Get(lang.X), e.Get(lang.Y)
	isTime := func(def *lang.ChannelDef) bool { return def.Type == lang.Temporal || def.TimeUnit != nil }
	switch orient := mark.Orient.Or(""); {
	case orient == "horizontal":
		return lang.X
	case orient == "vertical":
		return lang.Y
	case isContinuous(x) && (!isContinuous(y) || isTime(y) && !isTime(x)):
		return lang.X
	case isContinuous(y):
		return lang.Y
	}
	return ""
}

// orient is the direction in which the mark extends, and across that of its ticks.
func (c *composite) orient() (along, across *lang.Prop[string]) {
	if c.channel == lang.X {
		return lang.Of("horizontal"), lang.Of("vertical")
	}
	return lang.Of("vertical"), lang.Of("horizontal")
}

// group moves the aggregates, bins and time units of the other channels into transforms, and groups by the rest.
func (c *composite) group(others *lang.Encoding) {
	var ends []lang.Entry
	c.rest = mapDefs(others, func(channel lang.Channel, def *lang.ChannelDef) *lang.ChannelDef {
		if !def.IsField() {
			return def
		}
		if def.Aggregate == nil && !def.Bin.Active() && (def.TimeUnit == nil || def.TimeUnit.Binned && def.Type != lang.Temporal) {
			c.groupOn(def.Field)
			return def
		}
		out, name := *def, outputName(def)
		out.Aggregate, out.Bin, out.TimeUnit, out.Field = nil, nil, nil, column(name, def.At)
		if out.Title == nil && (def.Axis == nil || !def.Axis.Title.Has()) && (def.Legend == nil || !def.Legend.Title.Has()) {
			out.Title = lang.Of(lang.Text{defaultTitle(def, c.config)})
		}
		switch {
		case def.Aggregate != nil:
			c.aggregate(def, &out, name)
		case def.Bin.Active():
			end := column(name+"_end", def.At)
			c.addPreparation(&lang.Transform{At: def.At, Bin: &lang.BinTransform{Bin: def.Bin, Field: def.Field, As: []string{name}}})
			c.groupOn(out.Field, end)
			out.Bin, out.Type = &lang.Bin{At: def.Bin.At, Binned: true}, lang.Quantitative
			if channel == lang.X || channel == lang.Y {
				ends = append(ends, lang.Entry{Channel: channel + "2", Defs: []*lang.ChannelDef{{At: def.At, Field: end}}})
			}
		default:
			c.addPreparation(&lang.Transform{At: def.At, TimeUnit: &lang.TimeUnitTransform{TimeUnit: def.TimeUnit, Field: def.Field, As: name}})
			c.groupOn(out.Field)
			formatAsTime(channel, &out)
		}
		return &out
	})
	for _, end := range ends {
		c.rest = c.rest.WithEntry(end)
	}
}

func (c *composite) groupOn(fields ...*lang.Field) {
	for _, f := range fields {
		if !slices.ContainsFunc(c.groupBy, func(g *lang.Field) bool { return g.Name == f.Name }) {
			c.groupBy = append(c.groupBy, f)
		}
	}
}

func (c *composite) addPreparation(t *lang.Transform) {
	text := string(spec.Marshal(t))
	if !slices.ContainsFunc(c.prepare, func(other *lang.Transform) bool { return string(spec.Marshal(other)) == text }) {
		c.prepare = append(c.prepare, t)
	}
}

func (c *composite) aggregate(def, out *lang.ChannelDef, name string) {
	op := &lang.FieldOp{At: def.At, Op: def.Aggregate, Field: def.Field, As: name}
	if by := lang.First(def.Aggregate.Argmin, def.Aggregate.Argmax); by != nil {
		op.Op, op.Field = &lang.Aggregate{At: def.Aggregate.At, Op: def.Aggregate.Op}, by
		out.Field.Name += "." + def.Field.String()
	}
	if !slices.ContainsFunc(c.ops, func(other *lang.FieldOp) bool { return other.As == name }) {
		c.ops = append(c.ops, op)
	}
}

// formatAsTime keeps a discrete channel's labels as dates, now that it has no time unit to say so.
func formatAsTime(channel lang.Channel, def *lang.ChannelDef) {
	if def.Type == lang.Temporal || def.Type == "" {
		return
	}
	time := lang.Of("time")
	switch channel {
	case lang.TextChannel, lang.TooltipChannel:
		def.FormatType = time
	case lang.X, lang.Y:
		if !def.Axis.IsNull() {
			def.Axis = lang.Merge(&lang.Axis{GuideText: lang.GuideText{FormatType: time}}, def.Axis)
		}
	case lang.Color, lang.Fill, lang.Stroke, lang.Opacity, lang.FillOpacity, lang.StrokeOpacity,
		lang.StrokeWidth, lang.StrokeDash, lang.SizeChannel, lang.Shape, lang.Angle:
		if !def.Legend.IsNull() {
			def.Legend = lang.Merge(&lang.Legend{GuideText: lang.GuideText{FormatType: time}}, def.Legend)
		}
	default:
	}
}

// op summarises the measure into the column that starts with prefix.
func (c *composite) op(op, prefix string) *lang.FieldOp {
	return &lang.FieldOp{At: c.measure.At, Op: &lang.Aggregate{At: c.at, Op: op}, Field: c.measure.Field, As: prefix + c.name}
}

func (c *composite) column(prefix string) *lang.Field {
	return column(prefix+c.name, c.measure.Field.At)
}

func (c *composite) datum(prefix string) string { return datum(prefix + c.name) }

func (c *composite) calculate(expr, prefix string) *lang.Transform {
	return &lang.Transform{At: c.measure.At, Calculate: &lang.CalculateTransform{Expr: expr, As: prefix + c.name}}
}

func (c *composite) aggregation(ops ...*lang.FieldOp) *lang.Transform {
	return &lang.Transform{At: c.at, Aggregate: &lang.AggregateTransform{Ops: ops, GroupBy: c.groupBy}}
}

// read returns an expression for a field, and the transforms that must come before it.
// An expression cannot tell a path from a name with a dot in it, so such a field is copied to a plain column first.
func read(f *lang.Field) (expr string, before []*lang.Transform) {
	name, nested := flatten(f.Name)
	if !nested {
		return datum(name), nil
	}
	fold := &lang.FoldTransform{Fields: []*lang.Field{f}, As: []string{"__name_" + identifier(name), "__value_" + identifier(name)}}
	return datum(fold.As[1]), []*lang.Transform{{At: f.At, Fold: fold}}
}

func (c *composite) title() *lang.Prop[lang.Text] {
	return lang.First(c.measure.Title, lang.Of(lang.Text{c.measure.Field.Name}))
}

// summary is one line of a composite mark's tooltip.
type summary struct{ prefix, label string }

// withTooltip returns the encoding with a tooltip of the summaries and of the groups' fields, unless it has its own.
func (c *composite) withTooltip(e *lang.Encoding, summaries ...summary) *lang.Encoding {
	if _, ok := e.Entry(lang.TooltipChannel); ok {
		return e
	}
	var defs []*lang.ChannelDef
	for _, s := range summaries {
		defs = append(defs, &lang.ChannelDef{At: c.measure.At, Field: c.column(s.prefix), Type: c.measure.Type, Title: lang.Of(lang.Text{s.label})})
	}
	for _, entry := range c.rest.All() {
		for _, def := range entry.Defs {
			if def = fieldOf(def); def == nil {
				continue
			}
			line := &lang.ChannelDef{At: def.At, Field: def.Field, Type: def.Type, Bin: def.Bin, Title: def.Title, Format: def.Format, FormatType: def.FormatType}
			if !slices.ContainsFunc(defs, func(other *lang.ChannelDef) bool { return other.Field.String() == def.Field.String() }) {
				defs = append(defs, line)
			}
		}
	}
	return e.WithEntry(lang.Entry{Channel: lang.TooltipChannel, Defs: defs, List: true})
}

// of labels a summary with the measure's title.
func (c *composite) of(prefix, label string) summary {
	return summary{prefix, label + " of " + strings.Join(c.title().Or(lang.Text{c.name}), " ")}
}

// The defaults of a part that sets nothing, and of one that is left out until a spec asks for it.
var partOn, partOff = &noProps, &lang.MarkDef{Null: true}

// part is one of the primitive marks that a composite mark is drawn with.
type part struct {
	name       string
	mark       lang.MarkDef
	start, end string // the prefixes of the columns that it reaches from and to; end may be empty
	encoding   *lang.Encoding
}

// units returns a unit for each part that is switched on.
func (c *composite) units(parts ...part) []*lang.View {
	units := []*lang.View{}
	for _, p := range parts {
		written, configured := c.mark.Parts.Get(p.name), c.own.Parts.Get(p.name)
		if chosen := lang.First(written, configured); chosen == nil || chosen.Null {
			continue
		}
		if configured.IsNull() {
			configured = nil
		}
		p.mark.At, p.mark.Style = c.at, []string{c.mark.Type + "-" + p.name}
		mark := lang.Merge(configured, &lang.MarkDef{Clip: c.mark.Clip, Color: c.mark.Color, Opacity: c.mark.Opacity})
		mark = lang.Merge(lang.Merge(mark, &p.mark), written)
		if c.compositeNamed(mark.Type) != nil {
			c.report(diag.Errorf(diag.SpecBadValue, written.At, "a part of the mark %s cannot be a composite mark", c.mark.Type).
				WithHint("remove its type, or name a mark such as %s", p.mark.Type))
		}

		position := &lang.ChannelDef{
			At: c.measure.At, Field: c.column(p.start), Type: c.measure.Type, Title: c.title(), Scale: c.measure.Scale, Axis: c.measure.Axis,
		}
		if p.start == "" {
			position.Field = c.measure.Field
		}
		encoding := (&lang.Encoding{At: p.encoding.At}).With(c.channel, position)
		if p.end != "" {
			encoding = encoding.With(c.channel+"2", &lang.ChannelDef{At: c.measure.At, Field: c.column(p.end)})
		}
		for _, entry := range p.encoding.Entries {
			encoding = encoding.WithEntry(entry)
		}
		units = append(units, &lang.View{At: c.at.Parent(), Mark: mark, Encoding: encoding})
	}
	return units
}

// asLayer turns the composite mark's unit into a layer of its parts. Its selections go to the first of them.
func asLayer(v *lang.View, transforms []*lang.Transform, layers []*lang.View) *lang.View {
	v.Mark, v.Encoding, v.Projection = nil, nil, nil
	v.Transform, v.Layer = slices.Concat(v.Transform, transforms), layers
	var selections []*lang.Param
	v.Params, selections = splitParams(v.Params)
	walk(v, nil, func(unit *lang.View, _ []string) {
		if unit.Mark != nil {
			unit.Params, selections = selections, nil
		}
	})
	return v
}
