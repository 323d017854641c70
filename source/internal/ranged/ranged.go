// Package ranged is a remote file that is read by HTTP range requests.
package ranged

import (
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/prism/prism/source"
)

// Fetch reads bytes that lie within a file, and returns how many. It may stop short with no error, but not at 0.
type Fetch func(p []byte, offset int64) (int, error)

// File returns a file of info.Size bytes that starts with head, and whose other bytes come from fetch.
func File(info source.FileInfo, head []byte, fetch Fetch) source.File {
	if int64(len(head)) == info.Size {
		return source.BytesFile(info, head)
	}
	info.Remote = true
	return &file{info, head, fetch}
}

type file struct {
	info  source.FileInfo
	head  []byte
	fetch Fetch
}

func (f *file) Info() source.FileInfo { return f.info }
func (f *file) Close() error          { return nil }

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errors.New("negative offset")
	}
	want := p[:max(0, min(int64(len(p)), f.info.Size-offset))]
	n := copy(want, f.head[min(offset, int64(len(f.head))):])
	for n < len(want) {
		got, err := f.fetch(want[n:], offset+int64(n))
		if n += got; err != nil {
			return n, err
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// Header returns the value of a Range header that asks for the bytes from start up to end.
func Header(start, end int64) string { return fmt.Sprintf("bytes=%d-%d", start, end-1) }

// Sent returns the bytes from start up to end of size that a response holds, or a start of -1.
func Sent(header http.Header) (start, end, size int64) {
	if _, err := fmt.Sscanf(header.Get("Content-Range"), "bytes %d-%d/%d", &start, &end, &size); err != nil || end < start || end >= size {
		return -1, 0, 0
	}
	return start, end + 1, size
}
