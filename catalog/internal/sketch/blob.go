package sketch

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
)

var errDamaged = errors.New("the statistics are damaged")

const bundleMagic, groupsMagic = "WSKB\x01\x00", "WRGM\x01\x00\x00\x00"

// The forms of a value in a sample. In the row-group blob, each has the tag two higher.
const asInt, asFloat, asBytes = 0, 1, 2

func formOf(t stored.Type) byte {
	switch {
	case columnar.IsBytes(t):
		return asBytes
	case columnar.IsFloat(t):
		return asFloat
	default:
		return asInt
	}
}

// blob is written and read in little-endian integers of any width. Reading past its end marks it as damaged.
type blob struct {
	data    []byte
	damaged bool
}

func (b *blob) put(width int, n int64) {
	b.data = binary.LittleEndian.AppendUint64(b.data, uint64(n))[:len(b.data)+width]
}

func (b *blob) putText(width int, text string) {
	b.put(width, int64(len(text)))
	b.data = append(b.data, text...)
}

func (b *blob) take(n int64) (taken []byte) {
	if b.damaged = b.damaged || n > int64(len(b.data)); !b.damaged {
		taken, b.data = b.data[:n], b.data[n:]
	}
	return taken
}

func (b *blob) number(width int64) int64 {
	var whole [8]byte
	copy(whole[:], b.take(width))
	return int64(binary.LittleEndian.Uint64(whole[:]))
}

func (b *blob) text(width int64) []byte { return b.take(b.number(width)) }

// Encode returns the bundle of a file's sketches, one for each of the columns.
func Encode(columns []stored.Column, sketches []Column) []byte {
	b := blob{data: []byte(bundleMagic)}
	b.put(2, int64(len(columns)))
	for i, c := range columns {
		s := &sketches[i]
		var ranks, sample blob
		if s.ranks != nil {
			ranks.data = append([]byte{1}, s.ranks...)
		}
		if len(s.Sample) > 0 {
			sample.data = []byte{1, formOf(c.Type)}
			sample.put(2, int64(len(s.Sample)))
			sample.put(8, s.Seen)
		}
		for _, cell := range slices.SortedFunc(slices.Values(s.Sample), func(a, b columnar.Cell) int { return columnar.Compare(c.Type, a, b) }) {
			if columnar.IsBytes(c.Type) {
				sample.putText(2, cell.Bytes)
			} else {
				sample.put(8, cell.Number)
			}
		}
		b.putText(2, c.Name)
		b.putText(4, string(ranks.data))
		b.putText(4, string(sample.data))
	}
	return b.data
}

// Decode reads a bundle, by column. It leaves out a sample that is not in the form of its column's type.
func Decode(def *stored.Table, data []byte) (map[string]*Column, error) {
	b, sketches := blob{data: data}, map[string]*Column{}
	if string(b.take(int64(len(bundleMagic)))) != bundleMagic {
		return nil, errDamaged
	}
	for n := b.number(2); n > 0 && !b.damaged; n-- {
		name, ranks, sample, c := string(b.text(2)), b.text(4), blob{data: b.text(4)}, &Column{}
		if len(ranks) == 1+registers && ranks[0] == 1 {
			c.ranks = ranks[1:]
		} else if len(ranks) > 0 {
			return nil, errDamaged
		}
		if at := def.Index(name); at >= 0 && len(sample.data) > 2 && sample.number(1) == 1 {
			if form := sample.number(1); form == int64(formOf(def.Schema.Columns[at].Type)) {
				count := sample.number(2)
				for c.Seen = sample.number(8); count > 0 && !sample.damaged; count-- {
					if form == asBytes {
						c.Sample = append(c.Sample, columnar.Cell{Bytes: string(sample.text(2))})
					} else {
						c.Sample = append(c.Sample, columnar.Cell{Number: sample.number(8)})
					}
				}
			}
		}
		sketches[name], b.damaged = c, b.damaged || sample.damaged || c.Seen < 0
	}
	if b.damaged {
		return nil, errDamaged
	}
	return sketches, nil
}

// Group describes a row group.
type Group struct {
	Rows    int64
	Columns map[string]columnar.Range
}

// EncodeGroups returns the row-group blob of a table, from the groups of each file.
func EncodeGroups(def *stored.Table, files map[string][]Group) []byte {
	b := blob{data: []byte(groupsMagic)}
	b.put(4, int64(len(files)))
	for _, path := range slices.Sorted(maps.Keys(files)) {
		b.putText(2, path)
		b.put(4, int64(len(files[path])))
		for _, g := range files[path] {
			b.put(8, g.Rows)
			b.put(2, int64(len(g.Columns)))
			for _, name := range slices.Sorted(maps.Keys(g.Columns)) {
				r, t := g.Columns[name], def.Schema.Columns[def.Index(name)].Type
				b.putText(2, name)
				b.put(8, r.Nulls)
				b.put(1, 1)
				for _, cell := range []columnar.Cell{r.Min, r.Max} {
					switch {
					case !r.Bounded:
						b.put(1, 0)
					case t == stored.Bool:
						b.data = append(b.data, 1, byte(cell.Number))
					case columnar.IsBytes(t):
						b.put(1, asBytes+2)
						b.putText(4, cell.Bytes)
					default:
						b.put(1, int64(formOf(t))+2)
						b.put(8, cell.Number)
					}
				}
			}
		}
	}
	return b.data
}

// DecodeGroups reads a row-group blob. It leaves out a range that is not in the form of its column's type.
func DecodeGroups(def *stored.Table, data []byte) (map[string][]Group, error) {
	b, files := blob{data: data}, map[string][]Group{}
	if string(b.take(int64(len(groupsMagic)))) != groupsMagic {
		return nil, errDamaged
	}
	value := func(name string) (cell columnar.Cell, fits bool) {
		tag := b.number(1)
		switch tag {
		case 0:
		case 1:
			cell.Number = b.number(1)
		case asInt + 2, asFloat + 2:
			cell.Number = b.number(8)
		case asBytes + 2:
			cell.Bytes = string(b.text(4))
		default:
			b.damaged = true
		}
		at := def.Index(name)
		if at < 0 {
			return cell, false
		}
		t := def.Schema.Columns[at].Type
		return cell, t == stored.Bool && tag == 1 || t != stored.Bool && tag == int64(formOf(t))+2
	}
	for n := b.number(4); n > 0 && !b.damaged; n-- {
		path := string(b.text(2))
		for groups := b.number(4); groups > 0 && !b.damaged; groups-- {
			g := Group{Rows: b.number(8), Columns: map[string]columnar.Range{}}
			for columns := b.number(2); columns > 0 && !b.damaged; columns-- {
				name, nulls, known := string(b.text(2)), b.number(8), b.number(1) != 0
				low, hasLow := value(name)
				high, hasHigh := value(name)
				if known && def.Index(name) >= 0 {
					g.Columns[name] = columnar.Range{Min: low, Max: high, Bounded: hasLow && hasHigh, Nulls: nulls}
				}
			}
			files[path] = append(files[path], g)
		}
	}
	if b.damaged {
		return nil, errDamaged
	}
	return files, nil
}
