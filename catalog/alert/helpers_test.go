package alert_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

const (
	lowRows  = "data: {table: stock}\ntransform: [{filter: datum.qty < 10}]\n"
	lowChart = lowRows + "mark: bar\nencoding: {x: {field: sku}, y: {field: qty, type: quantitative}}\n"
)

var start = time.Date(2026, 3, 31, 12, 0, 0, 0, time.UTC)

// world is a catalog with a table of stock, a clock, and a webhook on loopback.
type world struct {
	testing.TB
	*alert.Manager
	lake    *catalog.Catalog
	elapsed atomic.Int64
	hook    *httptest.Server

	mu     sync.Mutex
	posts  []post
	answer http.HandlerFunc
}

type post struct {
	Alert, Tick string
	Time        time.Time
	RowCount    int `json:"row_count"`
	Skipped     int
	Truncated   bool
	Rows        json.RawMessage
	Chart       *struct {
		ContentType string `json:"content_type"`
		Base64      []byte
	}
	Warnings []struct{ Code diag.Code }

	body    string
	request *http.Request
}

func newWorld(t *testing.T) *world {
	return worldOn(t, catalog.Config{Keys: kv.Memory(), Files: bucket.Memory()})
}

func worldOn(t *testing.T, cfg catalog.Config) *world {
	w := &world{TB: t, lake: catalog.New(cfg)}
	w.Manager = w.runner(alert.Config{})
	w.hook = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		p := post{body: string(body), request: r}
		if err := json.Unmarshal(body, &p); err != nil {
			t.Error(err)
		}
		w.mu.Lock()
		w.posts = append(w.posts, p)
		answer := w.answer
		w.mu.Unlock()
		if answer != nil {
			answer(out, r)
		}
	}))
	t.Cleanup(w.hook.Close)
	w.stock(`[{"sku":"a","qty":2},{"sku":"b","qty":50}]`)
	return w
}

// runner returns another process's manager, by the same clock.
func (w *world) runner(cfg alert.Config) *alert.Manager {
	if cfg.Catalog == nil {
		cfg.Catalog = w.lake
	}
	return alert.New(cfg).WithClock(func() time.Time { return start.Add(time.Duration(w.elapsed.Load())) })
}

func (w *world) pass(d time.Duration) { w.elapsed.Add(int64(d)) }

func (w *world) answerWith(answer http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.answer = answer
}

func status(code int) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(code) }
}

func (w *world) received() []post {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.posts)
}

// ok fails the test if the last of a call's results is an error.
func (w *world) ok(results ...any) {
	w.Helper()
	if err, _ := results[len(results)-1].(error); err != nil {
		w.Fatal(err)
	}
}

func (w *world) equal(got, want any) {
	w.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.Fatalf("got  %v\nwant %v", got, want)
	}
}

func (w *world) fails(err error, code diag.Code, text string) {
	w.Helper()
	if d, ok := errors.AsType[diag.Diagnostic](err); !ok || d.Code != code || !strings.Contains(err.Error(), text) {
		w.Fatalf("got the error %v, want %s with %q", err, code, text)
	}
}

func (w *world) stock(rows string) {
	w.Helper()
	t, err := table.FromInline([]byte(rows), nil, limits.Limits{})
	w.ok(err)
	w.ok(w.lake.Append(w.Context(), "stock", catalog.AddOptions{}, source.FromTable("rows", t)))
}

// low is an alert with both a webhook and a table.
func (w *world) low() alert.Alert {
	return alert.Alert{Name: "low", Spec: []byte(lowRows), Every: time.Hour, Webhook: alert.Webhook{URL: w.hook.URL}, Table: "log"}
}

func (w *world) create(edit func(*alert.Alert)) {
	w.Helper()
	a := w.low()
	if edit != nil {
		edit(&a)
	}
	w.ok(w.Create(w.Context(), a))
}

// due runs what is due, and returns the state of each tick.
func (w *world) due() (states []alert.State) {
	w.Helper()
	outcomes, err := w.RunDue(w.Context())
	w.ok(err)
	for _, o := range outcomes {
		states = append(states, o.Tick.State)
	}
	return states
}

func (w *world) status() alert.Status {
	w.Helper()
	list, err := w.List(w.Context())
	w.ok(err)
	return list[0]
}

// logged returns a column of the table "log", or nothing if there is no such table.
func (w *world) logged(column string) (values []string) {
	w.Helper()
	chart, err := prism.New(prism.WithCatalog(w.lake)).Compile([]byte("data: {table: log}"))
	w.ok(err)
	rows, _, err := chart.Rows(w.Context())
	if err != nil {
		w.fails(err, diag.SourceNotFound, "log")
		return nil
	}
	for i := range rows.Len() {
		values = append(values, rows.Column(column).ValueAt(i).String())
	}
	return values
}

// saved counts the results of "low" that are in the bucket.
func (w *world) saved() int {
	files, err := private.Of[catalog.Config](w.lake).Files.List(w.Context(), "alerts/local/low")
	w.ok(err)
	return len(files)
}
