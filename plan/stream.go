package plan

import (
	"context"
	"errors"
	"slices"

	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/source"
)

// stage is a vertex's part in one pass over many rows. The stages of a pass
// form a tree: the root gives the batches, the leaves fold them, and between
// are mappers, whose rows are never held.
type stage struct {
	v    *vertex
	next []*stage
	last bool // a leaf: its rows are folded into result

	pass   *pass // of a leaf that has been claimed
	result *result
}

// pass is a tree of stages that runs once, for whoever asks first.
type pass struct {
	root   *stage
	leaves int
	done   lazy.Cell[struct{}]
}

// originFor returns the vertex whose rows are streamed to v, or nil if v is to take its input in one piece.
func (x *Executor) originFor(ctx context.Context, v *vertex) (*vertex, error) {
	if x.engineBehind(ctx, v) != nil { // what an engine sends is held whole
		return nil, nil
	}
	origin := v.origin
	if origin.feed != nil {
		if streams, err := x.streams(ctx, origin); streams || err != nil {
			return origin, err
		}
	}
	r, err := x.evaluate(ctx, origin)
	if err != nil {
		return nil, err
	}
	switch {
	case !v.foldsRows():
		return nil, nil
	case !r.isSmall():
		return origin, nil
	}
	// A small origin can still grow on the way, through a join.
	if r, err = x.evaluate(ctx, v.parent()); err != nil || r.isSmall() {
		return nil, err
	}
	return v.parent(), nil
}

// foldsRows reports whether v, given many rows in memory, should take them in
// batches. A step that only adds columns should not: it shares the others.
func (v *vertex) foldsRows() bool {
	return v.reduces() || v.isRowwise() && v.thinned
}

// stream computes v in a pass over the rows of origin, which may serve other vertices too.
func (x *Executor) stream(ctx context.Context, origin, v *vertex) (*result, error) {
	// What v needs of other nodes may take a pass of its own, so it comes first.
	for u := v; u != origin; u = u.parent() {
		if err := x.prefetch(ctx, u); err != nil {
			return nil, err
		}
	}
	leaf := x.claim(origin, v)
	p := leaf.pass
	_, err := p.done.Get(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, x.runShared(ctx, p) })
	if err != nil && p.leaves > 1 && ctx.Err() == nil {
		// The fault may be a sibling's. Alone, v gives its own result or its own error.
		p = &pass{root: &stage{v: origin}}
		leaf = p.add(v)
		err = x.run(ctx, p.root)
	}
	if err != nil {
		return nil, err // the pass may still be running, for another asker
	}
	return leaf.result, nil
}

// prefetch evaluates all that v reads besides its rows.
func (x *Executor) prefetch(ctx context.Context, v *vertex) error {
	for _, side := range v.in[1:] {
		if _, err := x.evaluate(ctx, side); err != nil {
			return err
		}
	}
	return x.prefetchScope(ctx, v)
}

// claim returns the leaf that computes v, and starts a pass for it unless one has it already.
func (x *Executor) claim(origin, v *vertex) *stage {
	x.mu.Lock()
	defer x.mu.Unlock()
	if v.claim == nil {
		p := &pass{root: &stage{v: origin}}
		v.claim = p.add(v)
		if x.uses(shareScans) && !namesAreComputed(v, origin) {
			x.invite(p, origin)
		}
	}
	return v.claim
}

// add makes v a leaf of the pass.
func (p *pass) add(v *vertex) *stage {
	leaf := p.stageOf(v)
	leaf.last, leaf.pass = true, p
	p.leaves++
	return leaf
}

// stageOf returns the stage of v, which it adds with those that lead to it.
func (p *pass) stageOf(v *vertex) *stage {
	if v == p.root.v {
		return p.root
	}
	parent := p.stageOf(v.parent())
	if i := slices.IndexFunc(parent.next, func(s *stage) bool { return s.v == v }); i >= 0 {
		return parent.next[i]
	}
	s := &stage{v: v}
	parent.next = append(parent.next, s)
	return s
}

// find returns the stage of v under s, or nil.
func (s *stage) find(v *vertex) *stage {
	if s.v == v {
		return s
	}
	for _, next := range s.next {
		if found := next.find(v); found != nil {
			return found
		}
	}
	return nil
}

// run makes one pass, and a second if the source finds that it guessed a column's kind wrongly.
// It also starts again whenever the order of a column's days and months is corrected.
func (x *Executor) run(ctx context.Context, root *stage) error {
	err := x.runOnce(ctx, root)
	for guessed := false; errors.Is(err, errDateOrder) || !guessed && errors.Is(err, source.ErrRestart); {
		guessed = guessed || !errors.Is(err, errDateOrder)
		err = x.runOnce(ctx, root)
	}
	return err
}

func (x *Executor) runOnce(ctx context.Context, root *stage) error {
	p := &pipeline{ctx: ctx, x: x}
	defer p.release()
	need, err := p.build(root)
	if err != nil {
		return err
	}
	v := root.v
	if r, ok := v.result.Peek(); ok {
		t := need.narrow(r.table)
		return p.run(t.Slice(0, 0), splitsOf(t, r.cuts))
	}
	s, err := x.open(ctx, v)
	if err != nil {
		return err
	}
	within := root
	if root.last {
		within = nil
	}
	req := requestFor(s, need, x.pushdown(ctx, v, s.Schema(), within))
	read := x.dealtScan(ctx, root, req)
	if read == nil {
		if read, err = x.scanFor(ctx, v, s, req); err != nil {
			return err
		}
	}
	p.reads = true
	if err := p.run(read.empty(), read.splits(v)); err != nil {
		return err
	}
	if read.Warnings != nil {
		x.warn(v, placedAll(read.Warnings(), v)...)
	}
	if !read.request.Where.IsTrue() {
		v.feed.skipped.Store(true)
	}
	v.feed.record(s, read.request.Columns, read)
	return nil
}
