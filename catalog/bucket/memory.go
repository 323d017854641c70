package bucket

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/prism/prism/source"
)

// Memory returns an empty store that lasts as long as the process.
func Memory() Store { return &memory{id: rand.Text(), files: map[string][]byte{}} }

type memory struct {
	id    string
	mu    sync.Mutex
	files map[string][]byte
}

func (m *memory) Location() string { return "memory:" + m.id }

func (m *memory) locked(ctx context.Context, name string, do func() error) error {
	if err := errors.Join(CheckName(name), ctx.Err()); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return do()
}

func (m *memory) Open(ctx context.Context, name string) (f source.File, err error) {
	err = m.locked(ctx, name, func() error {
		data, ok := m.files[name]
		if !ok {
			return &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		f = source.BytesFile(source.FileInfo{Name: name}, data)
		return nil
	})
	return f, err
}

func (m *memory) List(ctx context.Context, folder string) (infos []source.FileInfo, err error) {
	if folder != "" {
		folder = strings.TrimSuffix(folder, "/") + "/"
	}
	err = m.locked(ctx, folder+"x", func() error {
		for name, data := range m.files {
			if rest, inside := strings.CutPrefix(name, folder); !inside {
				continue
			} else if first, _, deeper := strings.Cut(rest, "/"); deeper {
				infos = append(infos, source.FileInfo{Name: folder + first, Folder: true})
			} else {
				infos = append(infos, source.FileInfo{Name: name, Size: int64(len(data))})
			}
		}
		return nil
	})
	slices.SortFunc(infos, func(a, b source.FileInfo) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(infos), err
}

func (m *memory) Create(ctx context.Context, name string) (Writer, error) {
	if err := errors.Join(CheckName(name), ctx.Err()); err != nil {
		return nil, err
	}
	return &memoryWriter{commit: func(data []byte) error {
		return m.locked(ctx, name, func() error {
			if _, taken := m.files[name]; taken {
				return &fs.PathError{Op: "create", Path: name, Err: fs.ErrExist}
			}
			m.files[name] = data
			return nil
		})
	}}, nil
}

type memoryWriter struct {
	bytes.Buffer
	commit func([]byte) error
}

func (w *memoryWriter) Commit() error { return w.commit(w.Bytes()) }
func (w *memoryWriter) Abort()        {}

func (m *memory) Put(ctx context.Context, name string, data []byte) error {
	return m.locked(ctx, name, func() error {
		m.files[name] = slices.Clone(data)
		return nil
	})
}

func (m *memory) Delete(ctx context.Context, name string) error {
	return m.locked(ctx, name, func() error {
		delete(m.files, name)
		return nil
	})
}
