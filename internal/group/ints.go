package group

import (
	"math"
	"math/rand/v2"

	"github.com/prism/prism/internal/huge"
)

// intTable maps 64-bit keys to codes by open addressing. Keys in a small range
// skip the hash: window caches their codes by offset.
type intTable struct {
	slots []slot // with the key as head
	used  int
	seed  uint64 // random, so that no file can be made to collide; codes do not depend on it

	// floats says that keys are the bits of floats. Only find knows that zero and NaN have several patterns; the others miss them.
	floats bool

	window []int32
	base   int64
}

const (
	maxWindow = 1 << 16
	// windowRows is the least batch for which looking for a window pays.
	windowRows = 256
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
	// One key says nothing of how far apart the next ones will be.
	if span := uint64(hi - lo); span > 0 && span < maxWindow/2 {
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
	if len(t.slots) > cachedSlots {
		t.codeBlocks(out, keys, count)
		return
	}
	slots, seed := t.slots, t.seed
	for i, k := range keys {
		if s := &slots[mix(uint64(k)^seed, golden)&uint64(len(slots)-1)]; s.head == uint64(k) && s.code != 0 {
			out[i] = s.code - 1
		} else {
			out[i] = t.find(k, count)
			slots, seed = t.slots, t.seed
		}
	}
}

// codeBlocks is code for a large table. Looking up a block brings in the slots that its new keys will take.
func (t *intTable) codeBlocks(out []int32, keys []int64, count *int32) {
	for from := 0; from < len(keys); from += block {
		out, keys := out[from:], keys[from:min(from+block, len(keys))]
		t.lookUp(out, keys)
		for i, k := range keys {
			if out[i] == Unknown {
				out[i] = t.find(k, count)
			}
		}
	}
}

// lookUp writes the code of each key, or Unknown.
func (t *intTable) lookUp(out []int32, keys []int64) {
	if t.used == 0 {
		giveUp(out[:len(keys)])
		return
	}
	var probes [block]probe
	for from := 0; from < len(keys); from += block {
		keys := keys[from:min(from+block, len(keys))]
		for i, k := range keys {
			probes[i] = probe{head: uint64(k), compared: math.MaxUint64, at: uint32(mix(uint64(k)^t.seed, golden))}
		}
		search(t.slots, probes[:len(keys)], out[from:])
	}
}

func (t *intTable) find(key int64, count *int32) int32 {
	if crowded(t.used, len(t.slots)) {
		t.grow()
	}
	if t.floats {
		key = canonical(key)
	}
	s := t.slot(key)
	if s.code == 0 {
		*count++
		t.used++
		*s = slot{head: uint64(key), code: *count}
	}
	return s.code - 1
}

func canonical(bits int64) int64 {
	switch x := math.Float64frombits(uint64(bits)); {
	case x == 0:
		return 0
	case x != x:
		return int64(math.Float64bits(math.NaN()))
	}
	return bits
}

// slot returns the slot that holds key, or the empty one where it belongs.
func (t *intTable) slot(key int64) *slot {
	mask := uint64(len(t.slots) - 1)
	for i := mix(uint64(key)^t.seed, golden); ; i++ {
		if s := &t.slots[i&mask]; s.code == 0 || s.head == uint64(key) {
			return s
		}
	}
}

func (t *intTable) grow() {
	old := t.slots
	if old == nil {
		t.seed = rand.Uint64()
	}
	t.slots = huge.Make[slot](grown(len(old)))
	for _, s := range old {
		if s.code != 0 {
			*t.slot(int64(s.head)) = s
		}
	}
}
