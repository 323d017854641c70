package prismtest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prism/prism"
)

const folderVariable = "PRISMTEST_FOLDER"

// TestAsAUser is the test that a user would write. TestGoTest runs it, as go test would.
func TestAsAUser(t *testing.T) {
	folder := os.Getenv(folderVariable)
	if folder == "" {
		t.Skip("it needs " + folderVariable)
	}
	Dir(t, folder)
	text, err := os.ReadFile(filepath.Join(folder, "bar.vl.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	chart, err := prism.New().Compile(text)
	if err != nil {
		t.Fatal(err)
	}
	Chart(t, filepath.Join(folder, "dark.svg"), chart, prism.Theme("dark"))
}

func TestGoTest(t *testing.T) {
	folder, artifacts := t.TempDir(), t.TempDir()
	run := func(value int, passes bool, want string, flags ...string) {
		t.Helper()
		spec := fmt.Appendf(nil, "data: {values: [{v: %d}]}\nmark: bar\nencoding: {y: {field: v, type: quantitative, scale: {domain: [0, 10]}}}", value)
		if err := os.WriteFile(filepath.Join(folder, "bar.vl.yaml"), spec, 0o666); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), os.Args[0], append([]string{"-test.run=TestAsAUser", "-test.v"}, flags...)...)
		cmd.Env = append(os.Environ(), folderVariable+"="+folder)
		if out, err := cmd.CombinedOutput(); (err == nil) != passes || bytes.Count(out, []byte(want)) != 2 {
			t.Fatalf("%d with %q: %v; want %q twice in\n%s", value, flags, err, want, out)
		}
	}
	run(5, false, "write it with go test -update")
	run(5, true, ".svg: created", "-update")
	run(6, false, "1 bar moved by 30 px (v: 5 → 6)", "-test.artifacts", "-test.outputdir="+artifacts)
	var pages int
	err := filepath.WalkDir(artifacts, func(path string, _ os.DirEntry, err error) error {
		if strings.HasSuffix(path, ".html") {
			pages++
		}
		return err
	})
	if err != nil || pages != 2 {
		t.Errorf("%d reports were kept: %v", pages, err)
	}
	run(6, true, ".svg: updated", "-update")
	run(6, true, "--- PASS")
}

func TestOnlyATestsArgumentsChange(t *testing.T) {
	for args, want := range map[string]bool{
		"a.test -test.v -update": true, "a.test -update=true": true, "a.test -test.v": false, "prism test charts --update": false,
	} {
		if got := asksToUpdate(strings.Fields(args)); got != want {
			t.Errorf("%s: got %v", args, got)
		}
	}
}
