package spec_test

import (
	"fmt"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
)

func ExampleParse() {
	doc, warnings := spec.Parse("sales.yaml", []byte(`
mark: bar
encoding:
  y: {field: revenue, aggregte: sum}
`), limits.Default())
	fmt.Println(doc.View.Mark.Type, doc.View.Encoding.Get(spec.Y).Field)
	fmt.Println(warnings)
	// Output:
	// bar revenue
	// sales.yaml:4:23: warning[PRISM_SPEC_UNKNOWN_PROPERTY] /encoding/y/aggregte: unknown property "aggregte"
	//     did you mean "aggregate"?
}
