// Package table holds rows as immutable, typed columns.
//
// A [Table] is a [Schema] and one [Column] a field, all of one length. Tables
// come from JSON ([FromInline]), from columns ([NewTable]) or from other
// tables, and each has a hash that stands for its content.
//
// Loops over many rows switch once on the concrete column type and then read
// its slices. A [Value] is one cell of any kind, for everything else.
//
// The slices of a column in a Table never change. A column in a scan's batch
// may share buffers with the next batch, and [Clone] makes it safe to keep.
// Strings and Values are always safe to keep.
package table

// Kind is the type of a column or a value.
type Kind uint8

// The kinds. A column has one from KindBool to KindAny; a value has any but KindAny.
const (
	KindNull      Kind = iota // no value
	KindUndefined             // no value, because the row or object has no such key
	KindBool                  // true or false
	KindInt                   // int64
	KindFloat                 // float64
	KindString                // UTF-8 text
	KindDate                  // a calendar day, as days since 1970-01-01
	KindTimestamp             // microseconds since 1970, as an instant or as wall-clock time
	KindAny                   // a column of nested or mixed values
	KindList                  // values in order
	KindObject                // values by key, in order
)

var kindNames = [...]string{"null", "undefined", "bool", "int", "float", "string", "date", "timestamp", "any", "list", "object"}

// String returns the kind's name, as data.fields spells it.
func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return "unknown"
}

// ParseKind returns the column kind with the given name.
func ParseKind(name string) (Kind, bool) {
	for k := KindBool; k <= KindAny; k++ {
		if kindNames[k] == name {
			return k, true
		}
	}
	return KindNull, false
}

// IsNumber reports whether k is KindInt or KindFloat.
func (k Kind) IsNumber() bool { return k == KindInt || k == KindFloat }

// IsTime reports whether k is KindDate or KindTimestamp.
func (k Kind) IsTime() bool { return k == KindDate || k == KindTimestamp }

// Widen returns the kind of a column that holds values of both kinds.
// KindNull and KindUndefined yield to the other kind.
func Widen(a, b Kind) Kind {
	a, b = min(a, KindAny), min(b, KindAny)
	switch {
	case a == b || b <= KindUndefined:
		return a
	case a <= KindUndefined:
		return b
	case a.IsNumber() && b.IsNumber():
		return KindFloat
	}
	return KindAny
}
