package avrofile

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/hamba/avro/v2"

	"github.com/prism/prism/table"
)

// decoder reads values. After an error it gives zeros, which end every loop.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) fail(err error) {
	if d.rest = nil; d.err == nil {
		d.err = err
	}
}

func (d *decoder) long() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.fail(errCut)
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) take(n int64) (b []byte) {
	if n < 0 || n > int64(len(d.rest)) {
		d.fail(errCut)
		return nil
	}
	b, d.rest = d.rest[:n], d.rest[n:]
	return b
}

func (d *decoder) text() string { return string(d.take(d.long())) }

func (d *decoder) bits(size int64) uint64 {
	var b [8]byte
	copy(b[:], d.take(size))
	return binary.LittleEndian.Uint64(b[:])
}

// blocks calls item for each item of an array or map.
func (d *decoder) blocks(item func()) {
	for count := d.long(); count != 0; count = d.long() {
		if count < 0 { // a size in bytes follows
			count, _ = -count, d.long()
		}
		for ; count > 0 && d.err == nil; count-- {
			before := len(d.rest)
			if item(); len(d.rest) == before {
				d.fail(errors.New("an array's items take no bytes"))
			}
		}
	}
}

func (d *decoder) choice(of int) int {
	i := d.long()
	if i < 0 || i >= int64(of) {
		d.fail(errors.New("a union or enum has no such member"))
	}
	return int(i)
}

func (d *decoder) value(n *node, depth int) table.Value {
	const deepest = 100
	if depth > deepest {
		d.fail(errors.New("its values are nested too deeply"))
	}
	if d.err != nil {
		return table.Null()
	}
	var items []table.Value
	switch n.typ {
	case avro.Boolean:
		return table.Bool(d.bits(1) != 0)
	case avro.Int, avro.Long:
		return table.Int(d.long())
	case avro.Float:
		return table.Float(float64(math.Float32frombits(uint32(d.bits(4)))))
	case avro.Double:
		return table.Float(math.Float64frombits(d.bits(8)))
	case avro.String, avro.Bytes:
		return table.String(d.text())
	case avro.Fixed:
		return table.String(string(d.take(n.size)))
	case avro.Enum:
		if i := d.choice(len(n.names)); d.err == nil {
			return table.String(n.names[i])
		}
	case avro.Union:
		if i := d.choice(len(n.children)); d.err == nil {
			return d.value(n.children[i], depth+1)
		}
	case avro.Record:
		items = make([]table.Value, len(n.children))
		for i, child := range n.children {
			items[i] = d.value(child, depth+1)
		}
		return table.Object(n.names, items)
	case avro.Array:
		d.blocks(func() { items = append(items, d.value(n.children[0], depth+1)) })
		return table.List(items...)
	case avro.Map:
		var keys []string
		d.blocks(func() {
			keys = append(keys, d.text())
			items = append(items, d.value(n.children[0], depth+1))
		})
		return table.Object(keys, items)
	default:
	}
	return table.Null()
}
