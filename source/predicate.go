package source

import (
	"cmp"
	"strings"
	"time"

	"github.com/prism/prism/table"
)

// Op is what a [Predicate] tests.
type Op uint8

// The tests. There is no negation: [Predicate.Not] pushes it to the leaves.
const (
	And   Op = iota // every one of Args holds; with none, always true
	Or              // one of Args holds; with none, always false
	Lt              // the column is less than Values[0]
	Le              // the column is at most Values[0]
	Gt              // the column is more than Values[0]
	Ge              // the column is at least Values[0]
	In              // the column is one of Values; with none, only Null and NaN can pass
	NotIn           // the column is none of Values; with none, any value passes
)

// Predicate is a condition on the stored values of a row, which lets a source
// skip rows that cannot pass. The zero Predicate passes every row.
//
// Only like is compared with like: numbers, strings, booleans or times. Where
// a column and a constant are unlike, any row may pass.
type Predicate struct {
	Op     Op
	Args   []Predicate
	Column string
	Values []table.Value
	// Null and NaN are the answers for those values, which languages disagree
	// on: in JavaScript, null < 5 is true.
	Null, NaN bool
	// Drift is the most by which a stored time with no zone differs from the
	// instant that it will be read as. Zero stands for any zone.
	Drift time.Duration
}

// IsTrue reports whether p is the predicate that passes every row.
func (p Predicate) IsTrue() bool { return p.Op == And && len(p.Args) == 0 }

// Not returns the predicate that passes exactly the rows that p fails.
func (p Predicate) Not() Predicate {
	opposite := [...]Op{And: Or, Or: And, Lt: Ge, Le: Gt, Gt: Le, Ge: Lt, In: NotIn, NotIn: In}
	not := Predicate{Op: opposite[p.Op], Column: p.Column, Values: p.Values, Drift: p.Drift}
	if p.Op > Or {
		not.Null, not.NaN = !p.Null, !p.NaN
	}
	for _, arg := range p.Args {
		not.Args = append(not.Args, arg.Not())
	}
	return not
}

// String prints p for explaining a plan.
func (p Predicate) String() string {
	word := [...]string{And: " and ", Or: " or ", Lt: " < ", Le: " <= ", Gt: " > ", Ge: " >= ", In: " in ", NotIn: " not in "}[p.Op]
	if p.Op <= Or {
		parts := make([]string, len(p.Args))
		for i, arg := range p.Args {
			if parts[i] = arg.String(); len(p.Args) > 1 && (len(arg.Args) > 1 || arg.Null || arg.NaN) {
				parts[i] = "(" + parts[i] + ")"
			}
		}
		return cmp.Or(strings.Join(parts, word), table.Bool(p.Op == And).String())
	}
	operand := table.List(p.Values...)
	if p.Op < In {
		operand = operand.Index(0)
	}
	s := p.Column + word + string(operand.AppendJSON(nil))
	if p.Null {
		s += " or null"
	}
	if p.NaN {
		s += " or NaN"
	}
	return s
}
