package plan

import (
	"context"
	"errors"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func TestCacheKeyCoversWhatIsRead(t *testing.T) {
	n := countOf(where(salesSource(), "datum.store > least + 0 * now()"), "region")
	least := func(v table.Value) func(context.Context) expr.Scope {
		return func(context.Context) expr.Scope { return expr.Values{"least": v, "width": table.Int(v.Int() + 1)} }
	}
	cache := NewCache(1 << 20)
	for _, c := range []struct {
		name   string
		change func(*Options, *source.Info, *string)
		scans  bool
	}{
		{"cold", func(*Options, *source.Info, *string) {}, true},
		{"warm", func(*Options, *source.Info, *string) {}, false},
		{"unread seed", func(o *Options, _ *source.Info, _ *string) { o.Seed = 9 }, false},
		{"another user of shared data", func(_ *Options, _ *source.Info, user *string) { *user = "ann" }, false},
		{"value", func(o *Options, _ *source.Info, _ *string) { o.Scope = least(table.Int(8)) }, true},
		{"kind of value", func(o *Options, _ *source.Info, _ *string) { o.Scope = least(table.String("7")) }, true},
		{"now", func(o *Options, _ *source.Info, _ *string) { o.Now = 1 }, true},
		{"zone", func(o *Options, _ *source.Info, _ *string) { o.Zone = zone("Asia/Tokyo") }, true},
		{"limits", func(o *Options, _ *source.Info, _ *string) { o.Limits.Rows = 99 }, true},
		{"version", func(_ *Options, i *source.Info, _ *string) { i.Version = "2" }, true},
		{"no version", func(_ *Options, i *source.Info, _ *string) { i.Version = "" }, true},
		{"no version again", func(_ *Options, i *source.Info, _ *string) { i.Version = "" }, true},
		{"one user", func(_ *Options, i *source.Info, user *string) { i.PerCaller, *user = true, "ann" }, true},
		{"another user", func(_ *Options, i *source.Info, user *string) { i.PerCaller, *user = true, "bob" }, true},
		{"the first user", func(_ *Options, i *source.Info, user *string) { i.PerCaller, *user = true, "ann" }, false},
	} {
		f, user := salesFile(), ""
		opts := Options{Open: f.open, Cache: cache, Scope: least(table.Int(7))}
		c.change(&opts, &f.info, &user)
		_, err := NewExecutor([]dag.Node{n}, opts).Table(source.WithCaller(t.Context(), source.Caller{User: user}), n)
		if err != nil || f.splitsRead.Load() > 0 != c.scans {
			t.Errorf("%s: read %d splits: %v", c.name, f.splitsRead.Load(), err)
		}
	}
}

func TestCachedSourceIsNotReusedForOtherRows(t *testing.T) {
	f := salesFile()
	f.counted = true
	opts := Options{Open: f.open, Cache: NewCache(1 << 20)}
	checkWith(t, countOf(where(salesSource(), "datum.ts < utc(1970, 0, 74)")), opts, "n | 100")
	checkWith(t, countOf(where(salesSource(), "datum.ts >= utc(1970, 0, 74)")), opts, "n | 900")
	checkWith(t, countOf(inline(`[{'a':1}]`), "a"), opts, "a n | 1 1")
	checkWith(t, countOf(inline(`[{'a':2}]`), "a"), opts, "a n | 2 1")
}

func TestCacheReplaysWarningsForTheAskingSpec(t *testing.T) {
	opts := Options{Cache: NewCache(1 << 20), Analyze: true}
	for i, at := range []diag.Pointer{"/layer/0", "/concat/3"} {
		rows := &dag.Resolve{In: inline(`[{'v':'x'}]`), Parses: []dag.Parse{{Field: dag.Field{Name: "v", At: at.Key("field")}, Type: dag.TypeNumber}}}
		x := ask(t, opts, encode(&dag.Filter{In: rows, At: at.Key("filter"), Pred: formula("datum.v > 0")}, "v"))
		warnings, steps := x.Warnings(), x.steps()
		if len(warnings) != 2 || steps[len(steps)-1].Run.Cached != (i == 1) {
			t.Fatalf("%v\n%s", warnings, steps)
		}
		expectOne(t, warnings[:1], diag.ResolveUnparsed, at.Key("field"), "not a number")
		expectOne(t, warnings[1:], diag.PlanNoRows, at.Key("filter"), "")
	}
}

func TestFailuresAreNotCached(t *testing.T) {
	f := salesFile()
	f.onBatch = func(context.Context, int) error { return errors.New("unplugged") }
	opts := Options{Open: f.open, Cache: NewCache(1 << 20)}
	expectOne(t, failure(t, countOf(salesSource()), opts), diag.SourceUnreadable, "/data", "unplugged")
	f.onBatch = nil
	checkWith(t, countOf(salesSource()), opts, "n | 1000")
}

func TestCacheDropsTheLeastRecent(t *testing.T) {
	cache := NewCache(30_000)
	hit := func(start float64) bool {
		return ask(t, Options{Cache: cache, Analyze: true}, &dag.Sequence{Start: start, Stop: start + 1000}).steps()[0].Run.Cached
	}
	for i, want := range []struct {
		start float64
		hit   bool
	}{{1, false}, {2, false}, {3, false}, {1, true}, {4, false}, {1, true}, {2, false}} {
		if got := hit(want.start); got != want.hit || cache.size > cache.capacity {
			t.Errorf("render %d: hit is %v with %d bytes held", i, got, cache.size)
		}
	}
}

func TestACachedPivotFollowsTheSeed(t *testing.T) {
	in := inline(`[{'k':'a','v':1.1},{'k':'a','v':2.3},{'k':'a','v':4.7},{'k':'a','v':8.9},{'k':'a','v':17.3},{'k':'a','v':33.1}]`)
	n, cache := &dag.Pivot{In: in, Field: field("k"), Value: field("v"), Op: "ci1"}, NewCache(1<<20)
	first, _ := run(t, n, Options{Seed: 1, Cache: cache})
	got, _ := run(t, n, Options{Seed: 2, Cache: cache})
	if want, _ := run(t, n, Options{Seed: 2}); got != want || got == first {
		t.Errorf("seed 2 gives %s from the cache and %s without; seed 1 gave %s", got, want, first)
	}
}

func TestAJoinAddsTheColumnsOfACachedSide(t *testing.T) {
	for _, right := range []func() dag.Node{
		func() dag.Node { return inline(`[{'id':1,'eu':5}]`) },
		func() dag.Node {
			wide := &dag.Pivot{In: inline(`[{'id':1,'k':'eu','v':5}]`), Field: field("k"), Value: field("v"), GroupBy: fields("id")}
			return where(wide, "datum.id > 0")
		},
	} {
		opts := Options{Cache: NewCache(1 << 20), Analyze: true}
		for _, left := range []string{"1", "2"} {
			join := &dag.Join{In: inline(`[{'id':1,'n':` + left + `}]`), From: right(), Kind: dag.JoinLeft, On: []dag.JoinKey{{Left: field("id"), Right: field("id")}}}
			checkWith(t, join, opts, "id n eu | 1 "+left+" 5")
		}
	}
}
