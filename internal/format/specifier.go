package format

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxWidth keeps a specifier from asking for a huge label.
const maxWidth = 1000

// specifier is d3's [[fill]align][sign][symbol][0][width][,][.precision][~][type].
// A byte field is 0 when it is absent.
type specifier struct {
	fill                rune
	align, sign, symbol byte
	zero, comma, trim   bool
	width               int
	precision           int // -1 when absent
	kind                byte
}

func parseSpecifier(text string) (specifier, error) {
	s, rest := specifier{fill: ' ', precision: -1}, text
	take := func(set string) byte {
		if rest == "" || strings.IndexByte(set, rest[0]) < 0 {
			return 0
		}
		c := rest[0]
		rest = rest[1:]
		return c
	}
	number := func() int {
		end := skipDigits(rest, 0)
		if end == 0 {
			return 0
		}
		n, _ := strconv.Atoi(rest[:end]) // the greatest int on overflow
		rest = rest[end:]
		return n
	}
	const aligns = "<>=^"
	if r, size := utf8.DecodeRuneInString(rest); size < len(rest) && strings.IndexByte(aligns, rest[size]) >= 0 {
		s.fill, rest = r, rest[size:]
	}
	s.align = take(aligns)
	s.sign = take("+-( ")
	s.symbol = take("$#")
	s.zero = take("0") != 0
	if s.width = number(); s.width > maxWidth {
		return s, fmt.Errorf("invalid number format %q: the width is over %d", text, maxWidth)
	}
	s.comma = take(",") != 0
	if take(".") != 0 {
		if skipDigits(rest, 0) == 0 {
			return s, fmt.Errorf("invalid number format %q: the point needs a precision after it, as in \".2f\"", text)
		}
		s.precision = number()
	}
	s.trim = take("~") != 0
	s.kind = take("%abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if rest == "" {
		return s, nil
	}
	if c := rest[0] | 0x20; s.kind == '%' && c >= 'a' && c <= 'z' {
		return s, fmt.Errorf("invalid number format %q: it looks like a time format, but the value is a number", text)
	}
	return s, fmt.Errorf("invalid number format %q: unexpected %q; the order is [[fill]align][sign][$][0][width][,][.precision][~][type]", text, rest)
}
