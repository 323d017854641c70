package iceberg_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"testing/fstest"

	"github.com/prism/prism"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/iceberg"
)

// A table to which nothing has been committed is only its metadata.
const metadata = `{"format-version": 2, "table-uuid": "1", "location": "sales", "current-schema-id": 0,
	"schemas": [{"schema-id": 0, "type": "struct", "fields": [{"id": 1, "name": "price", "type": "decimal(9, 2)"}]}]}`

func ExampleFormat() {
	files := fstest.MapFS{"sales/metadata/v1.metadata.json": {Data: []byte(metadata)}}
	engine := prism.New(prism.WithFS(files), prism.WithFormat(iceberg.Format()))

	sales, err := engine.OpenSource(context.Background(), "sales", source.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sales.Schema(), sales.Close())
	// Output: [{price float}] <nil>
}

func ExampleNewCatalog() {
	routes := http.NewServeMux()
	routes.HandleFunc("/v1/config", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "{}") })
	routes.HandleFunc("/v1/namespaces/db/tables/sales", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintf(w, `{"metadata": %s}`, metadata) })
	server := httptest.NewServer(routes)

	lake, err := iceberg.NewCatalog(iceberg.Config{URL: server.URL, Token: "secret"})
	if err != nil {
		log.Fatal(err)
	}
	sales, err := lake.Open(context.Background(), source.TableRef{Name: "db.sales"})
	if err != nil {
		log.Fatal(err)
	}
	server.Close()
	fmt.Println(sales.Schema(), sales.Close())
	// Output: [{price float}] <nil>
}
