package dag

import (
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Description is all that the executor knows of a node without running it.
// Its text is what explain prints and also what decides that two nodes are
// equal, so it must spell every setting that the result depends on.
type Description struct {
	Kind   string
	At     diag.Pointer
	Inputs []Node // the first gives the rows; the others are side tables and values
	Text   []byte

	Reads    []Read    // of the first input
	Side     []Field   // of the second input
	Programs []Program // their columns are read too
	Writes   []string
	Rewrites []string // fields that are read and written back under [Field.Column]

	Closed    bool // no column of the input passes through
	ReadsAll  bool // the result depends on every column of the first input
	SideAll   bool // the result may hold every column of the second input
	OpenEnded bool // the result's column names depend on the rows
	Selective bool // rows may be dropped or repeated
	Seeded    bool // the result depends on the chart's seed
}

// Read is a field that a node reads.
type Read struct {
	Field
	Numeric bool // only its numbers matter, and not how the data spelt them
}

// Step starts the description, with the name that explain shows.
func (d *Description) Step(kind string, at diag.Pointer, inputs ...Node) {
	d.Kind, d.At, d.Inputs = kind, at, inputs
}

// Word adds fixed text, which must not come from the spec.
func (d *Description) Word(s string) {
	if len(d.Text) > 0 {
		d.Text = append(d.Text, ' ')
	}
	d.Text = append(d.Text, s...)
}

// Name adds text from the spec, quoted unless it is a plain word.
func (d *Description) Name(s string) {
	d.Word("")
	d.Text = appendName(d.Text, s)
}

// Flag adds a setting, if it is on.
func (d *Description) Flag(label string, on bool) {
	if on {
		d.Word(label)
	}
}

// Number adds a setting, unless it is zero.
func (d *Description) Number(label string, x float64) {
	if x != 0 {
		d.Numbers(label, x)
	}
}

// Numbers adds a setting, unless there are none.
func (d *Description) Numbers(label string, xs ...float64) {
	if len(xs) == 0 {
		return
	}
	d.Word(label)
	separator := byte('=')
	for _, x := range xs {
		d.Text = table.Float(x).AppendString(append(d.Text, separator))
		separator = ','
	}
}

// Pair adds a setting, unless it is nil.
func (d *Description) Pair(label string, p *[2]float64) {
	if p != nil {
		d.Numbers(label, p[:]...)
	}
}

// value adds a literal with its kind, since JSON alone would confuse a date with a string.
func (d *Description) value(label string, v table.Value) {
	d.Word(label)
	d.Text = append(append(d.Text, '='), v.Kind().String()...)
	d.Text = strconv.AppendQuote(append(d.Text, ':'), v.String())
}

// Field adds a field that the node reads from its first input.
func (d *Description) Field(f Field) {
	d.Reads = append(d.Reads, Read{Field: f})
	d.spell(f)
}

// Operand adds a field that the node only computes with.
func (d *Description) Operand(f Field) {
	d.Reads = append(d.Reads, Read{Field: f, Numeric: true})
	d.spell(f)
}

func (d *Description) spell(f Field) {
	d.Name(f.Name)
	if f.Optional {
		d.Text = append(d.Text, '?')
	}
	if f.Number {
		d.Text = append(d.Text, numberMark...)
	}
}

// Fields adds a labelled list of fields, unless it is empty.
func (d *Description) Fields(label string, fs []Field) {
	for i, f := range fs {
		d.item(label, i)
		d.Field(f)
	}
}

// item starts the i-th member of a labelled list.
func (d *Description) item(label string, i int) {
	if i > 0 {
		d.Text = append(d.Text, ',')
	} else if label != "" {
		d.Word(label)
	}
}

func (d *Description) order(keys []SortKey) {
	for i, k := range keys {
		d.item("order:", i)
		d.Field(k.Field)
		d.Flag("desc", k.Descending)
	}
}

// As adds the columns that the node writes.
func (d *Description) As(names ...string) {
	d.Word("->")
	for _, s := range names {
		d.Name(s)
	}
	d.Writes = append(d.Writes, names...)
}

// ends adds the columns of a start and, if it has a name, of an end.
func (d *Description) ends(as [2]string) {
	if as[1] == "" {
		d.As(as[0])
	} else {
		d.As(as[:]...)
	}
}

// output adds the name that a field is copied to, which goes unsaid if it is the field's own.
func (d *Description) output(o Output) {
	if o.As == o.Field.Name {
		d.Writes = append(d.Writes, o.As)
	} else {
		d.As(o.As)
	}
}

// Detail returns the text as explain shows it.
func (d *Description) Detail() string { return strings.ReplaceAll(string(d.Text), numberMark, "") }

func appendName(dst []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c != '_' && c != '.' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return strconv.AppendQuote(dst, s)
		}
	}
	if s == "" {
		return append(dst, `""`...)
	}
	return append(dst, s...)
}

// numberMark follows a [Field.Number] in a description. It keeps nodes that warn apart from those that do not, and is not shown.
const numberMark = "\x00"
