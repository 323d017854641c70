package match

import (
	"bytes"
	"encoding/binary"

	"github.com/prism/prism/table"
)

// Keys such as 007 and 7, 7.0 and 7, or "A " and "A" do not match, but whoever joins them mostly thinks that they do.

// plainValue returns a value without outer spaces and, if it is a number, without the zeros that pad it.
func plainValue(text []byte) []byte {
	text = bytes.TrimSpace(text)
	whole, fraction, hasPoint := bytes.Cut(text, []byte("."))
	if len(whole) == 0 || !isDigits(whole) || !isDigits(fraction) {
		return text
	}
	if hasPoint {
		text = bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
	}
	return text[len(whole)-max(1, len(bytes.TrimLeft(whole, "0"))):]
}

func isDigits(text []byte) bool {
	for _, c := range text {
		if c < '0' || c > '9' {
			return false
		}
	}
	return true
}

// plainKey appends a key as spell writes it, with each of its values plain.
func plainKey(dst, key []byte) []byte {
	if len(key) == 0 {
		return dst
	}
	key, mark := key[:len(key)-4], key[len(key)-4:]
	size := int(binary.LittleEndian.Uint32(mark))
	if size == 0 {
		return append(plainKey(dst, key), mark...)
	}
	start := len(key) - (size - 1)
	value := plainValue(key[start:])
	return binary.LittleEndian.AppendUint32(append(plainKey(dst, key[:start]), value...), uint32(len(value)+1))
}

func (t *Table) notePadded(key []byte, row int32) {
	var room [64]byte
	plain := plainKey(room[:0], key)
	if len(plain) == len(key) {
		return
	}
	if t.padded == nil {
		t.padded = map[string]int32{}
	}
	if _, known := t.padded[string(plain)]; !known {
		t.padded[string(plain)] = row
	}
}

// nearRow returns a row whose key differs from p.text only in its padding, or -1.
func (p *Prober) nearRow() int32 {
	if p.plain = plainKey(p.plain[:0], p.text); len(p.plain) < len(p.text) {
		if rows := p.table.rows[string(p.plain)]; len(rows) > 0 {
			return rows[0]
		}
	}
	if row, ok := p.table.padded[string(p.plain)]; ok {
		return row
	}
	return -1
}

// Alike writes over buf those of n rows of keys that match, or would but for their padding.
func (p *Prober) Alike(buf []int32, keys []table.Column, n int) []int32 {
	buf = buf[:0]
	for row, id := range p.group(keys, n) {
		if p.last[id] >= 0 || p.near[id] >= 0 {
			buf = append(buf, int32(row))
		}
	}
	return buf
}
