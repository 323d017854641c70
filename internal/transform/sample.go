package transform

import (
	"math/rand/v2"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/table"
)

// sampleTransform is a [Sample] as a spec writes it.
type sampleTransform struct {
	Size *lang.Prop[float64] `spec:"sample,required"`
}

func (*sampleTransform) Keyword() string { return "sample" }

func (t *sampleTransform) Node(s Settler) dag.Transformer {
	return &Sample{At: s.At(), Size: s.Count(t.Size)}
}

// Sample keeps at most Size rows, chosen by the chart's seed. They keep their order.
type Sample struct {
	In   dag.Node
	At   diag.Pointer
	Size int
}

// Describe implements [dag.Node].
func (n *Sample) Describe(d *dag.Description) {
	d.Step("Sample", n.At, n.In)
	d.Numbers("size", float64(n.Size))
	d.Seeded, d.Selective = true, true
}

// Transform is Knuth's selection sampling: every subset is as likely as any other.
func (n *Sample) Transform(c dag.Call, in *table.Table) (*table.Table, error) {
	switch {
	case n.Size < 0:
		return nil, c.Errorf("a sample cannot have %d rows", n.Size).WithHint("give the most rows to keep, such as 1000")
	case n.Size >= in.Len():
		return in, nil
	}
	random, rows := rand.NewPCG(c.Seed(), 0), make([]int32, 0, n.Size)
	for row := 0; len(rows) < n.Size; row++ {
		if left := uint64(in.Len() - row); random.Uint64()>>32*left>>32 < uint64(n.Size-len(rows)) {
			rows = append(rows, int32(row))
		}
	}
	return c.Needed(in).Take(rows), nil
}
