// Package sourcetest prints what a source holds, for the tests of formats and stores.
package sourcetest

import (
	"context"
	"errors"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// ReadAll reads a source as a plan does: it lets the source guess, and starts again if a guess was wrong.
func ReadAll(ctx context.Context, s source.Source, lim limits.Limits) (*table.Table, diag.List, error) {
	read := source.NewRead(guessing{s}).Workers(1).Within(lim)
	t, warnings, err := read.Table(ctx)
	if errors.Is(err, source.ErrRestart) {
		return read.Table(ctx)
	}
	return t, warnings, err
}

type guessing struct{ source.Source }

func (g guessing) Scan(ctx context.Context, req source.Request) (*source.Scan, error) {
	req.Exact = false
	return g.Source.Scan(ctx, req)
}

// Print reads and closes a source, unless opening it gave an error. It returns
// the fields and the rows, a line each with | between cells, and the text of
// the warnings or the error.
func Print(s source.Source, err error) (rows, messages string) {
	if err != nil {
		return "", err.Error()
	}
	defer func() { _ = s.Close() }()
	t, warnings, err := ReadAll(context.Background(), s, limits.Limits{})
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
