package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// hand is the bucket of a cohort's one scan that holds all the rows which can reach a leaf.
//
// Reading it in place of the source is safe for the reason that pruning is: the rows left out would fail
// a filter, which still runs, and the others come in the same order and the same splits.
type hand struct {
	selector // with only the terms that chose the bucket
	from     *commonSource
	routing  *routing
	place    handPlace
}

type handPlace struct {
	route  *route // nil for no hand
	bucket int
}

// handsOf returns the hand of each leaf of a source that has one.
func (x *Executor) handsOf(ctx context.Context, v *vertex, s source.Source) map[*vertex]hand {
	common := x.opts.Cohort.common(s)
	if common == nil || x.enlisting {
		return nil
	}
	// Without hands a leaf reads the source, so a failure here needs no report.
	hands, _ := v.feed.hands.Get(ctx, func(ctx context.Context) (map[*vertex]hand, error) {
		r, err := common.routing.Get(ctx, common.settle)
		if err != nil || len(r.routes) == 0 || common.abandoned.Load() {
			return nil, err
		}
		hands := map[*vertex]hand{}
		for _, sel := range x.selectors(ctx, v, s) {
			sel.terms = termsAt(sel.terms, r.telling(sel.terms))
			if route := r.byShape[shapeOf(sel.terms)]; route != nil {
				if bucket, ok := route.buckets[bucketOf(sel.terms...)]; ok {
					hands[sel.path[len(sel.path)-1]] = hand{sel, common, r, handPlace{route, bucket}}
				}
			}
		}
		return hands, nil
	})
	return hands
}

// isDealt reports whether v is a source, some of whose leaves have hands.
func (v *vertex) isDealt() bool {
	if v.feed == nil {
		return false
	}
	hands, _ := v.feed.hands.Peek()
	return len(hands) > 0
}

// handOf returns the hand of a leaf of v, or of the one that it sieves. It is the zero hand if there is none.
func (v *vertex) handOf(leaf *vertex) hand {
	if !v.isDealt() {
		return hand{}
	}
	hands, _ := v.feed.hands.Peek()
	if _, sieves := leaf.node.(*sieve); sieves {
		leaf = leaf.parent()
	}
	return hands[leaf]
}

// suits reports whether v reads the same rows of the source as the leaves that the pass has.
func (p *pass) suits(v *vertex) bool {
	origin := p.root.v
	return !origin.isDealt() || origin.handOf(p.root.appendLeaves(nil)[0].v).place == origin.handOf(v).place
}

// dealtScan returns the rows for a pass from its cohort's one scan. If that
// cannot serve, for whatever reason, it returns nil, and the pass reads the source.
func (x *Executor) dealtScan(ctx context.Context, root *stage, req source.Request) *scan {
	if !root.v.isDealt() {
		return nil
	}
	var hands []hand
	for _, leaf := range root.appendLeaves(nil) {
		hands = append(hands, root.v.handOf(leaf.v))
	}
	first := hands[0]
	if first.from == nil || first.from.abandoned.Load() {
		return nil
	}
	dealt, err := first.from.dealt.Get(ctx, func(ctx context.Context) (*dealtRows, error) { return first.from.deal(ctx, first.routing) })
	if err != nil {
		return nil
	}
	var above []*vertex // the steps that would have seen other rows
	for _, h := range hands {
		if h.place != first.place {
			return nil
		}
		for k, t := range h.terms {
			if !dealt.Sorts(h.place.route.number, k).Confine(t.value, x.opts.Zone) {
				return nil
			}
			above = append(above, h.path[:t.step]...)
		}
	}
	rows, err := dealt.Scan(first.place.route.number, first.place.bucket, req)
	if err != nil {
		return nil
	}
	for _, h := range hands {
		x.inheritMisses(h)
	}
	rows.Warnings = func() diag.List { return dealt.warnings }
	for i, read := range rows.Splits {
		rows.Splits[i] = func(ctx context.Context, emit func(*source.Batch) error) error {
			err := read(ctx, emit)
			if x.hasDateClues(above) {
				first.from.abandonForDates()
				return cmp.Or(err, errDateOrder)
			}
			return err
		}
	}
	root.v.feed.skipped.Store(true)
	return &scan{rows, req}
}

// chooser returns the last filter on the way to v whose terms chose the rows that it was dealt, or nil.
func chooser(v *vertex) *vertex {
	for ; v.parent() != nil; v = v.parent() {
		if h := v.origin.handOf(v); h.from != nil {
			return h.path[slices.MaxFunc(h.terms, func(a, b term) int { return cmp.Compare(a.step, b.step) }).step]
		}
	}
	return nil
}
