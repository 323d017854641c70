package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/prism/prism/limits"
)

// chartFlags are the flags of every command that runs a spec.
type chartFlags struct {
	theme, config, timezone, locale string
	now                             time.Time
	params, data, fonts             []string
	seed                            uint64
	threads                         int
	strict                          bool
	limitFlags
}

// register adds those of the flags that a command has a use for: all but the ones named.
func (f *chartFlags) register(to *pflag.FlagSet, without ...string) {
	flags := &pflag.FlagSet{}
	flags.StringArrayVar(&f.params, "param", nil, paramUsage)
	flags.StringArrayVar(&f.data, "data", nil, "supply a named data set, as `NAME=SOURCE`: a path, glob, URL, table:NAME or - (repeatable)")
	flags.StringVar(&f.theme, "theme", "", "use this built-in `THEME`, such as dark")
	flags.StringVar(&f.config, "config", "", "lay the config in this `FILE` under the spec's own")
	flags.StringArrayVar(&f.fonts, "font", nil, "add the font at this `PATH`, or all those in a folder (repeatable)")
	flags.StringVar(&f.timezone, "timezone", "", "show times in this IANA `ZONE`, such as Europe/Berlin (default the spec's, or UTC)")
	flags.StringVar(&f.locale, "locale", "", "write numbers and times for this `LOCALE`, such as de-DE")
	aTime.define(flags, &f.now, "now", "", "have now() give this `TIME`, such as 2026-03-31T12:00:00Z")
	aSeed.define(flags, &f.seed, "seed", "0", "vary random(), sample and confidence intervals by the number `N`")
	flags.BoolVar(&f.strict, "strict", false, "make every warning an error")
	aCount.define(flags, &f.threads, "threads", "0", "use at most `N` cores (default all)")
	f.registerLimits(flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(without, flag.Name) {
			to.AddFlag(flag)
		}
	})
}

const paramUsage = "set a parameter of the spec, as `NAME=VALUE` (repeatable)"

// limitFlags is --limit.
type limitFlags struct {
	base    limits.Limits // what the changes apply to
	changes []string
}

func (f *limitFlags) registerLimits(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.changes, "limit", nil, "change a limit, as `NAME=VALUE`, such as memory=512MiB (repeatable)")
}

// limits returns an error of usage.
func (f *limitFlags) limits() (limits.Limits, error) {
	all := f.base
	err := eachPair("--limit", f.changes, func(name, value string) error { return all.Set(limits.Name(name), value) })
	return all, err
}

// textOutput is -o and --format, for a command that prints something other than a chart.
type textOutput struct {
	path, format string
	formats      []string // the usual one first
}

func (o *textOutput) register(flags *pflag.FlagSet, formats ...string) {
	o.formats = formats
	flags.StringVarP(&o.path, "output", "o", "", "write to this `FILE`")
	oneOf(formats...).define(flags, &o.format, "format", "", "write this `FORMAT`: "+either(formats)+" (default the extension of -o, or "+formats[0]+")")
}

// settle returns the format to write.
func (o *textOutput) settle() string {
	return cmp.Or(o.format, formatNamed(o.path, o.formats), o.formats[0])
}

// formatNamed returns the one of some formats that a path's extension names, or "".
func formatNamed(path string, formats []string) string {
	if extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")); slices.Contains(formats, extension) {
		return extension
	}
	return ""
}
