package xlsx_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/prism/prism"
	"github.com/prism/prism/source/xlsx"
)

func ExampleFormat() {
	engine := prism.New(prism.WithFS(os.DirFS("testdata")), prism.WithFormat(xlsx.Format()))
	chart, err := engine.Compile([]byte(`data: {url: openpyxl.xlsx}`))
	if err != nil {
		log.Fatal(err)
	}
	rows, _, err := chart.Rows(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Schema().Names())
	// Output: [region day at n price paid]
}
