// Package numeric reads values and columns as numbers, the way Vega's transforms do.
//
// Times become milliseconds since 1970. A calendar day, like a wall-clock
// time, is placed in the zone that the caller gives; a nil zone is UTC.
package numeric

import (
	"iter"
	"math"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/huge"
	"github.com/prism/prism/table"
)

// Missing reports whether v is null, undefined or the empty string.
func Missing(v table.Value) bool {
	return v.IsNull() || v.Kind() == table.KindString && v.Str() == ""
}

// Of returns v as a number, or NaN if it is [Missing] or does not convert.
func Of(v table.Value, z *calendar.Zone) float64 {
	switch v.Kind() {
	case table.KindInt, table.KindFloat:
		return v.Float()
	case table.KindBool:
		if v.Bool() {
			return 1
		}
		return 0
	case table.KindString:
		if v.Str() != "" {
			return format.ToNumber(v.Str())
		}
	case table.KindDate:
		return float64(z.Instant(int64(v.Days()) * calendar.MsPerDay))
	case table.KindTimestamp:
		if v.IsWall() {
			return float64(z.Instant(millis(v.Micros())))
		}
		return float64(millis(v.Micros()))
	case table.KindList:
		if v.Len() == 1 {
			return Of(v.Index(0), z)
		}
	default:
	}
	return math.NaN()
}

// millis rounds down, so that a time before 1970 stays in its own second.
func millis(micros int64) int64 {
	ms := micros / 1000
	if micros%1000 < 0 {
		ms--
	}
	return ms
}

// InstantMicros places a wall-clock time in a zone. Both are in microseconds.
func InstantMicros(wall int64, z *calendar.Zone) int64 {
	ms := millis(wall)
	return wall + (z.Instant(ms)-ms)*1000
}

// Floats returns [Of] for every row. The result may be the column's own
// slice, so the caller must not change it.
func Floats(c table.Column, z *calendar.Zone) []float64 {
	var r Reader
	return r.Floats(c, z)
}

// Runs yields what [Floats] returns, a run of rows at a time with the first one's number, and so never holds it all.
func Runs(c table.Column, z *calendar.Zone) iter.Seq2[int, []float64] {
	const rows = 8192
	return func(yield func(int, []float64) bool) {
		var r Reader
		for from := 0; from < c.Len() && yield(from, r.Floats(table.Slice(c, from, min(from+rows, c.Len())), z)); {
			from += rows
		}
	}
}

// Reader converts one column after another into a buffer that it reuses.
type Reader struct{ buf []float64 }

// Floats is the package's [Floats]. The result is valid until the next call.
func (r *Reader) Floats(c table.Column, z *calendar.Zone) []float64 {
	if f, ok := c.(*table.FloatColumn); ok && len(f.Nulls) == 0 {
		return f.Values
	}
	r.buf = huge.Resize(r.buf[:0], c.Len())
	out := r.buf
	switch c := c.(type) {
	case *table.FloatColumn:
		copy(out, c.Values)
	case *table.IntColumn:
		for i, v := range c.Values[:len(out)] {
			out[i] = float64(v)
		}
	case *table.TimestampColumn:
		if c.Wall && z != nil {
			return convertEach(out, c, z)
		}
		for i, v := range c.Values[:len(out)] {
			out[i] = float64(millis(v))
		}
	default:
		return convertEach(out, c, z)
	}
	for i := range table.Nulls(c).All {
		out[i] = math.NaN()
	}
	return out
}

func convertEach(out []float64, c table.Column, z *calendar.Zone) []float64 {
	for i := range out {
		out[i] = Of(c.ValueAt(i), z)
	}
	return out
}

// Textual reports whether c may hold values that are present but are not
// numbers. In any other column, a row that converts to NaN is null or NaN.
func Textual(c table.Column) bool {
	return c.Kind() == table.KindString || c.Kind() == table.KindAny
}
