package iceberg

import (
	"context"
	"fmt"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
)

// liveFiles returns how many files a manifest list leads to, or -1 if it does not say.
func liveFiles(refs []manifestRef) (n int64) {
	for _, ref := range refs {
		if n += ref.live; ref.live < 0 {
			return -1
		}
	}
	return n
}

// checkTotals looks into a manifest list with fewer files than its snapshot counts. One that was cut between two
// blocks is still valid Avro, but some writers miscount, so it is only a warning if something else shows the list to be whole.
func (t *pinned) checkTotals(ctx context.Context, refs []manifestRef) (diag.List, error) {
	listed, counted := liveFiles(refs), max(total(t.snap.Summary.DataFiles), 0)+max(total(t.snap.Summary.DeleteFiles), 0)
	if listed < 0 || listed >= counted {
		return nil, nil
	}
	shortfall := fmt.Sprintf("leads to %d files, where its snapshot counts %d", listed, counted)
	if t.lostFiles(ctx, refs) {
		return nil, t.files.Damaged(t.snap.List, "manifest list", fmt.Errorf("it is cut short: it %s", shortfall))
	}
	return diag.List{diag.Warnf(diag.SourceIrregular, "", "the manifest list %q %s", redact.URL(t.files.Name(t.snap.List)), shortfall).
		WithHint("check that it is whole; if it is, the writer's count is wrong")}, nil
}

// lostFiles reports whether a list lacks files that its snapshot added, or that its parent had and it did not remove.
// Where the parent cannot tell, as once it has expired, the list must account for the snapshot's other totals.
func (t *pinned) lostFiles(ctx context.Context, refs []manifestRef) bool {
	var added, removed int64
	for _, ref := range refs {
		if ref.addedBy == t.snap.ID {
			added, removed = added+ref.added, removed+ref.removed
		}
	}
	if added < max(total(t.snap.Summary.AddedDataFiles), 0)+max(total(t.snap.Summary.AddedDeleteFiles), 0) {
		return true
	}
	if parent := t.snapshot(t.snap.Parent); parent != nil {
		if before, err := t.manifestList(ctx, parent); err == nil && liveFiles(before) >= 0 {
			return liveFiles(refs) < liveFiles(before)+added-removed
		}
	}
	var rows, deleteFiles int64
	for _, ref := range refs {
		if ref.deletes {
			deleteFiles += ref.live
		} else {
			rows += ref.rows
		}
	}
	counted := total(t.snap.Summary.Records)
	return counted < 0 || rows < counted || deleteFiles < total(t.snap.Summary.DeleteFiles)
}
