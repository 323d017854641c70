package view

import (
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/format"
)

// Text says how to write a column's values. With no format they are written as they are.
type Text struct {
	Column string
	// End, if set, names the column of the bins' ends: the text is then a range.
	End string
	// Minus, if set, names a column to subtract first, which gives a stacked row's share.
	Minus string

	Number *format.Number
	Time   *format.Time
	// UTC says that Time is in UTC, where a calendar day then has its midnight.
	UTC bool
	// Expr, if set, gives the text instead.
	Expr *expr.Expr
}

// Entries is the text of a tooltip or description: "title: value" for each entry.
type Entries struct {
	List []Entry
	// Whole lists every column of the row instead.
	Whole bool
	// Between goes between entries, and Within between the items of a value that is a list.
	Between, Within string
}

// Entry is one titled value. One with no title is the value alone.
type Entry struct {
	Title string
	Text  Text
	// If leaves the entry out for rows that fail it. It may be nil.
	If *expr.Expr
}
