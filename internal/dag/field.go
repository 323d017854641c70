package dag

import (
	"strings"

	"github.com/prism/prism/diag"
)

// Field names a column, or a value nested in one, as a spec does: a.b, a[0], a\.b.
//
// It binds as a nested path first, then by its literal name, and then, with a
// warning, ignoring case, outer spaces and Unicode form. A field that binds to
// nothing is an error. It is null, with a warning, if it is Optional or if the
// columns depend on the rows.
type Field struct {
	Name     string
	At       diag.Pointer
	Optional bool
	Number   bool // a value that is present and is not a number earns a warning
}

// Literal returns the field that names a column exactly, whatever characters it has.
func Literal(column string, at diag.Pointer) Field {
	if !strings.ContainsAny(column, PathSyntax) {
		return Field{Name: column, At: at}
	}
	var b strings.Builder
	for i := range len(column) {
		if strings.IndexByte(PathSyntax, column[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(column[i])
	}
	return Field{Name: b.String(), At: at}
}

// PathSyntax holds the characters that have a meaning in a path.
const PathSyntax = `.[]\`

// Column returns the name under which a node writes the field, as Aggregate
// does its group keys: Name without its escapes. The same Field binds to that column.
func (f Field) Column() string {
	if !strings.Contains(f.Name, `\`) {
		return f.Name
	}
	var b strings.Builder
	for i := 0; i < len(f.Name); i++ {
		if f.Name[i] == '\\' && i+1 < len(f.Name) {
			i++
		}
		b.WriteByte(f.Name[i])
	}
	return b.String()
}

// SplitPath returns the keys of a path such as a.b[0]["c d"], or nil if it is not one.
func SplitPath(s string) []string {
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
			path = append(path, Field{Name: inside}.Column())
			i += len(inside) + len(closer)
		default:
			key = append(key, c)
		}
	}
	flush()
	return path
}
