package opener_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func TestAnAddedFormatGetsItsOwnFiles(t *testing.T) {
	size := func(_ context.Context, f source.File, opts source.Options) (source.Source, error) {
		data, err := io.ReadAll(io.NewSectionReader(f, 0, f.Info().Size))
		if bytes.HasSuffix(data, []byte("?")) {
			return nil, errors.Join(err, errors.New("it ends in doubt"))
		}
		rows := must(table.FromColumns([]string{opts.Type}, []table.Column{table.ColumnOf(table.Int(int64(len(data))))}, limits.Limits{}))
		return source.Loaded(opts.Info(f.Info()), rows), errors.Join(err, f.Close())
	}
	o := files(map[string]string{
		"feed": `<?xml version="1.0"?>`, "page.csv": "<html>", "like-utf16.raw": "1\x002\x003\x004\x00", "like-zip.raw": "PK\x03\x04", "bad.raw": "?",
	})
	o.Formats = append([]source.Format{
		{Types: []string{"xml"}, Open: size, Sniff: func(head []byte) bool { return bytes.HasPrefix(head, []byte("<?xml")) }},
		{Types: []string{"raw"}, Open: size, Binary: true},
	}, o.Formats...)
	for name, want := range map[string]string{
		"feed": "xml:int\n21", "page.csv": "is a web page", "like-utf16.raw": "raw:int\n8", "like-zip.raw": "raw:int\n4",
		"bad.raw": `cannot read "bad.raw" as raw: it ends in doubt`,
	} {
		if rows, message := sourcetest.Print(o.Open(t.Context(), name, source.Options{})); !strings.Contains(rows+message, want) {
			t.Errorf("%s: got %q and %q, want %q", name, rows, message, want)
		}
	}
}
