package scale

import (
	"math"

	"github.com/prism/prism/internal/color"
	"github.com/prism/prism/internal/huge"
	"github.com/prism/prism/table"
)

func (s *scale) MapNumbers(c table.Column) []float64 {
	p := s.pieces
	if p == nil || p.numbers == nil {
		return mapColumn(s, c, func(v table.Value) float64 { return number(v, s.zone) })
	}
	xs := s.readColumn(c)
	length := p.knots[1] - p.knots[0]
	if s.warp.kind != warpNone || len(p.knots) > 2 || p.round || length == 0 {
		for i, x := range xs {
			xs[i] = p.number(s.warp.apply(p.limit(x)))
		}
		return xs
	}
	// Nearly every position takes this path, which is the one above without its calls.
	origin, a, b := p.knots[0], p.numbers[0], p.numbers[1]
	for i, x := range xs {
		xs[i] = lerp(a, b, (p.limit(x)-origin)/length)
	}
	return xs
}

func (s *scale) MapStrings(c table.Column) []string {
	return mapColumn(s, c, func(v table.Value) string {
		if v.IsNull() {
			return ""
		}
		return v.String()
	})
}

func (s *scale) MapValues(c table.Column) []table.Value {
	return mapColumn(s, c, func(v table.Value) table.Value { return v })
}

// mapColumn maps every row, and calls convert once for each distinct result where it can.
func mapColumn[T any](s *scale, c table.Column, convert func(table.Value) T) []T {
	c = table.Concrete(c)
	out := huge.Make[T](c.Len())
	undefined := convert(table.Undefined())
	switch {
	case s.keys != nil || s.typ.Discretizing():
		// The slot before the first is for rows that the scale does not map.
		results := make([]T, 1+max(len(s.cuts)+1, s.keyCount()))
		for i := range results {
			results[i] = convert(s.output(i - 1))
		}
		if s.keys != nil {
			eachRow(c, out, func(v table.Value) T { return results[1+s.keys.find(v)] })
			break
		}
		for i, x := range s.readColumn(c) {
			out[i] = results[1+s.class(x)]
		}
	case s.shade != nil || s.pieces != nil && s.pieces.ramp != nil:
		// However many rows there are, a ramp holds only some hundreds of opaque colours.
		printed := map[uint32]T{}
		for i, x := range s.readColumn(c) {
			if math.IsNaN(x) {
				out[i] = undefined
				continue
			}
			shown := s.color(x)
			r, g, b, opacity := shown.Bytes()
			key := uint32(r)<<16 | uint32(g)<<8 | uint32(b)
			result, ok := printed[key]
			if !ok || opacity != 1 {
				if result = convert(table.String(shown.String())); opacity == 1 {
					printed[key] = result
				}
			}
			out[i] = result
		}
	default:
		for i, x := range s.readColumn(c) {
			out[i] = convert(s.mapNumber(x))
		}
	}
	return out
}

func (s *scale) keyCount() int {
	if s.keys == nil {
		return 0
	}
	return len(s.domain)
}

// color maps x through a continuous scale of colours.
func (s *scale) color(x float64) color.RGB {
	if s.shade != nil {
		return s.shade.color(s.warp.apply(x))
	}
	return s.pieces.ramp.Between(s.pieces.locate(s.warp.apply(s.pieces.limit(x))))
}

// eachRow sets out to f of each row, calling f once an entry if the column has
// a dictionary that is no longer than itself.
func eachRow[T any](c table.Column, out []T, f func(table.Value) T) {
	text, ok := c.(*table.StringColumn)
	if !ok || text.Codes == nil || len(text.Values) > len(text.Codes) {
		for i := range out {
			out[i] = f(c.ValueAt(i))
		}
		return
	}
	entries := make([]T, len(text.Values))
	for i, entry := range text.Values {
		entries[i] = f(table.String(entry))
	}
	for i, code := range text.Codes {
		out[i] = entries[code]
	}
	for i := range text.Nulls.All {
		out[i] = f(c.ValueAt(i))
	}
}

// readColumn returns the rows as numbers, with NaN for nulls, in a new slice.
func (s *scale) readColumn(c table.Column) []float64 {
	xs := huge.Make[float64](c.Len())
	switch c := c.(type) {
	case *table.FloatColumn:
		copy(xs, c.Values)
	case *table.IntColumn:
		for i, n := range c.Values {
			xs[i] = float64(n)
		}
	case *table.DateColumn:
		for i, days := range c.Values {
			xs[i] = dateMillis(days, s.zone)
		}
	case *table.TimestampColumn:
		for i, micros := range c.Values {
			xs[i] = timestampMillis(micros, c.Wall, s.zone)
		}
	default:
		eachRow(c, xs, func(v table.Value) float64 { return number(v, s.zone) })
		return xs
	}
	for i := range table.Nulls(c).All {
		xs[i] = math.NaN()
	}
	return xs
}
