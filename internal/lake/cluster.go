package lake

import (
	"io/fs"

	"github.com/prism/prism/diag"
)

// NoCluster returns the error for asking a catalog that has no clusters, such as "a Paimon warehouse", for one. For the empty cluster it returns nil.
func NoCluster(catalog, cluster string) error {
	if cluster == "" {
		return nil
	}
	return diag.Errorf(diag.SourceNotFound, "", "%s has no cluster %q", catalog, cluster).
		WithHint(`leave the cluster out, or name another catalog with "catalog"`).WithCause(fs.ErrNotExist)
}
