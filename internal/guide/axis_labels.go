package guide

import (
	"math"

	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// labels places a label beyond each tick mark, whose lengths are tickSize.
func (a *axis) labels(tickSize scene.Attr[float64]) *scene.Mark {
	l := a.Labels
	align, baseline := scene.Center, scene.Middle
	switch a.Orient {
	case view.Top:
		baseline = scene.Bottom
	case view.Bottom:
		baseline = scene.Top
	case view.Left:
		align = scene.Right
	default:
		align = scene.Left
	}
	m := newText(a.rows, "axis-label", &l.Lettering, scene.One(align), scene.One(baseline))
	m.Angle = scene.One(l.Angle)
	setLabels(m, a.rows, a.Ticks.LabelExpr, l.Wrap)

	padding, offset := each(a.rows, l.Padding, asNumber), each(a.rows, l.Offset, asNumber)
	along, across := make([]float64, m.Len), make([]float64, m.Len)
	for i := range m.Len {
		across[i] = a.outward * (tickSize.At(i) + padding.At(i))
		switch {
		case i >= a.rows.spread: // the label of an extra tick stays at 0
		case l.Band != nil:
			along[i] = a.starts[i] + float64(*l.Band*a.scale.Bandwidth())
		default:
			along[i] = a.starts[i] + float64(a.scale.Bandwidth()/2) + (offset.At(i) + a.TickOffset)
		}
	}
	a.place(m, scene.Each(along), scene.Attr[float64]{}, scene.Each(across), scene.Attr[float64]{})
	if l.Flush >= 0 {
		a.flush(m)
	}
	if l.Wrap {
		raiseWrapped(m)
		a.pitch = a.clearPitch(m)
	}
	return m
}

// labelGap is the least room between wrapped labels, in pixels. It is more than that between the lines of one.
const labelGap = 6

// clearPitch returns the least distance between ticks at which each label is clear of the next, either beside it or above it.
func (a *axis) clearPitch(m *scene.Mark) (pitch float64) {
	along, across := portable.Sincos(a.Labels.Angle * math.Pi / 180)
	if a.Orient.Horizontal() {
		along, across = across, along
	}
	var lastWidth, lastHeight float64
	for i := range a.rows.spread {
		width, height := 0.0, m.FontSize.At(i)+laterLines(m, i)
		for _, line := range linesOf(m, i) {
			width = max(width, a.env.Fonts.Width(line, m.FontAt(i)))
		}
		if i > 0 {
			beside, above := float64((lastWidth+width)/2)+labelGap, float64((lastHeight+height)/2)+labelGap
			pitch = max(pitch, min(beside/math.Abs(along), above/math.Abs(across)))
		}
		lastWidth, lastHeight = width, height
	}
	// Rounding first keeps the last bits of a sine from adding a pixel.
	return math.Ceil(math.Round(pitch*64) / 64)
}

// flush aligns the labels at the ends of the axis with those ends, unless their alignment is the author's.
func (a *axis) flush(m *scene.Mark) {
	l, horizontal := a.Labels, a.Orient.Horizontal()
	if horizontal && isSet(l.Align) || !horizontal && isSet(l.Baseline) {
		return
	}
	from, to := rangeEnds(a.scale)
	for i, at := range a.starts[:a.rows.spread] {
		var align scene.Align
		var baseline scene.Baseline
		var push float64
		switch near, far := math.Abs(at-min(from, to)), math.Abs(max(from, to)-at); {
		case near < far && near <= l.Flush:
			align, baseline, push = scene.Left, scene.Top, -l.FlushOffset
		case far <= l.Flush:
			align, baseline, push = scene.Right, scene.Bottom, l.FlushOffset
		default:
			continue
		}
		shift := &m.Dy
		if horizontal {
			m.Align.Set(i, m.Len, align)
			shift = &m.Dx
		} else {
			m.Baseline.Set(i, m.Len, baseline)
		}
		if push != 0 {
			shift.Set(i, m.Len, push)
		}
	}
}

// raiseWrapped makes each label's baseline apply to all its lines and not just the
// first, so that a wrapped label is centred on its tick, or stays out of the plot.
func raiseWrapped(m *scene.Mark) {
	for i := range m.Len {
		rise := laterLines(m, i)
		switch m.Baseline.At(i) {
		case scene.Top, scene.LineTop:
			continue
		case scene.Middle:
			rise = float64(rise / 2)
		default:
		}
		if rise != 0 {
			m.Dy.Set(i, m.Len, m.Dy.At(i)-rise)
		}
	}
}

// labelBound returns the box that labels must stay in, or nil if there is none.
func (a *axis) labelBound() *scene.Box {
	if a.Labels.Bound == 0 {
		return nil
	}
	from, to := rangeEnds(a.scale)
	x1, y1 := a.point(min(from, to)-a.Labels.Bound, math.Inf(-1))
	x2, y2 := a.point(max(from, to)+a.Labels.Bound, math.Inf(1))
	return &scene.Box{X1: x1, Y1: y1, X2: x2, Y2: y2}
}
