package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
)

// version is one revision of a manifest. It is shared, and never changes.
type version struct {
	*stored.Manifest
	revision kv.Revision
	digest   string
	deleted  map[string][]int64
	spill    string // the file that holds it, if its key has only a pointer
}

// snapshot is a table as it was at one moment.
type snapshot struct {
	*version
	cluster, name string
	def           *stored.Table
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// rawMeta returns an empty meta and a zero revision for a cluster that has none.
func (c *Catalog) rawMeta(ctx context.Context, cluster string) (*stored.Meta, kv.Revision, error) {
	// Other writers allow dots in a name.
	if !stored.IsWord(strings.ReplaceAll(cluster, ".", "_")) || strings.Contains("."+cluster+".", "..") {
		return nil, 0, checkName("cluster", cluster)
	}
	text, revision, err := c.get(ctx, cluster+metaKey)
	if err != nil || revision == 0 {
		return &stored.Meta{Version: 1, CreatedAt: stored.Now(), Claims: map[string]string{}}, 0, err
	}
	meta, err := stored.DecodeMeta(text)
	if err != nil {
		return nil, 0, broken(cluster+metaKey, err)
	}
	return meta, revision, nil
}

// meta is rawMeta that refuses a cluster which is half restored.
func (c *Catalog) meta(ctx context.Context, cluster string) (*stored.Meta, kv.Revision, error) {
	meta, revision, err := c.rawMeta(ctx, cluster)
	if err == nil && meta.Restoring != "" {
		err = restoring(cluster, meta)
	}
	return meta, revision, err
}

// version returns the current manifest at a key, or nil if there is none. It decodes each revision once.
func (c *Catalog) version(ctx context.Context, key string) (*version, error) {
	c.mu.Lock()
	last := c.versions[key]
	c.mu.Unlock()
	if _, cheap := c.cfg.Keys.(kv.Prober); cheap && last != nil {
		if revision, err := c.probe(ctx, key); err != nil || revision == last.revision {
			return last, err
		}
	}
	for lacking := kv.Revision(0); ; {
		text, revision, err := c.get(ctx, key)
		if err != nil {
			return nil, err
		}
		// The digest tells revisions apart in a store that was made anew.
		v := last
		if sum := digest(text); revision == 0 {
			v = nil
		} else if v == nil || v.revision != revision || v.digest != sum {
			v = &version{revision: revision, digest: sum}
			if v.Manifest, v.spill, err = c.decodeManifest(ctx, text); errors.Is(err, fs.ErrNotExist) && lacking != revision {
				lacking = revision // it may have been replaced and collected just now
				continue
			} else if err != nil {
				return nil, brokenUnlessUnreachable(key, err)
			}
			v.deleted = v.Deleted()
		}
		c.mu.Lock()
		if c.versions[key] = v; v == nil {
			delete(c.versions, key)
		}
		c.mu.Unlock()
		return v, nil
	}
}

func brokenUnlessUnreachable(what string, err error) error {
	if _, described := errors.AsType[diag.Diagnostic](err); described || errors.Is(err, context.Canceled) {
		return err
	}
	return broken(what, err)
}

// decodeManifest follows a pointer, and returns the file that it led to.
func (c *Catalog) decodeManifest(ctx context.Context, text []byte) (*stored.Manifest, string, error) {
	pointer, err := stored.DecodePointer(text)
	if err == nil && pointer.Path != "" {
		if text, err = c.readFile(ctx, pointer.Path); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("it points to %s: %w", pointer.Path, err)
		} else if err == nil && digest(text) != pointer.SHA256 {
			err = fmt.Errorf("%s does not have the recorded SHA-256", pointer.Path)
		}
	}
	if err != nil {
		return nil, "", err
	}
	m, err := stored.DecodeManifest(text)
	return m, pointer.Path, err
}

// errNoTable is the cause of the error for a table that the meta does not list.
var errNoTable = fmt.Errorf("no such table: %w", fs.ErrNotExist)

// snapshot reads a table. Its keys count only while the meta lists it, so the meta must stay the same throughout.
func (c *Catalog) snapshot(ctx context.Context, cluster, name string) (*snapshot, error) {
	for {
		meta, before, err := c.meta(ctx, cluster)
		if err != nil {
			return nil, err
		} else if !meta.Has(name) {
			return nil, c.noTable(ctx, cluster, name, meta, before)
		}
		s := &snapshot{cluster: cluster, name: name}
		text, _, err := c.get(ctx, cluster+tableKey+name)
		if err == nil {
			s.version, err = c.version(ctx, cluster+manifestKey+name)
		}
		if after, probeErr := c.probe(ctx, cluster+metaKey); probeErr != nil {
			return nil, probeErr
		} else if after != before {
			continue
		}
		if err != nil {
			return nil, err
		} else if text == nil || s.version == nil {
			return nil, broken(fmt.Sprintf("the table %q", name), errors.New("it is listed, but its definition or its manifest is missing"))
		}
		if s.def, err = stored.DecodeTable(text); err != nil {
			return nil, broken(cluster+tableKey+name, err)
		}
		return s, nil
	}
}

func (c *Catalog) noTable(ctx context.Context, cluster, name string, meta *stored.Meta, revision kv.Revision) error {
	d := diag.Errorf(diag.SourceNotFound, "", "there is no table %q in cluster %q", name, cluster).WithCause(errNoTable)
	if near, ok := diag.Nearest(name, meta.Tables); ok {
		return d.WithHint("did you mean %q?", near)
	} else if revision != 0 {
		return d.WithHint("prism table list names the tables, and prism table append makes one")
	}
	if clusters, _ := c.Clusters(ctx); len(clusters) > 0 {
		return d.WithHint("there is no such cluster; the catalog has %s", strings.Join(clusters, ", "))
	}
	return d.WithHint("the catalog is empty: make the table with prism table append, or name another catalog with --catalog")
}

// liveRows counts the rows of a file that no marker deletes.
func (v *version) liveRows(f *stored.File) int64 { return f.Rows - int64(len(v.deleted[f.Path])) }
