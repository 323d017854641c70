package paimon

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// cursor steps through a sorted run, and holds one batch of it.
type cursor struct {
	next func() (*source.Batch, bool)
	err  error // that ended the run
	run  int   // breaks ties, so that the result does not depend on the heap's shape

	batch *source.Batch
	row   int
	// order is the row's key, sequence fields and sequence number, in exact form.
	order []table.Value
}

// merger merges the sorted runs of one section.
type merger struct {
	*scan
	// inputs are what is read from each file. The ints are positions in it.
	inputs   []column
	orderAt  []int
	kindAt   int
	valueAt  []int // of each column requested
	keyWidth int
	rows     int64 // in the files

	heap []*cursor // the row to take next is that of the first
}

// input returns the position of a column, which it adds if it is not yet read.
func (m *merger) input(c column) int {
	c.exact = c.exact && !c.Type.oneForm()
	if at := slices.Index(m.inputs, c); at >= 0 {
		return at
	}
	m.inputs = append(m.inputs, c)
	return len(m.inputs) - 1
}

func (s *scan) newMerger() *merger {
	m := &merger{scan: s, keyWidth: len(s.schema.key)}
	for _, f := range slices.Concat(s.schema.key, s.rules.sequence) {
		m.orderAt = append(m.orderAt, m.input(column{field: f, exact: true}))
	}
	m.orderAt = append(m.orderAt, m.input(systemColumn("_SEQUENCE_NUMBER")))
	m.kindAt = m.input(systemColumn("_VALUE_KIND"))
	for _, c := range s.columns {
		fold := s.rules.folds[c.ID]
		c.exact = fold != nil && fold.exact
		m.valueAt = append(m.valueAt, m.input(c))
	}
	return m
}

// onKeys weakens a predicate to what it says of the key, which every version of a row shares.
func (s *scan) onKeys(p source.Predicate) source.Predicate {
	if p.Op != source.And && p.Op != source.Or {
		if slices.Contains(s.schema.key, s.schema.named(p.Column)) {
			return p
		}
		return source.Predicate{}
	}
	weaker := source.Predicate{Op: p.Op}
	for _, arg := range p.Args {
		weaker.Args = append(weaker.Args, s.onKeys(arg))
	}
	return weaker
}

// merge emits one row a key, in order of key.
func (s *scan) merge(ctx context.Context, runs [][]*dataFile, emit func(*source.Batch) error) error {
	m := s.newMerger()
	// Many runs share the rows of a few batches.
	const fewestRows, batchesHeld = 256, 8
	rows := min(max(batchesHeld*source.DefaultBatchRows/len(runs), fewestRows), source.DefaultBatchRows)
	if err := s.Limits.Check(limits.Memory, m.footprint(runs, rows), "", "merging the overlapping files of a bucket of "+s.info.Name); err != nil {
		return err
	}
	where := s.onKeys(s.where)
	for i, run := range runs {
		for _, f := range run {
			m.rows += f.rows
		}
		c := &cursor{run: i, order: make([]table.Value, len(m.orderAt))}
		next, stop := iter.Pull(func(yield func(*source.Batch) bool) {
			for j := 0; j < len(run) && c.err == nil; j++ {
				r := request{file: run[j], columns: m.inputs, dropRetractions: s.rules.ignoreDelete, batchRows: rows}
				c.err = s.read(ctx, r, where, func(b *source.Batch) error {
					if !yield(b) {
						return context.Canceled
					}
					return nil
				})
			}
		})
		defer stop()
		if c.next = next; m.advance(c) {
			m.heap = append(m.heap, c)
		} else if c.err != nil {
			return c.err
		}
	}
	slices.SortFunc(m.heap, m.compare)
	return m.drain(emit)
}

// footprint estimates the bytes that the open files hold: a batch, a page and a dictionary for each column.
func (m *merger) footprint(runs [][]*dataFile, rows int) (total float64) {
	const perValue, perColumn, expansion = 16, 2 << 20, 8
	for _, run := range runs {
		largest := slices.MaxFunc(run, func(a, b *dataFile) int { return cmp.Compare(a.size, b.size) })
		total += min(float64(largest.size)*expansion, float64(len(m.inputs)*(perColumn+perValue*rows)))
	}
	return total
}

// advance moves a cursor to its next row, and reports whether there is one.
func (m *merger) advance(c *cursor) bool {
	if c.row++; c.batch == nil || c.row == c.batch.Rows {
		var ok bool
		if c.batch, ok = c.next(); !ok {
			return false
		}
		c.row = 0
	}
	for i, at := range m.orderAt {
		c.order[i] = c.batch.Columns[at].ValueAt(c.row)
	}
	return true
}

// compare orders rows by key, and the versions of one key from the oldest. A null sequence field is oldest in either direction.
func (m *merger) compare(a, b *cursor) int {
	for i := range a.order {
		if c := compare(a.order[i], b.order[i]); c != 0 {
			if m.rules.descending && i >= m.keyWidth && i < len(a.order)-1 && !a.order[i].IsNull() && !b.order[i].IsNull() {
				return -c
			}
			return c
		}
	}
	return a.run - b.run
}

// pop moves past the first row of the heap.
func (m *merger) pop() error {
	if top := m.heap[0]; !m.advance(top) {
		if top.err != nil {
			return top.err
		}
		last := len(m.heap) - 1
		m.heap[0], m.heap = m.heap[last], m.heap[:last]
	}
	for h, i := m.heap, 0; ; {
		child := 2*i + 1
		if child+1 < len(h) && m.compare(h[child+1], h[child]) < 0 {
			child++
		}
		if child >= len(h) || m.compare(h[i], h[child]) < 0 {
			return nil
		}
		h[i], h[child], i = h[child], h[i], child
	}
}

func (m *merger) drain(emit func(*source.Batch) error) error {
	key := make([]table.Value, m.keyWidth)
	row, out := m.newVersions(), m.newOutput(emit)
	for len(m.heap) > 0 {
		copy(key, m.heap[0].order)
		row.count = 0
		for order := 0; order == 0; {
			if err := row.add(m.heap[0]); err != nil {
				return err
			}
			if err := m.pop(); err != nil {
				return err
			}
			if len(m.heap) == 0 {
				break
			}
			if order = compareRows(key, m.heap[0].order); order > 0 {
				return m.Damaged(m.heap[0].batch.File, "data file", errors.New("its rows are not in order of primary key"))
			}
		}
		if values, ok := row.result(); ok {
			if err := out.add(values); err != nil {
				return err
			}
		}
	}
	return out.flush()
}
