package main

import (
	_ "embed"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
)

// A spec is built as untyped JSON, so that it owes nothing to the types that it tests.
type (
	object = map[string]any
	list   = []any
)

// choicesJSON has lists of values, and sections that give such a list for each
// property. In a section, "@name" stands for the list of that name.
//
//go:embed choices.json
var choicesJSON []byte

var choices = sync.OnceValue(func() object {
	var all object
	if err := json.Unmarshal(choicesJSON, &all); err != nil {
		panic(err)
	}
	return all
})

// dice makes the random decisions of one spec.
type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

// choice returns a value from the named list of choices.json.
func (d dice) choice(name string) any { return clone(pick(d, choices()[name].(list)...)) }

// properties returns from one to most properties out of the named sections of choices.json. A section need not exist.
func (d dice) properties(most int, sections ...string) object {
	var found []object
	for _, name := range sections {
		if section, ok := choices()[name].(object); ok {
			found = append(found, section)
		}
	}
	out := object{}
	if len(found) == 0 {
		return out
	}
	for range 1 + d.IntN(most) {
		section := pick(d, found...)
		key := pick(d, slices.Sorted(maps.Keys(section))...)
		if name, ok := section[key].(string); ok {
			out[key] = d.choice(strings.TrimPrefix(name, "@"))
		} else {
			out[key] = clone(pick(d, section[key].(list)...))
		}
	}
	return out
}

// maybe sets a property with that probability, unless the value is an empty object.
func (d dice) maybe(p float64, in object, key string, value any) {
	if o, ok := value.(object); d.chance(p) && (!ok || len(o) > 0) {
		in[key] = value
	}
}

// with adds properties to an object, and returns it.
func with(o, more object) object {
	maps.Copy(o, more)
	return o
}

func clone(v any) any {
	switch v := v.(type) {
	case object:
		out := make(object, len(v))
		for key, item := range v {
			out[key] = clone(item)
		}
		return out
	case list:
		out := make(list, len(v))
		for i, item := range v {
			out[i] = clone(item)
		}
		return out
	}
	return v
}
