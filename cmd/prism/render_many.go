package main

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"sync/atomic"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/limits"
)

// renderDocument writes one PDF, and tells done of each row.
func (s *session) renderDocument(ctx context.Context, batch prism.Batch, target string, done func(prism.Output)) {
	var warnings diag.List
	err := s.writeTo(target, func(w io.Writer) (err error) {
		warnings, err = batch.RenderDocument(ctx, w, func(out prism.Output) error {
			done(out)
			return nil
		}, s.options...)
		return err
	})
	s.report(warnings, err)
}

// save writes the image of an output that has one, and returns the output with any error from that.
func (s *session) save(out prism.Output, target string) prism.Output {
	if out.Err == nil {
		out.Err = s.writeFile(target, out.Image)
	}
	return out
}

// queued is a spec on its way to a folder.
type queued struct {
	name, target string
	text         []byte
	chart        *prism.Chart
	err          error // of reading or parsing it
}

// renderFolder draws each spec to its own file, on every core, and reports on them in order.
func (s *session) renderFolder(ctx context.Context, specs, targets []string, threads int) {
	s.progress.Count(len(specs), "charts")
	defer spareHeap(s.limits.Get(limits.Memory))()
	// Specs may hold their data, so only so much of them is in memory at once.
	const mostText = 32 << 20
	var queue []queued
	size := 0
	for i, spec := range specs {
		q := queued{target: targets[i]}
		q.name, q.text, q.err = s.read(spec)
		queue, size = append(queue, q), size+len(q.text)
		if size < mostText && i < len(specs)-1 {
			continue
		}
		s.parseAll(queue, cmp.Or(threads, runtime.GOMAXPROCS(0)))
		if !s.renderQueue(ctx, queue) {
			return
		}
		queue, size = nil, 0
	}
}

func (s *session) parseAll(queue []queued, workers int) {
	var next atomic.Int64
	guard.Workers(min(workers, len(queue)), func(int) {
		for i := next.Add(1) - 1; i < int64(len(queue)); i = next.Add(1) - 1 {
			if q := &queue[i]; q.err == nil {
				q.chart, q.err = s.engine.Parse(q.name, q.text)
			}
		}
	})
}

// renderQueue reports whether the run can go on.
func (s *session) renderQueue(ctx context.Context, queue []queued) bool {
	var batch prism.Batch
	for _, q := range queue {
		if q.err == nil {
			batch.Charts = append(batch.Charts, q.chart)
		}
	}
	passUnread := func() {
		for ; len(queue) > 0 && queue[0].err != nil; queue = queue[1:] {
			s.progress.Step(s.report(nil, queue[0].err))
		}
	}
	if passUnread(); len(batch.Charts) == 0 {
		return s.report(nil, ctx.Err())
	}
	return s.report(batch.Render(ctx, func(out prism.Output) error {
		out, queue = s.save(out, queue[0].target), queue[1:]
		s.progress.Step(s.report(out.Warnings, out.Err))
		passUnread()
		return nil
	}, s.options...))
}
