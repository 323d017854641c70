package table

import (
	"math"
	"testing"
)

func TestValueText(t *testing.T) {
	for _, c := range []struct {
		v          Value
		text, json string
	}{
		{Null(), "null", "null"},
		{Undefined(), "undefined", "null"},
		{Blank(), "", "null"},
		{String(""), "", `""`},
		{String("a\"\n\x01"), "a\"\n\x01", `"a\"\n\u0001"`},
		{Int(7).Spelled("007"), "007", "7"},
		{Int(math.MaxInt64), "9223372036854775807", "9223372036854775807"},
		{Float(1 << 64).Spelled("18446744073709551615"), "18446744073709551615", "18446744073709551615"},
		{Float(math.Copysign(0, -1)), "0", "0"},
		{Float(1e21), "1e+21", "1e+21"},
		{Float(1.5e-7), "1.5e-7", "1.5e-7"},
		{Float(1e-6), "0.000001", "0.000001"},
		{Float(math.Inf(-1)), "-Infinity", "null"},
		{Date(-1), "1969-12-31", `"1969-12-31"`},
		{Date(-719528), "0000-01-01", `"0000-01-01"`},
		{Date(2932897), "+010000-01-01", `"+010000-01-01"`},
		{Timestamp(1500), "1970-01-01T00:00:00.0015Z", `"1970-01-01T00:00:00.0015Z"`},
		{WallTimestamp(0), "1970-01-01T00:00:00", `"1970-01-01T00:00:00"`},
		{Object([]string{"a", "b"}, []Value{Undefined(), List(Bool(true))}), `{"b":[true]}`, `{"b":[true]}`},
	} {
		if text, json := c.v.String(), string(c.v.AppendJSON(nil)); text != c.text || json != c.json {
			t.Errorf("got %q and %s, want %q and %s", text, json, c.text, c.json)
		}
	}
}

func TestKeysGroupEqualValues(t *testing.T) {
	groups := [][]Value{
		{Null()}, {Undefined()}, {Blank(), String("")}, {Bool(false)},
		{Int(0), Float(0), Float(math.Copysign(0, -1))},
		{Int(7), Float(7)}, {String("7")}, {Int(7).Spelled("007"), String("007")},
		{Float(math.NaN()), Float(-math.NaN())},
		{Int(1 << 53)}, {Int(1<<53 + 1)},
		{Date(0)}, {Timestamp(0)}, {WallTimestamp(0)},
		{parse(t, `{"a":1,"b":[2]}`), parse(t, `{"b":[2.0],"a":1}`)},
		{parse(t, `[1,null]`), parse(t, `[1.0,null]`)}, {parse(t, `[1,NaN]`)},
	}
	for i, g := range groups {
		for j, h := range groups {
			for _, v := range g {
				for _, w := range h {
					if (v.Key() == w.Key()) != (i == j) || v.Equal(w) != (i == j) {
						t.Errorf("%s %v and %s %v: want equal to be %t", v.Kind(), v, w.Kind(), w, i == j)
					}
				}
			}
		}
	}
}
