package bucket_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/bucket/buckettest"
)

func TestMemory(t *testing.T) {
	buckettest.Run(t, func(*testing.T) bucket.Store { return bucket.Memory() })
}

func TestDir(t *testing.T) {
	buckettest.Run(t, func(t *testing.T) bucket.Store { return bucket.Dir(filepath.Join(t.TempDir(), "new")) })
}

func TestDeleteRemovesWhatADeadWriterLeft(t *testing.T) {
	folder := t.TempDir()
	store := bucket.Dir(folder)
	w, err := store.Create(t.Context(), "a/b/c")
	if err != nil {
		t.Fatal(err)
	}
	defer w.Abort()
	if err := store.Delete(t.Context(), "a/b/c"); err != nil {
		t.Fatal(err)
	}
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Fatalf("left %v, %v", left, err)
	}
}
