package bucket

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/prism/prism/source"
)

// partial ends the name of a file that is still being written.
const partial = ".prism-partial"

// Dir returns the store in a folder, which is made when it is first written to.
func Dir(folder string) Store {
	if abs, err := filepath.Abs(folder); err == nil {
		folder = abs
	}
	return dir{folder}
}

type dir struct{ root string }

func (d dir) Location() string { return d.root }

func (d dir) locate(ctx context.Context, name string) (string, error) {
	if err := CheckName(name); err != nil {
		return "", err
	}
	local, err := filepath.Localize(name)
	return filepath.Join(d.root, local), errors.Join(err, ctx.Err())
}

func (d dir) Open(ctx context.Context, name string) (source.File, error) {
	local, err := d.locate(ctx, name)
	if err != nil {
		return nil, err
	}
	f, err := os.Open(local)
	if err != nil {
		return nil, err
	}
	stat, err := f.Stat()
	if err == nil && stat.IsDir() {
		err = source.ErrFolder
	}
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	return dirFile{f, source.FileInfo{Name: name, Size: stat.Size()}}, nil
}

// dirFile stays one version, because files are replaced by renaming and never written in place.
type dirFile struct {
	*os.File
	info source.FileInfo
}

func (f dirFile) Info() source.FileInfo { return f.info }

func (d dir) List(ctx context.Context, folder string) ([]source.FileInfo, error) {
	if folder = strings.TrimSuffix(folder, "/"); folder != "" {
		if _, err := d.locate(ctx, folder); err != nil {
			return nil, err
		}
	}
	files, err := source.Dir(d.root).List(ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(files, func(f source.FileInfo) bool { return strings.HasSuffix(f.Name, partial) }), err
}

func (d dir) Create(ctx context.Context, name string) (Writer, error) {
	return d.start(ctx, name, partial, linkNew)
}

// linkNew is a rename that fails rather than replace a file.
func linkNew(from, to string) error {
	err := os.Link(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// Some file systems have no links. Holding the partial name keeps other writers away.
	if _, err := os.Lstat(to); err == nil {
		return &fs.PathError{Op: "create", Path: to, Err: fs.ErrExist}
	}
	return os.Rename(from, to)
}

func (d dir) Put(ctx context.Context, name string, data []byte) error {
	w, err := d.start(ctx, name, "."+rand.Text()[:8]+partial, os.Rename)
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Commit()
}

func (d dir) start(ctx context.Context, name, suffix string, publish func(from, to string) error) (Writer, error) {
	local, err := d.locate(ctx, name)
	if err != nil {
		return nil, err
	}
	for try := 0; ; try++ {
		var f *os.File
		if err = makeFolder(filepath.Dir(local)); err == nil {
			f, err = os.OpenFile(local+suffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		}
		if err == nil {
			return &dirWriter{File: f, final: local, publish: publish}, nil
		}
		// Delete may have just removed the folder for being empty.
		if !errors.Is(err, fs.ErrNotExist) || try == 8 {
			return nil, err
		}
	}
}

// makeFolder is os.MkdirAll whose folders outlast a power cut.
func makeFolder(folder string) error {
	parent := filepath.Dir(folder)
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || parent == folder {
		return err
	}
	if err := makeFolder(parent); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(parent)
}

func syncFolder(folder string) error {
	if runtime.GOOS == "windows" {
		return nil // which cannot sync a folder
	}
	f, err := os.Open(folder)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

type dirWriter struct {
	*os.File
	final   string
	publish func(from, to string) error
	done    bool
}

func (w *dirWriter) Commit() error {
	defer w.Abort()
	if err := errors.Join(w.Sync(), w.Close()); err != nil {
		return err
	}
	if err := w.publish(w.Name(), w.final); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(w.final))
}

func (w *dirWriter) Abort() {
	if !w.done {
		w.done, _, _ = true, w.Close(), os.Remove(w.Name())
	}
}

func (d dir) Delete(ctx context.Context, name string) error {
	local, err := d.locate(ctx, name)
	if err != nil {
		return err
	}
	for _, file := range []string{local + partial, local} {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	// As in an object store, a folder is there only while it holds something.
	for folder := path.Dir(name); folder != "." && d.removeEmpty(folder); {
		folder = path.Dir(folder)
	}
	return nil
}

func (d dir) removeEmpty(folder string) bool {
	local := filepath.Join(d.root, filepath.FromSlash(folder))
	stat, err := os.Lstat(local)
	return err == nil && stat.IsDir() && os.Remove(local) == nil
}
