package parquet

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/prism/prism/internal/allocs"
	"github.com/prism/prism/internal/pqscan"
	"github.com/prism/prism/internal/rawvalue"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func write[T any](tb testing.TB, rows []T, options ...pq.WriterOption) []byte {
	var out bytes.Buffer
	if err := pq.Write(&out, rows, options...); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

func openBytes(data []byte) (source.Source, error) {
	f := source.BytesFile(source.FileInfo{Name: "t.parquet"}, data)
	return open(context.Background(), f, source.Options{Limits: limits.Limits{Memory: 64 << 20}})
}

func scanOf(tb testing.TB, data []byte, req source.Request) *source.Scan {
	s, err := openBytes(data)
	if err != nil {
		tb.Fatal(err)
	}
	scan, err := s.Scan(tb.Context(), req)
	if err != nil {
		tb.Fatal(err)
	}
	return scan
}

type encoded struct {
	Plain  *float64 `parquet:"plain,plain"`
	Coded  *string  `parquet:"coded,dict"`
	Lookup *int32   `parquet:"lookup,dict"`
	Delta  int64    `parquet:"delta,delta"`
	Prefix string   `parquet:"prefix,delta"`
	Text   *string  `parquet:"text"`
	Split  float32  `parquet:"split,split"`
	Flag   *bool    `parquet:"flag"`
	List   []int32  `parquet:"list,list"`
}

func encodedRows(n int) (rows []encoded, want string) {
	lines := []string{"plain:float|coded:string|lookup:int|delta:int|prefix:string|text:string|split:float|flag:bool|list:any"}
	for i := range n {
		row := encoded{Delta: int64(i*i - 50), Prefix: fmt.Sprint("key-", i), Split: float32(i) / 4, List: []int32{1, 2, 3}[:i%4]}
		list := []string{"[]", "[1]", "[1,2]", "[1,2,3]"}[i%4]
		line := fmt.Sprintf("null|null|null|%d|%s|null|%v|null|%s", row.Delta, row.Prefix, row.Split, list)
		if i%7 != 0 && (i < 300 || i > 600) {
			row.Plain, row.Coded, row.Lookup = new(float64(i)/2), new(fmt.Sprint("c", i%5)), new(int32(-i%11))
			row.Text, row.Flag = new(fmt.Sprint("é", i)), new(i%3 == 0)
			line = fmt.Sprintf("%v|%s|%d|%d|%s|%s|%v|%t|%s", *row.Plain, *row.Coded, *row.Lookup, row.Delta, row.Prefix, *row.Text, row.Split, *row.Flag, list)
		}
		rows, lines = append(rows, row), append(lines, line)
	}
	return rows, strings.Join(lines, "\n")
}

func TestCodecsAndEncodings(t *testing.T) {
	rows, want := encodedRows(2000)
	for _, codec := range []compress.Codec{&pq.Uncompressed, &pq.Snappy, &pq.Gzip, &pq.Zstd, &pq.Brotli, &pq.Lz4Raw} {
		for version := 1; version <= 2; version++ {
			data := write(t, rows, pq.Compression(codec), pq.DataPageVersion(version), pq.PageBufferSize(1000), pq.MaxRowsPerRowGroup(900))
			if got, message := sourcetest.Print(openBytes(data)); got != want {
				t.Errorf("%s, version %d: got %.300s %s", codec, version, got, message)
			}
		}
	}
}

func TestLogicalTypes(t *testing.T) {
	type point struct {
		X    *int32   `parquet:"x"`
		Tags []string `parquet:"tags"`
	}
	type row struct {
		Date    int32            `parquet:"date,date"`
		Millis  int64            `parquet:"millis,timestamp(millisecond)"`
		Nanos   int64            `parquet:"nanos,timestamp(nanosecond:local)"`
		Int96   deprecated.Int96 `parquet:"int96"`
		Clock   int64            `parquet:"clock,time(microsecond)"`
		Cents   int32            `parquet:"cents,decimal(2:9)"`
		Wide    [16]byte         `parquet:"wide,decimal(3:38)"`
		Uint    uint32           `parquet:"uint"`
		UUID    [16]byte         `parquet:"uuid,uuid"`
		Raw     []byte           `parquet:"raw"`
		Map     map[string]int32 `parquet:"map"`
		Structs []point          `parquet:"structs,list"`
		Absent  *point           `parquet:"absent"`
	}
	data := write(t, []row{{
		-1, 1500, -1, deprecated.Int96{1000, 0, 2440589}, 3_600_000_500, -1999, [16]byte(bytes.Repeat([]byte{0xff}, 16)), math.MaxUint32,
		[16]byte{0: 0xab, 15: 1}, []byte{0xff, 0}, map[string]int32{"k": 1}, []point{{new(int32(1)), []string{"a", "b"}}, {}}, nil,
	}})
	want := "-12-31|1970-01-01T00:00:01.5Z|1969-12-31T23:59:59.999999|1970-01-02T00:00:00.000001Z|01:00:00.0005|-19.99|-0.001|4294967295|" +
		`ab000000-0000-0000-0000-000000000001|ff00|{"k":1}|[{"x":1,"tags":["a","b"]},{"x":null,"tags":[]}]|null`
	if got, message := sourcetest.Print(openBytes(data)); !strings.HasSuffix(got, "\n1969"+want) {
		t.Errorf("got %s %s", got, message)
	}
	if got := []float64{rawvalue.Float16(0x3c00), rawvalue.Float16(0x0001), rawvalue.Float16(0xfc00)}; !slices.Equal(got, []float64{1, 0x1p-24, math.Inf(-1)}) {
		t.Errorf("half precision: got %v", got)
	}
}

func TestLargeUnsignedKeepsItsDigits(t *testing.T) {
	scan := scanOf(t, write(t, []struct{ N *uint64 }{{nil}, {new(uint64(math.MaxUint64))}}), source.Request{Columns: []string{"N"}})
	got := ""
	err := scan.Splits[0](t.Context(), func(b *source.Batch) error {
		got = fmt.Sprint(b.Columns[0].ValueAt(0), b.Columns[0].ValueAt(1))
		return nil
	})
	if err != nil || got != "null 18446744073709551615" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestPruning(t *testing.T) {
	type row struct {
		X *float64 `parquet:"x"`
		S string   `parquet:"s"`
		U uint32   `parquet:"u"`
	}
	data := write(t, []row{
		{new(1.0), "a", 1}, {new(2.0), "b", 2},
		{nil, "c", 3}, {new(9.0), "é", math.MaxUint32},
		{nil, "x", 0}, {nil, "y", 0},
	}, pq.MaxRowsPerRowGroup(2))
	test := func(column string, op source.Op, v table.Value, null, nan bool) source.Predicate {
		return source.Predicate{Op: op, Column: column, Values: []table.Value{v}, Null: null, NaN: nan}
	}
	for _, c := range []struct {
		where source.Predicate
		want  []int64 // the first row of each group that is read
	}{
		{test("x", source.Gt, table.Int(5), false, false), []int64{2}},
		{test("x", source.Lt, table.Int(0), true, false), []int64{2, 4}},
		{test("x", source.Gt, table.Int(50), false, true), []int64{0, 2, 4}},
		{test("s", source.In, table.String("x"), false, false), []int64{2, 4}},
		{test("u", source.Gt, table.Int(1<<31), false, false), []int64{2}},
		{test("other", source.In, table.Int(1), false, false), []int64{0, 2, 4}},
	} {
		scan := scanOf(t, data, source.Request{Where: c.where})
		var got []int64
		for _, split := range scan.Splits {
			if err := split(t.Context(), func(b *source.Batch) error { got = append(got, b.Offset); return nil }); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(got, c.want) || scan.Stats.RowGroupsPruned != 3-len(c.want) || scan.Stats.BytesRead.Load() != 0 {
			t.Errorf("%v: read from %v, want %v", c.where, got, c.want)
		}
	}
}

type counter struct {
	N    int64 `parquet:"n,delta"`
	Tens int32 `parquet:"tens,dict,optional"`
}

func TestWhatIsReadOtherwiseThanItIsStoredIsNotPruned(t *testing.T) {
	type row struct {
		Name   string `parquet:"name"`
		Millis int64  `parquet:"millis,timestamp(millisecond)"`
		Micros int64  `parquet:"micros,timestamp(microsecond)"`
		Day    int32  `parquet:"day,date"`
	}
	data := write(t, []row{{"Anna", 1, 1, 1}, {"M\xfcller", 2, 2, 2}, {"Otto", math.MaxInt64, math.MaxInt64, math.MaxInt32}})
	for _, p := range []source.Predicate{
		source.Compare("name", source.In, table.String("4dfc6c6c6572")), source.Compare("name", source.Lt, table.String("A")),
		source.IsNull("millis"), source.IsNull("micros"), source.IsNull("day"),
	} {
		if scan := scanOf(t, data, source.Request{Where: p}); scan.Stats.RowGroupsPruned != 0 {
			t.Errorf("%v skipped a row that passes", p)
		}
	}
}

func counters(tb testing.TB, n int) []byte {
	rows := make([]counter, n)
	for i := range rows {
		rows[i] = counter{int64(i), int32(i % 10)} // a zero is written as null
	}
	return write(tb, rows)
}

func TestLongRowGroupIsDivided(t *testing.T) {
	const n = 2*pqscan.SplitRows + 1001
	scan := scanOf(t, counters(t, n), source.Request{Columns: []string{"n", "tens"}})
	rows := 0
	for _, split := range slices.Backward(scan.Splits) {
		if err := split(t.Context(), func(b *source.Batch) error {
			tens := b.Columns[1].(*table.IntColumn)
			for i, v := range b.Columns[0].(*table.IntColumn).Values {
				if v != b.Offset+int64(i) || tens.IsNull(i) != (v%10 == 0) || (v%10 != 0 && tens.Values[i] != v%10) {
					return fmt.Errorf("row %d holds %d and %v", b.Offset+int64(i), v, tens.ValueAt(i))
				}
			}
			rows += b.Rows
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
	if len(scan.Splits) != 2 || rows != n {
		t.Errorf("got %d rows in %d splits", rows, len(scan.Splits))
	}
}

func TestDamageIsADiagnostic(t *testing.T) {
	rows, _ := encodedRows(20)
	data, refused := write(t, rows, pq.Compression(&pq.Snappy)), 0
	for i := range data {
		damaged := slices.Clone(data)
		damaged[i] ^= []byte{0xff, 0x01, 0x80}[i%3]
		if got, message := sourcetest.Print(openBytes(damaged)); got == "" {
			if refused++; !strings.Contains(message, "PRISM_") {
				t.Fatalf("byte %d: got %s", i, message)
			}
		}
	}
	if _, message := sourcetest.Print(openBytes(data[:len(data)-9])); refused < len(data)/4 || !strings.Contains(message, `"t.parquet"`) {
		t.Errorf("%d of %d were refused, and a file cut short gave %s", refused, len(data), message)
	}
}

func scanning(tb testing.TB) allocs.Case {
	scan := scanOf(tb, counters(tb, pqscan.SplitRows), source.Request{Columns: []string{"n", "tens"}})
	return allocs.Case{Name: "split", Most: 600, Run: func(tb testing.TB) {
		if err := scan.Splits[0](tb.Context(), func(*source.Batch) error { return nil }); err != nil {
			tb.Fatal(err)
		}
	}}
}

func BenchmarkScan(b *testing.B) { allocs.Bench(b, scanning(b)) }

func TestScanAllocations(t *testing.T) { allocs.Hold(t, scanning(t)) }
