package compile

import (
	"slices"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
)

func scaleTypeNamed(name string) mapping.Type {
	if name == "sequential" {
		return mapping.Linear
	}
	return mapping.Type(name)
}

func defaultScaleType(u *unit, d *def) mapping.Type {
	ch := d.channel
	switch {
	case hasDiscreteRange(ch), d.isDiscrete() && isColor(ch):
		return mapping.Ordinal
	case d.isDiscrete() && needsBands(u, d):
		return mapping.Band
	case d.isDiscrete():
		return mapping.Point
	case d.Type == lang.Temporal && d.unit.UTC && !isColor(ch):
		return mapping.UTC
	case d.Type == lang.Temporal:
		return mapping.Time
	case isColor(ch) && d.binning():
		return mapping.BinOrdinal
	}
	return mapping.Linear
}

func needsBands(u *unit, d *def) bool {
	ch := d.channel
	var size *lang.Prop[lang.BandSize]
	if isXY(ch) {
		size = bandSizeProp(ch)(u.mark())
	}
	return u.typ.needsBands(ch) || u.nestsOffset(ch) ||
		size.Has() && size.V.Kind == lang.KindObject ||
		d.Axis != nil && d.Axis.TickBand != nil
}

func suitsChannel(t mapping.Type, ch lang.Channel, nested bool) bool {
	switch {
	case t == mapping.Identity:
		return !hasDiscreteRange(ch)
	case isPosition(ch):
		return t.Continuous() || t == mapping.Band || t == mapping.Point && !nested
	case isColor(ch):
		return t != mapping.Band
	case hasDiscreteRange(ch):
		return t == mapping.Ordinal || t.Discretizing() && t != mapping.BinOrdinal
	}
	return t != mapping.BinOrdinal
}

func suitsData(t mapping.Type, d *def) bool {
	switch {
	case !d.isField():
		return true
	case d.isDiscrete():
		return t.Discrete() || t == mapping.BinOrdinal
	case d.Type == lang.Temporal:
		return t.Temporal()
	}
	return !t.Discrete() && !t.Temporal() && t != mapping.BinOrdinal || t == mapping.BinOrdinal && d.binning()
}

// family returns the same type for all those that can stand in for one another.
func family(t mapping.Type) mapping.Type {
	switch {
	case t.Temporal():
		return mapping.Time
	case t.Continuous(), t == mapping.Identity:
		return mapping.Linear
	case t == mapping.Band, t == mapping.Point:
		return mapping.Band
	case t == mapping.Ordinal, t == mapping.BinOrdinal:
		return t
	}
	return mapping.Quantize
}

// compatible reports whether scales can be merged. Times can share the bands of another layer.
func compatible(sets []*scaleSet) bool {
	first := family(sets[0].typ)
	return !slices.ContainsFunc(sets, func(s *scaleSet) bool {
		other := family(s.typ)
		return other != first && (!oneOf(first, mapping.Band, mapping.Time) || !oneOf(other, mapping.Band, mapping.Time))
	})
}
