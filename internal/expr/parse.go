package expr

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr/regex"
	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// linksPerLevel operators in a row, as in a || b || c, count as one level of nesting.
// Generated specs have long chains, but the tree's height must still be bounded.
const linksPerLevel = 50

// Parse reads the expression written at a place in the spec. Its error is a diagnostic.
func Parse(text string, at diag.Pointer, lim limits.Limits) (*Expr, error) {
	return parse(text, at, lim, nil)
}

func parse(text string, at diag.Pointer, lim limits.Limits, in *inliner) (*Expr, error) {
	p := parser{lexer: lexer{src: text}, inliner: in, at: at, lim: lim, room: lim.Get(limits.Depth)}
	p.advance()
	e := p.expression()
	if p.tok.kind != tokenEnd {
		p.unexpected("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}

// parser descends by precedence. After its first error it sees only the end of the text,
// so every rule returns promptly.
type parser struct {
	lexer
	inliner      *inliner // nil if there are only the language's functions
	tok          token
	at           diag.Pointer
	lim          limits.Limits
	depth, links int64
	room         int64
	err          error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.tok = token{start: len(p.src)}
}

func (p *parser) syntax(start int, problem string) diag.Diagnostic {
	return diag.Errorf(diag.ExprSyntax, p.at, "cannot read the expression %s at character %d: %s",
		excerpt(p.src), utf8.RuneCountInString(p.src[:start])+1, problem)
}

// excerpt quotes the start of a text for a message.
func excerpt(s string) string {
	const most = 60
	if utf8.RuneCountInString(s) > most {
		return fmt.Sprintf("%.*q…", most, s)
	}
	return strconv.Quote(s)
}

func (p *parser) unexpected(want string) {
	if p.err != nil {
		return
	}
	found := excerpt(p.tok.text)
	if p.tok.kind == tokenEnd {
		found = "the end"
	}
	d := p.syntax(p.tok.start, "expected "+want+", found "+found)
	switch p.tok.text {
	case "=":
		d.Hint = "compare with =="
	case "**":
		d.Hint = "write pow(x, y)"
	case "??":
		d.Hint = "write isValid(x) ? x : y"
	case "and", "AND", "or", "OR":
		d.Hint = "join tests with && or ||"
	case "`":
		d.Hint = "quote text with ' and join it with +"
	case "(":
		d.Hint = "values have no methods; call a function instead, as in upper(datum.name)"
	default:
		if p.tok.kind == tokenName {
			d.Hint = "a field whose name has spaces is written datum['my field']"
		}
	}
	p.fail(d)
}

func (p *parser) advance() {
	if p.err != nil {
		return
	}
	var err error
	if p.tok, err = p.next(); err != nil {
		p.fail(p.syntax(p.tok.start, err.Error()))
	}
}

func (p *parser) take(symbol string) bool {
	ok := p.tok.kind == tokenSymbol && p.tok.text == symbol
	if ok {
		p.advance()
	}
	return ok
}

func (p *parser) expect(symbol string) {
	if !p.take(symbol) {
		p.unexpected(strconv.Quote(symbol))
	}
}

func (p *parser) place(e *Expr) *Expr {
	e.at = p.at
	return e
}

func (p *parser) checkDepth() {
	if depth := p.depth + p.links/linksPerLevel; depth > p.room {
		p.fail(p.lim.Check(limits.Depth, float64(depth), p.at, "the expression's nesting"))
	}
}

// expression counts the alternatives of a ? b : c ? d : e as links, not as nesting.
func (p *parser) expression() *Expr {
	p.depth++
	p.checkDepth()
	links := p.links
	e := p.conditional()
	p.depth, p.links = p.depth-1, links
	return e
}

func (p *parser) conditional() *Expr {
	test := p.binary(levelIf + 1)
	if !p.take("?") {
		return test
	}
	then := p.expression()
	p.expect(":")
	p.links++
	p.checkDepth()
	return p.place(If(test, then, p.conditional()))
}

// operator returns the one from first to last that the current token spells.
func (p *parser) operator(first, last Op) (Op, bool) {
	if p.tok.kind == tokenSymbol || p.tok.kind == tokenName {
		for op := first; op <= last; op++ {
			if operators[op].symbol == p.tok.text {
				return op, true
			}
		}
	}
	return 0, false
}

func (p *parser) binary(level int) *Expr {
	links := p.links
	left := p.unary()
	for {
		op, ok := p.operator(OpOr, OpMod)
		if !ok || operators[op].level < level {
			p.links = links
			return left
		}
		p.advance()
		p.links++
		p.checkDepth()
		left = p.place(Binary(op, left, p.binary(operators[op].level+1)))
	}
}

func (p *parser) unary() *Expr {
	op, ok := p.operator(OpNot, OpBitNot)
	if !ok {
		return p.postfix()
	}
	p.advance()
	p.depth++
	p.checkDepth()
	x := p.unary()
	p.depth--
	switch {
	case op != OpNeg || x.op != OpLiteral || !x.value.IsNumber():
		return p.place(Unary(op, x))
	case x.value.Kind() == table.KindInt:
		return p.place(Literal(table.Int(-x.value.Int())))
	}
	return p.place(Number(-x.value.Float()))
}

func (p *parser) postfix() *Expr {
	depth := p.depth
	e := p.place(p.primary())
	for {
		var key *Expr
		switch {
		case p.take("."):
			if key = Text(p.tok.text); p.tok.kind != tokenName {
				p.unexpected("a property's name")
			}
			p.advance()
		case p.take("["):
			key = p.expression()
			p.expect("]")
		default:
			p.depth = depth
			return e
		}
		p.depth++
		p.checkDepth()
		e = p.place(Member(e, key))
	}
}

func (p *parser) primary() *Expr {
	switch t := p.tok; {
	case t.kind == tokenNumber:
		p.advance()
		return Literal(numberLiteral(t.text))
	case t.kind == tokenString:
		p.advance()
		return Text(t.text)
	case t.kind == tokenName:
		p.advance()
		if p.take("(") {
			return p.call(t.text)
		}
		return named(t.text)
	case t.text == "/":
		return p.regexp()
	case p.take("("):
		e := p.expression()
		p.expect(")")
		return e
	case p.take("["):
		return List(p.items("]")...)
	case p.take("{"):
		return p.object()
	}
	p.unexpected("a value")
	return Literal(table.Null())
}

// numberLiteral keeps an integer exact when a float64 might round it.
func numberLiteral(text string) table.Value {
	if len(text) > 15 {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && n > 1<<53 {
			return table.Int(n)
		}
	}
	return table.Float(format.ToNumber(text))
}

var constants = [...]struct {
	name  string
	value float64
}{
	{"E", math.E}, {"LN2", math.Ln2}, {"LN10", math.Ln10}, {"LOG2E", math.Log2E}, {"LOG10E", math.Log10E},
	{"PI", math.Pi}, {"SQRT1_2", math.Sqrt2 / 2}, {"SQRT2", math.Sqrt2},
	{"MIN_VALUE", math.SmallestNonzeroFloat64}, {"MAX_VALUE", math.MaxFloat64},
}

func named(name string) *Expr {
	switch name {
	case "datum":
		return Datum()
	case "true", "false":
		return Bool(name == "true")
	case "null":
		return Literal(table.Null())
	case "undefined":
		return Literal(table.Undefined())
	case "NaN":
		return Number(math.NaN())
	case "Infinity":
		return Number(math.Inf(1))
	}
	for _, c := range &constants {
		if c.name == name {
			return Number(c.value)
		}
	}
	return Name(name)
}

func (p *parser) items(closer string) []*Expr {
	var items []*Expr
	for p.err == nil && !p.take(closer) {
		items = append(items, p.expression())
		if !p.take(",") {
			p.expect(closer)
			break
		}
	}
	return items
}

func (p *parser) call(name string) *Expr {
	e := Call(name, p.items(")")...)
	if e.op == OpCall && e.fn == nil && name != "if" && p.inliner != nil && p.err == nil {
		if body, err := p.inliner.inline(e, p.at, p.lim); err != nil {
			p.fail(err)
		} else if body != nil {
			return body
		}
	}
	if e.op == OpCall && p.err == nil {
		if err := checkCall(e, p.at); err != nil {
			p.fail(err)
		}
	}
	return e
}

func (p *parser) object() *Expr {
	var keys []string
	var values []*Expr
	seen := map[string]bool{}
	for p.err == nil && !p.take("}") {
		key := p.tok.text
		switch p.tok.kind {
		case tokenNumber:
			key = numberLiteral(key).String()
		case tokenSymbol, tokenEnd:
			p.unexpected("a key")
		default:
		}
		if seen[key] {
			p.fail(p.syntax(p.tok.start, "the object has the key "+excerpt(key)+" twice"))
		}
		seen[key] = true
		p.advance()
		p.expect(":")
		keys, values = append(keys, key), append(values, p.expression())
		if !p.take(",") {
			p.expect("}")
			break
		}
	}
	return Object(keys, values)
}

func (p *parser) regexp() *Expr {
	start := p.tok.start
	source, flags, err := p.pattern(start)
	if err != nil {
		p.fail(p.syntax(start, err.Error()))
	} else if _, err := regex.Compile(source, flags); err != nil {
		p.fail(p.syntax(start, "the regular expression is not valid: "+err.Error()))
	}
	p.advance()
	return Call("regexp", Text(source), Text(flags))
}
