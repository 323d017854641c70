package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Density samples a Gaussian kernel density estimate of each group.
type Density struct {
	In                 Node
	At                 diag.Pointer
	Field              Field
	GroupBy            []Field
	Bandwidth          float64     // estimated if zero
	Extent             *[2]float64 // that of the data if nil
	Counts, Cumulative bool
	Shared             bool      // resolve: "shared"; every group is sampled at the same points
	Steps              int       // adaptive if zero
	MinSteps, MaxSteps int       // 25 and 200 if zero
	As                 [2]string // value and density
}

func (n *Density) describe(d *description) {
	d.step("Density", n.At, n.In)
	d.field(n.Field)
	d.fields("by:", n.GroupBy)
	d.number("bandwidth", n.Bandwidth)
	d.pair("extent", n.Extent)
	d.flag("counts", n.Counts)
	d.flag("cumulative", n.Cumulative)
	d.flag("shared", n.Shared)
	d.number("steps", float64(n.Steps))
	d.number("minsteps", float64(n.MinSteps))
	d.number("maxsteps", float64(n.MaxSteps))
	d.as(n.As[:]...)
	d.closed = true
}

func (n *Density) transform(c *call, _ *table.Table) (*table.Table, error) {
	return nil, c.unsupported()
}
