// Package buckettest checks that a store keeps the contract of [bucket.Store].
package buckettest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/source"
)

// Run runs the tests. Each calls open for a new, empty store.
func Run(t *testing.T, open func(t *testing.T) bucket.Store) {
	for name, test := range map[string]func(checked){"create": create, "abort": abort, "put": put, "list": list, "names": names, "ranges": ranges} {
		t.Run(name, func(t *testing.T) { test(checked{t, t.Context(), open(t)}) })
	}
}

type checked struct {
	*testing.T
	ctx   context.Context
	store bucket.Store
}

func (c checked) is(got, want error) {
	c.Helper()
	if !errors.Is(got, want) {
		c.Fatalf("got the error %v, want %v", got, want)
	}
}

func (c checked) create(name, content string) error {
	w, err := c.store.Create(c.ctx, name)
	if err != nil {
		return err
	}
	defer w.Abort()
	for part := range slices.Chunk([]byte(content), 100_000) {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return w.Commit()
}

func (c checked) holds(name, want string) {
	c.Helper()
	f, err := c.store.Open(c.ctx, name)
	c.is(err, nil)
	got := make([]byte, f.Info().Size)
	c.is(errors.Join(source.ReadRange(f, got, 0), f.Close()), nil)
	if string(got) != want || f.Info().Name != name {
		c.Fatalf("%q holds %.40q, want %q to hold %.40q", f.Info().Name, got, name, want)
	}
}

func (c checked) lacks(name string) {
	c.Helper()
	_, err := c.store.Open(c.ctx, name)
	c.is(err, fs.ErrNotExist)
}

func (c checked) lists(folder string, want ...string) {
	c.Helper()
	infos, err := c.store.List(c.ctx, folder)
	c.is(err, nil)
	var got []string
	for _, f := range infos {
		if f.Folder {
			got = append(got, f.Name+"/")
		} else {
			got = append(got, fmt.Sprint(f.Name, " ", f.Size))
		}
	}
	if !slices.Equal(got, want) {
		c.Fatalf("%q lists %q, want %q", folder, got, want)
	}
}

func create(c checked) {
	c.lacks("a/b")
	c.is(c.create("a/b", "first"), nil)
	c.is(c.create("a/b", "second"), fs.ErrExist)
	c.holds("a/b", "first")
	c.is(c.create("empty", ""), nil)
	c.holds("empty", "")
	c.is(c.store.Delete(c.ctx, "a/b"), nil)
	c.is(c.store.Delete(c.ctx, "a/b"), nil)
	c.lacks("a/b")
	if c.store.Location() == "" {
		c.Fatal("the store has no location")
	}
}

func abort(c checked) {
	w, err := c.store.Create(c.ctx, "f")
	c.is(err, nil)
	_, err = w.Write([]byte("half"))
	c.is(err, nil)
	c.lacks("f")
	c.lists("")
	w.Abort()
	c.lacks("f")
	c.is(c.create("f", "whole"), nil)
	c.holds("f", "whole")
}

func put(c checked) {
	for _, content := range []string{"a longer one", "short"} {
		c.is(c.store.Put(c.ctx, "p/latest", []byte(content)), nil)
		c.holds("p/latest", content)
	}
	c.lists("p", "p/latest 5")
}

func list(c checked) {
	c.lists("")
	for _, name := range []string{"t/b", "t/a/x", "t/a/y", "tt", "u/gone"} {
		c.is(c.create(name, "12"), nil)
	}
	c.is(c.store.Delete(c.ctx, "u/gone"), nil)
	c.lists("", "t/", "tt 2")
	c.lists("t", "t/a/", "t/b 2")
	c.lists("t/a/", "t/a/x 2", "t/a/y 2")
	c.lists("u")
}

func names(c checked) {
	for _, name := range []string{"t/k=a%2Fb%20c/f", "t/k=%3Cnil%3E/f", "t/k=/f", "t/é +&#.x"} {
		c.is(c.create(name, name), nil)
		c.holds(name, name)
	}
	c.lacks("t/k=a/b c/f")
	for _, name := range []string{"", ".", "../x", "a/../../x", "/x", "a//b", `..\x`} {
		_, opened := c.store.Open(c.ctx, name)
		if opened == nil || c.create(name, "x") == nil || c.store.Put(c.ctx, name, nil) == nil || c.store.Delete(c.ctx, name) == nil {
			c.Errorf("the name %q is accepted", name)
		}
	}
	if _, err := c.store.List(c.ctx, ".."); err == nil {
		c.Error("the folder above the store is listed")
	}
}

func ranges(c checked) {
	content := strings.Repeat("0123456789", 30_000)
	c.is(c.create("f", content), nil)
	f, err := c.store.Open(c.ctx, "f")
	c.is(err, nil)
	for _, at := range []int{299_993, 0, 123_456} {
		got := make([]byte, 7)
		if c.is(source.ReadRange(f, got, int64(at)), nil); string(got) != content[at:at+7] {
			c.Errorf("at %d: %q", at, got)
		}
	}
	if source.ReadRange(f, make([]byte, 8), 299_993) == nil {
		c.Error("read past the end")
	}
	c.is(f.Close(), nil)
}
