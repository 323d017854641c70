package compile

import (
	"strings"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/transform"
)

var vocabulary = func() lang.Vocabulary {
	marks, parts := normal.Names(primitives)
	return lang.Vocabulary{Transforms: transform.Listed(), Marks: strings.Join(marks, " "), Parts: strings.Join(parts, " ")}
}()

// Vocabulary returns the transforms and marks that [Compile] knows, for package spec to read. It must not be changed.
func Vocabulary() *lang.Vocabulary { return &vocabulary }
