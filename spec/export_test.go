package spec

import "github.com/prism/prism/internal/lang"

// Words is Prism's vocabulary. TestMain sets it, because tests inside the package cannot import compile.
var Words *lang.Vocabulary
