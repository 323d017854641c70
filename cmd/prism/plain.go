package main

import (
	"bytes"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/prism/prism/diag"
)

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
	if _, err := w.to.Write(plainText(text)); err != nil {
		return 0, err
	}
	return len(p), nil
}

func plainText(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for end := bytes.IndexAny(text, "\n\t"); end >= 0; end = bytes.IndexAny(text, "\n\t") {
		out, text = append(append(out, diag.Printable(string(text[:end]))...), text[end]), text[end+1:]
	}
	return append(out, diag.Printable(string(text))...)
}
