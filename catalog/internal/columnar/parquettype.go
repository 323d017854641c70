package columnar

import (
	"slices"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/internal/pqfile"
)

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
