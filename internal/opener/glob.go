package opener

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/fileerr"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

// maxFolderDepth ends a walk that symbolic links have sent round in a circle.
const maxFolderDepth = 32

func isGlob(name string) bool { return strings.ContainsAny(name, "*?[") }

// walker finds the data files of a folder or glob.
type walker struct {
	Opener
	store    source.Store
	typed    bool // the format is given, so names need not tell it
	files    []string
	skipped  []string // in a folder, and not named like data
	tables   []string // the formats of the tables that some files belong to
	warnings diag.List
}

func (o Opener) openFolder(ctx context.Context, store source.Store, folder string, opts source.Options) (source.Source, error) {
	entries, err := store.List(ctx, folder)
	if err != nil {
		return nil, fileerr.Wrap(folder, err)
	}
	if typ := tableFormat(ctx, store, entries); typ != "" && opts.Type == "" {
		if format, _ := o.formatOfType(typ); format.OpenTable != nil {
			opts.Type = typ
			return format.OpenTable(ctx, store, folder, opts)
		}
	}
	w := &walker{Opener: o, store: store, typed: opts.Type != ""}
	if err := w.addAll(ctx, folder, entries, 0); err != nil {
		return nil, err
	}
	w.noteTable(tableAbove(ctx, store, folder))
	return w.open(ctx, folder, opts)
}

func (o Opener) openGlob(ctx context.Context, store source.Store, glob string, opts source.Options) (source.Source, error) {
	fixed := strings.LastIndexByte(glob[:strings.IndexAny(glob, "*?[")], '/') + 1
	patterns := strings.Split(strings.TrimSuffix(glob[fixed:], "/"), "/")
	w := &walker{Opener: o, store: store, typed: opts.Type != ""}
	if err := w.match(ctx, glob[:fixed], patterns, 0); err != nil {
		return nil, err
	}
	w.noteTable(tableAbove(ctx, store, glob[:fixed]))
	return w.open(ctx, glob, opts)
}

func (w *walker) open(ctx context.Context, name string, opts source.Options) (source.Source, error) {
	if len(w.files) == 0 {
		return nil, diag.Errorf(diag.SourceNotFound, "", "there are no data files in %q", redact.URL(name)).
			WithHint("a relative url starts from the spec's folder, and names that start with . or _ are left out").WithCause(fs.ErrNotExist)
	}
	slices.Sort(w.files)
	if len(w.skipped) > 0 {
		w.warnings = append(w.warnings, diag.Warnf(diag.SourceIrregular, "", "left out %d of the files in %q that are not named like data; the first is %q",
			len(w.skipped), redact.URL(name), redact.URL(w.skipped[0])).WithHint("choose the files with a glob, such as %q", strings.TrimPrefix(strings.TrimSuffix(redact.URL(name), "/")+"/*.csv", "./")))
	}
	return w.openUnion(ctx, w.store, redact.URL(name), slices.Compact(w.files), opts, w.warnings)
}

func (w *walker) list(ctx context.Context, folder string, depth int) ([]source.FileInfo, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if depth > maxFolderDepth {
		return nil, diag.Errorf(diag.SourceUnreadable, "", "%q is more than %d folders deep", redact.URL(folder), maxFolderDepth).
			WithHint("look for a symbolic link to a folder above it")
	}
	entries, err := w.store.List(ctx, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fileerr.Wrap(folder, err)
	}
	return entries, nil
}

// match adds what the patterns, one a level, find under a folder. The pattern
// ** stands for any number of levels.
func (w *walker) match(ctx context.Context, folder string, patterns []string, depth int) error {
	entries, err := w.list(ctx, folder, depth)
	if err != nil {
		return err
	}
	if len(patterns) == 0 || (len(patterns) == 1 && patterns[0] == "**") {
		return w.addAll(ctx, folder, entries, depth)
	}
	if format := tableFormat(ctx, w.store, entries); format != "" {
		before := len(w.files)
		defer func() {
			if len(w.files) > before {
				w.noteTable(folder, format)
			}
		}()
	}
	pattern, rest := patterns[0], patterns[1:]
	if pattern == "**" {
		if err := w.match(ctx, folder, rest, depth+1); err != nil {
			return err
		}
		rest = patterns
	}
	for _, e := range entries {
		base := path.Base(e.Name)
		ok, err := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), base)
		switch {
		case base != pattern && (err != nil || !ok || (hidden(e) && !strings.HasPrefix(pattern, base[:1]))):
		case e.Folder:
			if err := w.match(ctx, e.Name, rest, depth+1); err != nil {
				return err
			}
		case len(rest) == 0:
			w.files = append(w.files, e.Name)
		}
	}
	return nil
}

// addAll adds the data files among a folder's entries and under them.
func (w *walker) addAll(ctx context.Context, folder string, entries []source.FileInfo, depth int) error {
	if format := tableFormat(ctx, w.store, entries); format != "" {
		return plainTable(folder, format)
	}
	for _, e := range entries {
		_, typ := w.formatOfName(e.Name)
		switch ext := extension(e.Name); {
		case hidden(e):
		case e.Folder:
			if err := w.match(ctx, e.Name, nil, depth+1); err != nil {
				return err
			}
		case isNote(e.Name) || (typ == "" && ext != "" && !w.typed):
			w.skipped = append(w.skipped, e.Name)
		default:
			w.files = append(w.files, e.Name)
		}
	}
	return nil
}

// hidden reports whether an entry is one of the markers, checksums, locks and
// temporary folders that writers leave beside their data.
func hidden(e source.FileInfo) bool {
	base := path.Base(e.Name)
	return base[0] == '.' || strings.HasPrefix(base, "~$") || (base[0] == '_' && (!e.Folder || !strings.Contains(base, "=")))
}

func isNote(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(path.Base(name)), ".")
	return stem == "README" || stem == "LICENSE" || stem == "LICENCE"
}
