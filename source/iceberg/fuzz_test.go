package iceberg

import (
	"maps"
	"strings"
	"testing"

	"github.com/hamba/avro/v2/ocf"

	"github.com/prism/prism/internal/faulttest"
	"github.com/prism/prism/internal/icetest"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func FuzzMetadata(f *testing.F) {
	whole := newSales(icetest.By("truncate[2]", 2), icetest.By("bucket[1]", 1))
	whole.Codec = ocf.Null
	a := sales("a", "x", 1, 2, 3)
	a.Lower, a.Upper, a.Nulls = map[int][]byte{2: []byte("x")}, map[int][]byte{2: []byte("x")}, map[int]int64{2: 0}
	files := []icetest.File{a, sales("b", "x", 4, 5), whole.Positions("a", 0), icetest.Vector("b", 0), sales("", "", 2).Deleting(1)}
	for i := range files {
		files[i] = files[i].In("x", int64(0))
	}
	whole.Commit("append", files...)
	metadata := whole.store.Files()
	maps.DeleteFunc(metadata, func(name string, _ []byte) bool { return !strings.Contains(name, "metadata") })

	faulttest.Damage(f, metadata, func(t *testing.T, files map[string][]byte) error {
		for name, data := range files {
			whole.store.Put(name, data)
		}
		s, err := whole.open(t.Context(), "t", source.Revision{})
		if err != nil {
			return err
		}
		defer func() { _ = s.Close() }()
		where := source.Predicate{Op: source.Or, Args: []source.Predicate{
			source.Compare("city", source.Ge, table.String("x")), source.Compare("id", source.In, table.Int(3)),
		}}
		if _, _, err = source.NewRead(s).Where(where).Within(faulttest.Limits()).Table(t.Context()); err != nil {
			return err
		}
		_, _, err = sourcetest.ReadAll(t.Context(), s, faulttest.Limits())
		return err
	})
}
