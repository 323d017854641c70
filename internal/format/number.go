package format

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/prism/prism/table"
)

// Number is a compiled number format.
type Number struct {
	specifier
	locale         *NumberLocale
	prefix, suffix string
	// scale multiplies each value; it is 1 unless an axis shares one SI prefix.
	scale float64
	// general says that the specifier had no type, so it asks for no particular notation.
	general bool
	// bare says that nothing but a minus is added to the digits.
	bare bool
}

// Number compiles a d3 specifier, as Vega's format(value, spec) does.
// The empty one shows up to twelve significant digits.
func (l *Locale) Number(spec string) (*Number, error) {
	s, err := parseSpecifier(spec)
	if err != nil {
		return nil, err
	}
	return l.compile(s), nil
}

func (l *Locale) compile(s specifier) *Number {
	n := &Number{specifier: s, locale: l.numbers(), scale: 1}
	switch {
	case s.kind == 'n':
		n.kind, n.comma = 'g', true
	case strings.IndexByte("%bcdefgoprsxX", s.kind) < 0:
		n.kind, n.trim, n.general = 'g', true, s.precision < 0
		if s.precision < 0 {
			n.precision = 12
		}
	}
	switch {
	case n.precision < 0:
		n.precision = 6
	case strings.IndexByte("gprs", n.kind) >= 0:
		n.precision = min(max(n.precision, 1), 21)
	default:
		n.precision = min(n.precision, 20)
	}
	if s.zero || s.fill == '0' && s.align == '=' {
		n.zero, n.fill, n.align = true, '0', '='
	}
	switch {
	case s.symbol == '$':
		n.prefix, n.suffix = n.locale.Currency[0], n.locale.Currency[1]
	case n.kind == '%' || n.kind == 'p':
		n.suffix = n.locale.Percent
	case s.symbol == '#' && n.radix() != 10:
		n.prefix = "0" + string(rune(n.kind|0x20))
	}
	n.bare = n.prefix+n.suffix == "" && !n.comma && n.width == 0 && (n.sign == 0 || n.sign == '-') && n.locale.Decimal == "." && len(n.locale.Numerals) == 0
	return n
}

func (n *Number) radix() int {
	switch n.kind {
	case 'b':
		return 2
	case 'o':
		return 8
	case 'x', 'X':
		return 16
	}
	return 10
}

// Format returns v as text.
func (n *Number) Format(v float64) string {
	var buf [48]byte
	return string(n.Append(buf[:0], v))
}

// Append appends v.
func (n *Number) Append(dst []byte, v float64) []byte {
	var buf [64]byte
	v *= n.scale
	switch {
	case n.kind == 'c':
		return n.layOut(dst, table.Float(v).AppendString(buf[:0]), "", false)
	case math.IsNaN(v):
		return n.layOut(dst, append(buf[:0], n.locale.NaN...), "", false)
	}
	body, unit := n.appendMagnitude(buf[:0], math.Abs(v))
	if n.trim {
		body = trimZeros(body)
	}
	return n.layOut(dst, body, unit, math.Signbit(v) && (n.sign == '+' || !isZero(body)))
}

// AppendInt appends v, exactly even past 2^53 if the type is an integer one, "f" or absent.
func (n *Number) AppendInt(dst []byte, v int64) []byte {
	exact := n.general || n.kind == 'd' || n.kind == 'f' || n.radix() != 10
	if !exact || n.scale != 1 || v >= -1<<53 && v <= 1<<53 {
		return n.Append(dst, float64(v))
	}
	size := uint64(v)
	if v < 0 {
		size = -size
	}
	var buf [64]byte
	body := strconv.AppendUint(buf[:0], size, n.radix())
	if n.kind == 'X' {
		body = bytes.ToUpper(body)
	}
	if n.kind == 'f' && n.precision > 0 && !n.trim {
		body = appendRepeat(append(body, '.'), '0', n.precision)
	}
	return n.layOut(dst, body, "", v < 0)
}

// appendMagnitude writes v, which is not negative, in ASCII. unit is its SI prefix, if any.
func (n *Number) appendMagnitude(dst []byte, v float64) (body []byte, unit string) {
	if n.kind == '%' || n.kind == 'p' {
		v *= 100
	}
	if math.IsInf(v, 0) {
		switch n.kind {
		case 'd':
			return append(dst, "∞"...), ""
		case 'X':
			return append(dst, "INFINITY"...), ""
		}
		return append(dst, "Infinity"...), ""
	}
	if n.kind == 'd' || n.radix() != 10 {
		return n.appendInteger(dst, math.Round(v)), ""
	}
	var d decimal
	p := n.precision
	switch n.kind {
	case 'f', '%':
		if v >= 1e21 {
			return table.Float(v).AppendString(dst), ""
		}
		d.setPlaces(v, p)
		return d.appendPlain(dst, p), ""
	case 'e':
		d.setRounded(v, p+1)
		return d.appendExponent(dst, p+1), ""
	}
	d.setRounded(v, p)
	switch {
	case n.kind == 'g' && (d.exp < -6 || d.exp >= p):
		return d.appendExponent(dst, p), ""
	case n.kind == 's':
		power := siPower(d.exp)
		if lost := power - d.exp; lost > 0 { // under the smallest prefix, leading zeros use up precision
			exp := d.exp
			if d, p = shortest(v), p-lost; p > 0 {
				d.round(v, p)
			} else {
				p = d.n
			}
			d.exp = exp
		}
		d.exp, unit = d.exp-power, siPrefix(power)
	case n.kind != 'g' && v == 0:
		p = 1
	}
	if n.trim {
		p = min(p, d.n) // the rest would be trimmed
	}
	return d.appendPlain(dst, p-1-d.exp), unit
}

func (n *Number) appendInteger(dst []byte, v float64) []byte {
	switch {
	case v < 1<<53:
		dst = strconv.AppendUint(dst, uint64(v), n.radix())
	case n.kind == 'd':
		dst = strconv.AppendFloat(dst, v, 'f', -1, 64)
	default:
		whole, _ := big.NewFloat(v).Int(nil)
		dst = append(dst, whole.Text(n.radix())...)
	}
	if n.kind == 'X' {
		return bytes.ToUpper(dst)
	}
	return dst
}

// siPower returns the power of ten of the SI prefix for a number with the given exponent.
func siPower(exp int) int { return (min(max(exp, -24), 24)+24)/3*3 - 24 }

func siPrefix(power int) string {
	return [...]string{"y", "z", "a", "f", "p", "n", "µ", "m", "", "k", "M", "G", "T", "P", "E", "Z", "Y"}[power/3+8]
}

// trimZeros removes the zeros that end a fraction, and the point if nothing is left after it.
func trimZeros(body []byte) []byte {
	point := bytes.IndexByte(body, '.')
	if point < 0 {
		return body
	}
	end := point + 1 + leadingDigits(body[point+1:])
	cut := end
	for body[cut-1] == '0' {
		cut--
	}
	if cut == point+1 {
		cut = point
	}
	return append(body[:cut], body[end:]...)
}

func isZero(body []byte) bool {
	for _, c := range body {
		if c != '0' && c != '.' {
			return false
		}
	}
	return true
}

func leadingDigits(b []byte) int {
	n := 0
	for n < len(b) && isDigit(b[n]) {
		n++
	}
	return n
}

// layOut adds the sign, symbols, separators and padding to a magnitude.
func (n *Number) layOut(dst, body []byte, unit string, negative bool) []byte {
	if n.bare && unit == "" {
		if negative {
			dst = append(dst, n.locale.Minus...)
		}
		return append(dst, body...)
	}
	start := len(dst)
	switch {
	case n.kind == 'c':
	case negative && n.sign == '(':
		dst = append(dst, '(')
	case negative:
		dst = append(dst, n.locale.Minus...)
	case n.sign == '+' || n.sign == ' ':
		dst = append(dst, n.sign)
	}
	dst = append(dst, n.prefix...)

	whole := body[:leadingDigits(body)]
	if n.kind == 'c' {
		whole = nil
	} else if n.radix() != 10 {
		whole = body
	}
	var buf [64]byte
	tail, rest := buf[:0], body[len(whole):]
	if len(rest) > 0 && rest[0] == '.' {
		tail, rest = append(tail, n.locale.Decimal...), rest[1:]
	}
	tail = append(append(append(tail, rest...), unit...), n.suffix...)
	if negative && n.sign == '(' {
		tail = append(tail, ')')
	}

	digitsAt := len(dst)
	if n.zero { // these zeros are digits, and are grouped
		room := math.MaxInt
		if short := n.width - textLen(dst[start:]) - len(whole) - textLen(tail); short > 0 {
			dst, room = appendRepeat(dst, '0', short), n.width-textLen(tail)
		}
		dst = append(n.group(append(dst, whole...), digitsAt, room), tail...)
	} else {
		dst = append(n.group(append(dst, whole...), digitsAt, math.MaxInt), tail...)
		dst = n.pad(dst, start, digitsAt)
	}
	if len(n.locale.Numerals) > 0 {
		dst = replaceDigits(dst, start, n.locale.Numerals)
	}
	return dst
}

// group puts separators in dst[start:], from the right, and drops what does not fit in room.
func (n *Number) group(dst []byte, start, room int) []byte {
	sizes := n.locale.Grouping
	if !n.comma || len(sizes) == 0 {
		return dst
	}
	at, used := len(dst), 0
	for i := 0; ; i++ {
		size := max(min(sizes[i%len(sizes)], room-used), 1)
		at, used = at-size, used+size+1
		if at <= start {
			return dst
		}
		if used > room {
			return append(dst[:start], dst[at:]...)
		}
		dst = append(dst, n.locale.Thousands...)
		copy(dst[at+len(n.locale.Thousands):], dst[at:])
		copy(dst[at:], n.locale.Thousands)
	}
}

// pad widens dst[start:].
func (n *Number) pad(dst []byte, start, digitsAt int) []byte {
	if n.width == 0 {
		return dst
	}
	short := max(n.width-textLen(dst[start:]), 0)
	before := short
	switch n.align {
	case '<':
		before = 0
	case '^':
		before = short / 2
	case '=':
		start = digitsAt
	}
	var buf [64]byte
	dst = slices.Insert(dst, start, appendRepeat(buf[:0], n.fill, before)...)
	return appendRepeat(dst, n.fill, short-before)
}

func replaceDigits(dst []byte, start int, numerals []string) []byte {
	end := len(dst)
	for _, c := range dst[start:end] {
		if isDigit(c) {
			dst = append(dst, numerals[c-'0']...)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst[:start], dst[end:]...)
}

func appendRepeat(dst []byte, r rune, count int) []byte {
	for range count {
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}

// textLen measures as JavaScript does, in UTF-16 units.
func textLen(b []byte) int {
	n := 0
	for _, r := range string(b) {
		n += utf16.RuneLen(r)
	}
	return n
}
