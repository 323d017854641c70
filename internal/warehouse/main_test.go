package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheExampleIsCurrent(t *testing.T) {
	for name, want := range files() {
		if got, err := os.ReadFile(filepath.Join("../..", folder, name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v); run go run ./internal/warehouse", name, err)
		}
	}
}
