// Package request holds what a render asks of package compile, besides the spec.
package request

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Options are the settings of one render that change what a spec means.
type Options struct {
	// Theme names the theme, in place of any that the spec asks for.
	Theme string
	// Config lies between the theme and the spec's own config, and Over on top of them all. Either may be nil.
	Config, Over *lang.Config
	// Params replaces the values of the spec's parameters. Text is read as the type that the spec declares.
	Params map[string]table.Value
	// Supplied reports whether the caller has a data set of that name, which replaces any in the spec. It may be nil.
	Supplied func(name string) bool
	// Function returns a stored function that an expression calls, or an error that wraps fs.ErrNotExist. It may be nil.
	Function func(name string) (params []string, body string, err error)
	// Now, in milliseconds since 1970, and Seed are what now() and random() start from.
	Now  float64
	Seed uint64
	// RowsOnly asks for nothing but the root's rows, so the spec needs no mark.
	RowsOnly bool
	Limits   limits.Limits
}

// Param is a parameter that [Options.Params] may set.
type Param struct {
	Name string
	// Selection says that it is not a variable, and Derived that an expression gives its value.
	Selection, Derived bool
}
