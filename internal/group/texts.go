package group

import (
	"math/rand/v2"

	"github.com/cespare/xxhash/v2"
)

// textTable maps strings to codes by open addressing. A string of up to 16
// bytes lives in its slot, so finding it touches one cache line.
type textTable struct {
	slots []textSlot
	long  []byte // the longer strings, end to end
	used  int
	seed  uint64
}

// textSlot holds a short string's bytes in a and b. For a long one, a is its
// hash and b its place in textTable.long.
type textSlot struct {
	a, b uint64
	size uint32
	code int32
}

const shortText = 16

func (t *textTable) reset() {
	if t.used > 0 {
		clear(t.slots)
	}
	t.used, t.long = 0, t.long[:0]
}

// pack returns two words that, with its length, stand for s.
func pack(s string) (a, b uint64) {
	switch n := len(s); {
	case n > shortText:
		return xxhash.Sum64String(s), 0
	case n >= 8:
		return load64(s), load64(s[n-8:])
	case n >= 4:
		return load32(s), load32(s[n-4:])
	case n > 0:
		return uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16, 0
	}
	return 0, 0
}

func load32(s string) uint64 {
	_ = s[3]
	return uint64(uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24)
}

func load64(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func (t *textTable) hash(a, b uint64) uint64 {
	return mix(mix(a^t.seed, b^t.seed^golden), golden)
}

// code returns the code of s, which is the next one of count if s is new.
func (t *textTable) code(s string, count *int32) int32 {
	if crowded(t.used, len(t.slots)) {
		t.grow()
	}
	a, b := pack(s)
	return t.find(s, a, b, t.hash(a, b), count)
}

// codeAll is code for many strings. It touches the slots of a block before it
// probes any, so that the processor waits for their cache misses all at once.
func (t *textTable) codeAll(out []int32, texts []string, count *int32) {
	const block = 64
	if len(texts) < block {
		for i, s := range texts {
			out[i] = t.code(s, count)
		}
		return
	}
	var keys [block]struct{ a, b, hash uint64 }
	for len(texts) > 0 {
		n := min(block, len(texts))
		for crowded(t.used+n, len(t.slots)) {
			t.grow()
		}
		for i, s := range texts[:n] {
			a, b := pack(s)
			keys[i].a, keys[i].b, keys[i].hash = a, b, t.hash(a, b)
		}
		slots, mask := t.slots, uint64(len(t.slots)-1)
		for i := range keys[:n] {
			// A probe seldom goes past the next slot, so this covers the cache lines that it reads.
			out[i] = int32(slots[keys[i].hash&mask].a) ^ slots[(keys[i].hash+1)&mask].code
		}
		for i, s := range texts[:n] {
			out[i] = t.find(s, keys[i].a, keys[i].b, keys[i].hash, count)
		}
		out, texts = out[n:], texts[n:]
	}
}

func (t *textTable) find(s string, a, b, hash uint64, count *int32) int32 {
	for mask := uint64(len(t.slots) - 1); ; hash++ {
		slot := &t.slots[hash&mask]
		if slot.code == 0 {
			if len(s) > shortText {
				b, t.long = uint64(len(t.long)), append(t.long, s...)
			}
			*count++
			t.used++
			*slot = textSlot{a, b, uint32(len(s)), *count}
			return *count - 1
		}
		if slot.a == a && slot.size == uint32(len(s)) &&
			(len(s) <= shortText && slot.b == b || len(s) > shortText && string(t.long[slot.b:][:len(s)]) == s) {
			return slot.code - 1
		}
	}
}

func (t *textTable) grow() {
	old := t.slots
	if old == nil {
		t.seed = rand.Uint64()
	}
	t.slots = make([]textSlot, grown(len(old)))
	mask := uint64(len(t.slots) - 1)
	for _, s := range old {
		if s.code == 0 {
			continue
		}
		b := s.b
		if s.size > shortText {
			b = 0
		}
		i := t.hash(s.a, b)
		for t.slots[i&mask].code != 0 {
			i++
		}
		t.slots[i&mask] = s
	}
}
