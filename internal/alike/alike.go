// Package alike tells which names of columns a reader would take for the same.
package alike

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Names reports whether two names have the same [Key].
func Names(a, b string) bool {
	if isPlain(a) && isPlain(b) {
		return len(a) == len(b) && strings.EqualFold(a, b)
	}
	return Key(a) == Key(b)
}

// Key returns a name without what tells it from those that look like it: its case, its Unicode form,
// invisible characters, outer spaces, and the kind and number of the spaces between its words.
func Key(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKC.String(name))
	return strings.Join(strings.Fields(name), " ")
}

// isPlain reports whether a name is printable ASCII with single spaces between its words.
func isPlain(name string) bool {
	for i := range len(name) {
		if c := name[i]; c > '~' || c < ' ' || c == ' ' && (i == 0 || i == len(name)-1 || name[i-1] == ' ') {
			return false
		}
	}
	return true
}
