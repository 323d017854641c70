// Package opener turns a URL into a source. It picks the store by the scheme and the format by the content or the name,
// unpacks compressed and encoded text, and joins the files of a folder or glob into one table.
package opener

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/fileerr"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

// Opener opens the source that a URL names. Its zero value can read nothing.
type Opener struct {
	// Stores are by URL scheme, in lower case. The store for "" takes paths.
	Stores map[string]source.Store
	// Formats are tried in order on a file whose name does not give its format.
	Formats []source.Format
	// Stdin is what the URL "-" reads, if it is not nil.
	Stdin *Stdin
}

// Open opens a file, a folder, a glob, a data: URL or "-". It decompresses
// gzip, zstd and bzip2. Unless opts names the format, it is recognised by a
// signature, then by the file's name, then by how its text starts.
//
// The files of a folder or glob are one source, in order of name, with the
// columns of them all and one for each key=value folder.
func (o Opener) Open(ctx context.Context, location string, opts source.Options) (source.Source, error) {
	if _, err := o.formatOfType(opts.Type); err != nil {
		return nil, err
	}
	if location == "-" && o.Stdin != nil {
		f, err := o.Stdin.open(ctx)
		if err != nil {
			return nil, fileerr.Wrap("standard input", err)
		}
		return o.OpenFile(ctx, f, opts)
	}
	if rest, ok := strings.CutPrefix(location, "data:"); ok && strings.Contains(rest, ",") {
		return o.openDataURL(ctx, rest, opts)
	}
	store, name, err := o.store(location)
	if err != nil {
		return nil, err
	}
	opts.Stores = o.Stores
	if format, _ := o.formatOfType(opts.Type); format.OpenTable != nil {
		return format.OpenTable(ctx, store, name, opts)
	}
	f, err := store.Open(ctx, name)
	// Read as plain files, a table would bring back the rows that it has deleted.
	for _, format := range o.Formats {
		if opts.Type == "" && format.IsTable != nil && (err == nil || errors.Is(err, source.ErrFolder)) && format.IsTable(ctx, store, name, err != nil) {
			if err == nil {
				_ = f.Close()
			}
			return format.OpenTable(ctx, store, name, opts)
		}
	}
	switch {
	case err == nil:
		return o.OpenFile(ctx, f, opts)
	case errors.Is(err, source.ErrFolder):
		return o.openFolder(ctx, store, name, opts)
	case isGlob(name) && !errors.Is(err, fs.ErrPermission):
		if s, globErr := o.openGlob(ctx, store, name, opts); !errors.Is(globErr, errors.ErrUnsupported) {
			return s, globErr
		}
	case errors.Is(err, fs.ErrNotExist):
		return nil, notFound(ctx, store, name, err)
	}
	return nil, fileerr.Wrap(name, err)
}

// notFound suggests the nearest name in the folder of a missing file.
func notFound(ctx context.Context, store source.Store, name string, cause error) error {
	err := fileerr.Wrap(name, cause)
	folder, base := path.Split(name)
	entries, _ := store.List(ctx, folder) // without a listing there is just no suggestion
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = path.Base(e.Name)
	}
	var d diag.Diagnostic
	if near, ok := diag.Nearest(base, names); ok && near != base && errors.As(err, &d) {
		return d.WithHint("did you mean %q?", folder+near)
	}
	return err
}

func (o Opener) store(location string) (source.Store, string, error) {
	scheme, rest, isURL := strings.Cut(location, "://")
	if scheme = strings.ToLower(scheme); !isURL || strings.Contains(scheme, "/") {
		scheme = ""
	} else if scheme == "file" {
		scheme, location = "", unescape(strings.TrimPrefix(rest, "localhost"))
	}
	if scheme == "" {
		location = filepath.ToSlash(location) // globs, key=value folders and tables are taken apart at slashes
	}
	if location == "" {
		return nil, "", diag.Errorf(diag.SourceNotFound, "", "the url is empty").WithHint("name a file, a folder or a glob")
	}
	if store := o.Stores[scheme]; store != nil {
		return store, location, nil
	}
	d := diag.Errorf(diag.SourceDenied, "", "cannot read %q: ", redact.URL(location))
	switch scheme {
	case "":
		d.Message += "reading files is not allowed here"
		return nil, "", d.WithHint("put the rows in data.values, or give the engine a folder with prism.WithFS")
	case "http", "https", "s3", "s3a":
		d.Message += "the network is not allowed here"
		return nil, "", d.WithHint("use a local copy of the file; or leave out --offline, or give the engine a store for %s", scheme)
	}
	d.Message += "there is no store for " + scheme + "://"
	return nil, "", d.WithHint("use a local copy of the file, or give the engine a store for %s", scheme)
}

// unescape decodes percent escapes, and leaves text with a stray % as it is.
func unescape(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil {
		return decoded
	}
	return s
}

func (o Opener) openDataURL(ctx context.Context, rest string, opts source.Options) (source.Source, error) {
	media, text, _ := strings.Cut(rest, ",")
	data := []byte(unescape(text))
	if strings.HasSuffix(media, ";base64") {
		var err error
		if data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(string(data), "=")); err != nil {
			return nil, diag.Errorf(diag.SourceMalformed, "", "the data: URL is not valid base64: %v", err)
		}
	}
	return o.OpenBytes(ctx, "the data: URL", data, opts)
}

// OpenBytes opens a file's content, such as CSV text given in a spec.
func (o Opener) OpenBytes(ctx context.Context, name string, data []byte, opts source.Options) (source.Source, error) {
	version := fmt.Sprintf("sha256:%x", sha256.Sum256(data))
	return o.OpenFile(ctx, source.BytesFile(source.FileInfo{Name: name, Version: version}, data), opts)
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
	if _, binary := o.sniff(head, true); !binary && unreadable(head) == "" {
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
	if len(head) == 0 && opts.Type != "jsonl" && opts.Type != "ndjson" {
		return nil, diag.Errorf(diag.SourceMalformed, "", "%q is empty", name).
			WithHint("check that whatever writes it has finished").WithCause(errEmpty)
	}
	return format.Open(ctx, f, opts)
}

// errEmpty is the cause of the error for a file with no bytes, which only JSON Lines allows.
var errEmpty = errors.New("the file is empty")

// recognise picks a file's format, and sets opts.Type to match.
func (o Opener) recognise(name string, head []byte, opts *source.Options) (source.Format, error) {
	format, err := o.formatOfType(opts.Type)
	if err != nil {
		return format, err
	}
	signed, hasSignature := o.sniff(head, true)
	what := unreadable(head)
	switch {
	case opts.Type != "" && format.Open == nil:
		return format, diag.Errorf(diag.SourceFormat, "", "%q is a single file, but %s tables are folders", name, opts.Type)
	case opts.Type != "" && hasSignature && !format.Binary:
		return format, diag.Errorf(diag.SourceFormat, "", "%q is %s, not %s", name, signed.Types[0], opts.Type).
			WithHint("remove format.type, or set it to %q", signed.Types[0])
	case opts.Type == "" && hasSignature:
		opts.Type = signed.Types[0]
		return signed, nil
	case what != "" && !format.Binary:
		return format, diag.Errorf(diag.SourceFormat, "", "%q is %s, which cannot be read as data", name, what).
			WithHint("the formats that can be read are %s", o.types())
	case opts.Type != "":
		return format, nil
	}
	if format, opts.Type = o.formatOfName(name); opts.Type != "" && (!slices.Contains(format.Types, "csv") || !startsWithAKey(head)) {
		return format, nil
	}
	if format, ok := o.sniff(head, false); ok {
		opts.Type = format.Types[0]
		return format, nil
	}
	return format, diag.Errorf(diag.SourceFormat, "", "cannot tell the format of %q", name).
		WithHint("set format.type to one of %s", o.types())
}

// startsWithAKey reports whether text opens as JSON rows do, which no header does.
func startsWithAKey(head []byte) bool {
	const space = " \t\r\n"
	rest, object := bytes.CutPrefix(bytes.TrimLeft(head, "\ufeff["+space), []byte("{"))
	rest, quoted := bytes.CutPrefix(bytes.TrimLeft(rest, space), []byte(`"`))
	_, rest, _ = bytes.Cut(rest, []byte(`"`))
	return object && quoted && bytes.HasPrefix(bytes.TrimLeft(rest, space), []byte(":"))
}

// unreadable names the kind of a file that is surely not delimited text or JSON.
func unreadable(head []byte) string {
	const tarMark = 257 // an offset
	switch {
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		return "compressed with xz"
	case bytes.HasPrefix(head, []byte("\x04\x22\x4d\x18")):
		return "compressed with LZ4"
	case bytes.HasPrefix(head, []byte("7z\xbc\xaf")):
		return "a 7-Zip archive"
	case len(head) > tarMark && head[tarMark-1] == 0 && bytes.HasPrefix(head[tarMark:], []byte("ustar")):
		return "a tar archive"
	}
	start := bytes.ToLower(bytes.TrimSpace(head[:min(len(head), 64)]))
	for _, k := range [...]struct{ signature, what string }{
		{"pk\x03\x04", "a zip archive or a workbook"},
		{"arrow1\x00", "an Arrow file"},
		{"obj\x01", "an Avro file"},
		{"sqlite format 3\x00", "an SQLite database"},
		{"%pdf-", "a PDF"},
		{"<!doctype html", "a web page"},
		{"<html", "a web page"},
		{"<?xml", "XML"},
		{"version https://git-lfs", "a Git LFS pointer"},
	} {
		if bytes.HasPrefix(start, []byte(k.signature)) {
			return k.what
		}
	}
	return ""
}

func (o Opener) sniff(head []byte, binary bool) (source.Format, bool) {
	for _, f := range o.Formats {
		if f.Binary == binary && f.Sniff != nil && f.Open != nil && f.Sniff(head) {
			return f, true
		}
	}
	return source.Format{}, false
}

// formatOfType returns the zero Format for an empty type.
func (o Opener) formatOfType(typ string) (source.Format, error) {
	for _, f := range o.Formats {
		if slices.Contains(f.Types, typ) {
			return f, nil
		}
	}
	if typ == "" {
		return source.Format{}, nil
	}
	return source.Format{}, diag.Errorf(diag.SourceFormat, "", "the format %q cannot be read here", typ).
		WithHint("the formats that can be read are %s", o.types())
}

// formatOfName returns the format and type that a name's extension claims, or an empty type.
func (o Opener) formatOfName(name string) (source.Format, string) {
	ext := extension(name)
	for _, f := range o.Formats {
		switch {
		case f.Open == nil:
		case slices.Contains(f.Types, ext):
			return f, ext
		case slices.Contains(f.Extensions, ext):
			return f, f.Types[0]
		}
	}
	return source.Format{}, ""
}

// extension returns a name's extension in lower case, looking past that of a compressor.
func extension(name string) string {
	name = strings.ToLower(name)
	switch ext := path.Ext(name); ext {
	case ".gz", ".gzip", ".zst", ".zstd", ".bz2":
		name = strings.TrimSuffix(name, ext)
	}
	return strings.TrimPrefix(path.Ext(name), ".")
}

func (o Opener) types() string {
	var types []string
	for _, f := range o.Formats {
		types = append(types, f.Types...)
	}
	return cmp.Or(strings.Join(types, ", "), "none")
}
