package prism

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/fileerr"
	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// open is the one way from a plan to data outside it. However many of the
// plan's sources name a table, the job's pins see that it is loaded once.
func (j *job) open(ctx context.Context, n *dag.Source) (source.Source, error) {
	if j.added != nil && sameData(n, dag.Origin(j.chart.Rows)) {
		return j.added, nil
	}
	pins := &j.pins
	if j.folder != "." && j.data[n.Name].location != "" && !strings.HasPrefix(j.data[n.Name].location, "table:") {
		pins = &j.suppliedPins
	}
	start := time.Now()
	var s source.Source
	var err error
	if j.batch != nil {
		s, err = j.batch.sources.open(j.batch.ctx, j, n)
	} else {
		s, err = j.locate(pin.With(ctx, pins), n)
	}
	if err == nil {
		j.logOpened(s, start)
	}
	if j.inputs != nil && n.Text == nil {
		again := &job{Chart: j.Chart, settings: j.settings}
		j.inputs.add(s, err, func(ctx context.Context) (source.Source, error) { return again.locate(ctx, n) })
	}
	return s, err
}

func sameData(a, b *dag.Source) bool {
	return a.URL == b.URL && a.Name == b.Name && a.Catalog == b.Catalog && a.Text == nil && cachekey.Settings(a.Settings) == cachekey.Settings(b.Settings) &&
		(a.Ref == nil) == (b.Ref == nil) && (a.Ref == nil || *a.Ref == *b.Ref)
}

func (j *job) locate(ctx context.Context, n *dag.Source) (source.Source, error) {
	e := j.engine
	opts := source.Options{Settings: n.Settings, Limits: e.limits}
	switch {
	case n.Text != nil:
		return e.opener.OpenBytes(ctx, "the inline data", n.Text, opts)
	case n.Ref != nil:
		return e.openTable(ctx, n.Catalog, *n.Ref, n.At)
	case n.URL != "":
		return j.opener().Open(ctx, n.URL, opts)
	}
	supplied, ok := j.data[n.Name]
	switch {
	case !ok:
		d := diag.Errorf(diag.SourceUnknownDataset, n.At, "there is no data set named %q", n.Name).
			WithHint(`add it to "datasets", or supply it with --data %s=FILE or prism.Data`, n.Name)
		if near, found := diag.Nearest(n.Name, slices.Sorted(maps.Keys(j.data))); found {
			d = d.WithHint("did you mean %q?", near)
		}
		return nil, d
	case supplied.rows != nil:
		if err := opener.RefuseSkipLast(n.Name, n.Settings); err != nil {
			return nil, err
		}
		return source.FromTable(n.Name, supplied.rows), nil
	}
	rows, err := e.OpenSource(ctx, supplied.location, n.Settings)
	if d, ok := errors.AsType[diag.Diagnostic](err); ok && d.Code == diag.SourceNotFound && strings.Contains(d.Hint, "spec's folder") {
		err = d.WithHint("this path was supplied for %q, so it starts from the working folder and not the spec's", n.Name)
	}
	return rows, err
}

// unusedData warns of each supplied data set that the spec does not read, since the chart then shows other rows than were meant.
func (j *job) unusedData() (problems diag.List) {
	if len(j.data) == 0 || j.rowsOnly {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(j.data)) {
		if slices.Contains(j.dataNames, name) {
			continue
		}
		d := diag.Warnf(diag.SourceUnknownDataset, "", "the data supplied as %q is not used, because the spec reads no data set of that name", name).
			WithHint(`add "name": %q to the spec's "data"; it may stand beside "table" or "url"`, name)
		if near, found := diag.Nearest(name, j.dataNames); found {
			d = d.WithHint("did you mean %q?", near)
		} else if len(j.dataNames) > 0 {
			d = d.WithHint("the first that it reads is %q", j.dataNames[0])
		}
		problems = append(problems, d)
	}
	return problems
}

// OpenSource opens a path, a glob, a URL, "-" or "table:NAME" as a chart would. The caller closes it.
func (e *Engine) OpenSource(ctx context.Context, location string, settings source.Settings) (source.Source, error) {
	if name, isTable := strings.CutPrefix(location, "table:"); isTable {
		if err := opener.RefuseSkipLast(location, settings); err != nil {
			return nil, err
		}
		var ref source.TableRef
		ref.Name, ref.At.Ref, _ = strings.Cut(name, "@")
		return e.openTable(ctx, "", ref, "")
	}
	return e.opener.Open(ctx, location, source.Options{Settings: settings, Limits: e.limits})
}

func (e *Engine) openTable(ctx context.Context, name string, ref source.TableRef, at diag.Pointer) (source.Source, error) {
	if catalog := e.catalogs[name]; catalog != nil {
		s, err := catalog.Open(ctx, ref)
		return s, fileerr.Coded(err)
	}
	if name == "" {
		return nil, diag.Errorf(diag.SourceNotFound, at, "the table %q cannot be read, because there is no catalog", ref.Name).
			WithHint(`read the table's files with "url", or give prism.New the option WithCatalog`)
	}
	d := diag.Errorf(diag.SourceNotFound, at, "the table %q cannot be read, because there is no catalog named %q", ref.Name, name).
		WithHint("add it with --catalog %s=WHERE or prism.WithNamedCatalog", name)
	if near, found := diag.Nearest(name, slices.Sorted(maps.Keys(e.catalogs))); found {
		d = d.WithHint("did you mean %q?", near)
	}
	return nil, d
}

// functions returns the stored functions of the default catalog, or nil. Each is fetched once, so a render sees one version of it.
func (e *Engine) functions(ctx context.Context) func(name string) ([]string, string, error) {
	catalog, ok := e.catalogs[""].(source.Functions)
	if !ok {
		return nil
	}
	type function struct {
		params []string
		body   string
		err    error
	}
	var fetched sync.Map
	return func(name string) ([]string, string, error) {
		fetch, _ := fetched.LoadOrStore(name, sync.OnceValue(func() (f function) {
			f.params, f.body, f.err = catalog.Function(ctx, name)
			return f
		}))
		f := fetch.(func() function)()
		return f.params, f.body, f.err
	}
}

// loadImage fetches the picture of an image mark, from wherever the spec may read data.
func (j *job) loadImage(ctx context.Context, location string) ([]byte, error) {
	scheme := ""
	if u, err := url.Parse(location); err == nil && len(u.Scheme) > 1 {
		scheme = u.Scheme
	}
	store := j.opener().Stores[scheme]
	if store == nil {
		return nil, fmt.Errorf("this chart may not read %s", redact.URL(location))
	}
	return readFile(ctx, store, location, j.engine.limits, limits.Memory)
}

// opener returns the engine's opener, with relative paths starting from the spec's folder.
func (c *Chart) opener() opener.Opener {
	opener := c.engine.opener
	if files := opener.Stores[""]; files != nil && c.folder != "." {
		opener.Stores = maps.Clone(opener.Stores)
		opener.Stores[""] = folderStore{files, c.folder}
	}
	return opener
}

// folderStore starts relative names from a folder. Joining them beforehand would make a glob of a folder with [ or * in its name.
type folderStore struct {
	source.Store
	folder string
}

func (s folderStore) resolve(name string) string {
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return name
	}
	return joinPath(s.folder, name)
}

// joinPath is path.Join that keeps both slashes at the start of a Windows share.
func joinPath(folder, name string) string { return filepath.ToSlash(filepath.Join(folder, name)) }

func (s folderStore) Open(ctx context.Context, name string) (source.File, error) {
	return s.Store.Open(ctx, s.resolve(name))
}

func (s folderStore) List(ctx context.Context, folder string) ([]source.FileInfo, error) {
	files, err := s.Store.List(ctx, s.resolve(folder))
	files = slices.Clone(files)
	for i := range files {
		files[i].Name = joinPath(folder, path.Base(files[i].Name))
	}
	return files, err
}
