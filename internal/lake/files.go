package lake

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// Files opens the files of one table, and names them in errors.
type Files struct {
	// Store holds the table's folder, which it calls Root. It is nil for a table that is read where its metadata says.
	Store source.Store
	Root  string
	// Recorded is where the metadata says that Root is. Paths under it are read under Root, so a table can move.
	Recorded string
	// Stores, by scheme, hold the files that are elsewhere.
	Stores map[string]source.Store
	Limits limits.Limits
}

// Normal returns one spelling of a location: Hadoop's schemes for S3 become s3, and a file URL becomes a path.
func Normal(location string) string {
	scheme, rest, _ := strings.Cut(location, ":")
	switch strings.ToLower(scheme) {
	case "s3a", "s3n":
		return "s3:" + rest
	case "file":
		if rest = strings.TrimPrefix(rest, "//localhost"); strings.HasPrefix(rest, "/") {
			return "/" + strings.TrimLeft(rest, "/")
		}
		return rest
	}
	return strings.TrimPrefix(location, "./")
}

// Scheme returns the scheme of a normal location, or "" for a path.
func Scheme(location string) string {
	if scheme, _, ok := strings.Cut(location, ":/"); ok && len(scheme) > 1 && !strings.Contains(scheme, "/") {
		return strings.ToLower(scheme)
	}
	return ""
}

// Join returns the name of a file under a folder. The rest is taken as written, so it is escaped for the web.
func Join(folder, rest string) string {
	if strings.HasPrefix(Scheme(folder), "http") {
		rest = (&url.URL{Path: rest}).EscapedPath()
	}
	if folder == "" || folder == "." {
		return rest
	}
	return strings.TrimSuffix(folder, "/") + "/" + rest
}

// Name returns where a path is now.
func (f *Files) Name(path string) string {
	name, _ := f.locate(path)
	return name
}

func (f *Files) locate(path string) (name string, inside bool) {
	path = Normal(path)
	if f.Store != nil && f.Recorded != "" {
		if rest, ok := strings.CutPrefix(path, strings.TrimRight(Normal(f.Recorded), "/")+"/"); ok {
			return Join(f.Root, strings.TrimLeft(rest, "/")), true
		}
	}
	return path, false
}

// rootScheme is the scheme of the locations that Store serves.
func (f *Files) rootScheme() string { return Scheme(Normal(f.Root)) }

// ReachesOtherStores reports whether the metadata could name a file outside Store. Access to
// such a file may differ by caller, which is not known until it is opened.
func (f *Files) ReachesOtherStores() bool {
	for scheme := range f.Stores {
		if scheme != "" && Scheme(Normal(scheme+"://")) != f.rootScheme() {
			return true
		}
	}
	return false
}

// Open opens a file. The role, such as "manifest", is for errors; that of a missing file wraps fs.ErrNotExist.
func (f *Files) Open(ctx context.Context, path, role string) (source.File, error) {
	name, inside := f.locate(path)
	store, scheme := f.Store, Scheme(name)
	if !inside && (store == nil || scheme != f.rootScheme()) {
		if store = f.Stores[scheme]; scheme == "" && f.Store != nil {
			return nil, diag.Errorf(diag.SourceDenied, "", "the %s %q is on this machine, but its table is not", role, name).
				WithHint("a remote table may name only remote files")
		}
	}
	if store == nil {
		what := scheme + "://"
		if scheme == "" {
			what = "files on this machine"
		}
		return nil, diag.Errorf(diag.SourceDenied, "", "cannot read the %s %q: there is no store for %s", role, redact.URL(name), what).
			WithHint("copy the table to a folder or to S3, or give the engine a store for it")
	}
	file, err := store.Open(ctx, name)
	var d diag.Diagnostic
	switch {
	case err == nil:
		return file, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, fs.ErrNotExist):
		d = diag.Errorf(diag.SourceNotFound, "", "the table's %s %q is missing", role, redact.URL(name)).
			WithHint("the snapshot may have expired, or the table was not copied whole")
	case errors.As(err, &d):
		return nil, err
	case errors.Is(err, fs.ErrPermission):
		d = diag.Errorf(diag.SourceDenied, "", "cannot read the %s %q: permission denied", role, redact.URL(name)).WithHint("check who may read the file")
	default:
		d = diag.Errorf(diag.SourceUnreadable, "", "cannot read the %s %q: %v", role, redact.URL(name), err)
	}
	return nil, d.WithCause(err)
}

// ReadAll returns a whole file.
func (f *Files) ReadAll(ctx context.Context, path, role string) ([]byte, source.FileInfo, error) {
	return f.ReadRange(ctx, path, role, 0, -1)
}

// ReadRange returns so many bytes from an offset, or with a size of -1 all the rest.
func (f *Files) ReadRange(ctx context.Context, path, role string, offset, size int64) ([]byte, source.FileInfo, error) {
	file, err := f.Open(ctx, path, role)
	if err != nil {
		return nil, source.FileInfo{}, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	info := file.Info()
	if size == -1 {
		size = info.Size - offset
	}
	if offset < 0 || size < 0 || size > info.Size-offset {
		return nil, info, f.Damaged(path, role, errors.New("it is cut short"))
	}
	if err := f.Limits.Check(limits.Memory, float64(size), "", "the "+role+" "+redact.URL(info.Name)); err != nil {
		return nil, info, err
	}
	data := make([]byte, size)
	return data, info, source.ReadRange(file, data, offset)
}

// Damaged returns a diagnostic that blames a file. It passes on nil, a diagnostic and a context's error.
func (f *Files) Damaged(path, role string, err error) error {
	var d diag.Diagnostic
	if err == nil || errors.As(err, &d) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return diag.Errorf(diag.SourceMalformed, "", "cannot read the %s %q: %v", role, redact.URL(f.Name(path)), err).
		WithHint("the file may be damaged, or not completely written").WithCause(err)
}
