package group

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/rand/v2"

	"github.com/prism/prism/internal/huge"
)

// textTable maps strings to codes by open addressing. A string of up to 11
// bytes lives in its slot with its length, so finding it touches one cache line. For a long
// one, the slot's head is its place in long, and the tail is part of its hash, marked with longText.
type textTable struct {
	slots []slot
	long  []byte // the longer strings, each after its length
	used  int

	seed     uint64
	longSeed maphash.Seed
}

const (
	shortText = 11
	longText  = 1 << 31
)

func (t *textTable) reset() {
	if t.used > 0 {
		clear(t.slots)
	}
	t.used, t.long = 0, t.long[:0]
}

// aim makes the probe for each string.
func (t *textTable) aim(probes []probe, texts []string) {
	for i, s := range texts {
		p := &probes[i]
		head, compared, tail := uint64(0), uint64(math.MaxUint64), uint32(len(s))<<24
		switch n := len(s); {
		case n > shortText:
			compared, tail = 0, uint32(maphash.String(t.longSeed, s))|longText
		case n >= 8:
			head, tail = uint64(load32(s))|uint64(load32(s[4:]))<<32, tail|load32(s[n-4:])>>8
		case n >= 4:
			head = uint64(load32(s)) | uint64(load32(s[n-4:]))<<32
		case n > 0:
			head = uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
		}
		p.head, p.compared, p.tail, p.at = head, compared, tail, t.hash(head, tail)
	}
}

func load32(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// hash takes zero for the head of a long string.
func (t *textTable) hash(head uint64, tail uint32) uint32 {
	return uint32(mix(mix(head^t.seed, uint64(tail)^t.seed^golden), golden))
}

// slot carries on a probe to the slot that holds s, or the empty one where it belongs.
func (t *textTable) slot(s string, p *probe) *slot {
	mask := uint32(len(t.slots) - 1)
	for i := p.at; ; i++ {
		at := &t.slots[i&mask]
		if at.code == 0 || at.tail == p.tail && (p.tail < longText && at.head == p.head || p.tail >= longText && t.holds(at, s)) {
			return at
		}
	}
}

func (t *textTable) holds(at *slot, s string) bool {
	stored := t.long[at.head:]
	return binary.LittleEndian.Uint32(stored) == uint32(len(s)) && string(stored[4:][:len(s)]) == s
}

// code returns the code of s, which is the next one of count if s is new.
func (t *textTable) code(s string, count *int32) int32 {
	if crowded(t.used, len(t.slots)) {
		t.grow()
	}
	var p [1]probe
	t.aim(p[:], []string{s})
	return t.add(s, &p[0], count)
}

func (t *textTable) add(s string, p *probe, count *int32) int32 {
	at := t.slot(s, p)
	if at.code == 0 {
		*count++
		t.used++
		*at = slot{p.head, p.tail, *count}
		if end := len(t.long); p.tail >= longText {
			at.head = uint64(end)
			t.long = append(binary.LittleEndian.AppendUint32(huge.Resize(t.long, end+4+len(s))[:end], uint32(len(s))), s...)
		}
	}
	return at.code - 1
}

// codeAll is code for many strings.
func (t *textTable) codeAll(out []int32, texts []string, count *int32) {
	const few = 64
	if len(texts) < few {
		for i, s := range texts {
			out[i] = t.code(s, count)
		}
		return
	}
	var probes [block]probe
	for from := 0; from < len(texts); from += block {
		out, texts := out[from:], texts[from:min(from+block, len(texts))]
		for crowded(t.used+len(texts), len(t.slots)) {
			t.grow()
		}
		t.findBlock(out, texts, probes[:len(texts)])
		for i, s := range texts {
			if out[i] == Unknown {
				out[i] = t.add(s, &probes[i], count)
			}
		}
	}
}

// lookUp writes the code of each string, or Unknown.
func (t *textTable) lookUp(out []int32, texts []string) {
	if t.used == 0 {
		giveUp(out)
		return
	}
	var probes [block]probe
	for from := 0; from < len(texts); from += block {
		texts := texts[from:min(from+block, len(texts))]
		t.findBlock(out[from:], texts, probes[:len(texts)])
	}
}

// findBlock is lookUp for up to a block of strings. It leaves each probe where adding its string can carry on.
func (t *textTable) findBlock(out []int32, texts []string, probes []probe) {
	t.aim(probes, texts)
	search(t.slots, probes, out)
	if len(t.long) == 0 {
		return
	}
	// So far a long string has matched by its hash alone. As in search, all the stored ones are fetched before any is compared.
	if len(t.long) > huge.Cached {
		var ends [2 * block]uint64
		for i := range probes {
			start, last := t.slots[probes[i].at].head&^probes[i].compared, uint64(len(t.long)-1)
			ends[2*i], ends[2*i+1] = start, min(start+3+uint64(len(texts[i])), last)
		}
		huge.Fetch(t.long, ends[:2*len(probes)])
	}
	for i := range probes {
		if p := &probes[i]; p.tail >= longText {
			out[i] = t.slot(texts[i], p).code - 1
		}
	}
}

func (t *textTable) grow() {
	old := t.slots
	if old == nil {
		t.seed, t.longSeed = rand.Uint64(), maphash.MakeSeed()
	}
	t.slots = huge.Make[slot](grown(len(old)))
	mask := uint32(len(t.slots) - 1)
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
