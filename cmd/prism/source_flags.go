package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// sourceFlags say how to read a SOURCE. Each has the name of its key in a spec's data.format.
type sourceFlags struct {
	source.Settings
	flags pflag.FlagSet
}

func (f *sourceFlags) register(to *pflag.FlagSet) {
	flags := &f.flags
	flags.StringVar(&f.Type, "type", "", "read the source as this `TYPE`, such as csv, whatever its name")
	flags.StringVar(&f.Sheet, "sheet", "", "read the workbook's `SHEET` of this name, or at this position from 1")
	flags.StringVar(&f.Property, "property", "", "find the rows of a JSON document under these `KEYS`, such as results.items")
	flags.StringVar(&f.Feature, "feature", "", "read the TopoJSON object of this `NAME`")
	flags.StringVar(&f.Encoding, "encoding", "", "read text in this `ENCODING`, such as windows-1252")
	flags.StringVar(&f.Delimiter, "delimiter", "", "take this `TEXT` to stand between cells")
	optional(aText).define(flags, &f.Quote, "quote", "", "take this `TEXT` to stand around a cell, or '' for none")
	optional(aCount).define(flags, &f.Skip, "skip", "", "leave out `N` lines above the header")
	aCount.define(flags, &f.SkipLast, "skip-last", "0", "leave out the last `N` rows of each file, such as a total")
	flags.StringSliceVar(&f.Header, "header", nil, "give a source with no header these `COLUMNS`, with commas between")
	flags.StringVar(&f.Decimal, "decimal", "", "take this `TEXT` for the decimal mark: . or ,")
	optional(aText).define(flags, &f.Thousands, "thousands", "", "take this `TEXT` to stand between groups of digits, or '' for none")
	flags.StringArrayVar(&f.Missing, "missing", nil, "take this `TEXT` among numbers for no value (repeatable)")
	to.AddFlagSet(flags)
}

// check returns an error of usage if the flags would do nothing.
func (f *sourceFlags) check(locations ...string) (err error) {
	if !slices.ContainsFunc(locations, func(location string) bool { return !strings.HasPrefix(location, "table:") }) {
		f.flags.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				err = errors.New("--" + flag.Name + " is for files, and not for a catalog's table")
			}
		})
	}
	return err
}

// reword has a diagnostic name these flags where it named the keys of a spec.
func (f *sourceFlags) reword(d diag.Diagnostic) diag.Diagnostic {
	keys := regexp.MustCompile(`"(?:\\.|[^"\\])*"|\b(?:data\.)?format\.(\w+)`) // what is in quotes is the user's
	flagFor := func(text string) string {
		if name := strings.Replace(keys.FindStringSubmatch(text)[1], "skipLast", "skip-last", 1); f.flags.Lookup(name) != nil {
			return "--" + name
		}
		return text
	}
	d.Message, d.Hint = keys.ReplaceAllStringFunc(d.Message, flagFor), keys.ReplaceAllStringFunc(d.Hint, flagFor)
	return fromWorkingFolder(d)
}

// fromWorkingFolder mends the hint about a path that is not found, for one that no spec gave.
func fromWorkingFolder(d diag.Diagnostic) diag.Diagnostic {
	d.Hint = strings.Replace(d.Hint, "a relative url starts from the spec's folder", "this path starts from the working folder", 1)
	return d
}
