// Package rel is a relational tree that any SQL engine can run, and the one place where SQL is written.
//
// A [Select] and the expressions wanted of it go into [SQL], with an engine's [Dialect]. A name or a
// value reaches the text only through the dialect's Name and Literal. The semantics are SQL's;
// package lower builds JavaScript's out of them.
package rel

import (
	"context"

	"github.com/prism/prism/internal/private"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Dialect is what differs between engines in the text of a query.
type Dialect interface {
	// Name quotes an identifier.
	Name(name string) string
	// Literal writes a constant, which may be null, NaN or infinite. Text is valid UTF-8, and a time is in the years 1 to 9999.
	Literal(t Type, v table.Value) string
	// Template spells an operation from [FirstFunction] on, as a format whose operands are strings.
	// It must bind as tightly as a function call.
	Template(op Op) string
}

// Engine runs queries. Two tables can be joined in one if their engines are equal.
type Engine interface {
	Dialect
	// Product is what messages call the engine.
	Product() string
	// Run passes a query's rows to emit, which may keep them, and returns the engine's id for the query. It
	// succeeds only if every row came. When it fails or ctx ends, the query has been cancelled.
	Run(ctx context.Context, sql string, emit func(columns []table.Column) error) (id string, err error)
}

// Remote is embedded, under an unexported alias, by a source whose rows are in an engine. They have no order.
type Remote = private.Part[*Table]

// TableOf returns the table of a source that is a [Remote], and otherwise nil.
func TableOf(s source.Source) *Table { return private.Of[*Table](s) }

// From is where a [Select] takes its rows: a *Table, a *Select or a *Join.
type From interface{ isFrom() }

// Table is a table of an engine.
type Table struct {
	Engine Engine
	// Path is the parts of its name.
	Path []string
	// Version, unless it is nil, is the constant that picks one of its versions.
	Version *Expr
	Columns []Column
	// Caseless says that the engine does not keep the case of column names.
	Caseless bool
	// Unpinned, unless it is empty, says why a table that should have a version is read without one.
	Unpinned string
}

// Column is a column of a table.
type Column struct {
	Name string
	// Value reads it as one of the types.
	Value *Expr
	// Fine says that it is a time which may have fractions of a millisecond.
	Fine bool
}

// Select filters rows and may then group them. It has no list of columns: it gives whatever is asked of it through Out.
type Select struct {
	From  From
	Where []*Expr
	// Grouped makes one row for each value of Keys, and none if there are no rows.
	// Only the keys themselves and aggregates can then be asked for.
	Grouped bool
	Keys    []*Expr
}

// Out returns e, which reads the rows of s.From, for a Select or Join that takes its rows from s.
func (s *Select) Out(e *Expr) *Expr {
	return &Expr{Op: Output, Type: e.Type, of: s, inner: e, notNull: e.notNull, finite: e.finite}
}

// OuterOut is Out for the side of an outer join whose rows may be missing.
func (s *Select) OuterOut(e *Expr) *Expr {
	out := s.Out(e)
	out.notNull = false
	return out
}

// Filtered returns s, which is not grouped, without the rows for which a condition is not true.
func (s *Select) Filtered(condition *Expr) *Select {
	if condition.Is(true) {
		return s
	}
	return &Select{From: s.From, Where: append(s.Where[:len(s.Where):len(s.Where)], condition)}
}

// Join pairs the rows of two different Selects.
type Join struct {
	Kind        JoinKind
	Left, Right *Select
	On          *Expr
}

// Match makes the join pair the rows whose keys are equal. Each key reads what its side does.
func (j *Join) Match(left, right []*Expr) {
	equal := make([]*Expr, len(left))
	for i := range equal {
		equal[i] = Test(Eq, j.Left.Out(left[i]), j.Right.Out(right[i]))
	}
	j.On = All(equal...)
}

// JoinKind is the keyword of a join.
type JoinKind string

// The kinds of join.
const (
	InnerJoin JoinKind = "JOIN"
	LeftJoin  JoinKind = "LEFT JOIN"
	FullJoin  JoinKind = "FULL JOIN"
)

func (*Table) isFrom()  {}
func (*Select) isFrom() {}
func (*Join) isFrom()   {}
