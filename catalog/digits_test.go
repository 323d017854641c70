package catalog_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/icetest"
	"github.com/prism/prism/source"
	prismarrow "github.com/prism/prism/source/arrow"
	"github.com/prism/prism/source/iceberg"
)

func TestANewFloatColumnWarnsOfLostDigits(t *testing.T) {
	type cents struct {
		N int64 `parquet:"n,decimal(2:18),id(1)"`
	}
	fromIceberg := func(l lake, n int64) source.Source {
		store := &icetest.Store{}
		icetest.New("t", store.Under("t"), nil, icetest.Field(1, "n", "decimal(18,2)")).Commit("append", icetest.Data("a", []cents{{n}}))
		src, err := iceberg.Format().OpenTable(t.Context(), store, "t", source.Options{})
		l.ok(err)
		return src
	}
	fromArrow := func(l lake, n int64) source.Source {
		b := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema([]arrow.Field{{Name: "n", Type: &arrow.Decimal128Type{Precision: 18, Scale: 2}}}, nil))
		b.Field(0).(*array.Decimal128Builder).Append(decimal128.FromI64(n))
		var data bytes.Buffer
		w := ipc.NewWriter(&data, ipc.WithSchema(b.Schema()))
		l.ok(errors.Join(w.Write(b.NewRecordBatch()), w.Close()))
		src, err := prismarrow.Format().Open(t.Context(), source.BytesFile(source.FileInfo{Name: "t.arrows"}, data.Bytes()), source.Options{})
		l.ok(err)
		return src
	}
	type fine struct {
		N [16]byte `parquet:"n,decimal(20:38)"`
	}
	l := inMemory(t)
	for name, c := range map[string]struct {
		src  source.Source
		says string
	}{
		"text":          {l.text("n\n1234567890.123456789\n"), "lost digits"},
		"printed_float": {l.text("n\n0.10000000000000001\n0.10000000000000000555\n1.50000000000000000000\n"), ""},
		"long_iceberg":  {fromIceberg(l, 123456789012345678), "read as floats"},
		"short_iceberg": {fromIceberg(l, 1999), ""},
		"long_arrow":    {fromArrow(l, 123456789012345678), "read as floats"},
		"short_arrow":   {fromArrow(l, 1999), ""},
		"fine_parquet":  {l.text(parquetOf(l, []fine{{[16]byte{8: 1, 15: 1}}})), "read as floats"},
	} {
		change, err := l.Append(t.Context(), name, catalog.AddOptions{}, c.src)
		l.ok(err)
		if l.equal(l.types(name), "[float64]"); len(change.Warnings) != min(len(c.says), 1) {
			t.Errorf("%s: got %v", name, change.Warnings)
		} else if c.says != "" {
			l.fails(change.Warnings[0], diag.CatalogRounded, c.says)
		}
	}
}
