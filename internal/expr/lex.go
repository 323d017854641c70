package expr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenName
	tokenNumber
	tokenString
	tokenSymbol
)

type token struct {
	kind       tokenKind
	text       string // as written, except for a string, whose escapes are resolved
	start, end int    // bytes
}

// lexer cuts an expression into tokens. A slash is always a symbol: only the
// parser knows whether it divides or opens a pattern.
type lexer struct {
	src string
	pos int
}

func isSpace(r rune) bool { return r != 0x85 && unicode.IsSpace(r) || r == 0xFEFF }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func startsName(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || r > 0x7F && unicode.Is(unicode.Nl, r)
}

func continuesName(r rune) bool {
	return startsName(r) || unicode.IsDigit(r) || r > 0x7F && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Pc)
}

// IsName reports whether an expression can spell s as a bare name.
func IsName(s string) bool {
	for i, r := range s {
		if !continuesName(r) || i == 0 && !startsName(r) {
			return false
		}
	}
	return s != ""
}

func (l *lexer) skip(while func(rune) bool) {
	for l.pos < len(l.src) {
		r, n := utf8.DecodeRuneInString(l.src[l.pos:])
		if !while(r) {
			return
		}
		l.pos += n
	}
}

// peek returns the byte that is ahead places on, or 0 past the end.
func (l *lexer) peek(ahead int) byte {
	if l.pos+ahead < len(l.src) {
		return l.src[l.pos+ahead]
	}
	return 0
}

func (l *lexer) next() (token, error) {
	l.skip(isSpace)
	t := token{start: l.pos}
	var err error
	r, _ := utf8.DecodeRuneInString(l.src[l.pos:])
	switch c := l.peek(0); {
	case l.pos == len(l.src):
	case c == '"' || c == '\'':
		t.kind = tokenString
		t.text, err = l.quoted()
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		t.kind = tokenNumber
		err = l.number()
	case startsName(r):
		t.kind = tokenName
		l.skip(continuesName)
	default:
		t.kind = tokenSymbol
		l.symbol()
	}
	t.end = l.pos
	if t.kind != tokenString {
		t.text = l.src[t.start:t.end]
	}
	return t, err
}

// symbol also takes JavaScript's operators that the language lacks, so that a message can name them.
func (l *lexer) symbol() {
	rest := l.src[l.pos:]
	if len(rest) > 1 && strings.IndexByte("=<>&|*?+-", rest[1]) >= 0 {
		for _, s := range [...]string{"===", "!==", ">>>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "**", "??", "=>", "++", "--"} {
			if strings.HasPrefix(rest, s) {
				l.pos += len(s)
				return
			}
		}
	}
	_, n := utf8.DecodeRuneInString(rest)
	l.pos += n
}

func (l *lexer) number() error {
	start := l.pos
	digits := func() bool {
		from := l.pos
		for isDigit(l.peek(0)) {
			l.pos++
		}
		return l.pos > from
	}
	valid := l.peek(0) != '0' || !isDigit(l.peek(1))
	if l.peek(0) == '0' && l.peek(1)|0x20 == 'x' {
		l.pos += 2
		l.skip(func(r rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, r) })
		valid = l.pos > start+2
	} else {
		digits()
		if l.peek(0) == '.' {
			l.pos++
			digits()
		}
		if l.peek(0)|0x20 == 'e' {
			l.pos++
			if c := l.peek(0); c == '+' || c == '-' {
				l.pos++
			}
			valid = digits() && valid
		}
	}
	end := l.pos
	if l.skip(continuesName); !valid || l.pos > end {
		return fmt.Errorf("%s is not a number", l.src[start:l.pos])
	}
	return nil
}

func (l *lexer) quoted() (string, error) {
	quote := l.peek(0)
	l.pos++
	var b []byte
	for from := l.pos; l.pos < len(l.src) && l.peek(0) != '\n' && l.peek(0) != '\r'; {
		switch l.peek(0) {
		case quote:
			l.pos++
			if b == nil {
				return l.src[from : l.pos-1], nil
			}
			return string(append(b, l.src[from:l.pos-1]...)), nil
		case '\\':
			b = append(b, l.src[from:l.pos]...)
			l.pos++
			r, err := l.escape()
			if err != nil {
				return "", err
			}
			if r >= 0 {
				b = utf8.AppendRune(b, r)
			}
			from = l.pos
		default:
			l.pos++
		}
	}
	return "", errors.New("the string has no closing quote")
}

// escape reads what follows a backslash. It returns -1 for a line continuation.
func (l *lexer) escape() (rune, error) {
	r, n := utf8.DecodeRuneInString(l.src[l.pos:])
	l.pos += n
	if i := strings.IndexRune("nrtbfv0", r); i >= 0 {
		return rune("\n\r\t\b\f\v\x00"[i]), nil
	}
	switch r {
	case '\r', '\n':
		if r == '\r' && l.peek(0) == '\n' {
			l.pos++
		}
		return -1, nil
	case 'x':
		return l.hex(2)
	case 'u':
		if l.peek(0) == '{' {
			l.pos++
			r, err := l.hex(strings.IndexByte(l.src[l.pos:], '}'))
			if err == nil {
				l.pos++
			}
			return r, err
		}
		r, err := l.hex(4)
		if err == nil && utf16.IsSurrogate(r) && strings.HasPrefix(l.src[l.pos:], `\u`) {
			l.pos += 2
			low, err := l.hex(4)
			return utf16.DecodeRune(r, low), err
		}
		return r, err
	}
	return r, nil
}

func (l *lexer) hex(digits int) (rune, error) {
	if digits > 0 && l.pos+digits <= len(l.src) {
		if n, err := strconv.ParseUint(l.src[l.pos:l.pos+digits], 16, 21); err == nil {
			l.pos += digits
			return rune(n), nil
		}
	}
	return 0, errors.New("the string has an escape that lacks its hexadecimal digits")
}

// pattern reads a regular expression whose opening slash is at start.
func (l *lexer) pattern(start int) (source, flags string, err error) {
	inClass := false
	for l.pos = start + 1; l.pos < len(l.src); l.pos++ {
		switch c := l.peek(0); {
		case c == '\\':
			l.pos++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			end := l.pos
			l.pos++
			l.skip(continuesName)
			return l.src[start+1 : end], l.src[end+1 : l.pos], nil
		}
	}
	l.pos = len(l.src)
	return "", "", errors.New("the regular expression has no closing slash")
}
