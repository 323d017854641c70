package source

import (
	"context"
	"fmt"

	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
)

// Format reads one kind of file. Each format's package returns its own, and prism.WithFormat takes one.
// It needs Types, and Open or OpenTable.
type Format struct {
	// Types are the values of format.type that the format reads, its usual name
	// first. They are also the file extensions that it claims.
	Types []string
	// Extensions are further file extensions, without the dot.
	Extensions []string
	// Binary says that the files are not text, and that Sniff looks for a signature, which outranks a file's name.
	Binary bool
	// Sniff reports whether a file that starts with head looks like the format.
	// It is nil for a format that is only chosen by name. Text that is known to be
	// something other than rows, such as XML, reaches only a format whose Sniff claims it.
	Sniff func(head []byte) bool
	// Open reads a file that has been decompressed and, unless it is Binary or
	// in some encoding that nothing declares, turned into UTF-8. Options.Type is one of Types.
	// The source that it returns closes the file; on an error, the caller does,
	// and names the file in any error that is not a diagnostic.
	Open func(ctx context.Context, f File, opts Options) (Source, error)
	// OpenTable is set instead of Open by a format whose tables are folders.
	OpenTable func(ctx context.Context, store Store, name string, opts Options) (Source, error)
	// IsTable, if not nil, reports whether a folder or file whose format is not given is one of the format's tables.
	IsTable func(ctx context.Context, store Store, name string, folder bool) bool
}

// Settings are a spec's data.format, less what the plan applies. Whatever is
// left unset is worked out from the file.
type Settings struct {
	Type string // "csv", "json", "parquet" and so on

	Delimiter string   // between the cells of delimited text
	Quote     *string  // around a cell: `"`, or empty for none
	Encoding  string   // of text, by its name on the web: "utf-8", "windows-1252", "shift_jis"
	Skip      *int     // lines above the header
	SkipLast  int      // rows to leave out at the end of delimited text or a sheet, not counting empty ones
	Header    []string // names for the columns of text that has no header
	Decimal   string   // "." or ","
	Thousands *string  // between groups of digits; empty for none
	Missing   []string // what stands for no value in a column of numbers; nil for the usual spellings

	Property string // the path to the rows inside a JSON document
	Feature  string // the TopoJSON object to read as features
	Mesh     string // the TopoJSON object to read as one mesh
	Filter   string // the part of a mesh: "interior" or "exterior"

	Sheet string // of a workbook

	At Revision // of a table that keeps its history
}

// key returns text that differs whenever two Settings do.
func (s Settings) key() string {
	skip, thousands, quote := -1, "unset", "unset"
	if s.Skip != nil {
		skip = *s.Skip
	}
	if s.Thousands != nil {
		thousands = "=" + *s.Thousands
	}
	if s.Quote != nil {
		quote = "=" + *s.Quote
	}
	texts := []string{s.Type, s.Delimiter, quote, s.Encoding, s.Decimal, thousands, s.Property, s.Feature, s.Mesh, s.Filter, s.Sheet, s.At.Ref, s.At.Snapshot}
	return fmt.Sprintf("%q %d %d %q %q %t %d", texts, skip, s.SkipLast, s.Header, s.Missing, s.Missing == nil, s.At.AsOf.UnixMicro())
}

// Options are the settings of a source and the limits on reading it.
type Options struct {
	Settings
	Limits limits.Limits
	// Stores are the engine's, by URL scheme, for a table whose metadata names files under another scheme.
	Stores map[string]Store
}

// Info returns the [Info] of the source that a format reads from one file with these options.
func (o Options) Info(f FileInfo) Info {
	info := Info{Name: redact.URL(f.Name), Format: o.Type, PerCaller: f.PerCaller}
	if f.Version != "" {
		info.Version = f.Version + " " + o.key()
	}
	return info
}
