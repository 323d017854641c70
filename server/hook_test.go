package server_test

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/server"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

const (
	tenantsCSV = "tenant,fruit,sold\nann,fruit-of-ann,1\nbob,fruit-of-bob,2\n"
	ofTenant   = bars + "params: [{name: tenant, value: '', bind: {input: text}}]\ntransform: [{filter: datum.tenant == tenant}]\n"
)

func byTenant(r *http.Request, _ string) (server.Grant, error) {
	return server.Grant{Params: map[string]any{"tenant": r.Header.Get("User")}}, nil
}

// ownRows is a catalog in which each caller has other rows, under the same name.
type ownRows struct{ source.Catalog }

func (ownRows) Open(ctx context.Context, ref source.TableRef) (source.Source, error) {
	rows, err := rowsOf(source.CallerOf(ctx).User)
	if err != nil {
		return nil, err
	}
	return source.FromTable(ref.Name, rows), nil
}

func rowsOf(user string) (*table.Table, error) {
	return table.FromMaps([]map[string]any{{"fruit": "fruit-of-" + user, "sold": 1}})
}

func TestOneUserNeverGetsAnothersChart(t *testing.T) {
	s := serve(t, server.Config{
		EngineOptions: []prism.EngineOption{prism.WithCatalog(ownRows{})},
		Hook: func(r *http.Request, chart string) (server.Grant, error) {
			switch user := r.Header.Get("User"); chart {
			case "param":
				return byTenant(r, chart)
			case "data":
				rows, err := rowsOf(user)
				return server.Grant{Data: map[string]*table.Table{"rows": rows}}, err
			default:
				return server.Grant{Caller: source.Caller{User: user}}, nil
			}
		},
	}, files{
		"all.csv": tenantsCSV, "param.vl.yaml": "data: {url: all.csv}\n" + ofTenant, "data.vl.yaml": "data: {name: rows}\n" + bars, "caller.vl.yaml": "data: {table: t}\n" + bars,
	})
	var all sync.WaitGroup
	for _, chart := range []string{"param.svg", "param.svg?p.tenant=ann", "param.csv?p.tenant=bob", "data.svg", "data.json", "caller.svg", "caller.csv"} {
		path := "/charts/" + chart
		anns := s.get(path, "User", "ann").is(200, "fruit-of-ann").has("ETag", `"`).has("Cache-Control", "private").header.Get("ETag")
		s.get(path, "User", "ann", "If-None-Match", anns).is(304)
		s.get(path, "User", "bob", "If-None-Match", anns).is(200, "fruit-of-bob").lacks("fruit-of-ann")
		for range 4 {
			all.Go(func() { s.get(path, "User", "ann").is(200, "fruit-of-ann").lacks("fruit-of-bob") })
			all.Go(func() { s.get(path, "User", "bob").is(200, "fruit-of-bob").lacks("fruit-of-ann") })
		}
	}
	all.Wait()
	s.get("/metrics").lacks("prism_cache_hits_total 0\n")
	s.get("/charts", "User", "ann").is(200, "param").lacks("tenant")
}

func TestAChartThatIgnoresTheHooksParameterIsNotDrawn(t *testing.T) {
	s := serve(t, server.Config{Hook: byTenant}, files{"all.csv": tenantsCSV, "a.vl.yaml": "data: {url: all.csv}\n" + bars})
	s.get("/charts/a.csv", "User", "ann").fails(422, diag.CompileUnknownParam).lacks("fruit-of")
}

func TestHookRefusals(t *testing.T) {
	refusals := map[string]error{"anonymous": server.ErrSignIn, "forbidden": fs.ErrPermission, "hidden": fs.ErrNotExist, "failing": errors.New("password=hunter2")}
	all := files{"fruit.csv": fruitCSV, "open.vl.yaml": fruit, "panicking.vl.yaml": fruit}
	for name := range refusals {
		all[name+".vl.yaml"] = fruit
	}
	s := serve(t, server.Config{Hook: func(r *http.Request, chart string) (server.Grant, error) {
		if strings.Contains(r.URL.Path, "panicking") {
			panic("password=hunter2")
		}
		return server.Grant{}, refusals[chart]
	}}, all)
	s.get("/charts/anonymous.svg").fails(401, diag.ServerSignIn)
	s.get("/charts/forbidden.svg").fails(403, diag.ServerForbidden)
	s.get("/charts/hidden.svg").fails(404, diag.ServerNotFound)
	s.get("/charts/failing.svg").fails(500, diag.InternalError).lacks("hunter2")
	s.get("/charts/panicking.svg").fails(500, diag.InternalError).lacks("hunter2")
	s.get("/charts").is(200, "open").lacks("anonymous", "forbidden", "hidden", "hunter2")
}

func TestServingUnderAPrefix(t *testing.T) {
	s := serve(t, server.Config{}, oneChart)
	web := httptest.NewServer(http.StripPrefix("/dash", s.Config.Handler))
	defer web.Close()
	under := &site{web, t, s.dir}
	under.get("/dash/").is(200, `src="assets/page.js"`)
	under.get("/dash/assets/page.js").is(200).has("Content-Type", "text/javascript")
	under.get("/dash/charts/a.svg").is(200, "pear")
	under.get("/dash").is(200, `src="assets/page.js"`)
}
