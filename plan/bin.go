package plan

import (
	"math"
	"sync"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/table"
)

type boundariesOp struct{ *dag.Boundaries }

// transform is given the extent, unless that is literal.
func (n boundariesOp) transform(c *call, extent *table.Table) (*table.Table, error) {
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

type binOp struct{ *dag.Bin }

func (n binOp) start(c *call) (func() kernel, error) {
	value, err := c.side()
	if err != nil {
		return nil, err
	}
	bins := &binner{Bins: binsIn(value)}
	return func() kernel {
		var reader numeric.Reader
		var starts, ends []float64
		return func(in *table.Table) (*table.Table, error) {
			col, err := c.Column(in, n.Field)
			if err != nil {
				return nil, err
			}
			starts, ends = resize(starts, in.Len()), resize(ends, in.Len())
			bins.place(starts, ends, reader.Floats(col, c.x.opts.Zone))
			nulls := missingRows(col)
			return draft.Extend(in, n.As[:], &table.FloatColumn{Values: starts, Nulls: nulls}, &table.FloatColumn{Values: ends, Nulls: nulls}), nil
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
