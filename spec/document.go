package spec

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// Document is a parsed spec or config file. It is not changed after parsing, and is safe for concurrent use.
type Document struct {
	// Name is the file's name in diagnostics.
	Name string
	// View is the chart, and nil for a config file.
	View *View
	// Config is the chart's config, which may be nil, or the content of a config file.
	Config *Config
}

// Parse reads a spec in JSON or YAML. The diagnostics have their file, line and
// column. If any is an error, the document is nil.
func Parse(name string, text []byte, lim limits.Limits) (*Document, diag.List) {
	return nil, diag.List{diag.Errorf(diag.Unsupported, "", "specs cannot be read yet")}
}

// ParseConfig reads a config file as [Parse] reads a spec. Pointers into it begin with "#",
// so that they are told from those into the spec until [Document.Locate] has placed them.
func ParseConfig(name string, text []byte, lim limits.Limits) (*Document, diag.List) {
	return Parse(name, text, lim)
}

// Locate returns the diagnostics with the file, line and column of their pointers.
func (d *Document) Locate(list diag.List) diag.List { return list }

// Evaluator gives the value of an expression, or reports false to leave it as it is.
type Evaluator func(expr string, at diag.Pointer) (Value, bool)

// Bind returns a document in which each [Prop] that is an expression has the value that eval gives it.
// A document with no expression is returned as it is.
func (d *Document) Bind(eval Evaluator) (*Document, diag.List) { return d, nil }

func convert[T any](Value) (out T, ok bool) { return out, false }
