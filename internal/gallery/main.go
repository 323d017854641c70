// Command gallery draws the specs in examples/ into docs/gallery/, and writes docs/gallery.md to show them.
// It runs from the root of the repository.
package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism"
)

const (
	suffix = ".vl.yaml"
	intro  = "# Gallery\n\nPrism drew each chart from the spec below it. The specs and their made-up data are in [`examples/`](../examples),\n" +
		"and `make gallery` writes this page.\n"
)

type example struct {
	name, description string
	spec, svg         []byte
}

func main() {
	log.SetFlags(0)
	examples, err := drawAll(context.Background(), os.DirFS("examples"))
	if err == nil {
		err = write("docs", examples)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// drawAll draws every spec in a folder. A warning is an error.
func drawAll(ctx context.Context, folder fs.FS) ([]example, error) {
	files, err := fs.Glob(folder, "*"+suffix)
	if err != nil {
		return nil, err
	}
	engine, examples := prism.New(prism.WithFS(folder)), make([]example, len(files))
	for i, file := range files {
		if examples[i], err = draw(ctx, engine, folder, file); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return examples, nil
}

func draw(ctx context.Context, engine *prism.Engine, folder fs.FS, file string) (example, error) {
	text, err := fs.ReadFile(folder, file)
	if err != nil {
		return example{}, err
	}
	chart, err := engine.Compile(text)
	if err != nil {
		return example{}, err
	}
	var svg bytes.Buffer
	if _, err := chart.Render(ctx, &svg, prism.Strict()); err != nil {
		return example{}, err
	}
	var about struct{ Description string }
	err = yaml.Unmarshal(text, &about)
	return example{strings.TrimSuffix(file, suffix), about.Description, text, svg.Bytes()}, err
}

func page(examples []example) []byte {
	out := bytes.NewBufferString(intro)
	for _, e := range examples {
		heading := strings.ToUpper(e.name[:1]) + strings.ReplaceAll(e.name[1:], "-", " ")
		fmt.Fprintf(out, "\n## %s\n\n%s\n\n![%[1]s](gallery/%[3]s.svg)\n\n", heading, e.description, e.name)
		fmt.Fprintf(out, "<details><summary>%s%s</summary>\n\n```yaml\n%s```\n\n</details>\n", e.name, suffix, e.spec)
	}
	return out.Bytes()
}

// write replaces the page and its folder of pictures, so that none outlives its spec.
func write(docs string, examples []example) error {
	pictures := filepath.Join(docs, "gallery")
	if err := os.RemoveAll(pictures); err != nil {
		return err
	}
	if err := os.Mkdir(pictures, 0o777); err != nil {
		return err
	}
	for _, e := range examples {
		if err := os.WriteFile(filepath.Join(pictures, e.name+".svg"), e.svg, 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(pictures+".md", page(examples), 0o666)
}
