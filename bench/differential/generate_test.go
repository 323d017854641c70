package main

import (
	"bytes"
	"testing"
)

func TestSpecsFollowFromTheSeed(t *testing.T) {
	seen := map[string]bool{}
	for number := range 300 {
		text := compact(generate(7, number))
		if again := compact(generate(7, number)); !bytes.Equal(text, again) {
			t.Fatalf("spec %d differs between runs:\n%s%s", number, text, again)
		}
		if seen[string(text)] {
			t.Fatalf("spec %d is a repeat", number)
		}
		seen[string(text)] = true
	}
}

func TestShrinkKeepsOnlyTheCause(t *testing.T) {
	unit := func(mark string) object {
		x := object{"field": "a", "axis": object{"grid": false, "labelAngle": 45}}
		return object{"mark": mark, "width": 50, "encoding": object{"x": x, "y": object{"field": "b"}}}
	}
	spec := object{"title": "T", "hconcat": list{unit("bar"), unit("tick")}, "data": object{"values": list{object{"a": 1, "other": 2}, object{"a": 99, "other": 3}}}}
	got := compact(shrink(spec, func(s object) bool {
		text := compact(s)
		return bytes.Contains(text, []byte("tick")) && bytes.Contains(text, []byte("labelAngle")) && bytes.Contains(text, []byte("99"))
	}))
	if want := `{"data":{"values":[{"a":99}]},"encoding":{"x":{"axis":{"labelAngle":45},"field":"a"}},"mark":"tick"}` + "\n"; string(got) != want {
		t.Errorf("got %swant %s", got, want)
	}
}
