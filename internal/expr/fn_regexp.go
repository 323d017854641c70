package expr

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/prism/prism/internal/expr/regex"
	"github.com/prism/prism/table"
)

var regexpFunctions = []function{
	{name: "regexp", least: 1, call: newRegexp},
	{name: "test", least: 1, call: testRegexp},
	{name: "replace", least: 1, traits: traitLate, call: replace},
	{name: "split", least: 1, call: split},
}

// A regular expression is an object with these keys, so that it can pass through a parameter or a
// column. It is known by the address of the keys, which no object of the data's can share.
var regexpKeys = [...]string{"source", "flags"}

func hasKeys(v table.Value, keys []string) bool {
	own := v.Keys()
	return len(own) > 0 && &own[0] == &keys[0]
}

func asRegexp(v table.Value) (source, flags string, ok bool) {
	if !hasKeys(v, regexpKeys[:]) {
		return "", "", false
	}
	return v.Items()[0].Str(), v.Items()[1].Str(), true
}

// searcher is a call's compiled pattern, with its buffers.
type searcher struct {
	*regex.Regexp
	regex.Matcher
	source string
}

func (n *node) searcher(source, flags string) (*searcher, bool) {
	return remember(n, [2]string{source, flags}, func() (*searcher, error) {
		re, err := regex.Compile(source, flags)
		if err != nil {
			return nil, fmt.Errorf("the regular expression %s is not valid: %w", excerpt(source), err)
		}
		return &searcher{Regexp: re, source: source}, nil
	})
}

// find returns the groups of the next match, or nil.
func (n *node) find(s *searcher, from int) []int {
	groups, err := s.Find(from)
	if err != nil {
		n.invalid(fmt.Errorf("gave up on the regular expression %s: %w", excerpt(s.source), err))
	}
	return groups
}

// pattern reads the first argument as a regular expression, or as the source of one.
func (n *node) pattern() (source, flags string) {
	if source, flags, ok := asRegexp(n.arg(0)); ok {
		return source, flags
	}
	return cmp.Or(n.textOr(0, ""), "(?:)"), ""
}

func newRegexp(n *node) table.Value {
	source, flags := n.pattern()
	flags = n.textOr(1, flags)
	if _, ok := n.searcher(source, flags); !ok {
		return table.Undefined()
	}
	return table.Object(regexpKeys[:], []table.Value{table.String(source), table.String(flags)})
}

func testRegexp(n *node) table.Value {
	s, ok := n.searcher(n.pattern())
	if !ok {
		return table.Undefined()
	}
	s.Reset(s.Regexp, n.text(1))
	return table.Bool(n.find(s, 0) != nil)
}

// after returns where to search next, stepping over a character if the match was empty.
func after(text string, groups []int) int {
	if groups[1] > groups[0] {
		return groups[1]
	}
	_, size := utf8.DecodeRuneInString(text[groups[1]:])
	return groups[1] + max(size, 1)
}

func replace(n *node) table.Value {
	text, with := n.text(0), n.text(2)
	source, flags, isRegexp := asRegexp(n.arg(1))
	if !isRegexp {
		old := n.text(1)
		i := strings.Index(text, old)
		if i < 0 {
			return table.String(text)
		}
		out := n.expand([]byte(text[:i]), with, text, []int{i, i + len(old)}, nil)
		return table.String(string(out) + text[i+len(old):])
	}
	s, ok := n.searcher(source, flags)
	if !ok {
		return table.Undefined()
	}
	s.Reset(s.Regexp, text)
	var out []byte
	done := 0
	for groups := n.find(s, 0); groups != nil && n.ev.err == nil; groups = n.find(s, after(text, groups)) {
		out = n.expand(append(out, text[done:groups[0]]...), with, text, groups, s.Regexp)
		if done = groups[1]; !s.Global() {
			break
		}
	}
	return table.String(string(out) + text[done:])
}

// growing is how many times its final size a slice takes while it is appended to and then copied.
const growing = 3

// expand appends a replacement, filling in its $ patterns. re is nil for a match of plain text.
func (n *node) expand(out []byte, with, text string, groups []int, re *regex.Regexp) []byte {
	for with != "" {
		piece, used := with, len(with)
		if i := strings.IndexByte(with, '$'); i > 0 {
			piece, used = with[:i], i
		} else if i == 0 {
			piece, used = dollar(with, text, groups, re)
		}
		if !n.ev.reserve(n, growing*float64(len(piece))) {
			break
		}
		out, with = append(out, piece...), with[used:]
	}
	return out
}

// dollar returns what the pattern at the start of with stands for, and its length.
func dollar(with, text string, groups []int, re *regex.Regexp) (string, int) {
	group := func(i int) string {
		if lo, hi := groups[2*i], groups[2*i+1]; 0 <= lo && lo <= hi {
			return text[lo:hi]
		}
		return ""
	}
	if len(with) < 2 {
		return "$", 1
	}
	switch c := with[1]; {
	case c == '$':
		return "$", 2
	case c == '&':
		return group(0), 2
	case c == '`':
		return text[:groups[0]], 2
	case c == '\'':
		return text[groups[1]:], 2
	case c == '<' && re != nil:
		if name, _, ok := strings.Cut(with[2:], ">"); ok && re.Group(name) > 0 {
			return group(re.Group(name)), len(name) + 3
		}
	case isDigit(c):
		i := int(c - '0')
		if len(with) > 2 && isDigit(with[2]) {
			if two := 10*i + int(with[2]-'0'); 0 < two && two < len(groups)/2 {
				return group(two), 3
			}
		}
		if 0 < i && i < len(groups)/2 {
			return group(i), 2
		}
	}
	return "$", 1
}

func split(n *node) table.Value {
	text, most := n.text(0), math.MaxInt32
	if limit := n.position(2, -1); limit >= 0 {
		most = limit
	}
	if !n.ev.reserve(n, float64(len(text))) {
		return table.Undefined()
	}
	var items []table.Value
	source, flags, isRegexp := asRegexp(n.arg(1))
	switch {
	case n.arg(1).IsUndefined():
		items = append(items, table.String(text))
	case isRegexp:
		if s, ok := n.searcher(source, flags); ok {
			items = n.splitAt(s, text)
		}
	default:
		for piece := range strings.SplitSeq(text, n.text(1)) {
			if len(items) == most || !n.ev.reserve(n, growing*valueBytes) {
				break
			}
			items = append(items, table.String(piece))
		}
	}
	return table.List(items[:min(most, len(items))]...)
}

// splitAt cuts text at each match, and keeps what the pattern's groups captured.
func (n *node) splitAt(s *searcher, text string) []table.Value {
	s.Reset(s.Regexp, text)
	if text == "" && n.find(s, 0) != nil {
		return nil
	}
	var items []table.Value
	done := 0
	for g := n.find(s, 0); g != nil && g[0] < len(text) && n.ev.reserve(n, float64(len(g))*valueBytes); g = n.find(s, after(text, g)) {
		if g[1] == done {
			continue
		}
		items = append(items, table.String(text[done:g[0]]))
		for i := 2; i < len(g); i += 2 {
			item := table.Undefined()
			if 0 <= g[i] && g[i] <= g[i+1] {
				item = table.String(text[g[i]:g[i+1]])
			}
			items = append(items, item)
		}
		done = g[1]
	}
	return append(items, table.String(text[done:]))
}
