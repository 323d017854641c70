package plan

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/explain"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lazy"
	"github.com/prism/prism/internal/rel"
)

// delegation is the part of a plan that the engines behind its sources run. Each step that means the
// same in SQL becomes part of a query, and the rows are fetched where the next step does not.
type delegation struct {
	shares  lazy.Cell[[]share] // by vertex
	answers sync.Map           // of *lazy.Cell[*answer], by question, so that equal queries run once
	sent    sync.Map           // of *answer, by the vertex that asked
}

// share is what falls to an engine of one vertex.
type share struct {
	*relation        // nil if the step cannot be translated
	why       string // if that is the step's own doing, the reason
	local     bool   // it runs here, if only because its input is fetched anyway
	fetched   bool   // its rows are the result of a query
}

// engineBehind returns the engine that holds the rows which flow into v, or nil.
func (x *Executor) engineBehind(ctx context.Context, v *vertex) rel.Engine {
	for v.parent() != nil {
		v = v.parent()
	}
	if v.feed == nil || v.feed.node.Ref == nil && v.feed.node.Name == "" {
		return nil
	}
	s, _ := x.open(ctx, v) // whatever reads it will report the error
	if r, ok := s.(*remote); ok {
		return r.table.Engine
	}
	return nil
}

// delegate returns the rows of v if an engine computes them, and otherwise nil.
func (x *Executor) delegate(ctx context.Context, v *vertex) (*result, error) {
	if x.engineBehind(ctx, v) == nil {
		return nil, nil
	}
	shares, err := x.shareOut(ctx)
	if err != nil || shares[v.id].local {
		return nil, err
	}
	t := x.newTranslation(ctx, true)
	if r := t.relationOf(v); t.err != nil {
		return nil, t.err
	} else if r != nil {
		return t.fetch(v, r, shares)
	}
	return nil, nil
}

// shareOut decides what runs where, from the tables' columns alone. It fails on a field that does
// not exist, which would otherwise be found only after fetching every row.
func (x *Executor) shareOut(ctx context.Context) ([]share, error) {
	return x.delegation.shares.Get(ctx, func(ctx context.Context) ([]share, error) {
		t := x.newTranslation(ctx, false)
		shares := make([]share, len(x.vertices))
		for i, v := range x.vertices {
			r := t.relationOf(v)
			shares[i] = share{relation: r, why: t.declined[v], local: r == nil}
		}
		for changed := true; changed; {
			changed = false
			for _, v := range x.vertices {
				s := &shares[v.id]
				if parent := v.parent(); !s.local && parent != nil && (shares[parent.id].local || shares[parent.id].fetched) {
					// A join stays in the engine, or its other side would have to come here too.
					if _, joins := v.node.(*dag.Join); !joins || shares[v.in[1].id].local || shares[v.in[1].id].fetched {
						s.local, changed = true, true
					}
				}
				fetched := !s.local && isFetched(v, shares)
				s.fetched, changed = fetched, changed || fetched != s.fetched
			}
		}
		return shares, t.err
	})
}

// isFetched reports whether the query should end with v. Past an aggregate or a fork it goes on only to give
// fewer rows: each branch is a query of its own, which would do all the work up to there again.
func isFetched(v *vertex, shares []share) bool {
	return v.root || slices.ContainsFunc(v.out, func(u *vertex) bool {
		s := shares[u.id]
		return s.local || (len(v.out) > 1 || shares[v.id].grouped || s.why != "") && !narrows(u, shares)
	})
}

// narrows reports whether an engine that runs v, and perhaps some steps more, is likely to have fewer rows to send.
func narrows(v *vertex, shares []share) bool {
	if shares[v.id].local {
		return false
	}
	if v.reduces() {
		return true
	}
	switch n := v.node.(type) {
	case *dag.Join:
		return true
	case *dag.Filter:
		if n.Why == "" { // the others only drop what cannot be drawn
			return true
		}
	}
	return !v.root && !slices.ContainsFunc(v.out, func(u *vertex) bool { return !narrows(u, shares) })
}

// namesInEngine lists the columns of v if an engine can compute its rows, without running a query.
func (c *call) namesInEngine(v *vertex) (names []string) {
	var r *relation
	if c.translation != nil {
		r = c.translation.done[v]
	} else if shares, ok := c.x.delegation.shares.Peek(); ok {
		r = shares[v.id].relation
	}
	if r != nil {
		for _, f := range r.fields {
			names = append(names, f.name)
		}
	}
	return names
}

// appendShare adds to the cache's key for v what the order of its rows depends on, if they come from an engine.
func (x *Executor) appendShare(ctx context.Context, key string, v *vertex) (string, error) {
	if key == "" || x.engineBehind(ctx, v) == nil {
		return key, nil
	}
	shares, err := x.shareOut(ctx)
	if err != nil {
		return "", err
	}
	s := shares[v.id]
	b := strconv.AppendBool([]byte(key), s.local)
	if s.fetched || v.feed != nil && v.need.all {
		for _, f := range s.wanted(v.need) {
			b = appendPart(b, f.name)
		}
	}
	return string(b), nil
}

// blame turns the error for too many rows of v into one about the step that the engine could not run.
func blame(err error, v *vertex, shares []share) error {
	d, ok := errors.AsType[diag.Diagnostic](err)
	if !ok || d.Code != diag.ResolveTooManyRows && d.Code != diag.LimitExceeded {
		return err
	}
	product := shares[v.id].engine.Product()
	next := v.out
	for len(next) > 0 {
		u := next[0]
		if _, draws := u.node.(*dag.Encode); draws || shares[u.id].why == "" {
			next = slices.Concat(next[1:], u.out)
			continue
		}
		d.Pointer, d.Message = u.At, "this "+strings.ToLower(u.Kind)+" step cannot run on "+product+", because "+shares[u.id].why+"; "+d.Message
		return d.WithHint("filter or aggregate before it, or compute it in a view on %s; or, %s", product, d.Hint)
	}
	d.Message = "no step aggregates these rows, so all of them must come from " + product + "; " + d.Message
	return d.WithHint("filter, bin or aggregate them; or, %s", d.Hint)
}

// planQueries works out the queries, for [Executor.Explain] to show. It reads no rows.
func (x *Executor) planQueries(ctx context.Context) {
	for _, v := range x.vertices {
		if v.feed != nil && x.engineBehind(ctx, v) != nil {
			_, _ = x.shareOut(ctx) // a wrong field is for a render to report
			return
		}
	}
}

// explainShare says where a step runs.
func (x *Executor) explainShare(step *explain.Step, v *vertex) {
	shares, _ := x.delegation.shares.Peek()
	if shares == nil {
		return
	}
	s := shares[v.id]
	if _, draws := v.node.(*dag.Encode); !draws && s.why != "" && (!s.local || shares[v.parent().id].fetched) {
		step.Kept = s.why
	}
	if s.local {
		return
	}
	if s.why == "" {
		step.Engine = s.engine.Product()
	}
	if step.Run != nil {
		step.Run.Streamed = false
	}
	if sent, ok := x.delegation.sent.Load(v); ok {
		step.Query = sent.(*answer).sql
		if step.Run != nil {
			step.Run.QueryID = sent.(*answer).id
		}
	} else if s.fetched {
		step.Query = x.newTranslation(context.Background(), false).question(v, s.relation).sql
	}
}
