package iceberg

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/prism/prism/internal/icetest"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// near returns v or a value close to it, since pruning goes wrong at the edges.
func near(r *rand.Rand, v table.Value) table.Value {
	step := int64(r.IntN(3) - 1)
	switch v.Kind() {
	case table.KindInt:
		if r.IntN(5) == 0 {
			return table.Float(v.Float() + float64(step)/2)
		}
		return table.Int(v.Int() + step)
	case table.KindFloat:
		return table.Float(math.Nextafter(v.Float(), v.Float()+float64(step)))
	case table.KindDate:
		return table.Date(v.Days() + int32(step))
	case table.KindTimestamp:
		return table.Timestamp(v.Micros() + step*[]int64{1, 3600e6, 3 * table.MicrosPerDay}[r.IntN(3)])
	case table.KindString:
		runes := []rune(v.Str())
		return table.String([]string{string(runes[:r.IntN(len(runes)+1)]), v.Str(), v.Str() + "a"}[step+1])
	default:
		return v
	}
}

func randomFilter(r *rand.Rand, rows *table.Table, depth int) source.Predicate {
	if depth > 0 && r.IntN(3) == 0 {
		p := source.Predicate{Op: source.Op(r.IntN(2)), Args: []source.Predicate{randomFilter(r, rows, depth-1), randomFilter(r, rows, depth-1)}}
		if r.IntN(3) == 0 {
			return p.Not()
		}
		return p
	}
	at := r.IntN(len(rows.Schema()))
	p := source.Predicate{Op: source.Lt + source.Op(r.IntN(6)), Column: rows.Schema()[at].Name, Null: r.IntN(4) == 0, NaN: r.IntN(4) == 0}
	for range 1 + int(p.Op/source.In)*r.IntN(3) {
		if rows.Len() > 0 {
			if v := rows.Columns()[at].ValueAt(r.IntN(rows.Len())); !v.IsNull() && v.Kind() < table.KindAny {
				p.Values = append(p.Values, near(r, v))
			}
		}
	}
	if len(p.Values) == 0 {
		p.Op = source.In + source.Op(r.IntN(2))
	}
	return p
}

// checkPruning compares pruned reads with a full read that is filtered afterwards, and returns how many files they skipped.
func checkPruning(t *testing.T, s source.Source, filters int) (pruned int) {
	t.Helper()
	all, _, err := sourcetest.ReadAll(t.Context(), s, limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range filters {
		p := randomFilter(r, all, 2)
		read := source.NewRead(s).Where(p)
		got, want := printedAll(read.Table(t.Context())), printedAll(source.NewRead(source.FromTable("all", all)).Where(p).Table(t.Context()))
		scan, err := read.Scan(t.Context())
		if got != want || err != nil {
			t.Fatalf("%v: %v\ngot  %s\nwant %s", p, err, got, want)
		}
		pruned += scan.Stats.FilesPruned
	}
	return pruned
}

type measured struct {
	N    *int64   `parquet:"n,id(1)"`
	X    *float64 `parquet:"x,id(2)"`
	Text *string  `parquet:"text,id(3)"`
	At   int64    `parquet:"at,timestamp(microsecond),id(4)"`
}

// withStats gives a file the statistics that Iceberg would, with text cut to two characters.
func withStats(rows []measured) icetest.File {
	f, n := icetest.Data("", rows), int64(len(rows))
	f.Values, f.Nulls, f.NaNs = map[int]int64{1: n, 2: n, 3: n}, map[int]int64{1: 0, 2: 0, 3: 0}, map[int]int64{2: 0}
	f.Lower, f.Upper = map[int][]byte{}, map[int][]byte{}
	bound := func(id int, typ lake.Kind, low, high []byte) {
		value := func(b []byte) table.Value { return fromBound(lake.Type{Kind: typ}, string(b)) }
		if f.Lower[id] == nil || less(value(low), value(f.Lower[id])) {
			f.Lower[id] = low
		}
		if f.Upper[id] == nil || less(value(f.Upper[id]), value(high)) {
			f.Upper[id] = high
		}
	}
	for _, row := range rows {
		if row.N == nil {
			f.Nulls[1]++
		} else {
			bound(1, lake.Int, icetest.Long(*row.N), icetest.Long(*row.N))
		}
		switch {
		case row.X == nil:
			f.Nulls[2]++
		case math.IsNaN(*row.X):
			f.NaNs[2]++
		default:
			bits := icetest.Long(int64(math.Float64bits(*row.X)))
			bound(2, lake.Float, bits, bits)
		}
		if row.Text == nil {
			f.Nulls[3]++
		} else if runes := []rune(*row.Text); len(runes) > 2 {
			bound(3, lake.String, []byte(string(runes[:2])), []byte(string([]rune{runes[0], runes[1] + 1})))
		} else {
			bound(3, lake.String, []byte(*row.Text), []byte(*row.Text))
		}
	}
	return f
}

func TestPruningLosesNoRow(t *testing.T) {
	floor := func(n, by int64) int64 { return int64(math.Floor(float64(n) / float64(by))) }
	ofN := func(f func(int64) int64) func(measured) any {
		return func(m measured) any {
			if m.N == nil {
				return nil
			}
			return f(*m.N)
		}
	}
	for _, c := range []struct {
		by object
		of func(measured) any
	}{
		{icetest.By("void", 1), func(measured) any { return nil }},
		{icetest.By("future[3]", 1), func(m measured) any { return m.At % 3 }},
		{icetest.By("identity", 1), ofN(func(n int64) int64 { return n })},
		{icetest.By("truncate[4]", 1), ofN(func(n int64) int64 { return floor(n, 4) * 4 })},
		{icetest.By("bucket[5]", 1), ofN(func(n int64) int64 { return int64(murmur3(icetest.Long(n))&math.MaxInt32) % 5 })},
		{icetest.By("truncate[2]", 3), func(m measured) any {
			if m.Text == nil {
				return nil
			}
			runes := []rune(*m.Text)
			return string(runes[:min(len(runes), 2)])
		}},
		{icetest.By("hour", 4), func(m measured) any { return floor(m.At, 3600e6) }},
		{icetest.By("day", 4), func(m measured) any { return floor(m.At, table.MicrosPerDay) }},
		{icetest.By("month", 4), func(m measured) any {
			at := table.Timestamp(m.At).Time()
			return int64((at.Year()-1970)*12 + int(at.Month()) - 1)
		}},
		{icetest.By("year", 4), func(m measured) any { return int64(table.Timestamp(m.At).Time().Year() - 1970) }},
	} {
		t.Run(c.by["transform"].(string), func(t *testing.T) {
			r := rand.New(rand.NewPCG(3, 4))
			f := newTable([]object{c.by}, icetest.Field(1, "n", "long"), icetest.Field(2, "x", "double"), icetest.Field(3, "text", "string"), icetest.Field(4, "at", "timestamptz"))
			xs := []*float64{nil, new(math.NaN()), new(math.Inf(1)), new(math.Copysign(0, -1)), new(0.0), new(-1.5), new(2.5)}
			texts := []*string{nil, new(""), new("a"), new("ab"), new("abc"), new("abz"), new("ac"), new("éü😀"), new("a\uffffb"), new("a😀")}
			for range 4 {
				var files []icetest.File
				var keys []any
				groups := map[any][]measured{}
				for range 4 {
					row := measured{X: xs[r.IntN(len(xs))], Text: texts[r.IntN(len(texts))], At: []int64{-400, -31, 0, 1, 31, 365}[r.IntN(6)]*table.MicrosPerDay - r.Int64N(2)}
					if r.IntN(5) > 0 {
						row.N = new(r.Int64N(13) - 6)
					}
					if groups[c.of(row)] = append(groups[c.of(row)], row); len(groups[c.of(row)]) == 1 {
						keys = append(keys, c.of(row))
					}
				}
				for _, key := range keys {
					files = append(files, withStats(groups[key]).In(key))
				}
				f.Commit("append", files...)
			}
			if checkPruning(t, f.source(t), 60) == 0 {
				t.Error("nothing was pruned")
			}
		})
	}
}

func TestOnlyOnePartitionIsOpened(t *testing.T) {
	for by, value := range map[string]func(string) any{
		"identity":   func(city string) any { return city },
		"bucket[64]": func(city string) any { return int64(murmur3([]byte(city))&math.MaxInt32) % 64 },
	} {
		f := newSales(icetest.By(by, 2))
		f.Commit("append", sales("a", "a", 1).In(value("a")), sales("b", "b", 2).In(value("b")))
		f.Commit("append", sales("c", "c", 3).In(value("c")))
		s := f.source(t)
		f.store.Opened()
		got := printedAll(source.NewRead(s).Where(source.Compare("city", source.In, table.String("b"))).Table(t.Context()))
		if opened := fmt.Sprint(f.store.Opened()); got != "2,b" || opened != "map[t/data/b:1 t/metadata/data-1.avro:1 t/metadata/snap-2.avro:1]" {
			t.Errorf("%s: got %s from %s", by, got, opened)
		}
	}
}

// The hashes are the examples in the specification.
func TestBucketHashes(t *testing.T) {
	for _, c := range []struct {
		kind  lake.Kind
		value table.Value
		hash  int32
	}{
		{lake.Int, table.Int(34), 2017239379},
		{lake.Decimal, lake.DecimalOf(big.NewInt(1420)), -500754589},
		{lake.Date, table.Int(17486), -653330422},
		{lake.String, table.String("iceberg"), 1210000089},
		{lake.UUID, onlyMatch(lake.Type{Kind: lake.UUID}, table.String(strings.ToUpper("f79c3e09-677c-4bbd-a479-3f349cb785e7"))), 1488055340},
	} {
		if got, _ := (transform{"bucket", 1 << 31}).bucket(lake.Type{Kind: c.kind}, c.value); got != int64(c.hash&math.MaxInt32) {
			t.Errorf("%v: got %d", c.value, got)
		}
	}
}
