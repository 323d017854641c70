package catalog_test

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/faulttest"
	"github.com/prism/prism/source"
)

// FuzzMetadata damages the keys, manifests and statistics of a sample catalog.
func FuzzMetadata(f *testing.F) {
	const keyMark = "key:"
	folder, metadata, chunks := f.TempDir(), map[string][]byte{}, map[string][]byte{}
	err := os.CopyFS(folder, os.DirFS(samples+"/v1"))
	sample, store := catalog.Folder(folder), os.DirFS(folder+"/store")
	keys, listErr := sample.Keys.List(f.Context(), "")
	for _, key := range keys {
		if err == nil && !strings.Contains(key, "prism") {
			metadata[keyMark+key], _, err = sample.Keys.Get(f.Context(), key)
		}
	}
	walkErr := fs.WalkDir(store, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() || strings.HasPrefix(name, "catalog/"):
		case path.Ext(name) == ".parquet":
			chunks[name], err = fs.ReadFile(store, name)
		default:
			metadata[name], err = fs.ReadFile(store, name)
		}
		return err
	})
	if err := errors.Join(err, listErr, walkErr, sample.Keys.Close()); err != nil {
		f.Fatal(err)
	}

	faulttest.Damage(f, metadata, func(t *testing.T, files map[string][]byte) error {
		l := inMemory(t)
		for _, part := range [...]map[string][]byte{chunks, files} {
			for name, data := range part {
				if key, ok := strings.CutPrefix(name, keyMark); ok {
					l.ok(l.Keys.Put(t.Context(), key, data))
				} else {
					l.ok(l.Files.Put(t.Context(), name, data))
				}
			}
		}
		var problems diag.List
		for _, name := range []string{"sales", "types", "pointed"} {
			for _, err := range []error{errOf(l.read(source.TableRef{Name: name})), errOf(l.Describe(t.Context(), name))} {
				problems = append(problems, diag.From(err, diag.InternalError, "")...)
			}
		}
		return problems.Err()
	})
}
