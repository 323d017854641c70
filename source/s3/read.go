package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/fileerr"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/ranged"
)

// headSize is how much opening fetches: all of most metadata files, and little
// enough that a thousand open files stay small.
const headSize = 64 << 10

// Open fetches the start of a file and pins its version.
func (s *Store) Open(ctx context.Context, name string) (source.File, error) {
	at, err := parse(name)
	if err != nil {
		return nil, err
	}
	if at.key == at.prefix() {
		return nil, source.ErrFolder
	}
	f, err := s.open(ctx, at)
	if errors.Is(err, errNoKey) {
		// A folder is only the keys under it. One that cannot be listed is as good as missing.
		if inside, _ := s.list(ctx, at, 1); len(inside) > 0 {
			return nil, source.ErrFolder
		}
	}
	return f, err
}

func (s *Store) open(ctx context.Context, at location) (f source.File, err error) {
	get := func(options minio.GetObjectOptions) error {
		return s.do(ctx, "read", at, func(attempt context.Context, client *minio.Core) error {
			body, object, header, err := client.GetObject(attempt, at.bucket, at.key, options)
			if err != nil {
				return err
			}
			defer func() { _ = body.Close() }()
			info := source.FileInfo{Name: at.String(), PerCaller: s.config.PerCaller}
			if object.ETag != "" {
				info.Version = fmt.Sprintf("%s %q %s", client.EndpointURL().Host, at, object.ETag)
			}
			if header.Get("Content-Range") == "" { // the server has sent it all
				f, err = source.Spool(ctx, info, body)
				return err
			}
			start, end, size := ranged.Sent(header)
			if start != 0 || end != min(size, headSize) || (end < size && object.ETag == "") {
				return badRange(at)
			}
			head := make([]byte, end)
			if _, err := io.ReadFull(body, head); err != nil {
				return err
			}
			info.Size = size
			f = ranged.File(info, head, (&pinned{ctx, s, at, info, object.ETag}).read)
			return nil
		})
	}
	if err = get(byteRange(0, headSize)); errors.Is(err, errNoRange) {
		err = get(minio.GetObjectOptions{})
	}
	return f, err
}

// byteRange asks for the bytes from start up to end.
func byteRange(start, end int64) (options minio.GetObjectOptions) {
	options.Set("Range", ranged.Header(start, end))
	return options
}

func badRange(at location) error {
	return diag.Errorf(diag.SourceUnreadable, "", "cannot read %q: the server did not send the range that was asked for, with an ETag", redact.URL(at.String())).
		WithHint("check that the endpoint is an S3 server, and that no proxy changes its answers")
}

// pinned is one version of an object.
type pinned struct {
	ctx   context.Context // of Open; reads end when it does
	store *Store
	at    location
	info  source.FileInfo
	etag  string
}

func (f *pinned) read(p []byte, offset int64) (n int, err error) {
	// After a cut, the next attempt asks only for what is left.
	err = f.store.do(f.ctx, "read", f.at, func(ctx context.Context, client *minio.Core) error {
		got, err := f.fetch(ctx, client, p[n:], offset+int64(n))
		n += got
		return err
	})
	if errors.Is(err, errPrecondition) || errors.Is(err, errNoRange) || errors.Is(err, errNoKey) {
		err = fileerr.Changed(f.info.Name)
	}
	return n, err
}

func (f *pinned) fetch(ctx context.Context, client *minio.Core, p []byte, offset int64) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	options := byteRange(offset, offset+int64(len(p)))
	options.Set("If-Match", `"`+f.etag+`"`)
	body, object, header, err := client.GetObject(ctx, f.at.bucket, f.at.key, options)
	if err != nil {
		return 0, err
	}
	defer func() { _ = body.Close() }()
	switch start, end, size := ranged.Sent(header); {
	case object.ETag != f.etag: // not every server heeds If-Match
		return 0, fileerr.Changed(f.info.Name)
	case start != offset || end-start != int64(len(p)) || size != f.info.Size:
		return 0, badRange(f.at)
	}
	return io.ReadFull(body, p)
}

// List returns the files and folders directly inside a folder, in order of name.
// A folder with no key under it does not exist, unless it is a whole bucket.
func (s *Store) List(ctx context.Context, folder string) ([]source.FileInfo, error) {
	at, err := parse(folder)
	if err != nil {
		return nil, err
	}
	found, err := s.list(ctx, at, 0)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 && at.key != "" {
		return nil, diag.Errorf(diag.SourceNotFound, "", "there is no folder %q", redact.URL(folder)).
			WithHint("check the key, whose case matters").WithCause(fs.ErrNotExist)
	}
	files := make([]source.FileInfo, 0, len(found))
	for _, e := range found {
		if e.key == at.prefix() { // the empty object with which consoles mark a folder
			continue
		}
		key, isFolder := strings.CutSuffix(e.key, "/")
		if key == at.prefix() { // a folder with no name is told from its parent by the second slash
			key = e.key
		}
		files = append(files, source.FileInfo{Name: at.at(key).String(), Size: e.size, Folder: isFolder, Remote: true, PerCaller: s.config.PerCaller})
	}
	slices.SortStableFunc(files, func(a, b source.FileInfo) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

// entry is an object, or with a closing slash a folder.
type entry struct {
	key  string
	size int64
}

// list returns what is inside a folder, through every page, or up to a limit that is not 0.
func (s *Store) list(ctx context.Context, at location, limit int) (found []entry, err error) {
	options := minio.ListObjectsOptions{Prefix: at.prefix(), MaxKeys: limit, FetchOwner: new(false)}
	err = s.do(ctx, "list", at, func(ctx context.Context, client *minio.Core) error {
		// Not every server lists in order, so a failed listing cannot go on from its last key.
		found = found[:0]
		seen := map[string]bool{}
		for object := range client.ListObjectsIter(ctx, at.bucket, options) {
			switch {
			case object.Err != nil:
				return object.Err
			case !seen[object.Key]:
				seen[object.Key] = true
				found = append(found, entry{object.Key, object.Size})
			case !strings.HasSuffix(object.Key, "/"): // a folder may span pages
				return diag.Errorf(diag.SourceUnreadable, "", "cannot list %q: the server sent the same page twice", redact.URL(at.String())).
					WithHint("check that the server supports ListObjectsV2")
			}
			if limit > 0 && len(found) == limit {
				break
			}
		}
		return nil
	})
	return found, err
}
