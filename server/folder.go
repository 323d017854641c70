package server

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
)

// openFiles returns all that specs may read of the server's folder.
func openFiles(cfg Config) (files fs.FS, release func() error, err error) {
	if (cfg.Dir == "") == (cfg.FS == nil) {
		return nil, nil, badSetup("the server needs one of Config.Dir and Config.FS")
	}
	if cfg.FS != nil {
		return visible{cfg.FS}, func() error { return nil }, nil
	}
	root, err := os.OpenRoot(cfg.Dir)
	if err != nil {
		return nil, nil, badSetup("%q cannot be served: %v", cfg.Dir, errors.Unwrap(err)).WithHint("name a folder of specs").WithCause(err)
	}
	f := &folder{root: root}
	for _, name := range cfg.Private {
		if abs, err := filepath.Abs(name); err == nil && !strings.Contains(name, "://") {
			f.private = append(f.private, abs)
		}
	}
	if f.isInsidePrivate(cfg.Dir) {
		_ = root.Close() // it was not used
		return nil, nil, badSetup("%q cannot be served, because it is among a catalog's own files", cfg.Dir).WithHint("keep the specs in a folder of their own")
	}
	return visible{f}, root.Close, nil
}

func denied(name, why string) error {
	return diag.Errorf(diag.SourceDenied, "", "%q cannot be read, because %s", name, why).
		WithHint("a served spec reads ordinary files inside the server's folder").WithCause(fs.ErrPermission)
}

// visible leaves out of a file system each name that starts with a dot.
type visible struct{ fs.FS }

func (v visible) check(name string) error {
	if name != "." && strings.Contains("/"+name, "/.") {
		return denied(name, "names that start with a dot are private")
	}
	return nil
}

func (v visible) Open(name string) (fs.File, error) {
	if err := v.check(name); err != nil {
		return nil, err
	}
	return v.FS.Open(name)
}

func (v visible) ReadDir(name string) ([]fs.DirEntry, error) {
	if err := v.check(name); err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(v.FS, name)
	// A Hudi table is known by .hoodie. Without it, its files would be read as plain ones, deleted rows and all.
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] == '.' && e.Name() != ".hoodie" }), err
}

// folder is a folder on this machine. An os.Root keeps links from leading out of it, but not from
// leading to what is private inside it. So folder follows them itself, and looks at every step.
type folder struct {
	root    *os.Root
	private []string // absolute paths, which may not exist yet
}

// catalogFile and catalogStore are the two entries of an embedded catalog's folder, which are private whether or not that catalog is in use.
const catalogFile, catalogStore = "catalog.db", "store"

// maxLinks ends a loop of symbolic links, or of attempts at a file that keeps being replaced.
const maxLinks = 40

// privates is what the private paths are now. Files are compared and not names, of which one file may have many.
type privates []fs.FileInfo

func (f *folder) privates() (all privates) {
	for _, name := range f.private {
		if info, err := os.Stat(name); err == nil {
			all = append(all, info)
		}
	}
	return all
}

func (p privates) has(info fs.FileInfo) bool {
	return slices.ContainsFunc(p, func(private fs.FileInfo) bool { return os.SameFile(private, info) })
}

// hides reports whether an entry of a folder is private. exists asks about its siblings.
func (p privates) hides(info fs.FileInfo, exists func(name string) bool) bool {
	return strings.EqualFold(info.Name(), catalogFile) || strings.EqualFold(info.Name(), catalogStore) && exists(catalogFile) || p.has(info)
}

func (f *folder) isInsidePrivate(dir string) bool {
	dir, _ = filepath.Abs(dir)
	dir, _ = filepath.EvalSymlinks(dir)
	for private := f.privates(); ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && private.has(info) {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

func (f *folder) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) || filepath.Separator != '/' && strings.ContainsAny(name, `\:`) {
		return nil, denied(name, "it is outside the server's folder")
	}
	w := walk{name: name, private: sync.OnceValue(f.privates), steps: strings.Split(name, "/"), inside: []*os.Root{f.root}}
	defer func() {
		for _, dir := range w.inside[1:] {
			_ = dir.Close() // it was only read
		}
	}()
	for {
		if file, err := w.step(); err != nil {
			return nil, err
		} else if file != nil {
			return file, nil
		}
	}
}

func (f *folder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(struct{ fs.FS }{f}, name)
	all, private := slices.Clone(entries), f.privates()
	exists := func(name string) bool {
		return slices.ContainsFunc(all, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		info, err := e.Info()
		return err == nil && private.hides(info, exists)
	}), err
}

// walk is one Open on its way.
type walk struct {
	name    string
	private func() privates
	steps   []string   // what is left of the path
	inside  []*os.Root // the folders so far, from the root down
	detours int
}

// step takes the next step, and returns the file once it has been reached.
func (w *walk) step() (*os.File, error) {
	dir := w.inside[len(w.inside)-1]
	if len(w.steps) == 0 {
		return dir.Open(".")
	}
	step := w.steps[0]
	w.steps = w.steps[1:]
	switch {
	case step == "" || step == ".":
		return nil, nil
	case step == ".." && len(w.inside) == 1:
		return nil, denied(w.name, "it leads outside the server's folder")
	case step == "..":
		w.inside = w.inside[:len(w.inside)-1]
		return nil, dir.Close()
	case step[0] == '.':
		return nil, denied(w.name, "it leads to a name that starts with a dot, which is private")
	}
	info, err := dir.Lstat(step)
	switch {
	case err != nil:
		return nil, err
	case w.private().hides(info, func(name string) bool { _, err := dir.Lstat(name); return err == nil }):
		return nil, denied(w.name, "it is among a catalog's own files")
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := dir.Readlink(step)
		if err != nil {
			return nil, err
		}
		if target = filepath.ToSlash(target); path.IsAbs(target) || filepath.IsAbs(target) {
			return nil, denied(w.name, "it leads through a link to an absolute path")
		}
		return nil, w.detour(strings.Split(target, "/")...)
	case info.IsDir():
		return nil, w.enter(dir, info)
	case !info.Mode().IsRegular(): // opening a pipe would block
		return nil, denied(w.name, "it is not an ordinary file")
	case len(w.steps) > 0:
		return nil, &fs.PathError{Op: "open", Path: w.name, Err: fs.ErrNotExist}
	}
	file, err := dir.Open(step)
	if err != nil {
		return nil, err
	}
	// What was opened must be what was looked at, and not a link that has taken its place since.
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, errors.Join(err, file.Close(), w.detour(step))
	}
	return file, nil
}

func (w *walk) enter(dir *os.Root, info fs.FileInfo) error {
	next, err := dir.OpenRoot(info.Name())
	if err != nil {
		return err
	}
	if opened, err := next.Stat("."); err != nil || !os.SameFile(info, opened) {
		return errors.Join(err, next.Close(), w.detour(info.Name()))
	}
	w.inside = append(w.inside, next)
	return nil
}

func (w *walk) detour(steps ...string) error {
	if w.detours++; w.detours > maxLinks {
		return denied(w.name, "it leads through too many links")
	}
	w.steps = append(steps, w.steps...)
	return nil
}
