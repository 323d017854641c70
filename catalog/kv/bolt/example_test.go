package bolt_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv/bolt"
)

func ExampleNew() {
	folder, err := os.MkdirTemp("", "lake")
	if err != nil {
		log.Fatal(err)
	}
	lake := catalog.New(catalog.Config{Keys: bolt.New(bolt.Config{Path: filepath.Join(folder, "keys.db")}), Files: bucket.Dir(filepath.Join(folder, "files"))})
	ctx := context.Background()
	if err := lake.Create(ctx, "sales", catalog.Layout{Columns: []catalog.Column{{Name: "amount", Type: "int64"}}}); err != nil {
		log.Fatal(err)
	}
	tables, err := lake.Tables(ctx, "")
	fmt.Println(tables, err, lake.Close(), os.RemoveAll(folder))
	// Output: [sales] <nil> <nil> <nil>
}
