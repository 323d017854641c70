package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// shrinker removes the parts of a spec that a fault does not need.
type shrinker struct {
	spec  object
	fails func(object) bool
}

// shrink returns a smaller spec that still fails. It tries the largest cuts
// first and each only once, since every try draws two pictures.
func shrink(spec object, fails func(object) bool) object {
	var copied object
	_ = json.Unmarshal(compact(spec), &copied) // leaves only objects and lists, and no part shared
	s := &shrinker{copied, fails}
	for s.hoist() {
	}
	s.prune(s.spec)
	for s.hoist() {
	}
	s.thinRows()
	return s.spec
}

// hoist replaces the top view with one of those inside it.
func (s *shrinker) hoist() bool {
	var inner list
	for _, key := range [...]string{"layer", "hconcat", "vconcat", "concat"} {
		views, _ := s.spec[key].(list)
		inner = append(inner, views...)
	}
	if s.spec["facet"] != nil {
		inner = append(inner, s.spec["spec"])
	}
	for _, view := range inner {
		top := clone(view).(object)
		for _, key := range [...]string{"data", "datasets", "config", "transform", "params", "encoding"} {
			switch outer := clone(s.spec[key]).(type) {
			case list:
				own, _ := top[key].(list)
				top[key] = append(outer, own...)
			case object:
				own, _ := top[key].(object)
				top[key] = with(outer, own)
			}
		}
		if s.fails(top) {
			s.spec = top
			return true
		}
	}
	return false
}

// needed reports whether a property is one without which its object is not valid, or means something else.
func needed(key string) bool {
	return slices.Contains(strings.Fields("data datasets mark encoding layer hconcat vconcat concat spec repeat field type name value datum as op on from select test param text"), key)
}

// prune tries the spec without each property of o, and then prunes those that stay.
func (s *shrinker) prune(o object) {
	keys := slices.Sorted(maps.Keys(o))
	for _, key := range keys {
		if value := o[key]; !needed(key) && (key != "facet" || o["spec"] == nil) && (key != "aggregate" || o["field"] != nil) {
			if delete(o, key); !s.fails(s.spec) {
				o[key] = value
			}
		}
	}
	for _, key := range keys {
		switch value := o[key].(type) {
		case object:
			if !slices.Contains([]string{"data", "datasets", "condition", "sort", "repeat", "bin", "timeUnit"}, key) && value["gradient"] == nil {
				s.prune(value)
			}
		case list:
			if slices.Contains([]string{"layer", "hconcat", "vconcat", "concat", "transform"}, key) {
				s.halve(o, key, 1)
				for _, view := range o[key].(list) {
					if key != "transform" {
						s.prune(view.(object))
					}
				}
			}
		}
	}
}

// halve removes runs of a list's items, from half of them down to runs of the finest length.
func (s *shrinker) halve(o object, key string, finest int) {
	for run := len(o[key].(list)) / 2; run >= max(finest, 1); run /= 2 {
		for at := 0; at < len(o[key].(list)) && run < len(o[key].(list)); {
			items := o[key].(list)
			if o[key] = slices.Concat(items[:at], items[min(at+run, len(items)):]); !s.fails(s.spec) {
				o[key], at = items, at+run
			}
		}
	}
}

// thinRows drops rows, and then the columns that the spec does not name.
func (s *shrinker) thinRows() {
	holder, key := s.spec["data"].(object), "values"
	if sets, ok := s.spec["datasets"].(object); ok {
		holder, key = sets, holder["name"].(string)
	}
	s.halve(holder, key, len(holder[key].(list))/8)
	rows := holder[key].(list)
	holder[key] = nil
	text, narrow := string(compact(s.spec)), clone(rows).(list)
	for _, row := range narrow {
		maps.DeleteFunc(row.(object), func(name string, _ any) bool { return !strings.Contains(text, name) })
	}
	if holder[key] = narrow; !s.fails(s.spec) {
		holder[key] = rows
	}
}

// compact returns a spec as one line of JSON.
func compact(spec object) []byte {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	if err := e.Encode(spec); err != nil {
		panic(err) // a spec holds only JSON's own types
	}
	return []byte(b.String())
}
