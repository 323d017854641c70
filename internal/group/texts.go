package group

import (
	"encoding/binary"
	"hash/maphash"
	"math/rand/v2"
)

// textTable maps strings to codes by open addressing. A string of up to 11
// bytes lives in its slot, so finding it touches one cache line.
type textTable struct {
	slots []textSlot
	long  []byte // the longer strings, each after its length
	used  int

	seed     uint64
	longSeed maphash.Seed
}

// textSlot holds a short string's bytes and length in head and tail. For a long
// one, head is its place in textTable.long, and tail is part of its hash, marked with longText.
type textSlot struct {
	head uint64
	tail uint32
	code int32
}

const (
	shortText = 11
	longText  = 1 << 31
)

// textKey is a string made ready for probing.
type textKey struct {
	head, hash uint64
	tail       uint32
}

func (t *textTable) reset() {
	if t.used > 0 {
		clear(t.slots)
	}
	t.used, t.long = 0, t.long[:0]
}

func (t *textTable) keyOf(s string) textKey {
	var head uint64
	tail := uint32(len(s)) << 24
	switch n := len(s); {
	case n > shortText:
		tail = uint32(maphash.String(t.longSeed, s)) | longText
	case n >= 8:
		head, tail = uint64(load32(s))|uint64(load32(s[4:]))<<32, tail|load32(s[n-4:])>>8
	case n >= 4:
		head = uint64(load32(s)) | uint64(load32(s[n-4:]))<<32
	case n > 0:
		head = uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
	}
	return textKey{head, t.hash(head, tail), tail}
}

func load32(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// hash takes zero for the head of a long string.
func (t *textTable) hash(head uint64, tail uint32) uint64 {
	return mix(mix(head^t.seed, uint64(tail)^t.seed^golden), golden)
}

// slot returns the slot that holds s, or the empty one where it belongs.
func (t *textTable) slot(s string, k *textKey) *textSlot {
	mask := uint64(len(t.slots) - 1)
	for i := k.hash; ; i++ {
		slot := &t.slots[i&mask]
		if slot.code == 0 || slot.tail == k.tail && (k.tail < longText && slot.head == k.head || k.tail >= longText && t.holds(slot, s)) {
			return slot
		}
	}
}

func (t *textTable) holds(slot *textSlot, s string) bool {
	stored := t.long[slot.head:]
	return binary.LittleEndian.Uint32(stored) == uint32(len(s)) && string(stored[4:][:len(s)]) == s
}

// code returns the code of s, which is the next one of count if s is new.
func (t *textTable) code(s string, count *int32) int32 {
	if crowded(t.used, len(t.slots)) {
		t.grow()
	}
	k := t.keyOf(s)
	return t.add(s, &k, count)
}

func (t *textTable) add(s string, k *textKey, count *int32) int32 {
	slot := t.slot(s, k)
	if slot.code == 0 {
		*count++
		t.used++
		*slot = textSlot{k.head, k.tail, *count}
		if k.tail >= longText {
			slot.head = uint64(len(t.long))
			t.long = append(binary.LittleEndian.AppendUint32(t.long, uint32(len(s))), s...)
		}
	}
	return slot.code - 1
}

// block is how many keys have their slots fetched together.
const block = 64

// approach makes the keys of a block and reads their slots, so that the processor
// waits for those cache misses all at once. What it writes to out means nothing.
func (t *textTable) approach(keys *[block]textKey, out []int32, texts []string) {
	for i, s := range texts {
		keys[i] = t.keyOf(s)
	}
	slots, mask := t.slots, uint64(len(t.slots)-1)
	for i := range texts {
		out[i] = slots[keys[i].hash&mask].code
	}
	if len(t.long) < 1<<20 {
		return
	}
	for i := range texts {
		if slot := &slots[keys[i].hash&mask]; slot.tail >= longText {
			out[i] = int32(t.long[slot.head])
		}
	}
}

// codeAll is code for many strings.
func (t *textTable) codeAll(out []int32, texts []string, count *int32) {
	if len(texts) < block {
		for i, s := range texts {
			out[i] = t.code(s, count)
		}
		return
	}
	var keys [block]textKey
	for from := 0; from < len(texts); from += block {
		for crowded(t.used+block, len(t.slots)) {
			t.grow()
		}
		out, texts := out[from:], texts[from:min(from+block, len(texts))]
		t.approach(&keys, out, texts)
		for i, s := range texts {
			out[i] = t.add(s, &keys[i], count)
		}
	}
}

// lookUp writes the code of each string, or Unknown.
func (t *textTable) lookUp(out []int32, texts []string) {
	if t.used == 0 {
		giveUp(out)
		return
	}
	var keys [block]textKey
	for from := 0; from < len(texts); from += block {
		out, texts := out[from:], texts[from:min(from+block, len(texts))]
		t.approach(&keys, out, texts)
		for i, s := range texts {
			out[i] = t.slot(s, &keys[i]).code - 1
		}
	}
}

func (t *textTable) grow() {
	old := t.slots
	if old == nil {
		t.seed, t.longSeed = rand.Uint64(), maphash.MakeSeed()
	}
	t.slots = make([]textSlot, grown(len(old)))
	mask := uint64(len(t.slots) - 1)
	for _, s := range old {
		if s.code == 0 {
			continue
		}
		head := s.head
		if s.tail >= longText {
			head = 0
		}
		i := t.hash(head, s.tail)
		for t.slots[i&mask].code != 0 {
			i++
		}
		t.slots[i&mask] = s
	}
}
