package reduce

import (
	"slices"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/table"
)

// Loose holds rows that are to be folded into an aggregator one by one, for
// keys so many that grouping them beforehand would not shrink them. Most of
// that work is finding each row's group, which a Loose does as it is given the
// row, on its own goroutine. No measure may be one that reads whole rows.
type Loose struct {
	into     *Aggregator
	finder   group.Finder
	compared []table.Column
	batches  []looseBatch // those past the length keep their buffers for reuse
	all      []int32
}

type looseBatch struct {
	ids     []int32
	unknown []int32        // the rows whose groups were not found
	keys    []table.Column // of those rows
	putOff  bool           // the search is still to come, so every row is unknown
	inputs  []table.Column
}

// Loose returns an empty holder of rows for a.
func (a *Aggregator) Loose() *Loose { return &Loose{into: a} }

// Add keeps a batch of n rows. It may run while the aggregator is merging,
// and then leaves the search to Seal, so that its goroutine can read on.
func (l *Loose) Add(keys, inputs []table.Column, n int) {
	l.batches = slices.Grow(l.batches, 1)[:len(l.batches)+1]
	b := &l.batches[len(l.batches)-1]
	for len(l.all) < n {
		l.all = append(l.all, int32(len(l.all)))
	}
	b.ids, b.keys = slices.Grow(b.ids[:0], n)[:n], append(b.keys[:0], keys...)
	if b.putOff = !l.into.indexing.TryRLock(); b.putOff {
		b.unknown = append(b.unknown[:0], l.all[:n]...)
		b.keepUnknown()
	} else {
		l.findAndUnlock(b)
	}
	b.inputs = slices.Grow(b.inputs[:0], len(inputs))[:len(inputs)]
	for i, col := range inputs {
		b.inputs[i] = table.TakeInto(b.inputs[i], col, l.all[:n])
	}
}

// Seal makes the searches that Add put off. It may run while the aggregator is merging.
func (l *Loose) Seal() {
	for i := range l.batches {
		if b := &l.batches[i]; b.putOff {
			l.into.indexing.RLock()
			l.findAndUnlock(b)
		}
	}
}

// findAndUnlock looks for all of a batch's keys, and keeps those that are not found.
func (l *Loose) findAndUnlock(b *looseBatch) {
	defer l.into.indexing.RUnlock()
	l.compared = l.into.config.compared(l.compared[:0], b.keys)
	l.finder.Find(&l.into.index, b.ids, l.compared)
	b.unknown, b.putOff = b.unknown[:0], false
	for row, id := range b.ids {
		if id == group.Unknown {
			b.unknown = append(b.unknown, int32(row))
		}
	}
	b.keepUnknown()
}

// keepUnknown replaces the keys of all the rows with a copy of the unknown rows' keys.
func (b *looseBatch) keepUnknown() {
	for i, key := range b.keys {
		b.keys[i] = table.Take(key, b.unknown)
	}
}

// Merge folds the rows into the aggregator, after those that it has, and leaves l empty for reuse.
func (l *Loose) Merge() {
	l.Seal()
	l.placeUnknown()
	for _, b := range l.batches {
		l.into.accumulate(b.ids, b.inputs, nil)
	}
	l.batches = l.batches[:0]
}

// placeUnknown takes the index once for all the batches, since every other worker stops each time.
func (l *Loose) placeUnknown() {
	if !slices.ContainsFunc(l.batches, func(b looseBatch) bool { return len(b.unknown) > 0 }) {
		return
	}
	l.into.indexing.Lock()
	defer l.into.indexing.Unlock()
	for _, b := range l.batches {
		for i, id := range l.into.addGroups(b.keys, len(b.unknown), true) {
			b.ids[b.unknown[i]] = id
		}
		clear(b.keys)
	}
}

// Bytes estimates the memory that the rows hold.
func (l *Loose) Bytes() int64 {
	var n int
	for _, b := range l.batches {
		n += len(b.ids)*(4+8*len(b.inputs)) + len(b.unknown)*(4+16*len(b.keys))
	}
	return int64(n)
}
