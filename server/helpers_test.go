package server_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	bars     = "mark: bar\nencoding: {x: {field: fruit}, y: {field: sold, type: quantitative}}\n"
	fruitCSV = "fruit,sold\nfig,3\npear,5\nplum,8\n"
	fruit    = "data: {url: fruit.csv}\n" + bars
	filtered = fruit + "params: [{name: least, value: 0, bind: {input: range, min: 0, max: 10}}]\ntransform: [{filter: datum.sold >= least}]\n"
)

type files map[string]string

// write makes files that are old enough to have a version. Content that starts with "-> " makes a symbolic link.
func write(t testing.TB, dir string, all files) {
	t.Helper()
	for name, content := range all {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			must(t, os.Symlink(target, name))
			continue
		}
		draft := filepath.Join(filepath.Dir(name), ".draft")
		must(t, os.WriteFile(draft, []byte(content), 0o666))
		must(t, os.Chtimes(draft, time.Time{}, time.Now().Add(-time.Hour)))
		must(t, os.Rename(draft, name))
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a server on loopback.
type site struct {
	*httptest.Server
	t   testing.TB
	dir string
}

func serve(t testing.TB, cfg server.Config, all files) *site {
	t.Helper()
	if cfg.Dir == "" && cfg.FS == nil {
		cfg.Dir = t.TempDir()
	}
	write(t, cfg.Dir, all)
	s, err := server.New(cfg)
	must(t, err)
	web := httptest.NewServer(s)
	t.Cleanup(func() {
		web.CloseClientConnections()
		web.Close()
		must(t, s.Close())
	})
	return &site{web, t, cfg.Dir}
}

type reply struct {
	t      testing.TB
	what   string
	status int
	header http.Header
	body   string
}

// do sends a request. The headers are names and values in turn.
func (s *site) do(method, path string, body io.Reader, headers ...string) reply {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, body)
	must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		if req.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			req.Host = headers[i+1]
		}
	}
	r, err := s.Client().Do(req)
	must(s.t, err)
	defer r.Body.Close() //nolint:errcheck // it was only read
	text, err := io.ReadAll(r.Body)
	must(s.t, err)
	return reply{s.t, method + " " + path, r.StatusCode, r.Header, string(text)}
}

func (s *site) get(path string, headers ...string) reply {
	s.t.Helper()
	return s.do(http.MethodGet, path, nil, headers...)
}

func (s *site) post(path, spec string, headers ...string) reply {
	s.t.Helper()
	r := s.do(http.MethodPost, path, strings.NewReader(spec), headers...)
	r.what += "\n" + spec
	return r
}

// is checks the status, and that the body has each of some texts.
func (r reply) is(status int, texts ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Errorf("%s: status %d, want %d\n%.600s", r.what, r.status, status, r.body)
	}
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Errorf("%s: the answer lacks %q\n%.600s", r.what, text, r.body)
		}
	}
	return r
}

func (r reply) lacks(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.body, text) {
			r.t.Errorf("%s: the answer has %q\n%.600s", r.what, text, r.body)
		}
	}
	return r
}

func (r reply) has(header, text string) reply {
	r.t.Helper()
	if got := r.header.Get(header); !strings.Contains(got, text) || got == "" {
		r.t.Errorf("%s: %s is %q, want %q", r.what, header, got, text)
	}
	return r
}

// fails checks the status, and that the body is diagnostics of which the first has a code.
func (r reply) fails(status int, code diag.Code) reply {
	r.t.Helper()
	var problems diag.List
	if err := json.Unmarshal([]byte(r.body), &problems); err != nil || len(problems) == 0 || problems[0].Code != code {
		r.t.Errorf("%s: want %s, got\n%.600s", r.what, code, r.body)
	}
	return r.is(status).has("Content-Type", "application/json").has("Cache-Control", "no-store")
}
