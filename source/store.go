package source

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/prism/prism/internal/fileerr"
)

// Store holds files. It is safe for concurrent use, and learns who is asking
// from [CallerOf]. A name is a slash-separated path, or a whole URL in a store
// that serves a URL scheme.
type Store interface {
	// Open pins the current version of a file. Reads of the file end when ctx
	// does. The error wraps fs.ErrNotExist if there is no such file, or is
	// [ErrFolder].
	Open(ctx context.Context, name string) (File, error)
	// List returns what is directly inside a folder, in order of name. The names
	// are ones that Open and List accept. A store that cannot list returns
	// errors.ErrUnsupported.
	List(ctx context.Context, folder string) ([]FileInfo, error)
}

// ErrFolder is returned by [Store.Open] for the name of a folder.
var ErrFolder = errors.New("it is a folder")

// File is one version of a stored file. ReadAt is safe for concurrent use, and
// fails, with the code diag.SourceChanged, rather than return bytes of another version.
type File interface {
	io.ReaderAt
	io.Closer
	Info() FileInfo
}

// FileInfo describes a file or folder.
type FileInfo struct {
	Name string
	Size int64
	// Version is equal for two files only if they are the same file with the
	// same content. It is empty when that cannot be told, and in a listing.
	Version string
	// Folder is set for a folder in a listing.
	Folder bool
	// Remote says that each read is a round trip, so few large ones are best.
	Remote bool
	// PerCaller says that access differs by [Caller].
	PerCaller bool
}

// BytesFile returns a file that holds data, and otherwise is as info describes.
func BytesFile(info FileInfo, data []byte) File {
	info.Size, info.Remote = int64(len(data)), false
	return bytesFile{bytes.NewReader(data), info}
}

type bytesFile struct {
	*bytes.Reader
	info FileInfo
}

func (f bytesFile) Info() FileInfo { return f.info }
func (f bytesFile) Close() error   { return nil }

// ReadRange fills p from the file at the offset. Unlike ReadAt, it returns nil
// if it fills p at the very end of the file, and a diagnostic otherwise.
func ReadRange(f File, p []byte, offset int64) error {
	n, err := f.ReadAt(p, offset)
	if n == len(p) {
		return nil
	}
	if err == nil || errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return fileerr.Wrap(f.Info().Name, err)
}
