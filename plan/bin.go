package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/ticks"
)

// Bin adds the start and end of the bin that holds each row's value.
// [Executor.Bins] gives the boundaries.
type Bin struct {
	In      Node
	At      diag.Pointer
	Field   Field
	As      [2]string // no end is written if As[1] is empty
	Options ticks.BinOptions

	// The bins cover the first of these that is set, or else the extent of Field in In.
	Like     *Bin        // the very bins of another node; Options is ignored
	Range    *[2]float64 // a literal extent
	RangeOf  *Program    // an expression that gives [lo, hi]; passed over if it gives anything else
	ExtentOf *Extent     // the extent of another node's rows

	// SpanOf is an expression that gives Options.Span, as a selection's width does. It may be nil.
	SpanOf *Program
}

func (n *Bin) describe(d *description) {
	d.step("Bin", n.At, n.In, n.boundaries())
	d.field(n.Field)
	if n.As[1] == "" {
		d.as(n.As[0])
	} else {
		d.as(n.As[:]...)
	}
}

// boundaries is the value that a Bin publishes: one row of start, stop and step.
type boundaries Bin

func (n *Bin) boundaries() *boundaries {
	for n.Like != nil {
		n = n.Like
	}
	return (*boundaries)(n)
}

func (n *boundaries) describe(d *description) {
	switch {
	case n.Range != nil:
		d.step("Boundaries", n.At)
		d.pair("extent", n.Range)
	case n.ExtentOf != nil:
		d.step("Boundaries", n.At, n.ExtentOf)
	default:
		d.step("Boundaries", n.At, &Extent{In: n.In, At: n.At, Field: n.Field})
	}
	if n.RangeOf != nil {
		d.word("extent:")
		d.program(n.RangeOf)
	}
	if n.SpanOf != nil {
		d.word("span:")
		d.program(n.SpanOf)
	}
	o := n.Options
	d.number("maxbins", o.MaxBins)
	d.number("step", o.Step)
	d.numbers("steps", o.Steps...)
	d.number("minstep", o.MinStep)
	d.numbers("divide", o.Divide...)
	d.flag("undivided", o.Divide != nil && len(o.Divide) == 0)
	d.number("base", o.Base)
	d.number("span", o.Span)
	d.flag("exact", o.Exact)
	if o.Anchor != nil {
		d.numbers("anchor", *o.Anchor)
	}
	d.closed = true
}
