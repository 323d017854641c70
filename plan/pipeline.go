package plan

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/table"
)

// pipeline runs the stages of one pass. Each worker takes the next split, and
// carries its batches through every stage into partials of its own. Those are
// merged in the order of the splits, whichever finished first.
type pipeline struct {
	ctx   context.Context
	x     *Executor
	steps []*step // the root first, and each before those that it feeds
	reads bool    // the root is being read from its source
	taken atomic.Int64

	splits []split

	mu       sync.Mutex
	progress sync.Cond // signalled when merged or failed changes
	started  int       // splits handed out
	merged   int       // splits folded into the totals
	merging  bool
	waiting  map[int][]partial // finished out of turn
	spare    [][]partial
	failed   error // that of the earliest split, so that it is the same on every run
	failedAt int
}

// step is a stage made ready to run.
type step struct {
	*stage
	call    *call
	parent  int           // in pipeline.steps
	kernels func() kernel // nil for the root and for reducers
	total   partial       // nil unless it is a leaf
	rows    atomic.Int64
}

// build makes the steps under s, and returns the columns that they need of it.
func (p *pipeline) build(s *stage) (columnSet, error) {
	v, at := s.v, len(p.steps)
	st := &step{stage: s, call: &call{ctx: p.ctx, x: p.x, v: v, batched: true, taken: &p.taken}}
	p.steps = append(p.steps, st)
	need := columnSet{all: !p.x.uses(projectColumns)}
	if s.last {
		need = v.need
	}
	for _, next := range s.next {
		child := len(p.steps)
		out, err := p.build(next)
		if err != nil {
			return need, err
		}
		p.steps[child].parent = at
		next.v.askOfParent(out, &need)
	}
	st.call.need = need
	var err error
	if v.mapper != nil && at > 0 {
		st.kernels, err = v.mapper.start(st.call)
	}
	if v.reducer != nil && at > 0 {
		st.total, err = v.reducer.partial(st.call)
	} else if s.last {
		st.total = &collector{c: st.call, total: &st.rows}
	}
	return need, err
}

// release gives back the memory that partials took.
func (p *pipeline) release() { p.x.opts.Budget.Release(p.taken.Swap(0)) }

// run folds the splits into the results of the leaves. The empty batch goes
// through first, which binds every field and fixes the columns of an empty result.
func (p *pipeline) run(empty *table.Table, splits []split) error {
	p.splits, p.progress.L, p.waiting = splits, &p.mu, map[int][]partial{}
	totals := make([]partial, len(p.steps))
	for i, st := range p.steps {
		totals[i] = st.total
	}
	first := p.newWorker()
	if err := first.push(empty, totals); err != nil {
		return err
	}
	workers := min(p.x.opts.Workers, len(splits))
	var wg guard.Group
	for range workers - 1 {
		w := p.newWorker()
		wg.Go(func() { p.work(w, workers) })
	}
	p.work(first, workers)
	wg.Wait()
	if p.failed != nil {
		return p.failed
	}
	p.spare = nil
	return p.finish()
}

func (p *pipeline) finish() error {
	for i, st := range p.steps {
		rows := st.rows.Load()
		if st.last {
			start := p.x.now()
			var err error
			if st.result, err = st.total.finish(); err != nil {
				return err
			}
			st.total, rows = nil, int64(st.result.table.Len())
			p.x.since(st.v, start)
		}
		if err := st.call.end(); err != nil {
			return err
		}
		if i > 0 || p.reads {
			st.v.rows.Store(rows)
		}
	}
	p.release()
	for _, st := range p.steps {
		if st.last {
			if err := p.x.hold(st.v, st.result.table, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *pipeline) work(w *worker, workers int) {
	for {
		i, partials, ok := p.nextSplit(workers)
		if !ok {
			return
		}
		partials, err := w.fold(p.splits[i], partials)
		p.deliver(i, partials, err)
	}
}

// nextSplit hands out a split, and partials to reuse if there are any. It waits
// while too many are unmerged, which bounds the memory when one split is slow.
func (p *pipeline) nextSplit(workers int) (int, []partial, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.failed == nil && p.started-p.merged > 2*workers {
		p.progress.Wait()
	}
	if p.failed != nil || p.started == len(p.splits) {
		return 0, nil, false
	}
	var partials []partial
	if n := len(p.spare); n > 0 {
		partials, p.spare = p.spare[n-1], p.spare[:n-1]
	}
	p.started++
	return p.started - 1, partials, true
}

// deliver hands in the partials of a split. Unless another worker is at it, it then merges all whose turn has come.
func (p *pipeline) deliver(i int, partials []partial, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil {
		p.fail(i, err)
		return
	}
	p.waiting[i] = partials
	if p.merging {
		return
	}
	p.merging = true
	for p.failed == nil && p.waiting[p.merged] != nil {
		partials := p.waiting[p.merged]
		delete(p.waiting, p.merged)
		p.mu.Unlock()
		err := p.merge(partials)
		p.mu.Lock()
		if err != nil {
			p.fail(p.merged, err)
		}
		p.spare = append(p.spare, partials)
		p.merged++
		p.progress.Broadcast()
	}
	p.merging = false
}

func (p *pipeline) fail(split int, err error) {
	if p.failed == nil || split < p.failedAt {
		p.failed, p.failedAt = err, split
	}
	p.progress.Broadcast()
}

func (p *pipeline) merge(partials []partial) (err error) {
	defer survive(p.steps[0].v, &err)
	for i, st := range p.steps {
		if st.last {
			start := p.x.now()
			if err := st.total.merge(partials[i]); err != nil {
				return err
			}
			p.x.since(st.v, start)
		}
	}
	return nil
}

// worker is one goroutine's kernels, with the batch that each last gave.
type worker struct {
	*pipeline
	kernels []kernel
	batches []*table.Table
}

func (p *pipeline) newWorker() *worker {
	w := &worker{p, make([]kernel, len(p.steps)), make([]*table.Table, len(p.steps))}
	for i, st := range p.steps {
		if st.kernels != nil {
			w.kernels[i] = st.kernels()
		}
	}
	return w
}

// fold reads a split into partials, which it makes if it is given none.
func (w *worker) fold(read split, partials []partial) (_ []partial, err error) {
	root := w.steps[0].v
	defer survive(root, &err)
	if partials == nil {
		partials = make([]partial, len(w.steps))
		for i, st := range w.steps {
			if st.last {
				partials[i] = st.total.fork()
			}
		}
	}
	start := w.x.now()
	err = read(w.ctx, func(batch *table.Table) error {
		if w.reads {
			w.x.since(root, start)
		}
		err := w.push(batch, partials)
		start = w.x.now()
		return err
	})
	for i, st := range w.steps {
		if st.last && err == nil {
			start := w.x.now()
			partials[i].seal()
			w.x.since(st.v, start)
		}
	}
	return partials, cmp.Or(err, w.ctx.Err())
}

// push carries one batch through every step.
func (w *worker) push(batch *table.Table, partials []partial) (err error) {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	for i, st := range w.steps {
		start := w.x.now()
		if i > 0 {
			batch = w.batches[st.parent]
		}
		if w.kernels[i] != nil {
			if batch, err = w.kernels[i](batch); err != nil {
				return err
			}
		}
		w.batches[i] = batch
		st.rows.Add(int64(batch.Len()))
		if st.last {
			if err := partials[i].add(batch); err != nil {
				return err
			}
		}
		w.x.since(st.v, start)
	}
	return nil
}
