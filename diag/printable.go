package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes whatever a terminal would obey and not show: control characters, line breaks,
// overrides of the direction of text, and bytes that are not UTF-8. [Diagnostic.Error] applies it;
// call it if you print a diagnostic's fields yourself.
func Printable(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r == utf8.RuneError || obeyed(r) }) {
		return s
	}
	var b []byte
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			b = fmt.Appendf(b, `\x%02x`, s[0])
		case r < ' ':
			b = append(b, strings.Trim(strconv.QuoteRune(r), "'")...)
		case obeyed(r):
			b = fmt.Appendf(b, `\u%04x`, r) // JSON leaves these raw, and reads this form back
		default:
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return string(b)
}

func obeyed(r rune) bool {
	// The line and paragraph separators, then the embeddings and overrides; and the isolates.
	return unicode.IsControl(r) || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
}
