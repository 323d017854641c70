package iceberg

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prism/prism/source"
	"github.com/prism/prism/source/s3"
)

// server is a REST catalog with the table a.b.sales, and the S3 bucket that holds it.
type server struct {
	fixture
	url string

	mu sync.Mutex
	// before may answer a request instead, and reports whether it did.
	before func(w http.ResponseWriter, r *http.Request) bool
	vend   func() object
	calls  map[string]int
}

const salesPath = "/api/v1/main/namespaces/a\x1fb/tables/sales"

func newServer(t *testing.T) *server {
	s := &server{fixture: newSales(), calls: map[string]int{}}
	s.Commit("append", sales("", "x", 1, 2))
	web := httptest.NewServer(s)
	t.Cleanup(web.Close)
	s.url = web.URL
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls[r.URL.Path]++; s.before != nil && s.before(w, r) {
		return
	}
	var answer object
	query := r.URL.Query()
	switch path := r.URL.Path; {
	case strings.HasPrefix(path, "/bucket/old/"):
		w.Header().Set("ETag", `"1"`)
		http.ServeContent(w, r, "", time.Unix(1e9, 0), bytes.NewReader(s.store.Files()["t/"+strings.TrimPrefix(path, "/bucket/old/")]))
		return
	case path == "/api/v1/config" && query.Get("warehouse") == "w h":
		answer = object{"overrides": object{"prefix": "main"}}
	case path == "/api/v1/main/namespaces":
		answer = map[string]object{
			"|": {"namespaces": [][]string{{"a"}}, "next-page-token": "2"}, "|2": {"namespaces": [][]string{{"secret"}}},
			"a|": {"namespaces": [][]string{{"a", "b"}}},
		}[query.Get("parent")+"|"+query.Get("pageToken")]
	case path == "/api/v1/main/namespaces/a/tables":
		answer = object{}
	case path+"/sales" == salesPath && !query.Has("pageToken"):
		answer = object{"identifiers": []object{{"name": "sales"}}, "next-page-token": "more"}
	case path+"/sales" == salesPath:
		answer = object{"identifiers": []object{{"name": "returns"}}, "next-page-token": nil}
	case path == salesPath:
		if answer = (object{}); s.vend != nil {
			answer = s.vend()
		}
		answer["metadata"] = s.Metadata
	}
	if answer == nil {
		w.WriteHeader(http.StatusNotFound)
		answer = object{"error": object{"message": "no such thing"}}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *server) catalog(t *testing.T, change func(*Config)) *Catalog {
	config, err := ParseURL("iceberg+" + s.url + "/api/?warehouse=w+h")
	if err != nil {
		t.Fatal(err)
	}
	config.Backoff, config.S3 = time.Millisecond, s3.Config{Endpoint: s.url, Backoff: time.Millisecond}
	if change != nil {
		change(&config)
	}
	c, err := NewCatalog(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func readSales(ctx context.Context, c *Catalog) string {
	s, err := c.Open(ctx, source.TableRef{Name: "a.b.sales"})
	return readAll(ctx, s, err)
}

func wantSales(ctx context.Context, t *testing.T, c *Catalog) {
	t.Helper()
	if got := readSales(ctx, c); got != "1,x 2,x" {
		t.Errorf("got %s", got)
	}
}

func TestCatalogListsInPages(t *testing.T) {
	s := newServer(t)
	c := s.catalog(t, nil)
	wantSales(t.Context(), t, c)
	if names, err := c.Tables(t.Context(), ""); fmt.Sprint(names, err) != "[a.b.returns a.b.sales] <nil>" {
		t.Errorf("got %v, %v", names, err)
	}
	for name, want := range map[string]string{"a.b.sale": `did you mean "a.b.sales"`, "sales": "namespace"} {
		_, err := c.Open(t.Context(), source.TableRef{Name: name})
		if wantError(t, printed(nil, err), want); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v is not ErrNotExist", err)
		}
	}
	if s.calls["/api/v1/config"] != 1 {
		t.Errorf("calls: %v", s.calls)
	}
	s.before = func(w http.ResponseWriter, _ *http.Request) bool {
		_, _ = w.Write([]byte(`{"next-page-token": "same"}`))
		return true
	}
	_, err := c.Tables(t.Context(), "")
	wantError(t, printed(nil, err), "never end")
}

func TestCatalogRetriesOnlyWhatMayPass(t *testing.T) {
	const cut = 0
	for _, c := range []struct {
		status, failures, calls int
		want                    string
	}{
		{429, 2, 3, ""}, {503, 3, 4, ""}, {cut, 1, 2, ""},
		{429, 9, 4, "429 Too Many Requests"}, {503, 9, 4, "after 4 attempts"}, {cut, 9, 4, "connection was cut"},
		{401, 9, 1, "cannot sign in"}, {403, 9, 1, `refuses access to the table "a.b.sales"`}, {302, 9, 1, "302"},
	} {
		s := newServer(t)
		s.before = func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != salesPath || s.calls[salesPath] > c.failures {
				return false
			}
			if w.Header().Set("Location", "/elsewhere"); c.status == cut {
				w.Header().Set("Content-Length", "1000")
			} else {
				w.WriteHeader(c.status)
			}
			_, _ = fmt.Fprintf(w, `{"error": {"message": "bad %s"}}`, r.Header.Get("Authorization"))
			return true
		}
		got := readSales(t.Context(), s.catalog(t, func(c *Config) { c.Token = "hush" }))
		if c.want != "" {
			wantError(t, got, c.want)
		}
		if s.calls[salesPath] != c.calls || c.want == "" && got != "1,x 2,x" || strings.Contains(got, "hush") {
			t.Errorf("%v: %d calls gave %s", c, s.calls[salesPath], got)
		}
	}
}

func TestOAuth2RenewsItsToken(t *testing.T) {
	const tokens = "/api/v1/oauth/tokens"
	s, valid, life := newServer(t), "", 3600.0
	s.before = func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case r.URL.Path == tokens && r.PostFormValue("client_id")+r.PostFormValue("client_secret")+r.PostFormValue("scope") == "mehushcatalog":
			valid = fmt.Sprint("token", s.calls[tokens])
			_ = json.NewEncoder(w).Encode(object{"access_token": valid, "expires_in": life})
		case r.URL.Path == tokens:
			http.Error(w, `{"error": "invalid_client"}`, http.StatusBadRequest)
		case strings.HasPrefix(r.URL.Path, "/api") && r.Header.Get("Authorization") != "Bearer "+valid:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			return false
		}
		return true
	}
	c := s.catalog(t, func(c *Config) { c.ClientID, c.ClientSecret = "me", "hush" })
	read := func(wantTokens int) {
		t.Helper()
		if wantSales(t.Context(), t, c); s.calls[tokens] != wantTokens {
			t.Errorf("%d tokens, want %d", s.calls[tokens], wantTokens)
		}
	}
	read(1)
	read(1)
	valid, life = "revoked", 1e-9
	read(2)
	loads := s.calls[salesPath]
	if read(3); s.calls[salesPath] != loads+1 {
		t.Error("an expired token was sent")
	}
	wantError(t, readSales(t.Context(), s.catalog(t, func(c *Config) { c.ClientSecret = "wrong" })), "DENIED", "invalid_client")
}

func TestVendedCredentialsAreUsedAndRenewed(t *testing.T) {
	s, valid := newServer(t), 1
	s.vend = func() object {
		keys := func(id string) object {
			return object{"s3.access-key-id": id, "s3.secret-access-key": "hush", "s3.session-token": "t"}
		}
		return object{"config": keys("GENERAL"), "storage-credentials": []object{
			{"prefix": "s3://bucket", "config": keys("WIDE")}, {"prefix": "s3://bucket/old", "config": keys(fmt.Sprint("KEY", s.calls[salesPath]))},
		}}
	}
	s.before = func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasPrefix(r.URL.Path, "/api") || strings.Contains(r.Header.Get("Authorization"), fmt.Sprint("=KEY", valid, "/")) {
			return false
		}
		http.Error(w, "<Error><Code>ExpiredToken</Code></Error>", http.StatusBadRequest)
		return true
	}
	if wantSales(t.Context(), t, s.catalog(t, nil)); s.calls[salesPath] != 1 {
		t.Errorf("%d loads", s.calls[salesPath])
	}
	valid = 3
	if wantSales(t.Context(), t, s.catalog(t, nil)); s.calls[salesPath] != 3 {
		t.Errorf("%d loads", s.calls[salesPath])
	}
}

func TestCallersShareNothing(t *testing.T) {
	s := newServer(t)
	s.before = func(w http.ResponseWriter, r *http.Request) bool {
		denied := r.URL.Path == salesPath && !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer reader")
		if denied {
			w.WriteHeader(http.StatusForbidden)
		}
		return denied
	}
	c := s.catalog(t, func(c *Config) { c.PerCaller, c.Token = true, "reader-service" })
	as := func(user, token string) context.Context {
		return source.WithCaller(t.Context(), source.Caller{User: user, Token: token})
	}
	wantSales(as("ann", "reader1"), t, c)
	wantSales(as("ann", "reader1"), t, c)
	wantSales(as("cy", "reader2"), t, c)
	if reads := s.calls["/bucket/old/metadata/data-1.avro"]; reads != 2 {
		t.Errorf("two users read the manifest %d times", reads)
	}
	for _, token := range []string{"lister", ""} {
		if names, err := c.Tables(as("bob", token), ""); len(names) == 0 {
			t.Errorf("cannot list: %v", err)
		}
		wantError(t, readSales(as("bob", token), c), "403")
	}
}

func TestSigV4(t *testing.T) {
	// The signature is botocore's for the same request.
	req := httptest.NewRequest(http.MethodGet, "https://glue.example/iceberg/v1/catalogs/1%3Aa%2Fb/namespaces?pageToken=a%20b&parent=x", nil)
	signV4(req, s3.Credentials{AccessKeyID: "KEY", SecretAccessKey: "hush", SessionToken: "t"}, "eu-west-1", "glue", time.Unix(1e9, 0))
	if got := req.Header.Get("Authorization"); got != "AWS4-HMAC-SHA256 Credential=KEY/20010909/eu-west-1/glue/aws4_request, SignedHeaders=host;x-amz-date;x-amz-security-token, Signature=1d2c558b734e4ce70417b4b5cf8707e3a3f1866509c618c8d6696bd6b22ea0ec" {
		t.Errorf("got %s", got)
	}
	s := newServer(t)
	s.before = func(w http.ResponseWriter, r *http.Request) bool {
		unsigned := strings.HasPrefix(r.URL.Path, "/api") && !strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/s3tables/aws4_request")
		if unsigned {
			w.WriteHeader(http.StatusForbidden)
		}
		return unsigned
	}
	wantSales(t.Context(), t, s.catalog(t, func(c *Config) {
		c.SigningName, c.S3.Region, c.S3.Credentials = "s3tables", "eu-west-1", s3.Static("KEY", "hush", "")
	}))
	wantError(t, readSales(t.Context(), s.catalog(t, func(c *Config) { c.SigningName = "glue" })), "no AWS credentials")
}

func TestParseURL(t *testing.T) {
	c, err := ParseURL("iceberg+https://glue.eu-west-1.amazonaws.com/iceberg?warehouse=123&prefix=p")
	if got := fmt.Sprint(c.URL, c.Warehouse, c.Prefix, c.SigningName, c.SigningRegion, err); got != "https://glue.eu-west-1.amazonaws.com/iceberg123pglueeu-west-1<nil>" {
		t.Errorf("got %s", got)
	}
	for location, want := range map[string]string{
		"thrift://host:9083": "Hive Metastore", "iceberg+https://me:hush@host": "password", "iceberg+https://host?token=hush": `"token"`, "iceberg+ftp://host": "not that of",
	} {
		_, err := ParseURL(location)
		if wantError(t, printed(nil, err), want); strings.Contains(err.Error(), "hush") {
			t.Errorf("%v shows the secret", err)
		}
	}
}
