package csv

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/prism/prism/source/internal/legacy"
)

// maxEntries caps a dictionary, and so the work that unlucky hashes can cause.
const maxEntries = 1 << 13

// dictionary codes the text of one column in one split, until it proves to
// have too many distinct values for that to pay.
type dictionary struct {
	values  []string // as UTF-8
	entries []entry
	slots   []int32 // an open-addressed table of one more than each code
	rows    int
	gaveUp  bool
	notUTF8 bool
}

// entry holds the first 16 bytes of a cell as words, which settles most
// comparisons without a call.
type entry struct {
	first, second uint64
	hash          uint64
	raw           string
}

func (d *dictionary) reset() {
	clear(d.slots)
	// Batches already emitted keep the old values.
	*d = dictionary{entries: d.entries[:0], slots: d.slots}
}

// encode fills codes, or returns false if the column is better left plain.
// It reads up to 16 bytes past a cell, which the parser's padding allows.
func (d *dictionary) encode(buf []byte, cells []span, codes []int32) bool {
	if d.gaveUp {
		return false
	}
	if d.slots == nil {
		d.slots = make([]int32, 64)
	}
	for row, at := range cells {
		cell := buf[at.start:at.end]
		n := uint(len(cell))
		words := buf[at.start : at.start+16]
		first := binary.LittleEndian.Uint64(words) & (1<<(8*n) - 1)
		second := binary.LittleEndian.Uint64(words[8:]) & (1<<(8*(max(n, 8)-8)) - 1)
		high, low := bits.Mul64(first^0x9e3779b97f4a7c15, second^0xc2b2ae3d27d4eb4f)
		hash := high ^ low
		if n > 16 {
			hash = xxhash.Sum64(cell)
		}
		for i := hash; ; i++ {
			code := d.slots[i&uint64(len(d.slots)-1)] - 1
			if code < 0 {
				if len(d.entries) >= min(maxEntries, 1024+(d.rows+row)/2) {
					d.gaveUp = true
					return false
				}
				codes[row] = d.add(entry{first, second, hash, string(cell)})
				break
			}
			if e := &d.entries[code]; e.first == first && e.second == second && len(e.raw) == len(cell) && (n <= 16 || e.raw == string(cell)) {
				codes[row] = code
				break
			}
		}
	}
	d.rows += len(cells)
	return true
}

func (d *dictionary) add(e entry) int32 {
	value := e.raw
	if !utf8.ValidString(value) {
		value, d.notUTF8 = string(legacy.AppendUTF8(nil, []byte(value))), true
	}
	d.values, d.entries = append(d.values, value), append(d.entries, e)
	from := len(d.entries) - 1
	if 4*len(d.entries) > len(d.slots) {
		d.slots, from = make([]int32, 4*len(d.slots)), 0
	}
	mask := uint64(len(d.slots) - 1)
	for code := from; code < len(d.entries); code++ {
		i := d.entries[code].hash
		for d.slots[i&mask] != 0 {
			i++
		}
		d.slots[i&mask] = int32(code + 1)
	}
	return int32(len(d.entries) - 1)
}
