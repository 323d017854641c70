// Package pqscan turns the pages of a Parquet file into batches of columns.
//
// It serves source/parquet, which reads a file under its own schema, and the
// table formats, which choose the nodes to read and may ask for exact values.
package pqscan

import (
	"context"
	"errors"
	"fmt"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// File is an open Parquet file, and a [source.Source] of its own columns.
type File struct {
	stored   source.File
	physical *pqfile.File
	info     source.Info
	lim      limits.Limits
	schema   table.Schema // a field for each child of the root
}

// Open reads the footer. Closing the result closes the stored file.
func Open(stored source.File, opts source.Options) (_ *File, err error) {
	f := &File{stored: stored, info: opts.Info(stored.Info()), lim: opts.Limits}
	defer f.describe(&err, nil)
	if f.physical, err = pqfile.Open(stored, opts.Limits); err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, n := range f.physical.Root.Children {
		field := table.Field{Name: n.Name, Kind: table.KindAny}
		for i := 2; taken[field.Name]; i++ {
			field.Name = fmt.Sprintf("%s_%d", n.Name, i)
		}
		if taken[field.Name] = true; isFlat(n) {
			field.Kind = newConverter(n).kind
		}
		f.schema = append(f.schema, field)
	}
	return f, nil
}

func isFlat(n *pqfile.Node) bool { return n.IsLeaf() && n.Rep == 0 }

// Info identifies the file.
func (f *File) Info() source.Info { return f.info }

// Schema has a field for each child of the root.
func (f *File) Schema() table.Schema { return f.schema }

// Physical returns the footer. A change to the annotation of a leaf applies to later scans.
func (f *File) Physical() *pqfile.File { return f.physical }

// Close closes the stored file.
func (f *File) Close() error { return f.stored.Close() }

// describe, when deferred, turns a panic or a plain error into a diagnostic
// that names the file, and the column being read if there is one.
func (f *File) describe(err *error, column *string) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("%v", r)
	}
	var d diag.Diagnostic
	if *err == nil || errors.Is(*err, context.Canceled) || errors.Is(*err, context.DeadlineExceeded) {
		return
	} else if errors.As(*err, &d) {
		*err = d
		return
	}
	what := fmt.Sprintf("%q as Parquet", f.info.Name)
	if column != nil && *column != "" {
		what = fmt.Sprintf("column %q of %q", *column, f.info.Name)
	}
	d = diag.Errorf(diag.SourceMalformed, "", "cannot read %s: %v", what, *err).WithHint("the file may be damaged, or not completely written")
	if unsupported := pqfile.UnsupportedError(""); errors.Is(*err, pqfile.ErrEncrypted) || errors.As(*err, &unsupported) {
		d.Code, d.Hint = diag.SourceFormat, "write the file again without that"
	}
	*err = d.WithCause(*err)
}
