package partition

import (
	"errors"
	"fmt"
	"os"
	"sync"
)

// ErrNoRoom marks a failure to write the temporary file.
var ErrNoRoom = errors.New("the rows cannot be kept in a temporary file")

// store holds blocks of bytes: the first in memory, and the rest in a temporary file.
type store struct {
	mu      sync.Mutex
	room    int // bytes of memory left
	blocks  []block
	file    *os.File
	size    int64 // of the file
	removed bool
}

type block struct {
	data []byte // nil if it is in the file
	at   int64
}

// put copies data into a new block, and returns its number.
func (s *store) put(data []byte) (int32, error) {
	n, b, err := s.place(len(data))
	if copy(b.data, data); err == nil && b.data == nil {
		_, err = s.file.WriteAt(data, b.at)
	}
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrNoRoom, err)
	}
	return n, nil
}

func (s *store) place(size int) (_ int32, b block, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if size <= s.room {
		b.data, s.room = make([]byte, size, size+slack), s.room-size
	} else {
		if s.file == nil {
			if s.file, err = os.CreateTemp("", "prism-*"); err != nil {
				return 0, b, err
			}
			// Where an open file can be removed, not even a crash leaves it behind.
			s.removed = os.Remove(s.file.Name()) == nil
		}
		b.at, s.size = s.size, s.size+int64(size)
	}
	s.blocks = append(s.blocks, b)
	return int32(len(s.blocks) - 1), b, nil
}

// get returns the bytes of a chunk, which it may read into buffer. No put may be running.
func (s *store) get(c chunk, buffer *[]byte) ([]byte, error) {
	b := s.blocks[c.block]
	if b.data != nil {
		return b.data[c.from:c.to], nil
	}
	*buffer = resize(*buffer, int(c.to-c.from)+slack)[:c.to-c.from]
	_, err := s.file.ReadAt(*buffer, b.at+int64(c.from))
	return *buffer, err
}

func (s *store) close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if !s.removed {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}
