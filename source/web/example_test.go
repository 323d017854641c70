package web_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/source/web"
)

func ExampleNew() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "item,price\ntea,2.5\n") }))
	store := web.New(web.Config{Timeout: 10 * time.Second})

	chart, err := prism.New(prism.WithStore("http", store), prism.WithStore("https", store)).Compile([]byte("data:\n  url: " + site.URL + "/prices.csv"))
	if err != nil {
		log.Fatal(err)
	}
	rows, _, err := chart.Rows(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	site.Close()
	fmt.Println(rows.Row(0))
	// Output: {"item":"tea","price":2.5}
}
