package main

import (
	"io"
	"strings"
	"testing"
)

func TestATerminalGetsOnlyPlainText(t *testing.T) {
	const text = "é\t日本😀\uFFFD\x1b[2J\r\a\x7f\u009b\u202egnp.exe\u2066\x9b\xe6\n"
	const want = "é\t日本😀\uFFFD" + `\x1b[2J\r\a\u007f\u009b\u202egnp.exe\u2066\x9b\xe6` + "\n"
	for cut := range len(text) {
		var got strings.Builder
		w := &plainWriter{to: &got}
		for _, part := range []string{text[:cut], text[cut:]} {
			if n, err := io.WriteString(w, part); n != len(part) || err != nil {
				t.Fatalf("wrote %d of %d bytes: %v", n, len(part), err)
			}
		}
		if got.String() != want {
			t.Errorf("cut at %d: got %q, want %q", cut, got.String(), want)
		}
	}
}
