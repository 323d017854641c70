// Package bolt keeps a key-value store in one bbolt file.
//
// bbolt locks its file while it is open, so the file is opened for each call,
// and any number of processes on one machine can share it. Reading never
// creates it.
package bolt

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/prism/prism/catalog/kv"
)

const (
	// A record is its revision and the time of writing in Unix nanoseconds, both big-endian, then the value.
	headerSize = 16
	// patience is how long to wait for another process to let go of the file.
	patience = time.Minute
)

// Config says where a store is.
type Config struct {
	// Path names the file. It and its folder are made by the first write.
	Path string
}

// New returns a store, to give to a catalog as its Keys.
func New(config Config) kv.Store {
	path := config.Path
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	return &store{path: path, bucket: []byte("catalog"), turn: new(sync.RWMutex)}
}

type store struct {
	path   string
	bucket []byte
	ttl    time.Duration // zero if keys stay
	turn   *sync.RWMutex // spares goroutines of one process from polling the file's lock
}

func (s *store) Leases(_ context.Context, ttl time.Duration) (kv.Store, error) {
	return &store{path: s.path, bucket: []byte("locks"), ttl: ttl, turn: s.turn}, nil
}

func (s *store) Close() error { return nil }

// decode returns a zero revision for a record that is absent or has expired.
func (s *store) decode(record []byte) ([]byte, kv.Revision) {
	if len(record) < headerSize || s.ttl > 0 && time.Since(time.Unix(0, int64(binary.BigEndian.Uint64(record[8:])))) >= s.ttl {
		return nil, 0
	}
	return record[headerSize:], kv.Revision(binary.BigEndian.Uint64(record))
}

func (s *store) lookUp(ctx context.Context, key string, use func(value []byte)) (revision kv.Revision, err error) {
	err = s.view(ctx, func(b *bbolt.Bucket) {
		var value []byte
		value, revision = s.decode(b.Get([]byte(key)))
		use(value)
	})
	if err == nil && revision == 0 {
		err = kv.ErrNotFound
	}
	return revision, err
}

func (s *store) Get(ctx context.Context, key string) (value []byte, revision kv.Revision, err error) {
	revision, err = s.lookUp(ctx, key, func(mapped []byte) { value = slices.Clone(mapped) })
	return value, revision, err
}

func (s *store) Revision(ctx context.Context, key string) (kv.Revision, error) {
	return s.lookUp(ctx, key, func([]byte) {})
}

func (s *store) List(ctx context.Context, prefix string) (keys []string, err error) {
	err = s.view(ctx, func(b *bbolt.Bucket) {
		c, start := b.Cursor(), []byte(prefix)
		for key, record := c.Seek(start); key != nil && bytes.HasPrefix(key, start); key, record = c.Next() {
			if _, revision := s.decode(record); revision != 0 {
				keys = append(keys, string(key))
			}
		}
	})
	return keys, err
}

func (s *store) Put(ctx context.Context, key string, value []byte) (kv.Revision, error) {
	return s.write(ctx, key, value, nil)
}

func (s *store) Swap(ctx context.Context, key string, value []byte, old kv.Revision) (kv.Revision, error) {
	return s.write(ctx, key, value, &old)
}

func (s *store) write(ctx context.Context, key string, value []byte, old *kv.Revision) (revision kv.Revision, err error) {
	err = s.update(ctx, func(b *bbolt.Bucket) error {
		if _, current := s.decode(b.Get([]byte(key))); old != nil && current != *old {
			return kv.ErrConflict
		}
		// Revisions keep up with the clock, so that a file which is replaced, or put back from a copy, repeats none.
		now := uint64(time.Now().UnixNano())
		revision = kv.Revision(max(b.Sequence()+1, now))
		record := binary.BigEndian.AppendUint64(make([]byte, 0, headerSize+len(value)), uint64(revision))
		record = append(binary.BigEndian.AppendUint64(record, now), value...)
		return errors.Join(b.SetSequence(uint64(revision)), b.Put([]byte(key), record))
	})
	return revision, err
}

func (s *store) Delete(ctx context.Context, key string, old kv.Revision) error {
	return s.update(ctx, func(b *bbolt.Bucket) error {
		if _, current := s.decode(b.Get([]byte(key))); old != 0 && current != old {
			return kv.ErrConflict
		}
		return b.Delete([]byte(key))
	})
}

// view calls read unless nothing was ever written.
func (s *store) view(ctx context.Context, read func(*bbolt.Bucket)) error {
	s.turn.RLock()
	defer s.turn.RUnlock()
	err := s.with(ctx, true, func(tx *bbolt.Tx) error {
		if b := tx.Bucket(s.bucket); b != nil {
			read(b)
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (s *store) update(ctx context.Context, change func(*bbolt.Bucket) error) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	if _, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) && ctx.Err() == nil {
		if err := s.create(); err != nil {
			return err
		}
	}
	return s.with(ctx, false, func(tx *bbolt.Tx) error {
		b, err := tx.CreateBucketIfNotExists(s.bucket)
		if err != nil {
			return err
		}
		return change(b)
	})
}

// create makes the file under another name, so that no process meets one that is half made.
func (s *store) create() error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return err
	}
	fresh := s.path + "." + rand.Text()[:8]
	defer os.Remove(fresh) //nolint:errcheck // it is empty, and nothing reads it
	db, err := bbolt.Open(fresh, 0o666, nil)
	if err == nil {
		err = db.Close()
	}
	// Where there are no links, opening the file for writing makes it.
	if err == nil && os.Link(fresh, s.path) == nil {
		if folder, err := os.Open(filepath.Dir(s.path)); err == nil {
			_, _ = folder.Sync(), folder.Close() // not every system can sync a folder
		}
	}
	return err
}

func (s *store) with(ctx context.Context, readOnly bool, do func(*bbolt.Tx) error) (err error) {
	// bbolt panics on a damaged page, and faults on a file that was cut short.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%s is damaged: %v", s.path, r)
		}
	}()
	db, err := s.open(ctx, readOnly)
	if err != nil {
		return err
	}
	defer db.Close() //nolint:errcheck // the transaction was synced when it ended
	if readOnly {
		return db.View(do)
	}
	return db.Update(do)
}

// open polls for the lock itself, since bbolt would sleep 50 ms between tries and ignore the context.
func (s *store) open(ctx context.Context, readOnly bool) (*bbolt.DB, error) {
	for start, pause := time.Now(), 200*time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		db, err := bbolt.Open(s.path, 0o666, &bbolt.Options{ReadOnly: readOnly, Timeout: time.Nanosecond, NoStatistics: true})
		switch {
		case err == nil:
			return db, nil
		case !errors.Is(err, bolterrors.ErrTimeout):
			return nil, fmt.Errorf("%s: %w", s.path, err)
		case time.Since(start) > patience:
			return nil, fmt.Errorf("another process has held %s for %v", s.path, patience)
		}
		time.Sleep(pause/2 + mathrand.N(pause))
	}
}
