package alert_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"go.uber.org/goleak"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/catalog/kv/nats"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/private"
)

// onEachStore runs a test with a function that connects anew to one catalog, as each process would.
func onEachStore(t *testing.T, test func(t *testing.T, connect func() catalog.Config)) {
	t.Run("bbolt", func(t *testing.T) {
		folder := t.TempDir()
		test(t, func() catalog.Config { return catalog.Folder(folder) })
	})
	t.Run("nats", func(t *testing.T) {
		s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		s.Start()
		t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
		if !s.ReadyForConnections(time.Minute) {
			t.Fatal("the server did not start")
		}
		files := bucket.Memory()
		test(t, func() catalog.Config {
			keys, err := nats.New(nats.Config{URL: s.ClientURL()})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = keys.Close() })
			return catalog.Config{Keys: keys, Files: files}
		})
	})
}

// tapped lets a test act before and after each write of an alert, or fail it.
type tapped struct {
	kv.Store
	tap func(write func() error) error
}

func (s tapped) Swap(ctx context.Context, key string, value []byte, old kv.Revision) (revision kv.Revision, err error) {
	if !strings.Contains(key, ".alert.") {
		return s.Store.Swap(ctx, key, value, old)
	}
	err = s.tap(func() error { revision, err = s.Store.Swap(ctx, key, value, old); return err })
	return revision, err
}

func (w *world) tapping(cfg catalog.Config, tap func(write func() error) error) *alert.Manager {
	cfg.Keys = tapped{cfg.Keys, tap}
	return w.runner(alert.Config{Catalog: catalog.New(cfg)})
}

// dying returns a runner whose nth write of an alert is its last act. That write is made or not.
func (w *world) dying(cfg catalog.Config, n int, made bool) *alert.Manager {
	return w.tapping(cfg, func(write func() error) error {
		if n--; n > 0 {
			return write()
		} else if n == 0 && made {
			w.ok(write())
		}
		return errors.New("killed")
	})
}

func TestTwoRunnersShareTheTicks(t *testing.T) {
	onEachStore(t, func(t *testing.T, connect func() catalog.Config) {
		const alerts, ticks = 3, 5
		w := worldOn(t, connect())
		for i := range alerts {
			w.create(func(a *alert.Alert) { a.Name = fmt.Sprint("a", i) })
		}
		runners := []*alert.Manager{w.Manager, w.runner(alert.Config{Catalog: catalog.New(connect())})}
		for range ticks {
			var group sync.WaitGroup
			for _, r := range runners {
				group.Go(func() {
					if outcomes, err := r.RunDue(t.Context()); err != nil || slices.ContainsFunc(outcomes, func(o alert.Outcome) bool { return o.Err != nil }) {
						t.Error(outcomes, err)
					}
				})
			}
			group.Wait()
			w.pass(time.Hour)
		}
		ids, times := []string{}, map[string]bool{}
		for _, p := range w.received() {
			ids, times[fmt.Sprint(p.Alert, p.Time)] = append(ids, p.Tick), true
		}
		w.equal([]int{len(ids), len(times)}, []int{alerts * ticks, alerts * ticks})
		w.equal(slices.Sorted(slices.Values(w.logged("alert_tick"))), slices.Sorted(slices.Values(ids)))
	})
}

func TestTheRunnerThatSwapsSecondLosesTheTick(t *testing.T) {
	onEachStore(t, func(t *testing.T, connect func() catalog.Config) {
		w := worldOn(t, connect())
		w.create(nil)
		slow := w.tapping(connect(), func(write func() error) error {
			w.equal(w.due(), "[fired]")
			return write()
		})
		outcomes, err := slow.RunDue(t.Context())
		w.equal([]any{outcomes, err, len(w.received())}, "[[] <nil> 1]")
	})
}

func TestATickOutlivesItsRunner(t *testing.T) {
	onEachStore(t, func(t *testing.T, connect func() catalog.Config) {
		w := worldOn(t, connect())
		w.create(nil)
		// The writes are the claim, the saving of the rows, the webhook's success, and the end.
		for _, c := range []struct {
			write          int
			made           bool
			posts, appends int
		}{{1, false, 1, 1}, {1, true, 1, 1}, {2, false, 1, 1}, {2, true, 1, 1}, {3, false, 2, 1}, {3, true, 1, 1}, {4, false, 1, 2}, {4, true, 1, 1}} {
			posts, appends := len(w.received()), len(w.logged("sku"))
			w.ok(w.dying(connect(), c.write, c.made).RunDue(t.Context()))
			if last := w.status().Last; last != nil && last.State == alert.Running {
				w.equal(w.due(), "[]")
				w.fails(w.Run(t.Context(), "low").Err, diag.AlertBusy, "another process")
			}
			w.pass(2 * time.Minute)
			w.due()
			last := w.status().Last
			w.equal([]any{c, last.State, len(w.received()) - posts}, []any{c, alert.Fired, c.posts})
			w.equal(w.logged("alert_tick")[appends:], slices.Repeat([]string{last.ID}, c.appends))
			for _, p := range w.received()[posts:] {
				w.equal(p.Tick, last.ID)
			}
			w.pass(58 * time.Minute)
		}
		w.equal(w.due(), "[fired]")
		w.equal(w.saved(), 0)
	})
}

func TestCrashesUseUpTheAttempts(t *testing.T) {
	w := newWorld(t)
	w.create(nil)
	for range 8 {
		w.ok(w.dying(private.Of[catalog.Config](w.lake), 1, true).RunDue(t.Context()))
		w.pass(2 * time.Minute)
	}
	w.equal(w.due(), "[failed]")
	w.pass(time.Hour)
	w.equal(w.due(), "[fired]")
}

func TestRetriesSendWhatWasFound(t *testing.T) {
	w := newWorld(t)
	w.create(nil)
	w.answerWith(status(http.StatusServiceUnavailable))
	w.equal(w.due(), "[retrying]")
	w.ok(w.lake.Delete(t.Context(), "stock", "qty < 10"))
	w.answerWith(nil)
	w.pass(5 * time.Second)
	w.equal(w.due(), "[fired]")
	posts := w.received()
	w.equal(posts[1].body, posts[0].body)
	w.equal([]any{posts[1].request.Header.Get("Prism-Attempt"), w.logged("sku"), w.status().Last.Problem, w.saved()}, "[2 [a]  0]")
}

func TestRetriesAreBounded(t *testing.T) {
	w := newWorld(t)
	w.create(nil)
	w.answerWith(status(http.StatusNotFound))
	for pause := 5 * time.Second; pause <= 320*time.Second; pause *= 2 {
		w.equal(w.due(), "[retrying]")
		w.pass(pause - time.Second)
		w.equal(w.due(), "[]")
		w.pass(time.Second)
	}
	w.equal(w.due(), "[failed]")
	w.equal(w.status().Last.Problem, "the webhook at "+w.hook.URL+" answered 404 Not Found")
	w.equal([]any{len(w.received()), w.logged("sku"), w.saved(), w.status().Next}, []any{8, "[a]", 0, start.Add(time.Hour)})
}

func TestAFailureToReadDoesNotHoldUpTheNextTick(t *testing.T) {
	w := newWorld(t)
	w.create(func(a *alert.Alert) { a.Every = 10 * time.Second })
	w.ok(w.lake.Drop(t.Context(), "stock"))
	w.equal(w.due(), "[retrying]")
	w.pass(5 * time.Second)
	w.equal(w.due(), "[failed]")
	w.stock(`[{"sku":"c","qty":1}]`)
	w.pass(5 * time.Second)
	w.equal(w.due(), "[fired]")
}

func TestATableOfOtherColumnsDoesNotHoldUpTheWebhook(t *testing.T) {
	w := newWorld(t)
	w.create(nil)
	w.ok(w.lake.Create(t.Context(), "log", catalog.Layout{Columns: []catalog.Column{{Name: "x", Type: "int64"}}}))
	o := w.Run(t.Context(), "low")
	w.fails(o.Err, diag.AlertUndelivered, `the table "log" did not take the rows`)
	w.equal([]any{o.Tick.State, len(w.received())}, "[failed 1]")
}

type full struct{ bucket.Store }

func (full) Put(context.Context, string, []byte) error { return errors.New("no space left") }

func TestAFullStoreDoesNotSilenceTheWebhook(t *testing.T) {
	w := newWorld(t)
	w.create(func(a *alert.Alert) { a.Table = "" })
	cfg := private.Of[catalog.Config](w.lake)
	cfg.Files = full{cfg.Files}
	o := w.runner(alert.Config{Catalog: catalog.New(cfg)}).Run(t.Context(), "low")
	w.fails(o.Warnings, diag.CatalogUnreachable, "no space left")
	w.equal([]any{o.Tick.State, len(w.received())}, "[fired 1]")
}

func TestARunnerThatHasLostItsClaimSendsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*world)
		posts     int
	}{
		"disabled":   {func(w *world) { w.ok(w.Disable(w.Context(), "low")) }, 0},
		"dropped":    {func(w *world) { w.ok(w.Drop(w.Context(), "low")) }, 0},
		"made anew":  {func(w *world) { w.ok(w.Drop(w.Context(), "low")); w.create(nil) }, 0},
		"taken over": {func(w *world) { w.pass(2 * time.Minute); w.equal(w.due(), "[fired]") }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.create(nil)
			stalled := w.runner(alert.Config{Engine: w.watching(func(context.Context) { c.meanwhile(w) })})
			w.fails(stalled.Run(t.Context(), "low").Err, diag.AlertBusy, "while it ran")
			w.equal([]int{len(w.received()), len(w.logged("sku")), w.saved()}, []int{c.posts, c.posts, 0})
		})
	}
}

func TestDisablingCancelsRetries(t *testing.T) {
	w := newWorld(t)
	w.create(nil)
	w.answerWith(status(http.StatusInternalServerError))
	w.equal([]any{w.due(), w.saved()}, "[[retrying] 1]")
	w.ok(w.Disable(t.Context(), "low"))
	w.pass(time.Hour)
	w.equal([]any{w.due(), w.status().Last.State, w.saved()}, "[[] cancelled 0]")
}

func TestServeHandsBackItsTickAsItStops(t *testing.T) {
	w := newWorld(t)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	ctx, stop := context.WithCancel(t.Context())
	w.create(nil)
	w.answerWith(func(_ http.ResponseWriter, r *http.Request) {
		if len(w.received()) == 1 {
			w.pass(time.Hour)
			return
		}
		stop()
		<-r.Context().Done()
	})
	w.runner(alert.Config{Poll: time.Millisecond, Timeout: time.Hour}).Serve(ctx)
	w.answerWith(nil)
	w.equal(w.due(), "[fired]")
	posts := w.received()
	w.equal([]any{len(posts), posts[2].Time, posts[2].Tick, w.status().Last.Attempts}, []any{3, start.Add(time.Hour), posts[1].Tick, 1})
}

// everySecond makes an alert that fires at the ticks that pass a test of their second, counted from the start.
func (w *world) everySecond(test string) {
	w.create(func(a *alert.Alert) {
		a.Every = time.Second
		a.Spec = fmt.Appendf(nil, "data: {table: stock}\ntransform: [{filter: datum.qty < 10}, {calculate: (now() - %d) / 1000, as: s}, {filter: '%s'}]", start.UnixMilli(), test)
	})
}

func TestTicksThatFallDueDuringRetriesAreRun(t *testing.T) {
	w := newWorld(t)
	w.everySecond("datum.s % 2 == 0")
	w.answerWith(status(http.StatusServiceUnavailable))
	w.equal(w.due(), "[retrying]")
	w.answerWith(nil)
	w.pass(5 * time.Second)
	w.equal(w.due(), "[fired quiet fired quiet fired quiet]")
	w.equal([]any{w.logged("s"), w.status().Skipped}, "[[0 2 4] 0]")
}

func TestAWindowOfTimeOutlastsAFailureToRead(t *testing.T) {
	w := newWorld(t)
	w.everySecond("datum.s == 0")
	w.ok(w.lake.Drop(t.Context(), "stock"))
	w.equal(w.due(), "[retrying]")
	w.stock(`[{"sku":"c","qty":1}]`)
	w.pass(5 * time.Second)
	w.equal(w.due()[0], alert.Fired)
}

func TestTicksPastTheBacklogAreCounted(t *testing.T) {
	w := newWorld(t)
	w.everySecond("datum.s >= 8")
	w.pass(1007 * time.Second)
	first := w.Run(t.Context(), "low").Tick
	w.equal([]any{first.State, first.Time, first.Skipped}, []any{alert.Quiet, start.Add(7 * time.Second), 7})
	w.ok(w.Run(t.Context(), "low").Err)
	w.ok(w.Run(t.Context(), "low").Err)
	w.equal([]any{w.received()[0].Skipped, w.received()[1].Skipped, w.status().Skipped}, "[7 0 7]")
}

// stopping is a log that ends a server at its first line.
type stopping struct {
	strings.Builder
	stop func()
}

func (s *stopping) Write(line []byte) (int, error) {
	s.stop()
	return s.Builder.Write(line)
}

func TestASpecWithNoClockRunsOnlyTheLatestTick(t *testing.T) {
	w := newWorld(t)
	w.create(nil)
	w.pass(3 * time.Hour)
	ctx, stop := context.WithCancel(t.Context())
	log := &stopping{stop: stop}
	w.runner(alert.Config{Logger: slog.New(slog.NewTextHandler(log, nil))}).Serve(ctx)
	w.equal([]any{len(w.received()), w.received()[0].Skipped, strings.Contains(log.String(), "skipped=3")}, "[1 3 true]")
}

func TestHangingWebhooksDoNotHoldUpOtherAlerts(t *testing.T) {
	const alerts = 9
	w := newWorld(t)
	for i := range alerts {
		w.create(func(a *alert.Alert) { a.Name, a.Table = fmt.Sprint("a", i), "" })
	}
	var arrived sync.WaitGroup
	arrived.Add(alerts)
	w.answerWith(func(http.ResponseWriter, *http.Request) { arrived.Done(); arrived.Wait() })
	w.equal(w.due(), slices.Repeat([]alert.State{alert.Fired}, alerts))
}
