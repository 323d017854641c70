// Package vocabulary gathers what spec must be told of the language.
package vocabulary

import (
	"github.com/prism/prism/compile"
	"github.com/prism/prism/internal/lang"
)

// All returns Prism's vocabulary, which must not be changed.
func All() *lang.Vocabulary { return compile.Vocabulary() }
