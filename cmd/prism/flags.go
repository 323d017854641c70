package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/arrow"
	"github.com/prism/prism/source/iceberg"
	"github.com/prism/prism/source/paimon"
	"github.com/prism/prism/source/xlsx"
)

// chartFlags are the flags of every command that runs a spec.
type chartFlags struct {
	theme, config, timezone, locale, now string
	params, data, fonts, limits          []string
	seed                                 uint64
	threads                              int
	strict, offline                      bool
}

func (f *chartFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.theme, "theme", "", "use the built-in theme of this `name`, such as dark")
	flags.StringVar(&f.config, "config", "", "lay the config in this `file` under the spec's own")
	flags.StringVar(&f.timezone, "timezone", "", "show times in this IANA `zone`, such as Europe/Berlin (default: the spec's, or UTC)")
	flags.StringVar(&f.locale, "locale", "", "write numbers and times for this `locale`, such as de-DE")
	flags.StringVar(&f.now, "now", "", "the `time` that now() gives, such as 2026-03-31T12:00:00Z")
	flags.StringArrayVar(&f.params, "param", nil, "set a parameter of the spec, as `NAME=VALUE` (repeatable)")
	flags.StringArrayVar(&f.data, "data", nil, "supply a named data set, as `NAME=SOURCE`: a path, glob, URL or - (repeatable)")
	flags.StringArrayVar(&f.fonts, "font", nil, "add the font at this `path`, or all those in a folder (repeatable)")
	flags.StringArrayVar(&f.limits, "limit", nil, "change a limit, as `NAME=VALUE`, such as memory=512MiB (repeatable)")
	flags.Uint64Var(&f.seed, "seed", 0, "vary random(), sample and confidence intervals")
	flags.IntVar(&f.threads, "threads", 0, "use at most this many cores (default: all)")
	flags.BoolVar(&f.strict, "strict", false, "make every warning an error")
	flags.BoolVar(&f.offline, "offline", false, "never use the network")
}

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
	err := eachPair("--limit", f.limits, func(name, value string) error { return s.limits.Set(limits.Name(name), value) })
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
	s.setup = []prism.EngineOption{
		prism.WithLimits(s.limits), prism.WithWorkers(f.threads),
		prism.WithFormat(arrow.Format()), prism.WithFormat(xlsx.Format()), prism.WithFormat(iceberg.Format()), prism.WithFormat(paimon.Format()),
		prism.WithFallbackFonts(text.SystemFolders(os.Getenv)...),
	}
	for _, path := range f.fonts {
		s.setup = append(s.setup, prism.WithFontPath(path))
	}
	catalogs, err := a.catalogOptions(f.offline, s.limits)
	if err != nil {
		return nil, err
	}
	s.setup = append(s.setup, catalogs...)
	stores := []prism.EngineOption{prism.WithStore("", source.Dir(".")), prism.WithStdin(a.stdin)}
	if !f.offline {
		stores = append(stores, networkStores()...)
	}
	s.engine = prism.New(slices.Concat(s.setup, stores, more)...)
	return s, nil
}

func (s *session) addOptions(f *chartFlags) error {
	if f.strict {
		s.options = append(s.options, prism.Strict())
	}
	if f.now != "" {
		now, err := parseNow(f.now)
		if err != nil {
			return err
		}
		s.options = append(s.options, prism.Now(now))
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

func eachPair(flag string, pairs []string, use func(name, value string) error) error {
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return fmt.Errorf("%s needs NAME=VALUE, not %q", flag, pair)
		}
		if err := use(name, value); err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	return nil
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

func parseNow(text string) (time.Time, error) {
	for _, layout := range [...]string{time.RFC3339, time.DateOnly} {
		if now, err := time.Parse(layout, text); err == nil {
			return now, nil
		}
	}
	return time.Time{}, fmt.Errorf("--now needs a time such as 2026-03-31T12:00:00Z, not %q", text)
}
