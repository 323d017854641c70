package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/prism/prism/internal/guard"
)

// spoolInMemory is the size past which a spooled stream goes to a temporary file.
const spoolInMemory = 4 << 20

// Spool reads a stream to its end and returns it as a file that info describes.
// A long stream is kept in a temporary file, which Close removes.
func Spool(ctx context.Context, info FileInfo, r io.Reader) (File, error) {
	r = contextReader{ctx, r}
	var head bytes.Buffer
	if _, err := head.ReadFrom(io.LimitReader(r, spoolInMemory)); err != nil {
		return nil, err
	}
	if head.Len() < spoolInMemory {
		return BytesFile(info, head.Bytes()), nil
	}
	temp, err := os.CreateTemp("", "prism-*")
	if err != nil {
		return nil, err
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	f := &tempFile{File: temp, info: info, removed: os.Remove(temp.Name()) == nil}
	f.info.Remote = false
	if f.info.Size, err = io.Copy(temp, io.MultiReader(&head, r)); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

type contextReader struct {
	ctx context.Context
	r   io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

type tempFile struct {
	*os.File
	info    FileInfo
	removed bool
}

func (f *tempFile) Info() FileInfo { return f.info }

func (f *tempFile) Close() error {
	err := f.File.Close()
	if !f.removed {
		err = errors.Join(err, os.Remove(f.Name()))
	}
	return err
}

// Stdin lets a stream that can be read only once, such as standard input, be
// opened many times. It spools the stream when it is first opened.
type Stdin struct {
	r    io.Reader
	once sync.Once
	done chan struct{}
	file File
	err  error
}

// NewStdin returns a Stdin that reads r.
func NewStdin(r io.Reader) *Stdin { return &Stdin{r: r, done: make(chan struct{})} }

// open waits for the whole stream. Reading goes on apart from the caller,
// since a read from a terminal or pipe cannot be cancelled.
func (s *Stdin) open(ctx context.Context) (File, error) {
	s.once.Do(func() {
		guard.Go(func() (err error) {
			s.file, err = Spool(context.WithoutCancel(ctx), FileInfo{Name: "standard input"}, s.r)
			return err
		}, func(err error) {
			s.err = err
			close(s.done)
		})
	})
	select {
	case <-s.done:
		return sharedFile{s.file}, s.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close frees the spooled stream.
func (s *Stdin) Close() error {
	select {
	case <-s.done:
		if s.file != nil {
			return s.file.Close()
		}
	default:
	}
	return nil
}

// sharedFile is a file that its reader does not own.
type sharedFile struct{ File }

func (sharedFile) Close() error { return nil }
