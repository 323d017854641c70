package arrow_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/prism/prism/limits"
	prismarrow "github.com/prism/prism/source/arrow"
)

func ExampleFromRecords() {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "day", Type: arrow.FixedWidthTypes.Date32},
		{Name: "amount", Type: &arrow.Decimal128Type{Precision: 10, Scale: 2}},
	}, nil)
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"day": "2026-03-01", "amount": "12.50"}]`))
	if err != nil {
		log.Fatal(err)
	}
	rows, err := prismarrow.FromRecords(schema, []arrow.RecordBatch{record}, limits.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	record.Release() // the table has its own copy, ready for prism.Data

	fmt.Println(rows.Schema())
	fmt.Printf("%s\n", rows.Row(0).AppendJSON(nil))
	// Output:
	// [{day date} {amount float}]
	// {"day":"2026-03-01","amount":12.5}
}
