package dag

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/ticks"
)

// Bin adds the start and end of the bin that holds each row's value.
type Bin struct {
	In      Node
	At      diag.Pointer
	Field   Field
	As      [2]string // no end is written if As[1] is empty
	Options ticks.BinOptions

	// The bins cover the first of these that is set, or else the extent of Field in In.
	Like     *Bin        // the very bins of another node; Options is ignored
	Range    *[2]float64 // a literal extent
	RangeOf  *expr.Expr  // an expression that gives [lo, hi]; passed over if it gives anything else
	ExtentOf *Extent     // the extent of another node's rows

	// SpanOf is an expression that gives Options.Span, as a selection's width does. It may be nil.
	SpanOf *expr.Expr
}

// Describe implements [Node].
func (n *Bin) Describe(d *Description) {
	d.Step("Bin", n.At, n.In, n.Boundaries())
	d.Operand(n.Field)
	d.ends(n.As)
}

// Boundaries is the value that a Bin publishes: one row of start, stop and step.
type Boundaries Bin

// Boundaries returns the node that chooses the bins.
func (n *Bin) Boundaries() *Boundaries {
	for n.Like != nil {
		n = n.Like
	}
	return (*Boundaries)(n)
}

// Describe implements [Node].
func (n *Boundaries) Describe(d *Description) {
	switch {
	case n.Range != nil:
		d.Step("Boundaries", n.At)
		d.Pair("extent", n.Range)
	case n.ExtentOf != nil:
		d.Step("Boundaries", n.At, n.ExtentOf)
	default:
		d.Step("Boundaries", n.At, &Extent{In: n.In, At: n.At, Field: n.Field})
	}
	if n.RangeOf != nil {
		d.Word("extent:")
		d.program(n.RangeOf)
	}
	if n.SpanOf != nil {
		d.Word("span:")
		d.program(n.SpanOf)
	}
	o := n.Options
	d.Number("maxbins", o.MaxBins)
	d.Number("step", o.Step)
	d.Numbers("steps", o.Steps...)
	d.Number("minstep", o.MinStep)
	d.Numbers("divide", o.Divide...)
	d.Flag("undivided", o.Divide != nil && len(o.Divide) == 0)
	d.Number("base", o.Base)
	d.Number("span", o.Span)
	d.Flag("exact", o.Exact)
	if o.Anchor != nil {
		d.Numbers("anchor", *o.Anchor)
	}
	d.Closed = true
}
