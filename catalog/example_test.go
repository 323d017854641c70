package catalog_test

import (
	"context"
	"fmt"
	"log"

	"github.com/prism/prism"
	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func Example() {
	ctx := context.Background()
	// On disk it would be catalog.New(catalog.Folder(".prism")).
	lake := catalog.New(catalog.Config{Keys: kv.Memory(), Files: bucket.Memory()})

	rows, err := table.FromInline([]byte(`[{"region": "EU", "amount": 12}, {"region": "test", "amount": 1}]`), nil, limits.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := lake.Append(ctx, "sales", catalog.AddOptions{}, source.FromTable("rows", rows)); err != nil {
		log.Fatal(err)
	}
	if _, err := lake.Delete(ctx, "sales", "region == 'test'"); err != nil {
		log.Fatal(err)
	}

	chart, err := prism.New(prism.WithCatalog(lake)).Compile([]byte(`data: {table: sales}`))
	if err != nil {
		log.Fatal(err)
	}
	if rows, _, err = chart.Rows(ctx); err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Len(), rows.Row(0))
	// Output: 1 {"region":"EU","amount":12}
}
