package catalog

import (
	"context"
	"math"
	"sync"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/sketch"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// estimator holds the statistics that a reader has fetched.
type estimator struct {
	once     sync.Once
	sketches map[string]*sketch.Column
	covered  int64 // the rows of the files that they come from
	groups   map[string][]sketch.Group
}

var _ extra.Estimator = (*reader)(nil)

// fetch reads the sketches of a few files, spread through the table, since a guess must cost less than a scan.
func (r *reader) fetch(ctx context.Context) {
	const most = 32
	r.once.Do(func() {
		var all, picked []*stored.File
		for _, f := range r.Files() {
			if f.Sketches != "" {
				all = append(all, f)
			}
		}
		for i := range min(len(all), most) {
			picked = append(picked, all[i*len(all)/min(len(all), most)])
			r.covered += picked[i].Rows
		}
		r.sketches, _, _ = r.c.mergedSketches(ctx, r.snapshot, picked) // without them the guess is rougher
		r.groups = r.c.rowGroups(ctx, r.snapshot)
	})
}

func (r *reader) rows() (rows int64) {
	for _, f := range r.Files() {
		rows += r.liveRows(f)
	}
	return rows
}

func (r *reader) EstimateRows(ctx context.Context, where source.Predicate) int64 {
	if where.IsTrue() {
		return r.rows()
	}
	r.fetch(ctx)
	var unpruned int64
	for p, f := range r.Files() {
		if !r.mayMatch(where, p, f) {
			continue
		}
		rows := f.Rows
		for _, g := range r.groups[f.Path] {
			if !where.MayMatch(func(name string) (b source.Bounds) {
				if c, known := r.column(name), g.Columns[name]; known.Bounded && !columnar.IsBare(c) {
					b = source.Bounds{Min: columnar.Value(c, known.Min), Max: columnar.Value(c, known.Max), NoNull: known.Nulls == 0, NoNaN: true}
				}
				return b
			}) {
				rows -= g.Rows
			}
		}
		unpruned += max(0, min(rows, r.liveRows(f)))
	}
	return min(unpruned, int64(math.Round(float64(r.rows())*r.share(where))))
}

// share guesses the part of all rows that passes, taking columns to be independent.
func (r *reader) share(p source.Predicate) float64 {
	if name := soleColumn(p); name != "" {
		return r.columnShare(name, p)
	}
	if p.Op == source.Or {
		none := 1.0
		for _, arg := range p.Args {
			none = float64(none * (1 - r.share(arg)))
		}
		return 1 - none
	}
	share, together := 1.0, map[string][]source.Predicate{}
	for _, arg := range p.Args {
		if name := soleColumn(arg); name != "" {
			together[name] = append(together[name], arg)
		} else {
			share *= r.share(arg)
		}
	}
	for _, f := range r.schema {
		if args := together[f.Name]; args != nil {
			share *= r.columnShare(f.Name, source.Predicate{Args: args})
		}
	}
	return share
}

// soleColumn returns the one column that a predicate tests, or "".
func soleColumn(p source.Predicate) string {
	name := p.Column
	for i, arg := range p.Args {
		if i == 0 {
			name = soleColumn(arg)
		} else if soleColumn(arg) != name {
			return ""
		}
	}
	return name
}

func (r *reader) columnShare(name string, p source.Predicate) float64 {
	s := r.sketches[name]
	if s == nil || len(s.Sample) == 0 || r.covered == 0 {
		return 1
	}
	passes := func(v table.Value) float64 {
		if p.MayMatch(func(string) source.Bounds { return source.Exactly(v) }) {
			return 1
		}
		return 0
	}
	passed, n := 0.0, float64(len(s.Sample))
	for _, cell := range s.Sample {
		passed += passes(columnar.Value(r.column(name), cell))
	}
	// What the sample misses is taken to be one value.
	values := min(float64(s.Seen)/float64(r.covered), 1)
	return float64(values*max(passed/n, 1/max(float64(s.Distinct()), n))) + float64((1-values)*passes(table.Null()))
}

func (r *reader) EstimateDistinct(ctx context.Context, column string) int64 {
	r.fetch(ctx)
	s := r.sketches[column]
	if s == nil {
		return -1
	}
	distinct, rows := s.Distinct(), r.rows()
	// Values that seldom repeat in some files will be new in the rest.
	if r.covered > 0 && distinct > r.covered/2 {
		distinct = int64(float64(distinct) * float64(rows) / float64(r.covered))
	}
	return min(distinct, rows)
}
