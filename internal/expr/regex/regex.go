// Package regex matches JavaScript's regular expressions.
//
// The standard library's engine lacks the lookarounds and back references that specs use, as in
// the usual pattern for thousands separators. This one backtracks, and gives up with
// [ErrTooSlow] rather than run for ever. It matches whole code points, and positions are in bytes.
package regex

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrTooSlow means that a search used up its steps.
var ErrTooSlow = errors.New("it backtracks too much")

// A Matcher may take baseSteps, and stepsPerByte more for each byte of its text, over all its searches.
const (
	baseSteps    = 1 << 20
	stepsPerByte = 200
)

type opcode uint8

// The first three consume exactly one character.
const (
	opChar opcode = iota // x is the character
	opAny
	opClass
	opSplit    // go on at x, and failing that at y
	opJump     // go on at x
	opSave     // x is a slot; a negative one counts from the end, and marks a loop's start
	opAdvanced // fails unless the position differs from that of slot x
	opStart
	opEnd
	opBoundary
	opBackRef  // x is the group
	opLook     // the body follows; go on at x
	opLookBack // likewise
	opMatch
)

type inst struct {
	op     opcode
	negate bool
	x, y   int
	class  *class
}

type class struct {
	negate bool
	ranges [][2]rune
	sets   []func(rune) bool
}

func (c *class) holds(r rune) bool {
	return slices.ContainsFunc(c.ranges, func(b [2]rune) bool { return b[0] <= r && r <= b[1] }) ||
		slices.ContainsFunc(c.sets, func(in func(rune) bool) bool { return in(r) })
}

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	code  []inst
	names []string // one a group, from group 0
	marks int

	global, fold, multiline, dotAll, unicode, sticky bool
}

// Compile reads a pattern and its flags.
func Compile(source, flags string) (*Regexp, error) {
	for i, f := range flags {
		if !strings.ContainsRune("dgimsuvy", f) || strings.ContainsRune(flags[:i], f) {
			return nil, fmt.Errorf("its flags %q are not valid", flags)
		}
	}
	has := func(f string) bool { return strings.ContainsAny(flags, f) }
	var names []string
	for {
		re := &Regexp{names: []string{""}, global: has("g"), fold: has("i"), multiline: has("m"), dotAll: has("s"), unicode: has("uv"), sticky: has("y")}
		p := parser{src: source, re: re, groups: len(names), names: names}
		code, err := p.alternatives()
		if err != nil {
			return nil, err
		}
		if p.pos < len(source) {
			return nil, errors.New("a ) closes nothing")
		}
		re.code = slices.Concat(code, []inst{{op: opMatch}})
		if names != nil || len(re.names) == 1 {
			return re, nil
		}
		names = re.names // a back reference can be told from an escape only once the groups are known
	}
}

// Global reports whether the pattern has the flag g.
func (re *Regexp) Global() bool { return re.global }

// Group returns the number of the named group, or -1.
func (re *Regexp) Group(name string) int {
	if name == "" {
		return -1
	}
	return slices.Index(re.names, name)
}

// Matcher searches one text.
type Matcher struct {
	re    *Regexp
	text  string
	slots []int
	stack []choice
	steps int
}

// choice is a place to resume at or, when pc is negative, an old value of slot ^pc to restore.
type choice struct{ pc, pos int }

// Reset points m at a pattern and a text, keeping its buffers.
func (m *Matcher) Reset(re *Regexp, text string) {
	n := 2*len(re.names) + re.marks
	m.re, m.text, m.steps = re, text, baseSteps+stepsPerByte*len(text)
	m.slots = slices.Grow(m.slots[:0], n)[:n]
}

// Find returns the first match at or after from, or nil. It holds the start and end of each group,
// the whole match first, with -1 for one that took no part. The next call overwrites it.
func (m *Matcher) Find(from int) ([]int, error) {
	for i := range m.slots {
		m.slots[i] = -1
	}
	for ; from <= len(m.text); from++ {
		if from < len(m.text) && !utf8.RuneStart(m.text[from]) {
			continue
		}
		m.stack = m.stack[:0]
		end := m.run(0, from, -1)
		switch {
		case m.steps < 0:
			return nil, ErrTooSlow
		case end >= 0:
			m.slots[0], m.slots[1] = from, end
			return m.slots[:2*len(m.re.names)], nil
		case m.re.sticky:
			return nil, nil
		}
	}
	return nil, nil
}

// run returns where the code at pc stops matching, or -1. Unless until is -1, it must stop there.
func (m *Matcher) run(pc, pos, until int) int {
	base := len(m.stack)
	for m.steps--; m.steps >= 0; m.steps-- {
		in := &m.re.code[pc]
		next, ok := pc+1, true
		switch in.op {
		case opChar, opAny, opClass:
			r, n := utf8.DecodeRuneInString(m.text[pos:])
			ok = n > 0 && m.accepts(in, r)
			pos += n
		case opSplit:
			m.stack = append(m.stack, choice{pc + in.y, pos})
			next = pc + in.x
		case opJump:
			next = pc + in.x
		case opSave:
			slot := (in.x + len(m.slots)) % len(m.slots)
			m.stack = append(m.stack, choice{^slot, m.slots[slot]})
			m.slots[slot] = pos
		case opAdvanced:
			ok = m.slots[len(m.slots)+in.x] != pos
		case opBackRef:
			pos, ok = m.repeats(in.x, pos)
		case opLook, opLookBack:
			ok, next = m.look(pc, pos), pc+in.x
		case opMatch:
			if ok = until < 0 || pos == until; ok {
				return pos
			}
		default:
			ok = m.anchored(in, pos)
		}
		for pc = next; !ok; {
			if len(m.stack) == base {
				return -1
			}
			c := m.stack[len(m.stack)-1]
			m.stack = m.stack[:len(m.stack)-1]
			if ok = c.pc >= 0; ok {
				pc, pos = c.pc, c.pos
			} else {
				m.slots[^c.pc] = c.pos
			}
		}
	}
	return -1
}

// look tries a lookaround. Its choices are dropped, but not the means to undo its captures.
func (m *Matcher) look(pc, pos int) bool {
	in, base := &m.re.code[pc], len(m.stack)
	found := in.op == opLook && m.run(pc+1, pos, -1) >= 0
	for from := pos; in.op == opLookBack && !found && from >= 0 && m.steps >= 0; from-- {
		found = (from == pos || utf8.RuneStart(m.text[from])) && m.run(pc+1, from, pos) >= 0
	}
	kept := slices.DeleteFunc(m.stack[base:], func(c choice) bool { return c.pc >= 0 })
	m.stack = m.stack[:base+len(kept)]
	return found != in.negate
}

func (m *Matcher) accepts(in *inst, r rune) bool {
	if in.op == opAny {
		return m.re.dotAll || !endsLine(r)
	}
	for c := r; ; {
		if in.op == opChar && c == rune(in.x) {
			return true
		}
		if in.op == opClass && in.class.holds(c) {
			return !in.class.negate
		}
		if !m.re.fold {
			break
		}
		// Without the flag u, no other character folds into ASCII or out of it.
		for c = unicode.SimpleFold(c); !m.re.unicode && c < utf8.RuneSelf != (r < utf8.RuneSelf); {
			c = unicode.SimpleFold(c)
		}
		if c == r {
			break
		}
	}
	return in.op == opClass && in.class.negate
}

func (m *Matcher) anchored(in *inst, pos int) bool {
	before, _ := utf8.DecodeLastRuneInString(m.text[:pos])
	after, _ := utf8.DecodeRuneInString(m.text[pos:])
	switch in.op {
	case opStart:
		return pos == 0 || m.re.multiline && endsLine(before)
	case opEnd:
		return pos == len(m.text) || m.re.multiline && endsLine(after)
	}
	return isWord(before) != isWord(after) != in.negate
}

// repeats matches the text of a group again. A group that took no part matches nothing.
func (m *Matcher) repeats(group, pos int) (int, bool) {
	lo, hi := m.slots[2*group], m.slots[2*group+1]
	if lo < 0 || hi < lo {
		return pos, true
	}
	end := pos + hi - lo
	if end > len(m.text) {
		return pos, false
	}
	m.steps -= (hi - lo) / 16
	return end, m.text[pos:end] == m.text[lo:hi] || m.re.fold && strings.EqualFold(m.text[pos:end], m.text[lo:hi])
}

func endsLine(r rune) bool { return r == '\n' || r == '\r' || r == 0x2028 || r == 0x2029 }

func isWord(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
