package catalog

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
)

// work is one operation on a table, with the files that it has written.
//
// Each file is recorded as Prism's before it is begun, so that none is left
// that collection may not take. The record names a lock, and collection leaves
// the file alone while that is held.
type work struct {
	c     *Catalog
	table string
	lock  *Lock           // nil until there is a file
	loose map[string]bool // the files that no commit may have listed
}

func (c *Catalog) begin(table string) *work {
	return &work{c: c, table: table, loose: map[string]bool{}}
}

const uuidLength = 36

// newUUID returns one of version 7, which starts with the time, so that names sort by age.
func newUUID() string {
	var b [10]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[0], b[2] = b[0]&0x0f|0x70, b[2]&0x3f|0x80
	now := time.Now().UnixMilli()
	return fmt.Sprintf("%08x-%04x-%x-%x-%x", now>>16, now&0xffff, b[:2], b[2:4], b[4:])
}

// uuidOf returns the UUID that ends a file's name, or "" if Prism cannot have written it.
func uuidOf(name string) string {
	name = strings.TrimSuffix(name, path.Ext(name))
	if id := name[max(0, len(name)-uuidLength):]; len(id) == uuidLength && strings.Trim(id, "0123456789abcdef-") == "" {
		return id
	}
	return ""
}

// owned returns a cluster's record of a file, or a zero revision if it has none.
func (c *Catalog) owned(ctx context.Context, cluster, name string) (record owned, err error) {
	if uuidOf(name) == "" {
		return record, nil
	}
	if record, err = c.readOwned(ctx, cluster+fileKey+uuidOf(name)); !strings.EqualFold(record.Path, name) {
		return owned{}, err
	}
	return record, err
}

// owned is a record as it was read.
type owned struct {
	stored.Owned
	key      string
	text     []byte
	revision kv.Revision
}

func (c *Catalog) readOwned(ctx context.Context, key string) (r owned, err error) {
	r.key = key
	if r.text, r.revision, err = c.get(ctx, key); err != nil || r.revision == 0 {
		return r, err
	}
	if err = json.Unmarshal(r.text, &r.Owned); err == nil && !strings.HasSuffix(key, fileKey+uuidOf(r.Path)) {
		err = errors.New("it names a file with another UUID")
	}
	if err != nil {
		return owned{}, broken(key, err)
	}
	return r, nil
}

// writeOwned fails with a conflict if the record has changed, and so never brings back one that was deleted.
func (c *Catalog) writeOwned(ctx context.Context, r *owned) error {
	text, err := stored.Overlay(r.text, r.Owned, "unused_since", "condemned")
	if err == nil {
		r.revision, err = c.cfg.Keys.Swap(ctx, r.key, text, r.revision)
	}
	return unreachable(err)
}

// create starts a file named <top>/<table>/<stem><uuid><ext>. The stem may have folders in it.
func (w *work) create(ctx context.Context, top, stem, ext string) (name string, out bucket.Writer, err error) {
	if w.lock == nil {
		if w.lock, err = w.c.lock(ctx, "prism.work."+newID()); err != nil {
			return "", nil, err
		}
	}
	id := newUUID()
	name = top + "/" + url.PathEscape(w.table) + "/" + stem + id + ext
	w.loose[name] = true
	if err := w.c.writeOwned(ctx, &owned{Owned: stored.Owned{Path: name, Table: w.table, Lock: w.lock.key}, key: w.c.key(fileKey, id)}); err != nil {
		return "", nil, err
	}
	out, err = w.c.cfg.Files.Create(ctx, name)
	return name, out, unreachable(err)
}

// put is create for a file that is all in memory.
func (w *work) put(ctx context.Context, top, stem, ext string, data []byte) (string, error) {
	name, out, err := w.create(ctx, top, stem, ext)
	if err != nil {
		return "", err
	}
	defer out.Abort()
	if _, err = out.Write(data); err == nil {
		err = out.Commit()
	}
	return name, unreachable(err)
}

// confirm returns an error if collection has begun to take any of the files.
func (w *work) confirm(ctx context.Context) error {
	if len(w.loose) == 0 {
		return nil
	}
	// A lock that has expired never comes back, so one that is there has always been.
	if _, _, err := w.lock.leases.Get(ctx, w.lock.key); !errors.Is(err, kv.ErrNotFound) {
		return unreachable(err)
	}
	for name := range w.loose {
		if r, err := w.c.owned(ctx, w.c.cfg.Cluster, name); err != nil {
			return err
		} else if r.revision == 0 || r.Condemned {
			return diag.Errorf(diag.CatalogBusy, "", "this process was held up for so long that %s was collected", name).
				WithHint("nothing was changed; run the command again")
		}
	}
	return nil
}

// keep notes that a manifest, which may be in a file of its own, may have been committed.
func (w *work) keep(m *stored.Manifest, spill string) {
	listed := m.Objects()
	for name := range w.loose {
		if listed[name] || name == spill {
			delete(w.loose, name)
		}
	}
}

// end deletes the files that were not committed. What it cannot is left to collection.
func (w *work) end(ctx context.Context) {
	if w.lock == nil {
		return
	}
	defer w.lock.Unlock()
	ctx, cancel := outliving(ctx)
	defer cancel()
	for name := range w.loose {
		r, err := w.c.owned(ctx, w.c.cfg.Cluster, name)
		if r.Condemned = true; err == nil && r.revision != 0 {
			if err = w.c.writeOwned(ctx, &r); err == nil {
				err = w.c.erase(ctx, r)
			}
		}
		if err != nil {
			return
		}
	}
}

// erase deletes a condemned file, and then its record.
func (c *Catalog) erase(ctx context.Context, r owned) error {
	if err := c.cfg.Files.Delete(ctx, r.Path); err != nil {
		return unreachable(err)
	}
	return unreachable(c.cfg.Keys.Delete(ctx, r.key, 0))
}

// retire starts the grace period of the files that a commit has dropped. If it fails, the next collection does.
func (c *Catalog) retire(ctx context.Context, old *version, now *stored.Manifest) {
	names, listed := old.Objects(), now.Objects()
	names[old.spill] = true
	for name := range names {
		if listed[name] {
			continue
		}
		r, err := c.owned(ctx, c.cfg.Cluster, name)
		if r.UnusedSince = time.Now().UTC(); err != nil || r.revision != 0 && c.writeOwned(ctx, &r) != nil {
			return
		}
	}
}
