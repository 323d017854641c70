// Package diag describes what is wrong with a spec or its data.
//
// Every stage reports through it. A [Diagnostic] has a stable [Code], points
// into the spec as written, and says what to do next. An error returned by
// Prism is a Diagnostic or a [List] of them, and works with [errors.As].
package diag

import (
	"fmt"
	"strings"
)

// Code names a kind of fault, as PRISM_<STAGE>_<NAME>. Codes never change their meaning.
// Each has a constant of the same words: [SourceNotFound] is PRISM_SOURCE_NOT_FOUND.
type Code string

// Severity says whether a chart was still drawn.
type Severity string

const (
	// Error means that nothing was drawn.
	Error Severity = "error"
	// Warning means that the chart was drawn, but may not be what its author meant.
	Warning Severity = "warning"
)

// Diagnostic is one fault, in the author's terms.
type Diagnostic struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`   // from 1; 0 when unknown
	Column   int      `json:"column,omitempty"` // from 1, in characters
	Pointer  Pointer  `json:"pointer"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
	// Cause is the error underneath, if there is one, for [errors.Is].
	Cause error `json:"-"`
}

// Errorf returns an error about the part of the spec at the pointer.
func Errorf(code Code, at Pointer, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: Error, Pointer: at, Message: fmt.Sprintf(format, args...)}
}

// Warnf returns a warning about the part of the spec at the pointer.
func Warnf(code Code, at Pointer, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: Warning, Pointer: at, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns d with a way forward.
func (d Diagnostic) WithHint(format string, args ...any) Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// WithCause returns d wrapping the error that led to it.
func (d Diagnostic) WithCause(err error) Diagnostic {
	d.Cause = err
	return d
}

// Unwrap returns the cause, which may be nil.
func (d Diagnostic) Unwrap() error { return d.Cause }

// Error formats d as compilers do, with the hint on a second line.
// Control characters are escaped, so the text is safe to print on a terminal.
func (d Diagnostic) Error() string {
	var b strings.Builder
	if d.File != "" {
		b.WriteString(Printable(d.File) + ":")
	}
	if d.Line > 0 {
		fmt.Fprintf(&b, "%d:%d:", d.Line, d.Column)
	}
	if b.Len() > 0 {
		b.WriteByte(' ')
	}
	fmt.Fprintf(&b, "%s[%s]", d.Severity, d.Code)
	if d.Pointer != "" {
		b.WriteString(" " + Printable(string(d.Pointer)))
	}
	b.WriteString(": " + Printable(d.Message))
	if d.Hint != "" {
		b.WriteString("\n    " + Printable(d.Hint))
	}
	return b.String()
}
