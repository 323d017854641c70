package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// tap stands between a catalog and every call to its stores.
type tap func(call func() error) error

type tappedKeys struct {
	kv.Store
	tap tap
}

func (s tappedKeys) Get(ctx context.Context, key string) (value []byte, at kv.Revision, err error) {
	if err = s.tap(func() error { value, at, err = s.Store.Get(ctx, key); return err }); err != nil {
		return nil, 0, err
	}
	return value, at, nil
}

func (s tappedKeys) Swap(ctx context.Context, key string, value []byte, old kv.Revision) (at kv.Revision, err error) {
	if err = s.tap(func() error { at, err = s.Store.Swap(ctx, key, value, old); return err }); err != nil {
		return 0, err
	}
	return at, nil
}

func (s tappedKeys) Delete(ctx context.Context, key string, old kv.Revision) error {
	return s.tap(func() error { return s.Store.Delete(ctx, key, old) })
}

func (s tappedKeys) List(ctx context.Context, prefix string) (keys []string, err error) {
	if err = s.tap(func() error { keys, err = s.Store.List(ctx, prefix); return err }); err != nil {
		return nil, err
	}
	return keys, nil
}

func (s tappedKeys) Leases(ctx context.Context, ttl time.Duration) (leases kv.Store, err error) {
	err = s.tap(func() error { leases, err = s.Store.Leases(ctx, ttl); return err })
	return tappedKeys{leases, s.tap}, err
}

type tappedFiles struct {
	bucket.Store
	tap tap
}

func (s tappedFiles) Open(ctx context.Context, name string) (f source.File, err error) {
	err = s.tap(func() error { f, err = s.Store.Open(ctx, name); return err })
	return tappedFile{f, s.tap}, err
}

func (s tappedFiles) List(ctx context.Context, folder string) (infos []source.FileInfo, err error) {
	if err = s.tap(func() error { infos, err = s.Store.List(ctx, folder); return err }); err != nil {
		return nil, err
	}
	return infos, nil
}

func (s tappedFiles) Create(ctx context.Context, name string) (w bucket.Writer, err error) {
	if err = s.tap(func() error { w, err = s.Store.Create(ctx, name); return err }); err != nil {
		return nil, err
	}
	return tappedWriter{w, s.tap}, nil
}

func (s tappedFiles) Put(ctx context.Context, name string, data []byte) error {
	return s.tap(func() error { return s.Store.Put(ctx, name, data) })
}

func (s tappedFiles) Delete(ctx context.Context, name string) error {
	return s.tap(func() error { return s.Store.Delete(ctx, name) })
}

type tappedFile struct {
	source.File
	tap tap
}

func (f tappedFile) ReadAt(p []byte, at int64) (n int, err error) {
	if err = f.tap(func() error { n, err = f.File.ReadAt(p, at); return err }); errors.Is(err, errInjected) {
		n = 0
	}
	return n, err
}

type tappedWriter struct {
	bucket.Writer
	tap tap
}

func (w tappedWriter) Write(p []byte) (n int, err error) {
	err = w.tap(func() error { n, err = w.Writer.Write(p); return err })
	return n, err
}

func (w tappedWriter) Commit() error { return w.tap(w.Writer.Commit) }

// tapped returns a view of the lake whose calls, numbered from 0, go through around; and their count.
func (l lake) tapped(around func(n int, call func() error) error) (lake, *int) {
	var mu sync.Mutex
	calls := new(int)
	count := func(call func() error) error {
		mu.Lock()
		defer mu.Unlock()
		*calls++
		return around(*calls-1, call)
	}
	return l.with(func(c *catalog.Config) { c.Keys, c.Files = tappedKeys{c.Keys, count}, tappedFiles{c.Files, count} }), calls
}

// cramped holds only pointers to manifests, as NATS does for large ones.
type cramped struct{ kv.Store }

func (s cramped) Swap(ctx context.Context, key string, value []byte, old kv.Revision) (kv.Revision, error) {
	if strings.Contains(key, ".manifest.") && value[0] == '{' {
		return 0, kv.ErrTooLarge
	}
	return s.Store.Swap(ctx, key, value, old)
}

var errInjected = errors.New("injected")

// stocks holds what stocked copies, which is quicker than making it.
var stocks sync.Map

// stocked returns a lake whose table t has the rows 1, 3 and 4, a marker, and garbage.
func stocked(t *testing.T, pointers bool) lake {
	l := inMemory(t)
	if pointers {
		l = l.with(func(c *catalog.Config) { c.Keys = cramped{c.Keys} })
	}
	if made, ok := stocks.Load(pointers); ok {
		from := at(t, made.(catalog.Config))
		keys, err := from.Keys.List(t.Context(), "")
		l.ok(err)
		for _, key := range keys {
			l.ok(l.Keys.Put(t.Context(), key, []byte(from.value(key))))
		}
		for _, name := range from.files("") {
			l.ok(l.Files.Put(t.Context(), name, []byte(from.file(name))))
		}
		return l
	}
	l.ok(l.add("old", "n\n9\n"))
	l.ok(l.Files.Put(t.Context(), "outside/a.parquet", []byte(l.file(l.describe("old").Files[0]))))
	l.ok(l.Drop(t.Context(), "old"))
	l.ok(l.add("t", "n\n1\n2\n"))
	l.ok(l.add("t", "n\n3\n4\n"))
	l.ok(l.Delete(t.Context(), "t", "n == 2"))
	stocks.Store(pointers, l.Config)
	return stocked(t, pointers)
}

// state describes every table and function.
func (l lake) state() string {
	l.t.Helper()
	names, err := l.Tables(l.t.Context(), "")
	if hasCode(err, diag.CatalogBusy) { // half restored, so nothing can be seen
		return ""
	}
	l.ok(err)
	state := ""
	for _, name := range names {
		state += fmt.Sprint(name, l.rows(name))
	}
	functions, err := l.Functions(l.t.Context())
	for _, f := range functions {
		state += f.Name
	}
	l.ok(err)
	return state
}

type operation struct {
	name, after string
	prepare     func(l lake) lake
	run         func(l lake) error
}

const stock = "t[1 3 4]"

func backUp(l lake) error { return errOf(l.Backup(l.t.Context(), catalog.BackupOptions{Keep: 1})) }

func operations() []operation {
	ctx := context.Background()
	setFunction := func(l lake) error { return l.SetFunction(ctx, catalog.Function{Name: "f", Body: "1"}) }
	return []operation{
		{"create", stock + "u[]", nil, func(l lake) error {
			return l.Create(ctx, "u", catalog.Layout{Columns: []catalog.Column{{Name: "n", Type: "int64"}}})
		}},
		{"first append", "u[5]", func(l lake) lake { return inMemory(l.t) }, func(l lake) error { return errOf(l.add("u", "n\n5\n")) }},
		{"append to a new table", stock + "u[5 6]", nil, func(l lake) error { return errOf(l.add("u", "n\n5\n6\n", "n")) }},
		{"append", "t[1 3 4 5]", nil, func(l lake) error { return errOf(l.add("t", "n\n5\n")) }},
		{"register", "t[1 3 4 9]", nil, func(l lake) error { return errOf(l.Register(ctx, "t", catalog.AddOptions{}, "outside")) }},
		{"delete", "t[4]", nil, func(l lake) error { return errOf(l.Delete(ctx, "t", "n < 4")) }},
		{"analyze", stock, nil, func(l lake) error { return errOf(l.Analyze(ctx, "t")) }},
		{"compact", stock, nil, func(l lake) error { return errOf(l.compact()) }},
		{"drop", "", nil, func(l lake) error { return l.Drop(ctx, "t") }},
		{"collect", stock, func(l lake) lake { l.ok(l.compact()); return l }, func(l lake) error { return errOf(l.collect()) }},
		{"backup", stock, func(l lake) lake { l.ok(backUp(l)); return l }, backUp},
		{"restore", stock, func(l lake) lake {
			l.ok(backUp(l))
			return l.with(func(c *catalog.Config) { c.Keys = cramped{kv.Memory()} })
		}, func(l lake) error { return errOf(l.Restore(ctx, catalog.RestoreOptions{})) }},
		{"set function", stock + "f", nil, setFunction},
		{"drop function", stock, func(l lake) lake { l.ok(setFunction(l)); return l }, func(l lake) error { return l.DropFunction(ctx, "f") }},
		{"read", stock, nil, func(l lake) error {
			rows, err := l.read(source.TableRef{Name: "t"})
			if err == nil {
				l.equal(rows, "[1 3 4]")
			}
			return err
		}},
	}
}

func TestEachStoreCallFailsInTurn(t *testing.T) {
	faults := map[string]func(n, at int, call func() error) error{
		"refused":    func(n, at int, call func() error) error { return failIf(n == at, false, call) },
		"unanswered": func(n, at int, call func() error) error { return failIf(n == at, true, call) },
		"outage":     func(n, at int, call func() error) error { return failIf(n >= at, n == at, call) },
	}
	for _, op := range operations() {
		for name, fault := range faults {
			t.Run(op.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				for _, pointers := range []bool{false, true} {
					if !exhaustive && pointers != (name == "unanswered") {
						continue
					}
					at := 0
					for failOnce(t, op, pointers, func(n int, call func() error) error { return fault(n, at, call) }) > at {
						at++
					}
					t.Logf("%d calls", at)
				}
			})
		}
	}
}

func failIf(fail, made bool, call func() error) error {
	if !fail {
		return call()
	} else if made {
		_ = call()
	}
	return errInjected
}

// failOnce returns the number of calls that the operation made.
func failOnce(t *testing.T, op operation, pointers bool, around func(int, func() error) error) int {
	l := stocked(t, pointers)
	if op.prepare != nil {
		l = op.prepare(l)
	}
	before := l.state()
	faulty, calls := l.tapped(around)
	err := op.run(faulty)
	l.expireLocks()
	switch now := l.state(); {
	case errors.Is(err, fs.ErrNotExist):
		t.Fatalf("a failing store reads as something absent: %v", err)
	case err == nil && now != op.after, err != nil && now != before && (now != op.after || !hasCode(err, diag.CatalogUncertain)):
		t.Fatalf("after %d calls and the error %v, the state is %s", *calls, err, now)
	case now == before:
		l.ok(op.run(l))
	}
	l.ok(l.collect())
	l.equal(l.state(), op.after)
	if op.name == "backup" {
		restored := l.with(func(c *catalog.Config) { c.Keys = kv.Memory() })
		l.ok(restored.Restore(t.Context(), catalog.RestoreOptions{}))
		l.equal(restored.state(), op.after)
	} else if op.name != "restore" {
		// Nothing that was written is left behind.
		var listed []string
		names, _ := l.Tables(t.Context(), "")
		for _, name := range names {
			listed = append(listed, l.describe(name).Files...)
		}
		slices.Sort(listed)
		l.equal(l.files("tables"), slices.DeleteFunc(listed, func(name string) bool { return name == "outside/a.parquet" }))
	}
	return *calls
}

// One operation stalls at each of its calls in turn, for so long that its locks expire, while others run and collect with no grace.
func TestStallsLoseAndResurrectNothing(t *testing.T) {
	ctx := context.Background()
	add := func(name, rows string) func(lake) error {
		return func(l lake) error { return errOf(l.add(name, "n\n"+rows+"\n")) }
	}
	remove := func(l lake) error { return errOf(l.Delete(ctx, "t", "n == 3")) }
	compact := func(l lake) error { return errOf(l.compact()) }
	collect := func(l lake) error { return errOf(l.collect()) }
	drop := func(l lake) error { return l.Drop(ctx, "t") }
	remake := func(l lake) error { _ = drop(l); return add("t", "7")(l) }
	adopt := func(l lake) error {
		if files := l.files("tables/old"); files != nil {
			return errOf(l.Register(ctx, "u", catalog.AddOptions{}, files...))
		}
		return errInjected
	}
	for _, c := range []struct {
		name            string
		stalled, others func(lake) error
		// The states that may follow if both succeed, and if one is refused.
		done, refused []string
	}{
		{"append, collect", add("t", "5"), collect, []string{"t[1 3 4 5]"}, []string{stock}},
		{"create, collect", add("u", "5"), collect, []string{stock + "u[5]"}, []string{stock}},
		{"create, create", add("u", "5"), add("u", "6"), []string{stock + "u[5 6]", stock + "u[6 5]"}, []string{stock + "u[6]"}},
		{"append, append", add("t", "5"), add("t", "6"), []string{"t[1 3 4 5 6]", "t[1 3 4 6 5]"}, []string{"t[1 3 4 6]"}},
		{"append, remake", add("t", "5"), remake, []string{"t[7]", "t[7 5]"}, []string{"t[7]"}},
		{"drop, remake", drop, remake, []string{"t[7]", ""}, nil},
		{"compact, delete", compact, remove, []string{"t[1 4]"}, []string{"t[1 4]"}},
		{"delete, compact", remove, compact, []string{"t[1 4]"}, []string{stock}},
		{"compact, compact", compact, compact, []string{stock}, []string{stock}},
		{"compact, remake", compact, remake, []string{"t[7]"}, []string{"t[7]"}},
		{"collect, register", collect, adopt, []string{stock + "u[9]"}, []string{stock, stock + "u[9]"}},
		{"register, collect", adopt, collect, []string{stock + "u[9]"}, []string{stock}},
	} {
		for _, pointers := range []bool{false, true} {
			for _, expire := range []bool{false, true} {
				if !exhaustive && pointers != strings.HasSuffix(c.name, "collect") {
					continue
				}
				// Without expiry, those that want the same lock would wait for each other.
				if !expire && !slices.Contains([]string{"append, collect", "append, append", "compact, delete", "delete, compact"}, c.name) {
					continue
				}
				t.Run(fmt.Sprint(c.name, pointers, expire), func(t *testing.T) {
					t.Parallel()
					for at, more := 0, true; more; at++ {
						l := stocked(t, pointers)
						var otherErr error
						stalling, calls := l.tapped(func(n int, call func() error) error {
							if n == at {
								if expire {
									l.expireLocks()
								}
								otherErr = errors.Join(c.others(l), collect(l))
							}
							return call()
						})
						err := errors.Join(c.stalled(stalling), otherErr)
						if more = *calls > at; !more {
							break
						}
						l.expireLocks()
						l.ok(l.collect())
						if state := l.state(); err == nil && !slices.Contains(c.done, state) || err != nil && (!expire || !slices.Contains(c.refused, state)) {
							t.Fatalf("stalled at call %d: the error is %v, and the state %s", at, err, state)
						}
					}
				})
			}
		}
	}
}
