package plan

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/fieldpath"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// boundedExtent finds the extent behind a bin without reading every row group.
// It reads a few, spread through the source, and then asks only for values
// outside what those hold, which statistics rule out for most of the others.
// The result comes from rows and never from the statistics, which may be loose.
//
// It returns nil where it does not apply or does not succeed: a full scan then gives the result or the error.
func (x *Executor) boundedExtent(ctx context.Context, origin, v *vertex) *result {
	n, ok := v.node.(*dag.Extent)
	feedsBin := slices.ContainsFunc(v.out, func(u *vertex) bool { _, ok := u.node.(*dag.Boundaries); return ok })
	if !ok || !feedsBin || !x.uses(pruneExtents) || origin.feed == nil || origin.held || v.thinned {
		return nil
	}
	s, opened := origin.feed.opened.Peek()
	whole, planned := origin.feed.planned.Peek()
	const fewestSplits = 16
	if !opened || !planned || whole.Stats.RowGroups == 0 || len(whole.Splits) < fewestSplits || !isStoredNumber(n.Field, s.Schema(), origin, v) {
		return nil
	}
	defer x.since(v, x.now())
	column := []string{n.Field.Name}
	req := source.Request{Columns: column, ValuesOnly: column}
	all, err := s.Scan(ctx, req)
	if err != nil || len(all.Splits) < fewestSplits {
		return nil
	}
	sample := make([]source.Split, int(math.Sqrt(float64(len(all.Splits)))))
	for i := range sample {
		sample[i] = all.Splits[i*(len(all.Splits)-1)/(len(sample)-1)]
	}
	total := newSpan(&call{ctx: ctx, x: x, v: v}, n.Field)
	if total.read(sample) != nil || total.lo > total.hi {
		return nil
	}
	req.Where = source.Predicate{Op: source.Or, Args: []source.Predicate{
		{Op: source.Lt, Column: n.Field.Name, Values: []table.Value{table.Float(total.lo)}},
		{Op: source.Gt, Column: n.Field.Name, Values: []table.Value{table.Float(total.hi)}},
	}}
	rest, err := s.Scan(ctx, req)
	if err != nil || total.read(rest.Splits) != nil {
		return nil
	}
	origin.feed.countBytes(all.Stats.BytesRead.Load() + rest.Stats.BytesRead.Load())
	v.rows.Store(1)
	return total.result()
}

// isStoredNumber reports whether a field of the input of v is a column of numbers just as origin stores it.
func isStoredNumber(f dag.Field, schema table.Schema, origin, v *vertex) bool {
	i := schema.Index(f.Name)
	if i < 0 || !schema[i].Kind.IsNumber() || !fieldpath.IsPlain(f.Name) {
		return false
	}
	for u := v.parent(); u != origin; u = u.parent() {
		if alters(u, schema[i]) {
			return false
		}
	}
	return true
}

// read widens s to cover the one column of the splits.
func (s *span) read(splits []source.Split) error {
	parts := make([]*span, min(s.c.x.opts.Workers, len(splits)))
	errs := make([]error, len(parts))
	var next atomic.Int64
	var wg guard.Group
	for w := range parts {
		parts[w] = newSpan(s.c, s.field)
		wg.Go(func() {
			defer survive(s.c.v, &errs[w])
			for i := next.Add(1) - 1; i < int64(len(splits)) && errs[w] == nil; i = next.Add(1) - 1 {
				errs[w] = splits[i](s.c.ctx, func(b *source.Batch) error {
					parts[w].cover(b.Columns[0])
					return s.c.ctx.Err()
				})
			}
		})
	}
	wg.Wait()
	for _, part := range parts {
		s.lo, s.hi = min(s.lo, part.lo), max(s.hi, part.hi)
	}
	return errors.Join(errs...)
}
