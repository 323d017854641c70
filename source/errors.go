package source

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/prism/prism/diag"
)

// fileError describes a store's failure to open, list or read the named file.
func fileError(name string, err error) error {
	var d diag.Diagnostic
	if errors.As(err, &d) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	name = Redact(name)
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

// Changed returns the error for a file that changed after it was opened.
func Changed(name string) error {
	return diag.Errorf(diag.SourceChanged, "", "%q changed while it was being read", Redact(name)).
		WithHint("draw the chart again once the file is complete")
}

// Redact returns a URL without its password and query, which may hold secrets.
// It returns a path as it is.
func Redact(url string) string {
	scheme, rest, ok := strings.Cut(url, "://")
	if !ok {
		return url
	}
	if i := strings.IndexAny(rest, "?#"); i >= 0 {
		rest = rest[:i]
	}
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndexByte(host, '@')+1:]
}
