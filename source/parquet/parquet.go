// Package parquet reads Parquet files.
//
// A scan reads only the columns asked for, skips the row groups that their
// statistics rule out, and decodes a page at a time, so its memory does not
// grow with the file. Dictionary-coded text stays coded.
//
// Integers are Int; floats, decimals and unsigned 64-bit integers are Float;
// times of day, UUIDs and other bytes are String; lists, maps and structs are Any.
package parquet

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Format returns the format of the type parquet.
func Format() source.Format {
	return source.Format{
		Types:      []string{"parquet"},
		Extensions: []string{"parq", "pq"},
		Binary:     true,
		Sniff: func(head []byte) bool {
			// A header may start with these letters too, but has no control character.
			return (bytes.HasPrefix(head, []byte("PAR1")) || bytes.HasPrefix(head, []byte("PARE"))) &&
				bytes.ContainsAny(head, "\x00\x01\x02\x03\x04\x15")
		},
		Open: open,
	}
}

type file struct {
	stored   source.File
	physical *pqfile.File
	info     source.Info
	lim      limits.Limits
	schema   table.Schema // a field for each child of the root
}

func open(_ context.Context, stored source.File, opts source.Options) (_ source.Source, err error) {
	f := &file{stored: stored, info: source.FileSourceInfo(stored.Info(), opts), lim: opts.Limits}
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

func (f *file) Info() source.Info    { return f.info }
func (f *file) Schema() table.Schema { return f.schema }
func (f *file) Close() error         { return f.stored.Close() }

// describe, when deferred, turns a panic or a plain error into a diagnostic
// that names the file, and the column being read if there is one.
func (f *file) describe(err *error, column *string) {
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
	d = diag.Errorf(diag.DataMalformed, "", "cannot read %s: %v", what, *err).WithHint("the file may be damaged, or not completely written")
	if unsupported := pqfile.UnsupportedError(""); errors.Is(*err, pqfile.ErrEncrypted) || errors.As(*err, &unsupported) {
		d.Code, d.Hint = diag.DataFormat, "write the file again without that"
	}
	*err = d.WithCause(*err)
}

// Physical gives the catalog the file's exact values, which it finds by this method.
func (f *file) Physical() *pqfile.File { return f.physical }
