package main

import (
	"bytes"
	"os"
	"testing"
)

func TestExamplesDrawWithoutWarningsAndAreShown(t *testing.T) {
	examples, err := drawAll(t.Context(), os.DirFS("../../examples"))
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range examples {
		if e.description == "" {
			t.Errorf("%s has no description", e.name)
		}
		if _, err := os.Stat("../../docs/gallery/" + e.name + ".svg"); err != nil {
			t.Errorf("%v; run make gallery", err)
		}
	}
	if written, err := os.ReadFile("../../docs/gallery.md"); err != nil || !bytes.Equal(written, page(examples)) {
		t.Errorf("docs/gallery.md is out of date (%v); run make gallery", err)
	}
}
