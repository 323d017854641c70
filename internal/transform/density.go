package transform

import (
	"cmp"
	"errors"
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/numeric"
	"github.com/prism/prism/internal/stat"
	"github.com/prism/prism/table"
)

// densityTransform is a [Density] as a spec writes it.
type densityTransform struct {
	Field              *lang.Field   `spec:"density,required"`
	GroupBy            []*lang.Field `spec:"groupby"`
	Cumulative, Counts *lang.Prop[bool]
	Bandwidth, Steps   *lang.Prop[float64]
	MinSteps           *lang.Prop[float64]   `spec:"minsteps"`
	MaxSteps           *lang.Prop[float64]   `spec:"maxsteps"`
	Extent             *lang.Prop[[]float64] `len:"2 2"`
	Resolve            string                `enum:"resolve"`
	As                 []string              `len:"1 2"`
}

func (*densityTransform) Keyword() string { return "density" }

func (t *densityTransform) Node(s Settler) dag.Transformer {
	return &Density{
		At: s.At(), Field: s.Field(t.Field), GroupBy: s.GroupBy(t.GroupBy), Bandwidth: s.Number(t.Bandwidth), Extent: s.Ends(t.Extent),
		Counts: s.Flag(t.Counts), Cumulative: s.Flag(t.Cumulative), Shared: t.Resolve != "independent",
		Steps: s.Count(t.Steps), MinSteps: s.Count(t.MinSteps), MaxSteps: s.Count(t.MaxSteps), As: Names(t.As, "value", "density"),
	}
}

// Density samples a Gaussian kernel density estimate of each group.
type Density struct {
	In                 dag.Node
	At                 diag.Pointer
	Field              dag.Field
	GroupBy            []dag.Field
	Panels             []dag.Field // some of GroupBy; a group is only Shared with those that have the same of these
	Bandwidth          float64     // estimated if zero
	Extent             *[2]float64 // that of the data if nil
	Counts, Cumulative bool
	Shared             bool      // resolve: "shared"; every group is sampled at the same points
	Steps              int       // adaptive if zero
	MinSteps, MaxSteps int       // 25 and 200 if zero
	As                 [2]string // value and density
}

// Describe implements [dag.Node].
func (n *Density) Describe(d *dag.Description) {
	d.Step("Density", n.At, n.In)
	d.Operand(n.Field)
	d.Fields("by:", n.GroupBy)
	d.Fields("panels:", n.Panels)
	d.Number("bandwidth", n.Bandwidth)
	d.Pair("extent", n.Extent)
	d.Flag("counts", n.Counts)
	d.Flag("cumulative", n.Cumulative)
	d.Flag("shared", n.Shared)
	d.Number("steps", float64(n.Steps))
	d.Number("minsteps", float64(n.MinSteps))
	d.Number("maxsteps", float64(n.MaxSteps))
	describeCurves(d, n.GroupBy, n.As[:]...)
}

// Keys implements [dag.Ungrouped].
func (n *Density) Keys() *[]dag.Field { return &n.GroupBy }

// Confine implements [dag.Comparing].
func (n *Density) Confine(keys []dag.Field) { n.Panels = append(n.Panels, keys...) }

// Transform implements [dag.Transformer].
func (n *Density) Transform(c dag.Call, in *table.Table) (*table.Table, error) {
	col, colErr := c.Column(in, n.Field)
	out, groupErr := curvesOf(c, in, n.GroupBy)
	panels, _, panelErr := c.Groups(in, n.Panels)
	if err := errors.Join(colErr, groupErr, panelErr); err != nil {
		return nil, err
	}
	least, most := n.steps()
	switch {
	case n.Bandwidth < 0:
		return nil, c.Errorf("a density's bandwidth cannot be negative").WithHint("leave it out to have it estimated from the data")
	case least < 0 || most < 0:
		return nil, c.Errorf("a density cannot have a negative number of steps").WithHint("leave it out for at most %d", stat.MaxSteps)
	}
	if err := out.reserve(c, float64(max(least, most))+1); err != nil {
		return nil, err
	}
	xs := numeric.Floats(col, c.Zone())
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
		points, err := stat.Curve(c.Context(), n.function(sample, bandwidth), *cmp.Or(n.Extent, shared[panels.IDs[rows[0]]], &own), least, most)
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
func (n *Density) appendAbsent(c dag.Call, sample []float64, col table.Column, xs []float64, rows []int32) []float64 {
	for _, row := range rows {
		if !math.IsNaN(xs[row]) {
			continue
		}
		if v := col.ValueAt(int(row)); numeric.Missing(v) && !v.IsUndefined() {
			sample = append(sample, 0)
			continue
		}
		c.Warn(notFitted("some rows have no number in %q, so their group has no density", n.Field.Column()).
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
