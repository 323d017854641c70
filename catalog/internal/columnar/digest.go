package columnar

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// Digest sums up rows in their order, however they are cut into batches. It tells accidents apart, and is no proof
// against forgery. Manifests keep it, so a change to it hides the repeats of earlier appends.
type Digest struct {
	sums []uint64 // one for each leaf
}

// Add takes some rows of a batch, which must be in order.
func (d *Digest) Add(b *Batch, rows []int32) {
	const odd = 0x9e3779b185ebca87
	if d.sums == nil {
		d.sums = make([]uint64, len(b.leaves))
	}
	for i := range b.leaves {
		in, sum, picked := &b.leaves[i], d.sums[i], rows
		if len(in.reps) > 0 {
			picked = entriesOf(in.reps, rows)
		}
		present := b.schema.leaves[i].def
		for _, at := range picked {
			value, levels := uint64(0), uint64(in.defs[at])+1
			switch {
			case in.defs[at] < present:
			case len(in.bytes) > 0:
				value = xxhash.Sum64String(in.bytes[at])
			default:
				value = uint64(in.numbers[at])
			}
			if len(in.reps) > 0 {
				levels += uint64(in.reps[at]) << 16
			}
			sum = bits.RotateLeft64((sum^value)*odd, 31)*odd + levels
		}
		d.sums[i] = sum
	}
}

// String returns 16 hexadecimal digits.
func (d *Digest) String() string {
	var all []byte
	for _, sum := range d.sums {
		all = binary.LittleEndian.AppendUint64(all, sum)
	}
	return fmt.Sprintf("%016x", xxhash.Sum64(all))
}
