package compile

import (
	"cmp"
	"math"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/view"
)

// unitAxis returns the axis that a unit would have by itself.
func (c *compiler) unitAxis(use *scaleUse) *axis {
	u, d := use.unit, use.def
	a := &axis{use: use, written: lang.First(withoutNulls(d.Axis), &normal.NoAxis)}
	byScale := c.axisConfigByScale(use)
	side := view.Orient(lang.First(a.written.Orient, c.axisConfigByChannel(use.channel).Orient, c.config.Axis.Orient).Or(usualSide(use.channel)))
	bySide := c.axisConfigBySide(use.channel, side)

	// A style that the axis names wins over all config, and one that config names loses to it all.
	own := overlayAxes(byScale, c.axisStyles(a.written.Style))
	configured := overlayAxes(bySide, own)
	weakest := c.axisStyles(overlayAxes(bySide, byScale).Style)
	configured = overlayAxes(weakest, configured)
	a.off = d.Axis.IsNull() || a.written.Disable.Or(false)
	if d.Axis == nil {
		a.off = configured.Disable.Or(false)
	}
	if a.off {
		a.implied = &lang.Axis{}
		return a
	}

	if a.custom = c.customFormat(d, a.written.Format, a.written.FormatType); !isUsualFormat(a.written.FormatType) {
		a.written.Format, a.written.FormatType = nil, nil
	}
	c.checkTimeFormat(d, a.written.Format)
	if a.implied = c.axisDefaults(a, configured); own != &normal.NoAxis {
		a.implied = lang.Merge(a.implied, withoutNulls(own))
	}
	a.implied.Orient = lang.First(configured.Orient, lang.Of(usualSide(use.channel)))
	if a.implied.Title = own.Title; a.implied.Title == nil && bySide.Title != nil {
		a.implied.Title = lang.Null[lang.Text]() // Vega takes no text from these configs, so any title there removes it
	}
	a.implied.Title = lang.First(a.implied.Title, configured.Title)
	a.alignLabels(configured, side)
	a.markOffsetBase(configured)

	a.values = c.tickValues(lang.First(a.written.Values, a.implied.Values), d)
	if a.written.Values == nil {
		a.count = defaultTickCount(use)
	}
	a.across = u.scale(across(use.channel))
	a.title, a.fields = unitAxisTitle(use)
	return a
}

// alignLabels gives the labels the alignment and baseline that suit their angle, where config gives none.
func (a *axis) alignLabels(configured *lang.Axis, side view.Orient) {
	angle := lang.First(a.written.LabelAngle, a.implied.LabelAngle, configured.LabelAngle)
	if angle.IsExpr() {
		a.turned = side
	}
	if !angle.Has() {
		return
	}
	align, baseline := turnedLabel(angle.V, side)
	if angle.Bound {
		align, baseline = computedTurn(angle.V, side)
	}
	// Even an empty keyword is kept, so that a later layer's default does not take its place.
	a.implied.LabelAlign = lang.First(a.implied.LabelAlign, unless(configured.LabelAlign, align))
	a.implied.LabelBaseline = lang.First(a.implied.LabelBaseline, unless(configured.LabelBaseline, baseline))
}

// markOffsetBase moves ticks and labels to the edge of their bands where marks grow from there, along an offset scale.
func (a *axis) markOffsetBase(configured *lang.Axis) {
	u, ch := a.use.unit, a.use.channel
	if a.use.set.typ != mapping.Band || !u.spansOffset(ch) || u.def(offsetOf(ch)).binning() {
		return
	}
	edge := 0.0
	if ch == lang.Y {
		edge = 1
	}
	a.implied.BandPosition = lang.First(a.implied.BandPosition, unless(configured.BandPosition, edge))
	if band := a.written.BandPosition.Or(edge); band != 0.5 {
		a.labelBand = &band
	}
}

func usualSide(ch lang.Channel) string {
	if ch == lang.X {
		return string(view.Bottom)
	}
	return string(view.Left)
}

func (c *compiler) axisConfigByChannel(ch lang.Channel) *lang.Axis {
	if ch == lang.X {
		return c.config.AxisX
	}
	return c.config.AxisY
}

// axisConfigBySide merges config.axis, that of the channel and that of the side.
func (c *compiler) axisConfigBySide(ch lang.Channel, side view.Orient) *lang.Axis {
	config := c.config.AxisBottom
	switch side {
	case view.Top:
		config = c.config.AxisTop
	case view.Left:
		config = c.config.AxisLeft
	case view.Right:
		config = c.config.AxisRight
	default:
	}
	return overlayAxes(c.config.Axis, c.axisConfigByChannel(ch), config)
}

// axisConfigByScale merges the configs for the type of the scale.
func (c *compiler) axisConfigByScale(use *scaleUse) *lang.Axis {
	k := c.config
	ofChannel := func(x, y *lang.Axis) *lang.Axis {
		if use.channel == lang.X {
			return x
		}
		return y
	}
	switch typ := use.set.typ; {
	case typ == mapping.Band:
		return overlayAxes(k.AxisDiscrete, k.AxisBand, ofChannel(k.AxisXDiscrete, k.AxisYDiscrete), ofChannel(k.AxisXBand, k.AxisYBand))
	case typ == mapping.Point:
		return overlayAxes(k.AxisDiscrete, k.AxisPoint, ofChannel(k.AxisXDiscrete, k.AxisYDiscrete), ofChannel(k.AxisXPoint, k.AxisYPoint))
	case typ.Temporal():
		return overlayAxes(k.AxisTemporal, ofChannel(k.AxisXTemporal, k.AxisYTemporal))
	case typ.Continuous():
		return overlayAxes(k.AxisQuantitative, ofChannel(k.AxisXQuantitative, k.AxisYQuantitative))
	}
	return &normal.NoAxis
}

// overlayAxes lays each axis or config over those before it. The result may be one of them, and is never nil.
// Most are empty, and passing over those saves a small chart some twenty copies of a large struct.
func overlayAxes(axes ...*lang.Axis) *lang.Axis {
	var merged *lang.Axis
	for _, a := range axes {
		if a != &normal.NoAxis {
			merged = lang.Merge(merged, a)
		}
	}
	return lang.First(merged, &normal.NoAxis)
}

// axisStyles merges named styles, of which the later wins. It returns nil for none.
func (c *compiler) axisStyles(names []string) *lang.Axis {
	var merged *lang.Axis
	for _, name := range names {
		merged = lang.Merge(merged, c.config.AxisStyle(name))
	}
	return merged
}

// axisDefaults returns Vega-Lite's defaults for the properties that config leaves open.
func (c *compiler) axisDefaults(a *axis, configured *lang.Axis) *lang.Axis {
	use, d, typ := a.use, a.use.def, a.use.set.typ
	out := &lang.Axis{At: d.At}
	out.Grid = unless(configured.Grid, !typ.Discrete() && d.isField() && !d.binning() && !d.binned())
	if out.ZIndex = unless(configured.ZIndex, 0); use.unit.typ.hidesAxes && (d.isDiscrete() || d.binning() || d.binned()) {
		out.ZIndex = unless(configured.ZIndex, 1)
	}
	if use.channel == lang.X && d.isDiscrete() && !d.hasUnit() {
		out.LabelAngle = unless(configured.LabelAngle, 270)
	}
	if use.channel == lang.X && !d.isDiscrete() {
		out.LabelFlush = unless(configured.LabelFlush, lang.NumberOrBool{Kind: lang.KindBool, Bool: true})
	}
	// Readers can infer the labels that are left out of a run of numbers or times, unless it is sorted some other way.
	resorted := d.Sort != nil && (d.Sort.Values != nil || d.Sort.Field != nil || d.Sort.Op != "" || d.Sort.Encoding != "")
	if !d.isDiscrete() || d.hasUnit() && !resorted {
		method := lang.NameOrBool{Kind: lang.KindString, Name: "parity"}
		if typ == mapping.Log || typ == mapping.Symlog {
			method.Name = "greedy"
		}
		out.LabelOverlap = unless(configured.LabelOverlap, method)
	}

	pattern := c.defaultFormat(d, true)
	if pattern != "" && a.custom == nil {
		out.Format = unless(configured.Format, lang.String(pattern))
	}
	if configured.FormatType == nil {
		out.FormatType = defaultFormatType(use)
	}
	if a.written.Format != nil {
		pattern = a.written.Format.V.Str
	}
	if pattern == "d" {
		out.TickMinStep = unless(configured.TickMinStep, 1)
	} else if step, ok := c.unitLength(d); ok {
		out.TickMinStep = unless(configured.TickMinStep, step)
	}
	return out
}

// unitLength returns the milliseconds in a step of a field's time unit, as measured from the start of 2001.
func (c *compiler) unitLength(d *def) (float64, bool) {
	if !d.hasUnit() || d.unit.Parts == 0 {
		return 0, false
	}
	if names := d.unit.Names(); names[len(names)-1] == "day" {
		return 0, false
	}
	start := c.zone.Date(2001, 0, 1, 0, 0, 0, 0)
	return d.unit.Interval().Offset(c.zone, start, 1) - start, true
}

// defaultTickCount returns a number of ticks in proportion to the axis's length, or nil to leave it to the scale.
func defaultTickCount(use *scaleUse) view.Late[float64] {
	d, apart := use.def, 40.0
	switch {
	case use.set.typ.Discrete(), use.set.typ == mapping.Log:
		return nil
	case d.binning():
		apart = 10
	case d.hasUnit() && oneOf(d.unit.Parts, calendar.PartMonth, calendar.PartHours, calendar.PartDay, calendar.PartQuarter):
		return nil
	}
	length := use.unit.side(use.channel).out()
	return func(env view.Env) float64 { return math.Ceil(env.Size(length) / apart) }
}

// turnedLabel returns the alignment and baseline that keep a label at an angle on
// the outside of its axis. Either is empty where the usual one does.
func turnedLabel(angle float64, side view.Orient) (align, baseline string) {
	angle = normalAngle(angle)
	pick := func(first bool, a, b string) string {
		if first {
			return a
		}
		return b
	}
	level := angle <= 45 || angle >= 315
	inverted := angle >= 135 && angle <= 225
	if side.Horizontal() {
		if math.Mod(angle, 180) != 0 {
			align = pick(angle < 180 == (side == view.Bottom), "left", "right")
		}
		if !level && !inverted {
			return align, "middle"
		}
		return align, pick(level == (side == view.Bottom), "top", "bottom")
	}
	align = "center"
	if math.Mod(angle, 180) != 90 {
		align = pick((angle > 90 && angle < 270) == (side == view.Left), "left", "right")
	}
	if level || inverted {
		return align, ""
	}
	return align, pick(angle < 180 == (side == view.Left), "top", "bottom")
}

// computedTurn is turnedLabel for an angle that an expression gives. Vega-Lite then
// falls back on the defaults of any text, and not on those of the axis.
func computedTurn(angle float64, side view.Orient) (align, baseline string) {
	align, baseline = turnedLabel(angle, side)
	return cmp.Or(align, "left"), cmp.Or(baseline, "alphabetic")
}

// normalAngle returns the same angle between 0 and 360 degrees.
func normalAngle(angle float64) float64 { return math.Mod(math.Mod(angle, 360)+360, 360) }

// unitAxisTitle returns the title that the author gave a unit's axis or the ends of its range, and the fields that it shows.
func unitAxisTitle(use *scaleUse) (title *lang.Prop[lang.Text], fields []*def) {
	for _, d := range [...]*def{use.def, use.unit.def(secondary(use.channel))} {
		if !d.isField() {
			continue
		}
		fields = append(fields, d)
		switch {
		case title.Has() && d.Title.Has():
			title = joinTitles(title, d.Title)
		case title == nil || d.Title.Has():
			title = d.Title
		}
	}
	if written := use.def.Axis; written != nil && written.Title != nil {
		title = written.Title
	}
	return title, fields
}
