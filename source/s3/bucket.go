package s3

import (
	"bytes"
	"context"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

const (
	// maxUpload is the most that S3 takes in one request. A file goes up in one,
	// so a writer that dies leaves no parts behind to be paid for.
	maxUpload = 5 << 30
	// heldInMemory is the size past which a new file waits in a temporary one.
	heldInMemory = 32 << 10
	// writeID is the metadata by which a writer knows its own file.
	writeID = "Prism-Write"
)

// Bucket returns the files under s3://bucket or s3://bucket/prefix as a catalog's store.
// The bucket must exist.
func (s *Store) Bucket(url string) (bucket.Store, error) {
	root, err := parse(url)
	if err != nil {
		return nil, err
	}
	set, err := s.settings()
	if err != nil {
		return nil, err
	}
	b := &rooted{store: s, root: root.at(root.prefix())}
	if b.location = strings.TrimSuffix(b.root.String(), "/"); set.endpoint.Host != awsHost {
		b.location += " at " + set.endpoint.Host
	}
	return b, nil
}

// rooted names files from a folder.
type rooted struct {
	store    *Store
	root     location
	location string
}

func (b *rooted) Location() string { return b.location }

func (b *rooted) locate(name string) (location, error) {
	return b.root.at(b.root.key + name), bucket.CheckName(name)
}

func (b *rooted) Open(ctx context.Context, name string) (source.File, error) {
	at, err := b.locate(name)
	if err != nil {
		return nil, err
	}
	f, err := b.store.Open(ctx, at.String())
	if err != nil {
		return nil, err
	}
	return renamed{f, name}, nil
}

type renamed struct {
	source.File
	name string
}

func (f renamed) Info() source.FileInfo {
	info := f.File.Info()
	info.Name = f.name
	return info
}

func (b *rooted) List(ctx context.Context, folder string) ([]source.FileInfo, error) {
	at, err := b.locate(strings.TrimSuffix(folder, "/"))
	if err != nil && folder != "" {
		return nil, err
	}
	files, err := b.store.List(ctx, at.String())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for i := range files {
		files[i].Name = strings.TrimPrefix(files[i].Name, b.root.String())
	}
	return files, err
}

func (b *rooted) Delete(ctx context.Context, name string) error {
	at, err := b.locate(name)
	if err != nil {
		return err
	}
	err = b.store.do(ctx, "delete", at, func(ctx context.Context, client *minio.Core) error {
		return client.RemoveObject(ctx, at.bucket, at.key, minio.RemoveObjectOptions{})
	})
	if errors.Is(err, errNoKey) {
		return nil
	}
	return err
}

func (b *rooted) Put(ctx context.Context, name string, data []byte) error {
	at, err := b.locate(name)
	if err != nil {
		return err
	}
	return b.store.upload(ctx, at, bytes.NewReader(data), int64(len(data)), false)
}

func (b *rooted) Create(ctx context.Context, name string) (bucket.Writer, error) {
	at, err := b.locate(name)
	if err != nil {
		return nil, err
	}
	return &writer{ctx: ctx, store: b.store, at: at}, ctx.Err()
}

// writer keeps a file on this machine until it is whole, so that it can be sent again.
type writer struct {
	ctx   context.Context
	store *Store
	at    location
	size  int64
	held  []byte
	temp  *os.File
	err   error // the first failure, or fs.ErrClosed
}

func (w *writer) Write(p []byte) (n int, err error) {
	if w.err == nil {
		w.err = w.write(p)
	}
	if w.err != nil {
		return 0, w.err
	}
	return len(p), nil
}

func (w *writer) write(p []byte) (err error) {
	switch w.size += int64(len(p)); {
	case w.size > maxUpload:
		return diag.Errorf(diag.SourceUnreadable, "", "cannot write %q: it is over 5 GiB", w.at).WithHint("write smaller files")
	case w.size <= heldInMemory:
		w.held = append(w.held, p...)
		return nil
	case w.temp == nil:
		if w.temp, err = os.CreateTemp("", "prism-*"); err != nil {
			return err
		}
		_ = os.Remove(w.temp.Name()) // where an open file can be removed, not even a crash leaves it behind
		if _, err := w.temp.Write(w.held); err != nil {
			return err
		}
		w.held = nil
	}
	_, err = w.temp.Write(p)
	return err
}

func (w *writer) Commit() error {
	defer w.Abort()
	switch {
	case w.err != nil:
		return w.err
	case w.temp != nil:
		return w.store.upload(w.ctx, w.at, w.temp, w.size, true)
	}
	return w.store.upload(w.ctx, w.at, bytes.NewReader(w.held), w.size, true)
}

func (w *writer) Abort() {
	if w.temp != nil {
		_, _ = w.temp.Close(), os.Remove(w.temp.Name())
	}
	w.held, w.temp, w.err = nil, nil, fs.ErrClosed
}

// upload writes a file with checksums that the server verifies. If it is to be new, it replaces none.
func (s *Store) upload(ctx context.Context, at location, content io.ReaderAt, size int64, isNew bool) error {
	weak, strong := md5.New(), sha256.New()
	if _, err := io.Copy(io.MultiWriter(weak, strong), io.NewSectionReader(content, 0, size)); err != nil {
		return err
	}
	id := rand.Text()
	plain := minio.PutObjectOptions{DisableContentSha256: true, UserMetadata: map[string]string{writeID: id}}
	options := plain
	if isNew {
		options.SetMatchETagExcept("*")
	}
	put := func(ctx context.Context, client *minio.Core) error {
		_, err := client.PutObject(ctx, at.bucket, at.key, io.NewSectionReader(content, 0, size), size,
			base64.StdEncoding.EncodeToString(weak.Sum(nil)), hex.EncodeToString(strong.Sum(nil)), options)
		return err
	}
	err := s.do(ctx, "write", at, put)
	if !isNew || (!errors.Is(err, errPrecondition) && !errors.Is(err, errUnimplemented)) {
		return err
	}
	// The file in the way may be this one, from an attempt whose answer was lost.
	var there minio.ObjectInfo
	switch lookErr := s.do(ctx, "read", at, func(ctx context.Context, client *minio.Core) (err error) {
		there, err = client.StatObject(ctx, at.bucket, at.key, minio.StatObjectOptions{})
		return err
	}); {
	case errors.Is(lookErr, errNoKey) && errors.Is(err, errUnimplemented): // on a server with no conditions, looking first is the best there is
		options = plain
		return s.do(ctx, "write", at, put)
	case lookErr != nil && !errors.Is(lookErr, errNoKey):
		return lookErr
	case there.Metadata.Get("X-Amz-Meta-"+writeID) == id:
		return nil
	}
	return &fs.PathError{Op: "create", Path: at.String(), Err: fs.ErrExist}
}
