// Package server serves a folder of specs over HTTP: each as a picture or as rows, and all on a page that keeps itself up to date.
//
//	GET  /charts/NAME.svg   also .png, .pdf, .csv and .json, for the spec NAME.vl.json, .vl.yaml or .vl.yml
//	GET  /charts            the charts and their parameters
//	GET  /events            server-sent events, as charts change
//	GET  /                  the page
//	POST /render            a posted spec, if that is allowed
//	GET  /healthz, /metrics
//
// A spec reads only what is inside the folder, the hosts on a list, the engine's catalogs, and what a [Hook] supplies.
// A failure is answered with a JSON array of diagnostics. docs/dashboards.md has the details.
package server

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lru"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// Config says what a server serves, and to whom. Only Dir or FS is required.
type Config struct {
	// Dir is the folder of specs and their data. Nothing outside it is read, whatever its symbolic links say, and nothing whose name starts with a dot.
	Dir string
	// FS stands in for Dir, as for embedded specs. The server cannot see where its links lead, so keeping them inside is up to it.
	FS fs.FS
	// Private lists what specs may not read although it is in reach: paths on this machine, such as a catalog's folder, and URLs in Stores.
	Private []string
	// AllowHosts lists where specs may read URLs: "data.example.com" (ports 80 and 443), "data.example.com:8443",
	// "*.example.com", or with a scheme, as in "https://data.example.com" and "s3://bucket".
	AllowHosts []string
	// Stores read URLs of schemes other than http and https, on AllowHosts only.
	Stores map[string]source.Store

	// EngineOptions add catalogs, formats and fonts. The server sets the engine's files, web stores, limits and cache itself.
	EngineOptions []prism.EngineOption
	// Options apply to every render, under the query's and the hook's.
	Options []prism.Option

	// Token, if set, must come with each request as "Authorization: Bearer TOKEN". The page asks for it.
	Token string
	// Hook, if set, is asked about each request that has passed the other checks.
	Hook Hook
	// Hostnames lists the names by which the server may be called, besides localhost and IP addresses. "*" allows any.
	Hostnames []string
	// AllowOrigins lists the other sites whose scripts may call the server, such as "https://app.example.com".
	AllowOrigins []string
	// AllowPost turns on POST /render.
	AllowPost bool

	// Limits cap each render. A zero field takes its value from [limits.Tight]. The spec limit also caps a request's body.
	Limits limits.Limits
	// Timeout caps the time of one render. The default is 30 seconds.
	Timeout time.Duration
	// Concurrency caps the renders that run at once. The default is twice the number of cores.
	Concurrency int
	// Wait is how long a request may queue for its turn before it is answered with 503. The default is 2 seconds.
	Wait time.Duration
	// CacheBytes is how many bytes of tables, specs and pictures are kept between requests. The default is 256 MiB, and less than zero keeps only a few specs.
	CacheBytes int64
	// Poll is how often an open page's charts are checked for changes. The default is a second.
	Poll time.Duration
	// Logger gets each request at the debug level, and the server's own failures as errors. The default logs nothing.
	Logger *slog.Logger
}

// Server is an [http.Handler]. Its page uses relative addresses, so it can be mounted under [http.StripPrefix].
type Server struct {
	cfg     Config
	engine  *prism.Engine
	library *library
	stores  map[string]source.Store // all that specs may read, by scheme
	answers *lru.Cache[string, *answer]
	gate    *gate
	metrics metrics
	routes  *http.ServeMux
	release func() error

	closed    context.Context
	close     context.CancelFunc
	shutdowns sync.Map // for each *http.Server that has called, a context that ends as it shuts down
}

// New returns a server, which must be closed.
func New(cfg Config) (*Server, error) {
	if err := cfg.settle(); err != nil {
		return nil, err
	}
	allowed, err := parseAllowList(cfg.AllowHosts, cfg.Private)
	if err != nil {
		return nil, err
	}
	files, closeFiles, err := openFiles(cfg)
	if err != nil {
		return nil, err
	}
	s := &Server{cfg: cfg, gate: newGate(cfg)}
	var hangUp func()
	s.stores, hangUp = allowed.stores(cfg.Stores, cfg.Limits.Memory)
	s.stores[""] = source.FS(files)
	s.release = sync.OnceValue(func() error { hangUp(); return closeFiles() })

	setup := append(slices.Clip(cfg.EngineOptions), prism.WithLimits(cfg.Limits))
	for scheme, store := range s.stores {
		setup = append(setup, prism.WithStore(scheme, store))
	}
	s.library = &library{files: files, limits: cfg.Limits, poll: cfg.Poll, compiled: lru.New[specKey, *prism.Chart](max(cfg.CacheBytes/4, leastSpecBytes))}
	if cfg.CacheBytes > 0 {
		setup = append(setup, prism.WithCache(cfg.CacheBytes/2))
		s.answers = lru.New[string, *answer](cfg.CacheBytes / 4)
	}
	s.engine = prism.New(setup...)
	s.library.engine = s.engine
	if err := s.rehearse(); err != nil {
		return nil, errors.Join(err, s.release())
	}
	s.closed, s.close = context.WithCancel(context.Background())
	s.routes = s.newRoutes()
	return s, nil
}

func badSetup(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.ServerSetup, "", format, args...)
}

// settle fills in the defaults.
func (c *Config) settle() error {
	if c.Timeout < 0 || c.Concurrency < 0 || c.Wait < 0 || c.Poll < 0 {
		return badSetup("the timeout, concurrency, wait and poll interval cannot be below zero")
	}
	c.Timeout, c.Wait, c.Poll = cmp.Or(c.Timeout, 30*time.Second), cmp.Or(c.Wait, 2*time.Second), cmp.Or(c.Poll, time.Second)
	c.Concurrency, c.CacheBytes = cmp.Or(c.Concurrency, 2*runtime.GOMAXPROCS(0)), cmp.Or(c.CacheBytes, 256<<20)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	l, tight := c.Limits, limits.Tight()
	c.Limits = limits.Limits{
		Spec: cmp.Or(l.Spec, tight.Spec), Depth: cmp.Or(l.Depth, tight.Depth), Rows: cmp.Or(l.Rows, tight.Rows),
		Memory: cmp.Or(l.Memory, tight.Memory), Expansion: cmp.Or(l.Expansion, tight.Expansion), Marks: cmp.Or(l.Marks, tight.Marks),
		Domain: cmp.Or(l.Domain, tight.Domain), Views: cmp.Or(l.Views, tight.Views), Pixels: cmp.Or(l.Pixels, tight.Pixels),
	}
	return checkSites(c.Hostnames, c.AllowOrigins)
}

// rehearse finds a damaged font or an unknown theme now, when it would otherwise be blamed on each request.
func (s *Server) rehearse() error {
	chart, err := s.engine.Compile([]byte(`{"data": {"values": [{}]}}`))
	if err != nil {
		return err
	}
	_, _, err = chart.Rows(context.Background(), s.cfg.Options...)
	// The options may set parameters that the real charts have.
	return slices.DeleteFunc(diag.From(err, diag.InternalError, ""), func(d diag.Diagnostic) bool { return d.Code == diag.CompileUnknownParam }).Err()
}

// Engine returns the engine that draws the server's charts, for other work that must read no more than they can, such as alerts.
// It has the server's folder, hosts, limits and cache. Its renders pass through neither the hook nor the server's queue.
func (s *Server) Engine() *prism.Engine { return s.engine }

// Close ends the event streams and lets go of the folder. Call it once requests have stopped.
func (s *Server) Close() error {
	s.close()
	return s.release()
}
