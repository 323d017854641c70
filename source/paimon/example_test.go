package paimon_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/prism/prism"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/paimon"
)

// A table to which nothing has been committed is only a schema.
var files = fstest.MapFS{"wh/shop.db/sales/schema/schema-0": {Data: []byte(`{"version": 3, "primaryKeys": ["id"],
	"fields": [{"id": 0, "name": "id", "type": "BIGINT NOT NULL"}, {"id": 1, "name": "price", "type": "DECIMAL(9, 2)"}]}`)}}

func ExampleFormat() {
	ctx := context.Background()
	sales, err := prism.New(prism.WithFS(files), prism.WithFormat(paimon.Format())).OpenSource(ctx, "wh/shop.db/sales", source.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	rows, _, err := source.NewRead(sales).Select("price").Table(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Schema(), rows.Len(), sales.Close())
	// Output: [{price float}] 0 <nil>
}

func ExampleNewCatalog() {
	warehouse, err := paimon.NewCatalog(paimon.Config{Store: source.FS(files), Warehouse: "wh"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(warehouse.Tables(context.Background(), ""))
	// Output: [shop.sales] <nil>
}
