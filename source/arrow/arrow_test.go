package arrow

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"go.uber.org/goleak"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
	"github.com/prism/prism/source/parquet"
	"github.com/prism/prism/table"
)

var through = opener.Opener{Formats: []source.Format{Format(), parquet.Format(), csv.Format()}}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fixture(name string) []byte { return must(os.ReadFile("testdata/" + name)) }

func openBytes(name string, data []byte, lim limits.Limits) (source.Source, error) {
	return through.OpenFile(context.Background(), source.BytesFile(source.FileInfo{Name: name}, data), source.Options{Limits: lim})
}

func load(name string) *table.Table {
	t, _, err := sourcetest.ReadAll(context.Background(), must(openBytes(name, fixture(name), limits.Limits{})), limits.Limits{})
	return must(t, err)
}

func same(t *testing.T, got, want *table.Table) {
	t.Helper()
	if !slices.Equal(got.Schema(), want.Schema()) || got.Len() != want.Len() {
		t.Fatalf("got %d rows of %v, want %d of %v", got.Len(), got.Schema(), want.Len(), want.Schema())
	}
	for i, f := range want.Schema() {
		for row := range want.Len() {
			if g, w := got.Columns()[i].ValueAt(row), want.Columns()[i].ValueAt(row); g.String() != w.String() || g.Kind() != w.Kind() {
				t.Errorf("row %d of %s is %v, want %v", row, f.Name, g, w)
			}
		}
	}
}

func TestArrowReadsAsParquetDoes(t *testing.T) {
	want := load("common.parquet")
	same(t, load("common.arrow"), want)
	same(t, load("common.arrows"), want)
}

func TestFiles(t *testing.T) {
	stream := fixture("changing.arrows")
	for _, c := range []struct {
		name          string
		data          []byte
		rows, message string
	}{
		{"only.arrows", fixture("only.arrows"), "null:any|view:string|d32:float|runs:string|fixed:any|views:any|dense:any|sparse:any\n" +
			"null|more than twelve bytes|1.5|a|[1,2]|[1]|1|1\nnull|null|null|a|null|null|u|v\nnull|s|-2|null|[3,4]|[2,3]|2|null", ""},
		{"no extension", stream, "k:string\na\nb\na\nc\nnull", ""},
		{"no end mark", stream[:len(stream)-8], "k:string\na\nb\na\nc\nnull", ""},
		{"pandas.csv", fixture("pandas.feather"), "city:string|day:timestamp|n:float\nOslo|2026-01-02T00:00:00|1.5\nRome|null|null", ""},
		{"cut stream", stream[:len(stream)-12], "", `"cut stream" as Arrow: it ends too soon`},
		{"cut file", fixture("common.arrow")[:5000], "", "it ends too soon"},
		{"two streams", slices.Concat(stream, stream), "", "more after the end"},
		{"old", []byte("FEA1\x00\x00\x00\x00FEA1"), "", "version 1 of Feather"},
		{"text.arrow", []byte("a,b\n1,2\n3,4\n"), "", "as Arrow"},
	} {
		if rows, message := sourcetest.Print(openBytes(c.name, c.data, limits.Limits{})); rows != c.rows || !sourcetest.Mentions(message, c.message) {
			t.Errorf("%s: got %q and %q, want %q and %q", c.name, rows, message, c.rows, c.message)
		}
	}
}

// readsOrRefuses fails unless the data gives rows or a diagnostic.
func readsOrRefuses(t *testing.T, data []byte) {
	s, err := openBytes("f.arrow", data, limits.Limits{Memory: 8 << 20})
	if err == nil {
		_, _, err = sourcetest.ReadAll(t.Context(), s, limits.Limits{Rows: 1000})
	}
	if d := (diag.Diagnostic{}); err != nil && !errors.As(err, &d) {
		t.Fatalf("%v is not a diagnostic", err)
	}
}

func TestDamage(t *testing.T) {
	for name, step := range map[string]int{"only.arrows": 2, "changing.arrows": 1, "pandas.feather": 5, "common.arrow": 37} {
		whole := fixture(name)
		for at := 1; at < len(whole); at += step {
			data := slices.Clone(whole)
			data[at] ^= 0x7f
			readsOrRefuses(t, data)
		}
	}
}

func FuzzFormat(f *testing.F) {
	for _, name := range []string{"only.arrows", "changing.arrows", "pandas.feather", "common.arrows"} {
		f.Add(fixture(name))
	}
	f.Fuzz(readsOrRefuses)
}

// written returns a file of batches in which row i of the column n is value(i).
func written(batches, rows int, value func(int) int64, options ...ipc.Option) []byte {
	schema := arrow.NewSchema([]arrow.Field{{Name: "n", Type: arrow.PrimitiveTypes.Int64}}, nil)
	var out bytes.Buffer
	w := must(ipc.NewFileWriter(&out, append(options, ipc.WithSchema(schema))...))
	for b := range batches {
		values := make([]int64, rows)
		for i := 0; value != nil && i < rows; i++ {
			values[i] = value(b*rows + i)
		}
		data := array.NewData(arrow.PrimitiveTypes.Int64, rows, []*memory.Buffer{nil, memory.NewBufferBytes(arrow.GetBytes(values))}, nil, 0, 0)
		must(0, w.Write(array.NewRecordBatch(schema, []arrow.Array{array.MakeFromData(data)}, int64(rows))))
	}
	return must(&out, w.Close()).Bytes()
}

func TestLimits(t *testing.T) {
	data := written(1, limits.ExpansionFloor/8+1, nil, ipc.WithZstd())
	for want, lim := range map[string]limits.Limits{"expansion": {}, "memory": {Expansion: 1 << 30, Memory: 1 << 20}} {
		if _, message := sourcetest.Print(openBytes("f", data, lim)); !strings.Contains(message, want) {
			t.Errorf("got %q, want the limit %s", message, want)
		}
	}
}

func TestSplitsKeepTheirOrder(t *testing.T) {
	defer goleak.VerifyNone(t)
	s := must(openBytes("f", written(6, splitRows/2, func(i int) int64 { return int64(i) }), limits.Limits{}))
	if scan := must(s.Scan(t.Context(), source.Request{})); len(scan.Splits) != 3 || scan.Rows != 3*splitRows {
		t.Errorf("there are %d rows in %d splits", scan.Rows, len(scan.Splits))
	}
	r := must(NewReader(must(source.NewRead(s).Batches(t.Context()))))
	defer r.Release()
	values := must(FromReader(r, limits.Limits{})).Columns()[0].(*table.IntColumn).Values
	if len(values) != 3*splitRows || !slices.IsSorted(values) || values[len(values)-1] != 3*splitRows-1 {
		t.Errorf("%d rows came back, or out of order", len(values))
	}

	ctx, cancel := context.WithCancel(t.Context())
	abandoned, cancelled := must(NewReader(must(source.NewRead(s).Batches(t.Context())))), must(NewReader(must(source.NewRead(s).Batches(ctx))))
	defer cancelled.Release()
	abandoned.Release()
	cancel()
	if _, err := FromReader(cancelled, limits.Limits{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled reader gave %v", err)
	}
}

func TestRowsComeBackFromArrow(t *testing.T) {
	all := load("common.arrow")
	names := []string{"bool", "i64", "f32", "text", "dict", "d32", "wall", "zoned"}
	var columns []table.Column
	for _, name := range names {
		columns = append(columns, all.Column(name))
	}
	read := source.NewRead(must(openBytes("f", fixture("common.arrow"), limits.Limits{})))
	out, err := ReadTable(must(read.Select(names...).Batches(t.Context())), limits.Limits{})
	same(t, must(FromReader(array.NewTableReader(must(out, err), 1), limits.Limits{})), must(table.FromColumns(names, columns, limits.Limits{})))

	if none := must(ReadTable(must(read.Limit(0).Batches(t.Context())), limits.Limits{})); none.NumRows() != 0 || int(none.NumCols()) != len(all.Schema()) {
		t.Errorf("with no rows, the schema is %v", none.Schema())
	}
	if _, err := ReadTable(must(read.Batches(t.Context())), limits.Limits{Rows: 2}); err == nil {
		t.Error("the row limit is not applied")
	}
}

func TestSlicedRecords(t *testing.T) {
	for _, name := range []string{"common.arrows", "only.arrows"} {
		record := must(must(ipc.NewReader(bytes.NewReader(fixture(name)))).Read())
		same(t, must(FromRecords(record.Schema(), []arrow.RecordBatch{record.NewSlice(0, 1), record.NewSlice(1, 1), record.NewSlice(1, 3)}, limits.Limits{})), load(name))
		same(t, must(FromRecords(record.Schema(), nil, limits.Limits{})), load(name).Slice(0, 0))
	}
}

func ExampleNewReader() {
	rows := must(table.FromInline([]byte(`[{"n": 1, "tags": ["a"]}, {"n": null, "tags": "b"}]`), nil, limits.Limits{}))
	batches, err := source.NewRead(source.FromTable("rows", rows)).Select("n", "tags").Batches(context.Background())
	if err != nil {
		panic(err)
	}
	r, err := NewReader(batches)
	if err != nil {
		panic(err)
	}
	defer r.Release()
	for r.Next() {
		fmt.Println(r.RecordBatch().Columns())
	}
	// Output: [[1 (null)] ["[\"a\"]" "\"b\""]]
}
