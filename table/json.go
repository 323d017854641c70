package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// ParseJSON reads one JSON value. Integers that fit in 64 bits are Ints, keys
// keep their order, and the last of a repeated key wins. It also accepts
// comments, trailing commas, and the NaN and Infinity that Python writes.
func ParseJSON(data []byte) (Value, error) {
	d := newDecoder(data, limits.Limits{})
	v := d.value(0)
	d.end()
	return v, d.err
}

// UnmarshalJSON implements json.Unmarshaler with [ParseJSON].
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = ParseJSON(data)
	return err
}

// decoder reads JSON. Its strings are cut from src where they can be. After
// the first fault it stays at the end of src, so that every loop ends.
type decoder struct {
	src string
	at  int
	lim limits.Limits
	err error

	maxDepth int
	items    []Value  // the values of every unfinished list and object
	keys     []string // likewise their keys
	lastKeys []string // of the last object, which its siblings can usually share
}

func newDecoder(data []byte, lim limits.Limits) decoder {
	src := strings.TrimPrefix(string(data), "\ufeff")
	return decoder{src: src, lim: lim, maxDepth: int(lim.Get(limits.Depth))}
}

func (d *decoder) stop(err error) {
	if d.err == nil {
		d.err = err
	}
	d.at = len(d.src)
}

func (d *decoder) expected(what string) {
	if d.err != nil {
		return
	}
	found := "the end of the text"
	if r, size := utf8.DecodeRuneInString(d.src[d.at:]); size > 0 {
		found = fmt.Sprintf("%q", r)
	}
	before := d.src[:d.at]
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	d.stop(diag.Errorf(diag.SourceMalformed, "", "invalid JSON at line %d, column %d: expected %s but found %s", line, column, what, found))
}

// peek skips space and comments, and returns the next byte, or 0 at the end.
func (d *decoder) peek() byte {
	for d.at < len(d.src) {
		c := d.src[d.at]
		switch {
		case c > '/':
			return c
		case c == ' ' || c == '\n' || c == '\r' || c == '\t':
			d.at++
		case c == '/' && d.skip("//"):
			for d.at < len(d.src) && d.src[d.at] != '\n' && d.src[d.at] != '\r' {
				d.at++
			}
		case c == '/' && d.skip("/*"):
			d.skipPast("*/")
		default:
			return c
		}
	}
	return 0
}

func (d *decoder) skip(word string) bool {
	ok := strings.HasPrefix(d.src[d.at:], word)
	if ok {
		d.at += len(word)
	}
	return ok
}

func (d *decoder) skipPast(end string) {
	_, rest, _ := strings.Cut(d.src[d.at:], end)
	d.at = len(d.src) - len(rest)
}

func (d *decoder) atEnd() bool { return d.peek() == 0 && d.at == len(d.src) }

func (d *decoder) end() {
	if !d.atEnd() {
		d.expected("nothing more")
	}
}

// more moves to element n of a list or object, or past its closing bracket.
// For the first element, the decoder is on the opening bracket.
func (d *decoder) more(n int, closing byte) bool {
	if n == 0 || d.peek() == ',' {
		d.at++
	} else if d.peek() != closing {
		d.expected(fmt.Sprintf("',' or %q", closing))
	}
	if d.peek() == closing {
		d.at++
		return false
	}
	return d.err == nil
}

func (d *decoder) key() string {
	if d.peek() != '"' {
		d.expected("a key in double quotes")
		return ""
	}
	key := d.text()
	if d.peek() != ':' {
		d.expected("':'")
		return ""
	}
	d.at++
	return key
}

func (d *decoder) value(depth int) Value {
	c := d.peek()
	switch {
	case c == '"':
		return String(d.text())
	case c == '-' && d.skip("-Infinity"):
		return Float(math.Inf(-1))
	case c == '-' || c-'0' <= 9:
		return d.number()
	case (c == '[' || c == '{') && depth >= d.maxDepth:
		d.stop(d.lim.Check(limits.Depth, float64(depth+1), "", "the nesting of the data"))
	case c == '[':
		return d.list(depth)
	case c == '{':
		return d.object(depth)
	case d.skip("null"):
	case d.skip("true"):
		return Bool(true)
	case d.skip("false"):
		return Bool(false)
	case d.skip("NaN"):
		return Float(math.NaN())
	case d.skip("Infinity"):
		return Float(math.Inf(1))
	default:
		d.expected("a value")
	}
	return Null()
}

func (d *decoder) list(depth int) Value {
	base := len(d.items)
	for n := 0; d.more(n, ']'); n++ {
		v := d.value(depth + 1)
		d.items = append(d.items, v)
	}
	items := slices.Clone(d.items[base:])
	d.items = d.items[:base]
	return List(items...)
}

func (d *decoder) object(depth int) Value {
	const linearSearchUpTo = 16
	base, keyBase := len(d.items), len(d.keys)
	var index map[string]int // one more than a key's position
	for n := 0; d.more(n, '}'); n++ {
		key := d.key()
		v := d.value(depth + 1)
		keys := d.keys[keyBase:]
		if index == nil && len(keys) > linearSearchUpTo {
			index = map[string]int{}
			for i, k := range keys {
				index[k] = i + 1
			}
		}
		i := index[key] - 1
		if index == nil {
			i = slices.Index(keys, key)
		} else if i < 0 {
			index[key] = len(keys) + 1
		}
		if i >= 0 {
			d.items[base+i] = v
		} else {
			d.items, d.keys = append(d.items, v), append(d.keys, key)
		}
	}
	if !slices.Equal(d.lastKeys, d.keys[keyBase:]) {
		d.lastKeys = slices.Clone(d.keys[keyBase:])
	}
	values := slices.Clone(d.items[base:])
	d.items, d.keys = d.items[:base], d.keys[:keyBase]
	return Object(d.lastKeys, values)
}

func (d *decoder) number() Value {
	s, start := d.src, d.at
	i, negative := start, s[start] == '-'
	if negative {
		i++
	}
	var mantissa int64
	digits, point := 0, -1
	for ; i < len(s); i++ {
		if c := s[i] - '0'; c <= 9 {
			mantissa, digits = mantissa*10+int64(c), digits+1
		} else if s[i] == '.' && point < 0 {
			point = digits
		} else {
			break
		}
	}
	exponent := i < len(s) && s[i]|0x20 == 'e'
	if !exponent && digits > 0 && digits <= 15 && mantissa != 0 {
		d.at = i
		if negative {
			mantissa = -mantissa
		}
		if point < 0 {
			return Int(mantissa)
		}
		return Float(float64(mantissa) / math.Pow10(digits-point)) // both are exact, so one rounding
	}
	if exponent {
		for i++; i < len(s) && (s[i]-'0' <= 9 || s[i] == '+' || s[i] == '-'); {
			i++
		}
	}
	text := s[start:i]
	if !exponent && point < 0 && text != "-0" {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			d.at = i
			return Int(n)
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && !math.IsInf(f, 0) {
		d.expected("a number")
		return Null()
	}
	d.at = i
	if isLongInteger(text) {
		return Float(f).Spelled(text)
	}
	return Float(f)
}

// text reads the string at the decoder's position.
func (d *decoder) text() string {
	start := d.at + 1
	for i := start; i < len(d.src); i++ {
		if c := d.src[i]; c == '"' {
			d.at = i + 1
			return d.src[start:i]
		} else if c == '\\' || c == '\n' {
			break
		}
	}
	var out []byte
	for d.at = start; d.at < len(d.src) && d.src[d.at] != '\n'; {
		c := d.src[d.at]
		d.at++
		switch c {
		case '"':
			return string(out)
		case '\\':
			out = utf8.AppendRune(out, d.escape())
		default:
			out = append(out, c)
		}
	}
	d.expected("a closing quote")
	return ""
}

// escape reads what follows a backslash. Half a surrogate pair becomes U+FFFD.
func (d *decoder) escape() rune {
	if d.at < len(d.src) {
		if i := strings.IndexByte(`"\/bfnrt`, d.src[d.at]); i >= 0 {
			d.at++
			return rune("\"\\/\b\f\n\r\t"[i])
		}
	}
	r, ok := codeUnit(d.src[d.at:])
	if !ok {
		d.expected(`an escape such as \n or \u00e9`)
		return 0
	}
	d.at += len("u0000")
	if rest, escaped := strings.CutPrefix(d.src[d.at:], `\`); escaped && utf16.IsSurrogate(r) {
		if low, _ := codeUnit(rest); utf16.DecodeRune(r, low) != utf8.RuneError {
			d.at += len(`\u0000`)
			return utf16.DecodeRune(r, low)
		}
	}
	return r
}

func codeUnit(s string) (rune, bool) {
	if len(s) < len("u0000") || s[0] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(s[1:5], 16, 16)
	return rune(n), err == nil
}
