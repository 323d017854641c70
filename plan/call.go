package plan

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/table"
)

// transformer is a node that takes a whole table and returns one. Its input,
// which is nil if it has none, may lack columns that it did not describe as
// read. It must not change the input, and may share columns with it.
type transformer interface {
	transform(c *call, in *table.Table) (*table.Table, error)
}

// mapper is a node that works on each row alone. Start fetches what it needs
// of other nodes, and returns a function that makes one kernel a goroutine.
type mapper interface {
	start(c *call) (func() kernel, error)
}

// kernel maps one batch. Its result may share buffers with its input and with its next result.
type kernel func(in *table.Table) (*table.Table, error)

// reducer is a node that folds rows into a smaller table, one partial a split.
type reducer interface {
	partial(c *call) (partial, error)
}

// partial is the fold of some consecutive rows.
type partial interface {
	// fork returns an empty partial that will be merged into this one. It may be called at any time, from any goroutine.
	fork() partial
	// add folds in a batch, and keeps none of its buffers.
	add(in *table.Table) error
	// seal is called after the last batch of a split, before merge.
	seal()
	// merge folds in the partial of the next rows, and leaves that empty for reuse.
	merge(next partial) error
	finish() (*result, error)
}

var (
	_ mapper  = (*Resolve)(nil)
	_ mapper  = (*Filter)(nil)
	_ mapper  = (*Calculate)(nil)
	_ mapper  = (*Bin)(nil)
	_ mapper  = (*TimeUnit)(nil)
	_ mapper  = (*Join)(nil)
	_ reducer = (*Aggregate)(nil)
	_ reducer = (*Extent)(nil)
)

// call is one run of one node. Its methods are safe for concurrent use.
type call struct {
	ctx  context.Context // long loops check its Err
	x    *Executor
	v    *vertex
	need columnSet // the columns of the result that will be read

	whole   *table.Table  // its input, when that is in one piece
	batched bool          // the node sees its input in batches
	taken   *atomic.Int64 // the bytes that its pass gives back when it ends; nil unless batched
	atEnd   func()        // if not nil, runs when the last row has gone by

	translation *translation // set while the node is being translated for an engine, and not run

	mu       sync.Mutex
	warnings diag.List
	paths    []pathUse
	words    []word
}

// warn records a warning. Repeats are dropped.
func (c *call) warn(d diag.Diagnostic) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.warnings = addWarning(c.warnings, d)
}

func addWarning(list diag.List, d diag.Diagnostic) diag.List {
	if slices.ContainsFunc(list, func(e diag.Diagnostic) bool { return e.Pointer == d.Pointer && e.Message == d.Message }) {
		return list
	}
	return append(list, d)
}

// end publishes what a run that succeeded has noticed.
func (c *call) end() error {
	if c.atEnd != nil {
		c.atEnd()
	}
	c.reportWords()
	c.reportTextAsTimes()
	err := c.checkPaths()
	c.x.warn(c.v, c.warnings...)
	return err
}

// errorf returns an error about a setting of the node.
func (c *call) errorf(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.PlanBadTransform, c.v.at, format, args...)
}

// side returns the table of the node's second input.
func (c *call) side() (*table.Table, error) {
	r, err := c.x.evaluate(c.ctx, c.v.in[1])
	if err != nil {
		return nil, err
	}
	return r.table, nil
}

// reserve checks that a result of that size is within the limits. A node that
// makes more rows or columns than it was given calls it first.
func (c *call) reserve(rows float64, columns int) error {
	what := "the rows of this " + strings.ToLower(c.v.kind)
	if err := c.x.checkRows(rows, c.v.at, what); err != nil {
		return err
	}
	bytes := int64(rows) * 8 * int64(columns)
	if err := c.x.opts.Budget.Take(bytes, c.v.at, what); err != nil {
		return err
	}
	c.x.opts.Budget.Release(bytes)
	return nil
}

// take counts the memory of a partial, until its pass ends.
func (c *call) take(bytes int64, what string) error {
	if !c.batched {
		return nil
	}
	err := c.x.opts.Budget.Take(bytes, c.v.at, what)
	if err == nil {
		c.taken.Add(bytes)
	}
	return err
}

// columns binds several fields.
func (c *call) columns(in *table.Table, fields []Field) ([]table.Column, error) {
	cols := make([]table.Column, len(fields))
	var errs []error
	for i, f := range fields {
		var err error
		if cols[i], err = c.column(in, f); err != nil {
			errs = append(errs, err)
		}
	}
	return cols, errors.Join(errs...)
}

// numbers binds a field and converts it. What is missing or is not a number
// gives NaN, and times give milliseconds. The result must not be changed.
func (c *call) numbers(in *table.Table, f Field) ([]float64, error) {
	col, err := c.column(in, f)
	if err != nil {
		return nil, err
	}
	return numeric.Floats(col, c.x.opts.Zone), nil
}

// groups partitions the rows by the fields, whose columns it also returns.
func (c *call) groups(in *table.Table, by []Field) (group.Groups, []table.Column, error) {
	keys, err := c.columns(in, by)
	if err != nil {
		return group.Groups{}, nil, err
	}
	return group.Rows(keys, in.Len()), keys, nil
}

// sortKeys binds the fields of an order, for [order.Rows].
func (c *call) sortKeys(in *table.Table, by []SortKey) ([]order.Key, error) {
	keys := make([]order.Key, len(by))
	for i, k := range by {
		col, err := c.column(in, k.Field)
		if err != nil {
			return nil, err
		}
		c.noteOrdered(k.Field, col)
		keys[i] = order.KeyOf(col, k.Descending)
	}
	return keys, c.ctx.Err()
}
