package dag

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Source yields rows. Exactly one of Table, Inline, Text, URL, Name and Ref says where from.
// The executor reads the first two itself, and hands the others to its caller to open.
type Source struct {
	At diag.Pointer

	Table *table.Table // rows already in memory

	Inline []byte       // a JSON array of rows, as [table.FromInline] reads it
	Fields table.Schema // the declared fields of Inline; may be nil

	Text []byte // the content of a file, which Settings describes
	URL  string
	Name string // a data set that the caller supplies

	Ref     *source.TableRef // a catalog's table
	Catalog string           // the catalog of Ref; empty for the default one

	Settings source.Settings
}

// Describe implements [Node].
func (n *Source) Describe(d *Description) {
	d.Step("Source", n.At)
	switch {
	case n.Table != nil:
		d.Word("table")
	case n.Inline != nil:
		d.Word("inline")
		for i, f := range n.Fields {
			d.item("fields:", i)
			d.Name(f.Name)
			d.Word(f.Kind.String())
		}
	case n.Text != nil:
		d.Word("text")
	case n.Ref != nil:
		d.Word("table:")
		d.Name(n.Ref.Name)
	case n.URL != "":
		d.Name(redact.URL(n.URL))
	default:
		d.Word("named:")
		d.Name(n.Name)
	}
}
