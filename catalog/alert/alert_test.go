package alert_test

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/source"
)

func TestFiringSendsRowsAndChart(t *testing.T) {
	w := newWorld(t)
	w.create(func(a *alert.Alert) { a.Spec = []byte(lowChart) })
	w.equal(w.due(), "[fired]")
	w.equal(len(w.received()), 1)
	p := w.received()[0]
	w.equal(string(p.Rows), `[{"sku":"a","qty":2}]`)
	w.equal([]any{p.Alert, p.Time, p.RowCount, p.Truncated, p.Warnings, p.Chart.ContentType}, []any{"low", start, 1, false, "[]", "image/png"})
	w.ok(png.Decode(bytes.NewReader(p.Chart.Base64)))
	w.equal(p.request.Header.Get("Idempotency-Key"), `"`+p.Tick+`"`)
	w.equal([][]string{w.logged("alert_name"), w.logged("alert_tick"), w.logged("sku")}, [][]string{{"low"}, {p.Tick}, {"a"}})
	w.equal(w.status().Last.ID, p.Tick)
	w.equal(w.saved(), 0)

	w.ok(w.lake.Delete(t.Context(), "stock", "qty < 10"))
	w.pass(time.Hour)
	w.equal(w.due(), "[quiet]")
	w.equal(len(w.received())+len(w.logged("sku")), 2)
}

func TestSchedule(t *testing.T) {
	w := newWorld(t)
	w.create(func(a *alert.Alert) {
		a.Spec, a.Params = []byte("params: [{name: n, value: 0}]\ndata: {values: [{}]}\ntransform: [{calculate: 'n + utchours(now())', as: h}]"), map[string]string{"n": "100"}
	})
	for _, step := range []struct {
		pass time.Duration
		want string
	}{{0, "[fired]"}, {59 * time.Minute, "[]"}, {2 * time.Minute, "[fired]"}, {59 * time.Minute, "[fired]"}, {330 * time.Minute, "[fired fired fired fired fired]"}, {0, "[]"}} {
		w.pass(step.pass)
		w.equal(w.due(), step.want)
	}
	w.equal(w.logged("h"), "[112 113 114 115 116 117 118 119]")

	next := start.Add(8 * time.Hour)
	w.equal(w.Run(t.Context(), "low").Tick.Time, next.Add(-30*time.Minute))
	w.ok(w.Enable(t.Context(), "low"))
	w.equal(w.status().Next, next)

	w.ok(w.Disable(t.Context(), "low"))
	w.pass(24 * time.Hour)
	w.equal(w.due(), "[]")
	w.equal(w.Run(t.Context(), "low").Tick.State, alert.Fired)
	w.equal(w.status().Enabled, false)
	w.ok(w.Enable(t.Context(), "low"))
	w.equal(w.due(), "[fired]")

	w.ok(w.Drop(t.Context(), "low"))
	for _, err := range []error{w.Drop(t.Context(), "low"), w.Enable(t.Context(), "low"), w.Disable(t.Context(), "../x"), w.Run(t.Context(), "low").Err} {
		w.fails(err, diag.AlertNotFound, "no alert")
	}
}

func TestCreateRefuses(t *testing.T) {
	w := newWorld(t)
	for text, edit := range map[string]func(*alert.Alert){
		`named "a.b"`:       func(a *alert.Alert) { a.Name = "a.b" },
		"every 1.5s":        func(a *alert.Alert) { a.Every = 1500 * time.Millisecond },
		"every -1s":         func(a *alert.Alert) { a.Every = -time.Second },
		"nowhere":           func(a *alert.Alert) { a.Webhook.URL, a.Table = "", "" },
		"no webhook":        func(a *alert.Alert) { a.Webhook.URL, a.Chart = "", prism.SVG },
		`format "gif"`:      func(a *alert.Alert) { a.Chart = "gif" },
		`named "../t"`:      func(a *alert.Alert) { a.Table = "../t" },
		"no column":         func(a *alert.Alert) { a.Table = "stock" },
		"no top-level data": func(a *alert.Alert) { a.Spec = []byte("layer: [{data: {table: stock}, mark: bar}]") },
		"the most is":       func(a *alert.Alert) { a.Spec = append(a.Spec, strings.Repeat("#", kv.SafeSize)...) },
		"EXPR":              func(a *alert.Alert) { a.Spec = []byte("data: {table: stock}\ntransform: [{filter: '1 <'}]") },
		"no parameter":      func(a *alert.Alert) { a.Params = map[string]string{"n": "1"} },
	} {
		a := w.low()
		edit(&a)
		if _, err := w.Create(t.Context(), a); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %s", err, text)
		}
	}
	w.create(func(a *alert.Alert) { a.Spec = []byte("data: {table: not_yet}") })
	_, err := w.Create(t.Context(), w.low())
	w.fails(err, diag.AlertExists, "already")
}

func TestTheWebhookGetsTheFirstRowsAndTheTableAll(t *testing.T) {
	w := newWorld(t)
	w.create(func(a *alert.Alert) { a.Spec = []byte("data: {sequence: {start: 0, stop: 1500, as: n}}") })
	w.equal(w.due(), "[fired]")
	p := w.received()[0]
	w.equal([]any{p.RowCount, p.Truncated, bytes.Count(p.Rows, []byte("{")), p.Chart, p.Warnings, len(w.logged("n"))}, "[1500 true 1000 <nil> [] 1500]")
}

func TestValuesKeepTheirTypes(t *testing.T) {
	w := newWorld(t)
	w.create(func(a *alert.Alert) {
		a.Spec = []byte(`{"data": {"values": "zip,id,day\n007,9007199254740993,2026-01-02\n120,1,\n", "format": {"type": "csv"}},
			"transform": [{"calculate": "utchours(now()) / 2", "as": "half"}, {"calculate": "[1, 2]", "as": "list"}]}`)
	})
	w.equal(w.due(), "[fired]")
	w.pass(time.Hour)
	w.equal(w.due(), "[fired]")
	w.equal(w.logged("half"), "[6 6 6.5 6.5]")
	w.equal([]string{w.logged("zip")[0], w.logged("id")[0], w.logged("day")[0], w.logged("list")[0]}, "[007 9007199254740993 2026-01-02 [1,2]]")
	described, err := w.lake.Describe(t.Context(), "log")
	w.ok(err)
	var types []string
	for _, c := range described.Columns {
		types = append(types, c.Type)
	}
	w.equal(types, "[string string timestamp string int64 date float64 array<int64>]")
	if rows := string(w.received()[0].Rows); !strings.HasPrefix(rows, `[{"zip":"007","id":9007199254740993,`) {
		t.Error(rows)
	}
}

func TestAChartThatFailsDoesNotSilenceTheAlert(t *testing.T) {
	w := newWorld(t)
	w.create(func(a *alert.Alert) { a.Spec = []byte(lowRows + "mark: bar\nencoding: {x: {field: skew}}") })
	w.equal(w.due(), "[fired]")
	p := w.received()[0]
	w.equal([]any{p.RowCount, p.Chart, p.Warnings[0].Code}, []any{1, nil, diag.ResolveUnknownField})
}

func TestAMisspeltFilterFailsUnlessTheSourceIsEmpty(t *testing.T) {
	for data, want := range map[string]alert.State{
		"{table: stock}": alert.Failed, "{values: [{qty: 1}]}": alert.Failed,
		"{values: []}": alert.Quiet, `{values: "sku\n", format: {type: csv}}`: alert.Quiet,
	} {
		w := newWorld(t)
		w.create(func(a *alert.Alert) {
			a.Spec = []byte("data: " + data + "\ntransform: [{filter: datum.qtty < 10}]\nmark: bar\nencoding: {x: {field: sku}}")
		})
		o := w.Run(t.Context(), "low")
		if w.equal([]any{data, o.Tick.State}, []any{data, want}); want == alert.Failed {
			w.fails(o.Err, diag.ResolveUnknownField, `no field "qtty"`)
		}
	}
}

func TestTheTableHasRoomForLaterRows(t *testing.T) {
	w, files := newWorld(t), fstest.MapFS{}
	w.Manager = w.runner(alert.Config{Engine: prism.New(prism.WithFS(files))})
	w.create(func(a *alert.Alert) { a.Spec = []byte(strings.Replace(lowChart, "table: stock", "url: stock.csv", 1)) })
	var o alert.Outcome
	for _, row := range []string{"123,2,10", "007,2.5,10.5", "A1,3,09"} {
		files["stock.csv"] = &fstest.MapFile{Data: []byte("sku,qty,hour\n" + row)}
		o = w.Run(t.Context(), "low")
		w.ok(o.Err)
	}
	w.equal([][]string{w.logged("sku"), w.logged("qty"), w.logged("hour")}, "[[123 007 A1] [2 2.5 3] [10 10.5 9]]")
	w.fails(o.Warnings, diag.CatalogRounded, `"hour" lost their leading zeros`)
}

// watched is a catalog that tells of each table that is opened.
type watched struct {
	*catalog.Catalog
	opening func(context.Context)
}

func (c watched) Open(ctx context.Context, ref source.TableRef) (source.Source, error) {
	c.opening(ctx)
	return c.Catalog.Open(ctx, ref)
}

func (w *world) watching(opening func(context.Context)) *prism.Engine {
	return prism.New(prism.WithCatalog(watched{w.lake, opening}))
}

func TestRowsAndChartAgree(t *testing.T) {
	w := newWorld(t)
	w.create(func(a *alert.Alert) { a.Spec, a.Chart = []byte(lowChart), prism.SVG })
	opens := 0
	w.Manager = w.runner(alert.Config{Engine: w.watching(func(context.Context) {
		if opens++; opens == 2 {
			w.stock(`[{"sku":"late","qty":1}]`)
		}
	})})
	w.equal(w.due(), "[fired]")
	p := w.received()[0]
	w.equal([]any{p.RowCount, bytes.Contains(p.Chart.Base64, []byte(">late<")), p.Warnings}, "[2 true []]")
}

func TestAlertsRunAsTheirCreator(t *testing.T) {
	w := newWorld(t)
	as := func(user string) context.Context {
		return source.WithCaller(t.Context(), source.Caller{User: user, Token: "hush"})
	}
	var seen []string
	engine := w.watching(func(ctx context.Context) {
		seen = append(seen, source.CallerOf(ctx).User+"/"+source.CallerOf(ctx).Token)
	})
	w.ok(w.Create(as("ada"), w.low()))
	w.create(func(a *alert.Alert) { a.Name = "orphan" })

	strict := w.runner(alert.Config{Engine: engine, SignIn: true})
	outcomes, err := strict.RunDue(as("admin"))
	w.ok(err)
	w.equal(outcomes[0].Tick.State, alert.Fired)
	_, _, err = strict.Preview(as("admin"), "orphan")
	for _, err := range []error{outcomes[1].Err, strict.Run(as("admin"), "orphan").Err, err} {
		w.fails(err, diag.AlertIdentity, "no creator")
	}
	w.equal(seen, "[ada/]")

	// The tick was not claimed, so a process with no sign-in still has it, and runs it as nobody.
	w.ok(w.runner(alert.Config{Engine: engine}).RunDue(as("admin")))
	w.equal(seen, "[ada/ /]")

	var refusal error
	signing := w.runner(alert.Config{Engine: engine, Identify: func(_ context.Context, creator string) (source.Caller, error) {
		return source.Caller{User: creator, Token: "fresh"}, refusal
	}})
	w.ok(signing.Run(t.Context(), "low").Err)
	refusal = errors.New("she has left")
	w.fails(signing.Run(t.Context(), "low").Err, diag.AlertIdentity, "cannot be signed in")
	w.equal(seen, "[ada/ / ada/fresh]")
	w.equal(len(w.received()), 3)

	stored, _, err := private.Of[catalog.Config](w.lake).Keys.Get(t.Context(), "local.prism.alert.low")
	w.equal([]any{bytes.Contains(stored, []byte("hush")), err}, "[false <nil>]")
}

// The files in testdata are an alert of version 1, whose table has yet to take a tick's rows. They may never be rewritten.
func TestAlertsOfEarlierBuilds(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	stores := private.Of[catalog.Config](w.lake)
	record, err := os.ReadFile("testdata/v1.json")
	w.ok(err)
	result, err := os.ReadFile("testdata/v1-result.json")
	w.ok(err)
	w.ok(stores.Keys.Put(ctx, "local.prism.alert.low", bytes.ReplaceAll(record, []byte("WEBHOOK"), []byte(w.hook.URL))))
	w.ok(stores.Files.Put(ctx, "alerts/local/low/MZXW6YTBOI2DGNBV.json", result))
	w.equal(w.Run(ctx, "low").Tick.State, alert.Fired)
	w.equal([]any{w.logged("sku"), w.logged("alert_tick"), len(w.received()), w.saved()}, "[[old] [low-20260331T110000Z-GEZDGNBV] 0 0]")
	w.equal(w.due(), "[fired]")
	p := w.received()[0]
	w.equal([]any{p.RowCount, p.Chart.ContentType, p.request.Header.Get("X-Key"), w.status().CreatedBy}, "[2 image/svg+xml k ada]")
}

func TestWhatThisBuildDoesNotKnowIsKept(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	keys := private.Of[catalog.Config](w.lake).Keys
	w.create(nil)
	text, _, err := keys.Get(ctx, "local.prism.alert.low")
	w.ok(err)
	others := map[string]string{
		"local.prism.alert.meta":  strings.Replace(string(text), `"version":1`, `"version":2`, 1),
		"local.prism.alert.never": strings.Replace(string(text), `"interval_seconds":3600`, `"interval_seconds":0`, 1),
		"local.alert.low":         `{"name":"low","query":"SELECT 1","interval_seconds":300,"enabled":true,"version":1}`,
	}
	for key, value := range others {
		w.ok(keys.Put(ctx, key, []byte(value)))
	}
	w.ok(keys.Put(ctx, "local.prism.alert.low", append([]byte(`{"later":[1],`), text[1:]...)))

	outcomes, err := w.RunDue(ctx)
	w.equal([]any{len(outcomes), outcomes[0].Tick.State, err}, "[3 fired <nil>]")
	w.fails(outcomes[1].Err, diag.CatalogBroken, "version 2")
	w.fails(outcomes[2].Err, diag.CatalogBroken, "damaged")
	w.fails(w.Disable(ctx, "meta"), diag.CatalogBroken, "version 2")
	for key, value := range others {
		now, _, _ := keys.Get(ctx, key)
		w.equal(string(now), value)
	}
	text, _, _ = keys.Get(ctx, "local.prism.alert.low")
	w.equal(bytes.Contains(text, []byte(`"later":[1]`)), true)
	clusters, err := w.lake.Clusters(ctx)
	w.equal([]any{clusters, err}, "[[local] <nil>]")

	w.ok(w.Drop(ctx, "never"))
	w.ok(w.lake.Backup(ctx, catalog.BackupOptions{}))
	restored := catalog.New(catalog.Config{Keys: kv.Memory(), Files: private.Of[catalog.Config](w.lake).Files})
	w.ok(restored.Restore(ctx, catalog.RestoreOptions{}))
	list, err := w.runner(alert.Config{Catalog: restored}).List(ctx)
	w.equal([]any{len(list), list[0].Last.State, list[1].Broken != "", err}, "[2 fired true <nil>]")
}
