package icetest

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/prism/prism/source"
)

// Store is a [source.Store] in memory that counts how often each file is opened. Its zero value is empty.
type Store struct {
	// Allow, if not nil, says who may open files.
	Allow func(source.Caller) bool

	mu     sync.Mutex
	files  map[string][]byte
	opened map[string]int
}

// Under returns a [Table.Put] that writes under a folder of the store.
func (s *Store) Under(folder string) func(string, []byte) {
	return func(name string, data []byte) { s.Put(folder+"/"+name, data) }
}

// Folder returns a [Table.Put] that writes under a folder of this machine. Each file appears whole.
func Folder(folder string) func(string, []byte) {
	return func(name string, data []byte) {
		name = filepath.Join(folder, name)
		must(os.MkdirAll(filepath.Dir(name), 0o777))
		must(os.WriteFile(name+".draft", data, 0o666))
		must(os.Rename(name+".draft", name))
	}
}

// Put stores a file, or with nil removes it.
func (s *Store) Put(name string, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files == nil {
		s.files, s.opened = map[string][]byte{}, map[string]int{}
	}
	if s.files[name] = data; data == nil {
		delete(s.files, name)
	}
}

// Files returns every file by name.
func (s *Store) Files() map[string][]byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.files)
}

// Opened returns how often each file has been opened since it was last called.
func (s *Store) Opened() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	opened := s.opened
	s.opened = map[string]int{}
	return opened
}

// Open implements [source.Store].
func (s *Store) Open(ctx context.Context, name string) (source.File, error) {
	if s.Allow != nil && !s.Allow(source.CallerOf(ctx)) {
		return nil, fs.ErrPermission
	}
	s.mu.Lock()
	data, ok := s.files[name]
	if ok {
		s.opened[name]++
	}
	s.mu.Unlock()
	if ok {
		return source.BytesFile(source.FileInfo{Name: name, PerCaller: s.Allow != nil}, data), nil
	}
	if _, err := s.List(ctx, name); err != nil {
		return nil, err
	}
	return nil, source.ErrFolder
}

// List implements [source.Store], but gives every file under a folder, however deep.
func (s *Store) List(_ context.Context, folder string) (entries []source.FileInfo, err error) {
	for _, name := range slices.Sorted(maps.Keys(s.Files())) {
		if strings.HasPrefix(name, folder+"/") {
			entries = append(entries, source.FileInfo{Name: name})
		}
	}
	if entries == nil {
		return nil, fs.ErrNotExist
	}
	return entries, nil
}
