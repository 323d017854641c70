package prism_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// Each case is also drawn by an engine that may read the folder, to show that there is something to be read.
func TestByDefaultASpecReadsOnlyWhatItIsHanded(t *testing.T) {
	folder := t.TempDir()
	var picture bytes.Buffer
	err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4)))
	for name, data := range map[string][]byte{"fruit.csv": []byte("fruit,sold\nfig,3\n"), "dot.png": picture.Bytes(), "mono.ttf": gomono.TTF} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), data, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer site.Close()
	closed, open := prism.New(), prism.New(prism.WithStore("", source.Dir(folder)), prism.WithFontPath(folder))
	has := func(warnings diag.List, err error, code diag.Code) bool {
		return slices.ContainsFunc(append(warnings, diag.From(err, "", "")...), func(d diag.Diagnostic) bool { return d.Code == code })
	}

	const joined = fruit + "mark: point\ntransform: "
	for name, c := range map[string]struct {
		spec, file string
		code       diag.Code
	}{
		"data":     {"data: {url: %q}\n" + bars, "fruit.csv", diag.SourceDenied},
		"a glob":   {"data: {url: %q}\n" + bars, "*.csv", diag.SourceDenied},
		"a layer":  {"layer: [{data: {url: %q}, mark: point}]", "fruit.csv", diag.SourceDenied},
		"a lookup": {joined + "[{lookup: fruit, from: {data: {url: %q}, key: fruit, fields: [sold]}}]", "fruit.csv", diag.SourceDenied},
		"a join":   {joined + "[{join: semi, from: {data: {url: %q}}, on: {fruit: fruit}}]", "fruit.csv", diag.SourceDenied},
		"an image": {"data: {values: [{u: %q}]}\nmark: {type: image}\nencoding: {url: {field: u}}", "dot.png", diag.RenderImage},
	} {
		absolute := filepath.ToSlash(filepath.Join(folder, c.file))
		for _, format := range []prism.Format{prism.SVG, prism.PNG, prism.PDF} {
			for _, location := range []string{c.file, absolute, "file://" + absolute, site.URL + "/" + c.file} {
				if _, warnings, err := render(t.Context(), closed, fmt.Sprintf(c.spec, location), format); !has(warnings, err, c.code) && !has(warnings, err, diag.RenderUnsafeLink) {
					t.Errorf("%s at %s, as %s: got %v %v, want %s", name, location, format, warnings, err, c.code)
				}
			}
			if _, warnings, err := render(t.Context(), open, fmt.Sprintf(c.spec, c.file), format); err != nil || len(warnings) > 0 {
				t.Errorf("%s as %s cannot be read even with a store: %v %v", name, format, warnings, err)
			}
		}
	}

	for _, family := range []string{"Go Mono", "mono.ttf", filepath.Join(folder, "mono.ttf")} {
		spec := fmt.Sprintf("%s%sconfig: {font: %q}", fruit, bars, family)
		if _, warnings, err := render(t.Context(), closed, spec, prism.PDF); !has(warnings, err, diag.RenderMissingFont) {
			t.Errorf("the font %s: %v %v", family, warnings, err)
		}
		if _, warnings, err := render(t.Context(), open, spec, prism.PDF); has(warnings, err, diag.RenderMissingFont) != (family != "Go Mono") {
			t.Errorf("the font %s, when one is supplied: %v %v", family, warnings, err)
		}
	}

	for _, data := range []string{`{url: "-"}`, "{table: fruit}", "{name: fruit.csv}", "{url: ., format: {type: iceberg}}"} {
		if out, _, err := render(t.Context(), closed, "data: "+data+"\n"+bars); err == nil || out != "" {
			t.Errorf("%s was drawn", data)
		}
	}
	if _, err := prism.Render(t.Context(), io.Discard, []byte("data: {name: f}\n"+bars), prism.DataFrom("f", "fruit.csv")); !has(nil, err, diag.SourceDenied) {
		t.Errorf("DataFrom with no store: %v", err)
	}
	if _, err := closed.CompileFile("fruit.csv"); !has(nil, err, diag.SpecUnreadable) {
		t.Errorf("CompileFile with no store: %v", err)
	}
}
