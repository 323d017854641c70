package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/prism/prism/diag"
)

// connect gives the app the process's streams. What a person reads passes through a plainWriter,
// so that no command can send a spec's or a file's control characters to a terminal.
func (a *app) connect() {
	a.stdin, a.stdout, a.stderr = os.Stdin, &a.printed, &plainWriter{to: os.Stderr}
	if isTerminal(os.Stdout) {
		a.stdout = &plainWriter{to: &a.printed}
	}
	if isTerminal(os.Stderr) {
		a.terminal = os.Stderr
	}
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

// isTerminal takes every character device but the null device for one.
func isTerminal(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}

// plainWriter escapes what a terminal would obey, other than line feeds and tabs.
type plainWriter struct {
	to   io.Writer
	mu   sync.Mutex
	held []byte // the start of a character that the next write completes
}

func (w *plainWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := append(w.held, p...) //nolint:gocritic // held is replaced below
	whole := len(text)
	for i := max(0, whole-utf8.UTFMax+1); i < whole; i++ {
		if !utf8.FullRune(text[i:]) {
			whole = i
		}
	}
	text, w.held = text[:whole], bytes.Clone(text[whole:])
	out := make([]byte, 0, len(text))
	for end := bytes.IndexAny(text, "\n\t"); end >= 0; end = bytes.IndexAny(text, "\n\t") {
		out, text = append(append(out, diag.Printable(string(text[:end]))...), text[end]), text[end+1:]
	}
	if _, err := w.to.Write(append(out, diag.Printable(string(text))...)); err != nil {
		return 0, err
	}
	return len(p), nil
}
