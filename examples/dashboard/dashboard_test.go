package main

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prism/prism/prismtest"
)

func start(t *testing.T) *service {
	t.Helper()
	s, err := newService(slog.New(slog.NewTextHandler(t.Output(), nil)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// call is a request. With a body it is a POST, and with no key it has the tenant's own.
type call struct{ tenant, key, path, body, etag, origin string }

func (c call) expect(t *testing.T, s *service, status int) *httptest.ResponseRecorder {
	t.Helper()
	method := http.MethodGet
	if c.body != "" {
		method = http.MethodPost
	}
	r := httptest.NewRequestWithContext(t.Context(), method, "http://localhost"+c.path, strings.NewReader(c.body))
	if c.tenant != "" {
		r.SetBasicAuth(c.tenant, cmp.Or(c.key, c.tenant+"-demo"))
	}
	r.Header.Set("If-None-Match", c.etag)
	r.Header.Set("Origin", c.origin)
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	if w.Code != status {
		t.Fatalf("%+v: got %d, want %d: %.300s", c, w.Code, status, w.Body)
	}
	return w
}

// Each spec is drawn with the rows that its NAME.test.yaml names. The command "prism test" does the same.
func TestGoldenSpecs(t *testing.T) { prismtest.Dir(t, "charts") }

// These are what tenants get, so they also cover the hook's rows, target, zone and locale.
func TestGoldenResponses(t *testing.T) {
	s := start(t)
	for name, c := range map[string]call{
		"harbor-revenue":     {tenant: "harbor", path: "/charts/revenue.svg"},
		"linde-revenue":      {tenant: "linde", path: "/charts/revenue.svg"},
		"linde-products-web": {tenant: "linde", path: "/charts/products.svg?p.channel=web&theme=dark"},
	} {
		t.Run(name, func(t *testing.T) {
			prismtest.SVG(t, "testdata/"+name+".svg", c.expect(t, s, http.StatusOK).Body.Bytes())
		})
	}
}

func TestAnOrderChangesOnlyItsTenantsCharts(t *testing.T) {
	s := start(t)
	harbor, linde := call{tenant: "harbor", path: "/charts/products.csv"}, call{tenant: "linde", path: "/charts/products.csv"}
	harbor.etag = harbor.expect(t, s, http.StatusOK).Header().Get("ETag")
	harbor.expect(t, s, http.StatusNotModified)

	linde.etag = harbor.etag
	answer := linde.expect(t, s, http.StatusOK)
	if rows := answer.Body.String(); strings.Contains(rows, "Rope") || !strings.Contains(rows, "Tische") {
		t.Errorf("linde got these rows:\n%s", rows)
	}
	linde.etag = answer.Header().Get("ETag")

	const anchors = `{"at": "2026-02-12T15:00:00Z", "product": "Anchors", "channel": "web", "cents": 12345}`
	call{tenant: "harbor", path: "/orders", body: anchors}.expect(t, s, http.StatusNoContent)
	if rows := harbor.expect(t, s, http.StatusOK).Body.String(); !strings.Contains(rows, "Anchors") || !strings.Contains(rows, "123.45") {
		t.Errorf("the order is not in these rows:\n%s", rows)
	}
	linde.expect(t, s, http.StatusNotModified)
}

func TestRefusalsChangeNothing(t *testing.T) {
	s := start(t)
	revenue := call{tenant: "linde", path: "/charts/revenue.svg"}
	revenue.etag = revenue.expect(t, s, http.StatusOK).Header().Get("ETag")

	const good = `{"at": "2026-02-12T15:00:00Z", "product": "Lampen", "channel": "web", "cents": 7900}`
	for c, status := range map[call]int{
		{path: "/charts/revenue.svg"}:                                      http.StatusUnauthorized,
		{path: "/orders", body: good}:                                      http.StatusUnauthorized,
		{tenant: "linde", key: "harbor-demo", path: "/charts/revenue.svg"}: http.StatusUnauthorized,
		{tenant: "linde", path: "/charts/hours.svg"}:                       http.StatusForbidden,
		{tenant: "linde", path: "/metrics"}:                                http.StatusNotFound,

		{tenant: "linde", path: "/orders", body: good, origin: "https://other.example"}:         http.StatusForbidden,
		{tenant: "linde", path: "/orders", body: strings.Replace(good, "7900", "-1", 1)}:        http.StatusBadRequest,
		{tenant: "linde", path: "/orders", body: strings.Replace(good, "cents", "euros", 1)}:    http.StatusBadRequest,
		{tenant: "linde", path: "/orders", body: strings.Replace(good, `"web"`, `"pigeon"`, 1)}: http.StatusBadRequest,
	} {
		c.expect(t, s, status)
	}
	revenue.expect(t, s, http.StatusNotModified)
	if list := (call{tenant: "linde", path: "/charts"}).expect(t, s, http.StatusOK).Body.String(); strings.Contains(list, "hours") || !strings.Contains(list, "revenue") {
		t.Errorf("linde is offered %s", list)
	}
}
