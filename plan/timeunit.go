package plan

import (
	"math/bits"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/table"
)

type timeUnitOp struct{ *dag.TimeUnit }

func (n timeUnitOp) start(c *call) (func() kernel, error) {
	unit, zone := n.Unit, c.x.opts.Zone
	if unit.UTC {
		zone = calendar.UTC
	}
	if unit.Parts == 0 {
		extent, err := c.side()
		if err != nil {
			return nil, err
		}
		unit = n.unitFor(extent)
	}
	return func() kernel {
		floorer := unit.Floorer(zone)
		var starts, ends []int64
		var known unitEnds
		return func(in *table.Table) (*table.Table, error) {
			col, err := c.Column(in, n.Field)
			if err != nil {
				return nil, err
			}
			starts = resize(starts, in.Len())
			times, nulls := instants(starts, col, zone)
			if unit.Binned {
				copy(starts, times)
			} else {
				floorer.FloorMicros(starts, times)
			}
			if n.As[1] != "" {
				ends = resize(ends, in.Len())
				known.fill(ends, starts, floorer)
			}
			return draft.Extend(in, n.As[:], &table.TimestampColumn{Values: starts, Nulls: nulls}, &table.TimestampColumn{Values: ends, Nulls: nulls}), nil
		}
	}, nil
}

// unitFor chooses the unit of a node that names no parts.
func (n timeUnitOp) unitFor(extent *table.Table) calendar.Unit {
	unit := calendar.UnitForExtent(numberIn(extent, 0), numberIn(extent, 1), n.MaxBins)
	unit.UTC = n.Unit.UTC
	return unit
}

// instants returns a column as microseconds since 1970, in buf unless it holds
// them already. What is not a time is null.
func instants(buf []int64, col table.Column, z *calendar.Zone) ([]int64, table.NullBitmap) {
	switch c := col.(type) {
	case *table.TimestampColumn:
		if !c.Wall || z == nil {
			return c.Values, c.Nulls
		}
	case *table.DateColumn:
		for i, day := range c.Values {
			buf[i] = z.Instant(int64(day)*calendar.MsPerDay) * 1000
		}
		return buf, c.Nulls
	}
	var nulls table.NullBitmap
	for i := range buf {
		v := col.ValueAt(i)
		ms, ok := calendar.Millis(expr.ToMillis(v, z))
		if buf[i] = ms * 1000; !ok || v.IsNull() {
			buf[i] = 0
			nulls.Set(i)
		}
	}
	return buf, nulls
}

// unitEnds remembers the ends of recent units, since rows out of time order keep coming back to them.
type unitEnds struct {
	slots []unitEnd
}

type unitEnd struct {
	start, end int64
	set        bool
}

func (u *unitEnds) fill(ends, starts []int64, floorer *calendar.Floorer) {
	const mostSlots = 4096
	if want := min(mostSlots, 1<<bits.Len(uint(len(starts)/2))); want > len(u.slots) {
		u.slots = make([]unitEnd, want)
	}
	ends = ends[:len(starts)]
	var last unitEnd
	for i, start := range starts {
		if start != last.start || !last.set {
			slot := &u.slots[uint64(start)*0x9e3779b97f4a7c15>>40&uint64(len(u.slots)-1)]
			if slot.start != start || !slot.set {
				*slot = unitEnd{start, floorer.End(start/1000) * 1000, true}
			}
			last = *slot
		}
		ends[i] = last.end
	}
}
