package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
)

// spoolInMemory is the size past which a spooled stream goes to a temporary file.
const spoolInMemory = 4 << 20

// Spool reads a stream to its end and returns it as a file that info describes, for a [Store] that cannot read ranges.
// A long stream is kept in a temporary file, which Close removes.
func Spool(ctx context.Context, info FileInfo, r io.Reader) (File, error) {
	r = contextReader{ctx, r}
	var head bytes.Buffer
	if _, err := head.ReadFrom(io.LimitReader(r, spoolInMemory)); err != nil {
		return nil, err
	}
	if head.Len() < spoolInMemory {
		return BytesFile(info, head.Bytes()), nil
	}
	temp, err := os.CreateTemp("", "prism-*")
	if err != nil {
		return nil, err
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	f := &tempFile{File: temp, info: info, removed: os.Remove(temp.Name()) == nil}
	f.info.Remote = false
	if f.info.Size, err = io.Copy(temp, io.MultiReader(&head, r)); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

type contextReader struct {
	ctx context.Context
	r   io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

type tempFile struct {
	*os.File
	info    FileInfo
	removed bool
}

func (f *tempFile) Info() FileInfo { return f.info }

func (f *tempFile) Close() error {
	err := f.File.Close()
	if !f.removed {
		err = errors.Join(err, os.Remove(f.Name()))
	}
	return err
}
