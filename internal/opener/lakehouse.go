package opener

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

// tableFormat names the table format that a folder's entries show, if any.
func tableFormat(ctx context.Context, store source.Store, entries []source.FileInfo) string {
	at := func(name string) int {
		return slices.IndexFunc(entries, func(e source.FileInfo) bool { return e.Folder && path.Base(e.Name) == name })
	}
	// Folders of these names are common elsewhere, so what they hold must agree.
	holds := func(name, pattern string) bool {
		if at(name) < 0 {
			return false
		}
		inside, _ := store.List(ctx, entries[at(name)].Name)
		return slices.ContainsFunc(inside, func(e source.FileInfo) bool {
			ok, _ := path.Match(pattern, path.Base(e.Name))
			return ok
		})
	}
	switch {
	case at("_delta_log") >= 0:
		return "delta"
	case at(".hoodie") >= 0:
		return "hudi"
	case holds("schema", "schema-[0-9]*") && at("snapshot") >= 0:
		return "paimon"
	case holds("metadata", "*.metadata.json*"):
		return "iceberg"
	}
	return ""
}

// tableAbove returns the folder and format of the table that a folder is part of, if any. It only
// climbs out of folders that are named as a table names its own, so it seldom lists anything.
func tableAbove(ctx context.Context, store source.Store, folder string) (root, format string) {
	for {
		var base string
		if folder, base = path.Split(strings.TrimSuffix(folder, "/")); !isNamedLikeATablePart(base) {
			return "", ""
		}
		entries, _ := store.List(ctx, folder) // a folder that cannot be listed shows no table
		if format := tableFormat(ctx, store, entries); format != "" {
			return folder, format
		}
	}
}

func isNamedLikeATablePart(name string) bool {
	return name == "data" || strings.Contains(name, "=") || strings.HasPrefix(name, "bucket-") || name != "" && strings.Trim(name, "0123456789-") == ""
}

// plainTable is the diagnostic for a table whose files are asked for as plain ones.
func plainTable(root, format string) diag.Diagnostic {
	root = cmp.Or(redact.URL(strings.TrimSuffix(root, "/")), ".")
	d := diag.Errorf(diag.SourceFormat, "", "%q is a table in the %s format, whose files also hold rows that were deleted or replaced", root, format)
	if format == "delta" || format == "hudi" {
		return d.WithHint("that format cannot be read; copy the table's current rows to Parquet files with an engine that reads it")
	}
	return d.WithHint("give the table's own folder as the url, with format.type %q; a Go program also needs prism.WithFormat(%[1]s.Format())", format)
}

// noteTable warns, once a format, that the files being gathered are a table's.
func (w *walker) noteTable(root, format string) {
	if format == "" || slices.Contains(w.tables, format) {
		return
	}
	d := plainTable(root, format)
	d.Severity, d.Code, d.Message = diag.Warning, diag.SourceIrregular, d.Message+"; some were read as plain files"
	w.tables, w.warnings = append(w.tables, format), append(w.warnings, d)
}
