// Package opener turns a URL into a source. It picks the store by the scheme and the format by the content or the name,
// unpacks compressed and encoded text, and joins the files of a folder or glob into one table.
package opener

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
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
		return openTable(ctx, format, store, name, opts)
	}
	f, err := store.Open(ctx, name)
	// Read as plain files, a table would bring back the rows that it has deleted.
	for _, format := range o.Formats {
		if opts.Type == "" && format.IsTable != nil && (err == nil || errors.Is(err, source.ErrFolder)) && format.IsTable(ctx, store, name, err != nil) {
			if err == nil {
				_ = f.Close()
			}
			opts.Type = format.Types[0]
			return openTable(ctx, format, store, name, opts)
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

func openTable(ctx context.Context, format source.Format, store source.Store, name string, opts source.Options) (source.Source, error) {
	if err := RefuseSkipLast(name, opts.Settings); err != nil {
		return nil, err
	}
	return format.OpenTable(ctx, store, name, opts)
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
