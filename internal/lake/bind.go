package lake

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/internal/pqscan"
	"github.com/prism/prism/table"
)

// mend turns a value as pqscan reads it into the form asked for. Nil stands for no change.
type mend func(table.Value) table.Value

func (m mend) apply(v table.Value) table.Value {
	if m == nil || v.IsNull() {
		return v
	}
	return m(v)
}

// binder matches a table's fields with a file's nodes.
type binder struct {
	byID  bool
	exact bool
}

// find returns the position of the child that holds a field, or -1.
func (b binder) find(parent *pqfile.Node, f Field) int {
	if b.byID {
		if at := slices.IndexFunc(parent.Children, func(n *pqfile.Node) bool { return int(n.FieldID) == f.ID }); at >= 0 {
			return at
		}
	}
	return slices.IndexFunc(parent.Children, func(n *pqfile.Node) bool {
		return (!b.byID || n.FieldID == 0) && slices.Contains(f.Stored, n.Name)
	})
}

func (b binder) absent(f Field) table.Value {
	if b.exact {
		return f.Default
	}
	return f.Type.Chart(f.Default)
}

// bind returns how to mend the values of a node to a field's type.
func (b binder) bind(n *pqfile.Node, f Field) (mend, error) {
	if n.Is(format.Repeated) && f.Type.Kind == List { // a list with no group around it
		item, err := b.content(n, f.Type.Fields[0])
		return eachItem(item), err
	}
	if n.Is(format.Repeated) {
		return nil, mismatch(f)
	}
	return b.content(n, f)
}

func mismatch(f Field) error {
	return fmt.Errorf("it stores the field %q with a type that the table's schema does not allow", f.Name)
}

func eachItem(item mend) mend {
	if item == nil {
		return nil
	}
	return func(v table.Value) table.Value {
		items := make([]table.Value, v.Len())
		for i, old := range v.Items() {
			items[i] = item.apply(old)
		}
		if v.Kind() == table.KindList {
			return table.List(items...)
		}
		return table.Object(v.Keys(), items)
	}
}

func (b binder) content(n *pqfile.Node, f Field) (mend, error) {
	key, item := pqscan.Items(n)
	switch t := f.Type; {
	case t.Kind < Struct && n.IsLeaf():
		return b.leaf(n, f)
	case t.Kind == Struct && !n.IsLeaf() && item == nil:
		return b.object(n, t.Fields)
	case t.Kind == List && key == nil && item != nil:
		bind := b.bind
		if item == n.Children[0] { // the repeated node is itself the element
			bind = b.content
		}
		m, err := bind(item, t.Fields[0])
		return eachItem(m), err
	case t.Kind == Map && key != nil:
		if _, err := b.bind(key, t.Fields[0]); err != nil {
			return nil, err
		}
		m, err := b.bind(item, t.Fields[1])
		return eachItem(m), err
	}
	return nil, mismatch(f)
}

func (b binder) object(n *pqfile.Node, fields []Field) (_ mend, err error) {
	names, from := make([]string, len(fields)), make([]int, len(fields))
	mends, absent := make([]mend, len(fields)), make([]table.Value, len(fields))
	for i, f := range fields {
		names[i], from[i], absent[i] = f.Name, b.find(n, f), b.absent(f)
		if from[i] >= 0 {
			if mends[i], err = b.bind(n.Children[from[i]], f); err != nil {
				return nil, err
			}
		}
	}
	return func(v table.Value) table.Value {
		items := slices.Clone(absent)
		for i, at := range from {
			if at >= 0 {
				items[i] = mends[i].apply(v.Items()[at])
			}
		}
		return table.Object(names, items)
	}, nil
}

// leaf also sets the node's annotation to what the table's type implies, since writers leave some out.
func (b binder) leaf(n *pqfile.Node, f Field) (mend, error) {
	t, typ, noted := f.Type, n.Type.V, pqscan.LogicalType(n)
	integer, bytes := typ == format.Int32 || typ == format.Int64, typ >= format.ByteArray
	note := func(as format.LogicalTypeValue) { n.LogicalType.Value, n.ConvertedType.Valid = as, false }
	_, isDate := noted.(*format.DateType)
	var exact, chart mend
	switch {
	case t.Kind == Bool && typ == format.Boolean, t.Kind == Float && (typ == format.Float || typ == format.Double):
	case t.Kind == Null:
		exact = func(table.Value) table.Value { return table.Null() }
		chart = exact
	case t.Kind == Int && integer:
		if as, ok := noted.(*format.IntType); !ok || as.IsSigned || typ == format.Int64 {
			note(nil)
		} else {
			exact = func(v table.Value) table.Value { return table.Int(int64(uint32(v.Int()))) }
		}
	case t.Kind == Float && integer:
		note(nil)
		exact = func(v table.Value) table.Value { return table.Float(v.Float()) }
		chart = exact
	case t.Kind == Decimal && (integer || bytes):
		as, ok := noted.(*format.DecimalType)
		if !ok {
			as = &format.DecimalType{Scale: int32(t.Scale)}
			note(as)
		}
		if grown := t.Scale - int(as.Scale); grown >= 0 && as.Scale >= 0 {
			exact = exactDecimal(integer, grown)
		} else {
			return nil, mismatch(f)
		}
	case t.Kind == Date && typ == format.Int32:
		note(&format.DateType{})
	case t.Kind == Time && integer:
		as, ok := noted.(*format.TimeType)
		if !ok || as.Unit.Value == nil {
			as = &format.TimeType{Unit: format.TimeUnit{Value: &format.MicroSeconds{}}}
			if note(as); typ == format.Int32 {
				as.Unit.Value = &format.MilliSeconds{}
			}
		}
		exact = rescale(as.Unit.Value.Duration(), time.Nanosecond)
	case t.Kind == Timestamp && isDate && typ == format.Int32:
		exact = rescale(24*time.Hour, t.unit())
		chart = func(v table.Value) table.Value { return t.timestamp(v.Micros()) }
	case t.Kind == Timestamp && typ == format.Int96:
		exact = func(v table.Value) table.Value {
			micros := pqscan.Int96(v.Str())
			if t.Nanos {
				return table.Int(micros*1000 + int64(binary.LittleEndian.Uint64([]byte(v.Str()))%1000))
			}
			return table.Int(micros)
		}
		if !t.Zoned {
			chart = func(v table.Value) table.Value { return t.timestamp(v.Micros()) }
		}
	case t.Kind == Timestamp && typ == format.Int64:
		unit := format.TimeUnit{Value: &format.MicroSeconds{}}
		if as, ok := noted.(*format.TimestampType); ok && as.Unit.Value != nil {
			unit = as.Unit
		} else if t.Nanos {
			unit.Value = &format.NanoSeconds{}
		}
		note(&format.TimestampType{IsAdjustedToUTC: t.Zoned, Unit: unit})
		exact = rescale(unit.Value.Duration(), t.unit())
	case t.Kind == String && bytes:
		note(&format.StringType{})
	case t.Kind == Binary && bytes:
		note(nil)
	case t.Kind == UUID && bytes:
		note(&format.UUIDType{})
	default:
		return nil, mismatch(f)
	}
	if b.exact {
		return exact, nil
	}
	return chart, nil
}

func (t Type) unit() time.Duration {
	if t.Nanos {
		return time.Nanosecond
	}
	return time.Microsecond
}

func rescale(from, to time.Duration) mend {
	switch {
	case from == to:
		return nil
	case from < to: // only nanoseconds are finer than another unit in use
		return func(v table.Value) table.Value { return table.Int(pqscan.NanosToMicros(v.Int())) }
	}
	return func(v table.Value) table.Value { return table.Int(v.Int() * int64(from/to)) }
}

// exactDecimal reads a decimal whose scale has since grown by some digits.
func exactDecimal(integer bool, grown int) mend {
	times := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(grown)), nil)
	return func(v table.Value) table.Value {
		raw := v.Str()
		if integer {
			raw = string(binary.BigEndian.AppendUint64(nil, uint64(v.Int())))
		}
		if v = ExactDecimal(raw); grown > 0 {
			return DecimalOf(new(big.Int).Mul(Unscaled(v), times))
		}
		return v
	}
}
