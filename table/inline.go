package table

import (
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// FromInline makes a table from a JSON array of rows, or from a single row,
// in the syntax of [ParseJSON].
//
// An object's keys are fields, in the order first seen, and are undefined in
// rows that lack them. A row that is a list has the fields "0", "1" and so on,
// and any other row has the one field "data". Rows with no fields at all get
// the [Hidden] one.
//
// Declared fields come first and have their declared kinds; a value that
// disagrees is an error whose pointer is relative to the array. Other fields
// get the narrowest kind that holds all their values.
//
// The table's hash is of the declarations and the rows, whatever their key order.
func FromInline(data []byte, declared Schema, lim limits.Limits) (*Table, error) {
	d, rows := newDecoder(data, lim), newRowBuilder(declared, lim)
	if d.peek() == '[' {
		for n := 0; d.more(n, ']'); n++ {
			d.row(rows)
		}
	} else {
		d.row(rows)
	}
	d.end()
	return d.table(rows)
}

// FromJSONLines is [FromInline] for rows that follow one another with no array
// around them.
func FromJSONLines(data []byte, declared Schema, lim limits.Limits) (*Table, error) {
	d, rows := newDecoder(data, lim), newRowBuilder(declared, lim)
	for !d.atEnd() {
		d.row(rows)
	}
	return d.table(rows)
}

// FromRows is [FromInline] for rows that are already values.
func FromRows(rows []Value, declared Schema, lim limits.Limits) (*Table, error) {
	b := newRowBuilder(declared, lim)
	for _, row := range rows {
		b.setAll(row)
		if err := b.endRow(); err != nil {
			return nil, err
		}
	}
	return b.table(), nil
}

func (d *decoder) row(rows *rowBuilder) {
	if d.peek() == '{' {
		for n := 0; d.more(n, '}'); n++ {
			key := d.key()
			rows.set(key, d.value(1))
		}
	} else {
		rows.setAll(d.value(1))
	}
	if err := rows.endRow(); err != nil {
		d.stop(err)
	}
}

func (d *decoder) table(rows *rowBuilder) (*Table, error) {
	if d.err != nil {
		return nil, d.err
	}
	t := rows.table()
	// A few strings cut from a large document would keep all of it alive.
	if len(d.src) > 1<<16 {
		for i, c := range t.cols {
			t.schema[i].Name = strings.Clone(t.schema[i].Name)
			if s, ok := c.(*StringColumn); ok {
				pack(s.Values)
			}
		}
	}
	return t, nil
}

// pack moves the strings into one new allocation.
func pack(values []string) {
	all := strings.Join(values, "")
	if len(values) == 1 {
		all = strings.Clone(all)
	}
	for i, s := range values {
		values[i], all = all[:len(s)], all[len(s):]
	}
}

// rowBuilder turns rows into columns.
type rowBuilder struct {
	declared Schema
	lim      limits.Limits
	fields   []rowField
	index    map[string]int // built once keys arrive out of order
	next     int            // the field most likely to be set next
	rows     int
	checkAt  int // the number of cells at which to check the limits again
	err      error
}

type rowField struct {
	name    string
	pending Value // of the current row
	column  Builder
}

func newRowBuilder(declared Schema, lim limits.Limits) *rowBuilder {
	b := &rowBuilder{declared: declared, lim: lim}
	for i, f := range declared {
		if declared.Index(f.Name) != i {
			b.err = diag.Errorf(diag.ResolveInvalidTable, "", "the field %q is declared twice", f.Name)
		}
		b.fields = append(b.fields, rowField{f.Name, Undefined(), *NewBuilder(f.Kind, 0)})
	}
	return b
}

func (b *rowBuilder) setAll(row Value) {
	switch row.Kind() {
	case KindObject:
		for i, key := range row.Keys() {
			b.set(key, row.Items()[i])
		}
	case KindList:
		for i, item := range row.Items() {
			b.set(strconv.Itoa(i), item)
		}
	default:
		b.set("data", row)
	}
}

func (b *rowBuilder) set(name string, v Value) {
	i := b.next
	if i >= len(b.fields) || b.fields[i].name != name {
		i = b.find(name)
	}
	if i >= 0 {
		b.fields[i].pending, b.next = v, i+1
	}
}

// find returns the position of a field, which it adds if need be, or -1 if
// that would pass a limit.
func (b *rowBuilder) find(name string) int {
	const linearSearchUpTo = 16
	if len(b.fields) <= linearSearchUpTo {
		for i := range b.fields {
			if b.fields[i].name == name {
				return i
			}
		}
	} else {
		if b.index == nil {
			b.index = map[string]int{}
		}
		for i := len(b.index); i < len(b.fields); i++ {
			b.index[b.fields[i].name] = i
		}
		if i, ok := b.index[name]; ok {
			return i
		}
	}
	if b.check(); b.err != nil {
		return -1
	}
	f := rowField{name: name, column: Builder{room: 16}}
	for range b.rows {
		f.column.Append(Undefined())
	}
	b.fields = append(b.fields, f)
	return len(b.fields) - 1
}

// check tests the limits on cells, not text: rows that each bring a new key
// make a table whose size is the square of the document's.
func (b *rowBuilder) check() {
	const cellSize, checkEvery = 16, 1 << 16
	if cells := b.rows * len(b.fields); b.err == nil && cells >= b.checkAt {
		b.checkAt = cells + checkEvery
		b.err = b.lim.Check(limits.Memory, float64(cells)*cellSize, "", "the data's cells")
	}
}

func (b *rowBuilder) endRow() error {
	for i := range b.fields {
		f := &b.fields[i]
		if i < len(b.declared) {
			v, ok := coerce(f.pending, b.declared[i].Kind)
			if !ok {
				return mismatch(b.rows, b.declared[i], f.pending)
			}
			f.pending = v
		}
		f.column.Append(f.pending)
		f.pending = Undefined()
		if i < len(b.declared) && b.declared[i].Kind == KindTimestamp && f.column.kind != KindTimestamp {
			return diag.Errorf(diag.ResolveInlineTypeMismatch, diag.Pointer("").Index(b.rows).Key(f.name),
				"row %d: field %q mixes times with and without a zone", b.rows, f.name).
				WithHint("give every time a zone, such as Z, or none")
		}
	}
	b.rows, b.next = b.rows+1, 0
	if b.check(); b.err != nil {
		return b.err
	}
	return b.lim.Check(limits.Rows, float64(b.rows), "", "the data's rows")
}

func (b *rowBuilder) table() *Table {
	t := &Table{schema: make(Schema, len(b.fields)), cols: make([]Column, len(b.fields))}
	for i := range b.fields {
		t.cols[i] = b.fields[i].column.Column()
		t.schema[i] = Field{b.fields[i].name, t.cols[i].Kind()}
	}
	if len(b.fields) == 0 {
		t = NoFields(b.rows)
	}
	declared := b.declared
	t.hashFunc = func() uint64 { return inlineHash(t, declared) }
	return t
}
