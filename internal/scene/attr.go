package scene

// Attr is one property of all the items of a mark: Each if it is not nil, in
// which case it has an entry for every item, and otherwise One.
type Attr[T any] struct {
	One  T
	Each []T
}

// One returns an attribute that is the same for every item.
func One[T any](v T) Attr[T] { return Attr[T]{One: v} }

// Each returns an attribute with a value for each item.
func Each[T any](v []T) Attr[T] { return Attr[T]{Each: v} }

// At returns the value of item i.
func (a *Attr[T]) At(i int) T {
	if a.Each != nil {
		return a.Each[i]
	}
	return a.One
}

// Varies reports whether items may differ.
func (a *Attr[T]) Varies() bool { return a.Each != nil }

// Set changes the value of item i of n, and leaves the others as they were.
func (a *Attr[T]) Set(i, n int, v T) {
	if a.Each == nil {
		a.Each = make([]T, n)
		for j := range a.Each {
			a.Each[j] = a.One
		}
	}
	a.Each[i] = v
}

// Map converts each value of an attribute.
func Map[A, B any](a Attr[A], f func(A) B) Attr[B] {
	if !a.Varies() {
		return One(f(a.One))
	}
	out := make([]B, len(a.Each))
	for i, v := range a.Each {
		out[i] = f(v)
	}
	return Each(out)
}
