package expr

import (
	"slices"

	"github.com/prism/prism/table"
)

// Batch is some rows, as columns. A *table.Table is one.
type Batch interface {
	Len() int
	Schema() table.Schema
	// Column returns nil if there is no such column.
	Column(name string) table.Column
}

const (
	// chunkRows bounds the length of a node's buffers, and maxKernelNodes how many nodes have them.
	chunkRows      = 1 << 16
	maxKernelNodes = 400
)

// Column evaluates the expression for each row. Position is that of the batch's first row, in any
// numbering that gives each row its own and does not depend on the workers; it seeds random().
//
// The result may share buffers with the batch and with the evaluator's next result: [table.Clone]
// makes it safe to keep. Its kind may differ from batch to batch. Missing fields are undefined, and
// it is for the caller to report them with [Expr.Check].
func (ev *Evaluator) Column(b Batch, position uint64) (table.Column, error) {
	var result table.Column
	var parts []table.Column
	for from := 0; from == 0 || from < b.Len() && !ev.stopped(); from += chunkRows {
		ev.bind(b, from, position)
		result = ev.vector(ev.root).expand(ev.rows)
		if b.Len() > chunkRows {
			parts = append(parts, table.Clone(result))
		}
	}
	if err := ev.finish(); err != nil {
		return nil, err
	}
	if parts != nil {
		result = table.Concat(parts...)
	}
	if c, ok := result.(*table.AnyColumn); ok && slices.ContainsFunc(c.Values, isColor) {
		builder := table.NewBuilder(table.KindNull, c.Len())
		for _, v := range c.Values {
			builder.Append(export(v))
		}
		result = builder.Column()
	}
	return result, nil
}

// Select returns the rows for which the expression is truthy, in order. The next call overwrites them.
// Position is as for [Evaluator.Column].
func (ev *Evaluator) Select(b Batch, position uint64) ([]int32, error) {
	rows := ev.selected[:0]
	for from := 0; from < b.Len() && !ev.stopped(); from += chunkRows {
		ev.bind(b, from, position)
		rows = appendTrue(rows, ev.truth(ev.root), int32(from))
	}
	ev.selected = rows
	if err := ev.finish(); err != nil {
		return nil, err
	}
	return rows, nil
}

// appendTrue writes every row and advances past the kept ones, which avoids a branch that cannot be predicted.
func appendTrue(rows []int32, keep []bool, first int32) []int32 {
	n := len(rows)
	rows = slices.Grow(rows, len(keep))[:n+len(keep)]
	for i, k := range keep {
		rows[n] = first + int32(i)
		step := 0
		if k {
			step = 1
		}
		n += step
	}
	return rows[:n]
}

// bind points each field at its column, cut to the chunk that starts at from.
func (ev *Evaluator) bind(b Batch, from int, position uint64) {
	ev.batch, ev.from, ev.rows = b, from, min(chunkRows, b.Len()-from)
	ev.position = position + uint64(from)
	for _, n := range ev.fields {
		c := b.Column(n.name)
		n.steps = nil
		if n.keys != nil {
			if root := b.Column(n.keys[0]); root != nil && (c == nil || root.Kind() == table.KindAny && nests(root, n.keys[1:])) {
				c, n.steps = root, n.keys[1:]
			}
		}
		if c != nil && ev.rows < b.Len() {
			c = table.Slice(c, from, from+ev.rows)
		}
		n.column = c
		n.spell = n.wantText && n.steps == nil && FromText(c)
	}
}

// nests reports whether any cell has something at the path.
func nests(c table.Column, path []string) bool {
	for i := range c.Len() {
		if !follow(c.ValueAt(i), path).IsUndefined() {
			return true
		}
	}
	return false
}

// FromText reports whether c is a column of numbers that were read from text.
func FromText(c table.Column) bool {
	switch c := c.(type) {
	case *table.IntColumn:
		return c.Blanks || c.Spellings != nil
	case *table.FloatColumn:
		return c.Blanks || c.Spellings != nil
	}
	return false
}
