// Package web is a store for http and https URLs.
//
// A large file on a server that has ranges and validators is read by ranges,
// each checked to be of the version first seen. Any other file is downloaded
// once. A request that stalls is given up, and one that may succeed later is
// tried again a few times.
package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/prism/prism/internal/fileerr"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/ranged"
	"github.com/prism/prism/source/internal/retry"
)

// headSize is how much the first request asks for: all of most small files.
const headSize = 1 << 20

// Config says how a store makes its requests. The zero Config is the usual one.
type Config struct {
	// MaxDownload caps a file that has to be downloaded whole, in bytes; 0 means 4 GiB.
	MaxDownload int64

	// Transport makes the requests, those that follow a redirect included, and so decides on
	// proxies and on which addresses may be reached; nil means http.DefaultTransport.
	Transport http.RoundTripper
	// Timeout is how long a server may stay silent; 0 means 30 seconds.
	Timeout time.Duration
	// Attempts is the most times that one request is made; 0 means 4.
	Attempts int
	// Backoff is the wait before the second attempt, which then doubles; 0 means 200 ms.
	Backoff time.Duration
}

// Store reads files over HTTP. It is a [source.Store], and is safe for concurrent use.
type Store struct {
	client      *http.Client
	retries     retry.Policy
	maxDownload int64
}

// New returns a store, to give to prism.WithStore for the schemes http and https.
func New(config Config) *Store {
	return &Store{
		client:      &http.Client{Transport: retry.Watch(config.Transport, config.Timeout)},
		retries:     retry.Policy{Attempts: config.Attempts, Backoff: config.Backoff},
		maxDownload: cmp.Or(config.MaxDownload, 4<<30),
	}
}

// List returns errors.ErrUnsupported, since HTTP has no folders.
func (s *Store) List(context.Context, string) ([]source.FileInfo, error) {
	return nil, errors.ErrUnsupported
}

// Open fetches the start of the file at a URL, or all of it.
func (s *Store) Open(ctx context.Context, url string) (source.File, error) {
	var f source.File
	download := func(r *http.Response) (err error) {
		info := source.FileInfo{Name: url, Version: version(url, r)}
		f, err = source.Spool(ctx, info, http.MaxBytesReader(nil, r.Body, s.maxDownload))
		return err
	}
	err := s.get(ctx, url, ranged.Header(0, headSize), func(r *http.Response) error {
		if r.StatusCode == http.StatusOK {
			return download(r)
		}
		start, end, size := contentRange(r)
		info := source.FileInfo{Name: url, Size: size, Version: version(url, r)}
		if start != 0 || end > headSize || (end < size && info.Version == "") {
			return nil // ranges cannot be trusted
		}
		head := make([]byte, end)
		if _, err := io.ReadFull(r.Body, head); err != nil {
			return err
		}
		f = ranged.File(info, head, func(p []byte, offset int64) (int, error) { return s.fetch(ctx, info, p, offset) })
		return nil
	})
	if err == nil && f == nil {
		err = s.get(ctx, url, "", download)
	}
	return f, err
}

// version identifies the content of a response, or is empty if nothing does.
func version(url string, r *http.Response) string {
	validator := r.Header.Get("ETag")
	if validator == "" || strings.HasPrefix(validator, "W/") {
		// A time counts whole seconds, so a recent one may be shared by two versions.
		modified, err := http.ParseTime(r.Header.Get("Last-Modified"))
		now, dateErr := http.ParseTime(r.Header.Get("Date"))
		if err != nil || dateErr != nil || now.Sub(modified) < 3*time.Second {
			return ""
		}
		validator = fmt.Sprint(modified.Unix())
	}
	return fmt.Sprintf("%x %s", sha256.Sum256([]byte(url)), validator) // the URL may hold a secret
}

// contentRange returns the bytes from start up to end of size that a response
// holds, or a start of -1.
func contentRange(r *http.Response) (start, end, size int64) {
	if r.StatusCode != http.StatusPartialContent {
		return -1, 0, 0
	}
	return ranged.Sent(r.Header)
}

// fetch reads a range of a file's pinned version. A server may send less than was asked for.
func (s *Store) fetch(ctx context.Context, info source.FileInfo, p []byte, offset int64) (n int, err error) {
	end := offset + int64(len(p))
	err = s.get(ctx, info.Name, ranged.Header(offset, end), func(r *http.Response) error {
		start, stop, size := contentRange(r)
		if version(info.Name, r) != info.Version || start != offset || stop > end || size != info.Size {
			return fileerr.Changed(info.Name)
		}
		n, err = io.ReadFull(r.Body, p[:stop-offset])
		return err
	})
	return n, err
}
