package dag

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/fieldpath"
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
	return Field{Name: fieldpath.Escape(column), At: at}
}

// Column returns the name under which a node writes the field, as Aggregate
// does its group keys: Name without its escapes. The same Field binds to that column.
func (f Field) Column() string { return fieldpath.Unescape(f.Name) }
