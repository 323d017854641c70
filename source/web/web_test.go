package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/retry"
)

// serve opens a file from a server on loopback, whose handler is told which request it has.
func serve(t *testing.T, handle func(n int32, w http.ResponseWriter, r *http.Request)) (source.File, *atomic.Int32, error) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(requests.Add(1), w, r) }))
	t.Cleanup(server.Close)
	store := New(Config{Transport: server.Client().Transport, Backoff: time.Millisecond})
	f, err := store.Open(t.Context(), server.URL+"/t?token=secret")
	return f, &requests, err
}

func content(w http.ResponseWriter, r *http.Request, etag string, data []byte) {
	w.Header().Set("ETag", etag)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

func code(err error) diag.Code {
	var d diag.Diagnostic
	errors.As(err, &d)
	return d.Code
}

func TestReads(t *testing.T) {
	data := bytes.Repeat([]byte("0123456"), headSize/5)
	for name, c := range map[string]struct {
		handle   func(n int32, w http.ResponseWriter, r *http.Request)
		requests int32
		remote   bool
	}{
		"ranges":       {func(_ int32, w http.ResponseWriter, r *http.Request) { content(w, r, `"1"`, data) }, 2, true},
		"no validator": {func(_ int32, w http.ResponseWriter, r *http.Request) { content(w, r, "", data) }, 2, false},
		"no ranges":    {func(_ int32, w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }, 1, false},
		"busy, then cut off": {func(n int32, w http.ResponseWriter, r *http.Request) {
			switch n {
			case 1:
				w.WriteHeader(http.StatusServiceUnavailable)
			case 2:
				w.Header().Set("Content-Length", fmt.Sprint(len(data)))
				_, _ = w.Write(data[:10])
			default:
				content(w, r, `"1"`, data)
			}
		}, 4, true},
	} {
		f, requests, err := serve(t, c.handle)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := make([]byte, len(data)-100)
		if err := source.ReadRange(f, got, 100); err != nil || !bytes.Equal(got, data[100:]) {
			t.Errorf("%s: wrong bytes: %v", name, err)
		}
		if info := f.Info(); requests.Load() != c.requests || info.Remote != c.remote || (info.Version != "") != c.remote || strings.Contains(info.Version, "secret") {
			t.Errorf("%s: %d requests for %+v", name, requests.Load(), info)
		}
	}
}

func TestChangeBetweenRanges(t *testing.T) {
	f, _, err := serve(t, func(n int32, w http.ResponseWriter, r *http.Request) {
		content(w, r, fmt.Sprintf(`"%d"`, n), make([]byte, 2*headSize))
	})
	if err == nil {
		err = source.ReadRange(f, make([]byte, 1), headSize)
	}
	if code(err) != diag.SourceChanged {
		t.Errorf("got %v", err)
	}
}

func TestFailures(t *testing.T) {
	for status, want := range map[int]struct {
		code     diag.Code
		requests int32
	}{404: {diag.SourceNotFound, 1}, 403: {diag.SourceDenied, 1}, 429: {diag.SourceUnreadable, 4}, 500: {diag.SourceUnreadable, 4}} {
		_, requests, err := serve(t, func(_ int32, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		if code(err) != want.code || requests.Load() != want.requests || strings.Contains(err.Error(), "secret") {
			t.Errorf("%d: got %v after %d requests", status, err, requests.Load())
		}
	}
}

func TestSilentServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	store := New(Config{Transport: server.Client().Transport, Timeout: 10 * time.Millisecond, Attempts: 1})
	if _, err := store.Open(t.Context(), server.URL); !errors.Is(err, retry.ErrStalled) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := store.Open(ctx, server.URL); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
