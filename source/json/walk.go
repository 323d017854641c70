package json

import (
	"bytes"
	"strconv"

	"github.com/prism/prism/table"
)

// walkDepth is the deepest nesting that a walk follows.
const walkDepth = 64

// walker finds the members of rows without decoding them. It knows only plain JSON, and leaves anything else,
// such as a comment, to the decoder. Its methods take a position in the text and return the next, or -1.
type walker struct {
	text   []byte
	commas bool // stand between the rows, as in an array
	// member is given each key, with its quotes, and value.
	member func(key, value []byte)
	endRow func()
}

// rows walks as many whole rows as it can, and returns how many bytes they take. If the text is not
// the last, a row of an array counts only with its comma.
func (w *walker) rows(last bool) (used int) {
	for used = w.space(0); w.byteAt(used) == '{'; {
		end := w.object(used, 0)
		if end < 0 {
			break
		}
		if end = w.space(end); w.commas && w.byteAt(end) == ',' {
			end = w.space(end + 1)
		} else if w.commas && (!last || end < len(w.text)) {
			break
		}
		w.endRow()
		used = end
	}
	return used
}

func (w *walker) byteAt(at int) byte {
	if uint(at) < uint(len(w.text)) {
		return w.text[at]
	}
	return 0
}

func (w *walker) space(at int) int {
	for c := w.byteAt(at); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = w.byteAt(at) {
		at++
	}
	return at
}

func (w *walker) object(at, depth int) int {
	for at = w.space(at + 1); w.byteAt(at) == '"'; {
		keyEnd := w.quoted(at)
		colon := w.space(keyEnd)
		if w.byteAt(colon) != ':' {
			return -1
		}
		start := w.space(colon + 1)
		end := w.value(start, depth+1)
		next := w.space(end)
		mark := w.byteAt(next)
		if mark != ',' && mark != '}' {
			return -1
		}
		if depth == 0 {
			w.member(w.text[at:keyEnd], w.text[start:end])
		}
		if at = next; mark == ',' {
			at = w.space(next + 1)
		}
	}
	return w.closing(at, '}')
}

func (w *walker) list(at, depth int) int {
	for at = w.space(at + 1); w.byteAt(at) != ']'; at = w.space(at + 1) {
		if at = w.space(w.value(at, depth+1)); w.byteAt(at) != ',' {
			break
		}
	}
	return w.closing(at, ']')
}

func (w *walker) closing(at int, bracket byte) int {
	if w.byteAt(at) != bracket {
		return -1
	}
	return at + 1
}

func (w *walker) value(at, depth int) int {
	switch c := w.byteAt(at); {
	case depth > walkDepth:
		return -1
	case c == '"':
		return w.quoted(at)
	case c == '{':
		return w.object(at, depth)
	case c == '[':
		return w.list(at, depth)
	case c-'0' <= 9 || c == '-' && w.byteAt(at+1)-'0' <= 9:
		for at++; isInNumber(w.byteAt(at)); {
			at++
		}
		return at
	}
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if end := at + len(word); end <= len(w.text) && string(w.text[at:end]) == word {
			return end
		}
	}
	return -1
}

func isInNumber(c byte) bool { return c-'0' <= 9 || c == '.' || c|0x20 == 'e' || c == '-' || c == '+' }

func (w *walker) quoted(at int) int {
	for at++; at < len(w.text); at++ {
		switch w.text[at] {
		case '"':
			return at + 1
		case '\\':
			at++
		case '\n':
			return -1
		}
	}
	return -1
}

// kindOf returns the kind that the decoder gives a value.
func kindOf(value []byte) table.Kind {
	switch value[0] {
	case '"':
		return table.KindString
	case '{', '[':
		return table.KindAny
	case 't', 'f':
		return table.KindBool
	case 'n':
		return table.KindNull
	}
	for _, c := range value[1:] {
		if c-'0' > 9 {
			return table.KindFloat
		}
	}
	const alwaysFit = 18 // digits
	if len(value) > alwaysFit {
		if _, err := strconv.ParseInt(string(value), 10, 64); err != nil {
			return table.KindFloat
		}
	}
	if bytes.Equal(value, []byte("-0")) {
		return table.KindFloat
	}
	return table.KindInt
}
