package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Follow says where a [Stream] starts and how often it looks. With the zero Follow, a stream
// gives what is appended after the snapshot that its source has pinned, and looks every second.
type Follow struct {
	// Earliest starts with the oldest commit that the table still keeps.
	Earliest bool
	// After, if not empty, resumes after that snapshot, as [Stream.Snapshot] gave it.
	After string
	Poll  time.Duration
}

// Stream gives the rows that appends add to a table, commit by commit. It skips every other
// kind of commit, such as an overwrite, a delete or a compaction. It must be closed.
type Stream struct {
	ctx     context.Context
	cancel  context.CancelFunc
	table   Versioned
	read    Read // its limit is what is left
	schema  table.Schema
	poll    time.Duration
	looked  bool
	pending []Commit
	reader  *Reader // of pending[0]
	ahead   *table.Table
	done    atomic.Pointer[string]
}

// Follow starts a stream, which has the read's columns, filter and limit and lasts until ctx ends.
// The source must be [Versioned].
func (r Read) Follow(ctx context.Context, from Follow) (*Stream, error) {
	versioned, ok := r.source.(Versioned)
	if !ok {
		return nil, diag.Errorf(diag.SourceFormat, "", "%q cannot be followed, because it keeps no history of appends", r.source.Info().Name).
			WithHint("follow an Iceberg or Paimon table")
	}
	all := r.source.Schema()
	if r.columns == nil {
		r.columns = all.Names()
	}
	// A mistake in the read should not wait for the first commit.
	schema, _, err := Request{Columns: r.where.columns(r.columns[:len(r.columns):len(r.columns)])}.Bind(all)
	if err == nil {
		_, err = r.where.matcher(schema)
	}
	if err != nil {
		return nil, err
	}
	s := &Stream{table: versioned, read: r, schema: schema[:len(r.columns)], poll: cmp.Or(max(from.Poll, 0), time.Second)}
	s.ctx, s.cancel = context.WithCancel(ctx)
	if from.After == "" && !from.Earliest {
		from.After = versioned.Snapshot()
	}
	s.done.Store(&from.After)
	return s, nil
}

// Schema returns the selected fields.
func (s *Stream) Schema() table.Schema { return s.schema }

// Snapshot returns the id of the last snapshot all of whose rows Next has returned, or "" if there is none.
// Any goroutine may call it.
func (s *Stream) Snapshot() string { return *s.done.Load() }

// Next waits for more rows. It returns the context's error when that ends, and io.EOF at the limit.
// After a failure to look at the table it may be called again; after a failure to read a commit it fails again.
func (s *Stream) Next() (*table.Table, error) {
	for s.read.limit != 0 {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		if len(s.pending) == 0 {
			if err := s.look(); err != nil {
				return nil, err
			}
		} else if rows, err := s.advance(); rows != nil || err != nil {
			return rows, err
		}
	}
	return nil, io.EOF
}

func (s *Stream) look() (err error) {
	if s.looked {
		select {
		case <-time.After(s.poll):
		case <-s.ctx.Done():
			return s.ctx.Err()
		}
	}
	s.looked = true
	s.pending, err = s.table.Commits(s.ctx, s.Snapshot())
	return err
}

// advance returns the next rows of the first pending commit, if it has any. It reads one batch
// ahead, so that the commit counts as done as soon as its last rows are returned.
func (s *Stream) advance() (rows *table.Table, err error) {
	commit := s.pending[0]
	if commit.Added != nil {
		if s.reader == nil {
			read := s.read.Limit(-1)
			read.source = commit.Added
			if s.reader, err = read.Batches(s.ctx); err != nil {
				return nil, err
			}
			s.ahead, _ = s.reader.Next() // it repeats its error
		}
		next, err := s.reader.Next()
		if rows, s.ahead = s.ahead, next; rows == nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if rows != nil && s.read.limit > 0 {
			if left := s.read.limit; left < int64(rows.Len()) {
				s.read.limit = 0
				return rows.Slice(0, int(left)), nil
			}
			s.read.limit -= int64(rows.Len())
		}
		if !errors.Is(err, io.EOF) {
			return rows, nil
		}
	}
	s.reader, s.pending = nil, s.pending[1:]
	s.done.Store(&commit.Snapshot)
	return rows, nil
}

// Close ends the stream. To stop one from another goroutine, end its context.
func (s *Stream) Close() error {
	if s.cancel(); s.reader != nil {
		return s.reader.Close()
	}
	return nil
}
