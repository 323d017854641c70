package table

import (
	"crypto/sha256"
	"encoding/binary"
	"io"
	"math"

	"github.com/cespare/xxhash/v2"
)

// Hash returns an xxhash64 that stands for the table: of its schema and
// content, unless it came from [FromInline] or [Filter].
// It is computed once, on first use.
func (t *Table) Hash() uint64 {
	t.hashOnce.Do(func() {
		if t.hashFunc != nil {
			t.hash, t.hashFunc = t.hashFunc(), nil
			return
		}
		h := xxhash.New()
		t.writeContent(h)
		t.hash = h.Sum64()
	})
	return t.hash
}

// Digest returns the SHA-256 of the table's schema and content, for cache keys
// that must not collide. It is computed once, on first use.
func (t *Table) Digest() [32]byte {
	t.digestOnce.Do(func() {
		h := sha256.New()
		t.writeContent(h)
		h.Sum(t.digest[:0])
	})
	return t.digest
}

// flushAt is how many bytes gather before they go to a hash.
const flushAt = 4096

// writeContent writes bytes that differ whenever two tables do, and do not
// depend on how a column is stored. Hashes never fail to write.
func (t *Table) writeContent(h io.Writer) {
	buf := binary.AppendUvarint(make([]byte, 0, 512), uint64(t.Len()))
	for j, c := range t.cols {
		buf = append(appendSized(buf, t.schema[j].Name), byte(c.Kind()))
		for i := range c.Len() {
			if buf = c.ValueAt(i).appendBinary(buf); len(buf) >= flushAt {
				_, _ = h.Write(buf)
				buf = buf[:0]
			}
		}
	}
	_, _ = h.Write(buf)
}

func (v Value) appendBinary(dst []byte) []byte {
	tag := byte(v.Kind())
	if v.IsWall() || v.IsBlank() {
		tag |= 0x80
	}
	if v.Kind() == KindFloat && math.IsNaN(v.Float()) {
		v.bits = math.Float64bits(math.NaN()) // processors differ in the NaN that they make
	}
	dst = appendSized(binary.LittleEndian.AppendUint64(append(dst, tag), v.bits), v.text)
	if v.Kind() > KindAny {
		dst = binary.AppendUvarint(dst, uint64(v.Len()))
		for _, key := range v.Keys() {
			dst = appendSized(dst, key)
		}
		for _, item := range v.Items() {
			dst = item.appendBinary(dst)
		}
	}
	return dst
}

func appendSized(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

func filterHash(parent uint64, rows []int32, tag string) uint64 {
	buf := appendSized(binary.LittleEndian.AppendUint64(nil, parent), tag)
	for _, r := range rows {
		buf = binary.LittleEndian.AppendUint32(buf, uint32(r))
	}
	return xxhash.Sum64(buf)
}

// inlineHash hashes the declarations and each row as canonical JSON.
func inlineHash(t *Table, declared Schema) uint64 {
	var buf []byte
	for _, f := range declared {
		buf = append(appendSized(buf, f.Name), byte(f.Kind))
	}
	h := xxhash.New()
	for i := range t.Len() {
		if buf = t.Row(i).appendCanonical(buf); len(buf) >= flushAt {
			_, _ = h.Write(buf)
			buf = buf[:0]
		}
	}
	_, _ = h.Write(buf)
	return h.Sum64()
}
