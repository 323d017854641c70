// Package codes explains each diagnostic code, for prism errors and for the manual.
package codes

import (
	_ "embed"
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism/diag"
)

//go:embed codes.yaml
var table []byte

// Entry explains one code. Its texts are Markdown.
type Entry struct {
	Code  diag.Code
	Means string
	// Spec is a chart that gets the diagnostic. Where none does on its own, Example says what would.
	Spec, Example string
	Fix           string
}

// All returns every entry, in the order of the codes.
func All() (entries []Entry, err error) {
	if err := yaml.Unmarshal(table, &entries); err != nil {
		return nil, fmt.Errorf("the table of codes: %w", err)
	}
	return entries, nil
}

// Text returns the meaning, the example and the fix, as paragraphs that read in a terminal and on a page.
func (e Entry) Text() string {
	example := "Example: " + e.Example
	if e.Spec != "" {
		example = "Example:\n\n    " + e.Spec
	}
	return fmt.Sprintf("%s\n\n%s\n\nFix: %s\n", e.Means, example, e.Fix)
}
