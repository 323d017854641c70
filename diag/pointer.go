package diag

import (
	"strconv"
	"strings"
)

// Pointer is a JSON pointer (RFC 6901) into a spec as its author wrote it.
// The empty pointer is the whole spec.
type Pointer string

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Key returns the pointer to a property of the object at p.
func (p Pointer) Key(name string) Pointer {
	if strings.ContainsAny(name, "~/") {
		name = pointerEscaper.Replace(name)
	}
	return p + "/" + Pointer(name)
}

// Index returns the pointer to an element of the array at p.
func (p Pointer) Index(i int) Pointer {
	return p + "/" + Pointer(strconv.Itoa(i))
}

// Parent returns the pointer to the value that holds p. The root is its own parent.
func (p Pointer) Parent() Pointer {
	return p[:max(0, strings.LastIndexByte(string(p), '/'))]
}
