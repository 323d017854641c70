package paimon

import (
	"context"
	"slices"
)

// checkIndex tells a whole index manifest from one that was cut where an Avro block ends, since nothing records its size.
// A writer makes one from the one before, and a deletion vector goes only with its data file.
// Where the snapshots that would tell have expired, there is no error.
func (v *view) checkIndex(ctx context.Context, index []vectorRef, live []*entry) error {
	if len(index) > 0 && !v.schema.enabled("deletion-vectors.enabled") {
		return nil
	}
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
	cut := len(index) == 0
	if earlier.IndexManifest != "" && earlier.IndexManifest != name {
		before, err := v.readIndexManifest(ctx, earlier.IndexManifest)
		if err != nil {
			return ctx.Err()
		}
		lost := map[string]bool{}
		for _, ref := range before {
			lost[ref.dataFile] = true
		}
		for _, ref := range index {
			delete(lost, ref.dataFile)
		}
		cut = !overwritten && slices.ContainsFunc(live, func(e *entry) bool { return e != nil && lost[e.name] })
	}
	if cut {
		return v.Damaged(v.path("manifest/"+name), "index manifest", errCutShort)
	}
	return nil
}
