package prism_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prism/prism"
	"github.com/prism/prism/source"
)

func TestWindowsPaths(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, fstest.MapFS{"logs/day=Monday/a.csv": {Data: []byte("n\n1\n")}}); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	engine := prism.New(prism.WithStore("", source.Dir(".")))
	for _, url := range []string{
		`logs`, `.\logs\`, `logs\day=*\*.csv`, folder + `\logs\*\a.csv`, `\\.\` + folder + `\logs`,
		folder[len(filepath.VolumeName(folder)):] + `\logs`, "file:///" + filepath.ToSlash(folder) + "/logs",
	} {
		svg, _, err := render(t.Context(), engine, "data: {url: '"+url+"'}\nmark: tick\nencoding: {x: {field: day}}")
		if err != nil || !strings.Contains(svg, ">Monday<") {
			t.Errorf("%s: %v\n%s", url, err, svg)
		}
	}
}
