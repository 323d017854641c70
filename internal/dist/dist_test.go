package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// folderOf writes files, given as names and contents in turn, to a new folder.
func folderOf(t *testing.T, pairs ...string) string {
	t.Helper()
	files, folder := fstest.MapFS{}, t.TempDir()
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestNoticesFollowTheImportedPackages(t *testing.T) {
	a := folderOf(t, "LICENCE.md", "shared terms", "NOTICE", "a's notice", "PATENTS", "a's patents", "license.go", "some code",
		"used/COPYING", "nested terms", "used/deep/x.go", "", "unused/LICENSE", "idle terms")
	b := folderOf(t, "LICENSE", "shared terms\r\n")
	text := string(must(notices([]module{
		{Path: "a", Version: "v1", Dir: a, packages: []string{filepath.Join(a, "used", "deep")}},
		{Path: "b", Version: "v2", Dir: b, packages: []string{b}},
	})))
	for part, want := range map[string]int{
		"shared terms": 1, "a's notice": 1, "a's patents": 1, "a v1: used/COPYING": 1, "nested terms": 1,
		"b v2: LICENSE": 1, "The same text as a v1: LICENCE.md": 1, "idle terms": 0, "some code": 0,
	} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q stands %d times, want %d, in:\n%s", part, got, want, text)
		}
	}
}

func TestAModuleNeedsALicence(t *testing.T) {
	dir := folderOf(t, "NOTICE", "credit", "sub/LICENSE", "terms for a part")
	_, err := notices([]module{{Path: "bare", Version: "v1", Dir: dir, packages: []string{dir, filepath.Join(dir, "sub")}}})
	if err == nil || !strings.Contains(err.Error(), "bare v1 has no licence file") {
		t.Errorf("got %v", err)
	}
}

// A new dependency under the GPL or its kin changes what users may do with Prism, so it must not arrive unseen.
func TestNoticeNamesEveryCopyleftModule(t *testing.T) {
	t.Chdir("../..")
	notice := string(must(os.ReadFile("NOTICE")))
	found := 0
	for _, m := range must(platform{"linux", "amd64"}.linked()) {
		names, err := m.legalFiles()
		if err != nil {
			t.Error(err)
		}
		for _, name := range names {
			text := strings.ToLower(must(m.read(name)))
			if strings.Contains(text, "general public license") || strings.Contains(text, "mozilla public license") {
				if found++; !strings.Contains(notice, m.Path) {
					t.Errorf("NOTICE does not name %s, whose %s is a copyleft licence", m.Path, name)
				}
			}
		}
	}
	if found == 0 {
		t.Error("NOTICE speaks of copyleft modules, but none is imported")
	}
}

func TestArchivesKeepNamesAndModesButNoClock(t *testing.T) {
	files := []file{{"LICENSE", 0o644, []byte("terms")}, {"prism", 0o755, []byte("program")}}
	check := func(want file, name string, info fs.FileInfo, content io.Reader) {
		t.Helper()
		data := must(io.ReadAll(content))
		if name != "top/"+want.name || info.Mode() != want.mode || !info.ModTime().Equal(modified) || !bytes.Equal(data, want.data) {
			t.Errorf("%s came back as %s, %v, %v, %q", want.name, name, info.Mode(), info.ModTime(), data)
		}
	}
	var tarred, zipped bytes.Buffer
	if err := writeTarGz(&tarred, "top", files); err != nil {
		t.Fatal(err)
	}
	if err := writeZip(&zipped, "top", files); err != nil {
		t.Fatal(err)
	}
	fromTar := tar.NewReader(must(gzip.NewReader(&tarred)))
	fromZip := must(zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len())))
	for i, want := range files {
		header := must(fromTar.Next())
		check(want, header.Name, header.FileInfo(), fromTar)
		check(want, fromZip.File[i].Name, fromZip.File[i].FileInfo(), must(fromZip.File[i].Open()))
	}
}

func TestPrepareRemovesOnlyARelease(t *testing.T) {
	folder := folderOf(t, sumsName, "", "prism_v1_linux_amd64.tar.gz", "", "prism_v1_windows_amd64.zip", "", "prism_test.go", "", "other.zip", "")
	if err := prepare(folder); err != nil {
		t.Fatal(err)
	}
	if left := must(fs.Glob(os.DirFS(folder), "*")); !slices.Equal(left, []string{"other.zip", "prism_test.go"}) {
		t.Errorf("left %v", left)
	}
}

func TestArguments(t *testing.T) {
	if all := must(parsePlatforms(" ")); len(all) != 6 {
		t.Errorf("the default is %v", all)
	}
	if got := must(parsePlatforms("linux/arm64 darwin/arm64 linux/arm64")); !slices.Equal(got, []platform{{"darwin", "arm64"}, {"linux", "arm64"}}) {
		t.Errorf("got %v", got)
	}
	if _, err := parsePlatforms("linux"); err == nil {
		t.Error("a platform with no processor was accepted")
	}
	if err := release(t.TempDir(), "v1/2", nil); err == nil {
		t.Error("a version with a slash was accepted")
	}
}
