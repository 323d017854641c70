package table

import (
	"math"
	"slices"
	"strings"
)

// Key stands for a value in a map. Two values have the same Key when they
// belong to the same group: 1 and 1.0 do, as do any two NaNs, 0 and -0, and
// objects that differ only in the order of their keys. A number with a
// spelling groups with the string that spells it, and a blank with "". Null
// and undefined are apart.
type Key struct {
	text string
	bits uint64
	kind Kind
}

// Key returns the map key of v. Only lists and objects allocate.
func (v Value) Key() Key {
	switch kind := v.Kind(); {
	case v.text != "" || v.IsBlank():
		return Key{kind: KindString, text: v.text}
	case kind == KindFloat:
		return floatKey(v.Float())
	case v.IsWall():
		return Key{kind: kind, bits: v.bits, text: "wall"}
	case kind == KindList || kind == KindObject:
		return Key{kind: kind, text: string(v.appendCanonical(nil))}
	default:
		return Key{kind: kind, bits: v.bits}
	}
}

func floatKey(f float64) Key {
	switch {
	case math.IsNaN(f):
		return Key{kind: KindFloat}
	case f == math.Trunc(f) && f >= -1<<63 && f < 1<<63:
		return Key{kind: KindInt, bits: uint64(int64(f))}
	}
	return Key{kind: KindFloat, bits: math.Float64bits(f)}
}

// Equal reports whether v and w have the same [Key].
func (v Value) Equal(w Value) bool {
	if v.Kind() == KindList && w.Kind() == KindList {
		return slices.EqualFunc(v.Items(), w.Items(), Value.Equal)
	}
	return v.Key() == w.Key()
}

// appendCanonical writes v as JSON with sorted keys, and marks the values that
// JSON would confuse with others.
func (v Value) appendCanonical(dst []byte) []byte {
	switch v.Kind() {
	case KindList:
		dst = append(dst, '[')
		for i, item := range v.Items() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = item.appendCanonical(dst)
		}
		return append(dst, ']')
	case KindObject:
		keys := v.Keys()
		dst = append(dst, '{')
		for n, i := range sortedOrder(keys) {
			if n > 0 {
				dst = append(dst, ',')
			}
			dst = append(appendQuoted(dst, keys[i]), ':')
			dst = v.Items()[i].appendCanonical(dst)
		}
		return append(dst, '}')
	case KindString:
		return appendQuoted(dst, v.text)
	default:
		if v.text != "" || v.IsBlank() {
			return appendQuoted(dst, v.text)
		}
		return v.AppendString(dst)
	}
}

// sortedOrder returns the positions of names in the order that sorts them.
func sortedOrder(names []string) []int {
	order := make([]int, len(names))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	return order
}
