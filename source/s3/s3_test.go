package s3

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/bucket/buckettest"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/csv"
)

// fault answers a request instead of the server, which it may call.
type fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

// fake is an S3 server on loopback with the bucket "lake".
type fake struct {
	*httptest.Server
	t       *testing.T
	backend *s3mem.Backend

	mu       sync.Mutex
	faults   []fault // for the next requests, one each; nil lets one through
	requests []*http.Request
}

func newFake(t *testing.T) *fake {
	f := &fake{t: t, backend: s3mem.New()}
	must(t, f.backend.CreateBucket("lake"))
	server := gofakes3.New(f.backend).Server()
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var next fault
		f.mu.Lock()
		if f.requests = append(f.requests, r.Clone(t.Context())); len(f.faults) > 0 {
			next, f.faults = f.faults[0], f.faults[1:]
		}
		f.mu.Unlock()
		if next != nil {
			next(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *fake) config() Config {
	return Config{Endpoint: f.URL, Credentials: Static("ID", "hush-key", "hush-token"), Backoff: time.Millisecond}
}

func (f *fake) put(key, content string) {
	_, err := f.backend.PutObject("lake", key, map[string]string{"Last-Modified": time.Now().UTC().Format(http.TimeFormat)}, strings.NewReader(content), int64(len(content)), nil)
	must(f.t, err)
}

// fail sets the faults to come, and returns the requests since it was last called.
func (f *fake) fail(faults ...fault) (requests []*http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	requests, f.requests, f.faults = f.requests, nil, faults
	return requests
}

func refuse(status int, code string, header ...string) fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, r.Body)
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>not with %s</Message></Error>", code, r.Header.Get("X-Amz-Security-Token"))
	}
}

// cut sends half of the answer's body, or nothing if it has none, and hangs up.
func cut(w http.ResponseWriter, r *http.Request, server http.Handler) {
	whole := httptest.NewRecorder()
	if server.ServeHTTP(whole, r); whole.Body.Len() > 0 {
		for name, values := range whole.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(whole.Code)
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
		w.(http.Flusher).Flush()
	}
	panic(http.ErrAbortHandler)
}

func stall(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

func without(header string) fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		r.Header.Del(header)
		server.ServeHTTP(w, r)
	}
}

func always(f fault) []fault { return slices.Repeat([]fault{f}, 20) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fails checks an error's code and text, and that it holds no secret.
func fails(t *testing.T, err error, code diag.Code, text string) {
	t.Helper()
	var d diag.Diagnostic
	if !errors.As(err, &d) || d.Code != code || !strings.Contains(err.Error(), text) || strings.Contains(fmt.Sprintf("%v %#v", err, err), "hush") {
		t.Errorf("got the error %v, want %s with %q and no secret", err, code, text)
	}
}

func read(ctx context.Context, s source.Store, name string) (string, error) {
	f, err := s.Open(ctx, name)
	if err != nil {
		return "", err
	}
	content := make([]byte, f.Info().Size)
	err = source.ReadRange(f, content, 0)
	return string(content), errors.Join(err, f.Close())
}

var large = strings.Repeat("0123456789", 30_000)

func TestContract(t *testing.T) {
	for _, url := range []string{"s3://lake", "s3://lake/team/a b/"} {
		buckettest.Run(t, func(t *testing.T) bucket.Store {
			b, err := New(newFake(t).config()).Bucket(url)
			must(t, err)
			return b
		})
	}
}

func TestFoldersAndGlobs(t *testing.T) {
	f := newFake(t)
	f.put("logs/day=1/a%2Fb +.csv", "n\n1\n")
	f.put("logs/day=2/c.csv", "n\n2\n")
	f.put("logs2/d.csv", "n\n3\n")
	through := opener.Opener{Stores: map[string]source.Store{"s3": New(f.config())}, Formats: []source.Format{csv.Format()}}
	for _, c := range []struct{ url, rows, message string }{
		{"s3://lake/logs", "n:int|day:int\n1|1\n2|2", ""},
		{"s3://lake/logs/", "n:int|day:int\n1|1\n2|2", ""},
		{"s3://lake/logs/day=?/c*", "n:int|day:int\n2|2", ""},
		{"s3://lake/logs2/d.csv", "n:int\n3", ""},
		{"s3://lake/logs2/dd.csv", "", `did you mean "s3://lake/logs2/d.csv"`},
		{"s3://lake/none/", "", "there is no folder"},
		{"s3://pond/a.csv", "", `there is no bucket "pond"`},
		{"s3://ID:hu/sh@lake/a.csv", "", "an s3:// URL cannot hold a port or credentials"},
		{"s3:///a.csv", "", "does not name a bucket"},
	} {
		if rows, message := sourcetest.Print(through.Open(t.Context(), c.url, source.Options{})); rows != c.rows || !sourcetest.Mentions(message, c.message) {
			t.Errorf("%s: got %q and %q, want %q and %q", c.url, rows, message, c.rows, c.message)
		}
	}
}

func TestListingGoesThroughEveryPage(t *testing.T) {
	f := newFake(t)
	const files = 1100
	for i := range files {
		f.put(fmt.Sprintf("t/%04d", i), "x")
	}
	f.fail(nil, cut, nil, refuse(503, "SlowDown"))
	got, err := New(f.config()).List(t.Context(), "s3://lake/t")
	if must(t, err); len(got) != files || got[files-1].Name != "s3://lake/t/1099" || got[0].Size != 1 {
		t.Errorf("listed %d files, want %d", len(got), files)
	}
	f.fail(append([]fault{nil}, always(refuse(403, "AccessDenied"))...)...)
	_, err = New(f.config()).List(t.Context(), "s3://lake/t")
	fails(t, err, diag.SourceDenied, "cannot list")
}

func TestFailures(t *testing.T) {
	f := newFake(t)
	f.put("f", large)
	for _, c := range []struct {
		name     string
		fault    fault
		requests int
		code     diag.Code
		text     string
	}{
		{"401", refuse(401, "Unauthorized"), 2, diag.SourceDenied, "401 Unauthorized"},
		{"403", refuse(403, "AccessDenied"), 1, diag.SourceDenied, "403 Forbidden (AccessDenied: not with [hidden])"},
		{"expired", refuse(400, "ExpiredToken"), 2, diag.SourceDenied, "have expired"},
		{"429", refuse(429, "TooManyRequests"), 4, diag.SourceUnreadable, "429 Too Many Requests"},
		{"503", refuse(503, "SlowDown"), 4, diag.SourceUnreadable, "after 4 attempts"},
		{"redirect", refuse(307, "", "Location", f.URL), 1, diag.SourceUnreadable, "307"},
		{"cut", cut, 4, diag.SourceUnreadable, "the connection was cut"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for before := range 2 { // while opening, and while reading
				f.fail(append(make([]fault, before), always(c.fault)...)...)
				_, err := read(t.Context(), New(f.config()), "s3://lake/f")
				fails(t, err, c.code, c.text)
				fails(t, err, c.code, "s3://lake/f")
				if n := len(f.fail(c.fault, nil, c.fault)) - before; n != c.requests {
					t.Errorf("made %d requests, want %d", n, c.requests)
				}
				if got, err := read(t.Context(), New(f.config()), "s3://lake/f"); c.requests > 1 && got != large {
					t.Errorf("did not get over one failure: %v", err)
				}
			}
		})
	}
}

func TestSilenceAndCancellation(t *testing.T) {
	f := newFake(t)
	config := f.config()
	config.Timeout = 20 * time.Millisecond
	f.fail(always(stall)...)
	_, err := read(t.Context(), New(config), "s3://lake/f")
	fails(t, err, diag.SourceUnreadable, "stopped answering")

	ctx, cancel := context.WithCancel(t.Context())
	f = newFake(t)
	f.fail(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { cancel(); stall(nil, r, nil) })
	for range 2 {
		if _, err := New(f.config()).List(ctx, "s3://lake"); !errors.Is(err, context.Canceled) {
			t.Errorf("got the error %v from a cancelled listing", err)
		}
	}
}

func TestACutReadGoesOnFromWhereItStopped(t *testing.T) {
	f := newFake(t)
	f.put("f", large)
	f.fail(nil, cut)
	got, err := read(t.Context(), New(f.config()), "s3://lake/f")
	must(t, err)
	want := fmt.Sprintf("bytes=%d-%d", headSize+(len(large)-headSize)/2, len(large)-1)
	if last := f.fail()[2].Header.Get("Range"); got != large || last != want {
		t.Errorf("asked for %s, want %s", last, want)
	}
}

func TestReadsArePinnedToOneVersion(t *testing.T) {
	f := newFake(t)
	store := New(f.config())
	for name, faults := range map[string][]fault{
		"412": {refuse(412, "PreconditionFailed")}, "no conditions": {without("If-Match")}, "deleted": {refuse(404, "NoSuchKey")},
	} {
		f.put("f", large)
		old, err := store.Open(t.Context(), "s3://lake/f")
		must(t, err)
		f.put("f", strings.ReplaceAll(large, "1", "x"))
		f.fail(faults...)
		_, err = old.ReadAt(make([]byte, 10), 200_000)
		if fails(t, err, diag.SourceChanged, "s3://lake/f"); f.fail()[0].Header.Get("If-Match") == "" {
			t.Errorf("%s: the read has no condition", name)
		}
		current, err := store.Open(t.Context(), "s3://lake/f")
		if must(t, err); current.Info().Version == old.Info().Version {
			t.Errorf("%s: both have the version %q", name, old.Info().Version)
		}
	}
}

func TestAServerWithoutRanges(t *testing.T) {
	f := newFake(t)
	f.put("f", large)
	f.fail(without("Range"))
	if got, err := read(t.Context(), New(f.config()), "s3://lake/f"); got != large {
		t.Errorf("read %d bytes: %v", len(got), err)
	}
	f.fail(nil, without("Range"))
	_, err := read(t.Context(), New(f.config()), "s3://lake/f")
	fails(t, err, diag.SourceUnreadable, "did not send the range")
}

func TestABucketInAnotherRegion(t *testing.T) {
	f := newFake(t)
	f.put("f", large)
	f.fail(refuse(301, "PermanentRedirect", "X-Amz-Bucket-Region", "eu-west-2"))
	_, err := read(t.Context(), New(f.config()), "s3://lake/f")
	must(t, err)
	for i, r := range f.fail() {
		if got := r.Header.Get("Authorization"); strings.Contains(got, "/eu-west-2/s3/") != (i > 0) {
			t.Errorf("request %d is signed %s", i, got)
		}
	}
}

func TestCreateSurvivesALostAnswer(t *testing.T) {
	f := newFake(t)
	b, err := New(f.config()).Bucket("s3://lake")
	must(t, err)
	create := func(name string, faults ...fault) error {
		f.fail(faults...)
		w, err := b.Create(t.Context(), name)
		must(t, err)
		_, err = io.Copy(w, bytes.NewBufferString(large))
		must(t, err)
		return w.Commit()
	}
	for name, fault := range map[string]fault{"lost": cut, "busy": refuse(503, "SlowDown"), "unconditional": refuse(501, "NotImplemented")} {
		must(t, create(name, fault))
		if got, err := read(t.Context(), b, name); got != large {
			t.Errorf("%s: read %d bytes: %v", name, len(got), err)
		}
		if err := create(name, fault); !errors.Is(err, fs.ErrExist) {
			t.Errorf("%s: a second file of the name gave %v", name, err)
		}
	}
	fails(t, create("x", refuse(403, "AccessDenied")), diag.SourceDenied, `cannot write "s3://lake/x"`)
}

func TestAMissingBucketIsNotAnEmptyStore(t *testing.T) {
	b, err := New(newFake(t).config()).Bucket("s3://pond")
	must(t, err)
	_, err = b.List(t.Context(), "")
	fails(t, err, diag.SourceNotFound, "there is no bucket")
}
