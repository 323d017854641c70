package prism

import (
	"cmp"
	"context"
	"slices"
	"sync"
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

// Inputs are the files and tables that a render read, with their versions. The zero Inputs is ready for [Record].
type Inputs struct {
	mu   sync.Mutex
	read []input
}

type input struct {
	version string // empty if it could not be opened, or has none
	open    func(context.Context) (source.Source, error)
}

// Record notes in inputs each file and table that the render opens, or fails to.
func Record(inputs *Inputs) Option { return option(func(s *settings) { s.inputs = inputs }) }

func (in *Inputs) add(s source.Source, err error, open func(context.Context) (source.Source, error)) {
	read := input{open: open}
	if err == nil {
		read.version = s.Info().Version
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.read = append(in.read, read)
}

// Changed opens each input again, and reports whether a render now might differ. That includes
// an input with no version, such as a file written in the last seconds, and one that cannot be opened.
func (in *Inputs) Changed(ctx context.Context) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.ContainsFunc(in.read, func(read input) bool {
		if read.version == "" {
			return true
		}
		s, err := read.open(ctx)
		if err != nil {
			return true
		}
		defer s.Close() //nolint:errcheck // it was only read
		return s.Info().Version != read.version
	})
}
