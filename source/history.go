package source

import (
	"context"
	"time"
)

// Versioned is a source whose table keeps its history, as Iceberg's and Paimon's do.
type Versioned interface {
	Source
	// Snapshot returns the id of the pinned snapshot, or "" if the table has none.
	Snapshot() string
	// Describe returns what the table's metadata says of it.
	Describe(ctx context.Context) (Description, error)
	// Commits looks at the table as it is now, and returns the commits after a
	// snapshot, oldest first. After "" they start from the earliest that is kept.
	// It is an error if commits between that snapshot and now have expired.
	Commits(ctx context.Context, after string) ([]Commit, error)
}

// Commit is one step in a table's history.
type Commit struct {
	Snapshot string
	// Added holds the rows that an append added, under the schema of the source
	// that was asked. It is nil for any other commit, and needs no closing.
	Added Source
}

// Description is a table's metadata, for people.
type Description struct {
	Format   string `json:"format"` // with its version, as in "iceberg 2"
	Location string `json:"location"`
	// Columns have their types in the format's own words.
	Columns     []ColumnType      `json:"columns"`
	PartitionBy []string          `json:"partitionBy,omitempty"`
	PrimaryKey  []string          `json:"primaryKey,omitempty"`
	Properties  map[string]string `json:"properties,omitempty"`
	Snapshots   []Snapshot        `json:"snapshots"` // oldest first
}

// ColumnType names a column and its type.
type ColumnType struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Snapshot describes one version of a table.
type Snapshot struct {
	ID        string    `json:"id"`
	Time      time.Time `json:"time"`
	Operation string    `json:"operation"`
	// Rows counts the rows in its data files, before deletes and merges, or is -1.
	Rows    int64    `json:"rows"`
	Refs    []string `json:"refs,omitempty"` // its tags and branches
	Current bool     `json:"current"`
}
