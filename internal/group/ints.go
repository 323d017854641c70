package group

import (
	"math/bits"
	"math/rand/v2"
)

// intTable maps 64-bit keys to codes by open addressing. Keys in a small range
// skip the hash: window caches their codes by offset.
type intTable struct {
	slots []intSlot
	used  int
	seed  uint64 // random, so that no file can be made to collide; codes do not depend on it

	window []int32
	base   int64
}

type intSlot struct {
	key  int64
	code int32
}

const (
	maxWindow = 1 << 16
	// windowRows is the least batch for which looking for a window pays.
	windowRows  = 256
	sparseSlots = 1 << 13
)

func (t *intTable) reset() {
	if t.used > 0 {
		clear(t.slots)
	}
	t.used, t.window = 0, t.window[:0]
}

// prepare places the window around the first batch, with room for later ones to stray.
func (t *intTable) prepare(keys []int64) {
	if t.used > 0 || len(keys) < windowRows {
		return
	}
	lo, hi := keys[0], keys[0]
	for _, k := range keys {
		lo, hi = min(lo, k), max(hi, k)
	}
	if span := uint64(hi - lo); span < maxWindow/2 {
		t.base = lo - int64(span/2) - 16
		t.window = resize(t.window, 2*int(span)+32)
		clear(t.window)
	}
}

// code writes the code of each key, and gives new keys the next ones of count.
func (t *intTable) code(out []int32, keys []int64, count *int32) {
	out = out[:len(keys)]
	if window, base := t.window, t.base; len(window) > 0 {
		for i, k := range keys {
			offset := uint64(k - base)
			if offset >= uint64(len(window)) {
				out[i] = t.find(k, count)
				continue
			}
			if window[offset] == 0 {
				window[offset] = t.find(k, count) + 1
			}
			out[i] = window[offset] - 1
		}
		return
	}
	// Among few keys, the rows of each one that misses its slot cost a mispredicted branch.
	for t.slots == nil || len(keys) >= windowRows && len(t.slots) < min(32*t.used, sparseSlots) {
		t.grow()
	}
	slots, seed := t.slots, t.seed
	for i, k := range keys {
		if s := &slots[mix(uint64(k)^seed, golden)&uint64(len(slots)-1)]; s.key == k && s.code != 0 {
			out[i] = s.code - 1
		} else {
			out[i] = t.find(k, count)
			slots, seed = t.slots, t.seed
		}
	}
}

// lookUp writes the code of each key, or Unknown. It first reads the slots of a
// block, so that the processor waits for those cache misses all at once.
func (t *intTable) lookUp(out []int32, keys []int64) {
	if t.used == 0 {
		giveUp(out)
		return
	}
	for from := 0; from < len(keys); from += block {
		out, keys := out[from:], keys[from:min(from+block, len(keys))]
		for i, k := range keys {
			out[i] = t.slots[mix(uint64(k)^t.seed, golden)&uint64(len(t.slots)-1)].code
		}
		for i, k := range keys {
			out[i] = t.slot(k).code - 1
		}
	}
}

func (t *intTable) find(key int64, count *int32) int32 {
	if crowded(t.used, len(t.slots)) {
		t.grow()
	}
	s := t.slot(key)
	if s.code == 0 {
		*count++
		t.used++
		*s = intSlot{key, *count}
	}
	return s.code - 1
}

// slot returns the slot that holds key, or the empty one where it belongs.
func (t *intTable) slot(key int64) *intSlot {
	mask := uint64(len(t.slots) - 1)
	for i := mix(uint64(key)^t.seed, golden); ; i++ {
		if s := &t.slots[i&mask]; s.code == 0 || s.key == key {
			return s
		}
	}
}

func (t *intTable) grow() {
	old := t.slots
	if old == nil {
		t.seed = rand.Uint64()
	}
	t.slots = make([]intSlot, grown(len(old)))
	for _, s := range old {
		if s.code != 0 {
			*t.slot(s.key) = s
		}
	}
}

// crowded reports whether a table should grow. Small ones stay sparse, since
// there a collision's mispredicted branch costs more than the memory.
func crowded(used, slots int) bool {
	if slots < sparseSlots {
		return 4*used >= slots
	}
	return 8*used >= 5*slots
}

func grown(slots int) int {
	if slots < 1<<15 {
		return max(32, 4*slots)
	}
	return 2 * slots
}

const golden = 0x9e3779b97f4a7c15

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}
