package paimon

import (
	"context"
	"slices"
)

// checkEmptyIndex tells an index manifest that has no entries from one that was cut after its header, which nothing
// records the size of. A writer empties one only by removing the entries of the one before, and a deletion vector
// goes only with its data file. Where the snapshots that would tell have expired, there is no error.
func (v *view) checkEmptyIndex(ctx context.Context, live []*entry) error {
	const lookBack = 16 // snapshots
	name, earlier := v.snapshot.IndexManifest, v.snapshot
	overwritten := false // which may be a rollback, and so bring rows back
	for back := 0; earlier.IndexManifest == name && earlier.ID > 1; back++ {
		var err error
		overwritten = overwritten || earlier.Kind == "OVERWRITE"
		if earlier, err = v.snapshotOf(ctx, earlier.ID-1); err != nil || back == lookBack {
			return ctx.Err()
		}
	}
	if earlier.IndexManifest != "" && earlier.IndexManifest != name {
		before, err := v.readIndexManifest(ctx, earlier.IndexManifest)
		if err != nil {
			return ctx.Err()
		}
		hadVector := map[string]bool{}
		for _, ref := range before {
			hadVector[ref.dataFile] = true
		}
		if overwritten || !slices.ContainsFunc(live, func(e *entry) bool { return e != nil && hadVector[e.name] }) {
			return nil
		}
	}
	return v.Damaged(v.path("manifest/"+name), "index manifest", errCutShort)
}
