package prism

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/internal/request"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/spec"
)

// Chart is a spec that has been read and checked. It is safe for concurrent use.
type Chart struct {
	engine   *Engine
	doc      *spec.Document
	folder   string    // where the spec's relative URLs start
	warnings diag.List // from reading it; every render repeats them
	checked  diag.List // from checking it
	clock    *bool     // whether it calls now(); nil if it was only parsed
}

// Compile reads and checks a spec in JSON or YAML. It reads no data.
func (e *Engine) Compile(spec []byte) (*Chart, error) { return e.CompileNamed("", spec) }

// CompileFile is Compile for a file in the engine's file system. The spec's relative URLs start from the file's folder.
func (e *Engine) CompileFile(name string) (*Chart, error) {
	store := e.opener.Stores[""]
	if store == nil {
		return nil, diag.Errorf(diag.SpecUnreadable, "", "the engine cannot read %q, because it has no file system", name).
			WithHint("give prism.New the option WithFS")
	}
	text, err := readFile(context.Background(), store, filepath.ToSlash(name), e.limits, limits.Spec)
	if err != nil {
		problems := diag.From(err, diag.SpecUnreadable, "")
		if errors.Is(err, fs.ErrNotExist) {
			problems = diag.List{diag.Errorf(diag.SpecUnreadable, "", "there is no such file").WithHint("check the spec's path").WithCause(err)}
		}
		for i := range problems {
			problems[i].File = name
		}
		return nil, problems
	}
	return e.CompileNamed(name, text)
}

// CompileNamed is CompileFile for text that has been read already.
func (e *Engine) CompileNamed(name string, spec []byte) (chart *Chart, err error) {
	if chart, err = e.Parse(name, spec); err != nil {
		return nil, err
	}
	defer recoverChart(&chart, &err)
	compiled, problems := chart.check()
	if chart.checked = chart.doc.Locate(problems); problems.HasErrors() {
		return nil, chart.Warnings()
	}
	chart.clock = new(compiled.ReadsClock)
	return chart, nil
}

// check compiles the chart with no options.
func (c *Chart) check() (*view.Chart, diag.List) {
	e := c.engine
	// Any named data set may yet be supplied, and a spec with no mark still has rows.
	opts := request.Options{Limits: e.limits, Supplied: func(string) bool { return true }, Function: e.functions(context.Background())}
	compiled, problems := compile.Compile(c.doc, opts)
	if slices.ContainsFunc(problems, func(d diag.Diagnostic) bool { return d.Code == diag.CompileNoMark && d.Pointer == "" }) {
		opts.RowsOnly = true
		compiled, problems = compile.Compile(c.doc, opts)
	}
	return compiled, problems
}

// Parse is [Engine.CompileNamed] without the checks, which any render makes again. It saves time where a chart is drawn only once.
func (e *Engine) Parse(name string, text []byte) (chart *Chart, err error) {
	defer recoverChart(&chart, &err)
	if err := e.problems.Err(); err != nil {
		return nil, err
	}
	doc, problems := spec.Parse(name, text, compile.Vocabulary(), e.limits)
	if doc == nil {
		return nil, problems
	}
	return &Chart{engine: e, doc: doc, folder: filepath.ToSlash(filepath.Dir(name)), warnings: problems}, nil
}

// recoverChart, when deferred, turns a panic into an error and no chart.
func recoverChart(chart **Chart, err *error) {
	if panicked := recover(); panicked != nil {
		*chart, *err = nil, guard.Error(panicked)
	}
}

// Warnings returns what reading and checking the spec noticed. A render returns these too, with any about the data.
func (c *Chart) Warnings() diag.List { return slices.Concat(c.warnings, c.checked).Sorted() }

// ReadsClock reports whether the spec calls now(), so that the same data may give another chart later.
func (c *Chart) ReadsClock() bool {
	if c.clock != nil {
		return *c.clock
	}
	compiled, _ := c.check()
	return compiled != nil && compiled.ReadsClock
}

// readFile returns all of a file, if it is within a limit.
func readFile(ctx context.Context, store source.Store, name string, lim limits.Limits, limit limits.Name) (data []byte, err error) {
	f, err := store.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	size := f.Info().Size
	if err := lim.Check(limit, float64(size), "", "the file"); err != nil {
		return nil, err
	}
	data = make([]byte, size)
	return data, source.ReadRange(f, data, 0)
}
