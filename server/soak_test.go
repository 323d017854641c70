//go:build integration

package server_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/server"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

var soakTime = flag.Duration("soak", 30*time.Second, "how long TestSoak lasts")

const (
	soakClients, soakTenants, soakKinds = 64, 8, 4
	soakCache                           = 4 << 20 // small, so that it is full early on and evicts throughout

	soakSpec = `
params: [{name: tenant, value: -1}, {name: factor, value: 1, bind: {input: range, min: 1, max: 1000}}]
transform: [{filter: datum.tenant == tenant}, {calculate: datum.sold * factor, as: worth}]
encoding: {x: {field: kind, type: nominal}, y: {field: worth, aggregate: sum}}
layer: [{mark: bar}, {mark: text, encoding: {text: {field: worth, aggregate: sum, format: d}}}]`
)

type sale struct{ Tenant, Kind, Sold int64 }

func salesTable(sales []sale) (*table.Table, error) {
	rows := make([]map[string]int64, len(sales))
	for i, s := range sales {
		rows[i] = map[string]int64{"tenant": s.Tenant, "kind": s.Kind, "sold": s.Sold}
	}
	return table.FromMaps(rows)
}

// totals returns what so many appends add up to. Each pair of a tenant and a number of appends has totals of its own.
func totals(appends int64) (sales []sale) {
	for tenant := range int64(soakTenants) {
		for kind := range int64(soakKinds) {
			sales = append(sales, sale{tenant, kind, appends * (1 + kind + 10*tenant)})
		}
	}
	return sales
}

// soak is a server under load. A chart must show at least the appends that had ended when it was asked for, and none that had not begun when it came.
type soak struct {
	*site
	client       *http.Client
	oracle       *server.Server // draws from totals, with no cache, catalog or file
	begun, ended atomic.Int64
	working      sync.RWMutex // shared by requests and appends, so that the heap can be measured between them

	right, unchanged, busy, cancelled, streams atomic.Int64
}

func (s *soak) appendOnce(ctx context.Context, writer *catalog.Catalog) {
	s.working.RLock()
	defer s.working.RUnlock()
	n := s.begun.Add(1)
	rows, err := salesTable(totals(1))
	must(s.t, err)
	_, err = writer.Append(ctx, "sales", catalog.AddOptions{}, source.FromTable("sales", rows))
	must(s.t, err)
	text := "tenant,kind,sold\n"
	for _, row := range totals(n) {
		text += fmt.Sprintf("%d,%d,%d\n", row.Tenant, row.Kind, row.Sold)
	}
	write(s.t, s.dir, files{"sales.csv": text})
	if s.ended.Store(n); n%20 == 0 {
		_, err = writer.Compact(ctx, "sales", catalog.CompactOptions{})
		must(s.t, err)
	}
}

func (s *soak) expected(path, tenant string, appends int64) string {
	r, w := httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil), httptest.NewRecorder()
	r.Header.Set("User", tenant)
	r.Header.Set("Appends", fmt.Sprint(appends))
	s.oracle.ServeHTTP(w, r)
	return w.Body.String()
}

// held is a chart that a client has.
type held struct {
	path, etag string
	appends    int64
}

func (s *soak) ask(r *rand.Rand, tenant string, last held) held {
	s.working.RLock()
	defer s.working.RUnlock()
	path, patience := last.path, time.Hour
	if path == "" || r.IntN(3) > 0 {
		last = held{}
		path = fmt.Sprintf("/charts/%s.%s?p.factor=%d&p.tenant=%d%s", []string{"table", "table", "file"}[r.IntN(3)],
			strings.Fields("svg svg svg svg csv json png pdf")[r.IntN(8)], 1+r.IntN([]int{2, 1000}[r.IntN(2)]), r.IntN(soakTenants),
			[]string{"", "", "&theme=dark", "&width=300&hover"}[r.IntN(4)])
	}
	switch r.IntN(40) {
	case 0:
		path, patience = "/events", time.Duration(r.Int64N(int64(time.Second)))
		s.streams.Add(1)
	case 1, 2, 3, 4:
		patience = time.Microsecond << r.IntN(20)
	}
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+path, nil)
	req.Header.Set("User", tenant)
	req.Header.Set("If-None-Match", last.etag)

	least := s.ended.Load()
	var body []byte
	answer, err := s.client.Do(req)
	if err == nil {
		body, err = io.ReadAll(answer.Body)
		err = errors.Join(err, answer.Body.Close())
	}
	most := s.begun.Load()
	switch {
	case err != nil && ctx.Err() != nil:
		s.cancelled.Add(1)
	case err != nil:
		s.t.Errorf("%s: %v", path, err)
	case answer.StatusCode == http.StatusServiceUnavailable && answer.Header.Get("Retry-After") != "":
		s.busy.Add(1)
	case answer.StatusCode == http.StatusNotModified && last.appends >= least:
		s.unchanged.Add(1)
	case answer.StatusCode != http.StatusOK:
		s.t.Errorf("%s, with %d appends ended and %d held: status %d\n%s", path, least, last.appends, answer.StatusCode, body)
	default:
		for n := most; n >= least; n-- {
			if string(body) == s.expected(path, tenant, n) {
				s.right.Add(1)
				return held{path, answer.Header.Get("ETag"), n}
			}
		}
		s.t.Errorf("%s is not tenant %s's chart after any of %d to %d appends:\n%.2000q", path, tenant, least, most, body)
	}
	return last
}

func tenantOf(r *http.Request) server.Grant {
	tenant, _ := strconv.Atoi(r.Header.Get("User"))
	return server.Grant{Params: map[string]any{"tenant": tenant}}
}

func (s *soak) liveHeap() uint64 {
	s.working.Lock()
	defer s.working.Unlock()
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestSoak(t *testing.T) {
	tables := t.TempDir()
	reader, writer := catalog.New(catalog.Folder(tables)), catalog.New(catalog.Folder(tables))
	defer func() { must(t, errors.Join(reader.Close(), writer.Close())) }()
	s := &soak{client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: soakClients}}}
	s.site = serve(t, server.Config{
		EngineOptions: []prism.EngineOption{prism.WithCatalog(reader)}, CacheBytes: soakCache, Poll: 100 * time.Millisecond,
		Hook: func(r *http.Request, _ string) (server.Grant, error) { return tenantOf(r), nil },
	}, files{"table.vl.yaml": "data: {table: sales}" + soakSpec, "file.vl.yaml": "data: {url: sales.csv}" + soakSpec})
	s.oracle = serve(t, server.Config{CacheBytes: -1, Wait: time.Hour, Hook: func(r *http.Request, _ string) (server.Grant, error) {
		appends, _ := strconv.ParseInt(r.Header.Get("Appends"), 10, 64)
		rows, err := salesTable(totals(appends))
		g := tenantOf(r)
		g.Data = map[string]*table.Table{"sales": rows}
		return g, err
	}}, files{"table.vl.yaml": "data: {name: sales}" + soakSpec, "file.vl.yaml": "data: {name: sales}" + soakSpec}).Config.Handler.(*server.Server)
	s.appendOnce(t.Context(), writer)
	before := goleak.IgnoreCurrent()

	start := time.Now()
	going := func() bool { return time.Since(start) < *soakTime && !t.Failed() }
	var clients sync.WaitGroup
	for i := range soakClients {
		clients.Go(func() {
			for r, last := rand.New(rand.NewPCG(1, uint64(i))), (held{}); going(); {
				last = s.ask(r, strconv.Itoa(i%soakTenants), last)
			}
		})
	}
	var heaps []uint64
	clients.Go(func() {
		for ; len(heaps) < 3 && !t.Failed(); time.Sleep(100 * time.Millisecond) {
			if time.Since(start) > *soakTime*time.Duration(len(heaps)+1)/3 {
				heaps = append(heaps, s.liveHeap())
			}
		}
	})
	for ; going(); time.Sleep(200 * time.Millisecond) {
		// In a lull the file gets a version and the caches are hit, so the next append has something to make stale.
		if s.appendOnce(t.Context(), writer); s.ended.Load()%16 == 0 {
			time.Sleep(5 * time.Second)
		}
	}
	clients.Wait()
	t.Logf("%d appends; %d charts right, %d unchanged, %d refused with 503, %d cancelled (%d streams)",
		s.ended.Load(), s.right.Load(), s.unchanged.Load(), s.busy.Load(), s.cancelled.Load(), s.streams.Load())
	if t.Failed() {
		return
	}
	if s.right.Load() == 0 || s.unchanged.Load() == 0 || s.cancelled.Load() == 0 || s.ended.Load() < 2 {
		t.Fatal("too little happened to tell anything")
	}

	// The first third is for the caches to fill.
	t.Logf("live heap after each third: %.1f, %.1f and %.1f MB", float64(heaps[0])/1e6, float64(heaps[1])/1e6, float64(heaps[2])/1e6)
	if heaps[2] > heaps[0]+soakCache {
		t.Error("the heap grew by more than the caches can hold")
	}
	s.client.CloseIdleConnections()
	goleak.VerifyNone(t, before) // while the server is still open
	// The server's own failures count even where their client had left.
	s.get("/metrics").is(200, "prism_renders_running 0\n", "prism_event_streams 0\n").lacks(`code="500"`, `code="502"`, `code="504"`, `code="422"`)
}
