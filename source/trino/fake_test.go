package trino

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
)

// fake speaks Trino's protocol. It knows the columns of some tables, and runs no SQL.
type fake struct {
	*httptest.Server
	// answer gives the reply to a query that is not about a table's columns or version.
	answer func(sql string) reply

	// override, unless nil, may reply to any query first.
	override func(sql string) (reply, bool)

	mu        sync.Mutex
	snapshot  string // of every table; if it is empty they are not Iceberg's
	replies   []reply
	queries   []string // that answer was asked
	headers   []http.Header
	cancelled []string
}

// reply is a query's result.
type reply struct {
	columns string   // "NAME TYPE, NAME TYPE"
	pages   []string // the JSON of each page's rows
	failure string   // the name of an error that follows them
	// before is called before each page, and reports whether it has answered in its place.
	before func(page int, w http.ResponseWriter, r *http.Request) bool

	sql string
}

var fakeTables = map[string]string{
	"sales":    `store bigint, amount double, price decimal, item varchar, it's"odd" varchar, paid boolean, day date, wall timestamp, at timestamp with time zone, tags array`,
	"stores":   "id bigint, chain varchar",
	"lineitem": "orderkey bigint, extendedprice double, discount double, returnflag varchar, shipdate date, shipmode varchar",
	"orders":   "orderkey bigint, orderdate date, orderpriority varchar",
}

func newFake(t *testing.T, start func(http.Handler) *httptest.Server, answer func(sql string) reply) *fake {
	f := &fake{answer: answer}
	f.Server = start(f)
	t.Cleanup(f.Close)
	return f
}

func (f *fake) replyTo(sql string) reply {
	if f.override != nil {
		if re, ok := f.override(sql); ok {
			return re
		}
	}
	switch {
	case strings.HasSuffix(sql, " LIMIT 0"):
		for name, columns := range fakeTables {
			if strings.Contains(sql, `."`+name+`" `) {
				return reply{columns: columns}
			}
		}
		return reply{failure: "TABLE_NOT_FOUND"}
	case strings.Contains(sql, "connector_name") && f.snapshot == "":
		return reply{columns: "name varchar", pages: []string{`[["hive"]]`}}
	case strings.Contains(sql, "connector_name"):
		return reply{columns: "name varchar", pages: []string{`[["iceberg"]]`}}
	case strings.Contains(sql, "$refs"):
		return reply{columns: "id bigint", pages: []string{"[[" + f.snapshot + "]]"}}
	}
	f.queries = append(f.queries, sql)
	return f.answer(sql)
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var query, page int
	f.mu.Lock()
	f.headers = append(f.headers, r.Header)
	if r.Method == http.MethodPost {
		sql, _ := io.ReadAll(r.Body)
		query, page, f.replies = len(f.replies), -1, append(f.replies, f.replyTo(string(sql)))
		f.replies[query].sql = string(sql)
	} else {
		_, _ = fmt.Sscanf(r.URL.Path, "/v1/statement/%d/%d", &query, &page)
	}
	re := f.replies[query]
	if r.Method == http.MethodDelete {
		f.cancelled = append(f.cancelled, re.sql)
	}
	f.mu.Unlock()
	if r.Method == http.MethodDelete {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if re.before != nil && re.before(page, w, r) {
		return
	}
	out := map[string]any{"id": fmt.Sprint("q", query)}
	switch {
	case page < len(re.pages):
		out["nextUri"] = fmt.Sprintf("http://%s/v1/statement/%d/%d", r.Host, query, page+1)
	case re.failure != "":
		out["error"] = map[string]string{"errorName": re.failure, "message": "it went wrong"}
	}
	if page >= 0 && re.columns != "" {
		var columns []any
		for column := range strings.SplitSeq(re.columns, ", ") {
			name, kind, _ := strings.Cut(column, " ")
			columns = append(columns, map[string]any{"name": name, "type": kind, "typeSignature": map[string]string{"rawType": kind}})
		}
		if out["columns"] = columns; page < len(re.pages) {
			out["data"] = json.RawMessage(re.pages[page])
		}
	}
	_ = json.NewEncoder(w).Encode(out)
}

// seen returns a copy of one of the fake's records.
func seen[T any](f *fake, record *[]T) []T {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(*record)
}

func (f *fake) catalog(t *testing.T, config Config) *Catalog {
	t.Helper()
	config.URL, config.Catalog, config.Schema, config.Transport = f.URL, "lake", "db", f.Client().Transport
	config.Backoff = time.Millisecond
	c, err := NewCatalog(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (f *fake) engine(t *testing.T, opts ...prism.EngineOption) *prism.Engine {
	return prism.New(append(opts, prism.WithCatalog(f.catalog(t, Config{})))...)
}

const byItem = "{data: {table: sales}, mark: bar, encoding: {x: {field: item}, y: {aggregate: count}}}"

// counts answers the query of byItem.
func counts(string) reply {
	return reply{columns: "a varchar, b bigint", pages: []string{`[["pears", 2]]`, `[["figs", 5]]`}}
}

func render(ctx context.Context, e *prism.Engine, spec string) (string, error) {
	chart, err := e.Compile([]byte(spec))
	if err != nil {
		return "", err
	}
	var svg bytes.Buffer
	_, err = chart.Render(ctx, &svg)
	return svg.String(), err
}

func mustRender(ctx context.Context, t *testing.T, e *prism.Engine, spec string) string {
	t.Helper()
	svg, err := render(ctx, e, spec)
	if err != nil {
		t.Fatal(err)
	}
	return svg
}

// wantError checks the first diagnostic of an error, and returns it.
func wantError(t *testing.T, err error, code diag.Code, words string) (at, hint string) {
	t.Helper()
	list := diag.From(err, diag.InternalError, "")
	if len(list) == 0 || list[0].Code != code || !strings.Contains(list[0].Message, words) {
		t.Fatalf("got %v, want %s with %q", err, code, words)
	}
	return string(list[0].Pointer), list[0].Hint
}
