package source_test

import (
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/prism/prism/source"
)

func TestAFileRewrittenWithItsOldTimeHasANewVersion(t *testing.T) {
	inode := &syscall.Stat_t{Ino: 7}
	store := source.FS(fstest.MapFS{"t.csv": {Data: []byte("a\n1"), ModTime: time.Unix(1e9, 0), Sys: inode}})
	version := func() string {
		f, err := store.Open(t.Context(), "t.csv")
		if err != nil || f.Close() != nil {
			t.Fatal("cannot open and close the file:", err)
		}
		return f.Info().Version
	}
	before := version()
	inode.Ctim.Nsec++
	if after := version(); after == before || after != version() {
		t.Errorf("the version went from %s to %s", before, after)
	}
}
