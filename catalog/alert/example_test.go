package alert_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/alert"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/source"
)

func Example() {
	lake := catalog.New(catalog.Config{Keys: kv.Memory(), Files: bucket.Memory()})
	alerts := alert.New(alert.Config{Catalog: lake})
	ctx := source.WithCaller(context.Background(), source.Caller{User: "ada"})
	_, err := alerts.Create(ctx, alert.Alert{
		Name: "low-stock", Every: 5 * time.Minute, Table: "shortages",
		Spec: []byte("data: {values: [{qty: 2}, {qty: 50}]}\ntransform: [{filter: datum.qty < 10}]"),
	})
	if err != nil {
		log.Fatal(err)
	}
	// A service would call alerts.Serve(ctx) on a goroutine.
	outcome := alerts.Run(ctx, "low-stock")
	fmt.Println(outcome.Tick.State, outcome.Tick.Rows, outcome.Err)
	// Output: fired 1 <nil>
}
