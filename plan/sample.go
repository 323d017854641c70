package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Sample keeps at most Size rows, chosen by Options.Seed.
type Sample struct {
	In   Node
	At   diag.Pointer
	Size int
}

func (n *Sample) describe(d *description) {
	d.step("Sample", n.At, n.In)
	d.numbers("size", float64(n.Size))
	d.seeded = true
}

func (n *Sample) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
