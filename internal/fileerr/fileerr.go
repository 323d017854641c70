// Package fileerr turns what goes wrong with a stored file or table into a diagnostic.
package fileerr

import (
	"context"
	"errors"
	"io/fs"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
)

// Wrap describes a store's failure to open, list or read the named file.
func Wrap(name string, err error) error {
	var d diag.Diagnostic
	if errors.As(err, &d) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	name = redact.URL(name)
	reason := err
	if path := (*fs.PathError)(nil); errors.As(err, &path) {
		reason = path.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		d = diag.Errorf(diag.SourceNotFound, "", "there is no file %q", name).
			WithHint("a relative url starts from the spec's folder")
	case errors.Is(err, fs.ErrPermission):
		d = diag.Errorf(diag.SourceDenied, "", "cannot read %q: %v", name, reason).
			WithHint("check who may read the file")
	default:
		d = diag.Errorf(diag.SourceUnreadable, "", "cannot read %q: %v", name, reason)
	}
	return d.WithCause(err)
}

// Coded gives a catalog's plain error for a missing table, or for a refused caller, the code that says so. It passes on any other.
func Coded(err error) error {
	switch {
	case err == nil || errors.As(err, new(diag.Diagnostic)):
	case errors.Is(err, fs.ErrNotExist):
		return diag.Errorf(diag.SourceNotFound, "", "%v", err).WithCause(err)
	case errors.Is(err, fs.ErrPermission):
		return diag.Errorf(diag.SourceDenied, "", "%v", err).WithCause(err)
	}
	return err
}

// Changed returns the error for a file that changed after it was opened.
func Changed(name string) error {
	return diag.Errorf(diag.SourceChanged, "", "%q changed while it was being read", redact.URL(name)).
		WithHint("draw the chart again once the file is complete")
}
