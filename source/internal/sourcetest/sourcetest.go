// Package sourcetest prints what a source holds, for the tests of formats and stores.
package sourcetest

import (
	"context"
	"strings"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Print reads and closes a source, unless opening it gave an error. It returns
// the fields and the rows, a line each with | between cells, and the text of
// the warnings or the error.
func Print(s source.Source, err error) (rows, messages string) {
	if err != nil {
		return "", err.Error()
	}
	defer func() { _ = s.Close() }()
	t, warnings, err := source.ReadAll(context.Background(), s, limits.Limits{})
	if err != nil {
		return "", err.Error()
	}
	var cells []string
	for _, f := range t.Schema() {
		if f.Name != table.Hidden {
			cells = append(cells, f.Name+":"+f.Kind.String())
		}
	}
	lines := []string{strings.Join(cells, "|")}
	for i := range t.Len() {
		for j := range cells {
			v := t.Columns()[j].ValueAt(i)
			if cells[j] = v.String(); v.IsNumber() {
				cells[j] = v.Spelled("").String()
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	if len(warnings) > 0 {
		messages = warnings.Error()
	}
	return strings.Join(lines, "\n"), messages
}

// Mentions reports whether the messages hold want, or are empty if want is.
func Mentions(messages, want string) bool {
	return strings.Contains(messages, want) && (want != "" || messages == "")
}
