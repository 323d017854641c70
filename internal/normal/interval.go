package normal

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// The columns of an error bar or band start with these.
const lower, upper, center, spread = "lower_", "upper_", "center_", "extent_"

// interval returns the transforms that compute an interval's two ends, and the channels that its parts share.
// The ends are either in the data, as a second position or as errors, or summarise its rows.
func (n *normalizer) interval(v *lang.View, config *lang.MarkDef) (*composite, []*lang.Transform, *lang.Encoding) {
	e := mapDefs(v.Encoding, typed)
	channel, ok := n.givenChannel(e)
	if !ok {
		return nil, nil, nil
	}
	c := n.newComposite(v, config, e, channel)
	if c == nil {
		return nil, nil, nil
	}
	c.group(e.Without(c.channel, c.channel+"2", c.channel+"Error", c.channel+"Error2"))
	var ops []*lang.FieldOp
	var ends []*lang.Transform
	var summaries []summary
	if channel != "" {
		c.groupBy = nil
		ends, summaries = c.givenEnds(e)
	} else {
		ops, ends, summaries = n.summarisedEnds(c)
	}
	transforms := c.prepare
	if ops = slices.Concat(c.ops, ops); len(ops) > 0 {
		transforms = append(transforms, c.aggregation(ops...))
	}
	return c, append(transforms, ends...), c.withTooltip(c.rest, summaries...)
}

// givenChannel returns the channel whose interval is in the data, or "" if it must be computed.
func (n *normalizer) givenChannel(e *lang.Encoding) (channel lang.Channel, ok bool) {
	fail := func(def *lang.ChannelDef, message, hint string) (lang.Channel, bool) {
		n.report(diag.Errorf(diag.SpecBadValue, def.At, "%s", message).WithHint("%s", hint))
		return "", false
	}
	for _, c := range [...]lang.Channel{lang.X, lang.Y} {
		second, plus, minus := e.Get(c+"2"), e.Get(c+"Error"), e.Get(c+"Error2")
		given := second
		switch {
		case readsData(second) && (readsData(plus) || readsData(minus)):
			return fail(second, "an interval has either a second position or errors, not both", "remove one of them")
		case readsData(minus) && !readsData(plus):
			return fail(minus, string(c)+"Error2 needs "+string(c)+"Error", "add it, or rename this channel")
		case readsData(plus):
			given = plus
		case !readsData(second):
			continue
		}
		if channel != "" {
			return fail(given, "an interval lies along x or y, not both", "draw two marks in a layer")
		}
		if given.Field == nil || readsData(minus) && minus.Field == nil {
			return fail(given, "the ends of an interval must be fields", "add the constant to the data with a calculate transform")
		}
		if !isContinuous(e.Get(c)) {
			return fail(given, "an interval along "+string(c)+" needs a continuous field there", `give that field "type": "quantitative"`)
		}
		channel = c
	}
	return channel, true
}

func (c *composite) givenEnds(e *lang.Encoding) (transforms []*lang.Transform, summaries []summary) {
	value := func(def *lang.ChannelDef) (expr, label string) {
		expr, before := read(def.Field)
		label, _ = flatten(def.Field.Name)
		transforms = append(transforms, before...)
		return expr, label
	}
	own, name := value(c.measure)
	var top, bottom, topLabel, bottomLabel string
	if second := e.Get(c.channel + "2"); readsData(second) {
		top, topLabel = value(second)
		bottom, bottomLabel = own, name
	} else {
		plus, plusLabel := value(e.Get(c.channel + "Error"))
		top, topLabel, bottom, bottomLabel = own+" + "+plus, name+" + "+plusLabel, own+" - "+plus, name+" - "+plusLabel
		if def := e.Get(c.channel + "Error2"); readsData(def) { // it has its own sign
			minus, minusLabel := value(def)
			bottom, bottomLabel = own+" + "+minus, name+" + "+minusLabel
		}
		summaries = []summary{{"", name}}
	}
	transforms = append(transforms, c.calculate(top, upper), c.calculate(bottom, lower))
	return transforms, append(summaries, summary{upper, topLabel}, summary{lower, bottomLabel})
}

func (n *normalizer) summarisedEnds(c *composite) ([]*lang.FieldOp, []*lang.Transform, []summary) {
	middle, extent := c.mark.Center.Or(""), c.mark.Extent.Or(lang.NumberOrName{}).Name
	if c.own.Extent != nil && c.mark.Extent == nil {
		n.report(diag.Warnf(diag.SpecMisplacedProperty, c.own.Extent.At, `"extent" has no effect in the config of %s, as in Vega-Lite`, c.mark.Type).
			WithHint("set it on the mark"))
	}
	if middle == "" && extent == "" {
		// As in Vega-Lite, a band too takes this from the config of errorbar.
		middle = lang.First(n.config.Marks.Get("errorbar"), &noProps).Center.Or("mean")
	}
	if c.mark.Extent.Has() && extent == "" || extent == "min-max" {
		n.report(diag.Errorf(diag.SpecBadValue, c.mark.Extent.At, "that is not an extent of the mark %s", c.mark.Type).
			WithHint("use one of stderr, stdev, ci, iqr"))
	}
	if extent == "" {
		if extent = "stderr"; middle == "median" {
			extent = "iqr"
		}
	}
	of := func(prefix, label string) summary { return summary{prefix, label + " of " + c.name} }
	between := func(low, middle, high string) ([]*lang.FieldOp, []*lang.Transform, []summary) {
		return []*lang.FieldOp{c.op(low, lower), c.op(high, upper), c.op(middle, center)}, nil,
			[]summary{of(upper, capitalized(high)), of(lower, capitalized(low)), of(center, capitalized(middle))}
	}
	switch extent {
	case "ci":
		return between("ci0", "mean", "ci1")
	case "iqr":
		return between("q1", "median", "q3")
	}
	if middle == "" {
		middle = "mean"
	}
	label := capitalized(middle)
	return []*lang.FieldOp{c.op(extent, spread), c.op(middle, center)},
		[]*lang.Transform{
			c.calculate(c.datum(center)+" + "+c.datum(spread), upper),
			c.calculate(c.datum(center)+" - "+c.datum(spread), lower),
		},
		[]summary{of(center, label), of(upper, label+" + "+extent), of(lower, label+" - "+extent)}
}
