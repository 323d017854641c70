package prism_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prism/prism"
	"github.com/prism/prism/internal/faulttest"
)

// drawsOrRefuses returns the SVG of a spec, which must be sound, or "" if it is properly refused.
func drawsOrRefuses(t *testing.T, spec string, opts ...prism.EngineOption) string {
	t.Helper()
	var svg bytes.Buffer
	chart, err := prism.New(append(opts, prism.WithLimits(faulttest.Limits()))...).Compile([]byte(spec))
	if err == nil {
		_, err = chart.Render(t.Context(), &svg)
	}
	if err == nil {
		err = faulttest.CheckSVG(svg.Bytes())
	} else if err = faulttest.Fault(err); err == nil && svg.Len() > 0 {
		t.Fatalf("a refused chart wrote %d bytes", svg.Len())
	}
	if err != nil {
		t.Fatal(err)
	}
	return svg.String()
}

func FuzzSpec(f *testing.F) {
	specs, _ := filepath.Glob(goldenFolder + "/*.vl.*")
	for _, name := range specs {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Add(`{"data": {"values": [{"a": 1}]}, /* note */ "mark": "bar", "encoding": {"x": {"field": "a"},}}`)
	f.Fuzz(func(t *testing.T, spec string) { drawsOrRefuses(t, spec, prism.WithFS(os.DirFS(goldenFolder))) })
}

func FuzzCSV(f *testing.F) {
	for _, text := range []string{
		"a,b\n1,2024-01-02\n\"x\ny\",\n", "sep=;\r\nTitle\r\n\r\na;b;\r\n1.234,5;31.12.2024;\r\nNA;1.2.24;\r\n", "\xff\xfea\x00\t\x00b\x00\n\x001\x00\t\x002\x00",
		"a|b|a|\r$1,000|12/31/99 1:02 PM|caf\xe9|\r(5%)|-|<b>|\r",
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		files := prism.WithFS(fstest.MapFS{"t.csv": {Data: text}})
		drawsOrRefuses(t, "data: {url: t.csv}\nmark: {type: point, tooltip: {content: data}}", files)
		drawsOrRefuses(t, "data: {url: t.csv}\nmark: bar\nencoding: {x: {field: a, type: quantitative}, y: {field: b, type: temporal}}", files)
	})
}

// FuzzPaths tries a text as a file's path or glob, a partition's folder, a field, a property of JSON data and a shape.
func FuzzPaths(f *testing.F) {
	for _, path := range []string{
		"in.csv", "logs/day=*/**/[!x]?.csv", "logs", "../secret.csv", "logs/../../secret.csv", "file:///secret.csv", "/secret.csv", `..\secret.csv`, "link/secret.csv",
		"day=%41", `a.b[0]["c d"]`, `a\.b`, "M0,0a5 5 30 1010,0q1 1 2 2t3 3z",
	} {
		f.Add(path)
	}
	const secret = "not for charts"
	outer := f.TempDir()
	err := os.CopyFS(outer, fstest.MapFS{
		"secret.csv": {Data: []byte("a\n" + secret + "\n")}, "charts/in.csv": {Data: []byte("a\n1\n")}, "charts/logs/day=1/x/ab.csv": {Data: []byte("a\n2\n")},
	})
	if err != nil {
		f.Fatal(err)
	}
	_ = os.Symlink("..", filepath.Join(outer, "charts", "link")) // not every system allows one
	root, err := os.OpenRoot(filepath.Join(outer, "charts"))
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = root.Close() })

	f.Fuzz(func(t *testing.T, path string) {
		const rows, tips = `{a: {b: [{"c d": 1}]}, a.b: 2}`, "\nmark: {type: point, tooltip: {content: data}}"
		quoted := strconv.Quote(path)
		if svg := drawsOrRefuses(t, "data: {url: "+quoted+"}"+tips, prism.WithFS(root.FS())); strings.Contains(svg, secret) {
			t.Fatal("a file outside the folder was read")
		}
		drawsOrRefuses(t, "data: {url: logs}"+tips, prism.WithFS(fstest.MapFS{"logs/" + strings.ReplaceAll(path, "/", "") + "=1/k=" + strings.ReplaceAll(path, "/", "") + "/a.csv": {Data: []byte("a\n1\n")}}))
		drawsOrRefuses(t, "data: {values: "+rows+", format: {property: "+quoted+"}}"+tips)
		drawsOrRefuses(t, "data: {values: ["+rows+"]}\nmark: bar\nencoding: {x: {field: "+quoted+"}, y: {field: "+quoted+", aggregate: max}}")
		shaped := "data: {values: [{}]}\nmark: {type: point, shape: " + quoted + "}"
		if drawsOrRefuses(t, shaped) != "" {
			chart, err := prism.New(prism.WithLimits(faulttest.Limits())).Compile([]byte(shaped))
			if err == nil {
				_, err = chart.Render(t.Context(), io.Discard, prism.PNG)
			}
			if err := faulttest.Fault(err); err != nil {
				t.Fatal(err)
			}
		}
	})
}
