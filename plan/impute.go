package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Impute appends a row for each key that a group lacks.
type Impute struct {
	In      Node
	At      diag.Pointer
	Field   Field
	Key     Field
	GroupBy []Field
	KeyVals []table.Value // keys that every group must have, besides those in the data
	KeysOf  *Sequence     // more such keys, from a sequence; may be nil
	// Method is "value" (or empty), "mean", "median", "min" or "max". As in
	// Vega-Lite, a statistic also replaces the nulls of the rows that were there.
	Method string
	Value  table.Value // for "value"; the zero Value is null, and Vega-Lite's default is table.Int(0)
	Frame  *Frame      // the rows of the group that a statistic reads; all of them if nil
}

// Frame is a run of rows around the current one, by offset: {-2, 0} is it and
// the two before. An infinity reaches the end of the group.
type Frame struct{ From, To float64 }

func (n *Impute) describe(d *description) {
	d.step("Impute", n.At, n.In)
	d.field(n.Field)
	d.word("key:")
	d.field(n.Key)
	d.fields("by:", n.GroupBy)
	for _, v := range n.KeyVals {
		d.value("key", v)
	}
	if n.KeysOf != nil {
		d.inputs = append(d.inputs, n.KeysOf)
		d.sideAll = true
	}
	if n.byValue() {
		d.value("value", n.Value)
	} else {
		d.name(n.Method)
		d.frame(n.Frame)
	}
}

func (n *Impute) byValue() bool { return n.Method == "" || n.Method == "value" }

func (d *description) frame(f *Frame) {
	if f != nil {
		d.numbers("frame", f.From, f.To)
	}
}
