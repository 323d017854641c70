package web

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/url"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source/internal/retry"
)

// get requests a range of a file, or all of it, and passes the response to
// read. It tries again if the request or read fails in a way that may pass.
func (s *Store) get(ctx context.Context, url, byteRange string, read func(*http.Response) error) error {
	_, err := s.retries.Do(ctx, retry.MayPass, func() error { return s.attempt(ctx, url, byteRange, read) })
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return describe(url, err)
}

func (s *Store) attempt(ctx context.Context, url, byteRange string, read func(*http.Response) error) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return diag.Errorf(diag.SourceUnreadable, "", "%q is not a valid URL", redact.URL(url))
	}
	req.Header.Set("User-Agent", "prism")
	if byteRange != "" {
		req.Header.Set("Range", byteRange)
	}
	r, err := s.client.Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = r.Body.Close() }()
	// An empty file has no range to give.
	if byteRange != "" && (r.StatusCode == http.StatusPartialContent || r.StatusCode == http.StatusRequestedRangeNotSatisfiable) || r.StatusCode == http.StatusOK {
		return read(r)
	}
	return retry.Refused(r)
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
	switch retry.StatusOf(err).HTTP {
	case http.StatusNotFound, http.StatusGone:
		d.Code = diag.SourceNotFound
		return d.WithHint("check the address").WithCause(fs.ErrNotExist)
	case http.StatusUnauthorized, http.StatusForbidden:
		d.Code = diag.SourceDenied
		return d.WithHint("the server wants a sign-in; use a signed URL, or a local copy of the file").WithCause(fs.ErrPermission)
	}
	return d
}
