package plan

import (
	"bytes"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Source yields rows. Exactly one of Table, Inline, Text, URL, Name and Ref says where from.
// The executor reads the first two itself, and hands the others to [Options.Open].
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

func (n *Source) describe(d *description) {
	d.step("Source", n.At)
	switch {
	case n.Table != nil:
		d.word("table")
	case n.Inline != nil:
		d.word("inline")
		for i, f := range n.Fields {
			d.item("fields:", i)
			d.name(f.Name)
			d.word(f.Kind.String())
		}
	case n.Text != nil:
		d.word("text")
	case n.Ref != nil:
		d.word("table:")
		d.name(n.Ref.Name)
	case n.URL != "":
		d.name(redact.URL(n.URL))
	default:
		d.word("named:")
		d.name(n.Name)
	}
}

// same reports whether two sources are sure to yield the same rows. Their
// descriptions cannot tell, since those leave out content and secrets.
func (n *Source) same(m *Source) bool {
	return n.Table == m.Table && n.URL == m.URL && n.Name == m.Name && n.Catalog == m.Catalog &&
		bytes.Equal(n.Inline, m.Inline) && bytes.Equal(n.Text, m.Text) && slices.Equal(n.Fields, m.Fields) &&
		(n.Ref == m.Ref || n.Ref != nil && m.Ref != nil && *n.Ref == *m.Ref) &&
		(n.Table != nil || n.Inline != nil || cachekey.Settings(n.Settings) == cachekey.Settings(m.Settings))
}
