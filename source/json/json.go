// Package json reads JSON, JSON Lines and GeoJSON as tables.
//
// A document is an array of rows or a single row, or holds them at the path
// format.property. Rows become fields as in [table.FromInline]. Any row may
// bring a new field, so opening a file looks at them all. A large file of
// objects, in an array or one after another, is then streamed on every core.
// Any other is held whole.
package json

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/legacy"
	"github.com/prism/prism/table"
)

const (
	// streamFrom is the size in bytes past which a file is streamed.
	streamFrom = 4 << 20
	// splitSize is about how many bytes one core decodes at a time.
	splitSize = 1 << 20
	// leading is what may come before a document.
	leading = "\ufeff \t\r\n"
)

// Format returns the format of the types json, jsonl, ndjson and geojson.
func Format() source.Format {
	return source.Format{
		Types:      []string{"json", "jsonl", "ndjson", "geojson"},
		Extensions: []string{"jsonc", "ldjson"},
		Sniff:      looksLikeJSON,
		Open:       (&reader{streamFrom: streamFrom, splitSize: splitSize}).open,
	}
}

// looksLikeJSON tells a document from delimited text whose first name is in brackets, such as [id].
func looksLikeJSON(head []byte) bool {
	for head = bytes.TrimLeft(head, leading); bytes.HasPrefix(head, []byte("//")); head = bytes.TrimLeft(head, leading) {
		_, head, _ = bytes.Cut(head, []byte("\n"))
	}
	if first(head) != '[' {
		return first(head) == '{'
	}
	w := walker{text: head}
	at := w.space(1)
	return (w.byteAt(at)|0x20)-'a' >= 26 || w.value(at, 1) >= 0
}

// first returns the first byte of a document that is not space, or 0.
func first(data []byte) byte {
	if data = bytes.TrimLeft(data, leading); len(data) > 0 {
		return data[0]
	}
	return 0
}

type reader struct {
	streamFrom, splitSize int64
	outlines              outlines
}

func (r *reader) open(ctx context.Context, f source.File, opts source.Options) (source.Source, error) {
	info := opts.Info(f.Info())
	info.Schemaless = true
	if f.Info().Size <= min(r.streamFrom, opts.Limits.Get(limits.Memory)/32) || opts.Property != "" || opts.Type == "geojson" {
		return load(f, info, opts)
	}
	o, err := r.outlines.get(ctx, info.Version, surveyor{f, opts.Limits, r.splitSize})
	s := &stream{File: f, outline: o, info: info, lim: opts.Limits}
	if err == nil {
		s.schema, s.fieldOf, err = o.fields()
	}
	switch {
	case errors.Is(err, errNotPlain), err == nil && o.rows < 2:
		return load(f, info, opts)
	case err != nil:
		return nil, err
	}
	return s, nil
}

// load reads a file whole.
func load(f source.File, info source.Info, opts source.Options) (source.Source, error) {
	// The text, the decoder's copy and the values are all held for a moment.
	check := func(values int) error {
		const valueSize = 64
		return opts.Limits.Check(limits.Memory, float64(3*float64(f.Info().Size))+float64(valueSize*float64(values)), "",
			"reading "+info.Name+" whole, as it is not just objects in plain JSON,")
	}
	if err := check(0); err != nil {
		return nil, err
	}
	data, err := read(f, nil, 0, f.Info().Size)
	if err == nil {
		err = check(bytes.Count(data, []byte(",")) + bytes.Count(data, []byte("[")) + bytes.Count(data, []byte("{")))
	}
	if err != nil {
		return nil, err
	}
	var warnings diag.List
	data, repaired := legacy.Repair(data)
	if repaired {
		warnings = diag.List{legacy.Warning(info.Name)}
	}
	t, err := decode(data, opts)
	if err == nil && opts.Property == "" && isDataFrame(t) {
		warnings = append(warnings, diag.Warnf(diag.SourceIrregular, "", "%q looks like a data frame saved as one object, and was read as one row", info.Name).
			WithHint(`save it as a list of rows, as pandas does with to_json(orient="records")`))
	}
	if d := (diag.Diagnostic{}); errors.As(err, &d) {
		d.Message = fmt.Sprintf("in %q, %s", info.Name, d.Message)
		if d.Code == diag.SourceMalformed && first(data) != '[' && first(data) != '{' {
			d = d.WithHint("if the file is not JSON, set format.type")
		}
		return nil, d
	} else if err != nil {
		return nil, err
	}
	return source.Loaded(info, t, warnings...), f.Close()
}

func decode(data []byte, opts source.Options) (*table.Table, error) {
	lines := opts.Type == "jsonl" || opts.Type == "ndjson"
	// Files joined end to end bring their marks along. No string holds a raw line end, so none is changed.
	if mark := []byte("\n\ufeff"); bytes.Contains(data, mark) {
		data = bytes.ReplaceAll(data, mark, []byte("\n"))
	}
	if opts.Property == "" && !lines && first(data) == '[' {
		return table.FromInline(data, nil, opts.Limits)
	}
	if opts.Property == "" && lines {
		// An array of objects under the wrong name is still a list of rows.
		if _, rest, _ := bytes.Cut(data, []byte("[")); first(data) == '[' && first(rest) == '{' {
			if t, err := table.FromInline(data, nil, opts.Limits); err == nil {
				return t, nil
			}
		}
		return table.FromJSONLines(data, nil, opts.Limits)
	}
	doc, err := table.ParseJSON(data)
	if err != nil {
		// Many tools write one object after another under the name .json.
		if d, ok := errors.AsType[diag.Diagnostic](err); ok && opts.Property == "" && strings.HasSuffix(d.Message, "expected nothing more but found '{'") {
			return table.FromJSONLines(data, nil, opts.Limits)
		}
		return nil, err
	}
	if doc, err = property(doc, opts.Property); err != nil {
		return nil, err
	}
	if opts.Type == "geojson" && doc.Get("features").Kind() == table.KindList {
		doc = doc.Get("features")
	}
	if doc.Kind() == table.KindList {
		return table.FromRows(doc.Items(), nil, opts.Limits)
	}
	return table.FromRows([]table.Value{doc}, nil, opts.Limits)
}

// isDataFrame reports whether a table's one row is a whole table, as pandas saves one by column, by index or split.
func isDataFrame(t *table.Table) bool {
	if t.Len() != 1 {
		return false
	}
	names := t.Schema().Names()
	if slices.Equal(names, []string{"columns", "index", "data"}) {
		return true
	}
	numbered := func(keys []string) bool { return len(keys) > 1 && keys[0] == "0" && keys[1] == "1" }
	return len(names) > 0 && !slices.ContainsFunc(t.Columns(), func(c table.Column) bool {
		v := c.ValueAt(0)
		return v.Kind() != table.KindObject || !numbered(names) && !numbered(v.Keys())
	})
}

// property follows a path such as a.b[0]["c.d"] into a document.
func property(doc table.Value, path string) (table.Value, error) {
	if v := doc.Get(path); path != "" && !v.IsUndefined() {
		return v, nil
	}
	for _, key := range splitPath(path) {
		next := doc.Get(key)
		if i, err := strconv.Atoi(key); err == nil && doc.Kind() == table.KindList {
			next = doc.Index(i)
		}
		if next.IsUndefined() {
			d := diag.Errorf(diag.SourceFormat, "", "format.property %q leads nowhere: there is no %q", path, key)
			if near, ok := diag.Nearest(key, doc.Keys()); ok {
				return doc, d.WithHint("did you mean %q?", near)
			} else if keys := doc.Keys(); len(keys) > 0 {
				return doc, d.WithHint("the keys there include %q", keys[:min(len(keys), 8)])
			}
			return doc, d.WithHint("remove format.property if the document is already the list of rows")
		}
		doc = next
	}
	return doc, nil
}

func splitPath(path string) []string {
	var keys []string
	var key strings.Builder
	var quote byte
	flush := func() {
		if key.Len() > 0 {
			keys = append(keys, key.String())
			key.Reset()
		}
	}
	for i := 0; i < len(path); i++ {
		switch c := path[i]; {
		case c == '\\' && i+1 < len(path):
			i++
			key.WriteByte(path[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'') && i > 0 && path[i-1] == '[':
			quote = c
		case quote == 0 && (c == '.' || c == '[' || c == ']'):
			flush()
		default:
			key.WriteByte(c)
		}
	}
	flush()
	return keys
}
