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
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/prism/prism/source"
)

// headSize is how much the first request asks for: all of most small files.
const headSize = 1 << 20

// Store reads files over HTTP. Set its fields before it is first used.
type Store struct {
	// Client makes the requests, and so decides on proxies, redirects and which
	// addresses may be reached. If it is nil, http.DefaultClient does.
	Client *http.Client
	// Timeout is how long a server may stay silent; 0 means 30 seconds.
	Timeout time.Duration
	// Attempts is the most times that one request is made; 0 means 3.
	Attempts int
	// Backoff is the wait before the second attempt, which then doubles; 0 means 200 ms.
	Backoff time.Duration
	// MaxDownload caps a file that has to be downloaded whole; 0 means 4 GiB.
	MaxDownload int64
}

// New returns a store with the default settings.
func New() *Store { return &Store{} }

// List returns errors.ErrUnsupported, since HTTP has no folders.
func (s *Store) List(context.Context, string) ([]source.FileInfo, error) {
	return nil, errors.ErrUnsupported
}

// Open fetches the start of the file at a URL, or all of it.
func (s *Store) Open(ctx context.Context, url string) (source.File, error) {
	var f source.File
	download := func(r *http.Response) (err error) {
		info := source.FileInfo{Name: url, Version: version(url, r)}
		f, err = source.Spool(ctx, info, http.MaxBytesReader(nil, r.Body, cmp.Or(s.MaxDownload, 4<<30)))
		return err
	}
	err := s.get(ctx, url, fmt.Sprintf("bytes=0-%d", headSize-1), func(r *http.Response) error {
		if r.StatusCode == http.StatusOK {
			return download(r)
		}
		start, end, size := contentRange(r)
		info := source.FileInfo{Name: url, Size: size, Version: version(url, r), Remote: true}
		if start != 0 || end > headSize || size < end || (end < size && info.Version == "") {
			return nil // ranges cannot be trusted
		}
		head := make([]byte, end)
		if _, err := io.ReadFull(r.Body, head); err != nil {
			return err
		}
		if f = source.BytesFile(info, head); end < size {
			f = &file{ctx, s, info, head}
		}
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
	return fmt.Sprintf("%x %s", digest(url), validator)
}

// contentRange returns the bytes from start up to end of size that a response
// holds, or a start of -1.
func contentRange(r *http.Response) (start, end, size int64) {
	_, err := fmt.Sscanf(r.Header.Get("Content-Range"), "bytes %d-%d/%d", &start, &end, &size)
	if err != nil || r.StatusCode != http.StatusPartialContent || end < start {
		return -1, 0, 0
	}
	return start, end + 1, size
}

// file is read by ranges.
type file struct {
	ctx   context.Context // of Open; reads end when it does
	store *Store
	info  source.FileInfo
	head  []byte
}

func (f *file) Info() source.FileInfo { return f.info }
func (f *file) Close() error          { return nil }

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errors.New("negative offset")
	}
	n := copy(p, f.head[min(offset, int64(len(f.head))):])
	for end := min(offset+int64(len(p)), f.info.Size); offset+int64(n) < end; {
		from := offset + int64(n)
		err := f.store.get(f.ctx, f.info.Name, fmt.Sprintf("bytes=%d-%d", from, end-1), func(r *http.Response) error {
			start, stop, size := contentRange(r)
			if version(f.info.Name, r) != f.info.Version || start != from || stop > end || size != f.info.Size {
				return source.Changed(f.info.Name)
			}
			_, err := io.ReadFull(r.Body, p[n:stop-offset])
			if err == nil {
				n = int(stop - offset)
			}
			return err
		})
		if err != nil {
			return n, err
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}
