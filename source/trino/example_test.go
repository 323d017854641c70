package trino_test

import (
	"fmt"
	"log"

	"github.com/prism/prism"
	"github.com/prism/prism/source/trino"
)

func ExampleNewCatalog() {
	config, err := trino.ParseURL("trino+https://charts@trino.example.com/lake/sales")
	if err != nil {
		log.Fatal(err)
	}
	config.Password = "secret"
	cluster, err := trino.NewCatalog(config)
	if err != nil {
		log.Fatal(err)
	}
	// The cluster is first contacted when the chart is rendered.
	_, err = prism.New(prism.WithCatalog(cluster)).Compile([]byte(`{data: {table: orders}, mark: bar, encoding: {y: {aggregate: count}}}`))
	fmt.Println(config, config.Catalog, config.Schema, err)
	// Output: trino.Config(https://trino.example.com) lake sales <nil>
}
