// Package fieldpath reads the names that a spec gives to nested fields: a.b, a[0], a["b c"] and a\.b.
package fieldpath

import "strings"

// syntax holds the characters that have a meaning in a path.
const syntax = `.[]\`

// IsPlain reports whether s has none of a path's punctuation, and so names only itself.
func IsPlain(s string) bool { return !strings.ContainsAny(s, syntax) }

// Escape returns the path whose one key is s.
func Escape(s string) string {
	if IsPlain(s) {
		return s
	}
	var b strings.Builder
	for i := range len(s) {
		if strings.IndexByte(syntax, s[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

// Unescape removes the backslash from before each character that has one.
func Unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	b := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		b = append(b, s[i])
	}
	return string(b)
}

// Split returns the keys of a path such as a.b[0]["c d"], or nil if it is not one.
func Split(s string) []string {
	var path []string
	var key []byte
	flush := func() {
		if len(key) > 0 {
			path, key = append(path, string(key)), key[:0]
		}
	}
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && i+1 < len(s):
			i++
			key = append(key, s[i])
		case c == '.':
			flush()
		case c == '[':
			flush()
			closer := "]"
			if i+1 < len(s) && (s[i+1] == '"' || s[i+1] == '\'') {
				i++
				closer = s[i:i+1] + "]"
			}
			inside, _, closed := strings.Cut(s[i+1:], closer)
			if !closed {
				return nil
			}
			path = append(path, Unescape(inside))
			i += len(inside) + len(closer)
		default:
			key = append(key, c)
		}
	}
	flush()
	return path
}
