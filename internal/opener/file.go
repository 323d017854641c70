package opener

import (
	"context"
	"errors"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/fileerr"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

// RefuseSkipLast returns an error if the settings leave out the last rows of a source that cannot do so.
func RefuseSkipLast(name string, s source.Settings) error {
	switch {
	case s.SkipLast < 0:
		return diag.Errorf(diag.SourceFormat, "", "format.skipLast cannot be %d", s.SkipLast).WithHint("use a number of rows, 0 or more")
	case s.SkipLast > 0:
		return diag.Errorf(diag.SourceFormat, "", "format.skipLast is for delimited text and workbooks, and %q is neither", redact.URL(name)).
			WithHint("leave the rows out with a filter")
	}
	return nil
}

// OpenFile opens one file as a source, and takes over closing it.
func (o Opener) OpenFile(ctx context.Context, f source.File, opts source.Options) (s source.Source, err error) {
	name := redact.URL(f.Info().Name)
	defer func() {
		if r := recover(); r != nil {
			err = diag.Errorf(diag.SourceMalformed, "", "cannot read %q: %v", name, r)
		}
		if err != nil {
			s, _ = nil, f.Close()
		}
	}()
	if opts.At != (source.Revision{}) {
		return nil, diag.Errorf(diag.SourceFormat, "", "%q is a plain file, which has no ref, snapshot or asOf", name).
			WithHint("leave that out, or give the folder of an Iceberg or Paimon table")
	}
	// replace swaps f for its unpacked content, and reads its first bytes.
	var head []byte
	replace := func(next source.File, err error) error {
		if err != nil {
			return fileerr.Wrap(name, err)
		}
		if head != nil {
			_ = f.Close()
		}
		f, head = next, make([]byte, min(1024, next.Info().Size))
		return source.ReadRange(f, head, 0)
	}
	if err := replace(f, nil); err != nil {
		return nil, err
	}
	if method := compression(head); method != "" {
		if err := replace(decompress(ctx, f, method, opts.Limits)); err != nil {
			return nil, err
		}
	}
	if _, signed := o.sniff(head, true); !signed && !o.namedBinary(name, opts.Type) && o.unreadable(head) == "" {
		enc, err := textEncoding(head, opts.Encoding)
		if enc != nil {
			err = replace(source.Spool(ctx, f.Info(), enc.NewDecoder().Reader(newFileStream(f))))
		}
		if err != nil {
			return nil, err
		}
	}
	format, err := o.recognise(name, head, &opts)
	if err != nil {
		return nil, err
	}
	if opts.SkipLast < 0 || !slices.Contains(format.Types, "csv") && !slices.Contains(format.Types, "xlsx") {
		if err := RefuseSkipLast(name, opts.Settings); err != nil {
			return nil, err
		}
	}
	if len(head) == 0 && opts.Type != "jsonl" && opts.Type != "ndjson" {
		return nil, diag.Errorf(diag.SourceMalformed, "", "%q is empty", name).
			WithHint("check that whatever writes it has finished").WithCause(errEmpty)
	}
	if s, err = format.Open(ctx, f, opts); err != nil && ctx.Err() == nil && !errors.As(err, new(diag.Diagnostic)) {
		err = diag.Errorf(diag.SourceMalformed, "", "cannot read %q as %s: %v", name, opts.Type, err).WithCause(err)
	}
	return s, err
}

// errEmpty is the cause of the error for a file with no bytes, which only JSON Lines allows.
var errEmpty = errors.New("the file is empty")
