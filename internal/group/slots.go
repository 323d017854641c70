package group

import (
	"math/bits"

	"github.com/prism/prism/internal/huge"
)

// slot is a place in an open-addressed table. It is empty if code is zero.
type slot struct {
	head uint64
	tail uint32
	code int32
}

// sparseSlots is the size up to which a table stays sparse, since
// there a collision's mispredicted branch costs more than the memory.
const sparseSlots = 1 << 13

const cachedSlots = huge.Cached / 16

// crowded reports whether a table should grow.
func crowded(used, slots int) bool {
	if slots < sparseSlots {
		return 4*used >= slots
	}
	return 8*used >= 5*slots
}

func grown(slots int) int {
	if slots < 1<<17 {
		return max(32, 4*slots)
	}
	return 2 * slots
}

const golden = 0x9e3779b97f4a7c15

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

// block is how many keys are looked for together.
const block = 256

// probe is the search for one key. It ends at an empty slot, or at one that has the key's
// tail, and its head in the bits that are set in compared.
type probe struct {
	head, compared uint64
	tail           uint32
	at             uint32 // the slot to look at, before wrapping round
}

// search runs up to a block of probes, leaves each at the slot where it ended, and writes that slot's code or Unknown.
//
// A large table is slow to read, but the processor can wait for many reads at once if no
// branch depends on them. So all the probes take one step together, then those that are left.
func search(slots []slot, probes []probe, out []int32) {
	var left [block]uint8
	var places [block]uint32
	n, mask := uint32(len(probes)), uint32(len(slots)-1)
	for i := range probes {
		left[uint8(i)], places[uint8(i)] = uint8(i), probes[i].at&mask
	}
	for n > 0 {
		if len(slots) > cachedSlots {
			huge.Fetch(slots, places[:n])
		}
		round := left[:n]
		n = 0
		for j, i := range round {
			at := places[uint8(j)]
			p, s := &probes[i], &slots[at]
			out[i], p.at = s.code-1, at
			left[uint8(n)], places[uint8(n)] = i, (at+1)&mask
			n += bit((s.head^p.head)&p.compared|uint64(s.tail^p.tail) != 0) & bit(s.code != 0)
		}
	}
}

// bit compiles to no branch.
func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
