package opener

import (
	"context"
	"io"
	"sync"

	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/source"
)

// Stdin lets a stream that can be read only once, such as standard input, be
// opened many times. It spools the stream when it is first opened.
type Stdin struct {
	r    io.Reader
	once sync.Once
	done chan struct{}
	file source.File
	err  error
}

// NewStdin returns a Stdin that reads r.
func NewStdin(r io.Reader) *Stdin { return &Stdin{r: r, done: make(chan struct{})} }

// open waits for the whole stream. Reading goes on apart from the caller,
// since a read from a terminal or pipe cannot be cancelled.
func (s *Stdin) open(ctx context.Context) (source.File, error) {
	s.once.Do(func() {
		guard.Go(func() (err error) {
			s.file, err = source.Spool(context.WithoutCancel(ctx), source.FileInfo{Name: "standard input"}, s.r)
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
type sharedFile struct{ source.File }

func (sharedFile) Close() error { return nil }
