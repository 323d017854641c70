package main

import (
	"context"
	"io"
	"os"
	"sync/atomic"

	"github.com/prism/prism/internal/terminal"
)

// streams are the process's own, as commands must use them.
type streams struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	printed        standardOutput
	// watched says that standard error is a terminal.
	watched bool
	// coloured is standard error with nothing escaped, or nil if it is to have no colour.
	coloured io.Writer
	progress *terminal.Progress
}

// connect opens the streams. What a person reads passes through a plainWriter, so that no command can send a spec's or
// a file's control characters to a terminal, and all pass the progress line, so that none can garble it.
func (s *streams) connect() {
	stderr := io.Writer(os.Stderr)
	s.stdin, s.stdout = os.Stdin, &s.printed
	if s.watched = terminal.Is(os.Stderr); s.watched && terminal.TakesEscapes(os.Stderr, os.Getenv) {
		s.progress = terminal.NewProgress(os.Stderr)
		s.stdin, stderr = s.progress.After(os.Stdin, terminal.Is(os.Stdin)), s.progress.Above(stderr)
		if os.Getenv("NO_COLOR") == "" {
			s.coloured = stderr
		}
	}
	s.stderr = &plainWriter{to: stderr}
	if terminal.Is(os.Stdout) {
		s.stdout = &plainWriter{to: s.progress.Above(s.stdout)}
	} else if s.progress != nil && isPipe(os.Stdout) {
		s.stdout = s.progress.Until(s.stdout)
	}
}

func isPipe(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
}

// standardOutput remembers a failed write, so that no command succeeds with its output lost.
type standardOutput struct{ failure atomic.Pointer[error] }

func (s *standardOutput) Write(p []byte) (int, error) {
	n, err := os.Stdout.Write(p)
	if err != nil {
		s.failure.Store(new(err))
	}
	return n, err
}

// begin shows that a job is under way, if it turns out to be slow.
func (a *app) begin(job string) {
	if a.style != "json" {
		a.progress.Begin(job)
	}
}

// readAll is [io.ReadAll] for a stream that may block, and gives up when the program is interrupted.
func (a *app) readAll(in io.Reader) ([]byte, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = io.ReadAll(in)
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-a.interrupted:
		return nil, context.Canceled
	}
}
