package catalog

import (
	"context"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/sketch"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/table"
)

// Description is what a catalog knows of a table without reading its rows.
type Description struct {
	Name    string `json:"name"`
	Cluster string `json:"cluster"`
	// Rows is exact. Deleted counts the rows that are marked and not yet compacted away, which the columns' figures include.
	Rows    int64 `json:"rows"`
	Deleted int64 `json:"deleted"`
	Bytes   int64 `json:"bytes"`
	// Files names them in the bucket, in the table's order. Analyzed counts those that have sketches.
	Files       []string            `json:"files"`
	Analyzed    int                 `json:"analyzed"`
	PartitionBy []string            `json:"partitionBy,omitempty"`
	Partitions  int                 `json:"partitions"`
	Columns     []ColumnDescription `json:"columns"`
}

// ColumnDescription summarises a column.
type ColumnDescription struct {
	Column
	// Nulls is -1, and Min and Max are null, where they are not known.
	Nulls int64       `json:"nulls"`
	Min   table.Value `json:"min"`
	Max   table.Value `json:"max"`
	// Distinct and Histogram are estimates over the analysed files. With none, Distinct is -1.
	Distinct  int64 `json:"distinct"`
	Histogram []Bin `json:"histogram,omitempty"`
}

// Bin is one of a histogram's ranges of about equal numbers of rows. It includes both its ends.
type Bin struct {
	From table.Value `json:"from"`
	To   table.Value `json:"to"`
	Rows int64       `json:"rows"`
}

// Describe summarises a table.
func (c *Catalog) Describe(ctx context.Context, name string) (*Description, error) {
	s, err := c.snapshot(ctx, c.cfg.Cluster, name)
	if err != nil {
		return nil, err
	}
	d := &Description{Name: name, Cluster: s.cluster, Files: []string{}, PartitionBy: s.def.PartitionKeys}
	var files []*stored.File
	var last *stored.Partition
	for p, f := range s.Files() {
		d.Rows, d.Deleted, d.Bytes = d.Rows+s.liveRows(f), d.Deleted+f.Rows-s.liveRows(f), d.Bytes+f.Size
		if files, d.Files = append(files, f), append(d.Files, f.Path); p != last {
			last, d.Partitions = p, d.Partitions+1
		}
	}
	sketches, analysed, err := c.mergedSketches(ctx, s, files)
	if err != nil {
		return nil, err
	}
	d.Analyzed = analysed
	for i := range s.def.Schema.Columns {
		column := &s.def.Schema.Columns[i]
		d.Columns = append(d.Columns, s.describeColumn(column, files, sketches[column.Name]))
	}
	return d, nil
}

func (s *snapshot) describeColumn(c *stored.Column, files []*stored.File, merged *sketch.Column) ColumnDescription {
	const bins = 8
	d := ColumnDescription{Column: Column{c.Name, c.TypeName(), !c.Nullable}, Distinct: -1}
	var low, high columnar.Range
	lowKnown, highKnown := true, true
	for _, f := range files {
		stats, ok := columnar.StatsOf(s.def.Schema.Columns, c, f)
		if !ok || stats.Nulls == nil {
			d.Nulls, lowKnown, highKnown = -1, false, false
			break
		}
		if d.Nulls += *stats.Nulls; *stats.Nulls == f.Rows {
			continue
		}
		least, hasLeast := columnar.Bound(c.Type, stats.Min, 0)
		most, hasMost := columnar.Bound(c.Type, stats.Max, 0)
		low.Include(c.Type, least)
		high.Include(c.Type, most)
		lowKnown, highKnown = lowKnown && hasLeast, highKnown && hasMost
	}
	if lowKnown && low.Bounded {
		d.Min = columnar.Value(c, low.Min)
	}
	if highKnown && high.Bounded {
		d.Max = columnar.Value(c, high.Max)
	}
	if merged != nil {
		d.Distinct = merged.Distinct()
		for _, b := range merged.Histogram(bins) {
			d.Histogram = append(d.Histogram, Bin{columnar.Value(c, b.From), columnar.Value(c, b.To), b.Rows})
		}
	}
	return d
}
