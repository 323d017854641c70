package plan

import (
	"cmp"
	"errors"
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/stat"
	"github.com/prism/prism/table"
)

// Density samples a Gaussian kernel density estimate of each group.
type Density struct {
	In                 Node
	At                 diag.Pointer
	Field              Field
	GroupBy            []Field
	Panels             []Field     // some of GroupBy; a group is only Shared with those that have the same of these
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
	d.operand(n.Field)
	d.fields("by:", n.GroupBy)
	d.fields("panels:", n.Panels)
	d.number("bandwidth", n.Bandwidth)
	d.pair("extent", n.Extent)
	d.flag("counts", n.Counts)
	d.flag("cumulative", n.Cumulative)
	d.flag("shared", n.Shared)
	d.number("steps", float64(n.Steps))
	d.number("minsteps", float64(n.MinSteps))
	d.number("maxsteps", float64(n.MaxSteps))
	d.curves(n.GroupBy, n.As[:]...)
}

func (n *Density) transform(c *call, in *table.Table) (*table.Table, error) {
	col, colErr := c.column(in, n.Field)
	out, groupErr := c.curvesOf(in, n.GroupBy)
	panels, _, panelErr := c.groups(in, n.Panels)
	if err := errors.Join(colErr, groupErr, panelErr); err != nil {
		return nil, err
	}
	least, most := n.steps()
	switch {
	case n.Bandwidth < 0:
		return nil, c.errorf("a density's bandwidth cannot be negative").WithHint("leave it out to have it estimated from the data")
	case least < 0 || most < 0:
		return nil, c.errorf("a density cannot have a negative number of steps").WithHint("leave it out for at most %d", stat.MaxSteps)
	}
	if err := out.reserve(c, float64(max(least, most))+1); err != nil {
		return nil, err
	}
	xs := numeric.Floats(col, c.x.opts.Zone)
	var sample []float64
	shared := make([]*[2]float64, panels.Len())
	if n.Extent == nil && n.Shared {
		for id, rows := range panels.Members(nil) {
			sample = presentNumbers(sample[:0], xs, rows)
			shared[id] = new(stat.Extent(sample))
		}
	}
	for _, rows := range out.members {
		sample = presentNumbers(sample[:0], xs, rows)
		own, bandwidth := stat.Extent(sample), n.Bandwidth
		if bandwidth == 0 {
			bandwidth = stat.Bandwidth(sample, len(rows))
		}
		sample = n.appendAbsent(c, sample, col, xs, rows)
		points, err := stat.Curve(c.ctx, n.function(sample, bandwidth), *cmp.Or(n.Extent, shared[panels.IDs[rows[0]]], &own), least, most)
		if err != nil {
			return nil, err
		}
		out.add(rows, points...)
	}
	return out.table(n.As), nil
}

// steps returns the fewest and the most. Curves that share their points cannot adapt them.
func (n *Density) steps() (least, most int) {
	most = cmp.Or(n.Steps, n.MaxSteps, stat.MaxSteps)
	if n.Shared {
		return most, most
	}
	return cmp.Or(n.Steps, n.MinSteps, stat.MinSteps), most
}

// appendAbsent adds the rows that have no number. As in Vega, a null is a
// kernel at zero, and anything else makes the whole curve NaN.
func (n *Density) appendAbsent(c *call, sample []float64, col table.Column, xs []float64, rows []int32) []float64 {
	for _, row := range rows {
		if !math.IsNaN(xs[row]) {
			continue
		}
		if v := col.ValueAt(int(row)); numeric.Missing(v) && !v.IsUndefined() {
			sample = append(sample, 0)
			continue
		}
		c.warn(c.notFitted("some rows have no number in %q, so their group has no density", n.Field.Column()).
			WithHint(`put a filter before it: {"filter": {"field": %q, "valid": true}}`, n.Field.Name))
		return append(sample[:0], math.NaN())
	}
	return sample
}

func (n *Density) function(sample []float64, bandwidth float64) func(float64) float64 {
	kernels := stat.NewKernels(sample, bandwidth)
	f := kernels.Density
	if n.Cumulative {
		f = kernels.Cumulative
	}
	if !n.Counts {
		return f
	}
	return func(x float64) float64 { return f(x) * float64(len(sample)) }
}
