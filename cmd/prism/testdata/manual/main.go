// Command manual runs one of the manual's Go blocks, in that page's folder. TestManual adds a file for each block.
// The variables here are those that a page may use without declaring them.
package main

import (
	"context"
	"io"
	"log"
	"log/slog"
	"net/http"
	"os"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/table"
)

// blocks has each block by its page and line.
var blocks = map[string]func() error{}

func main() {
	if err := blocks[os.Args[1]](); err != nil {
		log.Fatal(err)
	}
}

var (
	ctx                = context.Background()
	w        io.Writer = io.Discard
	logger             = slog.Default()
	mux                = http.NewServeMux()
	drawn    []byte
	token    = "test"
	specText = []byte("params: [{name: region, value: North}]\ndata: {values: [{n: 1}]}\nmark: bar")
	chart    = must(prism.New().Compile(specText))
	rows     = must(table.FromMaps([]map[string]any{{"region": "North"}, {"region": "West"}}))
	lake     = catalog.New(catalog.Folder(".prism"))
)

func tenantOf(r *http.Request) (string, bool) {
	user, _, ok := r.BasicAuth()
	return user, ok
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
