package source

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/fileerr"
)

// settleTime is how long a file must lie unchanged before its time identifies
// its content. Some file systems count time in steps of two seconds.
const settleTime = 3 * time.Second

// fsStores numbers the stores made by FS, whose files have no other identity.
var fsStores atomic.Int64

// FS returns a store of the files in fsys. Names that lead outside it are refused.
func FS(fsys fs.FS) Store {
	id := fsStores.Add(1)
	return &fsStore{fsys: fsys, locate: func(name string) (string, string, error) {
		if name = path.Clean(name); !fs.ValidPath(name) {
			return "", "", diag.Errorf(diag.SourceDenied, "", "%q is outside the folder that charts may read", name).
				WithHint("move the file into that folder, and name it by a relative path")
		}
		return name, fmt.Sprintf("fs%d:%s", id, name), nil
	}}
}

// Dir returns a store of every file on this machine, in which relative names
// start from the given folder. To confine names to a folder, pass the FS of an
// os.Root to [FS].
func Dir(folder string) Store {
	return &fsStore{fsys: hostFS{}, locate: func(name string) (string, string, error) {
		// On Windows, a file URL has a slash before its drive, and a name with only a drive or only a root is not absolute.
		switch name = filepath.FromSlash(name); {
		case name != "" && os.IsPathSeparator(name[0]):
			if filepath.VolumeName(name[1:]) != "" {
				name = name[1:]
			}
		case filepath.VolumeName(name) == "":
			name = filepath.Join(folder, name)
		}
		abs, err := filepath.Abs(name)
		return name, "file:" + abs, err
	}}
}

// hostFS opens the operating system's own paths.
type hostFS struct{}

func (hostFS) Open(name string) (fs.File, error) { return os.Open(name) }

type fsStore struct {
	fsys fs.FS
	// locate returns a name as fsys spells it, and as no other store does.
	locate func(name string) (local, unique string, err error)
}

func (s *fsStore) Open(ctx context.Context, name string) (File, error) {
	local, unique, err := s.locate(name)
	if err != nil {
		return nil, err
	}
	f, err := s.fsys.Open(local)
	if err != nil {
		return nil, err
	}
	stat, err := f.Stat()
	if err == nil && stat.IsDir() {
		err = ErrFolder
	}
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	info := FileInfo{Name: name, Size: stat.Size()}
	settled := stat.Mode().IsRegular() && time.Since(stat.ModTime()) > settleTime
	if settled && !stat.ModTime().IsZero() {
		info.Version = fmt.Sprintf("%q %s %d %d", unique, fileID(stat), stat.Size(), stat.ModTime().UnixNano())
	}
	// A small file that is still being written is copied, so that it cannot
	// change under a scan.
	r, ranged := f.(io.ReaderAt)
	var file File = &fsFile{f, r, info, stat.ModTime()}
	if !ranged || !stat.Mode().IsRegular() || (!settled && stat.Size() < spoolInMemory) {
		file, err = Spool(ctx, info, f)
		_ = f.Close()
	}
	if err == nil && stat.ModTime().IsZero() {
		return versionByContent(file)
	}
	return file, err
}

// versionByContent gives a version to a file with no time, such as an embedded one.
func versionByContent(f File) (File, error) {
	info, h := f.Info(), sha256.New()
	if _, err := io.Copy(h, io.NewSectionReader(f, 0, info.Size)); err != nil {
		_ = f.Close()
		return nil, err
	}
	info.Version = fmt.Sprintf("sha256:%x", h.Sum(nil))
	return describedFile{f, info}, nil
}

type describedFile struct {
	File
	info FileInfo
}

func (f describedFile) Info() FileInfo { return f.info }

func (s *fsStore) List(_ context.Context, folder string) ([]FileInfo, error) {
	local, _, err := s.locate(folder)
	if err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(s.fsys, local)
	if err != nil {
		return nil, err
	}
	infos := make([]FileInfo, 0, len(entries))
	for _, e := range entries {
		stat, err := e.Info()
		if e.Type()&fs.ModeSymlink != 0 {
			stat, err = fs.Stat(s.fsys, path.Join(local, e.Name()))
		}
		info := FileInfo{Name: joinName(folder, e.Name())}
		if err == nil { // otherwise opening it will say what is wrong
			info.Size, info.Folder = stat.Size(), stat.IsDir()
		}
		infos = append(infos, info)
	}
	return infos, nil
}

// joinName is path.Join that leaves the slashes of a URL alone.
func joinName(folder, name string) string {
	if folder == "" || folder == "." {
		return name
	}
	return strings.TrimSuffix(folder, "/") + "/" + name
}

type fsFile struct {
	fs.File
	r        io.ReaderAt
	info     FileInfo
	modified time.Time
}

func (f *fsFile) Info() FileInfo { return f.info }

func (f *fsFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.r.ReadAt(p, offset)
	if stat, statErr := f.Stat(); statErr == nil && (stat.Size() != f.info.Size || !stat.ModTime().Equal(f.modified)) {
		return 0, fileerr.Changed(f.info.Name)
	}
	return n, err
}
