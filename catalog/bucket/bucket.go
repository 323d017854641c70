// Package bucket defines the store that holds a catalog's files: a
// [source.Store] that can also be written.
//
// [Dir] and [Memory] are here. Package buckettest holds the tests that every
// implementation must pass.
package bucket

import (
	"context"
	"io"
	"io/fs"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// Store holds files by name. A name is relative to the store's root, whatever
// its location, and is used as it stands: "%2F" is three characters. A name
// that fails [CheckName] is refused. List takes "" for the root, and returns
// nothing, and no error, for a folder with nothing in it or that is not there.
type Store interface {
	source.Store
	// Create starts a new file. Either it or the writer's Commit returns an error
	// that wraps fs.ErrExist if the name is taken; nothing is overwritten. Hundreds
	// of writers may be open at once, so each holds little in memory.
	Create(ctx context.Context, name string) (Writer, error)
	// Put writes a small file at once, replacing any of that name. A reader sees the old or the new, whole.
	Put(ctx context.Context, name string, data []byte) error
	// Delete removes a file, and whatever a writer that died left of it. It succeeds if there is none.
	Delete(ctx context.Context, name string) error
	// Location names the store for messages, and differs between stores that hold different files. It holds no secret.
	Location() string
}

// Writer takes the content of a new file, which cannot be seen until it is committed.
type Writer interface {
	io.Writer
	// Commit makes the whole file durable and visible.
	Commit() error
	// Abort discards what was written. After Commit it does nothing.
	Abort()
}

// CheckName returns a diagnostic for a name that might lead outside a store: one
// that is not UTF-8, or has a backslash, a NUL, or a part that is empty, "." or "..".
func CheckName(name string) error {
	if fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, "\\\x00") {
		return nil
	}
	return diag.Errorf(diag.SourceDenied, "", "%q is not the name of a file inside the store", name).
		WithHint(`name it from the store's root, with "/" between folders and no ".."`)
}
