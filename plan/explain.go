package plan

import (
	"slices"
	"time"

	"github.com/prism/prism/explain"
	"github.com/prism/prism/source"
)

// steps lists the vertices, each after its inputs. Under [Options.Analyze], those that have run have their figures.
func (x *Executor) steps() explain.Plan {
	steps := make(explain.Plan, len(x.vertices))
	for i, v := range x.vertices {
		s := explain.Step{ID: i + 1, Kind: v.Kind, Detail: v.Detail(), Pointer: v.At}
		for _, in := range v.in {
			s.Inputs = append(s.Inputs, in.id+1)
		}
		var run explain.Run
		if v.feed != nil {
			s.Columns, run = v.feed.figures(v.need)
		}
		if run.Rows = v.rows.Load(); x.opts.Analyze && run.Rows != unknownRows {
			_, kept := v.result.Peek()
			run.Time = time.Duration(v.spent.Load())
			run.Cached = v.cached.Load() || v.recalled.Load() && run.Scans == 0 && (run.Time == 0 || v.feed != nil)
			run.Streamed = !kept && !run.Cached && !v.reduces() && (!v.held || v.sieved.Load())
			s.Run = &run
		}
		x.explainShare(&s, v)
		steps[i] = s
	}
	return steps
}

// figures returns the columns of a source that were read, or will be, and what reading them took.
func (f *feed) figures(need columnSet) ([]string, explain.Run) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.run.Scans > 0 {
		return slices.Clone(f.columns), f.run
	}
	if s, ok := f.opened.Peek(); ok && !f.closed {
		return requestFor(s, need, source.Predicate{}).Columns, f.run
	}
	return need.names(), f.run
}
