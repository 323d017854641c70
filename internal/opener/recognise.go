package opener

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// recognise picks a file's format, and sets opts.Type to match.
func (o Opener) recognise(name string, head []byte, opts *source.Options) (source.Format, error) {
	format, err := o.formatOfType(opts.Type)
	if err != nil {
		return format, err
	}
	signed, hasSignature := o.sniff(head, true)
	what := o.unreadable(head)
	switch {
	case opts.Type != "" && format.Open == nil:
		return format, diag.Errorf(diag.SourceFormat, "", "%q is a single file, but %s tables are folders", name, opts.Type)
	case opts.Type != "" && hasSignature && !format.Binary:
		return format, diag.Errorf(diag.SourceFormat, "", "%q is %s, not %s", name, signed.Types[0], opts.Type).
			WithHint("remove format.type, or set it to %q", signed.Types[0])
	case opts.Type == "" && hasSignature:
		opts.Type = signed.Types[0]
		return signed, nil
	case what != "" && !format.Binary && !o.namedBinary(name, opts.Type):
		return format, diag.Errorf(diag.SourceFormat, "", "%q is %s, which cannot be read as data", name, what).
			WithHint("the formats that can be read are %s; a Go program adds another with prism.WithFormat", o.types())
	case opts.Type != "":
		return format, nil
	}
	if format, opts.Type = o.formatOfName(name); opts.Type != "" && (!takesAnyText(format) || !startsWithAKey(head)) {
		return format, nil
	}
	if format, ok := o.sniff(head, false); ok {
		opts.Type = format.Types[0]
		return format, nil
	}
	return format, diag.Errorf(diag.SourceFormat, "", "cannot tell the format of %q", name).
		WithHint("set format.type to one of %s", o.types())
}

func takesAnyText(f source.Format) bool { return slices.Contains(f.Types, "csv") }

// namedBinary reports whether the type, or else the file's name, picks a binary format that has no signature to be told by.
func (o Opener) namedBinary(name, typ string) bool {
	format, _ := o.formatOfType(typ)
	if typ == "" {
		format, _ = o.formatOfName(name)
	}
	return format.Binary && format.Sniff == nil
}

// unreadable names the kind of a file that no text format can read, unless one says that it can.
func (o Opener) unreadable(head []byte) string {
	what := foreign(head)
	if what == "" {
		return ""
	}
	if format, ok := o.sniff(head, false); ok && !takesAnyText(format) {
		return ""
	}
	return what
}

// startsWithAKey reports whether text opens as JSON rows do, which no header does.
func startsWithAKey(head []byte) bool {
	const space = " \t\r\n"
	rest, object := bytes.CutPrefix(bytes.TrimLeft(head, "\ufeff["+space), []byte("{"))
	rest, quoted := bytes.CutPrefix(bytes.TrimLeft(rest, space), []byte(`"`))
	_, rest, _ = bytes.Cut(rest, []byte(`"`))
	return object && quoted && bytes.HasPrefix(bytes.TrimLeft(rest, space), []byte(":"))
}

// foreign names the kind of a file that is surely not delimited text or JSON.
func foreign(head []byte) string {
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
		WithHint("the formats that can be read are %s; a Go program adds another with prism.WithFormat", o.types())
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
