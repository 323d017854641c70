package dag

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
	Panels  []Field       // some of GroupBy; a group only gets the keys of the rows that share these with it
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

// Describe implements [Node].
func (n *Impute) Describe(d *Description) {
	d.Step("Impute", n.At, n.In)
	d.Field(n.Field)
	d.Word("key:")
	d.Field(n.Key)
	d.Fields("by:", n.GroupBy)
	for _, r := range d.Reads {
		d.Rewrites = append(d.Rewrites, r.Column())
	}
	d.Fields("panels:", n.Panels)
	for _, v := range n.KeyVals {
		d.value("key", v)
	}
	if n.KeysOf != nil {
		d.Inputs = append(d.Inputs, n.KeysOf)
		d.SideAll = true
	}
	if n.ByValue() {
		d.value("value", n.Value)
	} else {
		d.Name(n.Method)
		d.frame(n.Frame)
	}
}

// ByValue reports whether the new rows get Value, and not a statistic.
func (n *Impute) ByValue() bool { return n.Method == "" || n.Method == "value" }

func (d *Description) frame(f *Frame) {
	if f != nil {
		d.Numbers("frame", f.From, f.To)
	}
}

// Keys implements [Ungrouped].
func (n *Impute) Keys() *[]Field { return &n.GroupBy }

// Confine implements [Comparing].
func (n *Impute) Confine(keys []Field) { n.Panels = append(n.Panels, keys...) }
