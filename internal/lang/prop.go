package lang

import "github.com/prism/prism/diag"

// Prop is an optional property. A nil *Prop was not written; otherwise it is
// null, an expression, or the value V. Its methods may be called on nil.
type Prop[T any] struct {
	V    T
	Null bool
	// Expr is the text of {"expr": …} or {"signal": …}, until binding replaces it.
	Expr string
	// If holds the conditions of a conditional axis property. The first that
	// passes wins, and the rest of the Prop applies when none does.
	If []Case[T]
	At diag.Pointer
	// Bound says that V is the value of an expression.
	Bound bool
}

// Case is one condition of a conditional axis property. Its test reads the tick's value, label and index.
type Case[T any] struct {
	Test *Predicate
	Then *Prop[T]
}

// Of returns a property with the value v and no position.
func Of[T any](v T) *Prop[T] { return &Prop[T]{V: v} }

// Null returns a property that is null and has no position.
func Null[T any]() *Prop[T] { return &Prop[T]{Null: true} }

// Get returns the value, and false if the property is absent, null or an expression.
func (p *Prop[T]) Get() (T, bool) {
	if !p.Has() {
		var zero T
		return zero, false
	}
	return p.V, true
}

// Or returns the value, or def if the property is absent, null or an expression.
func (p *Prop[T]) Or(def T) T {
	if !p.Has() {
		return def
	}
	return p.V
}

// Has reports whether the property holds a value: it is written, and neither null nor an expression.
func (p *Prop[T]) Has() bool { return p != nil && !p.Null && p.Expr == "" }

// IsNull reports whether the property was written as null.
func (p *Prop[T]) IsNull() bool { return p != nil && p.Null }

// IsExpr reports whether the property is an expression.
func (p *Prop[T]) IsExpr() bool { return p != nil && p.Expr != "" }

// Pointer returns where the property was written, or fallback if it was not.
func (p *Prop[T]) Pointer(fallback diag.Pointer) diag.Pointer {
	if p == nil || p.At == "" {
		return fallback
	}
	return p.At
}

// First returns the first of its arguments that is not nil: the one that wins, of several places where a property may be set.
func First[T any](candidates ...*T) *T {
	for _, c := range candidates {
		if c != nil {
			return c
		}
	}
	return nil
}

// Dict is an object whose keys are chosen by the author, in written order.
type Dict[T any] []Member[T]

// Member is one property of a [Dict].
type Member[T any] struct {
	Key   string
	Value T
}

// Get returns the value of a key, or the zero T.
func (d Dict[T]) Get(key string) T {
	v, _ := d.Lookup(key)
	return v
}

// Lookup returns the value of a key, and whether it is there.
func (d Dict[T]) Lookup(key string) (T, bool) {
	for i := range d {
		if d[i].Key == key {
			return d[i].Value, true
		}
	}
	var zero T
	return zero, false
}

// With returns a copy of d in which key has the value v. A key that is there keeps its place.
func (d Dict[T]) With(key string, v T) Dict[T] {
	out := append(make(Dict[T], 0, len(d)+1), d...)
	for i := range out {
		if out[i].Key == key {
			out[i].Value = v
			return out
		}
	}
	return append(out, Member[T]{key, v})
}
