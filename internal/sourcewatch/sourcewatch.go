// Package sourcewatch is for tests that read the module's code through the go command.
package sourcewatch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Module makes a test's cached result depend on every Go file under root. The cache
// sees only what the test's own process looks at, and would otherwise hide a failure.
func Module(t *testing.T, root string) {
	t.Helper()
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go"):
			_, err = os.Stat(name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
