package golden

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/prism/prism"
	"github.com/prism/prism/source"
)

func write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// expect runs the folder "charts", and checks the name and status of each result.
func expect(t *testing.T, update bool, want string) {
	t.Helper()
	suite := Suite{Folder: "charts", Engine: prism.New(prism.WithStore("", source.Dir("."))), Files: Files{Update: update, Write: write}}
	tests, err := suite.Tests()
	must(t, err)
	var got []string
	for _, test := range tests {
		got = append(got, test.Name+":"+string(test.Run(t.Context()).Status))
	}
	if fmt.Sprint(got) != want {
		t.Fatalf("got %v, want %s", got, want)
	}
}

func TestALocalPictureIsPartOfItsChart(t *testing.T) {
	t.Chdir(t.TempDir())
	spec := "data: {values: [{u: logo.png}]}\nmark: {type: image, width: 9, height: 9, aspect: false}\nencoding: {url: {field: u}}"
	must(t, write("charts/a.vl.yaml", []byte(spec)), write("charts/logo.png", []byte("red")))
	expect(t, true, "[a:created]")
	expect(t, false, "[a:passed]")
	must(t, write("charts/logo.png", []byte("blue")))
	expect(t, false, "[a:changed]")
	must(t, os.Remove("charts/logo.png"))
	expect(t, false, "[a:changed]")
}

func TestLinkedFoldersAndLoneCasesAreFound(t *testing.T) {
	t.Chdir(t.TempDir())
	spec := []byte("data: {values: [{}]}\nmark: point")
	must(t, write("charts/own/a.vl.yaml", spec), write("shared/b.vl.yaml", spec), write("charts/old/gone.test.yaml", nil))
	for link, target := range map[string]string{"charts/alias": "own", "charts/shared": "../shared", "shared/back": "../charts", "charts/nowhere": "none"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	expect(t, false, "[old/gone.test.yaml:orphaned own/a:missing shared/b:missing]")
}
