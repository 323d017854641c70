package plan

import (
	"math"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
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
	RangeOf  *expr.Expr  // an expression that gives [lo, hi]; passed over if it gives anything else
	ExtentOf *Extent     // the extent of another node's rows

	// SpanOf is an expression that gives Options.Span, as a selection's width does. It may be nil.
	SpanOf *expr.Expr
}

func (n *Bin) describe(d *description) {
	d.step("Bin", n.At, n.In, n.boundaries())
	d.operand(n.Field)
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

// transform is given the extent, unless that is literal.
func (n *boundaries) transform(c *call, extent *table.Table) (*table.Table, error) {
	var lo, hi float64
	if n.Range != nil {
		lo, hi = n.Range[0], n.Range[1]
	} else {
		lo, hi = numberIn(extent, 0), numberIn(extent, 1)
	}
	options, zone := n.Options, c.x.opts.Zone
	if n.RangeOf != nil && n.Range == nil {
		v, err := n.RangeOf.Eval(c.env())
		if err != nil {
			return nil, c.placed(err)
		}
		if a, b := numeric.Of(v.Index(0), zone), numeric.Of(v.Index(v.Len()-1), zone); a == a && b == b {
			lo, hi = min(a, b), max(a, b)
		}
	}
	if n.SpanOf != nil {
		v, err := n.SpanOf.Eval(c.env())
		if err != nil {
			return nil, c.placed(err)
		}
		if span := math.Abs(numeric.Of(v, zone)); span > 0 {
			options.Span = span
		}
	}
	bins, err := ticks.ChooseBins(lo, hi, options, c.x.opts.Limits, n.At)
	return oneRow([]string{"start", "stop", "step"}, bins.Start, bins.Stop, bins.Step), err
}

func binsIn(t *table.Table) ticks.Bins {
	return ticks.Bins{Start: numberIn(t, 0), Stop: numberIn(t, 1), Step: numberIn(t, 2)}
}

func (n *Bin) start(c *call) (func() kernel, error) {
	value, err := c.side()
	if err != nil {
		return nil, err
	}
	bins := &binner{Bins: binsIn(value)}
	return func() kernel {
		var reader numeric.Reader
		var starts, ends []float64
		return func(in *table.Table) (*table.Table, error) {
			col, err := c.column(in, n.Field)
			if err != nil {
				return nil, err
			}
			starts, ends = resize(starts, in.Len()), resize(ends, in.Len())
			bins.place(starts, ends, reader.Floats(col, c.x.opts.Zone))
			nulls := missingRows(col)
			return extend(in, n.As[:], &table.FloatColumn{Values: starts, Nulls: nulls}, &table.FloatColumn{Values: ends, Nulls: nulls}), nil
		}
	}, nil
}

// binner finds the bins of many numbers. It is safe for concurrent use.
type binner struct {
	ticks.Bins
	once  sync.Once
	edges [][2]float64 // the start and end of each bin
}

// place gives what Floor and Ceil would. For a long column it looks them up by the bin's number.
func (b *binner) place(starts, ends, xs []float64) {
	const longColumn = 256
	var edges [][2]float64
	if count := (b.Stop-b.Start)/b.Step + 1; len(xs) >= longColumn && count >= 1 && count <= float64(len(xs)) {
		b.once.Do(func() {
			for k := range int(count) {
				start := b.Start + float64(b.Step*float64(k))
				b.edges = append(b.edges, [2]float64{start, b.Ceil(start)})
			}
		})
		edges = b.edges
	}
	first, last, stop, step := b.Start, max(b.Start, b.Stop-b.Step), b.Stop, b.Step
	starts, ends = starts[:len(xs)], ends[:len(xs)]
	for i, x := range xs {
		if x >= first && x <= stop {
			if x > last {
				x = last
			}
			if k := uint(int(1e-14 + (x-first)/step)); k < uint(len(edges)) {
				starts[i], ends[i] = edges[k][0], edges[k][1]
				continue
			}
		}
		starts[i] = b.Floor(x)
		ends[i] = b.Ceil(starts[i])
	}
}

// missingRows marks the rows that are null, undefined or the empty string.
func missingRows(c table.Column) table.NullBitmap {
	if !numeric.Textual(c) {
		return table.Nulls(c)
	}
	var rows table.NullBitmap
	for i := range c.Len() {
		if numeric.Missing(c.ValueAt(i)) {
			rows.Set(i)
		}
	}
	return rows
}
