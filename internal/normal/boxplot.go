package normal

import (
	"fmt"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/spec"
)

// The columns of a box plot start with these.
const (
	lowerBox, midBox, upperBox = "lower_box_", "mid_box_", "upper_box_"
	lowerWhisker, upperWhisker = "lower_whisker_", "upper_whisker_"
)

// boxplot expands a box plot. Its whiskers reach either the least and greatest values, or the
// furthest ones within some multiple of the interquartile range, with the rest drawn as outliers.
func (n *normalizer) boxplot(v *spec.View) *spec.View {
	encoding := mapDefs(v.Encoding, typed)
	c := n.newComposite(v, encoding, "")
	if c == nil {
		return v
	}
	extent := spec.First(v.Mark.Extent, n.config.Boxplot.Extent)
	if extent.V.Kind == spec.KindString && extent.V.Name != "min-max" {
		n.report(diag.Errorf(diag.SpecBadValue, extent.At, "a box plot's extent cannot be %q", extent.V.Name).
			WithHint(`use "min-max", or a multiple of the interquartile range such as 1.5`))
	}
	others, rowTooltip := splitTooltip(encoding.Without(c.channel))
	c.group(others)

	least, greatest := "min_", "max_"
	if extent.V.Kind != spec.KindNumber {
		least, greatest = lowerWhisker, upperWhisker
	}
	five := []summary{c.of(greatest, "Max"), c.of(upperBox, "Q3"), c.of(midBox, "Median"), c.of(lowerBox, "Q1"), c.of(least, "Min")}
	summarise := slices.Concat(c.prepare, []*spec.Transform{c.aggregation(slices.Concat(c.ops, []*spec.FieldOp{
		c.op("q1", lowerBox), c.op("q3", upperBox), c.op("median", midBox), c.op("min", least), c.op("max", greatest),
	})...)})
	if extent.V.Kind != spec.KindNumber {
		return asLayer(v, summarise, append(c.whiskers(five...), c.box(five)...))
	}
	return asLayer(v, nil, []*spec.View{
		c.tukey(extent.V.Number, rowTooltip),
		{At: v.At, Transform: summarise, Layer: c.box(five)},
	})
}

// splitTooltip takes the tooltip's fields that are not aggregated, which only an outlier can show, out of the encoding.
func splitTooltip(e *spec.Encoding) (rest *spec.Encoding, ofRows spec.Entry) {
	tooltip, ok := e.Entry(spec.TooltipChannel)
	if !ok {
		return e, spec.Entry{}
	}
	ofGroups, ofRows := spec.Entry{Channel: tooltip.Channel, List: tooltip.List}, spec.Entry{Channel: tooltip.Channel, List: tooltip.List}
	for _, def := range tooltip.Defs {
		if def.Aggregate != nil {
			ofGroups.Defs = append(ofGroups.Defs, def)
		} else {
			ofRows.Defs = append(ofRows.Defs, def)
		}
	}
	if rest = e.Without(spec.TooltipChannel); ofGroups.Defs != nil {
		rest = rest.WithEntry(ofGroups)
	}
	return rest, ofRows
}

// tukey returns the outliers and whiskers, for fences at k interquartile ranges beyond the box.
func (c *composite) tukey(k float64, rowTooltip spec.Entry) *spec.View {
	value, copied := read(c.measure.Field)
	reach := fmt.Sprintf("%s * (%s - %s)", number(k), c.datum(upperBox), c.datum(lowerBox))
	low, high := c.datum(lowerBox)+" - "+reach, c.datum(upperBox)+" + "+reach
	filter := func(format string) *spec.Transform {
		test := &spec.Predicate{At: c.at, Expr: fmt.Sprintf(format, low, value, high)}
		return &spec.Transform{At: c.at, Filter: &spec.FilterTransform{Test: test}}
	}

	encoding := c.rest.Without(spec.SizeChannel, spec.TooltipChannel)
	if rowTooltip.Defs != nil {
		encoding = encoding.WithEntry(rowTooltip)
	}
	layers := c.units(part{name: "outliers", settings: func(m *spec.MarkDef) *spec.MarkDef { return m.Outliers }, mark: spec.MarkDef{Type: "point"}, encoding: encoding})
	for _, outliers := range layers {
		outliers.Transform = []*spec.Transform{filter("(%[2]s < %[1]s) || (%[2]s > %[3]s)")}
	}

	keep := func(op, prefix string) *spec.FieldOp {
		kept := c.op(op, prefix)
		kept.Field = c.column(prefix)
		return kept
	}
	layers = append(layers, &spec.View{
		At: c.at.Parent(),
		Transform: []*spec.Transform{
			filter("(%[1]s <= %[2]s) && (%[2]s <= %[3]s)"),
			c.aggregation(append([]*spec.FieldOp{c.op("min", lowerWhisker), c.op("max", upperWhisker), keep("min", lowerBox), keep("max", upperBox)}, c.ops...)...),
		},
		Layer: c.whiskers(c.of(upperWhisker, "Upper Whisker"), c.of(lowerWhisker, "Lower Whisker")),
	})
	// An outlier is drawn with the aggregates of its group, as the box is.
	quartiles := &spec.JoinAggregateTransform{Ops: append([]*spec.FieldOp{c.op("q1", lowerBox), c.op("q3", upperBox)}, c.ops...), GroupBy: c.groupBy}
	return &spec.View{
		At: c.at.Parent(), Layer: layers,
		Transform: slices.Concat(c.prepare, copied, []*spec.Transform{{At: c.at, JoinAggregate: quartiles}}),
	}
}

func (c *composite) whiskers(summaries ...summary) []*spec.View {
	encoding := c.withTooltip(c.rest.Without(spec.Color, spec.SizeChannel), summaries...)
	_, across := c.orient()
	rule := spec.MarkDef{Type: "rule", Invalid: c.mark.Invalid, Aria: spec.Of(false)}
	tick := spec.MarkDef{Type: "tick", Color: color("black"), Opacity: spec.Of(1.0), Orient: across, Invalid: c.mark.Invalid, Aria: spec.Of(false)}
	return c.units(
		part{"rule", rulePart, rule, lowerWhisker, lowerBox, encoding},
		part{"rule", rulePart, rule, upperBox, upperWhisker, encoding},
		part{"ticks", ticksPart, tick, lowerWhisker, "", encoding},
		part{"ticks", ticksPart, tick, upperWhisker, "", encoding},
	)
}

func rulePart(m *spec.MarkDef) *spec.MarkDef  { return m.Rule }
func ticksPart(m *spec.MarkDef) *spec.MarkDef { return m.Ticks }

func (c *composite) box(summaries []summary) []*spec.View {
	encoding := c.withTooltip(c.rest, summaries...)
	along, across := c.orient()
	size := markProp(c.config, c.mark, func(m *spec.MarkDef) *spec.Prop[float64] { return m.Size })
	if size.Or(0) == 0 {
		size = nil
	}
	box := spec.MarkDef{Type: "bar", Size: size, Orient: along, Invalid: c.mark.Invalid, AriaRoleDescription: spec.Of("box")}
	median := spec.MarkDef{Type: "tick", Size: size, Orient: across, Invalid: c.mark.Invalid, Aria: spec.Of(false)}
	if configured := c.config.Boxplot.Median; configured != nil {
		median.Color = configured.Color
	}
	return c.units(
		part{"box", func(m *spec.MarkDef) *spec.MarkDef { return m.Box }, box, lowerBox, upperBox, encoding},
		part{"median", func(m *spec.MarkDef) *spec.MarkDef { return m.Median }, median, midBox, "", encoding.With(spec.Color, c.flatBoxColor())},
	)
}

// flatBoxColor gives the median the box's colour where the box has no height, since a white line alone would not be seen.
func (c *composite) flatBoxColor() *spec.ChannelDef {
	when := &spec.Condition{Test: &spec.Predicate{At: c.at, Expr: c.datum(lowerBox) + " >= " + c.datum(upperBox)}}
	if def := c.rest.Get(spec.Color); def != nil && !def.Null {
		when.ChannelDef = *def
		when.Condition = nil
	} else {
		when.At, when.Value = c.at, spec.Of(spec.String(c.config.Mark.Color.Or(spec.Paint{}).Color))
	}
	return &spec.ChannelDef{At: when.At, Condition: []*spec.Condition{when}}
}
