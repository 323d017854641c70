package columnar

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// longestBound is the most bytes of text kept as a bound.
const longestBound = 256

// Range summarises a column of some rows.
type Range struct {
	Min, Max Cell
	Bounded  bool // Min and Max enclose every value but NaN
	Nulls    int64
}

// Compare orders two cells of a type.
func Compare(t stored.Type, a, b Cell) int {
	if IsFloat(t) {
		return cmp.Compare(a.Float(), b.Float())
	}
	return cmp.Or(cmp.Compare(a.Number, b.Number), strings.Compare(a.Bytes, b.Bytes))
}

// Include widens the range to hold a value.
func (r *Range) Include(t stored.Type, c Cell) {
	if IsFloat(t) && math.IsNaN(c.Float()) {
		return
	}
	if !r.Bounded || Compare(t, c, r.Min) < 0 {
		r.Min = c
	}
	if !r.Bounded || Compare(t, c, r.Max) > 0 {
		r.Max = c
	}
	r.Bounded = true
}

// Merge widens the range to hold another.
func (r *Range) Merge(t stored.Type, other Range) {
	if r.Nulls += other.Nulls; other.Bounded {
		r.Include(t, other.Min)
		r.Include(t, other.Max)
	}
}

// Stats returns the range as a manifest keeps it.
func (r Range) Stats(t stored.Type) stored.Stats {
	s := stored.Stats{Nulls: &r.Nulls}
	if r.Bounded {
		s.Min, s.Max = boundJSON(t, r.Min), boundJSON(t, r.Max)
	}
	return s
}

func boundJSON(t stored.Type, c Cell) (text json.RawMessage) {
	switch {
	case t == stored.String || t == stored.CIDR:
		if len(c.Bytes) <= longestBound && utf8.ValidString(c.Bytes) {
			text, _ = json.Marshal(c.Bytes)
		}
	case IsFloat(t):
		text, _ = json.Marshal(c.Float()) // nothing, for an infinity
	case !IsBytes(t) && t != stored.Bool:
		text = strconv.AppendInt(nil, c.Number, 10)
	}
	return text
}

// Bound reads a bound from a manifest, and reports false if there is none to
// trust. Outwards is -1 to make sure of a minimum, 1 of a maximum, and 0 to take it as written.
func Bound(t stored.Type, text json.RawMessage, outwards int64) (Cell, bool) {
	if t == stored.String || t == stored.CIDR {
		var s *string
		if json.Unmarshal(text, &s) != nil || s == nil || strings.ContainsRune(*s, utf8.RuneError) {
			return Cell{}, false
		}
		return Cell{Bytes: *s}, true
	}
	f, err := strconv.ParseFloat(string(text), 64)
	switch {
	case err != nil || IsBytes(t) || t == stored.Bool:
		return Cell{}, false
	case t == stored.Float32:
		return floatCell(float64(float32(f))), true
	case t == stored.Float64:
		return floatCell(f), true
	case math.Abs(f) < 1<<53:
		return Cell{Number: int64(f)}, f == math.Trunc(f)
	case outwards == 0:
		n, err := strconv.ParseInt(string(text), 10, 64)
		return Cell{Number: n}, err == nil
	}
	// Another writer may have passed the integer through a float.
	f = math.Nextafter(f, math.Inf(int(outwards)))
	return Cell{Number: int64(f)}, math.Abs(f) < 1<<63
}

// Bounds returns what a manifest proves about a column of a file, as a chart sees it.
func Bounds(columns []stored.Column, c *stored.Column, f *stored.File) (b source.Bounds) {
	s, ok := StatsOf(columns, c, f)
	if !ok {
		return b
	}
	b.NoNaN = !IsFloat(c.Type)
	if s.Nulls != nil {
		b.NoNull, b.NoValue = *s.Nulls == 0 && (s.Min != nil || s.Max != nil), *s.Nulls == f.Rows && s.Min == nil && s.Max == nil
	}
	if IsBare(c) { // its text is in another order
		return b
	}
	value := func(text json.RawMessage, outwards int64) table.Value {
		if cell, ok := Bound(c.Type, text, outwards); ok {
			return Value(c, cell)
		}
		return table.Null()
	}
	b.Min, b.Max = value(s.Min, -1), value(s.Max, 1)
	return b
}

// StatsOf returns a column's statistics, unless they may be those of a nested leaf with the same name.
func StatsOf(columns []stored.Column, c *stored.Column, f *stored.File) (stored.Stats, bool) {
	var hides func(outer stored.Column) bool
	hides = func(outer stored.Column) bool {
		return slices.ContainsFunc(outer.Parts(), func(part stored.Column) bool { return part.Name == c.Name || hides(part) })
	}
	s, ok := f.Stats[c.Name]
	return s, ok && !c.IsNested() && !slices.ContainsFunc(columns, hides)
}

// FooterRange returns what some row groups of a Parquet source say of a column
// that is not nested, and false unless every one says all of it.
func (s *Schema) FooterRange(src source.Source, column int, groups []pqfile.RowGroup) (r Range, ok bool) {
	bound, t := s.bindings(src, column), s.Columns[column].Type
	if bound == nil || s.Columns[column].IsNested() {
		return r, false
	}
	b, file := bound[0], Physical(src)
	for i := range groups {
		if groups[i].Rows == 0 {
			continue
		}
		chunk := &groups[i].Chunks[b.from.First]
		nulls := chunk.Meta.Statistics.Nulls
		if r.Nulls += nulls.V; nulls.Valid && nulls.V == groups[i].Rows {
			continue
		}
		ends := file.Range(chunk, b.from, !IsBytes(t) && !b.have.unsigned)
		if ends == nil || !nulls.Valid && b.from.Def > 0 {
			return r, false
		}
		var e entries
		if b.convert(&e, ends) == unfit {
			return r, false
		}
		var low, high Cell
		if IsBytes(t) {
			low.Bytes, high.Bytes = e.bytes[0], e.bytes[1]
		} else {
			low.Number, high.Number = e.numbers[0], e.numbers[1]
		}
		if Compare(t, low, high) > 0 || IsFloat(t) && math.IsNaN(low.Float()) {
			return r, false
		}
		r.Include(t, low)
		r.Include(t, high)
	}
	return r, true
}
