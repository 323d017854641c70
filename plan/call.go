package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/order"
	"github.com/prism/prism/table"
)

// call is one run of one node. It is a [dag.Call], whose methods are explained there.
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

func (c *call) Context() context.Context { return c.ctx }

func (c *call) Zone() *calendar.Zone { return c.x.opts.Zone }

func (c *call) Seed() uint64 { return c.x.opts.Seed }

func (c *call) Needed(in *table.Table) *table.Table { return c.need.narrow(in) }

func (c *call) Warn(d diag.Diagnostic) {
	d.Pointer = cmp.Or(d.Pointer, c.v.At)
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

func (c *call) Errorf(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.PlanBadTransform, c.v.At, format, args...)
}

// side returns the table of the node's second input.
func (c *call) side() (*table.Table, error) {
	r, err := c.x.evaluate(c.ctx, c.v.in[1])
	if err != nil {
		return nil, err
	}
	return r.table, nil
}

func (c *call) Reserve(rows float64, columns int) error {
	what := "the rows of this " + strings.ToLower(c.v.Kind)
	if err := c.x.checkRows(rows, c.v.At, what); err != nil {
		return err
	}
	bytes := int64(rows) * 8 * int64(columns)
	if err := c.x.opts.Budget.Take(bytes, c.v.At, what); err != nil {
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
	err := c.x.opts.Budget.Take(bytes, c.v.At, what)
	if err == nil {
		c.taken.Add(bytes)
	}
	return err
}

func (c *call) Columns(in *table.Table, fields []dag.Field) ([]table.Column, error) {
	cols := make([]table.Column, len(fields))
	var errs []error
	for i, f := range fields {
		var err error
		if cols[i], err = c.Column(in, f); err != nil {
			errs = append(errs, err)
		}
	}
	return cols, errors.Join(errs...)
}

func (c *call) Numbers(in *table.Table, f dag.Field) ([]float64, error) {
	col, err := c.Column(in, f)
	if err != nil {
		return nil, err
	}
	return numeric.Floats(col, c.x.opts.Zone), nil
}

func (c *call) Groups(in *table.Table, by []dag.Field) (group.Groups, []table.Column, error) {
	keys, err := c.Columns(in, by)
	if err != nil {
		return group.Groups{}, nil, err
	}
	return group.Rows(keys, in.Len()), keys, nil
}

// sortKeys binds the fields of an order, for [order.Rows].
func (c *call) sortKeys(in *table.Table, by []dag.SortKey) ([]order.Key, error) {
	keys := make([]order.Key, len(by))
	for i, k := range by {
		col, err := c.Column(in, k.Field)
		if err != nil {
			return nil, err
		}
		c.noteOrdered(k.Field, col)
		keys[i] = order.KeyOf(col, k.Descending)
	}
	return keys, c.ctx.Err()
}
