// Package faulttest holds what the fuzz targets and property tests share: what counts as a fault,
// a way to damage a table's files, and a check of SVG.
package faulttest

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// Limits are so small that any input within them is quick.
func Limits() limits.Limits {
	return limits.Limits{Spec: 1 << 20, Depth: 50, Rows: 20_000, Memory: 32 << 20, Marks: 5000, Domain: 2000, Views: 100, Pixels: 1e6}
}

// Fault returns an error that blames Prism and not the input: a recovered panic, or an error that is no diagnostic.
// It returns nil for a proper refusal.
func Fault(err error) error {
	for _, d := range diag.From(err, diag.InternalError, "") {
		if d.Code == diag.InternalError {
			return errors.Join(d, errors.Unwrap(d))
		}
	}
	return nil
}

// Damage fuzzes the files of a table, one at a time. Read gets them all, and must succeed while none is changed.
func Damage(f *testing.F, files map[string][]byte, read func(t *testing.T, files map[string][]byte) error) {
	names := slices.Sorted(maps.Keys(files))
	for i, name := range names {
		f.Add(uint8(i), files[name])
		f.Add(uint8(i), files[name][:len(files[name])/2])
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		name, damaged := names[int(which)%len(names)], maps.Clone(files)
		damaged[name] = content
		err := read(t, damaged)
		if !slices.Equal(content, files[name]) {
			err = Fault(err)
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	})
}
