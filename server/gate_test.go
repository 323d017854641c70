package server_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/server"
	"github.com/prism/prism/source"
)

// slowCatalog says when it is asked for a table, and answers once it is released.
type slowCatalog struct {
	ownRows
	asked, released chan struct{}
}

func (c slowCatalog) Open(ctx context.Context, ref source.TableRef) (source.Source, error) {
	c.asked <- struct{}{}
	select {
	case <-c.released:
		return c.ownRows.Open(ctx, ref)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func withSlowCatalog(cfg server.Config) (server.Config, slowCatalog) {
	c := slowCatalog{asked: make(chan struct{}, 8), released: make(chan struct{})}
	cfg.EngineOptions = []prism.EngineOption{prism.WithCatalog(c)}
	return cfg, c
}

var slowChart = files{"slow.vl.yaml": "data: {table: t}\n" + bars}

func TestOverloadAnswers503(t *testing.T) {
	cfg, catalog := withSlowCatalog(server.Config{Concurrency: 1, Wait: time.Millisecond})
	s := serve(t, cfg, slowChart)
	var first sync.WaitGroup
	first.Go(func() { s.get("/charts/slow.svg").is(200, "fruit-of") })
	<-catalog.asked
	s.get("/charts/slow.svg").fails(503, diag.ServerOverloaded).has("Retry-After", "1")
	s.get("/healthz").is(200)
	s.get("/metrics").is(200, "prism_renders_running 1\n")
	close(catalog.released)
	first.Wait()
	s.get("/charts/slow.svg").is(200)
}

func TestSlowChartTimesOut(t *testing.T) {
	cfg, _ := withSlowCatalog(server.Config{Timeout: 10 * time.Millisecond})
	serve(t, cfg, slowChart).get("/charts/slow.svg").fails(504, diag.ServerTimeout)
}

func TestAClientThatLeavesGivesUpItsSlot(t *testing.T) {
	cfg, catalog := withSlowCatalog(server.Config{Concurrency: 1, Wait: time.Minute, Timeout: time.Hour})
	s := serve(t, cfg, slowChart)
	write(t, s.dir, oneChart)
	ctx, leave := context.WithCancel(t.Context())
	go func() { <-catalog.asked; leave() }()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/charts/slow.svg", nil)
	must(t, err)
	if _, err := s.Client().Do(req); err == nil { //nolint:bodyclose // there is none
		t.Fatal("the request was answered")
	}
	s.get("/charts/a.svg").is(200)
}

func TestShutdownEndsStreamsAndFinishesCharts(t *testing.T) {
	cfg, catalog := withSlowCatalog(server.Config{Dir: t.TempDir(), Poll: time.Hour})
	write(t, cfg.Dir, oneChart)
	charts, err := server.New(cfg)
	must(t, err)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- charts.Serve(ctx, l) }()

	elsewhere := httptest.NewServer(nil) // for its client
	defer elsewhere.Close()
	elsewhere.URL = "http://" + l.Addr().String()
	s := &site{elsewhere, t, cfg.Dir}
	events := listen(t, s.URL+"/events", "")
	events.hears("a")
	write(t, s.dir, slowChart)
	var underWay sync.WaitGroup
	underWay.Go(func() { s.get("/charts/slow.svg").is(200, "fruit-of") })
	<-catalog.asked
	stop()
	events.hears("")
	close(catalog.released)
	underWay.Wait()
	must(t, <-served)
	must(t, charts.Close())
}

// outward is a listener on loopback that claims to be on every address.
type outward struct{ net.Listener }

func (outward) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestOtherAddressesNeedAToken(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	for _, token := range []string{"", "open-sesame"} {
		charts, err := server.New(server.Config{Dir: t.TempDir(), Token: token})
		must(t, err)
		l, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		if err := charts.Serve(ctx, outward{l}); (err == nil) != (token != "") {
			t.Errorf("with the token %q: %v", token, err)
		}
		must(t, charts.Close())
	}
}
