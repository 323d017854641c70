package bolt_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/catalog/kv/bolt"
	"github.com/prism/prism/catalog/kv/kvtest"
)

func TestContract(t *testing.T) {
	kvtest.Run(t, func(t *testing.T) kv.Store {
		return bolt.New(bolt.Config{Path: filepath.Join(t.TempDir(), "new", "catalog.db")})
	})
}

func TestReadingCreatesNothing(t *testing.T) {
	folder := t.TempDir()
	store := bolt.New(bolt.Config{Path: filepath.Join(folder, "catalog.db")})
	if _, _, err := store.Get(t.Context(), "k"); !errors.Is(err, kv.ErrNotFound) {
		t.Fatal(err)
	}
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Fatalf("left %v, %v", left, err)
	}
}

func TestADamagedFileIsNotAnEmptyStore(t *testing.T) {
	path := filepath.Join(t.TempDir(), "catalog.db")
	if err := os.WriteFile(path, []byte(strings.Repeat("junk", 10_000)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := bolt.New(bolt.Config{Path: path}).Get(t.Context(), "k"); err == nil || errors.Is(err, kv.ErrNotFound) {
		t.Fatalf("got %v", err)
	}
}
