package lang

// Vocabulary is the part of the language that is defined beside its meaning, in packages that spec cannot import.
type Vocabulary struct {
	// Transforms holds a nil pointer of each type.
	Transforms []Listed
	// Marks names the marks, and Parts the parts of the composite ones, with a space between two names.
	Marks, Parts string
}

// Listed is a pointer to a struct that holds the properties of a transform.
type Listed interface {
	// Keyword returns the property that marks an object as this transform. It may be called on nil.
	Keyword() string
}
