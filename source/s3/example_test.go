package s3_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/prism/prism"
	"github.com/prism/prism/source/s3"
)

func ExampleNew() {
	server := httptest.NewServer(gofakes3.New(s3mem.New(), gofakes3.WithAutoBucket(true)).Server())
	// To sign in as AWS's own tools do, it would be s3.Config{Getenv: os.Getenv}.
	store := s3.New(s3.Config{Endpoint: server.URL, Credentials: s3.Static("id", "secret", "")})

	files, err := store.Bucket("s3://shop")
	if err != nil {
		log.Fatal(err)
	}
	if err := files.Put(context.Background(), "prices.csv", []byte("item,price\ntea,2.5\n")); err != nil {
		log.Fatal(err)
	}

	chart, err := prism.New(prism.WithStore("s3", store)).Compile([]byte(`data: {url: "s3://shop/*.csv"}`))
	if err != nil {
		log.Fatal(err)
	}
	rows, _, err := chart.Rows(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	server.Close()
	fmt.Println(rows.Row(0))
	// Output: {"item":"tea","price":2.5}
}
