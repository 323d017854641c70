package columnar

import (
	"math"
	"math/big"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/internal/pqfile"
)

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
