package calendar

import (
	"math"
	"time"
)

// Zone is a time zone. A nil *Zone is UTC. It is immutable and safe for concurrent use.
type Zone struct {
	name string
	// spans covers all time up to tableEnd, in order.
	spans []span
	// index gives, for each slot of time from tableStart, the span in which it starts.
	index []uint16
	// rules answers past tableEnd. It is nil for a fixed offset.
	rules *time.Location
}

// span is a stretch of time with one offset.
type span struct {
	offset int64
	end    int64
	// wallEnd is the first wall-clock time that is read with the next span's offset.
	wallEnd int64
}

const (
	tableStart = -62_091 * MsPerDay // 1800, before any zone's first change
	tableEnd   = 47_482 * MsPerDay  // 2100
	slotBits   = 33                 // about 99 days, so a look-up passes few changes
)

// UTC is the nil zone.
var UTC *Zone

// tabulate lists a location's changes of offset, so that kernels need no time.Time.
func tabulate(name string, loc *time.Location) *Zone {
	z := &Zone{name: name, rules: loc}
	for t := int64(tableStart); t < tableEnd+2*MsPerDay; {
		at := time.UnixMilli(t).In(loc)
		_, seconds := at.Zone()
		offset := int64(seconds) * MsPerSecond
		if n := len(z.spans); n == 0 || z.spans[n-1].offset != offset {
			if n > 0 {
				last := &z.spans[n-1]
				last.end, last.wallEnd = t, t+max(last.offset, offset)
			}
			z.spans = append(z.spans, span{offset, math.MaxInt64, math.MaxInt64})
		}
		_, end := at.ZoneBounds()
		if end.IsZero() {
			break
		}
		// On the last day of a leap year, ZoneBounds may give an end that has passed.
		t = max(end.UnixMilli(), t+MsPerHour)
	}
	i := uint16(0)
	for t := int64(tableStart); t < tableEnd; t += 1 << slotBits {
		for z.spans[i].end <= t {
			i++
		}
		z.index = append(z.index, i)
	}
	return z
}

// Name identifies the zone, in the database's spelling.
func (z *Zone) Name() string {
	if z == nil {
		return "UTC"
	}
	return z.name
}

// Offset returns the milliseconds by which the zone's clocks are ahead of UTC at t.
func (z *Zone) Offset(t int64) int64 {
	if z == nil {
		return 0
	}
	return z.offset(t)
}

func (z *Zone) offset(t int64) int64 {
	if z.rules == nil || t < tableStart {
		return z.spans[0].offset
	}
	if t >= tableEnd {
		_, seconds := time.UnixMilli(t).In(z.rules).Zone()
		return int64(seconds) * MsPerSecond
	}
	i := z.index[(t-tableStart)>>slotBits]
	for z.spans[i].end <= t {
		i++
	}
	return z.spans[i].offset
}

// Reach returns the most milliseconds by which the zone's clocks have ever been ahead of UTC or behind it.
func (z *Zone) Reach() (most int64) {
	if z != nil {
		for _, s := range z.spans {
			most = max(most, s.offset, -s.offset)
		}
	}
	return most
}

// steady returns some milliseconds around t, the last excluded, in which the offset does not change.
func (z *Zone) steady(t int64) (from, to int64) {
	switch {
	case z == nil || z.rules == nil:
		return math.MinInt64, math.MaxInt64
	case t < tableStart || t >= tableEnd:
		return t, t + 1
	}
	i := z.index[(t-tableStart)>>slotBits]
	for z.spans[i].end <= t {
		i++
	}
	if from = tableStart; i > 0 {
		from = z.spans[i-1].end
	}
	return from, min(z.spans[i].end, tableEnd)
}

// InstantsMicros is Instant for a column of microseconds.
func (z *Zone) InstantsMicros(dst, walls []int64) {
	dst = dst[:len(walls)]
	var from, to, shift int64 // the wall-clock times from one up to the other all move by shift
	for i, wall := range walls {
		if wall < from || wall >= to {
			ms := floorDiv(wall, 1000)
			t := z.Instant(ms)
			// A day clear of any change, no time is skipped or repeated.
			first, last := z.steady(t)
			first, last = max(first, -maxTime)+2*MsPerDay, min(last, maxTime)-2*MsPerDay
			if from, to, shift = 0, 0, (t-ms)*1000; first <= ms && ms < last {
				from, to = first*1000, last*1000
			}
		}
		dst[i] = wall + shift
	}
}

// Wall returns what the zone's clocks show at t, as milliseconds since 1970.
func (z *Zone) Wall(t int64) int64 {
	if z == nil {
		return t
	}
	return t + z.offset(t)
}

// Instant is the inverse of Wall. As in JavaScript, a time that the clocks skip or
// repeat is read with the offset from before the change.
func (z *Zone) Instant(wall int64) int64 {
	if z == nil {
		return wall
	}
	return z.instant(wall)
}

func (z *Zone) instant(wall int64) int64 {
	if wall > maxTime+MsPerDay || wall < -maxTime-MsPerDay { // a database's infinity, whose microseconds would overflow
		return wall
	}
	early := wall - MsPerDay // no offset reaches a day
	if z.rules == nil || early < tableStart {
		return wall - z.spans[0].offset
	}
	if early >= tableEnd {
		before, after := z.offset(early), z.offset(wall+MsPerDay)
		if z.offset(wall-max(before, after)) == before {
			return wall - before
		}
		return wall - after
	}
	i := z.index[(early-tableStart)>>slotBits]
	for z.spans[i].wallEnd <= wall {
		i++
	}
	return wall - z.spans[i].offset
}
