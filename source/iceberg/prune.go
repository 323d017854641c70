package iceberg

import (
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// pruner rules out manifests and files. It turns partitions and statistics
// into bounds on the columns, and leaves the comparing to the predicate.
type pruner struct {
	table  *pinned
	where  source.Predicate
	fields map[string]lake.Field
}

// partitionRange is what is known of one partition field in some files, in exact form.
type partitionRange struct {
	low, high              table.Value // null if not known
	noNull, noNaN, noValue bool
}

func newPruner(t *pinned, where source.Predicate) *pruner {
	p := &pruner{table: t, where: where, fields: map[string]lake.Field{}}
	for _, f := range t.schema.columns {
		if f.Type.Kind > lake.Null && f.Type.Kind < lake.Struct {
			p.fields[f.Name] = f
		}
	}
	return p
}

// keepsManifest serves for delete manifests too: their files apply to the same partition, or have none.
func (p *pruner) keepsManifest(ref manifestRef) bool {
	spec := p.table.spec(ref.spec)
	if p.where.IsTrue() || spec == nil || len(ref.summaries) != len(spec.Fields) {
		return true
	}
	return p.mayMatch(spec, nil, func(i int, typ lake.Type) partitionRange {
		summary := ref.summaries[i]
		isFalse := func(name string) bool { v := summary.Get(name); return !v.IsNull() && !v.Bool() }
		r := partitionRange{noNull: isFalse("contains_null"), noNaN: isFalse("contains_nan")}
		if low, high := summary.Get("lower_bound"), summary.Get("upper_bound"); !low.IsNull() && !high.IsNull() {
			r.low, r.high = fromBound(typ, low.Str()), fromBound(typ, high.Str())
		}
		return r
	})
}

func (p *pruner) keepsFile(f file) bool {
	return p.where.IsTrue() || p.mayMatch(f.spec, f.entry, func(i int, typ lake.Type) partitionRange {
		v := fromAvro(typ, f.partition[i])
		b := source.Exactly(v)
		return partitionRange{v, v, b.NoNull, b.NoNaN, b.NoValue}
	})
}

func (p *pruner) mayMatch(spec *partitionSpec, e *entry, partition func(i int, typ lake.Type) partitionRange) bool {
	where := p.where
	for i, field := range spec.Fields {
		if field.Transform.name == "bucket" && field.Transform.n > 0 {
			where = p.inBuckets(where, field, partition(i, lake.Type{Kind: lake.Int}))
		}
	}
	return where.MayMatch(func(name string) (b source.Bounds) {
		f, ok := p.fields[name]
		if !ok {
			return b
		}
		if b.NoNaN = f.Type.Kind != lake.Float; e != nil {
			b = narrowed(b, e.statsOf(f.ID).bounds(f.Type))
		}
		for i, field := range spec.Fields {
			if field.Source == f.ID && field.Transform.keepsNull() {
				r := partition(i, field.Transform.result(f.Type))
				known := source.Bounds{NoNull: r.noNull, NoNaN: r.noNaN, NoValue: r.noValue}
				known.Min, known.Max = field.Transform.span(f.Type, r.low, r.high)
				b = narrowed(b, known)
			}
		}
		return b
	})
}

// inBuckets takes out of each In test on the field's column the values that hash to other buckets.
func (p *pruner) inBuckets(where source.Predicate, field partitionField, r partitionRange) source.Predicate {
	if f, ok := p.fields[where.Column]; ok && where.Op == source.In && f.ID == field.Source && !r.low.IsNull() && !r.high.IsNull() {
		where.Values = slices.DeleteFunc(slices.Clone(where.Values), func(v table.Value) bool {
			if v = onlyMatch(f.Type, v); v.IsNull() {
				return false
			}
			n, ok := field.Transform.bucket(f.Type, v)
			return ok && (n < r.low.Int() || n > r.high.Int())
		})
	}
	where.Args = slices.Clone(where.Args)
	for i, arg := range where.Args {
		where.Args[i] = p.inBuckets(arg, field, r)
	}
	return where
}

// onlyMatch returns the one exact value that can equal a constant, or null if there may be others.
// There are for a timestamp, which expressions see in whole milliseconds.
func onlyMatch(t lake.Type, v table.Value) table.Value {
	const exactDigits = 1e15
	switch k := t.Kind; {
	case k == lake.Int && v.IsNumber() && math.Abs(v.Float()) < 1<<53:
		return table.Int(v.Int())
	case k == lake.Decimal && v.IsNumber() && math.Abs(v.Float())*math.Pow10(t.Scale) < exactDigits:
		return lake.DecimalOf(big.NewInt(int64(math.Round(v.Float() * math.Pow10(t.Scale)))))
	case k == lake.Date && v.Kind() == table.KindDate:
		return table.Int(int64(v.Days()))
	case k == lake.String && v.Kind() == table.KindString:
		// Text that is not UTF-8 is read as hex, so such a constant stands for two values.
		if raw, err := hex.DecodeString(v.Str()); err != nil || utf8.Valid(raw) {
			return v
		}
	case k == lake.UUID && v.Kind() == table.KindString:
		if exact, err := fromJSON(t, []byte(strconv.Quote(v.Str()))); err == nil {
			return exact
		}
	}
	return table.Null()
}

func (s *stats) bounds(t lake.Type) (b source.Bounds) {
	if s == nil {
		return b
	}
	b.NoNull, b.NoNaN = s.nulls == 0, s.nans == 0
	b.NoValue = s.values > 0 && s.nulls >= 0 && s.nulls+max(s.nans, 0) == s.values && !s.hasLower
	if s.hasLower && s.hasUpper {
		b.Min, b.Max = chartBounds(t, fromBound(t, s.lower), fromBound(t, s.upper))
	}
	// Bounds on bytes are cut short, and Java has compared UUIDs as signed.
	if t.Kind == lake.Binary || t.Kind == lake.UUID {
		b.Min, b.Max = table.Null(), table.Null()
	}
	return b
}

// chartBounds returns exact bounds in chart form, or nulls where that form has another order or they cannot be trusted.
func chartBounds(t lake.Type, low, high table.Value) (least, most table.Value) {
	switch k := t.Kind; {
	case low.IsNull() || high.IsNull() || less(high, low):
	case k == lake.Float && (math.IsNaN(low.Float()) || math.IsNaN(high.Float())):
	case k == lake.String && (!utf8.ValidString(low.Str()) || !utf8.ValidString(high.Str())):
	case (k == lake.Time || k == lake.Binary || k == lake.UUID) && !low.Equal(high):
	default:
		return t.Chart(low), t.Chart(high)
	}
	return table.Null(), table.Null()
}

// less orders two values of one kind, and is false if either is null.
func less(a, b table.Value) bool {
	switch k := a.Kind(); {
	case k != b.Kind():
		return false
	case k == table.KindInt:
		return a.Int() < b.Int()
	case k == table.KindFloat:
		return a.Float() < b.Float()
	case k.IsTime():
		return a.Micros() < b.Micros()
	}
	return a.Str() < b.Str() || !a.Bool() && b.Bool()
}

// narrowed returns what is known from both bounds.
func narrowed(a, b source.Bounds) source.Bounds {
	if a.Min.IsNull() || less(a.Min, b.Min) {
		a.Min = b.Min
	}
	if a.Max.IsNull() || less(b.Max, a.Max) {
		a.Max = b.Max
	}
	a.NoNull, a.NoNaN, a.NoValue = a.NoNull || b.NoNull, a.NoNaN || b.NoNaN, a.NoValue || b.NoValue
	return a
}
