package normal

import (
	"fmt"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

var boxplotMark = compositeType{name: "boxplot", expand: (*normalizer).boxplot, defaults: &lang.MarkDef{
	Size: lang.Of(14.0), Extent: lang.Of(lang.NumberOrName{Kind: lang.KindNumber, Number: 1.5}),
	Parts: lang.MarkDefs{
		{Key: "box", Value: partOn}, {Key: "median", Value: &lang.MarkDef{Color: color("white")}},
		{Key: "outliers", Value: partOn}, {Key: "rule", Value: partOn}, {Key: "ticks", Value: partOff},
	},
}}

// The columns of a box plot start with these.
const (
	lowerBox, midBox, upperBox = "lower_box_", "mid_box_", "upper_box_"
	lowerWhisker, upperWhisker = "lower_whisker_", "upper_whisker_"
)

// boxplot expands a box plot. Its whiskers reach either the least and greatest values, or the
// furthest ones within some multiple of the interquartile range, with the rest drawn as outliers.
func (n *normalizer) boxplot(v *lang.View, config *lang.MarkDef) *lang.View {
	encoding := mapDefs(v.Encoding, typed)
	c := n.newComposite(v, config, encoding, "")
	if c == nil {
		return v
	}
	extent := lang.First(v.Mark.Extent, config.Extent)
	if extent.V.Kind == lang.KindString && extent.V.Name != "min-max" {
		n.report(diag.Errorf(diag.SpecBadValue, extent.At, "a box plot's extent cannot be %q", extent.V.Name).
			WithHint(`use "min-max", or a multiple of the interquartile range such as 1.5`))
	}
	others, rowTooltip := splitTooltip(encoding.Without(c.channel))
	c.group(others)

	least, greatest := "min_", "max_"
	if extent.V.Kind != lang.KindNumber {
		least, greatest = lowerWhisker, upperWhisker
	}
	five := []summary{c.of(greatest, "Max"), c.of(upperBox, "Q3"), c.of(midBox, "Median"), c.of(lowerBox, "Q1"), c.of(least, "Min")}
	summarise := slices.Concat(c.prepare, []*lang.Transform{c.aggregation(slices.Concat(c.ops, []*lang.FieldOp{
		c.op("q1", lowerBox), c.op("q3", upperBox), c.op("median", midBox), c.op("min", least), c.op("max", greatest),
	})...)})
	if extent.V.Kind != lang.KindNumber {
		return asLayer(v, summarise, append(c.whiskers(five...), c.box(five)...))
	}
	return asLayer(v, nil, []*lang.View{
		c.tukey(extent.V.Number, rowTooltip),
		{At: v.At, Transform: summarise, Layer: c.box(five)},
	})
}

// splitTooltip takes the tooltip's fields that are not aggregated, which only an outlier can show, out of the encoding.
func splitTooltip(e *lang.Encoding) (rest *lang.Encoding, ofRows lang.Entry) {
	tooltip, ok := e.Entry(lang.TooltipChannel)
	if !ok {
		return e, lang.Entry{}
	}
	ofGroups, ofRows := lang.Entry{Channel: tooltip.Channel, List: tooltip.List}, lang.Entry{Channel: tooltip.Channel, List: tooltip.List}
	for _, def := range tooltip.Defs {
		if def.Aggregate != nil {
			ofGroups.Defs = append(ofGroups.Defs, def)
		} else {
			ofRows.Defs = append(ofRows.Defs, def)
		}
	}
	if rest = e.Without(lang.TooltipChannel); ofGroups.Defs != nil {
		rest = rest.WithEntry(ofGroups)
	}
	return rest, ofRows
}

// tukey returns the outliers and whiskers, for fences at k interquartile ranges beyond the box.
func (c *composite) tukey(k float64, rowTooltip lang.Entry) *lang.View {
	value, copied := read(c.measure.Field)
	reach := fmt.Sprintf("%s * (%s - %s)", number(k), c.datum(upperBox), c.datum(lowerBox))
	low, high := c.datum(lowerBox)+" - "+reach, c.datum(upperBox)+" + "+reach
	filter := func(format string) *lang.Transform {
		test := &lang.Predicate{At: c.at, Expr: fmt.Sprintf(format, low, value, high)}
		return &lang.Transform{At: c.at, Filter: &lang.FilterTransform{Test: test}}
	}

	encoding := c.rest.Without(lang.SizeChannel, lang.TooltipChannel)
	if rowTooltip.Defs != nil {
		encoding = encoding.WithEntry(rowTooltip)
	}
	layers := c.units(part{name: "outliers", mark: lang.MarkDef{Type: "point"}, encoding: encoding})
	for _, outliers := range layers {
		outliers.Transform = []*lang.Transform{filter("(%[2]s < %[1]s) || (%[2]s > %[3]s)")}
	}

	keep := func(op, prefix string) *lang.FieldOp {
		kept := c.op(op, prefix)
		kept.Field = c.column(prefix)
		return kept
	}
	layers = append(layers, &lang.View{
		At: c.at.Parent(),
		Transform: []*lang.Transform{
			filter("(%[1]s <= %[2]s) && (%[2]s <= %[3]s)"),
			c.aggregation(append([]*lang.FieldOp{c.op("min", lowerWhisker), c.op("max", upperWhisker), keep("min", lowerBox), keep("max", upperBox)}, c.ops...)...),
		},
		Layer: c.whiskers(c.of(upperWhisker, "Upper Whisker"), c.of(lowerWhisker, "Lower Whisker")),
	})
	// An outlier is drawn with the aggregates of its group, as the box is.
	quartiles := &lang.JoinAggregateTransform{Ops: append([]*lang.FieldOp{c.op("q1", lowerBox), c.op("q3", upperBox)}, c.ops...), GroupBy: c.groupBy}
	return &lang.View{
		At: c.at.Parent(), Layer: layers,
		Transform: slices.Concat(c.prepare, copied, []*lang.Transform{{At: c.at, JoinAggregate: quartiles}}),
	}
}

func (c *composite) whiskers(summaries ...summary) []*lang.View {
	encoding := c.withTooltip(c.rest.Without(lang.Color, lang.SizeChannel), summaries...)
	_, across := c.orient()
	rule := lang.MarkDef{Type: "rule", Invalid: c.mark.Invalid, Aria: lang.Of(false)}
	tick := lang.MarkDef{Type: "tick", Color: color("black"), Opacity: lang.Of(1.0), Orient: across, Invalid: c.mark.Invalid, Aria: lang.Of(false)}
	return c.units(
		part{"rule", rule, lowerWhisker, lowerBox, encoding},
		part{"rule", rule, upperBox, upperWhisker, encoding},
		part{"ticks", tick, lowerWhisker, "", encoding},
		part{"ticks", tick, upperWhisker, "", encoding},
	)
}

func (c *composite) box(summaries []summary) []*lang.View {
	encoding := c.withTooltip(c.rest, summaries...)
	along, across := c.orient()
	size := markProp(c.config, c.mark, c.own, func(m *lang.MarkDef) *lang.Prop[float64] { return m.Size })
	if size.Or(0) == 0 {
		size = nil
	}
	box := lang.MarkDef{Type: "bar", Size: size, Orient: along, Invalid: c.mark.Invalid, AriaRoleDescription: lang.Of("box")}
	median := lang.MarkDef{Type: "tick", Size: size, Orient: across, Invalid: c.mark.Invalid, Aria: lang.Of(false)}
	if configured := c.own.Parts.Get("median"); configured != nil {
		median.Color = configured.Color
	}
	return c.units(
		part{"box", box, lowerBox, upperBox, encoding},
		part{"median", median, midBox, "", encoding.With(lang.Color, c.flatBoxColor())},
	)
}

// flatBoxColor gives the median the box's colour where the box has no height, since a white line alone would not be seen.
func (c *composite) flatBoxColor() *lang.ChannelDef {
	when := &lang.Condition{Test: &lang.Predicate{At: c.at, Expr: c.datum(lowerBox) + " >= " + c.datum(upperBox)}}
	if def := c.rest.Get(lang.Color); def != nil && !def.Null {
		when.ChannelDef = *def
		when.Condition = nil
	} else {
		// Vega-Lite reads the colour of config.boxplot.box, and never that of config.mark.
		box := lang.First(c.own.Parts.Get("box"), &lang.MarkDef{})
		when.At, when.Value = c.at, lang.Of(lang.String(box.Color.Or(lang.Paint{Color: "#4c78a8"}).Color))
	}
	return &lang.ChannelDef{At: when.At, Condition: []*lang.Condition{when}}
}
