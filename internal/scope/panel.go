package scope

import (
	"context"
	"maps"
	"math"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/geo"
	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/plan"
	"github.com/prism/prism/table"
)

// Panel is the whole chart, or one cell of a facet, as seen from one view. It implements [view.Env].
type Panel struct {
	*cell
	ctx  context.Context //nolint:containedctx // it records which lazy values are being computed, to find cycles
	view *view.View
}

// cell holds what the views of one panel share.
type cell struct {
	*pass
	parent *cell
	depth  int
	facet  *view.Facet // the parent's facet that this is a cell of
	key    cellKey
	tag    string
	empty  bool

	values      memo[valueKey, table.Value]
	scales      memo[*view.Scale, mapping.Scale]
	projections memo[*view.Projection, *geo.Projection]
	rows        memo[dag.Node, *table.Table]
	partitions  memo[partitionKey, map[cellKey][]int32]
}

// memo computes one value for each key, once.
type memo[K comparable, V any] struct {
	mu    sync.Mutex
	cells map[K]*lazy.Cell[V]
}

// get returns the value for a key. Compute is given a copy of p to ask its own questions of.
func (m *memo[K, V]) get(p *Panel, key K, compute func(*Panel) (V, error)) (V, error) {
	m.mu.Lock()
	c := m.cells[key]
	if c == nil {
		if c = new(lazy.Cell[V]); m.cells == nil {
			m.cells = map[K]*lazy.Cell[V]{}
		}
		m.cells[key] = c
	}
	m.mu.Unlock()
	if v, ok := c.Peek(); ok {
		return v, nil
	}
	return c.Get(p.ctx, func(ctx context.Context) (V, error) { return compute(&Panel{p.cell, ctx, p.view}) })
}

// For returns the panel as a view sees it: width and height are that view's, if it has them.
func (p *Panel) For(v *view.View) *Panel { return &Panel{p.cell, p.ctx, v} }

// at returns the panel around p, or p itself, that lies inside that many facets.
func (p *Panel) at(depth int) *Panel {
	c := p.cell
	for c.depth > depth {
		c = c.parent
	}
	if c == p.cell {
		return p
	}
	return &Panel{c, p.ctx, p.view}
}

// Resized returns a new root in which the sizes have other values. A size that followed a scale's steps then sets its range.
// The sizes that p was given stay, unless they are among these.
func (p *Panel) Resized(sizes map[*view.Size]float64) *Panel {
	all := map[*view.Size]float64{}
	maps.Copy(all, p.resized)
	maps.Copy(all, sizes)
	return p.newPass(p.ctx, all, p.pass)
}

// Context returns the render's context.
func (p *Panel) Context() context.Context { return p.ctx }

// Zone returns the chart's time zone.
func (p *Panel) Zone() *calendar.Zone { return p.chart.Zone }

// Limits returns the render's limits.
func (p *Panel) Limits() limits.Limits { return p.opts.Limits }

// Executor returns the executor of the chart's plan.
func (p *Panel) Executor() *plan.Executor { return p.executor }

// Size returns a width or height in pixels, and 0 for nil.
func (p *Panel) Size(s *view.Size) float64 {
	if s == nil {
		return 0
	}
	if pixels, ok := p.resized[s]; ok {
		return pixels
	}
	if s.Steps == nil {
		return s.Pixels
	}
	ends := p.Scale(s.Steps).Range()
	if len(ends) < 2 {
		return 0
	}
	return math.Abs(ends[len(ends)-1].Float() - ends[0].Float())
}

// PlotSize returns the width and height of the view that the panel is seen from.
func (p *Panel) PlotSize() (width, height float64) {
	return p.Size(p.view.Width), p.Size(p.view.Height)
}

// Bins returns the boundaries that a node chose.
func (p *Panel) Bins(b *dag.Bin) ticks.Bins {
	bins, err := p.executor.Bins(p.ctx, b)
	if p.Fail(err, b.At) {
		return ticks.Bins{Start: 0, Stop: 1, Step: 1}
	}
	return bins
}

// AddMarks counts items of that many bytes each that are about to be made, and reports whether the limits allow them.
func (p *Panel) AddMarks(n, bytes int, at diag.Pointer) bool {
	total := p.marks.Add(int64(n))
	return p.Err() == nil && !p.Fail(p.ctx.Err(), "") && !p.Fail(p.opts.Limits.Check(limits.Marks, float64(total), at, "the marks"), at) &&
		p.Hold(int64(n)*int64(bytes), at, "these marks")
}

// Hold counts bytes that the scene is about to take, and reports whether the limit allows them.
func (p *Panel) Hold(size int64, at diag.Pointer, what string) bool {
	if p.failed.Load() || p.Fail(p.opts.Budget.Take(size, at, what), at) {
		return false
	}
	p.held.Add(size)
	return true
}
