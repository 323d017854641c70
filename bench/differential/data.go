package main

import (
	"math"
	"time"
)

// fields names the columns that a view may read, by their use. Transforms change them.
type fields struct {
	numbers    []string
	categories []string
	groups     []string // categories of a few values, for series and panels
	times      []string // may be empty
}

func sourceFields() fields {
	return fields{
		numbers:    []string{"amount", "amount", "price", "units"},
		categories: []string{"item", "item", "item", "level", "team"},
		groups:     []string{"team", "team", "kind", "active"},
		times:      []string{"when"},
	}
}

// rows returns a small table. Some have nulls, negatives, ties or only one row.
func (d dice) rows() list {
	items := pick(d,
		list{"A", "B", "C", "D", "E"},
		list{"apples", "Pears", "figs", "blood oranges", "Kiwi", "plums", "limes"},
		list{"Research and development", "Sales", "Legal", "Customer support, Europe"})
	nulls, negatives := pick(d, 0, 0, 0, 0.08, 0.2), pick(d, 0, 0, 0.3, 0.5, 0.05)
	size, digits := pick(d, 100.0, 100, 100, 60, 1, 25000), pick(d, 1.0, 10, 100)
	if size == 1 {
		digits = 1000
	}
	step := pick(d, time.Hour*5, time.Hour*24, time.Hour*24*9, time.Hour*24*45)
	layout := pick(d, time.RFC3339, "2006-01-02T15:04:05", time.DateOnly)
	start := time.Date(2021, time.Month(1+d.IntN(12)), 1+d.IntN(28), 0, 0, 0, 0, time.UTC)
	rows := make(list, pick(d, 1, 2, 5, 8, 12, 12, 20, 20, 30, 40))
	for i := range rows {
		moment := i
		if d.chance(0.3) {
			moment = d.IntN(len(rows))
		}
		row := object{
			"item": pick(d, items...), "team": pick(d, "north", "south", "west"), "kind": pick(d, "new", "used"), "active": d.chance(0.6), "level": 1 + d.IntN(4),
			"amount": math.Round((d.Float64()-negatives)*size*digits) / digits, "price": float64(10+d.IntN(900)) / 10, "units": d.IntN(8),
			"when": start.Add(time.Duration(moment) * step).Format(layout),
		}
		for _, name := range [...]string{"amount", "item", "price", "team", "when"} {
			if name == "amount" && d.chance(nulls) || d.chance(nulls/4) {
				row[name] = nil
			}
		}
		rows[i] = row
	}
	return rows
}
