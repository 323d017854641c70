// Package reduce computes Vega's aggregate operations over groups of rows.
//
// Batches of key and input columns go into an [Aggregator], and one column a
// key and a measure comes out, with groups in the order first seen.
// Aggregators over consecutive runs of rows merge. Rounding depends on where
// the runs were cut and on the order of merging, and on nothing else.
//
// Null and the empty string are missing, NaN is neither missing nor valid, and
// a statistic of no valid values is undefined.
package reduce

import (
	"context"
	"strings"
	"sync"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/table"
)

// Measure is one operation on one input.
type Measure struct {
	Op    string  // one for which [Known] holds
	Input int     // a place in the inputs of [Aggregator.Add]; ignored by "count"
	Param float64 // the rate of "exponential" and "exponentialb"
}

// Config says what an Aggregator computes.
type Config struct {
	Measures []Measure
	// Derived marks the keys that other keys determine, which are kept but not compared. It may be nil.
	Derived []bool
	Zone    *calendar.Zone // in which calendar days become numbers
	Seed    uint64         // of the resampling behind "ci0" and "ci1"
	Workers int            // the most goroutines that Finish may use
}

// compared appends the keys that are not derived.
func (c *Config) compared(dst, keys []table.Column) []table.Column {
	for i, key := range keys {
		if c.Derived == nil || !c.Derived[i] {
			dst = append(dst, key)
		}
	}
	return dst
}

// Aggregator holds the groups of the rows that it has been given. It is for one
// goroutine at a time, but for [Loose.Add] and [Loose.Seal].
type Aggregator struct {
	config   Config
	index    group.Index
	indexing sync.RWMutex     // held to read index from a Loose, and to add to it in a merge
	keys     [][]table.Column // for each key, its value in each group, in pieces
	keyBytes int64
	compared []table.Column

	inputs  []input
	states  []boundState
	stateOf []int // for each measure
}

// boundState is a state with the input that feeds it. Measures share one where they can.
type boundState struct {
	state
	family family
	input  int
}

// New returns an aggregator with no rows.
func New(config Config) *Aggregator {
	a := &Aggregator{config: config, stateOf: make([]int, len(config.Measures))}
	inputs, known := 1, listed.Index[boundState]{}
	for i, m := range config.Measures {
		f := familyOf(m.Op)
		if f == counts {
			m.Input = 0
		}
		inputs = max(inputs, m.Input+1)
		a.stateOf[i] = listed.Find(&known, a.states, func(s boundState) boundState { s.state = nil; return s }, boundState{nil, f, m.Input})
		if a.stateOf[i] < 0 {
			a.stateOf[i] = len(a.states)
			a.states = append(a.states, boundState{f.newState(), f, m.Input})
		}
	}
	a.inputs = make([]input, inputs)
	return a
}

// Add folds in a batch, and keeps none of its buffers. The keys and inputs are
// as long as rows, whose columns only "argmin", "argmax" and "values" read.
// It returns the group of each row, which is valid until the next call.
func (a *Aggregator) Add(keys, inputs []table.Column, rows *table.Table) []int32 {
	ids := a.AddGroups(keys, rows.Len())
	a.accumulate(ids, inputs, rows)
	return ids
}

func (a *Aggregator) accumulate(ids []int32, inputs []table.Column, rows *table.Table) {
	if len(ids) == 0 {
		return
	}
	for i := range min(len(inputs), len(a.inputs)) {
		a.inputs[i].set(inputs[i], rows, a.config.Zone)
	}
	for _, s := range a.states {
		s.add(&a.inputs[s.input], ids)
	}
}

// AddGroups makes sure that each of n rows of keys has a group, and adds nothing to any.
func (a *Aggregator) AddGroups(keys []table.Column, n int) []int32 {
	return a.addGroups(keys, n, false)
}

// addGroups adds to the index. Lasting is set in a merge, whose aggregator outlives the scan,
// and which holds the lock on the index.
func (a *Aggregator) addGroups(keys []table.Column, n int, lasting bool) []int32 {
	a.compared = a.config.compared(a.compared[:0], keys)
	if a.keys == nil {
		a.keys = make([][]table.Column, len(keys))
	}
	g := a.index.Add(a.compared, n)
	for i, key := range keys {
		if g.Len() == 0 && len(a.keys[i]) > 0 {
			break
		}
		piece := table.Take(key, g.First)
		if lasting {
			piece = detach(piece)
			a.keyBytes += table.ByteSize(piece)
		}
		if len(a.keys[i]) == 1 && a.keys[i][0].Len() == 0 { // it only stood for the key's kind
			a.keys[i] = a.keys[i][:0]
		}
		a.keys[i] = append(a.keys[i], piece)
	}
	for _, s := range a.states {
		s.grow(a.index.Len())
	}
	return g.IDs
}

// detach copies the text of a new column, so that a few keys do not keep alive
// the pages and dictionaries that they were read from.
func detach(c table.Column) table.Column {
	s, ok := c.(*table.StringColumn)
	if !ok {
		return c
	}
	size, values := 0, s.Values
	if s.Codes != nil {
		values = make([]string, s.Len())
	}
	for i := range values {
		size += len(s.At(i))
	}
	var b strings.Builder
	b.Grow(size)
	for i := range values {
		start := b.Len()
		b.WriteString(s.At(i))
		values[i] = b.String()[start:]
	}
	return &table.StringColumn{Values: values, Nulls: s.Nulls, Missing: s.Missing}
}

// Len returns the number of groups.
func (a *Aggregator) Len() int { return a.index.Len() }

// Seal does the part of a merge that needs no other aggregator, so that workers can share it out.
func (a *Aggregator) Seal() {
	for _, s := range a.states {
		if s, ok := s.state.(*samples); ok {
			s.seal()
		}
	}
}

// Merge folds in the rows of b, which come after those of a, and leaves b empty for reuse.
func (a *Aggregator) Merge(b *Aggregator) {
	if b.keys == nil {
		return
	}
	ids := a.mergeKeys(b)
	for i, s := range a.states {
		s.merge(b.states[i].state, ids)
		b.states[i].reset()
	}
	b.index.Reset()
	b.keys, b.keyBytes = nil, 0
}

// mergeKeys returns the group in a of each group of b.
func (a *Aggregator) mergeKeys(b *Aggregator) []int32 {
	a.indexing.Lock()
	defer a.indexing.Unlock()
	if len(b.keys) == 0 {
		return a.addGroups(nil, b.Len(), true)
	}
	// The pieces of every key are cut at the same groups, so they need not be joined first.
	ids, keys := make([]int32, 0, b.Len()), make([]table.Column, len(b.keys))
	for piece := range b.keys[0] {
		for i := range keys {
			keys[i] = b.keys[i][piece]
		}
		ids = append(ids, a.addGroups(keys, keys[0].Len(), true)...)
	}
	return ids
}

// Bytes estimates the memory that the aggregator holds.
func (a *Aggregator) Bytes() int64 {
	n := a.index.Bytes() + a.keyBytes
	for _, s := range a.states {
		n += s.bytes()
	}
	return n
}

// Keys returns one column a key, with a row for each group. It is empty if no batch was added.
func (a *Aggregator) Keys() []table.Column {
	keys := make([]table.Column, len(a.keys))
	for i, pieces := range a.keys {
		if len(pieces) > 1 {
			a.keys[i] = []table.Column{table.Concat(pieces...)}
		}
		keys[i] = a.keys[i][0]
	}
	return keys
}

// Finish returns one column a measure, with a row for each group. It fails only when ctx ends.
func (a *Aggregator) Finish(ctx context.Context) ([]table.Column, error) {
	cols := make([]table.Column, len(a.config.Measures))
	for i, s := range a.states {
		if held, ok := s.state.(*samples); ok {
			if err := held.finish(ctx, a.config, cols, func(measure int) bool { return a.stateOf[measure] == i }); err != nil {
				return nil, err
			}
		}
	}
	for i, m := range a.config.Measures {
		if s, ok := a.states[a.stateOf[i]].state.(running); ok {
			cols[i] = s.column(m.Op)
		}
	}
	return cols, nil
}
