package plan

import (
	"strconv"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// Node is one step of a plan: a pointer to one of this package's structs.
// A node is never changed once it is built, so executors may share it.
type Node interface {
	describe(d *description)
}

// SortKey is one field of an order. Nulls come first, then NaN, then the rest.
type SortKey struct {
	Field      Field
	Descending bool
}

// Output copies a field to a column with a literal name.
type Output struct {
	As    string
	Field Field
}

// description is all that the executor knows of a node without running it.
// Its text is what Explain prints and also what decides that two nodes are
// equal, so it must spell every setting that the result depends on.
type description struct {
	kind   string
	at     diag.Pointer
	inputs []Node // the first gives the rows; the others are side tables and values
	text   []byte

	reads    []read    // of the first input
	side     []Field   // of the second input
	programs []program // their columns are read too
	writes   []string
	rewrites []string // fields that are read and written back under [Field.Column]

	closed    bool // no column of the input passes through
	readsAll  bool // the result depends on every column of the first input
	sideAll   bool // the result may hold every column of the second input
	openEnded bool // the result's column names depend on the rows
	selective bool // rows may be dropped or repeated
	seeded    bool // the result depends on Options.Seed
}

// read is a field that a node reads.
type read struct {
	Field
	numeric bool // only its numbers matter, and not how the data spelt them
}

func (d *description) step(kind string, at diag.Pointer, inputs ...Node) {
	d.kind, d.at, d.inputs = kind, at, inputs
}

// word adds fixed text, which must not come from the spec.
func (d *description) word(s string) {
	if len(d.text) > 0 {
		d.text = append(d.text, ' ')
	}
	d.text = append(d.text, s...)
}

// name adds text from the spec, quoted unless it is a plain word.
func (d *description) name(s string) {
	d.word("")
	d.text = appendName(d.text, s)
}

func (d *description) flag(label string, on bool) {
	if on {
		d.word(label)
	}
}

// number adds a setting, unless it is zero.
func (d *description) number(label string, x float64) {
	if x != 0 {
		d.numbers(label, x)
	}
}

// numbers adds a setting, unless there are none.
func (d *description) numbers(label string, xs ...float64) {
	if len(xs) == 0 {
		return
	}
	d.word(label)
	separator := byte('=')
	for _, x := range xs {
		d.text = table.AppendFloat(append(d.text, separator), x)
		separator = ','
	}
}

// pair adds a setting, unless it is nil.
func (d *description) pair(label string, p *[2]float64) {
	if p != nil {
		d.numbers(label, p[:]...)
	}
}

// value adds a literal with its kind, since JSON alone would confuse a date with a string.
func (d *description) value(label string, v table.Value) {
	d.word(label)
	d.text = append(append(d.text, '='), v.Kind().String()...)
	d.text = strconv.AppendQuote(append(d.text, ':'), v.String())
}

// field adds a field that the node reads from its first input.
func (d *description) field(f Field) {
	d.reads = append(d.reads, read{Field: f})
	d.spell(f)
}

// operand adds a field that the node only computes with.
func (d *description) operand(f Field) {
	d.reads = append(d.reads, read{Field: f, numeric: true})
	d.spell(f)
}

func (d *description) spell(f Field) {
	d.name(f.Name)
	if f.Optional {
		d.text = append(d.text, '?')
	}
	if f.Number {
		d.text = append(d.text, numberMark...)
	}
}

// fields adds a labelled list of fields, unless it is empty.
func (d *description) fields(label string, fs []Field) {
	for i, f := range fs {
		d.item(label, i)
		d.field(f)
	}
}

// item starts the i-th member of a labelled list.
func (d *description) item(label string, i int) {
	if i > 0 {
		d.text = append(d.text, ',')
	} else if label != "" {
		d.word(label)
	}
}

func (d *description) order(keys []SortKey) {
	for i, k := range keys {
		d.item("order:", i)
		d.field(k.Field)
		d.flag("desc", k.Descending)
	}
}

// as adds the columns that the node writes.
func (d *description) as(names ...string) {
	d.word("->")
	for _, s := range names {
		d.name(s)
	}
	d.writes = append(d.writes, names...)
}

// output adds the name that a field is copied to, which goes unsaid if it is the field's own.
func (d *description) output(o Output) {
	if o.As == o.Field.Name {
		d.writes = append(d.writes, o.As)
	} else {
		d.as(o.As)
	}
}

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
