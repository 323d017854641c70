package paimon_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/paimon"
)

func ExampleFormat() {
	// A table to which nothing has been committed is only a schema.
	files := fstest.MapFS{"sales/schema/schema-0": {Data: []byte(`{"version": 3, "primaryKeys": ["id"],
		"fields": [{"id": 0, "name": "id", "type": "BIGINT NOT NULL"}, {"id": 1, "name": "price", "type": "DECIMAL(9, 2)"}]}`)}}
	through := opener.Opener{Stores: map[string]source.Store{"": source.FS(files)}, Formats: []source.Format{paimon.Format()}}

	ctx := context.Background()
	sales, err := through.Open(ctx, "sales", source.Options{})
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
