package expr

import "strings"

// Identifier returns a name as expressions spell it: my_brush for "my brush".
func Identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			return r
		}
		return '_'
	}, name)
}
