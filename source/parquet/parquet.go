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

	"github.com/prism/prism/internal/pqscan"
	"github.com/prism/prism/source"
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

func open(_ context.Context, stored source.File, opts source.Options) (source.Source, error) {
	f, err := pqscan.Open(stored, opts)
	if err != nil {
		return nil, err
	}
	return f, nil
}
