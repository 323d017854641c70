package plan

import (
	"errors"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/stat"
	"github.com/prism/prism/table"
)

// curves is the result of a transform that replaces each group with some points.
type curves struct {
	by      []Field
	keys    []table.Column
	members [][]int32 // the rows of each group of the input

	sources []int32 // for each point, a row of its group
	xs, ys  []float64
}

// curves describes a node that gives each group's keys, and then the named columns.
func (d *description) curves(by []Field, as ...string) {
	for _, f := range by {
		d.rewrites = append(d.rewrites, f.Column())
	}
	d.as(as...)
	d.closed = true
}

func (c *call) curvesOf(in *table.Table, by []Field) (*curves, error) {
	groups, keys, err := c.groups(in, by)
	return &curves{by: by, keys: keys, members: groups.Members(nil)}, err
}

// reserve checks that there is room for every group to have that many points.
func (s *curves) reserve(c *call, points float64) error {
	return c.reserve(float64(len(s.members))*points, len(s.keys)+4)
}

// add appends points to the group of those rows.
func (s *curves) add(rows []int32, points ...stat.Point) {
	for _, p := range points {
		s.sources, s.xs, s.ys = append(s.sources, rows[0]), append(s.xs, p.X), append(s.ys, p.Y)
	}
}

// keyColumns returns the keys of each point.
func (s *curves) keyColumns() frame {
	var f frame
	for i, key := range s.keys {
		f.set(s.by[i].Column(), table.Take(key, s.sources))
	}
	return f
}

func (s *curves) table(as [2]string) *table.Table {
	f := s.keyColumns()
	f.set(as[0], &table.FloatColumn{Values: s.xs})
	f.set(as[1], &table.FloatColumn{Values: s.ys})
	return f.table(len(s.sources))
}

// scatter is two fields as numbers.
type scatter struct{ xs, ys []float64 }

func (c *call) scatterOf(in *table.Table, x, y Field) (scatter, error) {
	xs, xErr := c.numbers(in, x)
	ys, yErr := c.numbers(in, y)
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
func (c *call) notFitted(format string, args ...any) diag.Diagnostic {
	return diag.Warnf(diag.PlanNotFitted, c.v.at, format, args...)
}
