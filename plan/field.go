package plan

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
}

// Literal returns the field that names a column exactly, whatever characters it has.
func Literal(column string, at diag.Pointer) Field {
	if !strings.ContainsAny(column, pathSyntax) {
		return Field{Name: column, At: at}
	}
	var b strings.Builder
	for i := range len(column) {
		if strings.IndexByte(pathSyntax, column[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(column[i])
	}
	return Field{Name: b.String(), At: at}
}

const pathSyntax = `.[]\`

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
