package spec

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
)

// nodeCost is about how many bytes one value of a spec takes, parsed and decoded.
const nodeCost = 256

// placed is a diagnostic whose position is known but not yet a line and column.
type placed struct {
	diag.Diagnostic
	pos int64
}

// jsonParser reads JSON with comments and trailing commas. It overwrites both
// with spaces, so that any part of the text is strict JSON afterwards.
type jsonParser struct {
	text     []byte
	head     string // a copy of the start of text, so that most strings need no allocation
	pos      int
	lim      *limits.Limits // nil for text that has been checked already
	maxDepth int
	nodes    int
	stack    []node // the children of every open container
	found    []placed
	failed   bool
}

// spareStacks holds empty room for a parser's stack, which would take more memory than a small spec's whole tree.
var spareStacks = sync.Pool{New: func() any { return new([24]node) }}

func parseJSON(text []byte, lim limits.Limits) (*node, []placed) {
	stack := spareStacks.Get().(*[24]node)
	defer func() {
		clear(stack[:])
		spareStacks.Put(stack)
	}()
	p := jsonParser{
		text: text, head: string(text[:min(len(text), 8<<10)]),
		lim: &lim, maxDepth: int(lim.Get(limits.Depth)), stack: stack[:0],
	}
	root := new(node)
	if p.value(root, 0, false) {
		if p.peek(); p.pos < len(text) {
			p.fail("there is more text after the end of the spec", "look for a closing bracket that comes too early")
		}
	}
	if p.failed {
		return nil, p.found
	}
	return root, p.found
}

func (p *jsonParser) fail(message, hint string) bool {
	d := diag.Errorf(diag.SpecSyntax, "", "%s", message)
	d.Hint = hint
	return p.stop(d)
}

func (p *jsonParser) stop(err error) bool {
	if !p.failed {
		p.found = append(p.found, placed{diag.From(err, diag.SpecSyntax, "")[0], int64(p.pos)})
	}
	p.failed = true
	return false
}

// What comes along when a spec is copied from a page or a chat.
const (
	fence       = "```"
	fenceHint   = "remove the lines with ```, which mark code in Markdown"
	noBreakHint = "replace the no-break spaces (U+00A0) with plain ones"
)

// unexpected reports that the next thing in the text is not what was wanted.
func (p *jsonParser) unexpected(wanted, hint string) bool {
	if p.pos >= len(p.text) {
		return p.fail("the text ends where "+wanted+" should be", "close every bracket and brace")
	}
	rest := p.text[p.pos:]
	r, size := utf8.DecodeRune(rest)
	if letters := len(rest) - len(bytes.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")); letters > 0 {
		size = min(letters, 40)
	}
	found := string(rest[:size])
	switch {
	case r == '\'' || r == '“' || r == '”':
		hint = `JSON strings are in straight double quotes: "…"`
	case bytes.HasPrefix(rest, []byte(fence)):
		hint = fenceHint
	case r == '\u00a0':
		hint = noBreakHint
	case found == "True" || found == "False" || found == "None":
		hint = "JSON spells these true, false and null"
	case found == "NaN" || found == "Infinity" || found == "undefined":
		hint = "JSON has no such value; write null"
	case r == '"':
		return p.fail("expected "+wanted+", but found a string", hint)
	}
	return p.fail(fmt.Sprintf("expected %s, but found %q", wanted, found), hint)
}

// peek moves past spaces and comments, and returns the next byte, or 0 at the end.
func (p *jsonParser) peek() byte {
	for p.pos < len(p.text) {
		c := p.text[p.pos]
		switch {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
			p.pos++
		case c != '/' || !p.blankComment():
			return c
		}
	}
	return 0
}

func (p *jsonParser) blankComment() bool {
	rest := p.text[p.pos:]
	switch {
	case bytes.HasPrefix(rest, []byte("//")):
		rest, _, _ = bytes.Cut(rest, []byte("\n"))
	case bytes.HasPrefix(rest, []byte("/*")):
		end := bytes.Index(rest[2:], []byte("*/"))
		if end < 0 {
			return p.fail("this comment is never closed", "end it with */")
		}
		rest = rest[:end+4]
	default:
		return false
	}
	for i, c := range rest {
		if c != '\n' {
			rest[i] = ' '
		}
	}
	return true
}

// value reads one value into n, or only checks it if n is nil. If shallow, the children of n are left lazy.
func (p *jsonParser) value(n *node, depth int, shallow bool) bool {
	c := p.peek()
	start := p.pos
	if n != nil {
		n.kind, n.pos = kindAt(c), int64(start)
	}
	switch c {
	case '{', '[':
		return p.container(n, depth+1, shallow)
	case '"':
		escaped, ok := p.skipString()
		if ok && n != nil {
			n.text = p.content(start, escaped)
		}
		return ok
	case 't':
		if n != nil {
			n.truth = true
		}
		return p.word("true")
	case 'f':
		return p.word("false")
	case 'n':
		return p.word("null")
	}
	if !p.skipNumber() {
		return false
	}
	if n != nil {
		n.text = p.slice(start, p.pos)
		n.num, _ = strconv.ParseFloat(n.text, 64) // too large a number is infinite, as in JavaScript
	}
	return true
}

func kindAt(first byte) lang.Kind {
	switch first {
	case '{':
		return lang.KindObject
	case '[':
		return lang.KindArray
	case '"':
		return lang.KindString
	case 't', 'f':
		return lang.KindBool
	case 'n':
		return lang.KindNull
	}
	return lang.KindNumber
}

func (p *jsonParser) container(n *node, depth int, shallow bool) bool {
	if depth > p.maxDepth {
		return p.stop(p.lim.Check(limits.Depth, float64(depth), "", "the spec's nesting"))
	}
	object := p.text[p.pos] == '{'
	closer := p.text[p.pos] + 2 // in ASCII, each closing bracket is two after its opening one
	p.pos++
	base := len(p.stack)
	for p.peek() != closer {
		if !p.child(n != nil, object, depth, shallow) {
			return false
		}
		if c := p.peek(); c == closer {
			break
		} else if c != ',' {
			return p.unexpected(fmt.Sprintf(`"," or "%c"`, closer), "is a comma or a closing bracket missing before this?")
		}
		comma := p.pos
		if p.pos++; p.peek() == closer {
			p.text[comma] = ' '
		}
	}
	p.pos++
	if n != nil {
		kids := p.stack[base:]
		if object {
			kids = withoutRepeats(kids, func(kid *node) { p.found = append(p.found, repeatedKey(kid)) })
		}
		n.kids, p.stack = slices.Clone(kids), p.stack[:base]
	}
	return true
}

func repeatedKey(n *node) placed {
	return placed{diag.Warnf(diag.SpecRepeatedKey, "", "%q is written twice", n.key).WithHint("the later one is used; remove the other"), n.keyPos}
}

// child reads an item or a property, and if keep is set pushes it on the stack.
func (p *jsonParser) child(keep, named bool, depth int, lazy bool) bool {
	start, key := p.pos, ""
	if named {
		if p.peek() != '"' {
			return p.unexpected("a property's name", `names are in double quotes, as in {"mark": "bar"}`)
		}
		escaped, ok := p.skipString()
		if !ok {
			return false
		}
		if keep {
			key = p.content(start, escaped)
		}
		if p.peek() != ':' {
			return p.unexpected(`":"`, "put a colon between a property's name and its value")
		}
		p.pos++
	}
	if !keep {
		return p.value(nil, depth, false)
	}
	kid := node{key: key, keyPos: int64(start)}
	if lazy || key == "values" {
		kid.kind = kindAt(p.peek())
		kid.lazy, kid.pos = true, int64(p.pos)
		if !p.value(nil, depth, false) {
			return false
		}
	} else if !p.value(&kid, depth, key == "datasets") {
		return false
	}
	kid.end = p.pos
	p.stack = append(p.stack, kid)
	if p.nodes++; p.nodes%4096 == 0 && p.lim != nil {
		if err := p.lim.Check(limits.Memory, float64(p.nodes)*nodeCost, "", "the parsed spec"); err != nil {
			return p.stop(err)
		}
	}
	return true
}

func (p *jsonParser) word(w string) bool {
	if end := p.pos + len(w); end <= len(p.text) && string(p.text[p.pos:end]) == w {
		p.pos = end
		return true
	}
	return p.unexpected("a value", "put text in double quotes")
}

func (p *jsonParser) skipNumber() bool {
	text, i := p.text, p.pos
	digits := func() bool {
		start := i
		for i < len(text) && text[i]-'0' <= 9 {
			i++
		}
		return i > start
	}
	if i < len(text) && text[i] == '-' {
		i++
	}
	first := i
	if !digits() {
		p.pos = i
		return p.unexpected("a value", "a value is a number, text in double quotes, true, false, null, […] or {…}")
	}
	ok := text[first] != '0' || i == first+1
	if i < len(text) && text[i] == '.' {
		i++
		ok = digits() && ok
	}
	if i < len(text) && text[i]|0x20 == 'e' {
		if i++; i < len(text) && (text[i] == '+' || text[i] == '-') {
			i++
		}
		ok = digits() && ok
	}
	if !ok {
		return p.fail("this is not a JSON number", "write it as in 7, 0.5 or 1e6, or in double quotes if it is text")
	}
	p.pos = i
	return true
}

func (p *jsonParser) skipString() (escaped, ok bool) {
	text := p.text
	for i := p.pos + 1; i < len(text); i++ {
		c := text[i]
		if c > '"' && c != '\\' {
			continue
		}
		switch {
		case c == '"':
			p.pos = i + 1
			return escaped, true
		case c == '\\':
			_, size := unescape(text[i:])
			if size == 0 {
				p.pos = i
				return false, p.fail("this backslash does not start an escape", `write a backslash as \\`)
			}
			i += size - 1
			escaped = true
		case c == '\n' || c == '\r':
			return false, p.fail("this string is not closed on its line", `end it with ", or write a line break as \n`)
		case c < ' ':
			p.pos = i
			return false, p.fail("a string holds a control character", fmt.Sprintf(`write it as \u%04x`, c))
		}
	}
	return false, p.fail("this string is never closed", `end it with "`)
}

// unescape reads the escape that b starts with. The size is 0 if it is not one.
func unescape(b []byte) (r rune, size int) {
	if len(b) < 2 || b[0] != '\\' {
		return 0, 0
	}
	if i := bytes.IndexByte([]byte(`"\/bfnrt`), b[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2
	}
	if b[1] == 'u' && len(b) >= 6 {
		if code, err := strconv.ParseUint(string(b[2:6]), 16, 16); err == nil {
			return rune(code), 6
		}
	}
	return 0, 0
}

// content returns the text of the string that starts at start and has just been skipped.
func (p *jsonParser) content(start int, escaped bool) string {
	if !escaped {
		return p.slice(start+1, p.pos-1)
	}
	rest := p.text[start+1 : p.pos-1]
	out := make([]byte, 0, len(rest))
	for len(rest) > 0 {
		r, size := unescape(rest)
		if size == 0 {
			out, rest = append(out, rest[0]), rest[1:]
			continue
		}
		if utf16.IsSurrogate(r) {
			low, more := unescape(rest[size:])
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				size += more
			}
		}
		out, rest = utf8.AppendRune(out, r), rest[size:]
	}
	return string(out)
}

func (p *jsonParser) slice(start, end int) string {
	if end <= len(p.head) {
		return p.head[start:end]
	}
	return string(p.text[start:end])
}
