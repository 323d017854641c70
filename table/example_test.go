package table_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"time"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func ExampleFromStructs() {
	type order struct {
		ID       int64           `json:"id"`
		Day      time.Time       `prism:"day,date"`
		Amount   string          `prism:"amount,number"`
		Discount sql.NullFloat64 `db:"discount"`
		Card     string          `prism:"-"`
	}
	rows, err := table.FromStructs([]order{
		{ID: 9007199254740993, Day: time.Date(2026, 3, 1, 0, 0, 0, 0, time.Local), Amount: "12.50", Card: "4111"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Schema())
	fmt.Printf("%s\n", rows.Row(0).AppendJSON(nil))
	// Output:
	// [{id int} {day date} {amount float} {discount float}]
	// {"id":9007199254740993,"day":"2026-03-01","amount":12.5,"discount":null}
}

func ExampleFromMaps() {
	rows, err := table.FromMaps([]map[string]any{
		{"fruit": "fig", "sold": 3},
		{"fruit": "pear", "sold": 4.5, "tags": []string{"ripe"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Schema())
	// Output: [{fruit string} {sold float} {tags any}]
}

func ExampleFromSQL() {
	db := table.OneColumn("NUMERIC", "12.50", "7.25") // any database, from sql.Open
	defer func() { _ = db.Close() }()

	result, err := db.QueryContext(context.Background(), "SELECT amount AS c FROM orders WHERE tenant = $1", "acme")
	if err != nil {
		log.Print(err)
		return
	}
	rows, err := table.FromSQL(result, limits.Limits{Rows: 100_000})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(rows.Schema(), rows.Column("c").ValueAt(0))
	// Output: [{c float}] 12.5
}
