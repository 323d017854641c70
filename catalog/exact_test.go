package catalog_test

import (
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	pq "github.com/parquet-go/parquet-go"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/parquet"
)

type cents struct {
	Dec int64  `parquet:"dec,decimal(2:18)"`
	Raw []byte `parquet:"raw"`
}

// stores fails unless the table's own files hold these values.
func (l lake) stores(name string, want ...cents) {
	l.t.Helper()
	var got []cents
	for _, path := range l.describe(name).Files {
		file := strings.NewReader(l.file(path))
		rows, err := pq.Read[cents](file, file.Size())
		l.ok(err)
		got = append(got, rows...)
	}
	l.equal(got, want)
}

func (l lake) folder(files map[string]string) source.Source {
	fsys := fstest.MapFS{}
	for name, data := range files {
		fsys["in/"+name] = &fstest.MapFile{Data: []byte(data), ModTime: time.Unix(1, 0)}
	}
	src, err := opener.Opener{Stores: map[string]source.Store{"": source.FS(fsys)}, Formats: []source.Format{parquet.Format()}}.Open(l.t.Context(), "in", source.Options{})
	l.ok(err)
	l.t.Cleanup(func() { l.ok(src.Close()) })
	return src
}

func TestAFolderOfParquetIsCopiedExactly(t *testing.T) {
	type narrow struct {
		Dec int32 `parquet:"dec,decimal(1:5)"`
	}
	l, large := inMemory(t), cents{123456789012345678, []byte{0xff, 1}}
	change, err := l.Append(t.Context(), "t", catalog.AddOptions{}, l.folder(map[string]string{
		"day=2024-01-01/a.parquet": parquetOf(l, []narrow{{-15}}),
		"day=2024-01-02/b.parquet": parquetOf(l, []cents{large}),
		"day=2024-01-02/c.parquet": "",
	}))
	l.ok(err)
	l.equal(len(change.Warnings), 1)
	l.fails(change.Warnings[0], diag.SourceIrregular, "c.parquet")
	l.equal(l.types("t"), "[decimal(18,2) bytes date]")
	l.equal(l.rows("t")[0], `{"dec":-1.5,"raw":null,"day":"2024-01-01"}`)
	l.stores("t", cents{Dec: -150}, large)

	type text struct {
		Dec string `parquet:"dec"`
	}
	l.ok(l.Append(t.Context(), "u", catalog.AddOptions{}, l.folder(map[string]string{"a.parquet": parquetOf(l, []narrow{{15}}), "b.parquet": parquetOf(l, []text{{"x"}})})))
	l.equal(l.rows("u"), `["1.5" "x"]`)
}

func TestATableIsCopiedExactly(t *testing.T) {
	l := inMemory(t)
	l.ok(l.Create(t.Context(), "t", everyType))
	l.ok(l.add("t", `[{"id":0},`+everyValue+`,{"id":2,"dec":"9999999999999999.99"}]`))
	l.ok(l.Delete(t.Context(), "t", "id == 0"))
	change, err := l.Append(t.Context(), "u", catalog.AddOptions{}, l.open("t"))
	l.ok(err)
	l.equal(change, catalog.Change{Rows: 2, Files: 1, Created: true})
	l.equal(l.types("u"), l.types("t"))
	l.equal(l.rows("u"), l.rows("t"))
	l.stores("u", cents{-5, []byte("abc")}, cents{Dec: 999999999999999999})

	// An address is stored as a number, which is not its text.
	l.ok(l.Delete(t.Context(), "t", "id == 2"))
	l.ok(l.Append(t.Context(), "v", catalog.AddOptions{Layout: layout("v4 string")}, l.open("t")))
	l.equal(l.rows("v"), l.rows("t"))
}

func TestNumbersOfAnotherTypeLoseNothingInSilence(t *testing.T) {
	type wide struct {
		Dec [9]byte `parquet:"dec,decimal(3:20)"`
	}
	of := func(n int64) (w wide) {
		for i := range w.Dec {
			w.Dec[8-i] = byte(n >> (8 * i))
		}
		return w
	}
	l := inMemory(t)
	l.ok(l.Create(t.Context(), "t", layout("dec decimal(18,2)")))
	l.ok(l.add("t", parquetOf(l, []wide{of(1234567890123456780), of(-10)})))
	l.stores("t", cents{Dec: 123456789012345678}, cents{Dec: -1})
	l.fails(errOf(l.add("t", parquetOf(l, []wide{of(1234567890123456781)}))), diag.CatalogSchema, "all the digits")
	l.ok(l.Files.Put(t.Context(), "wide.parquet", []byte(parquetOf(l, []wide{of(10)}))))
	l.fails(errOf(l.Register(t.Context(), "t", catalog.AddOptions{}, "wide.parquet")), diag.CatalogSchema, "decimal(20,3)")

	l.ok(l.Create(t.Context(), "f", layout("f float32")))
	type float struct {
		Dec float64 `parquet:"dec"`
	}
	for _, c := range []struct{ table, data, says string }{
		{"t", parquetOf(l, []float{{1234567890123456.78}}), "read as floats"},
		{"t", parquetOf(l, []float{{12.34}}), ""},
		{"f", "f\n16777217\n", "lost digits"},
		{"f", "f\n0.1\n", ""},
	} {
		change, err := l.add(c.table, c.data)
		if l.ok(err); c.says == "" {
			l.equal(len(change.Warnings), 0)
		} else {
			l.fails(change.Warnings[0], diag.CatalogRounded, c.says)
		}
	}
}

type number struct {
	N int64 `parquet:"n"`
}

func TestRegisteringAgainAfterCompactionAddsOnlyNewFiles(t *testing.T) {
	l := inMemory(t)
	register := func(name string, rows ...number) diag.List {
		l.ok(l.Files.Put(t.Context(), name, []byte(parquetOf(l, rows))))
		change, err := l.Register(t.Context(), "t", catalog.AddOptions{}, "in")
		l.ok(err)
		return change.Warnings
	}
	l.equal(len(register("in/a.parquet", number{1}, number{2})), 0)
	l.equal(len(register("in/b.parquet", number{3})), 0)
	l.ok(l.Delete(t.Context(), "t", "n == 2"))
	l.ok(l.compact())
	l.equal(len(register("in/c.parquet", number{4})), 0)
	l.equal(l.rows("t"), "[1 3 4]")
	l.fails(register("in/b.parquet", number{3}, number{5})[0], diag.CatalogBroken, "in/b.parquet")
	l.equal(l.rows("t"), "[1 3 4]")
}

func TestARegisteredFileThatChangesAndKeepsItsSize(t *testing.T) {
	l := inMemory(t)
	before, after := parquetOf(l, []number{{1}}), parquetOf(l, []number{{2}})
	for n := int64(3); len(after) != len(before); n++ { // a page's checksum varies in length
		after = parquetOf(l, []number{{n}})
	}
	l.ok(l.Files.Put(t.Context(), "a.parquet", []byte(before)))
	l.ok(l.Register(t.Context(), "t", catalog.AddOptions{}, "a.parquet"))
	l.ok(l.Files.Put(t.Context(), "a.parquet", []byte(after)))
	l.fails(errOf(l.read(source.TableRef{Name: "t"})), diag.CatalogBroken, "has changed")
}

func TestAScanKeepsNoBuffersOfFilesThatItHasRead(t *testing.T) {
	l := inMemory(t)
	const files, rows = 40, 8000
	for range files {
		l.ok(l.Append(t.Context(), "t", catalog.AddOptions{}, counting(rows)))
	}
	scan, err := l.open("t").Scan(t.Context(), source.Request{Columns: []string{"n"}})
	l.ok(err)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	for _, split := range scan.Splits {
		l.ok(split(t.Context(), func(*source.Batch) error { return nil }))
	}
	if kept := heap() - before; kept > files*rows*8/4 {
		t.Errorf("%d bytes are kept", kept)
	}
	runtime.KeepAlive(scan)
}
