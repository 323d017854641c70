package prism

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// WithLogger has the engine log each use of a chart, with that call's context. By default it logs nothing.
//
// A failure is an error and each warning a warning, though the call returns them too. The sources that were opened,
// the time taken and a cancellation are at the debug level. Records name the spec and the user, and hold no token or parameter.
// Only a diagnostic's own message may quote a value.
func WithLogger(logger *slog.Logger) EngineOption {
	return engineOption(func(e *Engine) { e.logger = logger })
}

func (j *job) logs(level slog.Level) bool {
	return j.engine.logger != nil && j.engine.logger.Enabled(j.ctx, level)
}

func (j *job) log(level slog.Level, message string, attrs ...slog.Attr) {
	if !j.logs(level) {
		return
	}
	about := make([]slog.Attr, 0, 2+len(attrs))
	if name := j.doc.Name; name != "" {
		about = append(about, slog.String("spec", name))
	}
	if user := source.CallerOf(j.ctx).User; user != "" {
		about = append(about, slog.String("user", user))
	}
	j.engine.logger.LogAttrs(j.ctx, level, message, append(about, attrs...)...)
}

func (j *job) logOpened(s source.Source, start time.Time) {
	if j.logs(slog.LevelDebug) { // asking a table in memory for its Info hashes it
		took, info := time.Since(start), s.Info()
		j.log(slog.LevelDebug, "source opened", slog.String("source", info.Name), slog.String("format", info.Format),
			slog.Bool("cacheable", info.Version != ""), slog.Duration("took", took))
	}
}

func (j *job) logOutcome(start time.Time, warnings diag.List, err error) {
	if j.engine.logger == nil {
		return
	}
	for _, d := range warnings {
		j.log(slog.LevelWarn, "chart warning", diagnosticAttrs(d)...)
	}
	took := slog.Duration("took", time.Since(start))
	switch {
	case err == nil:
		j.log(slog.LevelDebug, "chart done", took)
	case errors.Is(err, context.Canceled):
		j.log(slog.LevelDebug, "chart cancelled", took)
	default:
		for _, d := range diag.From(err, diag.InternalError, "") {
			if d.Severity != diag.Error {
				continue
			}
			attrs := append(diagnosticAttrs(d), took)
			if d.Code == diag.InternalError && d.Cause != nil { // it holds the stack of a panic, which no message shows
				attrs = append(attrs, slog.String("cause", d.Cause.Error()))
			}
			j.log(slog.LevelError, "chart failed", attrs...)
		}
	}
}

func diagnosticAttrs(d diag.Diagnostic) []slog.Attr {
	return []slog.Attr{slog.String("code", string(d.Code)), slog.String("pointer", string(d.Pointer)), slog.String("detail", d.Message)}
}
