// Package iceberg reads Apache Iceberg tables of format versions 1 to 3 whose data files are Parquet.
//
// [Format] opens a table by its folder or one of its metadata files, and [NewCatalog] by its name
// in a REST catalog. Either gives a [source.Versioned] pinned to one snapshot. Its scans skip the
// manifests, files and row groups that a predicate rules out, find columns by field id, and apply
// position deletes, equality deletes and deletion vectors. What cannot be read is refused by name.
package iceberg

import (
	"context"
	"strings"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/internal/pin"
	"github.com/prism/prism/source"
)

// folderKey names a table that a render has loaded from a store.
type folderKey string

// FormatConfig adjusts the format. The zero FormatConfig is the usual one.
type FormatConfig struct {
	// CacheBytes is about how much is kept of manifests and scan plans between reads; 0 means 64 MiB, and less than 0 nothing.
	CacheBytes int64
}

// Format returns the format of the type iceberg, to give to prism.WithFormat. A table that has been copied or moved is read from where it is.
func Format() source.Format { return NewFormat(FormatConfig{}) }

// NewFormat is [Format] with other settings.
func NewFormat(config FormatConfig) source.Format {
	cache := lake.NewCache(config.CacheBytes)
	return source.Format{
		Types:   []string{"iceberg"},
		IsTable: isTable,
		OpenTable: func(ctx context.Context, store source.Store, name string, opts source.Options) (source.Source, error) {
			f := newFolder(store, name, opts, cache)
			v, err := pin.Get(ctx, folderKey(f.name), f.load)
			if err != nil {
				return nil, err
			}
			return v.at(opts.At)
		},
	}
}

func isMetadataFile(name string) bool {
	return strings.HasSuffix(name, ".metadata.json") || strings.HasSuffix(name, ".metadata.json.gz")
}

func isTable(ctx context.Context, store source.Store, name string, folder bool) bool {
	if !folder {
		_, numbered := fileVersion(name)
		return numbered
	}
	entries, _ := store.List(ctx, lake.Join(name, "metadata")) // with no such folder it is no table
	for _, e := range entries {
		if _, numbered := fileVersion(e.Name); numbered {
			return true
		}
	}
	return false
}
