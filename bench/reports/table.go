//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/parquet-go/parquet-go"

	"github.com/prism/prism/internal/icetest"
)

const customers, files, rowsInFile, rowsInGroup = 300, 10, 1_000_000, 125_000

type sale struct {
	ID       int64   `parquet:"id,delta,id(1)"`
	Customer string  `parquet:"customer,dict,id(2)"`
	Product  string  `parquet:"product,dict,id(3)"`
	Day      int32   `parquet:"day,date,dict,id(4)"`
	Amount   float64 `parquet:"amount,id(5)"`
}

var names = func() (names [customers]string) {
	for n := range names {
		names[n] = fmt.Sprintf("c%03d", n)
	}
	return names
}()

// sales is an unpartitioned Iceberg table, in which every row group has every customer.
type sales struct {
	table  *icetest.Table
	random *rand.Rand
	rows   int64
}

func newSales(folder string) *sales {
	s := &sales{random: rand.New(rand.NewPCG(1, 2)), table: icetest.New("s3://lake/sales", icetest.Folder(folder), nil,
		icetest.Field(1, "id", "long"), icetest.Field(2, "customer", "string"), icetest.Field(3, "product", "string"),
		icetest.Field(4, "day", "date"), icetest.Field(5, "amount", "double"))}
	for range files {
		s.commit(rowsInFile)
	}
	return s
}

// commit appends a file of that many rows.
func (s *sales) commit(n int) {
	const firstDay = 20089 // of 2025
	products := []string{"apples", "beans", "cheese", "dates", "eggs", "figs", "grapes", "honey"}
	r, rows := s.random, make([]sale, n)
	for i := range rows {
		s.rows++
		rows[i] = sale{s.rows, names[r.IntN(customers)], products[r.IntN(len(products))], firstDay + r.Int32N(365), float64(r.IntN(100_000)) / 100}
	}
	s.table.Commit("append", icetest.Data(fmt.Sprintf("%d.parquet", s.rows), rows, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowsInGroup)))
}
