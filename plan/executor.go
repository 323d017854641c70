package plan

import (
	"context"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

// Executor evaluates the nodes of one render, on demand and once each. It is safe for concurrent use.
//
// Errors are diagnostics, except that of a context that has ended.
type Executor struct{}

// NewExecutor plans the evaluation of the roots, and reads nothing. Only a
// root can be asked for afterwards. A [Bin] among them serves [Executor.Bins] and not [Executor.Table].
func NewExecutor(roots []Node, opts Options) *Executor { panic("pending") }

// Table returns the rows of a root.
func (x *Executor) Table(ctx context.Context, n Node) (*table.Table, error) { panic("pending") }

// Extent returns the least and greatest number of a root. Both are NaN if there is none, or if either is infinite.
func (x *Executor) Extent(ctx context.Context, n *Extent) (lo, hi float64, err error) {
	panic("pending")
}

// Bins returns the boundaries of a Bin, which is a root or leads to one.
func (x *Executor) Bins(ctx context.Context, n *Bin) (ticks.Bins, error) { panic("pending") }

// Warnings returns what the nodes evaluated so far have noticed.
func (x *Executor) Warnings() diag.List { panic("pending") }

// Explain lists the steps, each after its inputs. Those that have run have their figures.
func (x *Executor) Explain() Explanation { panic("pending") }

// Close closes the sources. The tables stay valid.
func (x *Executor) Close() error { panic("pending") }

// Cache keeps results between renders. It is safe for concurrent use.
type Cache struct{}

// NewCache returns a cache that holds at most about that many bytes.
func NewCache(bytes int64) *Cache { return nil }

type call struct{}

func (c *call) unsupported() error { return nil }
