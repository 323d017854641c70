package schema_test

import (
	"fmt"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec/schema"
)

func ExampleValidate() {
	fmt.Println(schema.Validate("sales.yaml", []byte(`
mark: bar
encoding:
  y: {field: revenue, aggregte: sum}
`), limits.Default()))
	// Output:
	// sales.yaml:4:23: error[PRISM_SPEC_UNKNOWN_PROPERTY] /encoding/y/aggregte: unknown property "aggregte"
	//     did you mean "aggregate"?
}
