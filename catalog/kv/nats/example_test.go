package nats_test

import (
	"fmt"
	"log"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv/nats"
)

func ExampleNew() {
	config := nats.Config{URL: "nats://charts:secret@nats.example.com:4222/lake"}
	keys, err := nats.New(config)
	if err != nil {
		log.Fatal(err)
	}
	// The server is first contacted when the catalog is used. A team would keep the files in S3, with s3.Store.Bucket.
	lake := catalog.New(catalog.Config{Keys: keys, Files: bucket.Dir("files")})
	fmt.Println(config, lake.Close())
	// Output: nats.Config <nil>
}
