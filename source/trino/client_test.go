package trino

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// countsUntil is counts, with something else happening where the second page should come.
func countsUntil(instead func(w http.ResponseWriter, r *http.Request) bool) func(string) reply {
	return func(sql string) reply {
		re := counts(sql)
		re.before = func(page int, w http.ResponseWriter, r *http.Request) bool { return page == 1 && instead(w, r) }
		return re
	}
}

func TestCancellingARenderCancelsItsQuery(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f := newFake(t, httptest.NewServer, countsUntil(func(_ http.ResponseWriter, r *http.Request) bool {
		cancel()
		<-r.Context().Done()
		return true
	}))
	if svg, err := render(ctx, f.engine(t), byItem); svg != "" || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d bytes and %v", len(svg), err)
	}
	if got := seen(f, &f.cancelled); len(got) != 1 || !strings.Contains(got[0], "GROUP BY") {
		t.Errorf("cancelled %q", got)
	}
}

func TestHalfAResultIsAnError(t *testing.T) {
	for name, c := range map[string]struct {
		instead func(w http.ResponseWriter)
		code    diag.Code
	}{
		"gone":      {func(http.ResponseWriter) { panic(http.ErrAbortHandler) }, diag.SourceUnreadable},
		"restarted": {func(w http.ResponseWriter) { w.WriteHeader(http.StatusNotFound) }, diag.SourceUnreadable},
		"torn":      {func(w http.ResponseWriter) { _, _ = fmt.Fprint(w, `{"id": "q", "data": [["figs"`) }, diag.SourceMalformed},
		"empty":     {func(w http.ResponseWriter) { _, _ = fmt.Fprint(w, `{}`) }, diag.SourceMalformed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFake(t, httptest.NewServer, countsUntil(func(w http.ResponseWriter, _ *http.Request) bool { c.instead(w); return true }))
			svg, err := render(t.Context(), f.engine(t), byItem)
			if wantError(t, err, c.code, "was cut short"); svg != "" {
				t.Error("a chart was written")
			}
		})
	}
}

func TestABusyServerIsAskedAgain(t *testing.T) {
	var refusals atomic.Int32
	f := newFake(t, httptest.NewServer, countsUntil(func(w http.ResponseWriter, _ *http.Request) bool {
		busy := refusals.Add(1) < 3
		if busy {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return busy
	}))
	if svg := mustRender(t.Context(), t, f.engine(t), byItem); !strings.Contains(svg, ">figs<") || !strings.Contains(svg, ">pears<") {
		t.Errorf("a page is missing from %s", svg)
	}
}

func TestTrinosErrorsAreDiagnostics(t *testing.T) {
	for name, code := range map[string]diag.Code{"EXCEEDED_TIME_LIMIT": diag.SourceQueryFailed, "PERMISSION_DENIED": diag.SourceDenied} {
		f := newFake(t, httptest.NewServer, func(sql string) reply {
			re := counts(sql)
			re.failure = name
			return re
		})
		_, err := render(t.Context(), f.engine(t), byItem)
		wantError(t, err, code, "Trino says: it went wrong ("+name+", query q")
	}
	f := newFake(t, httptest.NewServer, counts)
	_, err := render(t.Context(), f.engine(t), strings.Replace(byItem, "sales", "sails", 1))
	if at, _ := wantError(t, err, diag.SourceNotFound, "TABLE_NOT_FOUND"); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(at, "/data") {
		t.Errorf("%v is at %s", err, at)
	}
}

func TestSigningIn(t *testing.T) {
	ann := source.Caller{User: "ann", Token: "hers"}
	for _, c := range []struct {
		config              Config
		caller              source.Caller
		user, authorization string
	}{
		{Config{}, ann, "prism", ""},
		{Config{User: "app", Password: "pw"}, ann, "app", "Basic YXBwOnB3"},
		{Config{Token: "ours"}, ann, "", "Bearer ours"},
		{Config{User: "app", Password: "pw", Caller: CallerUser}, ann, "ann", "Basic YXBwOnB3"},
		{Config{User: "app", Password: "pw", Caller: CallerUser}, source.Caller{}, "app", "Basic YXBwOnB3"},
		{Config{User: "app", Password: "pw", Caller: CallerToken}, ann, "", "Bearer hers"},
	} {
		f := newFake(t, httptest.NewTLSServer, counts)
		mustRender(source.WithCaller(t.Context(), c.caller), t, prism.New(prism.WithCatalog(f.catalog(t, c.config))), byItem)
		for _, h := range seen(f, &f.headers) {
			if h.Get("X-Trino-User") != c.user || h.Get("Authorization") != c.authorization {
				t.Errorf("sent %v, want %q and %q", h, c.user, c.authorization)
			}
		}
	}
	f := newFake(t, httptest.NewTLSServer, counts)
	_, err := render(source.WithCaller(t.Context(), source.Caller{User: "bob"}), prism.New(prism.WithCatalog(f.catalog(t, Config{Token: "ours", Caller: CallerToken}))), byItem)
	if wantError(t, err, diag.SourceDenied, "this caller has none"); len(seen(f, &f.headers)) > 0 {
		t.Error("a caller with no token was served as the program")
	}
}

func TestSecretsNeedTLSAndAreNotPrinted(t *testing.T) {
	config := Config{URL: "http://127.0.0.1:1", Password: "hunter2"}
	_, err := NewCatalog(config)
	wantError(t, err, diag.RenderBadOption, "only over TLS")
	_, err2 := ParseURL("trino://app:hunter2@127.0.0.1:1")
	wantError(t, err2, diag.RenderBadOption, "cannot hold a password")
	if said := fmt.Sprintf("%v %v %v %+v %#v", err, err2, config, config, config); strings.Contains(said, "hunter2") {
		t.Error(said)
	}
}

func TestParseURL(t *testing.T) {
	for location, want := range map[string]Config{
		"trino://host":                           {URL: "http://host:8080"},
		"trino://ann%40corp@host:443/lake/db":    {URL: "https://host:443", User: "ann@corp", Catalog: "lake", Schema: "db"},
		"trino+https://host/lake/?caller=token":  {URL: "https://host", Catalog: "lake", Caller: CallerToken},
		"trino://host/lake/db/sales":             {},
		"trino://host?caller=me":                 {},
		"trino://host?session_properties=a%3Db1": {},
		"trino:///lake":                          {},
	} {
		if got, err := ParseURL(location); got != want || (err != nil) != (want == Config{}) {
			t.Errorf("%s gives %q %q %q %q, %v", location, got.URL, got.User, got.Catalog, got.Schema, err)
		}
	}
}
