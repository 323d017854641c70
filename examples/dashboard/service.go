package main

import (
	"embed"
	"encoding/json"
	"io/fs"
	"log/slog"
	"net/http"

	"github.com/prism/prism"
	"github.com/prism/prism/server"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// The server is given the specs and nothing else, so a spec can read only the rows that grant hands it.
//
//go:embed charts/*.vl.yaml
var specFiles embed.FS

// service is the whole application: a route of its own for orders, and Prism's server for all the rest.
type service struct {
	http.Handler
	tenants tenants
	charts  *server.Server
}

func newService(logger *slog.Logger) (*service, error) {
	specs, err := fs.Sub(specFiles, "charts")
	if err != nil {
		return nil, err
	}
	s := new(service)
	if s.tenants, err = demoTenants(); err != nil {
		return nil, err
	}
	s.charts, err = server.New(server.Config{FS: specs, Hook: grant, Logger: logger, EngineOptions: []prism.EngineOption{prism.WithLogger(logger)}})
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /healthz", s.charts)
	routes.Handle("GET /metrics", http.NotFoundHandler()) // they count every tenant's requests
	// A browser sends a saved password with a form from any site.
	routes.Handle("POST /orders", http.NewCrossOriginProtection().Handler(s.tenants.signedIn(http.HandlerFunc(postOrder))))
	routes.Handle("/", s.tenants.signedIn(s.charts))
	s.Handler = routes
	return s, nil
}

func (s *service) Close() error { return s.charts.Close() }

// grant is the server's hook. What it returns beats the query, and is part of the ETag and of the key of a cached chart.
func grant(r *http.Request, chart string) (server.Grant, error) {
	t, ok := tenantOf(r)
	if !ok {
		return server.Grant{}, server.ErrSignIn
	}
	g := server.Grant{
		Caller:  source.Caller{User: t.name},
		Data:    map[string]*table.Table{"orders": t.orders.snapshot()},
		Options: []prism.Option{prism.Timezone(t.timezone), prism.Locale(t.locale)},
	}
	switch {
	case chart == "revenue":
		g.Params = map[string]any{"target": t.target}
	case chart == "hours" && !t.premium:
		return server.Grant{}, fs.ErrPermission
	}
	return g, nil
}

// postOrder adds an order. Open pages redraw by themselves, since the next grant has other rows.
func postOrder(w http.ResponseWriter, r *http.Request) {
	t, _ := tenantOf(r)
	var o order
	body := json.NewDecoder(http.MaxBytesReader(w, r.Body, 4<<10))
	body.DisallowUnknownFields()
	err := body.Decode(&o)
	if err == nil {
		err = t.orders.add(o)
	}
	if err != nil {
		http.Error(w, "the order was not added: "+err.Error(), http.StatusBadRequest)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
