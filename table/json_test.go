package table

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func parse(t *testing.T, text string) Value {
	t.Helper()
	v, err := ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestParseJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{"b":1,"a":2,"b":3}`:                       `{"b":3,"a":2}`,
		"\ufeff[1, /* two */ 2, // end\n]":          `[1,2]`,
		`"\ud83d\ude80 \u00e9 \ud83d \/"`:           `"🚀 é � /"`,
		`[9007199254740993,18446744073709551615]`:   `[9007199254740993,18446744073709551615]`,
		`[0.1,-2.50,1E3,0.30000000000000004,1e999]`: `[0.1,-2.5,1000,0.30000000000000004,null]`,
	} {
		if got := string(parse(t, text).AppendJSON(nil)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestParseJSONErrors(t *testing.T) {
	for text, want := range map[string]string{
		"[1,\n é]":                 "line 2, column 2: expected a value",
		`{"a" 1}`:                  "expected ':'",
		`[1 2]`:                    `expected ',' or ']'`,
		`"open`:                    "a closing quote",
		`"\x"`:                     "an escape",
		`1 1`:                      "nothing more",
		`-`:                        "a number",
		``:                         "the end of the text",
		strings.Repeat("[", 10000): "depth limit",
	} {
		if _, err := ParseJSON([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{`[{"a":1.25,"b":"x\ty"},null,true]`, `-0.000123456789012`, `{"":{}}`, `123456789012345678901`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := ParseJSON([]byte(text))
		var want, got any
		if json.Unmarshal([]byte(text), &want) != nil || !utf8.ValidString(text) || len(text) > 200 {
			return
		}
		if err != nil || json.Unmarshal(v.AppendJSON(nil), &got) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v (%v), want %v", got, err, want)
		}
	})
}
