package regex

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxNesting bounds the parser's recursion, and maxProgram the growth of counted repeats.
const (
	maxNesting = 200
	maxProgram = 50_000
)

var errTooLarge = errors.New("it is too large")

// parser turns a pattern into instructions. Jumps are relative, so a fragment can be copied and joined.
type parser struct {
	src    string
	pos    int
	depth  int
	re     *Regexp
	groups int // in the whole pattern; unknown on the first pass
	names  []string
}

func (p *parser) take(s string) bool {
	ok := strings.HasPrefix(p.src[p.pos:], s)
	if ok {
		p.pos += len(s)
	}
	return ok
}

func (p *parser) char() rune {
	r, n := utf8.DecodeRuneInString(p.src[p.pos:])
	p.pos += n
	return r
}

func (p *parser) alternatives() ([]inst, error) {
	if p.depth++; p.depth > maxNesting {
		return nil, errTooLarge
	}
	var code []inst
	var exits []int
	for {
		seq, err := p.sequence()
		if err != nil {
			return nil, err
		}
		if !p.take("|") {
			code = append(code, seq...)
			break
		}
		code = append(append(code, inst{op: opSplit, x: 1, y: len(seq) + 2}), seq...)
		exits = append(exits, len(code))
		if code = append(code, inst{op: opJump}); len(code) > maxProgram {
			return nil, errTooLarge
		}
	}
	for _, i := range exits {
		code[i].x = len(code) - i
	}
	p.depth--
	return code, nil
}

func (p *parser) sequence() ([]inst, error) {
	var code []inst
	for p.pos < len(p.src) && p.src[p.pos] != '|' && p.src[p.pos] != ')' {
		atom, err := p.atom()
		if err != nil {
			return nil, err
		}
		if lo, hi, ok := p.quantifier(); ok {
			if atom, err = p.repeat(atom, lo, hi, p.take("?")); err != nil {
				return nil, err
			}
		}
		if code = append(code, atom...); len(code) > maxProgram {
			return nil, errTooLarge
		}
	}
	return code, nil
}

// quantifier reads the bounds of a repeat; hi is -1 when there is none.
func (p *parser) quantifier() (lo, hi int, ok bool) {
	switch {
	case p.take("*"):
		return 0, -1, true
	case p.take("+"):
		return 1, -1, true
	case p.take("?"):
		return 0, 1, true
	}
	start := p.pos
	if p.take("{") {
		lo, ok = p.count()
		hi = lo
		if p.take(",") {
			var bounded bool
			if hi, bounded = p.count(); !bounded {
				hi = -1
			}
		}
		if ok && p.take("}") {
			return lo, hi, true
		}
	}
	p.pos = start
	return 0, 0, false
}

func (p *parser) count() (n int, ok bool) {
	for ; p.pos < len(p.src) && '0' <= p.src[p.pos] && p.src[p.pos] <= '9'; p.pos++ {
		n, ok = min(n*10+int(p.src[p.pos]-'0'), maxProgram+1), true
	}
	return n, ok
}

func (p *parser) repeat(atom []inst, lo, hi int, lazy bool) ([]inst, error) {
	if hi >= 0 && hi < lo {
		return nil, errors.New("the numbers in {} are out of order")
	}
	if (max(lo, hi)+1)*(len(atom)+3) > maxProgram {
		return nil, errTooLarge
	}
	split := func(skip int) inst {
		if lazy {
			return inst{op: opSplit, x: skip, y: 1}
		}
		return inst{op: opSplit, x: 1, y: skip}
	}
	code := slices.Repeat(atom, lo)
	if hi >= 0 {
		for left := hi - lo; left > 0; left-- {
			code = append(append(code, split(left*(len(atom)+1))), atom...)
		}
		return code, nil
	}
	if len(atom) != 1 || atom[0].op > opClass {
		// A body that may match nothing must not go round for ever.
		p.re.marks++
		atom = slices.Concat([]inst{{op: opSave, x: -p.re.marks}}, atom, []inst{{op: opAdvanced, x: -p.re.marks}})
	}
	code = append(append(code, split(len(atom)+2)), atom...)
	return append(code, inst{op: opJump, x: -len(atom) - 1}), nil
}

func (p *parser) atom() ([]inst, error) {
	if _, _, ok := p.quantifier(); ok {
		return nil, errors.New("there is nothing to repeat")
	}
	switch r := p.char(); r {
	case '^':
		return []inst{{op: opStart}}, nil
	case '$':
		return []inst{{op: opEnd}}, nil
	case '.':
		return []inst{{op: opAny}}, nil
	case '(':
		return p.group()
	case '[':
		return p.class()
	case '\\':
		return p.escapedAtom()
	default:
		return []inst{{op: opChar, x: int(r)}}, nil
	}
}

func (p *parser) group() ([]inst, error) {
	look, index := inst{op: opLook}, 0
	switch {
	case p.take("?:"):
		look.op = opJump
	case p.take("?="):
	case p.take("?!"):
		look.negate = true
	case p.take("?<="):
		look.op = opLookBack
	case p.take("?<!"):
		look.op, look.negate = opLookBack, true
	default:
		name := ""
		if p.take("?<") {
			var ok bool
			if name, _, ok = strings.Cut(p.src[p.pos:], ">"); !ok || name == "" {
				return nil, errors.New("a group's name is not closed")
			}
			p.pos += len(name) + 1
		} else if p.take("?") {
			return nil, errors.New("JavaScript has no such kind of group; give flags after the pattern, as in /abc/i")
		}
		p.re.names = append(p.re.names, name)
		index = len(p.re.names) - 1
	}
	body, err := p.alternatives()
	switch {
	case err != nil:
		return nil, err
	case !p.take(")"):
		return nil, errors.New("a group is not closed")
	case index > 0:
		return slices.Concat([]inst{{op: opSave, x: 2 * index}}, body, []inst{{op: opSave, x: 2*index + 1}}), nil
	case look.op == opJump:
		return body, nil
	}
	look.x = len(body) + 2
	return slices.Concat([]inst{look}, body, []inst{{op: opMatch}}), nil
}

func (p *parser) escapedAtom() ([]inst, error) {
	start := p.pos
	switch {
	case p.take("b"):
		return []inst{{op: opBoundary}}, nil
	case p.take("B"):
		return []inst{{op: opBoundary, negate: true}}, nil
	case p.take("k<"):
		name, _, _ := strings.Cut(p.src[p.pos:], ">")
		if i := slices.Index(p.names, name); i > 0 && p.take(name+">") {
			return []inst{{op: opBackRef, x: i}}, nil
		}
	default:
		if n, ok := p.count(); ok && n > 0 && n < p.groups {
			return []inst{{op: opBackRef, x: n}}, nil
		}
	}
	p.pos = start
	r, set, err := p.escape()
	if set != nil {
		return []inst{{op: opClass, class: &class{sets: []func(rune) bool{set}}}}, nil
	}
	return []inst{{op: opChar, x: int(r)}}, err
}

// escape reads what follows a backslash: one character, or a set of them.
func (p *parser) escape() (rune, func(rune) bool, error) {
	if p.pos == len(p.src) {
		return 0, nil, errors.New("it ends with a backslash")
	}
	r := p.char()
	if i := strings.IndexRune("nrtbfv0", r); i >= 0 {
		return rune("\n\r\t\b\f\v\x00"[i]), nil, nil
	}
	var set func(rune) bool
	switch r {
	case 'd', 'D':
		set = func(r rune) bool { return '0' <= r && r <= '9' }
	case 'w', 'W':
		set = isWord
	case 's', 'S':
		set = func(r rune) bool { return r != 0x85 && unicode.IsSpace(r) || r == 0xFEFF }
	case 'p', 'P':
		if !p.re.unicode || !p.take("{") {
			return r, nil, nil
		}
		name, _, _ := strings.Cut(p.src[p.pos:], "}")
		table := property(name)
		if table == nil || !p.take(name+"}") {
			return 0, nil, fmt.Errorf("the Unicode property %q is not known", name)
		}
		set = func(r rune) bool { return unicode.Is(table, r) }
	default:
		return p.coded(r), nil, nil
	}
	if unicode.IsUpper(r) {
		return 0, func(r rune) bool { return !set(r) }, nil
	}
	return 0, set, nil
}

func property(name string) *unicode.RangeTable {
	name = name[strings.IndexByte(name, '=')+1:]
	if short, ok := unicode.CategoryAliases[name]; ok {
		name = short
	}
	for _, tables := range []map[string]*unicode.RangeTable{unicode.Categories, unicode.Scripts, unicode.Properties} {
		if t := tables[name]; t != nil {
			return t
		}
	}
	return nil
}

// coded reads the character that \x, \u or \c names. Any other letter stands for itself.
func (p *parser) coded(letter rune) rune {
	hex := func(prefix string, digits int, suffix string) (rune, bool) {
		rest, ok := strings.CutPrefix(p.src[p.pos:], prefix)
		if !ok || digits <= 0 || digits > len(rest) {
			return letter, false
		}
		n, err := strconv.ParseUint(rest[:digits], 16, 21)
		if err != nil {
			return letter, false
		}
		p.pos += len(prefix) + digits + len(suffix)
		return rune(n), true
	}
	r := letter
	switch {
	case letter == 'x':
		r, _ = hex("", 2, "")
	case letter == 'u' && p.re.unicode && strings.HasPrefix(p.src[p.pos:], "{"):
		r, _ = hex("{", strings.IndexByte(p.src[p.pos:], '}')-1, "}")
	case letter == 'u':
		if r, _ = hex("", 4, ""); utf16.IsSurrogate(r) {
			if low, ok := hex(`\u`, 4, ""); ok {
				r = utf16.DecodeRune(r, low)
			}
		}
	case letter == 'c' && p.pos < len(p.src):
		r = p.char() % 32
	}
	return r
}

func (p *parser) class() ([]inst, error) {
	c := &class{negate: p.take("^")}
	member := func() (rune, func(rune) bool, error) {
		switch {
		case p.pos == len(p.src):
			return 0, nil, errors.New("a [ is not closed")
		case p.take(`\`):
			return p.escape()
		}
		return p.char(), nil, nil
	}
	for !p.take("]") {
		lo, set, err := member()
		hi := lo
		if err == nil && set == nil && !strings.HasPrefix(p.src[p.pos:], "-]") && p.take("-") {
			if hi, set, err = member(); set != nil {
				c.ranges = append(c.ranges, [2]rune{lo, lo}, [2]rune{'-', '-'})
			}
		}
		switch {
		case err != nil:
			return nil, err
		case set != nil:
			c.sets = append(c.sets, set)
		case hi < lo:
			return nil, errors.New("a range in [] is out of order")
		default:
			c.ranges = append(c.ranges, [2]rune{lo, hi})
		}
	}
	return []inst{{op: opClass, class: c}}, nil
}
