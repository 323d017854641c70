package prism

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Appended is what one commit added to a chart's data.
type Appended struct {
	Snapshot string
	// Rows have been through the top-level transforms, which see this commit alone. There may be none.
	Rows     *table.Table
	Warnings diag.List
}

// Follow calls each for every append to the Iceberg or Paimon table that is the chart's data.
// It returns when ctx ends, or each or a read fails, with that error.
func (c *Chart) Follow(ctx context.Context, from source.Follow, each func(Appended) error, opts ...Option) error {
	opts = append(slices.Clip(opts), option(func(s *settings) { s.rowsOnly = true }))
	var followed source.Versioned
	_, err := c.run(ctx, opts, func(j *job) (err error) {
		followed, err = j.openToFollow()
		return err
	})
	if followed == nil {
		return err
	}
	defer followed.Close() //nolint:errcheck // it was only read
	after := from.After
	if after == "" && !from.Earliest {
		after = followed.Snapshot()
	}
	for err == nil {
		var commits []source.Commit
		if commits, err = followed.Commits(ctx, after); err != nil {
			break
		}
		for _, commit := range commits {
			if after = commit.Snapshot; commit.Added == nil {
				continue
			}
			rows, warnings, err := c.Rows(ctx, append(slices.Clip(opts), option(func(s *settings) { s.added = commit.Added }))...)
			if err == nil {
				err = each(Appended{after, rows, warnings})
			}
			if err != nil {
				return cmp.Or(ctx.Err(), err)
			}
		}
		select {
		case <-time.After(cmp.Or(max(from.Poll, 0), time.Second)):
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

func (j *job) openToFollow() (source.Versioned, error) {
	at := diag.Pointer("/data")
	if n := dag.Origin(j.chart.Rows); n != nil && n.Table == nil && n.Inline == nil {
		s, err := j.open(j.ctx, n)
		if versioned, ok := s.(source.Versioned); ok && err == nil {
			return versioned, nil
		} else if err != nil {
			return nil, err
		}
		at, _ = n.At, s.Close()
	}
	return nil, diag.Errorf(diag.SourceFormat, at, "this data cannot be followed, because it keeps no history of appends").
		WithHint("follow an Iceberg or Paimon table")
}
