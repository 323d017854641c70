package plan

import "slices"

// invite adds to a pass the other vertices that would scan the same rows, so
// that they are read once. Each leaf folds the same splits as it would alone.
// One that is waiting on a value, such as a bin on its extent, stays out: the
// value may need this very pass. The caller holds x.mu.
func (x *Executor) invite(p *pass, from *vertex) {
	_, inMemory := p.root.v.result.Peek()
	for _, v := range from.out {
		if v.parent() != from || !x.takesBatches(v) || v.claim != nil || v.cached.Load() {
			continue
		}
		if p.root.find(v) == nil && !x.canStart(v, p.root.v) {
			continue
		}
		switch _, done := v.result.Peek(); {
		case x.flows(v):
			x.invite(p, v)
		case !done && (!inMemory || v.foldsRows()) && p.suits(v):
			v.claim = p.add(v)
		}
	}
}

// canStart reports whether all that v reads besides its rows can be had without a pass over origin.
func (x *Executor) canStart(v, origin *vertex) bool {
	for _, side := range v.in[1:] {
		if _, done := side.result.Peek(); done {
			continue
		}
		// Another source is safe only if it is not, on some other goroutine, about to wait for this one.
		for _, u := range side.upstream() {
			if u == origin || len(u.in) > 1 || !x.isSettled(u) || u.feed != nil && x.joinsWith(u, origin) {
				return false
			}
		}
	}
	return x.isSettled(v)
}

// joinsWith reports whether any step fed by the rows of v has a side input that comes from origin.
func (x *Executor) joinsWith(v, origin *vertex) bool {
	for _, u := range v.out {
		if u.parent() != v {
			continue
		}
		for _, side := range u.in[1:] {
			if slices.Contains(side.upstream(), origin) {
				return true
			}
		}
		if x.flows(u) && x.joinsWith(u, origin) {
			return true
		}
	}
	return false
}
