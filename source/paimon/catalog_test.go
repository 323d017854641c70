package paimon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prism/prism/source"
)

// hadoopStore serves a table as s3a://lake/db.db/t, under either spelling of the scheme.
type hadoopStore struct{ *testTable }

func (s hadoopStore) Open(ctx context.Context, name string) (source.File, error) {
	_, name, _ = strings.Cut(name, "://lake/db.db/")
	return s.testTable.Open(ctx, name)
}

func TestAWarehouseUnderHadoopsScheme(t *testing.T) {
	w := newTable(t, "n INT")
	w.add(row{1})
	s, err := warehouseAt(t, hadoopStore{w}, "s3a://lake").Open(t.Context(), source.TableRef{Name: "db.t"})
	w.check(err)
	if got := show(t.Context(), source.NewRead(s)); got != "1" {
		t.Errorf("got %s", got)
	}
}

func TestCatalog(t *testing.T) {
	w := newTable(t, "n INT")
	w.add(row{1})
	w.add(row{2})
	files := fstest.MapFS{"wh/shop.db/notes.txt": {}, "wh/shop.db/empty/file": {}, "wh/tmp/file": {}}
	for name, f := range w.files {
		files["wh/shop.db/sales"+name[1:]], files["wh/default.db/"+name] = f, f
	}
	c := warehouseAt(t, source.FS(files), "wh")
	if names, err := c.Tables(t.Context(), ""); fmt.Sprint(names, err) != "[default.t shop.sales] <nil>" {
		t.Errorf("got %q, %v", names, err)
	}
	for ref, want := range map[source.TableRef]string{{Name: "t"}: "1 2", {Name: "shop.sales", At: source.Revision{Snapshot: "1"}}: "1"} {
		s, err := c.Open(t.Context(), ref)
		w.check(err)
		if got := show(t.Context(), source.NewRead(s)); got != want {
			t.Errorf("%v: got %s, want %s", ref, got, want)
		}
	}
	for name, want := range map[string]string{"shop.sale": `did you mean "shop.sales"`, "shop.../default.db/t": "no table", "shop.": "no table"} {
		if _, err := c.Open(t.Context(), source.TableRef{Name: name}); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := warehouseAt(t, source.FS(files), "wh/tmp").Tables(t.Context(), ""); !strings.Contains(fmt.Sprint(err), "no Paimon warehouse") {
		t.Errorf("got %v", err)
	}
}

func warehouseAt(t *testing.T, store source.Store, warehouse string) *Catalog {
	t.Helper()
	c, err := NewCatalog(Config{Store: store, Warehouse: warehouse})
	if err != nil {
		t.Fatal(err)
	}
	return c
}
