// Package prismtest checks charts against golden files in Go tests, as "prism test" does on the command line.
//
// A check compares what is drawn, to a tenth of a pixel, and not the markup. A failure says what changed in a chart's terms.
//
//	go test -update      # write the golden files, and delete those that no spec draws
//	go test -artifacts   # keep an HTML page of each failure, with before, after and difference
//
// The test's package need not define -update. If it does, its flag is the one that is read.
package prismtest

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prism/prism"
	"github.com/prism/prism/internal/golden"
	"github.com/prism/prism/source"
)

// Dir checks every *.vl.json and *.vl.yaml in and below a folder against the SVG beside it, with a subtest for each.
// A NAME.test.yaml lists the cases of a spec. A missing golden file fails, and so does one that no spec draws.
//
// The specs can read files in the formats that [prism.New] knows. The options add catalogs, fonts and formats.
func Dir(t *testing.T, folder string, opts ...prism.EngineOption) {
	t.Helper()
	engine := prism.New(append([]prism.EngineOption{prism.WithStore("", source.Dir("."))}, opts...)...)
	suite := golden.Suite{Files: files(), Folder: folder, Engine: engine}
	tests, err := suite.Tests()
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		t.Run(test.Name, func(t *testing.T) {
			t.Helper()
			report(t, test.Run(t.Context()))
		})
	}
}

// Chart draws a chart and checks it against the golden file at a path.
// Unless the options say otherwise, now() is the start of 2025 in UTC.
func Chart(t testing.TB, path string, chart *prism.Chart, opts ...prism.Option) {
	t.Helper()
	var picture bytes.Buffer
	warnings, err := chart.Render(t.Context(), &picture, append(golden.Pins(), opts...)...)
	if len(warnings) > 0 {
		t.Log(warnings)
	}
	if err != nil {
		t.Errorf("the chart for %s cannot be drawn:\n%v", path, err)
		return
	}
	SVG(t, path, picture.Bytes())
}

// SVG checks a chart that has been drawn already, such as a handler's response, against the golden file at a path.
func SVG(t testing.TB, path string, picture []byte) {
	t.Helper()
	report(t, files().Check(strings.TrimSuffix(filepath.Base(path), ".svg"), path, picture, golden.OfGoTest))
}

func files() golden.Files {
	return golden.Files{Update: Updating(), Mend: "go test -update", Write: func(path string, data []byte) error {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o666)
	}}
}

func report(t testing.TB, r golden.Result) {
	t.Helper()
	text := strings.Join(append([]string{r.Heading()}, r.Details()...), "\n")
	switch {
	case r.Status == golden.Changed:
		t.Errorf("%s\nif that is right, accept it with go test -update", text)
	case r.Status.Failed():
		t.Error(text)
	case r.Status != golden.Passed || len(r.Problems) > 0:
		t.Log(text)
	}
	if keep := flag.Lookup("test.artifacts"); r.Status.Failed() && keep != nil && keep.Value.String() == "true" {
		// A test may check several charts.
		page, err := os.CreateTemp(t.ArtifactDir(), filepath.Base(r.Name)+"-*.html")
		if err == nil {
			t.Log("see", page.Name())
			err = errors.Join(golden.WriteReport(page, t.Name(), []golden.Result{r}), page.Close())
		}
		if err != nil {
			t.Error(err)
		}
	}
}
