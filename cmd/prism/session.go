package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/limits"
)

// session is an engine and the options that the flags ask for.
type session struct {
	*app
	engine  *prism.Engine
	setup   []prism.EngineOption // all of the engine's but where it may read
	limits  limits.Limits
	options []prism.Option
}

// session returns a usage error for a flag that is malformed. If it cannot read a file, it reports that and returns nil.
func (a *app) session(f *chartFlags, more ...prism.EngineOption) (*session, error) {
	s := &session{app: a, options: []prism.Option{prism.Theme(f.theme), prism.Timezone(f.timezone), prism.Locale(f.locale), prism.Seed(f.seed)}}
	var err error
	s.limits, err = f.limits()
	if err == nil {
		err = s.addOptions(f)
	}
	if err != nil {
		return nil, err
	}
	holdHeap(s.limits.Get(limits.Memory))
	if f.config != "" {
		config, err := os.ReadFile(f.config)
		if !a.report(nil, diag.From(err, diag.RenderBadOption, "").Err()) {
			return nil, nil
		}
		s.options = append(s.options, prism.Config(f.config, config))
	}
	s.setup = []prism.EngineOption{prism.WithLimits(s.limits), prism.WithWorkers(f.threads), prism.WithFallbackFonts(text.SystemFolders(os.Getenv)...)}
	s.setup = append(s.setup, mapped(formats(), prism.WithFormat)...)
	for _, path := range f.fonts {
		s.setup = append(s.setup, prism.WithFontPath(path))
	}
	catalogs, err := a.catalogOptions(s.limits)
	if err != nil {
		return nil, err
	}
	s.setup = append(s.setup, catalogs...)
	reach := []prism.EngineOption{prism.WithStdin(a.stdin)}
	for scheme, store := range stores() {
		if scheme == "" || !a.offline {
			reach = append(reach, prism.WithStore(scheme, store))
		}
	}
	s.engine = prism.New(slices.Concat(s.setup, reach, more)...)
	return s, nil
}

func (s *session) addOptions(f *chartFlags) error {
	if f.strict {
		s.options = append(s.options, prism.Strict())
	}
	if !f.now.IsZero() {
		s.options = append(s.options, prism.Now(f.now))
	}
	if err := eachPair("--param", f.params, func(name, value string) error {
		s.options = append(s.options, prism.Param(name, value))
		return nil
	}); err != nil {
		return err
	}
	return eachPair("--data", f.data, func(name, location string) error {
		s.options = append(s.options, prism.DataFrom(name, location))
		return nil
	})
}

// stdinName stands for standard input in diagnostics.
const stdinName = "<stdin>"

// read returns the name and text of a spec. It reads a stream, so that a pipe will do, and stops just past the limit.
func (s *session) read(path string) (name string, text []byte, err error) {
	name, in := stdinName, s.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", nil, unreadable(path, err)
		}
		defer file.Close() //nolint:errcheck // it was only read
		name, in = path, file
	}
	text, err = s.readAll(io.LimitReader(in, s.limits.Get(limits.Spec)+1))
	return name, text, unreadable(name, err)
}

func unreadable(name string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	d := diag.Errorf(diag.SpecUnreadable, "", "the spec cannot be read: %v", cause(err)).WithHint("give the path of a JSON or YAML file, or - for standard input")
	d.File = name
	return d
}

// chart compiles a spec, or reports why not and returns nil.
func (s *session) chart(path string) *prism.Chart {
	name, text, err := s.read(path)
	if !s.report(nil, err) {
		return nil
	}
	chart, err := s.engine.CompileNamed(name, text)
	s.report(nil, err)
	return chart
}

// charts compiles every spec, or reports what is wrong with any and returns nil.
func (s *session) charts(specs []string) []*prism.Chart {
	charts, ok := make([]*prism.Chart, len(specs)), true
	for i, spec := range specs {
		charts[i] = s.chart(spec)
		ok = ok && charts[i] != nil
	}
	if !ok {
		return nil
	}
	return charts
}
