package lake

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// CheckRevision refuses a revision that picks a version in two ways, since one would be ignored.
func CheckRevision(at source.Revision) error {
	if ref, id, timed := at.Ref != "", at.Snapshot != "", !at.AsOf.IsZero(); ref && id || (ref || id) && timed {
		return diag.Errorf(diag.SpecBadValue, "", "a table's version is picked by one of ref, snapshot and asOf, and not by several").
			WithHint("keep one of them; prism table describe lists the snapshots with their times")
	}
	return nil
}
