package dag

import "github.com/prism/prism/diag"

// Resolve parses fields, and reads every wall-clock timestamp in the chart's
// zone. It may stand anywhere in a chain.
type Resolve struct {
	In     Node
	At     diag.Pointer
	Parses []Parse
}

// Parse converts one field and writes it as [Field.Column], which gives a
// nested field a column of its own. A field that is absent is skipped, and
// values that do not parse are counted in a warning.
type Parse struct {
	Field  Field
	Type   Type
	Format string // a d3 time format, for TypeDate; "" reads as Date.parse does
	UTC    bool   // Format is read in UTC, not in the chart's zone
}

// Type is what a field is parsed as.
type Type string

// The types, as format.parse spells them.
const (
	TypeKeep    Type = "" // the field is only flattened
	TypeNumber  Type = "number"
	TypeBoolean Type = "boolean"
	TypeString  Type = "string"
	TypeDate    Type = "date" // gives a Date column for calendar days, or else a Timestamp column of instants
)

// Describe implements [Node].
func (n *Resolve) Describe(d *Description) {
	d.Step("Resolve", n.At, n.In)
	for i, p := range n.Parses {
		d.item("", i)
		if p.Type == TypeNumber {
			d.Operand(p.Field)
		} else {
			d.Field(p.Field)
		}
		d.Rewrites = append(d.Rewrites, p.Field.Column())
		if p.Type != TypeKeep {
			d.Name(string(p.Type))
		}
		if p.Format != "" {
			d.Word("format:")
			d.Name(p.Format)
		}
		d.Flag("utc", p.UTC)
	}
}
