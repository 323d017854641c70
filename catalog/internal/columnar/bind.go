package columnar

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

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

// scalar is what a file says of a leaf.
type scalar struct {
	stored.Column
	ticks    int64 // of a Timestamp, in a millisecond
	unsigned bool  // of 32 bits
}

func logicalType(n *pqfile.Node) (format.LogicalTypeValue, bool) {
	if n.LogicalType.Value != nil || !n.ConvertedType.Valid {
		return n.LogicalType.Value, true
	}
	switch n.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &format.StringType{}, true
	case deprecated.Decimal:
		return &format.DecimalType{Precision: n.Precision.V, Scale: n.Scale.V}, true
	case deprecated.Date:
		return &format.DateType{}, true
	case deprecated.TimestampMillis:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: &format.MilliSeconds{}}}, true
	case deprecated.TimestampMicros:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: &format.MicroSeconds{}}}, true
	case deprecated.Int8, deprecated.Int16, deprecated.Int32, deprecated.Int64:
		return nil, true
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{}, true
	case deprecated.List:
		return &format.ListType{}, true
	case deprecated.Map, deprecated.MapKeyValue:
		return &format.MapType{}, true
	default:
		return nil, false
	}
}

// scalarOf reports false for a leaf that no type of the catalog stands for, such as a time of day.
func scalarOf(n *pqfile.Node) (scalar, bool) {
	physical := n.Type.V
	s := scalar{Column: stored.Column{Name: n.Name, Nullable: true}}
	s.Type = [...]stored.Type{stored.Bool, stored.Int32, stored.Int64, -1, stored.Float32, stored.Float64, stored.Bytes, stored.Bytes}[physical]
	logical, ok := logicalType(n)
	switch t := logical.(type) {
	case nil:
	case *format.StringType, *format.EnumType, *format.JsonType:
		ok, s.Type = s.Type == stored.Bytes, stored.String
	case *format.UUIDType:
		ok, s.Type = s.Type == stored.Bytes, stored.UUID
	case *format.DateType:
		ok, s.Type = physical == format.Int32, stored.Date
	case *format.TimestampType:
		if ok = physical == format.Int64 && t.Unit.Value != nil; ok {
			s.Type, s.Wall, s.ticks = stored.Timestamp, !t.IsAdjustedToUTC, int64(time.Millisecond/t.Unit.Value.Duration())
		}
	case *format.DecimalType:
		ok = (s.Type == stored.Int32 || s.Type == stored.Int64 || s.Type == stored.Bytes) && t.Scale >= 0 && t.Scale <= maxInt64Digits
		s.Type, s.Precision, s.Scale = stored.Decimal, int(t.Precision), int(t.Scale)
	case *format.IntType:
		if ok = physical == format.Int32 || physical == format.Int64 && t.IsSigned; !t.IsSigned {
			s.Type, s.unsigned = stored.Int64, true
		}
	default:
		ok = false
	}
	return s, ok && s.Type >= 0
}

// shapeOf returns the nested type of a group in one of Parquet's standard forms, and the steps down to each of its parts.
func shapeOf(n *pqfile.Node) (stored.Type, [][]*pqfile.Node) {
	t, parent, steps := stored.Row, n, []*pqfile.Node(nil)
	switch logical, _ := logicalType(n); logical.(type) {
	case *format.ListType:
		t = stored.Array
	case *format.MapType:
		t = stored.Map
	}
	if t != stored.Row {
		if len(n.Children) != 1 {
			return t, nil
		}
		parent, steps = n.Children[0], n.Children[:1]
		legacy := parent.Name == "array" || parent.Name == n.Name+"_tuple"
		if parts := len(parent.Children); !parent.Is(format.Repeated) || t == stored.Array && (parts != 1 || legacy) || t == stored.Map && parts != 2 {
			return t, nil
		}
	}
	var parts [][]*pqfile.Node
	for _, child := range parent.Children {
		parts = append(parts, append(slices.Clip(steps), child))
	}
	return t, parts
}

// columnOf returns the column that holds a node's values exactly, if there is one.
func columnOf(n *pqfile.Node) (stored.Column, bool) {
	if n.IsLeaf() {
		s, ok := scalarOf(n)
		return s.Column, ok && !n.Is(format.Repeated)
	}
	t, paths := shapeOf(n)
	var parts []stored.Column
	for _, path := range paths {
		part, ok := columnOf(path[len(path)-1])
		if !ok {
			return part, false
		}
		parts = append(parts, part)
	}
	switch {
	case parts == nil || n.Is(format.Repeated):
		return stored.Column{}, false
	case t == stored.Array:
		return stored.ArrayOf(n.Name, parts[0]), true
	case t == stored.Map:
		return stored.MapOf(n.Name, parts[0], parts[1]), !parts[0].IsNested()
	default:
		return stored.Column{Name: n.Name, Type: t, Nullable: true, Fields: parts}, true
	}
}

// binding pairs a leaf of the table with the leaf of a file that has its values.
type binding struct {
	leaf *node
	from *pqfile.Node
	have scalar
	defs []uint8 // the table's level for each of the file's, or noLevel
}

// noLevel stands for a null where the table allows none.
const noLevel = math.MaxUint8

// bind returns a binding for each leaf under n, or nil unless the file has them all in the same form. The path leads down to the file's node.
func bind(n *node, path []*pqfile.Node) (bound []binding) {
	from := path[len(path)-1]
	if from.Is(format.Repeated) || from.IsLeaf() == n.IsNested() {
		return nil
	}
	if from.IsLeaf() {
		have, ok := scalarOf(from)
		if !ok || !holds(&n.Column, &have, from) {
			return nil
		}
		return []binding{{n, from, have, levels(n, path)}}
	}
	t, parts := shapeOf(from)
	if t != n.Type || len(parts) != len(n.parts) {
		return nil
	}
	for i, part := range n.parts {
		if t == stored.Row {
			i = slices.IndexFunc(parts, func(steps []*pqfile.Node) bool { return steps[0].Name == part.Name })
		}
		if i < 0 {
			return nil
		}
		inner := bind(part, slices.Concat(path, parts[i]))
		if inner == nil {
			return nil
		}
		bound = append(bound, inner...)
	}
	return bound
}

func holds(want *stored.Column, have *scalar, from *pqfile.Node) bool {
	switch want.Type {
	case stored.Int32, stored.Port, stored.Protocol:
		return have.Type == stored.Int32
	case stored.Int64, stored.Duration, stored.IPv4, stored.MAC:
		return have.Type == stored.Int32 || have.Type == stored.Int64
	case stored.Float64:
		return IsFloat(have.Type)
	case stored.String, stored.CIDR, stored.Bytes:
		return have.Type == stored.String || have.Type == stored.Bytes
	case stored.IPv6, stored.UUID:
		return have.Type == stored.Bytes || have.Type == want.Type
	case stored.Vector:
		return from.Type.V == format.FixedLenByteArray && int(from.TypeLength.V) == 4*want.Dimension
	case stored.Decimal:
		return have.Type == want.Type
	default:
		return have.Type == want.Type && have.Wall == want.Wall
	}
}

// levels translates definition levels between paths that differ only in which steps may be null.
func levels(leaf *node, path []*pqfile.Node) (defs []uint8) {
	level := uint8(0)
	for i, step := range path {
		required := leaf.repetition[i] == format.Required
		if !step.Is(format.Required) && required {
			defs = append(defs, noLevel)
		} else if !step.Is(format.Required) {
			defs = append(defs, level)
		}
		if !required {
			level++
		}
	}
	return append(defs, level)
}

// rescales reports whether the file's decimals have another scale than the table's, or more digits.
func (b *binding) rescales() bool {
	want := b.leaf
	return want.Type == stored.Decimal && (b.have.Scale != want.Scale || b.have.Precision > max(want.Precision, want.Scale, 1))
}

// mayLose reports whether the file may have values that the table's own files cannot hold.
func (b *binding) mayLose() bool {
	return b.rescales() || b.have.ticks > 1 || b.have.Precision > maxInt64Digits && b.from.Type.V >= format.ByteArray
}

// convert appends a vector's values, and returns the worst fit among them.
func (b *binding) convert(out *entries, v *pqfile.Vector) (worst fit) {
	if b.rescales() {
		return b.rescale(out, v)
	}
	switch b.from.Type.V {
	case format.Boolean:
		for _, x := range v.Bools {
			if out.numbers = append(out.numbers, 0); x {
				out.numbers[len(out.numbers)-1] = 1
			}
		}
	case format.Int32:
		for _, x := range v.Int32s {
			if out.numbers = append(out.numbers, int64(x)); b.have.unsigned {
				out.numbers[len(out.numbers)-1] = int64(uint32(x))
			}
		}
	case format.Int64:
		if b.have.ticks <= 1 {
			out.numbers = append(out.numbers, v.Int64s...)
			break
		}
		for _, x := range v.Int64s {
			out.numbers, worst = append(out.numbers, floorDiv(x, b.have.ticks)), max(worst, fitIf(x%b.have.ticks == 0, rounded))
		}
	case format.Float:
		for _, x := range v.Float32s {
			out.numbers = append(out.numbers, floatCell(float64(x)).Number)
		}
	case format.Double:
		for _, x := range v.Float64s {
			out.numbers = append(out.numbers, floatCell(x).Number)
		}
	default:
		if b.have.Type != stored.Decimal {
			out.bytes = append(out.bytes, v.Bytes...)
			break
		}
		for _, raw := range v.Bytes {
			n, f := unscaled(raw)
			out.numbers, worst = append(out.numbers, n), max(worst, f)
		}
	}
	return worst
}

// rescale is convert for decimals of another type, which fit only if no digit is lost.
func (b *binding) rescale(out *entries, v *pqfile.Vector) (worst fit) {
	power := func(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(n, 0))), nil) }
	up, down, limit := power(b.leaf.Scale-b.have.Scale), power(b.have.Scale-b.leaf.Scale), power(b.leaf.Precision)
	var n, rest big.Int
	add := func(n *big.Int) {
		n.QuoRem(n.Mul(n, up), down, &rest)
		ok := rest.Sign() == 0 && n.IsInt64() && (b.leaf.Precision == 0 || n.CmpAbs(limit) < 0)
		out.numbers, worst = append(out.numbers, n.Int64()), max(worst, fitIf(ok, unfit))
	}
	switch b.from.Type.V {
	case format.Int32:
		for _, x := range v.Int32s {
			add(n.SetInt64(int64(x)))
		}
	case format.Int64:
		for _, x := range v.Int64s {
			add(n.SetInt64(x))
		}
	default:
		for _, raw := range v.Bytes {
			if n.SetBytes([]byte(raw)); raw != "" && raw[0] >= 0x80 {
				n.Sub(&n, rest.Lsh(rest.SetInt64(1), uint(8*len(raw))))
			}
			add(&n)
		}
	}
	return worst
}

// unscaled reads big-endian two's complement.
func unscaled(raw string) (n int64, f fit) {
	for i := range len(raw) {
		switch {
		case i == 0:
			n = int64(int8(raw[0]))
		case n != n<<8>>8:
			return 0, unfit
		default:
			n = n<<8 | int64(raw[i])
		}
	}
	return n, exact
}
