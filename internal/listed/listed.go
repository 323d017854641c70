// Package listed finds items in a list that only grows, so that building a long one does not take quadratic time.
package listed

// Short is the length of a list, and the number of searches, up to which a map is not worth making.
const Short = 16

// Index remembers where the keys of one list are. Its zero value is ready.
// It is not safe for concurrent use, and a copy serves only the same list.
type Index[K comparable] struct {
	first    map[K]int
	known    int // how many items the map covers
	searches int
}

// Find returns the place of the first item with the key, or -1. Items may have been appended since the last call.
func Find[T any, K comparable](x *Index[K], list []T, key func(T) K, want K) int {
	if x.searches++; len(list) <= Short || x.searches <= Short {
		for i := range list {
			if key(list[i]) == want {
				return i
			}
		}
		return -1
	}
	if x.first == nil {
		x.first = make(map[K]int, len(list))
	}
	for ; x.known < len(list); x.known++ {
		k := key(list[x.known])
		if _, taken := x.first[k]; !taken {
			x.first[k] = x.known
		}
	}
	if i, ok := x.first[want]; ok {
		return i
	}
	return -1
}

// Of is [Find] for items that are their own keys.
func (x *Index[K]) Of(list []K, want K) int { return Find(x, list, func(k K) K { return k }, want) }

// Add appends an item unless the list has it.
func (x *Index[K]) Add(list []K, item K) []K {
	if x.Of(list, item) >= 0 {
		return list
	}
	return append(list, item)
}
