package plan

import (
	"math/rand/v2"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Sample keeps at most Size rows, chosen by Options.Seed. They keep their order.
type Sample struct {
	In   Node
	At   diag.Pointer
	Size int
}

func (n *Sample) describe(d *description) {
	d.step("Sample", n.At, n.In)
	d.numbers("size", float64(n.Size))
	d.seeded, d.selective = true, true
}

// transform is Knuth's selection sampling: every subset is as likely as any other.
func (n *Sample) transform(c *call, in *table.Table) (*table.Table, error) {
	switch {
	case n.Size < 0:
		return nil, c.errorf("a sample cannot have %d rows", n.Size).WithHint("give the most rows to keep, such as 1000")
	case n.Size >= in.Len():
		return in, nil
	}
	random, rows := rand.NewPCG(c.x.opts.Seed, 0), make([]int32, 0, n.Size)
	for row := 0; len(rows) < n.Size; row++ {
		if left := uint64(in.Len() - row); random.Uint64()>>32*left>>32 < uint64(n.Size-len(rows)) {
			rows = append(rows, int32(row))
		}
	}
	return c.need.narrow(in).Take(rows), nil
}
