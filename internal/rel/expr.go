package rel

import (
	"math"
	"slices"

	"github.com/prism/prism/table"
)

// Type is the type of an expression.
type Type uint8

// The types.
const (
	Opaque  Type = iota // can only be fetched
	Bool                // true or false
	Int                 // up to 64 bits
	Float               // IEEE 754 double: dividing by zero is no error, and NaN is neither less, equal nor greater
	Text                // ordered by code point, with no padding
	Date                // a calendar day
	Clock               // a date and time with no zone
	Instant             // a moment
)

// IsTime reports whether t is Date, Clock or Instant.
func (t Type) IsTime() bool { return t >= Date }

// Op is an operation. Unless its comment says otherwise it gives null for a null operand, and none may fail.
type Op uint8

// The operations that every engine spells alike.
const (
	Constant Op = iota
	Stored      // a column of a table
	Output      // see [Select.Out]
	Pending     // a value that is not known yet; the query can be shown but not run

	Or
	And
	Not
	IsNull
	NotNull
	Eq
	Lt
	Le
	Gt
	Ge
	In // the first operand is one of the others
	Add
	Sub
	Mul
	Div // of Ints, rounds towards zero
	Neg
	Case     // pairs of a condition and a value, then perhaps the value otherwise
	Coalesce // the first operand that is not null
	Rank     // the row's place from 1, by the operands after the partition, with nulls last
	RankDown // the same, in descending order
	CountAll // how many rows of the partition have a last operand that is not null
)

// The operations that a [Dialect] spells.
const (
	Mod Op = FirstFunction + iota // has the sign of the dividend
	Abs
	Floor
	Ceil
	Sqrt
	IsNaN
	IsFinite
	Least    // of two operands that are not NaN
	Greatest // likewise
	ToFloat
	ToText // of an Int, in decimal; of an Opaque, in its usual form
	Concat
	Contains  // the first text holds the second
	TextOrder // text that sorts as its operand does by UTF-16 code unit

	ToDate     // the day of a Clock
	ToClock    // the midnight of a Date
	CutClock   // a stored Clock, less what is finer than a microsecond
	CutInstant // likewise
	InZone     // the Clock that an Instant shows in the named zone
	FromUTC    // the Instant at which UTC shows a Clock
	Truncate   // (unit, time); the unit is a constant from "year" to "millisecond", and a "week" starts on Monday
	Shift      // (unit, count, time)
	Between    // the milliseconds from one Clock to another
	Year       // of a Date or Clock
	Quarter    // from 1
	Month      // from 1
	ISOWeek    // from 1
	Day        // of the month
	Weekday    // Monday is 1 and Sunday 7
	DayOfYear  // from 1
	Hour
	Minute
	Second
	Milli // within the second
	Micro // within the millisecond

	// Aggregates pass over nulls. Of no values, all but the counts give null.
	CountRows
	Count
	CountDistinct
	Sum
	Mean
	Min
	Max
	MinBy // the first operand where the second is least
	MaxBy
	Variance
	PopulationVariance

	AtVersion // (table, constant): the table at a snapshot's id, or at a tag or branch
	AtTime    // (table, Instant)
	FirstRow  // a query, cut short after one row

	// EndOfFunctions follows the last of them.
	EndOfFunctions
)

// FirstFunction is the first operation that a [Dialect] spells.
const FirstFunction = CountAll + 1

// Expr is a typed expression. It never changes, and may be an operand of many others.
type Expr struct {
	Op   Op
	Type Type

	args      []*Expr
	name      string      // of a Stored or Pending
	value     table.Value // of a Constant
	of        *Select     // of an Output
	inner     *Expr
	partition int // how many of a window's operands partition the rows

	depth           int
	notNull, finite bool
}

// NeverNull reports whether e is sure to have a value.
func (e *Expr) NeverNull() bool { return e.notNull }

// Finite reports whether e is sure to be neither NaN nor infinite.
func (e *Expr) Finite() bool { return e.finite || e.Type != Float }

// Depth returns how deeply the operations of e nest.
func (e *Expr) Depth() int { return e.depth }

// Is reports whether e is that constant.
func (e *Expr) Is(b bool) bool { return e.Op == Constant && e.value == table.Bool(b) }

// ColumnOf returns a table's column.
func ColumnOf(name string, t Type) *Expr { return &Expr{Op: Stored, Type: t, name: name} }

// Unknown stands for a value that a query will be given later. The label is not the spec's text.
func Unknown(label string, t Type) *Expr { return &Expr{Op: Pending, Type: t, name: label} }

// Literal returns a constant, which must be one that [Dialect.Literal] takes.
func Literal(t Type, v table.Value) *Expr {
	return &Expr{Type: t, value: v, notNull: !v.IsNull(), finite: math.Abs(v.Float()) <= math.MaxFloat64}
}

// Boolean returns true or false.
func Boolean(b bool) *Expr { return Literal(Bool, table.Bool(b)) }

// Integer returns a constant Int.
func Integer(n int64) *Expr { return Literal(Int, table.Int(n)) }

// Number returns a constant Float.
func Number(x float64) *Expr { return Literal(Float, table.Float(x)) }

// String returns a constant Text.
func String(s string) *Expr { return Literal(Text, table.String(s)) }

// Apply returns an operation whose result has the given type.
func Apply(op Op, t Type, args ...*Expr) *Expr {
	e := &Expr{Op: op, Type: t, args: args, notNull: op < Sum, finite: true}
	for _, arg := range args {
		e.depth, e.notNull, e.finite = max(e.depth, arg.depth+1), e.notNull && arg.notNull, e.finite && arg.Finite()
	}
	switch op {
	case IsNull, NotNull, CountRows, Count, CountDistinct, Rank, RankDown, CountAll:
		e.notNull = true
	case Coalesce:
		e.notNull = args[len(args)-1].notNull
	case Case:
		e.notNull = len(args)%2 == 1 && args[len(args)-1].notNull
		for i := 1; i < len(args); i += 2 {
			e.notNull = e.notNull && args[i].notNull
		}
	case ToFloat, Neg, Abs, Floor, Ceil, Least, Greatest, Min, Max:
	default:
		e.finite = false
	}
	return e
}

// Test returns an operation that gives a Bool.
func Test(op Op, args ...*Expr) *Expr {
	switch x := args[0]; {
	case (op == IsNull || op == NotNull) && x.notNull:
		return Boolean(op == NotNull)
	case op == IsNaN && x.Finite():
		return Boolean(false)
	case op == IsFinite && x.Finite():
		return Test(NotNull, x)
	}
	return Apply(op, Bool, args...)
}

// Calc returns an operation whose result has the type of its last operand.
func Calc(op Op, args ...*Expr) *Expr { return Apply(op, args[len(args)-1].Type, args...) }

// Over returns Rank, RankDown or CountAll within the rows that agree on the partition.
func Over(op Op, partition []*Expr, args ...*Expr) *Expr {
	e := Apply(op, Int, slices.Concat(partition, args)...)
	e.partition = len(partition)
	return e
}

// All returns the condition that all of some hold.
func All(conditions ...*Expr) *Expr { return junction(And, conditions) }

// Any returns the condition that one of some holds.
func Any(conditions ...*Expr) *Expr { return junction(Or, conditions) }

func junction(op Op, conditions []*Expr) *Expr {
	var terms []*Expr
	for _, c := range conditions {
		switch {
		case c.Is(op == Or):
			return c
		case c.Op == op:
			terms = append(terms, c.args...)
		case !c.Is(op == And):
			terms = append(terms, c)
		}
	}
	switch len(terms) {
	case 0:
		return Boolean(op == And)
	case 1:
		return terms[0]
	}
	return Apply(op, Bool, terms...)
}

// Unless returns the condition that another is false or null.
func Unless(condition *Expr) *Expr {
	switch condition.Op {
	case Constant:
		return Boolean(!condition.Is(true))
	case IsNull:
		return Test(NotNull, condition.args[0])
	case NotNull:
		return Test(IsNull, condition.args[0])
	}
	return Test(Not, OrElse(condition, Boolean(false)))
}

// OrElse returns x, or the other where x is null.
func OrElse(x, other *Expr) *Expr {
	if x.notNull {
		return x
	}
	return Apply(Coalesce, x.Type, x, other)
}

// If returns then where a condition is true, and otherwise the other. Either may be nil, for null.
func If(condition, then, otherwise *Expr) *Expr {
	switch {
	case then == nil:
		then = Literal(otherwise.Type, table.Null())
	case otherwise == nil && condition.Is(true):
		return then
	case otherwise == nil:
		return Apply(Case, then.Type, condition, then)
	}
	switch {
	case condition.Is(true):
		return then
	case condition.Is(false):
		return otherwise
	case otherwise.Op == Case:
		return Apply(Case, then.Type, append([]*Expr{condition, then}, otherwise.args...)...)
	}
	return Apply(Case, then.Type, condition, then, otherwise)
}
