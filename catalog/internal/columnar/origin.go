package columnar

import (
	"slices"
	"strings"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Physical returns the file under a source that is one Parquet file, and otherwise nil.
func Physical(s source.Source) *pqfile.File {
	switch s := s.(type) {
	case interface{ Physical() *pqfile.File }:
		return s.Physical()
	case interface{ File() source.Source }: // its partition's fields follow the file's
		return Physical(s.File())
	}
	return nil
}

// folder is a source that is made of files.
type folder interface {
	Members() ([]source.Source, diag.List)
}

// Members returns the files of a folder or glob that has any Parquet, and warnings about those left out. For any other source it returns nil.
func Members(s source.Source) ([]source.Source, diag.List) {
	if u, ok := s.(folder); ok {
		if members, warnings := u.Members(); slices.ContainsFunc(members, func(m source.Source) bool { return Physical(m) != nil }) {
			return members, warnings
		}
	}
	return nil, nil
}

// nodeAt returns the node of a source's field, or nil unless a Parquet file stores it.
func nodeAt(s source.Source, at int) *pqfile.Node {
	if file := Physical(s); file != nil && at >= 0 && at < len(file.Root.Children) {
		return file.Root.Children[at]
	}
	return nil
}

// Find returns the position in a source's schema of a table's column, or -1. Names
// that differ in case match if neither has a better match, since SQL lowers them.
func Find(fields table.Schema, columns []stored.Column, name string) int {
	if i := fields.Index(name); i >= 0 {
		return i
	}
	return slices.IndexFunc(fields, func(f table.Field) bool {
		return strings.EqualFold(f.Name, name) && !slices.ContainsFunc(columns, func(c stored.Column) bool { return c.Name == f.Name })
	})
}
