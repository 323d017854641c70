package plan

import (
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/table"
)

// operator is how a node runs. Exactly one of its fields is set, or none for a source.
type operator struct {
	transformer transformer
	mapper      mapper
	reducer     reducer
}

// operatorOf pairs a node, which is plain data, with the code that runs it.
func operatorOf(n dag.Node) operator {
	switch n := n.(type) {
	case *dag.Aggregate:
		return operator{reducer: aggregateOp{n}}
	case *dag.Bin:
		return operator{mapper: binOp{n}}
	case *dag.Boundaries:
		return operator{transformer: boundariesOp{n}}
	case *dag.Calculate:
		return operator{mapper: calculateOp{n}}
	case *dag.Encode:
		return operator{transformer: encodeOp{n}}
	case *dag.Extent:
		return operator{reducer: extentOp{n}}
	case *dag.Filter:
		return operator{mapper: filterOp{n}}
	case *dag.Fold:
		return operator{mapper: foldOp{n}}
	case *dag.Impute:
		return operator{transformer: imputeOp{n}}
	case *dag.Join:
		return operator{mapper: joinOp{n}}
	case *dag.JoinAggregate:
		return operator{mapper: joinAggregateOp{n}}
	case *dag.Pivot:
		return operator{reducer: pivotOp{n}}
	case *dag.Resolve:
		return operator{mapper: resolveOp{n}}
	case *dag.Sequence:
		return operator{transformer: sequenceOp{n}}
	case *dag.Sort:
		return operator{transformer: sortOp{n}}
	case *dag.Stack:
		return operator{transformer: stackOp{n}}
	case *dag.TimeUnit:
		return operator{mapper: timeUnitOp{n}}
	case *dag.Window:
		return operator{transformer: windowOp{n}}
	case dag.Transformer:
		return operator{transformer: ownOp{n}}
	}
	return operator{}
}

// ownOp is a node that runs itself.
type ownOp struct{ dag.Transformer }

func (n ownOp) transform(c *call, in *table.Table) (*table.Table, error) { return n.Transform(c, in) }

// transformer takes a whole table and returns one, on the terms of a [dag.Transformer].
// Its input is nil if the node has none.
type transformer interface {
	transform(c *call, in *table.Table) (*table.Table, error)
}

// mapper works on each row alone. Start fetches what it needs of other nodes,
// and returns a function that makes one kernel a goroutine.
type mapper interface {
	start(c *call) (func() kernel, error)
}

// kernel maps one batch. Its result may share buffers with its input and with its next result.
type kernel func(in *table.Table) (*table.Table, error)

// reducer folds rows into a smaller table, one partial a split.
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
