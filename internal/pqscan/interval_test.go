package pqscan

import (
	"testing"

	"github.com/prism/prism/internal/pqfile"
)

func TestInterval(t *testing.T) {
	raw := "\x0e\x00\x00\x00" + "\x03\x00\x00\x00" + "\xdc\x05\x00\x00"
	if got := intervalConverter().convert(&pqfile.Vector{Bytes: []string{raw}}).ValueAt(0).Str(); got != "P14M3DT1.5S" {
		t.Errorf("got %s", got)
	}
}
