package table

// Hidden names the field given to rows that have none, such as those of
// values: [{}]. Its values are undefined, and it is never shown.
const Hidden = "\x00row"

// Field names a column and gives its kind.
type Field struct {
	Name string
	Kind Kind
}

// Schema lists the fields of a table in order.
type Schema []Field

// Index returns the position of the named field, or -1.
func (s Schema) Index(name string) int {
	for i := range s {
		if s[i].Name == name {
			return i
		}
	}
	return -1
}

// Names returns the names of the fields, without the [Hidden] one.
func (s Schema) Names() []string {
	names := make([]string, 0, len(s))
	for _, f := range s {
		if f.Name != Hidden {
			names = append(names, f.Name)
		}
	}
	return names
}
