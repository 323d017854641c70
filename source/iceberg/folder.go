package iceberg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

// folder is a table that is found without a catalog.
type folder struct {
	name     string // as it was asked for
	file     string // the metadata file, if that was named
	metadata string // the folder of metadata files
	files    lake.Files
	cache    *lake.Cache
}

func newFolder(store source.Store, name string, opts source.Options, cache *lake.Cache) *folder {
	if lake.Scheme(name) == "" {
		name = filepath.ToSlash(filepath.Clean(name)) // path.Clean would spoil a Windows share
	} else {
		name = strings.TrimRight(name, "/")
	}
	f := &folder{name: name, metadata: lake.Join(name, "metadata"), cache: cache}
	f.files = lake.Files{Store: store, Root: name, Stores: opts.Stores, Limits: opts.Limits}
	if strings.HasSuffix(name, ".json") || isMetadataFile(name) {
		f.file, f.metadata = name, parent(name)
		f.files.Root = parent(f.metadata)
	}
	return f
}

func parent(name string) string {
	if lake.Scheme(name) == "" {
		return filepath.ToSlash(filepath.Join(name, ".."))
	}
	return name[:strings.LastIndexByte(name, '/')]
}

// load reads the metadata file that was named, or else the newest.
func (f *folder) load(ctx context.Context) (*version, error) {
	if f.file != "" {
		return f.read(ctx, f.file)
	}
	return f.loadNewest(ctx)
}

func (f *folder) loadNewest(ctx context.Context) (*version, error) {
	entries, listErr := f.files.Store.List(ctx, f.metadata)
	file, err := f.newest(ctx, entries, listErr)
	if err != nil {
		return nil, err
	}
	v, err := f.read(ctx, file)
	if err != nil {
		return nil, err
	}
	return v, f.checkSuccessor(ctx, v, entries)
}

// checkSuccessor refuses a table if another was made in its folder after its last commit.
// Dropping a table may leave its files, whose numbers are then higher than its successor's.
func (f *folder) checkSuccessor(ctx context.Context, v *version, entries []source.FileInfo) error {
	firsts := slices.DeleteFunc(slices.Clone(entries), func(e source.FileInfo) bool { n, ok := fileVersion(e.Name); return !ok || n != 0 })
	if n, _ := fileVersion(v.file); len(firsts) < 2 || n == 0 {
		return nil
	}
	for _, first := range firsts {
		// One that cannot be read is from a creation that failed.
		if other, err := f.read(ctx, first.Name); err == nil && other.UUID != v.UUID && other.Updated > v.Updated {
			return diag.Errorf(diag.SourceFormat, "", "%q holds two tables: %q has the highest number, but %q starts a later table", v.name, redact.URL(v.file), redact.URL(first.Name)).
				WithHint("the first may have been dropped; read the table through its catalog, or give the metadata file as the url")
		}
	}
	return ctx.Err()
}

func (f *folder) read(ctx context.Context, file string) (*version, error) {
	const role = "metadata file"
	data, info, err := f.files.ReadAll(ctx, file, role)
	if err != nil {
		return nil, err
	}
	meta, err := parseMetadata(redact.URL(f.name), data, f.files.Limits)
	if err != nil {
		return nil, f.files.Damaged(file, role, err)
	}
	v := &version{
		metadata: meta, name: redact.URL(f.name), file: file, files: f.files, cache: f.cache, reload: f.loadNewest,
		perCaller: info.PerCaller || f.files.ReachesOtherStores(),
	}
	// Only a metadata file that is still in its table's layout shows where the rest has moved.
	elsewhere := meta.Properties["write.metadata.path"]
	switch base := path.Base(f.metadata); {
	case elsewhere != "" && lake.Normal(strings.TrimRight(elsewhere, "/")) != lake.Join(lake.Normal(meta.Location), "metadata"):
		v.files.Root, v.files.Recorded = f.metadata, elsewhere
	case base == "metadata", base == "." && f.holdsManifests(ctx):
		v.files.Recorded = meta.Location
	}
	return v, nil
}

// holdsManifests tells the folder of metadata, where its name is not known, from one that a single file was copied to.
func (f *folder) holdsManifests(ctx context.Context) bool {
	entries, _ := f.files.Store.List(ctx, f.metadata) // with no listing, paths are read as written
	return slices.ContainsFunc(entries, func(e source.FileInfo) bool { return strings.HasSuffix(e.Name, ".avro") })
}

// fileVersion returns the number in a name such as v3.metadata.json or 00003-UUID.gz.metadata.json.
func fileVersion(name string) (int, bool) {
	base := strings.TrimPrefix(path.Base(name), "v")
	n, err := strconv.Atoi(base[:max(strings.IndexAny(base, ".-"), 0)])
	return n, err == nil && isMetadataFile(name)
}

// newest returns the metadata file with the highest number. The version hint may lag behind
// a commit, so it only settles a tie, or serves where the folder cannot be listed.
func (f *folder) newest(ctx context.Context, entries []source.FileInfo, listErr error) (string, error) {
	var newest []string
	highest := -1
	for _, e := range entries {
		if n, ok := fileVersion(e.Name); ok && n > highest {
			highest, newest = n, []string{e.Name}
		} else if ok && n == highest {
			newest = append(newest, e.Name)
		}
	}
	if len(newest) == 1 {
		return newest[0], nil
	}
	hinted, err := f.hinted(ctx)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return hinted, err
	case len(newest) > 1:
		return "", diag.Errorf(diag.SourceFormat, "", "cannot tell whether %q or %q is the table's current metadata", redact.URL(newest[0]), redact.URL(newest[1])).
			WithHint("one may be from a commit that failed; read the table through its catalog, or give the metadata file as the url")
	case listErr != nil && !errors.Is(listErr, fs.ErrNotExist) && !errors.Is(listErr, errors.ErrUnsupported):
		return "", diag.From(listErr, diag.SourceUnreadable, "").Err()
	}
	return "", diag.Errorf(diag.SourceNotFound, "", "there is no Iceberg table at %q: no metadata file was found in %q", redact.URL(f.name), redact.URL(f.metadata)).
		WithHint("give the table's folder, or its current .metadata.json file").WithCause(fs.ErrNotExist)
}

func (f *folder) hinted(ctx context.Context) (string, error) {
	text, _, err := f.files.ReadAll(ctx, lake.Join(f.metadata, "version-hint.text"), "version hint")
	if err != nil {
		return "", err
	}
	hint := strings.TrimSpace(string(text))
	n, numbered := fileVersion(hint + ".metadata.json")
	if !numbered || strings.ContainsAny(hint, "v.-") { // it names the file
		return lake.Join(f.metadata, strings.TrimSuffix(path.Base(hint), ".metadata.json")+".metadata.json"), nil
	}
	found := lake.Join(f.metadata, fmt.Sprintf("v%d.metadata.json", n))
	// The bound stops a server that answers for any name.
	const mostLag = 1000
	for last := n + mostLag; n < last; n++ {
		name, err := f.numbered(ctx, n)
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return "", err
		}
		found = name
	}
	return found, nil
}

func (f *folder) numbered(ctx context.Context, n int) (name string, err error) {
	for _, form := range [...]string{"v%d.metadata.json", "v%d.gz.metadata.json"} {
		name = lake.Join(f.metadata, fmt.Sprintf(form, n))
		var file source.File
		if file, err = f.files.Open(ctx, name, "metadata file"); err == nil {
			return name, file.Close()
		} else if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return "", err
}
