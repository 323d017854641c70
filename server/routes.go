package server

import (
	"io"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
)

// exchange is one request and its answer.
type exchange struct {
	http.ResponseWriter
	r      *http.Request
	route  string // its name in the metrics
	status int
}

func (x *exchange) WriteHeader(status int) {
	x.status = status
	x.ResponseWriter.WriteHeader(status)
}

// Unwrap lets an [http.ResponseController] reach the connection.
func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

type route struct {
	name, method, path string
	needsToken         bool
	handle             func(*exchange) error
}

func (s *Server) routeTable() []route {
	const open, guarded = false, true
	return []route{
		{"chart", http.MethodGet, "/charts/{file...}", guarded, s.chart},
		{"list", http.MethodGet, "/charts", guarded, s.list},
		{"events", http.MethodGet, "/events", guarded, s.events},
		{"render", http.MethodPost, "/render", guarded, s.posted},
		{"metrics", http.MethodGet, "/metrics", guarded, s.report},
		{"session", http.MethodPost, "/session", guarded, s.startSession},
		// The page is the same for everyone, and has to load before it can ask for the token.
		{"page", http.MethodGet, "/{$}", open, s.page},
		{"page", http.MethodGet, "/assets/{file}", open, s.asset},
		{"health", http.MethodGet, "/healthz", open, s.health},
		{"other", "", "/", open, nowhere},
	}
}

func (s *Server) newRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	for _, route := range s.routeTable() {
		mux.HandleFunc(route.path, func(w http.ResponseWriter, r *http.Request) {
			x := w.(*exchange)
			x.r, x.route = r, route.name
			err := s.checkSite(x)
			if err == nil && x.preflight(route.method) {
				return
			}
			if err == nil {
				err = x.checkMethod(route.method)
			}
			if err == nil && route.needsToken {
				err = s.checkToken(r)
			}
			if err == nil {
				err = guard.Call(func() error { return route.handle(x) })
			}
			if err != nil {
				s.fail(x, err)
			}
		})
	}
	return mux
}

// ServeHTTP answers one request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	s.shutdownOf(httpServerOf(r))
	h := w.Header()
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Content-Security-Policy", documentPolicy)
	h.Set("Cache-Control", "no-store")
	x := &exchange{ResponseWriter: w, r: r, route: "other", status: http.StatusOK}
	switch {
	case isClean(r.URL.Path):
		s.routes.ServeHTTP(x, r)
	case r.URL.Path == "": // a prefix with no slash after it, from which the page's addresses would start a level too high
		asked, _, _ := strings.Cut(r.RequestURI, "?")
		h.Set("Location", "./"+path.Base(asked)+"/")
		x.WriteHeader(http.StatusTemporaryRedirect)
	default: // the mux would redirect it, perhaps out from under a prefix
		s.fail(x, nowhere(x))
	}
	s.metrics.count(x.route, x.status)
	s.cfg.Logger.LogAttrs(r.Context(), slog.LevelDebug, "request", slog.String("method", r.Method), slog.String("path", r.URL.Path),
		slog.Int("status", x.status), slog.Duration("took", time.Since(start)))
}

// isClean reports whether a path has no empty step, and none that starts with a dot.
func isClean(p string) bool {
	return strings.HasPrefix(p, "/") && !strings.Contains(p, "//") && !strings.Contains(p, "/.")
}

func nowhere(x *exchange) error {
	return refusal(http.StatusNotFound, diag.Errorf(diag.ServerNotFound, "", "nothing is served at %q", x.r.URL.Path).WithHint("a chart is at /charts/NAME.svg"))
}

func (x *exchange) checkMethod(method string) error {
	if method == "" || x.r.Method == method || x.r.Method == http.MethodHead && method == http.MethodGet {
		return nil
	}
	x.Header().Set("Allow", strings.Replace(method, "GET", "GET, HEAD", 1))
	return refusal(http.StatusMethodNotAllowed, diag.Errorf(diag.ServerBadRequest, "", "%q takes %s, not %s", x.r.URL.Path, method, x.r.Method))
}

func (s *Server) health(x *exchange) error {
	x.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(x, "ok\n") // if the client has gone, there is nobody to tell
	return nil
}
