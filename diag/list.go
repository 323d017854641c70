package diag

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
)

// List holds the diagnostics of one run. As an error, it prints them all.
type List []Diagnostic

// From returns the diagnostics inside err, which may be wrapped or joined.
// Any other error becomes one diagnostic with the given code and pointer.
func From(err error, code Code, at Pointer) List {
	switch e := err.(type) { //nolint:errorlint // this walks the tree itself, to keep every branch
	case nil:
		return nil
	case Diagnostic:
		return List{e}
	case List:
		return slices.Clone(e)
	case interface{ Unwrap() []error }:
		var all List
		for _, branch := range e.Unwrap() {
			all = append(all, From(branch, code, at)...)
		}
		return all
	}
	if errors.As(err, new(Diagnostic)) {
		return From(errors.Unwrap(err), code, at)
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		code, at = RenderCancelled, ""
	}
	return List{Errorf(code, at, "%v", err).WithCause(err)}
}

// HasErrors reports whether any diagnostic is more than a warning.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return d.Severity == Error })
}

// Err returns the errors of l as an error, or nil if it holds only warnings.
func (l List) Err() error {
	if !l.HasErrors() {
		return nil
	}
	return l.only(Error)
}

// Warnings returns the warnings of l.
func (l List) Warnings() List { return l.only(Warning) }

func (l List) only(s Severity) (kept List) {
	for _, d := range l {
		if d.Severity == s {
			kept = append(kept, d)
		}
	}
	return kept
}

// Sorted returns the diagnostics in the order of the spec's text, each once.
func (l List) Sorted() List {
	order := func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Pointer, b.Pointer),
			cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	}
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, order)
	return slices.CompactFunc(sorted, func(a, b Diagnostic) bool { return order(a, b) == 0 })
}

// Error prints one diagnostic after another.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets [errors.As] find the first [Diagnostic], and [errors.Is] any cause.
func (l List) Unwrap() []error {
	errs := make([]error, len(l))
	for i, d := range l {
		errs[i] = d
	}
	return errs
}
