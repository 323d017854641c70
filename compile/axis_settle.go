package compile

import (
	"cmp"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
)

// Defaults, in pixels, that every axis shares.
var bandTickOffset, usualLabelLimit = lang.Of(-0.5), lang.Of(180.0)

// settleAxis returns an axis's grid, which may be nil, and the rest of it.
func (c *compiler) settleAxis(a *axis) (grid, rest *view.Axis) {
	use := a.use
	side := view.Orient(lang.First(a.written.Orient, a.implied.Orient).Or(usualSide(use.channel)))
	configured := c.axisConfigBySide(use.channel, side)
	if use.set.typ == mapping.Band {
		configured = overlayAxes(configured, c.config.AxisBand) // for its nulls: Vega reads this config too
	}
	styles := c.axisStyles(overlayAxes(configured, c.axisConfigByScale(use)).Style)

	p := *overlayAxes(styles, configured, a.implied, a.written)
	p.Title, p.ZIndex = c.axisTitle(a), lang.First(a.written.ZIndex, a.implied.ZIndex)
	if p.Orient == nil {
		p.Orient = lang.Of(string(side))
	}
	if use.set.typ == mapping.Band {
		// Ticks and labels then fall on the pixel that the middle of a band does.
		p.TickOffset = lang.First(a.written.TickOffset, a.implied.TickOffset, bandTickOffset)
	}
	if c.config.Aria.Has() && !c.config.Aria.V {
		p.Aria = lang.Of(false)
	}

	if p.Grid.Or(false) || p.Grid.IsExpr() {
		s := &settler{c: c}
		grid = settleGrid(s, a, &p)
		grid.Resettle = resettleAxis(s, a, &p, settleGrid)
	}
	s := &settler{c: c}
	rest = settleAxisParts(s, a, &p)
	rest.Resettle = resettleAxis(s, a, &p, settleAxisParts)
	return grid, rest
}

// resettleAxis is [resettle] for a part of an axis. The properties are large, so they are kept only if they will be read again.
func resettleAxis(s *settler, a *axis, p *lang.Axis, settle func(*settler, *axis, *lang.Axis) *view.Axis) view.Late[*view.Axis] {
	if !s.waits {
		return nil
	}
	kept := *p
	return resettle(new(*s), func(s *settler) *view.Axis { return settle(s, a, &kept) })
}

// settleAxisBase settles what a grid has in common with the rest of its axis.
func settleAxisBase(s *settler, a *axis, p *lang.Axis) *view.Axis {
	out := &view.Axis{
		At: cmp.Or(p.At, a.use.def.At), Scale: a.use.set.out,
		Orient: view.Orient(s.word(p.Orient, usualSide(a.use.channel))), ZIndex: s.whole(p.ZIndex, 0),
		Offset: s.number(p.Offset, 0), Translate: s.number(p.Translate, 0.5),
		BandPosition: s.number(p.BandPosition, 0.5), TickOffset: s.number(p.TickOffset, 0),
		TickExtra: s.flag(p.TickExtra, false), TickRound: s.flag(p.TickRound, true),
	}
	switch s.word(p.TickBand, "") {
	case "extent":
		out.BandPosition, out.TickExtra, out.TickOffset = 1, true, 0
	case "center":
		out.BandPosition, out.TickExtra = 0.5, false
	}
	out.Ticks = s.ticks(tickProps{
		at: out.At, values: a.values, count: p.TickCount, minStep: p.TickMinStep,
		format: p.Format, formatType: p.FormatType, labelExpr: p.LabelExpr, custom: a.custom,
	})
	if d := a.use.def; d.hasUnit() {
		out.Ticks.ISOWeeks = d.unit.Interval().Period == calendar.ISOWeek
	}
	if p.TickCount == nil {
		out.Ticks.Count = a.count
	}
	return out
}

func settleGrid(s *settler, a *axis, p *lang.Axis) *view.Axis {
	out := settleAxisBase(s, a, p)
	out.AriaHidden = true
	out.Ticks.Format, out.Ticks.TimeFormats = nil, nil // so its conditions see plain labels
	if s.flag(p.Grid, false) {
		out.Grid = &view.AxisGrid{
			Pen:    s.pen(p.GridColor, "#ddd", p.GridWidth, p.GridOpacity, p.GridDashOffset, p.GridDash, p.GridCap),
			Across: a.across,
			// Vega moves a grid back onto the plot by the axis's own offset, but not by one from the config of its side.
			Back: s.number(lang.First(a.written.Offset, a.implied.Offset), 0),
		}
	}
	return out
}

func settleAxisParts(s *settler, a *axis, p *lang.Axis) *view.Axis {
	out := settleAxisBase(s, a, p)
	out.Position = s.number(p.Position, 0)
	out.MinExtent, out.MaxExtent = s.number(p.MinExtent, 0), s.number(p.MaxExtent, 200)
	out.AriaHidden, out.Description = !s.flag(p.Aria, true), s.word(p.Description, "")
	if s.flag(p.Ticks, true) {
		out.TickMarks = &view.AxisTickMarks{
			Pen:  s.pen(p.TickColor, "#888", p.TickWidth, p.TickOpacity, p.TickDashOffset, p.TickDash, p.TickCap),
			Size: s.amount(p.TickSize, 5),
		}
	}
	if s.flag(p.Labels, true) {
		out.Labels = settleAxisLabels(s, a, p)
	}
	if s.flag(p.Domain, true) {
		out.Domain = new(s.pen(p.DomainColor, "#888", p.DomainWidth, p.DomainOpacity, p.DomainDashOffset, p.DomainDash, p.DomainCap))
	}
	if lines := s.lines(p.Title); lines != nil {
		out.Title = &view.AxisTitle{
			Lettering: s.titleLettering(&p.GuideText, p.TitleOpacity, p.TitleLimit),
			Lines:     lines, Anchor: view.Anchor(s.word(p.TitleAnchor, "")), Padding: s.number(p.TitlePadding, 4),
			Angle: s.maybe(p.TitleAngle), X: s.maybe(p.TitleX), Y: s.maybe(p.TitleY),
		}
	}
	return out
}

func settleAxisLabels(s *settler, a *axis, p *lang.Axis) *view.AxisLabels {
	l := &view.AxisLabels{
		Lettering: s.lettering(typeface{
			color: p.LabelColor, font: p.LabelFont, weight: p.LabelFontWeight, slant: p.LabelFontStyle, size: p.LabelFontSize,
			align: p.LabelAlign, baseline: p.LabelBaseline, opacity: p.LabelOpacity, lineHeight: p.LabelLineHeight,
			limit: lang.First(p.LabelLimit, usualLabelLimit),
		}, false),
		Angle: normalAngle(s.number(p.LabelAngle, 0)), Padding: s.amount(p.LabelPadding, 2), Offset: s.amount(p.LabelOffset, 0),
		Band: a.labelBand, Flush: -1, FlushOffset: s.number(p.LabelFlushOffset, 0),
		Overlap: s.overlap(p.LabelOverlap, false), Separation: s.number(p.LabelSeparation, 0),
	}
	l.Wrap = s.flag(p.LabelWrap, false)
	if pixels, on := s.distance(p.LabelFlush); on {
		l.Flush = pixels
	}
	if pixels, on := s.distance(p.LabelBound); on {
		l.Bound = pixels
	}
	if l.Overlap != view.KeepAll && p.LabelOpacity != nil && p.LabelOpacity.If != nil {
		l.Opacity = view.Varying[float64]{Value: 1} // Vega's removal of overlap overwrites a conditional opacity
	}
	if a.turned != "" {
		align, baseline := computedTurn(l.Angle, a.turned)
		l.Align.Value, l.Baseline.Value = cmp.Or(l.Align.Value, align), cmp.Or(l.Baseline.Value, baseline)
	}
	return l
}
