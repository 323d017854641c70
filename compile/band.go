package compile

import (
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
)

// bandDefaults returns Vega-Lite's config for a mark that fills bands and bins.
func bandDefaults(binSpacing float64) *lang.MarkDef {
	num := lang.Of[float64]
	return &lang.MarkDef{BinSpacing: num(binSpacing), ContinuousBandSize: num(5), MinBandSize: num(0.25), TimeUnitBandPosition: num(0.5)}
}

// sizing says when the size of a mark is its extent in one direction.
type sizing uint8

const (
	neverSized   sizing = iota
	sizedInBands        // on a discrete scale; on another, it reaches from zero
	alwaysSized
)

// banded sets both edges of a rectangle or sector in one direction: those of a bin, of a band, or of a range.
func (b markBuilder) banded(ch lang.Channel, sized sizing) {
	u, d := b.u, b.u.def(ch)
	thick := sized == alwaysSized || d.isData() && u.scaleType(ch).Discrete()
	switch {
	case b.fillsBin(ch):
		b.bin(ch)
	case thick && u.def(secondary(ch)) == nil && (!u.spansOffset(ch) || !d.isData()):
		b.band(ch, sized != neverSized)
	default:
		b.point(ch, atZeroOrEnd)
		b.farEnd(ch, atZeroOrStart)
	}
}

// fillsBin reports whether each mark stretches over its bin or time unit.
func (b markBuilder) fillsBin(ch lang.Channel) bool {
	u, d, size := b.u, b.u.def(ch), b.markSize(ch, true)
	fixed := u.def(lang.SizeChannel) != nil || size != nil && size.V.Kind != lang.KindObject
	return (d.binning() || d.binned() || d.hasUnit() && u.def(secondary(ch)) == nil) &&
		!fixed && u.def(offsetOf(ch)) == nil && !u.scaleType(ch).Discrete()
}

// markSize returns the mark's width or height, for which its size may stand if asked, or nil.
func (b markBuilder) markSize(ch lang.Channel, orSize bool) *lang.Prop[lang.BandSize] {
	if !isXY(ch) {
		return nil
	}
	return either(b.u, bandSizeProp(ch), func(m *lang.MarkDef) *lang.Prop[lang.BandSize] {
		if !orSize {
			return nil
		}
		return inPixels(m.Size)
	})
}

func inPixels(p *lang.Prop[float64]) *lang.Prop[lang.BandSize] {
	if p == nil {
		return nil
	}
	return &lang.Prop[lang.BandSize]{V: lang.BandSize{Kind: lang.KindNumber, Pixels: p.V}, Null: p.Null, Expr: p.Expr, At: p.At}
}

func ofBand(part float64) *lang.Prop[lang.BandSize] {
	return lang.Of(lang.BandSize{Kind: lang.KindObject, Band: part})
}

// bandSize returns how thick the marks are, or nil if only the room that they have can say.
func (b markBuilder) bandSize(ch lang.Channel, t mapping.Type, orSize bool) *lang.Prop[lang.BandSize] {
	u, d, config := b.u, b.u.def(ch), b.u.props[2]
	switch size := b.markSize(ch, orSize); {
	case size != nil:
		return size
	case d.hasUnit() && u.def(secondary(ch)) == nil:
		return ofBand(configured(u, func(m *lang.MarkDef) *lang.Prop[float64] { return m.TimeUnitBandSize }).Or(1))
	case d.binning() && !t.Discrete():
		return ofBand(1)
	case t == "":
		return config.DiscreteBandSize
	case t.Discrete():
		return lang.First(config.DiscreteBandSize, ofBand(1))
	}
	return inPixels(config.ContinuousBandSize)
}

// band places marks of one thickness in their bands, or around their values.
func (b markBuilder) band(ch lang.Channel, takesSize bool) {
	u := b.u
	t := u.scaleType(ch)
	if t == "" {
		t = u.scaleType(offsetOf(ch))
	}
	// A mark that has no field in this direction is as thick as the other layers' would be.
	borrowed := u.plot().ownScale(ch)
	if t != "" || borrowed == nil || borrowed.typ == mapping.Band {
		borrowed = nil
	} else {
		t = borrowed.typ
	}
	size := b.bandSize(ch, t, takesSize)
	relative := size.Has() && size.V.Kind == lang.KindObject
	sized := takesSize && (u.def(lang.SizeChannel) != nil || u.mark().Size != nil)
	thickness := b.thickness(ch, size, borrowed)

	name := b.aligned(ch, t != mapping.Band || !relative || sized)
	band, within := 0.0, 0.0
	if name == view.XCenter || name == view.YCenter {
		band, within = 0.5, 0.5
	} else if relative {
		band = (1 - size.V.Band) / 2
	}
	offsets, divided := b.offsets(ch, within)
	switch d := u.def(ch); {
	case within == 0:
	case divided:
		band = 0
	case d.hasUnit() && !t.Discrete():
		band = anywhere
	}
	rule := b.coordinate(ch, band, offsets, atMiddle)
	b.set(name, rule)
	switch {
	case isPolar(ch):
		far := rule[len(rule)-1].Ref
		far.Offsets = append([]view.Ref{thickness}, offsets...)
		b.setRef(b.property(secondary(ch)), far)
	case sized:
		b.setRef(lengthProperty(ch), thickness)
		b.channel(lang.SizeChannel, lengthProperty(ch), b.number(u.mark().Size))
	default:
		b.setRef(lengthProperty(ch), thickness)
	}
}

func (b markBuilder) thickness(ch lang.Channel, size *lang.Prop[lang.BandSize], borrowed *scaleSet) view.Ref {
	u := b.u
	s := lang.First(u.scale(offsetOf(ch)), u.scale(ch))
	if borrowed != nil {
		s = borrowed.out
	}
	switch {
	case size.IsExpr(), size.Has() && size.V.Kind != lang.KindObject && size.V.Pixels != 0:
		return propRef(b.compiler, u, size, pixels)
	case size.Has() && size.V.Kind == lang.KindObject && s == nil:
		return sizeRef(u.side(ch), size.V.Band)
	case size.Has() && size.V.Kind == lang.KindObject && s.Def.Type == mapping.Band:
		least := setting(u, minBandSizeProp).Or(0)
		return lateRef(func(env view.Env) float64 { return max(least, size.V.Band*env.Scale(s).Bandwidth()) })
	}
	if step, _ := b.discreteSize(u.model, ch); isXY(ch) && s != nil && s.Def.Type.Discrete() && step.Kind == lang.KindObject {
		return numberRef(step.Step - 2)
	}
	if isXY(ch) && u.def(ch) == nil {
		return sizeRef(u.side(ch), 1-b.bandPadding(u).Or(0))
	}
	return numberRef(b.configuredStep(ch) - 2)
}

func minBandSizeProp(m *lang.MarkDef) *lang.Prop[float64] { return m.MinBandSize }

// bin stretches each mark over its bin or time unit, less the spacing.
func (b markBuilder) bin(ch lang.Channel) {
	u, d, s := b.u, b.u.def(ch), b.u.scale(ch)
	start, end := d.field(), d.suffixed("end")
	near, far := view.Ref{Scale: s}, view.Ref{Scale: s}
	inset := 0.5
	if size := b.bandSize(ch, u.scaleType(ch), false); size.Has() && size.V.Kind == lang.KindObject {
		inset = float64((1 - size.V.Band) / 2)
	}
	measured := true
	switch d2 := u.def(secondary(ch)); {
	case u.isShifted(d):
		from, to := d.suffixed("offsetted_rect_start"), d.suffixed("offsetted_rect_end")
		near, far = between(u, near, from, to, inset), between(u, far, from, to, 1-inset)
	case u.hasBandEnd(d):
		near, far = between(u, near, start, end, inset), between(u, far, start, end, 1-inset)
	case d2.isField():
		end = d2.field()
		near.Column, far.Column = u.column(start), u.column(end)
	default:
		near.Column, far.Column, measured = u.column(start), u.column(start), false
		if d.binned() {
			far.Plus = d.Bin.Step.Or(0)
		}
	}
	offsets, _ := b.offsets(ch, 0)
	startOffsets, _ := b.offsets(secondary(ch), 0)
	if startOffsets == nil {
		startOffsets = offsets
	}
	near.Offsets, far.Offsets = startOffsets, offsets
	if isXY(ch) {
		squeeze := view.Squeeze{Scale: s, Min: setting(u, minBandSizeProp).Or(0), Outward: 1}
		squeeze.Gap = setting(u, func(m *lang.MarkDef) *lang.Prop[float64] { return m.BinSpacing }).Or(0)
		if measured {
			squeeze.Start, squeeze.End = u.column(start), u.column(end)
		}
		if (ch == lang.Y) != (s != nil && s.Def.Reverse) {
			squeeze.Outward = -1
		}
		opposite := squeeze
		opposite.Outward = -squeeze.Outward
		if s != nil && s.Def.Reverse { // Vega-Lite turns the mark's offsets with the scale, though only for bins
			startOffsets, offsets = negated(startOffsets), negated(offsets)
		}
		// The edges move with the axis's ticks, which are drawn half a pixel over.
		shift := numberRef(0.5)
		if d.Axis != nil {
			shift = numberRef(d.Axis.Translate.Or(0.5))
		}
		near.Offsets = append([]view.Ref{shift, {Squeeze: &opposite}}, startOffsets...)
		far.Offsets = append([]view.Ref{shift, {Squeeze: &squeeze}}, offsets...)
		near, far = far, near
	}
	b.setRef(b.property(ch), near)
	b.setRef(b.property(secondary(ch)), far)
}

// negated returns a mark's offsets, which are numbers or expressions, the other way round.
func negated(offsets []view.Ref) []view.Ref {
	return mapped(offsets, func(r view.Ref) view.Ref {
		if r.Expr != nil {
			r.Expr = expr.Binary(expr.OpSub, expr.Number(0), r.Expr)
		} else if r.Value.IsNumber() {
			r = numberRef(-r.Value.Float())
		}
		return r
	})
}
