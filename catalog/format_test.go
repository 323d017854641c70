package catalog_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/source"
)

var keepAs = flag.String("keep-as", "", "write a sample catalog to this new `folder`, for later builds to be tested on")

// samples holds a catalog for each version of the format. None may ever be rewritten.
const samples = "../testdata/catalog"

func TestWriteSample(t *testing.T) {
	folder := *keepAs
	if folder == "" {
		folder = filepath.Join(t.TempDir(), "new")
	} else if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("%s is there already", folder)
	}
	l, ctx := at(t, catalog.Folder(folder)), t.Context()
	l.ok(l.Create(ctx, "types", everyType))
	l.ok(l.add("types", "["+everyValue+"]"))
	l.ok(l.add("sales", `[{"k":"a/b","n":1},{"k":null,"n":2},{"k":"a/b","n":3}]`, "k"))
	l.ok(l.Delete(ctx, "sales", "n == 1"))
	l.ok(l.with(func(c *catalog.Config) { c.Keys = cramped{c.Keys} }).add("pointed", "n\n8\n"))
	l.ok(l.Analyze(ctx, "pointed"))
	l.ok(l.with(func(c *catalog.Config) { c.Keys = cramped{c.Keys} }).add("pointed", "n\n9\n"))
	l.ok(l.SetFunction(ctx, catalog.Function{Name: "twice", Params: []string{"x"}, Body: "2 * x"}))
	l.ok(l.Backup(ctx, catalog.BackupOptions{}))
	l.ok(l.with(func(c *catalog.Config) { c.Cluster = "edge" }).add("sales", "n\n5\n"))
	l.ok(l.add("dropped", "n\n0\n"))
	l.ok(l.Drop(ctx, "dropped"))
	checkSample(t, folder)
}

func TestCatalogsOfEarlierBuilds(t *testing.T) {
	folders, err := filepath.Glob(samples + "/v*")
	if err != nil || len(folders) == 0 {
		t.Fatal("there are no samples", err)
	}
	for _, folder := range folders {
		checkSample(t, folder)
	}
}

func checkSample(t *testing.T, folder string) {
	scratch, ctx := t.TempDir(), t.Context()
	l := at(t, catalog.Folder(scratch))
	l.ok(os.CopyFS(scratch, os.DirFS(folder)))
	const want = `pointed[8 9]sales[{"k":"a/b","n":3} {"k":null,"n":2}]types[` + everyValue + `]twice`
	l.equal(l.state(), want)
	l.equal(fmt.Sprint(l.read(source.TableRef{Name: "sales", Cluster: "edge"})), "[5] <nil>")
	l.equal(l.describe("pointed").Columns[0].Distinct, 1)
	restored := l.with(func(c *catalog.Config) { c.Keys = kv.Memory() })
	l.ok(restored.Restore(ctx, catalog.RestoreOptions{}))
	l.equal(restored.state(), want)

	l.ok(l.add("sales", "k,n\na/b,4\n"))
	l.ok(l.Delete(ctx, "sales", "twice(n) == 8"))
	for _, name := range []string{"sales", "types", "pointed"} {
		l.ok(l.Compact(ctx, name, catalog.CompactOptions{All: true}))
	}
	l.ok(l.Backup(ctx, catalog.BackupOptions{Keep: 1}))
	l.ok(l.collect())
	l.equal(l.state(), want)
	l.equal(len(l.files("tables")), 5)
}
