// Package locate finds a value in the text that it was read from, so that a message can give its line.
package locate

import (
	"context"

	"github.com/prism/prism/table"
)

// Cell is a value as it was written, and its place.
type Cell struct {
	Text, File string
	Line       int // from 1
}

// Finder is a source whose rows have lines.
type Finder interface {
	// FindCell returns the first cell of a column that matches. It may read every row before that one.
	FindCell(ctx context.Context, column string, matches func(table.Value) bool) (Cell, bool)
}

// In searches a source, if it is a [Finder].
func In[Source any](ctx context.Context, s Source, column string, matches func(table.Value) bool) (Cell, bool) {
	if f, ok := any(s).(Finder); ok {
		return f.FindCell(ctx, column, matches)
	}
	return Cell{}, false
}
