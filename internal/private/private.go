// Package private lets a public type hand a value to another of this module's packages without exporting it.
package private

// Part holds such a value. A type embeds it under an unexported alias, and so gains no method or field that a user can name.
type Part[T any] struct{ value T }

// Hold returns the part that holds a value.
func Hold[T any](value T) Part[T] { return Part[T]{value} }

func (p Part[T]) held() T { return p.value }

// Of returns the value of the Part[T] that owner embeds, or the zero T if it has none.
func Of[T any](owner any) (value T) {
	if p, ok := owner.(interface{ held() T }); ok {
		return p.held()
	}
	return value
}
