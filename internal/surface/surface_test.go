package surface

import (
	"os"
	"path/filepath"
	"testing"
)

// watcher notes a failure in place of failing.
type watcher struct {
	testing.TB
	failed bool
}

func (w *watcher) Errorf(string, ...any) { w.failed = true }

func TestAnUpdateOnlyAdds(t *testing.T) {
	const record = "flag b\nroute GET /\n"
	for name, c := range map[string]struct {
		lines         []string
		update, fails bool
		after         string
	}{
		"the same":         {[]string{"flag b"}, false, false, record},
		"new":              {[]string{"flag b", "flag a"}, false, true, record},
		"new, updated":     {[]string{"flag b", "flag a"}, true, false, "flag a\n" + record},
		"gone":             {nil, false, true, record},
		"changed, updated": {[]string{"flag a"}, true, true, "flag a\n" + record},
	} {
		file, w := filepath.Join(t.TempDir(), "surface.txt"), &watcher{TB: t}
		if err := os.WriteFile(file, []byte(record), 0o666); err != nil {
			t.Fatal(err)
		}
		check(w, file, Command, c.lines, c.update)
		if after, err := os.ReadFile(file); err != nil || string(after) != c.after || w.failed != c.fails {
			t.Errorf("%s: failed is %t, and the record is %q: %v", name, w.failed, after, err)
		}
	}
}
