package rel

import (
	"fmt"
	"strings"
)

// block writes the expressions of one SELECT. A long one that is used twice is computed in a subquery and
// named, or the text would double with each step of a formula.
type block struct {
	*writer
	from   From
	uses   map[*Expr]int
	named  map[*Expr]phrase
	layers [][]string // the named expressions, each after those that it reads
}

// phrase is the text of an expression.
type phrase struct {
	text   string
	binds  int // how tightly
	layers int // that it reads
	// final marks an aggregate or a window, which must see the rows after WHERE.
	final bool
}

const (
	bindsCompare = 4
	bindsCall    = 8
	// longPhrase is the most bytes that are repeated and not named.
	longPhrase = 72
)

var infixes = map[Op]struct {
	symbol string
	binds  int
}{
	Or: {" OR ", 1}, And: {" AND ", 2},
	Eq: {" = ", bindsCompare}, Lt: {" < ", bindsCompare}, Le: {" <= ", bindsCompare}, Gt: {" > ", bindsCompare}, Ge: {" >= ", bindsCompare},
	Add: {" + ", 5}, Sub: {" - ", 5}, Mul: {" * ", 6}, Div: {" / ", 6},
}

func (b *block) count(e *Expr) {
	if b.uses[e]++; b.uses[e] == 1 {
		for _, arg := range e.args {
			b.count(arg)
		}
	}
}

func (b *block) phrase(e *Expr) phrase {
	if p, ok := b.named[e]; ok {
		return p
	}
	p := phrase{final: e.Op >= CountRows || e.Op >= Rank && e.Op <= CountAll}
	args := make([]phrase, len(e.args))
	for i, arg := range e.args {
		args[i] = b.phrase(arg)
		p.layers, p.final = max(p.layers, args[i].layers), p.final || args[i].final
	}
	p.text, p.binds = b.spell(e, args)
	if b.uses[e] < 2 || len(p.text) <= longPhrase || p.final {
		return p
	}
	if p.layers == len(b.layers) {
		b.layers = append(b.layers, nil)
	}
	alias := b.alias(b.from)
	b.layers[p.layers] = append(b.layers[p.layers], p.text+" AS "+alias)
	b.named[e] = phrase{text: alias, binds: bindsCall, layers: p.layers + 1}
	return b.named[e]
}

// joined lists operands, with brackets round those that bind no tighter than what they are in.
func joined(args []phrase, separator string, binds int) string {
	texts := make([]string, len(args))
	for i, arg := range args {
		if texts[i] = arg.text; arg.binds <= binds {
			texts[i] = "(" + arg.text + ")"
		}
	}
	return strings.Join(texts, separator)
}

func (b *block) spell(e *Expr, args []phrase) (text string, binds int) {
	if infix, ok := infixes[e.Op]; ok {
		return joined(args, infix.symbol, infix.binds), infix.binds
	}
	switch e.Op {
	case Constant:
		return b.Literal(e.Type, e.value), bindsCall
	case Stored:
		return b.Name(e.name), bindsCall
	case Output:
		return b.ask(e.of, e.inner), bindsCall
	case Pending:
		return "<" + e.name + ">", bindsCall
	case Not:
		return "NOT " + joined(args, "", bindsCompare), bindsCompare - 1
	case IsNull:
		return joined(args, "", bindsCompare) + " IS NULL", bindsCompare
	case NotNull:
		return joined(args, "", bindsCompare) + " IS NOT NULL", bindsCompare
	case In:
		return joined(args[:1], "", bindsCompare) + " IN (" + joined(args[1:], ", ", 0) + ")", bindsCompare
	case Neg: // always in brackets, since two minus signs start a comment
		return "-(" + args[0].text + ")", bindsCall - 1
	case Coalesce:
		return "coalesce(" + joined(args, ", ", 0) + ")", bindsCall
	case Case:
		return caseOf(args), bindsCall
	case Rank, RankDown, CountAll:
		return window(e.Op, args[:e.partition], args[e.partition:]), bindsCall
	default:
		operands := make([]any, len(args))
		for i, arg := range args {
			operands[i] = arg.text
		}
		return fmt.Sprintf(b.Template(e.Op), operands...), bindsCall
	}
}

func caseOf(args []phrase) string {
	var text strings.Builder
	text.WriteString("CASE")
	for ; len(args) > 1; args = args[2:] {
		text.WriteString(" WHEN " + args[0].text + " THEN " + args[1].text)
	}
	if len(args) == 1 {
		text.WriteString(" ELSE " + args[0].text)
	}
	return text.String() + " END"
}

func window(op Op, partition, args []phrase) string {
	var clauses []string
	if len(partition) > 0 {
		clauses = append(clauses, "PARTITION BY "+joined(partition, ", ", 0))
	}
	function, direction := "row_number()", " NULLS LAST"
	if op == RankDown {
		direction = " DESC" + direction
	}
	if op == CountAll {
		function = "count(" + args[0].text + ")"
	} else if len(args) > 0 {
		clauses = append(clauses, "ORDER BY "+joined(args, direction+", ", 0)+direction)
	}
	return function + " OVER (" + strings.Join(clauses, " ") + ")"
}
