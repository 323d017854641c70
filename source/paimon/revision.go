package paimon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

// resolve finds the snapshot that a revision picks, and reports whether that is the current state of a branch.
func (f *folder) resolve(ctx context.Context, at source.Revision) (b *branch, s *snapshot, current bool, err error) {
	b = &branch{folder: f}
	switch {
	case at.Snapshot != "":
		s, err = b.byID(ctx, at.Snapshot)
		return b, s, false, err
	case !at.AsOf.IsZero():
		s, err = b.asOf(ctx, at.AsOf)
		return b, s, false, err
	case strings.ContainsAny(at.Ref, `/\`):
		return nil, nil, false, b.unknownRef(ctx, at.Ref)
	case at.Ref != "":
		if s, err = f.readSnapshot(ctx, f.path("tag/tag-"+at.Ref), "tag"); !errors.Is(err, fs.ErrNotExist) {
			return b, s, false, err
		}
		if at.Ref != "main" {
			b.prefix = "branch/branch-" + at.Ref + "/"
		}
	}
	if s, err = b.latest(ctx); err == nil && s == nil && b.prefix != "" {
		if _, err = b.newestSchema(ctx, nil); errors.Is(err, fs.ErrNotExist) {
			err = b.unknownRef(ctx, at.Ref)
		}
	}
	return b, s, true, err
}

func (f *folder) notFound(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.SourceNotFound, "", "the Paimon table %q "+format, append([]any{redact.URL(f.Root)}, args...)...)
}

func (f *folder) unknownRef(ctx context.Context, ref string) error {
	// Without a listing there is just no suggestion.
	tags, _ := f.names(ctx, "tag", "tag-")
	branches, _ := f.names(ctx, "branch", "branch-")
	refs := slices.Concat([]string{"main"}, branches, tags)
	d := f.notFound("has no tag or branch %q", ref)
	if near, ok := diag.Nearest(ref, refs); ok {
		return d.WithHint("did you mean %q?", near)
	}
	return d.WithHint("it has %s", strings.Join(refs[:min(len(refs), 10)], ", "))
}

// entries lists a folder, which need not exist.
func (f *folder) entries(ctx context.Context, folder string) ([]source.FileInfo, error) {
	entries, err := f.Store.List(ctx, f.path(folder))
	var d diag.Diagnostic
	switch {
	case err == nil, errors.Is(err, fs.ErrNotExist):
		return entries, nil
	case errors.As(err, &d), ctx.Err() != nil:
		return nil, err
	}
	return nil, diag.Errorf(diag.SourceUnreadable, "", "cannot list %q: %v", redact.URL(f.path(folder)), err).WithCause(err)
}

// names returns what follows a prefix in the names of a folder.
func (f *folder) names(ctx context.Context, folder, prefix string) (names []string, err error) {
	entries, err := f.entries(ctx, folder)
	for _, e := range entries {
		if name, ok := strings.CutPrefix(path.Base(e.Name), prefix); ok {
			names = append(names, name)
		}
	}
	return names, err
}

func (f *folder) subfolders(ctx context.Context, folder string) (names []string, err error) {
	entries, err := f.entries(ctx, folder)
	for _, e := range entries {
		if e.Folder {
			names = append(names, path.Base(e.Name))
		}
	}
	return names, err
}

func (f *folder) exists(ctx context.Context, path, role string) (bool, error) {
	file, err := f.Open(ctx, path, role)
	if err == nil {
		_ = file.Close()
	} else if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// hint returns the id in LATEST or EARLIEST, or 0. It may be stale.
func (b *branch) hint(ctx context.Context, name string) (int64, error) {
	data, _, err := b.ReadAll(ctx, b.path(b.prefix+"snapshot/"+name), "hint")
	// A writer replaces a hint in place, so it may change under a reader.
	if d := (diag.Diagnostic{}); errors.Is(err, fs.ErrNotExist) || (errors.As(err, &d) && d.Code == diag.SourceChanged) {
		return 0, nil
	}
	id, _ := strconv.ParseInt(strings.TrimSpace(string(data)), 10, 64)
	return max(id, 0), err
}

// ids returns those of the snapshots or schemas, in order.
func (b *branch) ids(ctx context.Context, kind string) ([]int64, error) {
	names, err := b.names(ctx, b.prefix+kind, kind+"-")
	if errors.Is(err, errors.ErrUnsupported) {
		return b.probe(ctx, kind)
	}
	var ids []int64
	for _, name := range names {
		if id, err := strconv.ParseInt(name, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, err
}

// probe stands in for a listing. Ids have no gaps, so it finds one and goes both ways from there.
func (b *branch) probe(ctx context.Context, kind string) (ids []int64, err error) {
	starts := []int64{0}
	if kind == "snapshot" {
		starts = []int64{0, 0, 1}
		for i, name := range []string{"LATEST", "EARLIEST"} {
			if starts[i], err = b.hint(ctx, name); err != nil {
				return nil, err
			}
		}
	}
	walk := func(id, step int64) {
		for found := true; found && id >= 0 && err == nil; id += step {
			if found, err = b.exists(ctx, b.numbered(kind, id), kind); found {
				ids = append(ids, id)
			}
		}
	}
	for _, start := range starts {
		if walk(start, 1); len(ids) > 0 {
			walk(start-1, -1)
			break
		}
	}
	slices.Sort(ids)
	return ids, err
}

// latest returns the newest snapshot, or nil before the first commit.
func (b *branch) latest(ctx context.Context) (*snapshot, error) {
	hinted, err := b.hint(ctx, "LATEST")
	if err != nil {
		return nil, err
	}
	if hinted > 0 {
		if stale, err := b.exists(ctx, b.numbered("snapshot", hinted+1), "snapshot"); err != nil {
			return nil, err
		} else if !stale {
			if s, err := b.snapshotOf(ctx, hinted); !errors.Is(err, fs.ErrNotExist) {
				return s, err
			}
		}
	}
	ids, err := b.ids(ctx, "snapshot")
	switch {
	case err != nil:
		return nil, err
	case len(ids) > 0:
		s, err := b.snapshotOf(ctx, ids[len(ids)-1])
		if err == nil && hinted > s.ID {
			s.lost = hinted
		}
		return s, err
	case hinted > 0: // there was a commit, so the table is not empty but incomplete
		return b.snapshotOf(ctx, hinted)
	}
	return nil, nil
}

// newestSchema returns the schema of the current state, which may be newer than the newest snapshot.
func (b *branch) newestSchema(ctx context.Context, latest *snapshot) (*schema, error) {
	if latest == nil {
		ids, err := b.ids(ctx, "schema")
		if err != nil {
			return nil, err
		} else if len(ids) == 0 {
			return nil, b.notATable()
		}
		return b.schemaOf(ctx, ids[len(ids)-1])
	}
	for id := latest.SchemaID; ; id++ {
		if newer, err := b.exists(ctx, b.numbered("schema", id+1), "schema"); err != nil {
			return nil, err
		} else if !newer {
			return b.schemaOf(ctx, id)
		}
	}
}

var errNoTable = fmt.Errorf("there is no schema: %w", fs.ErrNotExist)

func (f *folder) notATable() error {
	return diag.Errorf(diag.SourceNotFound, "", "there is no Paimon table at %q", redact.URL(f.Root)).
		WithHint("name the folder that holds the folders schema and snapshot, such as warehouse/db.db/sales").WithCause(errNoTable)
}

func (b *branch) byID(ctx context.Context, text string) (*snapshot, error) {
	if id, err := strconv.ParseInt(text, 10, 64); err == nil {
		if s, err := b.snapshotOf(ctx, id); !errors.Is(err, fs.ErrNotExist) {
			return s, err
		}
	}
	ids, err := b.kept(ctx)
	if err != nil {
		return nil, err
	}
	return nil, b.notFound("has no snapshot %s", text).WithHint("it keeps snapshots %d to %d, and older ones only by their tags", ids[0], ids[len(ids)-1])
}

// kept returns the ids of the snapshots, of which there must be one.
func (b *branch) kept(ctx context.Context) ([]int64, error) {
	ids, err := b.ids(ctx, "snapshot")
	if err != nil || len(ids) > 0 {
		return ids, err
	}
	if _, err := b.newestSchema(ctx, nil); err != nil {
		return nil, err
	}
	return nil, b.notFound("has no snapshots").WithHint("nothing has been committed to it")
}

// asOf returns the last snapshot that was committed by a time.
func (b *branch) asOf(ctx context.Context, at time.Time) (found *snapshot, err error) {
	ids, err := b.kept(ctx)
	if err != nil {
		return nil, err
	}
	var later *snapshot
	for len(ids) > 0 {
		middle := len(ids) / 2
		s, err := b.snapshotOf(ctx, ids[middle])
		switch {
		case err != nil:
			return nil, err
		case s.Millis <= at.UnixMilli():
			found, ids = s, ids[middle+1:]
		default:
			later, ids = s, ids[:middle]
		}
	}
	if found == nil {
		return nil, b.notFound("has no snapshot as of %s", at.UTC().Format(time.RFC3339Nano)).
			WithHint("the earliest that it keeps is of %s", time.UnixMilli(later.Millis).UTC().Format(time.RFC3339Nano))
	}
	return found, nil
}
