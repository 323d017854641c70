package prism_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/goleak"

	"github.com/prism/prism"
	"github.com/prism/prism/internal/golden"
	"github.com/prism/prism/prismtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const goldenFolder = "testdata/golden"

// goldens returns the specs' names, and their folder as files old enough to be cached.
func goldens(t *testing.T) ([]string, fs.FS) {
	t.Helper()
	disk, files := os.DirFS(goldenFolder), fstest.MapFS{}
	err := fs.WalkDir(disk, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{ModTime: time.Unix(1e9, 0)}
			files[name].Data, err = fs.ReadFile(disk, name)
		}
		return err
	})
	specs, _ := fs.Glob(files, "*.vl.*")
	if err != nil || len(specs) == 0 {
		t.Fatalf("found %d specs: %v", len(specs), err)
	}
	return specs, files
}

func drawFile(t *testing.T, engine *prism.Engine, name string, opts ...prism.Option) []byte {
	t.Helper()
	chart, err := engine.CompileFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if _, err := chart.Render(t.Context(), &out, opts...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func checkBytes(t *testing.T, name string, got []byte) {
	t.Helper()
	path := filepath.Join(goldenFolder, name)
	if prismtest.Updating() {
		if err := os.WriteFile(path, got, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; run make golden", err)
	}
	if !bytes.Equal(got, want) {
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		around := func(b []byte) []byte { return b[max(0, at-80):min(len(b), at+80)] }
		t.Errorf("%s changed at byte %d; if that is right, run make golden\n got: %s\nwant: %s", name, at, around(got), around(want))
	}
}

func TestGolden(t *testing.T) { prismtest.Dir(t, goldenFolder) }

// Users' golden tests forgive a tenth of a pixel and any markup. Ours also hold the bytes, which must not vary between machines and builds.
func TestGoldenBytes(t *testing.T) {
	specs, files := goldens(t)
	engine := prism.New(prism.WithFS(files))
	for _, spec := range specs {
		name, _, _ := strings.Cut(spec, ".vl.")
		checkBytes(t, name+".svg", append([]byte(golden.OfSpec+"\n"), drawFile(t, engine, spec, golden.Pins()...)...))
	}
}

// The binary formats are pinned by digest, which shows a change between machines and builds.
func TestGoldenDigests(t *testing.T) {
	_, files := goldens(t)
	engine := prism.New(prism.WithFS(files))
	var digests bytes.Buffer
	for _, spec := range []string{"area-gradient.vl.yaml", "donut-labelled.vl.yaml", "line-gaps.vl.yaml", "scatter-legends.vl.yaml"} {
		for _, format := range []prism.Format{prism.PNG, prism.PDF} {
			fmt.Fprintf(&digests, "%x %s %s\n", sha256.Sum256(drawFile(t, engine, spec, format, prism.Scale(2))), spec, format)
		}
	}
	checkBytes(t, "digests.txt", digests.Bytes())
}

func TestSameBytes(t *testing.T) {
	specs, files := goldens(t)
	one, eight := prism.New(prism.WithFS(files), prism.WithWorkers(1)), prism.New(prism.WithFS(files), prism.WithWorkers(8))
	cached := prism.New(prism.WithFS(files), prism.WithCache(64<<20))
	for i, spec := range specs {
		formats := []prism.Format{prism.SVG}
		if i%4 == 0 {
			formats = append(formats, prism.PNG, prism.PDF)
		}
		for _, format := range formats {
			want := drawFile(t, one, spec, format)
			for _, variant := range []struct {
				name string
				got  []byte
			}{
				{"8 threads", drawFile(t, eight, spec, format)},
				{"no optimiser", drawFile(t, eight, spec, format, prism.Unoptimised())},
				{"a cold cache", drawFile(t, cached, spec, format)},
				{"a warm cache", drawFile(t, cached, spec, format)},
			} {
				if !bytes.Equal(variant.got, want) {
					t.Errorf("%s as %s differs with %s", spec, format, variant.name)
				}
			}
		}
	}
}
