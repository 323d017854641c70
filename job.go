package prism

import (
	"context"
	"slices"
	"time"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/layout"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/internal/request"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/plan"
	"github.com/prism/prism/spec"
)

// job is one use of a chart.
type job struct {
	*Chart
	settings
	ctx   context.Context
	notes diag.List // from the stages outside run
	// dataNames lists the named data sets that the spec reads.
	dataNames []string

	config *spec.Document // the file that Config gives, or nil
	chart  *view.Chart
	run    *scope.Run
	root   *scope.Panel

	// The tables that have been loaded. Those that the caller supplies are apart, since their paths start elsewhere.
	pins, suppliedPins pin.Set
}

func (j *job) configure(opts []Option) error {
	j.now = float64(time.Now().UnixMilli())
	for _, opt := range opts {
		opt.apply(&j.settings)
	}
	if err := j.problems.Err(); err != nil {
		return err
	}
	if j.configText != nil {
		var problems diag.List
		j.config, problems = spec.ParseConfig(j.configName, j.configText, compile.Vocabulary(), j.engine.limits)
		j.notes = append(j.notes, problems.Warnings()...)
		return problems.Err()
	}
	return nil
}

func (j *job) compileOptions() request.Options {
	opts := request.Options{
		Theme: j.theme, Params: j.params, Now: j.now, Seed: j.seed, RowsOnly: j.rowsOnly, Limits: j.engine.limits,
		Supplied: func(name string) bool {
			j.dataNames = append(j.dataNames, name)
			_, ok := j.data[name]
			return ok
		},
		Function: j.engine.functions(j.ctx),
	}
	if j.batch != nil {
		opts.Function = j.batch.function
	}
	if j.config != nil {
		opts.Config = j.config.Config
	}
	if j.timezone != "" || j.locale != "" {
		opts.Over = &lang.Config{}
	}
	if j.timezone != "" {
		opts.Over.Timezone = lang.Of(j.timezone)
	}
	if j.locale != "" {
		opts.Over.Locale = &lang.Locale{Name: j.locale}
	}
	return opts
}

func (j *job) planOptions() plan.Options {
	e := j.engine
	opts := plan.Options{
		Open: j.open, Cache: e.cache, Limits: e.limits, Workers: e.workers,
		Now: j.now, Seed: j.seed, Analyze: j.analyze, Unoptimised: j.unoptimised,
	}
	if j.batch != nil {
		opts.Borrowed, opts.Cohort = true, j.batch.cohort
	}
	return opts
}

func (j *job) layoutEnv() layout.Env {
	return layout.Env{Fonts: j.engine.fonts, Workers: j.engine.workers, Width: j.width, Height: j.height}
}

func (j *job) renderOptions() output.Options {
	e := j.engine
	return output.Options{
		Fonts: e.fonts, Scale: j.scale, PPI: j.ppi, Paper: j.paper, Hover: j.hover, DigestImages: j.digestImages,
		Limits: e.limits, Workers: e.workers, LoadImage: j.loadImage,
	}
}

func (j *job) diagnostics() diag.List {
	all := slices.Clone(j.notes)
	if j.run != nil {
		all = append(all, j.run.Diagnostics()...)
	}
	return all
}

// failed reports whether what has been noticed so far keeps the chart from being written.
func (j *job) failed() bool {
	all := j.diagnostics()
	return all.HasErrors() || j.strict && len(all) > 0
}

// outcome closes the job's sources, and returns all that it has noticed, located in the spec.
func (j *job) outcome(err error, panicked any) (diag.List, error) {
	all := append(j.diagnostics(), diag.From(err, diag.InternalError, "")...)
	if panicked != nil {
		all = append(all, guard.Error(panicked))
	}
	if j.run != nil {
		all = append(all, diag.From(j.run.Close(), diag.InternalError, "")...)
	}
	if j.batch != nil {
		j.batch.sources.release(j)
	}
	if len(all) == 0 {
		return nil, nil
	}
	if j.strict {
		for i := range all {
			all[i].Severity = diag.Error
		}
	}
	if j.config != nil {
		all = j.config.Locate(all)
	}
	all = j.doc.Locate(all).Sorted()
	return all.Warnings(), all.Err()
}
