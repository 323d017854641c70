package transform

import (
	"errors"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/draft"
	"github.com/prism/prism/internal/stat"
	"github.com/prism/prism/table"
)

// curves is the result of a transform that replaces each group with some points.
type curves struct {
	by      []dag.Field
	keys    []table.Column
	members [][]int32 // the rows of each group of the input

	sources []int32 // for each point, a row of its group
	xs, ys  []float64
}

// describeCurves describes a node that gives each group's keys, and then the named columns.
func describeCurves(d *dag.Description, by []dag.Field, as ...string) {
	for _, f := range by {
		d.Rewrites = append(d.Rewrites, f.Column())
	}
	d.As(as...)
	d.Closed = true
}

func curvesOf(c dag.Call, in *table.Table, by []dag.Field) (*curves, error) {
	groups, keys, err := c.Groups(in, by)
	return &curves{by: by, keys: keys, members: groups.Members(nil)}, err
}

// reserve checks that there is room for every group to have that many points.
func (s *curves) reserve(c dag.Call, points float64) error {
	return c.Reserve(float64(len(s.members))*points, len(s.keys)+4)
}

// add appends points to the group of those rows.
func (s *curves) add(rows []int32, points ...stat.Point) {
	for _, p := range points {
		s.sources, s.xs, s.ys = append(s.sources, rows[0]), append(s.xs, p.X), append(s.ys, p.Y)
	}
}

// keyColumns returns the keys of each point.
func (s *curves) keyColumns() draft.Table {
	var f draft.Table
	for i, key := range s.keys {
		f.Set(s.by[i].Column(), table.Take(key, s.sources))
	}
	return f
}

func (s *curves) table(as [2]string) *table.Table {
	f := s.keyColumns()
	f.Set(as[0], &table.FloatColumn{Values: s.xs})
	f.Set(as[1], &table.FloatColumn{Values: s.ys})
	return f.Finish(len(s.sources))
}

// scatter is two fields as numbers.
type scatter struct{ xs, ys []float64 }

func scatterOf(c dag.Call, in *table.Table, x, y dag.Field) (scatter, error) {
	xs, xErr := c.Numbers(in, x)
	ys, yErr := c.Numbers(in, y)
	return scatter{xs, ys}, errors.Join(xErr, yErr)
}

// points appends those of the rows that have both numbers.
func (s scatter) points(dst []stat.Point, rows []int32) []stat.Point {
	for _, row := range rows {
		if x, y := s.xs[row], s.ys[row]; x == x && y == y {
			dst = append(dst, stat.Point{X: x, Y: y})
		}
	}
	return dst
}

// presentNumbers appends those of the rows' numbers that are not NaN.
func presentNumbers(dst, xs []float64, rows []int32) []float64 {
	for _, row := range rows {
		if x := xs[row]; x == x {
			dst = append(dst, x)
		}
	}
	return dst
}

// notFitted returns the warning that a curve is missing or is not the one asked for.
func notFitted(format string, args ...any) diag.Diagnostic {
	return diag.Warnf(diag.PlanNotFitted, "", format, args...)
}
