// Package vocabulary gathers what spec must be told of the language.
package vocabulary

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/transform"
)

var all = lang.Vocabulary{Transforms: transform.Listed()}

// All returns Prism's vocabulary, which must not be changed.
func All() *lang.Vocabulary { return &all }
