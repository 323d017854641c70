package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
)

// maxWait caps how long a server's Retry-After can hold up a render.
const maxWait = 5 * time.Second

var errStalled = errors.New("the server stopped answering")

// digest stands for a URL, which may hold a secret.
func digest(url string) [32]byte { return sha256.Sum256([]byte(url)) }

// statusError is a response that does not hold the file.
type statusError struct {
	code int
	wait time.Duration
}

func (e statusError) Error() string {
	return "the server answered " + strconv.Itoa(e.code) + " " + http.StatusText(e.code)
}

// get requests a range of a file, or all of it, and passes the response to
// read. It tries again if the request or read fails in a way that may pass.
func (s *Store) get(ctx context.Context, url, byteRange string, read func(*http.Response) error) error {
	wait := cmp.Or(s.Backoff, 200*time.Millisecond)
	for attempt := 1; ; attempt, wait = attempt+1, wait*2 {
		err := s.attempt(ctx, url, byteRange, read)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if attempt >= cmp.Or(s.Attempts, 3) || !mayPass(err) {
			return describe(url, err)
		}
		var status statusError
		errors.As(err, &status)
		select {
		case <-time.After(min(max(wait, status.wait), maxWait)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Store) attempt(ctx context.Context, url, byteRange string, read func(*http.Response) error) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := cmp.Or(s.Timeout, 30*time.Second)
	watchdog := time.AfterFunc(timeout, func() { cancel(errStalled) })
	defer func() {
		if watchdog.Stop(); err != nil && errors.Is(context.Cause(ctx), errStalled) {
			err = errStalled
		}
	}()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return diag.Errorf(diag.SourceUnreadable, "", "%q is not a valid URL", redact.URL(url))
	}
	req.Header.Set("User-Agent", "prism")
	if byteRange != "" {
		req.Header.Set("Range", byteRange)
	}
	r, err := cmp.Or(s.Client, http.DefaultClient).Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = r.Body.Close() }()
	// An empty file has no range to give.
	if byteRange != "" && (r.StatusCode == http.StatusPartialContent || r.StatusCode == http.StatusRequestedRangeNotSatisfiable) || r.StatusCode == http.StatusOK {
		r.Body = watchedBody{r.Body, watchdog, timeout}
		return read(r)
	}
	seconds, _ := strconv.Atoi(r.Header.Get("Retry-After"))
	return statusError{r.StatusCode, time.Duration(min(seconds, 60)) * time.Second}
}

// watchedBody puts the watchdog back whenever bytes arrive.
type watchedBody struct {
	io.ReadCloser
	watchdog *time.Timer
	timeout  time.Duration
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(b.timeout)
	return b.ReadCloser.Read(p)
}

func mayPass(err error) bool {
	var (
		status      statusError
		d           diag.Diagnostic
		tooBig      *http.MaxBytesError
		dns         *net.DNSError
		certificate *tls.CertificateVerificationError
	)
	switch {
	case errors.As(err, &status):
		return status.code == http.StatusRequestTimeout || status.code == http.StatusTooManyRequests ||
			(status.code >= 500 && status.code != http.StatusNotImplemented)
	case errors.As(err, &dns):
		return !dns.IsNotFound
	}
	return !errors.As(err, &d) && !errors.As(err, &tooBig) && !errors.As(err, &certificate)
}

func describe(location string, err error) error {
	if d := (diag.Diagnostic{}); errors.As(err, &d) {
		return d
	}
	if u := (*url.Error)(nil); errors.As(err, &u) {
		err = u.Err // its text has the whole URL
	}
	d := diag.Errorf(diag.SourceUnreadable, "", "cannot fetch %q: %v", redact.URL(location), err).
		WithHint("check the address and the network, or use a local copy of the file").WithCause(err)
	var status statusError
	errors.As(err, &status)
	switch status.code {
	case http.StatusNotFound, http.StatusGone:
		d.Code = diag.SourceNotFound
		return d.WithHint("check the address").WithCause(fs.ErrNotExist)
	case http.StatusUnauthorized, http.StatusForbidden:
		d.Code = diag.SourceDenied
		return d.WithHint("the server wants a sign-in; use a signed URL, or a local copy of the file").WithCause(fs.ErrPermission)
	}
	return d
}
