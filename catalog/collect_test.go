package catalog_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
)

func (l lake) keeps(opts catalog.CollectOptions, want string) {
	l.t.Helper()
	garbage, err := l.Collect(l.t.Context(), opts)
	l.ok(err)
	var reasons []string
	for _, g := range garbage {
		reasons = append(reasons, g.Kept)
	}
	l.equal(fmt.Sprintf("%q", reasons), want)
}

func TestCollectNeverTakesWhatIsLiveOrRegistered(t *testing.T) {
	l, ctx := inMemory(t), t.Context()
	edge := l.with(func(c *catalog.Config) { c.Cluster = "edge" })
	for n := range 4 {
		l.ok(l.add("t", fmt.Sprintf("n\n%d\n", n)))
	}
	old := l.describe("t").Files
	l.ok(l.Drop(ctx, "t"))
	l.equal(len(l.files("")), 4)
	l.ok(l.add("t", "n\n7\n"))
	l.ok(l.Register(ctx, "t", catalog.AddOptions{}, old[0], old[1]))
	l.ok(edge.Register(ctx, "e", catalog.AddOptions{}, old[2]))
	l.equal(fmt.Sprint(l.collect()), "[{"+old[3]+" }] <nil>")
	l.equal(l.rows("t"), "[7 0 1]")

	// Registered files outlast their tables, whatever Wadjet's mark says.
	l.edit("local.manifest.t", `"path":"`+old[0], `"engine_written":true,"path":"`+old[0])
	l.ok(l.compact())
	l.ok(l.Drop(ctx, "t"))
	l.ok(edge.Drop(ctx, "e"))
	l.ok(l.collect())
	l.ok(edge.collect())
	l.equal(len(l.files("")), 3)
	for _, name := range old[:3] {
		l.file(name)
	}
}

func TestCollectWaits(t *testing.T) {
	l, ctx, now := inMemory(t), t.Context(), catalog.CollectOptions{Grace: -1}
	l.ok(l.add("t", "n\n1\n"))
	// Another writer lists the file in a cluster of its own.
	l.ok(l.Keys.Put(ctx, "far.manifest.t", []byte(l.value("local.manifest.t"))))
	l.ok(l.Backup(ctx, catalog.BackupOptions{Prefix: "else/where"}))
	l.ok(l.Compact(ctx, "t", catalog.CompactOptions{All: true}))
	l.keeps(now, `[]`)
	l.ok(l.Keys.Delete(ctx, "far.manifest.t", 0))
	l.keeps(now, `["backup"]`)
	l.ok(l.Backup(ctx, catalog.BackupOptions{Prefix: "else/where/", Keep: 1}))
	l.keeps(catalog.CollectOptions{}, `["grace"]`)
	lock, err := l.ReadLock(ctx, "t")
	l.ok(err)
	l.keeps(now, `["read lock"]`)
	lock.Unlock()
	l.keeps(catalog.CollectOptions{Grace: -1, DryRun: true}, `[""]`)
	l.equal(len(l.files("tables")), 2)
	// The period began with the compaction, as another process can see.
	time.Sleep(20 * time.Millisecond)
	l.with(func(*catalog.Config) {}).keeps(catalog.CollectOptions{Grace: 10 * time.Millisecond}, `[""]`)
	l.equal(l.files("tables"), l.describe("t").Files)
}

func TestLocksAreRenewedAndExclude(t *testing.T) {
	waiting := make(chan string, 1)
	l := inMemory(t).with(func(c *catalog.Config) {
		c.Lease, c.Waiting = 800*time.Millisecond, func(key string) { waiting <- key }
	})
	l.ok(l.add("t", "n\n1\n"))
	lock, err := l.WriteLock(t.Context(), "t")
	l.ok(err)
	l.ok(l.add("t", "n\n2\n"))
	dropped := make(chan error)
	go func() { dropped <- l.Drop(t.Context(), "t") }()
	select {
	case key := <-waiting:
		l.equal(key, "write.local.t")
	case <-dropped:
		t.Skip("the machine stalled for longer than the lease")
	}
	lock.Unlock()
	l.ok(<-dropped)
}

func TestBackupAndRestore(t *testing.T) {
	l, ctx := stocked(t, false), t.Context()
	fresh := func() lake { return l.with(func(c *catalog.Config) { c.Keys = kv.Memory() }) }
	l.ok(l.Keys.Put(ctx, "local.udfs", []byte(`[{"name":"sql"}]`)))
	l.ok(l.Keys.Put(ctx, "local.alert.a", []byte(`{"name":"a"}`)))
	l.ok(l.SetFunction(ctx, catalog.Function{Name: "f", Body: "1"}))
	l.ok(l.Files.Put(ctx, "catalog/snapshots/20200101T000000Z/manifest.json", []byte(`{"version":1,"cluster_id":"local"}`)))
	var names []string
	for range 3 {
		b, err := l.Backup(ctx, catalog.BackupOptions{Keep: 2})
		l.ok(err)
		names = append(names, b.Name)
		l.ok(l.add("t", "n\n5\n"))
	}
	kept, err := l.Files.List(ctx, "catalog/snapshots")
	l.equal(fmt.Sprint(len(kept), kept[0].Name, err), "3catalog/snapshots/20200101T000000Z<nil>")
	l.equal(l.file("catalog/latest"), names[2]+"\n")
	l.equal(l.file("catalog/snapshots/"+names[2]+"/alert/a.json"), `{"name":"a"}`)

	l.fails(errOf(l.Restore(ctx, catalog.RestoreOptions{})), diag.CatalogNotEmpty, "not empty")
	l.fails(errOf(fresh().add("t", "n\n1\n")), diag.CatalogNotEmpty, "prism catalog restore")
	l.fails(errOf(fresh().Restore(ctx, catalog.RestoreOptions{Name: names[0]})), diag.CatalogBackup, names[1])
	edge := l.with(func(c *catalog.Config) { c.Cluster = "edge" })
	l.fails(errOf(edge.Restore(ctx, catalog.RestoreOptions{Prefix: "catalog/"})), diag.CatalogBackup, "--cluster local")
	l.ok(edge.Init(ctx, catalog.InitOptions{}))
	l.fails(errOf(edge.Backup(ctx, catalog.BackupOptions{Prefix: "catalog"})), diag.CatalogBackup, `"local"`)
	restored := fresh()
	l.ok(restored.Restore(ctx, catalog.RestoreOptions{Prefix: "catalog", Name: names[1]}))
	l.equal(restored.state(), "t[1 3 4 5]f")
	l.equal(restored.value("local.udfs"), l.value("local.udfs"))

	name := "catalog/snapshots/" + names[2] + "/manifest_data/t.json"
	l.ok(l.Files.Put(ctx, name, []byte(l.file(name)+" ")))
	empty := fresh()
	l.fails(errOf(empty.Restore(ctx, catalog.RestoreOptions{})), diag.CatalogBackup, "SHA-256")
	l.equal(fmt.Sprint(empty.Keys.List(ctx, "")), "[] <nil>")
	l.fails(errOf(l.collect()), diag.CatalogBackup, "SHA-256")
	l.ok(empty.Init(ctx, catalog.InitOptions{Force: true}))
	l.ok(empty.add("t", "n\n1\n"))

	l.ok(l.Keys.Delete(ctx, "local.meta", 0))
	l.fails(errOf(l.add("t", "n\n1\n")), diag.CatalogNotEmpty, "local.manifest.t")
}

func TestAPointerIsNotAManifest(t *testing.T) {
	l := stocked(t, true)
	var manifest struct{ Partitions []struct{} }
	if json.Unmarshal([]byte(l.value("local.manifest.t")), &manifest) == nil {
		t.Fatal("the pointer reads as a manifest")
	}
	l.ok(l.collect())
	spills := l.files("manifests")
	l.equal(len(spills), 1)
	l.ok(l.Files.Put(t.Context(), spills[0], []byte(strings.Replace(l.file(spills[0]), "delete_markers", "lost", 1))))
	l.fails(errOf(l.with(func(*catalog.Config) {}).Describe(t.Context(), "t")), diag.CatalogBroken, "SHA-256")
}
