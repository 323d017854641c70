package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/terminal"
)

// output is a file that appears whole or not at all. Nothing is created before the first write.
type output struct {
	path string
	file *os.File
	// direct is set for a device or a pipe, which cannot be replaced.
	direct   bool
	progress *terminal.Progress
}

func isStdout(path string) bool { return path == "" || path == "-" }

// writeTo gives write the named file, or standard output for "" and "-". The file is kept only if write
// succeeds, and the program has not been interrupted by then.
func (a *app) writeTo(path string, write func(io.Writer) error) error {
	if isStdout(path) {
		return write(a.stdout)
	}
	out := &output{path: path, progress: a.progress}
	err := write(out)
	select {
	case <-a.interrupted:
		err = cmp.Or(err, context.Canceled)
	default:
	}
	if err != nil {
		out.discard()
		return err
	}
	return out.failure(out.commit())
}

// writeFile is writeTo for bytes that are at hand.
func (a *app) writeFile(path string, data []byte) error {
	return a.writeTo(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func (o *output) Write(p []byte) (int, error) {
	if o.file == nil {
		if err := o.open(); err != nil {
			return 0, o.failure(err)
		}
	}
	n, err := o.file.Write(p)
	return n, o.failure(err)
}

func (o *output) open() (err error) {
	existing, statErr := os.Stat(o.path)
	if o.direct = statErr == nil && !existing.Mode().IsRegular(); o.direct {
		o.progress.End() // the device may be its terminal
		o.file, err = os.OpenFile(o.path, os.O_WRONLY, 0)
		return err
	}
	// Writing through a link replaces what it points to, and not the link.
	if target, err := filepath.EvalSymlinks(o.path); err == nil {
		o.path = target
	}
	folder := filepath.Dir(o.path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	draft := filepath.Join(folder, ".prism-"+strconv.FormatUint(rand.Uint64(), 36))
	if o.file, err = os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil && statErr == nil {
		err = o.file.Chmod(existing.Mode().Perm())
	}
	return err
}

func (o *output) commit() error {
	_, err := o.Write(nil)
	if err == nil {
		err = o.file.Close()
	}
	if err == nil && !o.direct {
		err = os.Rename(o.file.Name(), o.path)
	}
	if err != nil {
		o.discard()
	}
	return err
}

// discard removes the draft. Its own errors would only hide the one that led here.
func (o *output) discard() {
	if o.file != nil {
		if _ = o.file.Close(); !o.direct {
			_ = os.Remove(o.file.Name())
		}
	}
}

func (o *output) failure(err error) error {
	if err == nil || errors.As(err, new(diag.Diagnostic)) {
		return err
	}
	return diag.Errorf(diag.RenderWrite, "", "%s cannot be written: %v", o.path, cause(err)).WithCause(err)
}

// cause strips the path from an error about a file, which may be that of a draft.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
