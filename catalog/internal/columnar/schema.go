// Package columnar moves a table's exact values between sources and Parquet files.
//
// A [Schema] reads any source as batches of physical values, checking that they
// fit the table, and a [Writer] stores batches. A Parquet source is copied
// without passing through the kinds of a chart, which would round decimals and
// spell out bytes. In the other direction, [Present] gives stored columns those kinds.
package columnar

import (
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/catalog/internal/stored"
)

// Schema is the layout in Parquet of some columns.
type Schema struct {
	Columns  []stored.Column
	roots    []*node // one a column
	leaves   []*node
	elements []format.SchemaElement
}

// node is a column or a part of one.
type node struct {
	stored.Column
	parts      []*node
	path       []string
	repetition []format.FieldRepetitionType // of each step of the path
	def, rep   uint8                        // the levels of a value that is present
	first, end int                          // of its leaves
	physical   format.Type
}

// NewSchema lays out columns that pass [stored.CheckColumns].
func NewSchema(columns []stored.Column) *Schema {
	s := &Schema{Columns: columns, elements: []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(columns)))}}}
	for _, c := range columns {
		s.roots = append(s.roots, s.add(&node{}, c))
	}
	return s
}

func (n *node) step(name string, r format.FieldRepetitionType) *node {
	next := &node{path: append(slices.Clip(n.path), name), repetition: append(slices.Clip(n.repetition), r), def: n.def, rep: n.rep}
	if r != format.Required {
		next.def++
	}
	if r == format.Repeated {
		next.rep++
	}
	return next
}

func (s *Schema) add(parent *node, c stored.Column) *node {
	repetition := format.Required
	if c.Nullable {
		repetition = format.Optional
	}
	n := parent.step(c.Name, repetition)
	n.Column, n.first = c, len(s.leaves)
	e := annotated(&c)
	e.Name, e.RepetitionType = c.Name, thrift.New(repetition)
	s.elements = append(s.elements, e)
	inner, parts := n, slices.Clone(c.Parts())
	if c.Type == stored.Array || c.Type == stored.Map {
		name := "list"
		if parts[0].Name = "element"; c.Type == stored.Map {
			name, parts[0].Name, parts[0].Nullable, parts[1].Name = "key_value", "key", false, "value"
		}
		inner = n.step(name, format.Repeated)
		s.elements = append(s.elements, format.SchemaElement{Name: name, RepetitionType: thrift.New(format.Repeated), NumChildren: thrift.New(int32(len(parts)))})
	}
	for _, part := range parts {
		n.parts = append(n.parts, s.add(inner, part))
	}
	if !c.IsNested() {
		n.physical, s.leaves = e.Type.V, append(s.leaves, n)
	}
	n.end = len(s.leaves)
	return n
}

// maxInt64Digits is the precision of the widest decimal that Parquet allows in 64 bits.
const maxInt64Digits = 18

func annotated(c *stored.Column) (e format.SchemaElement) {
	mark := func(logical format.LogicalTypeValue, converted deprecated.ConvertedType) {
		e.LogicalType.Value, e.ConvertedType = logical, thrift.New(converted)
	}
	if !c.IsNested() {
		e.Type = thrift.New(physicalType(c.Type))
	}
	switch c.Type {
	case stored.Int32:
		mark(&format.IntType{BitWidth: 32, IsSigned: true}, deprecated.Int32)
	case stored.Int64:
		mark(&format.IntType{BitWidth: 64, IsSigned: true}, deprecated.Int64)
	case stored.String, stored.CIDR:
		mark(&format.StringType{}, deprecated.UTF8)
	case stored.Date:
		mark(&format.DateType{}, deprecated.Date)
	case stored.Timestamp:
		mark(&format.TimestampType{IsAdjustedToUTC: !c.Wall, Unit: format.TimeUnit{Value: &format.MilliSeconds{}}}, deprecated.TimestampMillis)
	case stored.Decimal:
		precision, scale := int32(max(min(c.Precision, maxInt64Digits), c.Scale, 1)), int32(c.Scale)
		mark(&format.DecimalType{Precision: precision, Scale: scale}, deprecated.Decimal)
		e.Precision, e.Scale = thrift.New(precision), thrift.New(scale)
	case stored.Vector:
		e.TypeLength = thrift.New(int32(4 * c.Dimension))
	case stored.Array:
		mark(&format.ListType{}, deprecated.List)
		e.NumChildren = thrift.New[int32](1)
	case stored.Map:
		mark(&format.MapType{}, deprecated.Map)
		e.NumChildren = thrift.New[int32](1)
	case stored.Row:
		e.NumChildren = thrift.New(int32(len(c.Fields)))
	default:
	}
	return e
}

func physicalType(t stored.Type) format.Type {
	switch t {
	case stored.Bool:
		return format.Boolean
	case stored.Int32, stored.Port, stored.Protocol, stored.Date:
		return format.Int32
	case stored.Float32:
		return format.Float
	case stored.Float64:
		return format.Double
	case stored.String, stored.Bytes, stored.IPv6, stored.CIDR, stored.UUID:
		return format.ByteArray
	case stored.Vector:
		return format.FixedLenByteArray
	default:
		return format.Int64
	}
}

// IsBytes reports whether a type's values are in [Cell.Bytes].
func IsBytes(t stored.Type) bool { return physicalType(t) >= format.ByteArray }

// IsFloat reports whether a type's values are the bits of a float64.
func IsFloat(t stored.Type) bool { return t == stored.Float32 || t == stored.Float64 }

// Cell is one physical value. Number is an integer, 0 or 1 for a Bool, or the bits of a float64.
type Cell struct {
	Number int64
	Bytes  string
}

// Batch is some consecutive rows, valid until the next is read.
type Batch struct {
	Rows   int
	schema *Schema
	leaves []entries
}

// entries are the values of a leaf, with a place for each null too.
type entries struct {
	defs, reps []uint8 // reps is empty for a leaf that cannot repeat
	numbers    []int64
	bytes      []string
}

func (e *entries) reset() {
	e.defs, e.reps, e.numbers, e.bytes = e.defs[:0], e.reps[:0], e.numbers[:0], e.bytes[:0]
}

func (e *entries) add(leaf *node, def, rep uint8, c Cell) {
	if e.defs = append(e.defs, def); leaf.rep > 0 {
		e.reps = append(e.reps, rep)
	}
	if leaf.physical >= format.ByteArray {
		e.bytes = append(e.bytes, c.Bytes)
	} else {
		e.numbers = append(e.numbers, c.Number)
	}
}

// At returns a row of a column that is not nested, and false if it is null.
func (b *Batch) At(column, row int) (Cell, bool) {
	n := b.schema.roots[column]
	switch e := &b.leaves[n.first]; {
	case e.defs[row] < n.def:
		return Cell{}, false
	case n.physical >= format.ByteArray:
		return Cell{Bytes: e.bytes[row]}, true
	default:
		return Cell{Number: e.numbers[row]}, true
	}
}
