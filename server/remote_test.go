package server_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/server"
	"github.com/prism/prism/source"
)

// host is a server of rows on loopback. It redirects to the query's "to".
type host struct {
	*httptest.Server
	asked atomic.Int64
}

func startHost(t *testing.T) *host {
	h := &host{}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h.asked.Add(1); r.URL.Query().Has("to") {
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, fruitCSV)
	}))
	t.Cleanup(h.Close)
	return h
}

func (h *host) wasNotAsked(t *testing.T) {
	t.Helper()
	if n := h.asked.Load(); n > 0 {
		t.Errorf("a host that is off the list got %d requests", n)
	}
}

func TestSpecsReadOnlyListedHosts(t *testing.T) {
	listed, alsoListed, other := startHost(t), startHost(t), startHost(t)
	address := strings.TrimPrefix(listed.URL, "http://")
	s := serve(t, server.Config{AllowPost: true, AllowHosts: []string{address, alsoListed.URL}}, nil)
	for _, url := range []string{listed.URL + "/a.csv", listed.URL + "/?to=" + alsoListed.URL + "/a.csv"} {
		s.post("/render", reading(url)).is(200, "pear")
	}
	for _, url := range []string{
		other.URL + "/a.csv",
		strings.Replace(other.URL, "//", "//"+address+"@", 1) + "/a.csv",
		listed.URL + "/?to=" + other.URL + "/a.csv",
		listed.URL + "/?to=" + alsoListed.URL + "/?to=" + other.URL + "/a.csv",
		strings.Replace(alsoListed.URL, "http", "https", 1) + "/a.csv",
	} {
		s.post("/render", reading(url)).fails(403, diag.SourceDenied).is(403, "--allow-host")
	}
	serve(t, server.Config{AllowPost: true}, nil).post("/render", reading(other.URL+"/a.csv")).fails(403, diag.SourceDenied)
	other.wasNotAsked(t)
}

// anyBucket has the same rows under every name, and uses no network.
type anyBucket struct{ source.Store }

func (b anyBucket) Open(ctx context.Context, _ string) (source.File, error) {
	return b.Store.Open(ctx, "fruit.csv")
}

func TestSpecsReadOnlyListedBuckets(t *testing.T) {
	s := serve(t, server.Config{
		AllowPost: true, AllowHosts: []string{"mem://open", "mem://*.team"}, Private: []string{"mem://open/catalog"},
		Stores: map[string]source.Store{"mem": anyBucket{source.FS(fstest.MapFS{"fruit.csv": {Data: []byte(fruitCSV)}})}},
	}, nil)
	for _, url := range []string{"mem://open/a.csv", "mem://open/catalogue.csv", "mem://our.team/a.csv"} {
		s.post("/render", reading(url)).is(200, "pear")
	}
	for _, url := range []string{"mem://closed/a.csv", "mem://open2/a.csv", "mem://steam/a.csv", "mem://open/../closed/a.csv", "mem://open/catalog/a.csv", "mem://closed/*.csv"} {
		s.post("/render", reading(url)).fails(403, diag.SourceDenied)
	}
}
