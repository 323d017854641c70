package prism

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/extra"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/source"
)

// sourcePool opens each source once for all the jobs of a batch, which so see one version of it.
type sourcePool struct {
	// loose lets a source that no job is using be closed, to bound the memory and the open files.
	loose bool

	mu     sync.Mutex
	byKey  map[sourceKey]*pooledSource
	pins   map[string]*pin.Set // by the folder that paths start from
	usedBy map[*job][]*pooledSource
	idle   []*pooledSource // if loose; the least recently used first
	errs   []error         // of closing
}

// sourceKey is equal for two nodes only if they open the same source.
type sourceKey struct {
	url, name, text, catalog, settings string
	ref                                source.TableRef
}

type pooledSource struct {
	key    sourceKey
	once   sync.Once
	source source.Source
	err    error
	users  int
	size   int64
}

// open returns the source of a node, which the job may use until it is released. Ctx is the batch's, since the source outlives the job.
func (p *sourcePool) open(ctx context.Context, j *job, n *dag.Source) (source.Source, error) {
	key := sourceKey{url: n.URL, name: n.Name, text: string(n.Text), catalog: n.Catalog, settings: cachekey.Settings(n.Settings)}
	folder := "."
	if n.Ref != nil {
		key.ref = *n.Ref
	} else if n.URL != "" && n.URL != "-" && !strings.Contains(n.URL, "://") {
		folder = j.folder
		if key.url = (folderStore{folder: folder}).resolve(n.URL); strings.ContainsAny(key.url, "*?[{:") {
			key.url, key.name = n.URL, folder // joined, the folder's name would be part of a pattern
		}
	}
	s, pins := p.take(j, key, filepath.Clean(folder))
	s.once.Do(func() {
		// Each plan points an error with no place at its own node.
		unplaced := *n
		unplaced.At = ""
		s.err = errors.New("the source could not be opened") // if that panics
		if s.source, s.err = j.locate(pin.With(ctx, pins), &unplaced); s.err != nil {
			return
		}
		const least = 2 << 20 // for its buffers and metadata
		if s.size = least; extra.TableOf(s.source) != nil {
			s.size = max(least, extra.TableOf(s.source).ByteSize())
		}
	})
	return s.source, s.err
}

func (p *sourcePool) take(j *job, key sourceKey, folder string) (*pooledSource, *pin.Set) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byKey == nil {
		p.byKey, p.pins, p.usedBy = map[sourceKey]*pooledSource{}, map[string]*pin.Set{}, map[*job][]*pooledSource{}
	}
	if p.byKey[key] == nil {
		p.byKey[key] = &pooledSource{key: key}
	}
	if p.pins[folder] == nil {
		p.pins[folder] = new(pin.Set)
	}
	s := p.byKey[key]
	if p.loose {
		s.users++
		p.usedBy[j] = append(p.usedBy[j], s)
		p.idle = slices.DeleteFunc(p.idle, func(idle *pooledSource) bool { return idle == s })
	}
	return s, p.pins[folder]
}

// release says that a job has ended.
func (p *sourcePool) release(j *job) {
	if !p.loose {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.usedBy[j] {
		if s.users--; s.users == 0 && s.err == nil {
			p.idle = append(p.idle, s)
		}
	}
	delete(p.usedBy, j)
	room := int64(chartsCache)
	for i, s := range slices.Backward(p.idle) {
		if room -= s.size; room < 0 {
			delete(p.byKey, s.key)
			p.idle, p.errs = slices.Delete(p.idle, i, i+1), append(p.errs, s.source.Close())
		}
	}
}

func (p *sourcePool) close() error {
	for _, s := range p.byKey {
		if s.err == nil {
			p.errs = append(p.errs, s.source.Close())
		}
	}
	return errors.Join(p.errs...)
}
