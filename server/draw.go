package server

import (
	"bytes"
	"context"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/rows"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

var contentTypes = map[string]string{
	"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf", "csv": "text/csv; charset=utf-8", "json": "application/json",
}

// order is a request for one chart.
type order struct {
	name   string // of the chart, or empty if the spec is posted
	posted []byte
	format string // a key of contentTypes
	query  url.Values
	grant  Grant
	// known reports whether the asker has the answer with an ETag already. It is nil for an answer that is not to be kept.
	known func(etag string) bool
	// now is what the spec's now() gives, if it is not zero.
	now time.Time
}

// answer is a chart in some format. It never changes, so requests can share it.
type answer struct {
	etag      string // empty if the chart has no fingerprint
	unchanged bool   // the asker has it, so there is no body
	body      []byte
	warnings  diag.List
}

// attempts is how often a chart is tried whose data changes while it is being read.
const attempts = 3

// fulfil answers an order, once it gets its turn.
func (s *Server) fulfil(ctx context.Context, o order) (a *answer, err error) {
	err = s.gate.run(source.WithCaller(ctx, o.grant.Caller), func(ctx context.Context) error {
		chart, err := s.chartOf(o)
		if err != nil {
			return err
		}
		asked, err := queryOptions(o.query, o.format, chart, o.grant)
		if err != nil {
			return err
		}
		var clock []prism.Option
		if !o.now.IsZero() {
			clock = append(clock, prism.Now(o.now))
		}
		opts := slices.Concat(clock, s.cfg.Options, asked, o.grant.options())
		for range attempts {
			if a, err = s.draw(ctx, chart, o, opts); !hasCode(diag.From(err, diag.InternalError, ""), diag.SourceChanged) {
				break
			}
		}
		if len(asked) > 0 && hasCode(diag.From(err, diag.InternalError, ""), diag.CompileBadParam, diag.RenderBadOption, diag.SpecBadValue, diag.SpecWrongType, diag.LayoutTooSmall, diag.RenderPage) {
			// The spec was checked with its own values and size, so it is the query's that do not suit it.
			return badRequest(err)
		}
		return err
	})
	return a, err
}

func (s *Server) chartOf(o order) (*prism.Chart, error) {
	if o.posted != nil {
		return s.engine.Compile(o.posted)
	}
	return s.library.chart(o.name)
}

// draw goes no further than the fingerprint if the asker or the cache has the answer.
// The one render gives both the ETag and the body, so they are of the same version of the data.
func (s *Server) draw(ctx context.Context, chart *prism.Chart, o order, opts []prism.Option) (*answer, error) {
	var ready *answer
	a, start := &answer{}, time.Now()
	if o.known != nil {
		opts = append(slices.Clip(opts), prism.Fingerprint(func(fingerprint string) bool {
			if fingerprint == "" {
				return true
			}
			if a.etag = `"` + fingerprint + "-" + o.format + `"`; o.known(a.etag) {
				ready = &answer{etag: a.etag, unchanged: true}
			} else if ready, _ = s.answers.Get(a.etag); ready != nil {
				s.metrics.hits.Add(1)
			}
			return ready == nil
		}))
	}
	out := &cappedBuffer{limits: s.cfg.Limits}
	var err error
	switch o.format {
	case "csv", "json":
		a.warnings, err = s.writeRows(ctx, out, chart, o.format, opts)
	default:
		a.warnings, err = chart.Render(ctx, out, append(slices.Clip(opts), prism.Format(o.format))...)
	}
	switch {
	case out.err != nil:
		return nil, out.err
	case err != nil:
		return nil, err
	case ready != nil:
		return ready, nil
	}
	if a.body = out.bytes.Bytes(); o.format == "svg" {
		if err := s.embedImages(ctx, a, path.Dir(o.name)); err != nil {
			return nil, err
		}
	}
	s.metrics.drew(time.Since(start))
	if a.etag != "" {
		const overhead, perWarning = 256, 512
		s.answers.Put(a.etag, a, int64(cap(a.body)+overhead+perWarning*len(a.warnings)))
	}
	return a, nil
}

func (s *Server) writeRows(ctx context.Context, out *cappedBuffer, chart *prism.Chart, format string, opts []prism.Option) (diag.List, error) {
	marks, warnings, err := chart.DrawnRows(ctx, opts...)
	if err != nil || marks == nil {
		return warnings, err
	}
	all, err := rows.Stack(marks, s.cfg.Limits)
	if err != nil {
		return warnings, err
	}
	if format == "csv" {
		return warnings, rows.CSV(all, false).Write(ctx, out, all.Len())
	}
	return warnings, rows.JSON(all).Write(ctx, out, all.Len())
}

// cappedBuffer holds an answer, up to the memory limit.
type cappedBuffer struct {
	bytes  bytes.Buffer
	limits limits.Limits
	err    error
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.err == nil {
		b.err = b.limits.Check(limits.Memory, float64(b.bytes.Len()+len(p)), "", "the answer")
	}
	if b.err != nil {
		return 0, b.err
	}
	return b.bytes.Write(p)
}
