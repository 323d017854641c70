package compile

import (
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
)

// derived appends the step that bins a field or truncates its times, if it needs one.
func (c *compiler) derived(f flow, d *def, withEnd bool) flow {
	switch {
	case d.binning() && d.bins == nil:
		return c.binned(f, d)
	case d.hasUnit() && !d.aggregated() && !d.binning() && (withEnd || !d.unit.Binned):
		node := &dag.TimeUnit{At: d.TimeUnit.At, Field: d.source(), Unit: d.unit, MaxBins: d.TimeUnit.MaxBins.Or(0), As: [2]string{d.field().Column()}}
		if withEnd {
			node.As[1] = d.suffixed("end").Column()
		}
		return f.once(node)
	}
	return f
}

func (c *compiler) binned(f flow, d *def) flow {
	f = f.once(c.binNode(d.Bin, d.source(), [2]string{d.field().Column(), d.suffixed("end").Column()}))
	d.bins = f.step
	for s := f.step; s != nil; s = s.prev {
		if bin, ok := s.node.(*dag.Bin); ok && bin.As[0] == d.field().Column() {
			d.bins = s
			break
		}
	}
	return f
}

// once is then, unless the rows have just been through an equal node, as when two channels show one field.
func (f flow) once(node dag.Node) flow {
	for s := f.step; s.prev != nil; s = s.prev {
		switch s.node.(type) {
		case *dag.Bin, *dag.TimeUnit:
			if alike(s.node, node) {
				return f
			}
		default:
			return f.then(node)
		}
	}
	return f.then(node)
}

// bandPosition returns how far through its bin or time unit a mark lies, if that is settled.
func (u *unit) bandPosition(d *def) (float64, bool) {
	switch {
	case d.BandPosition.Has():
		return d.BandPosition.V, true
	case d.hasUnit() && u.def(secondary(d.channel)) == nil:
		return setting(u, func(m *lang.MarkDef) *lang.Prop[float64] { return m.TimeUnitBandPosition }).Get()
	}
	return 0.5, d.binning()
}

// hasBandEnd reports whether the mark needs to know where the field's bins or time units end.
func (u *unit) hasBandEnd(d *def) bool {
	_, placed := u.bandPosition(d)
	return d.binning() || d.hasUnit() && !d.aggregated() && d.Type == lang.Temporal && placed
}

// isShifted reports whether a time unit's rectangle is moved off the unit, as when it is centred on the unit's start.
func (u *unit) isShifted(d *def) bool {
	at, _ := u.bandPosition(d)
	return u.typ.isBanded() && isXY(d.channel) && !d.binning() && u.hasBandEnd(d) && at != 0.5
}

// shiftedUnits appends the ends of a shifted time unit's rectangle.
func shiftedUnits(f flow, u *unit, d *def) flow {
	if !u.isShifted(d) || d.unit.Parts == 0 {
		return f
	}
	at, _ := u.bandPosition(d)
	names := d.unit.Names()
	period, count := names[len(names)-1], max(1, d.unit.Step)
	if period == "isoweek" {
		period = "week"
	}
	offset := "timeOffset"
	if d.unit.UTC {
		offset = "utcOffset"
	}
	start, end := valueOf(d.field()), valueOf(d.suffixed("end"))
	before := expr.Call(offset, expr.Text(period), start, expr.Number(float64(-count)))
	f = calculate(f, d.suffixed("offsetted_rect_start"), mix(before, start, 0.5+at))
	return calculate(f, d.suffixed("offsetted_rect_end"), mix(start, end, 0.5+at))
}

// binLabels appends the column of labels by which a discrete scale knows a field's bins.
func (c *compiler) binLabels(f flow, d *def) flow {
	if !d.labelledBins() {
		return f
	}
	pattern, kind := d.formats()
	if pattern == nil && kind == "" {
		pattern, kind = patternOf(c.config.NumberFormat), c.config.NumberFormatType.Or("")
	}
	start, end := valueOf(d.field()), valueOf(d.suffixed("end"))
	return calculate(f, d.suffixed("range"), rangeText(start, c.formatCall(start, pattern, kind, d.At), c.formatCall(end, pattern, kind, d.At)))
}
