package json

import (
	"testing"

	"github.com/prism/prism/internal/opener"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/source"
)

func readRows(t *testing.T, name, text, property string) (rows, messages string) {
	through := opener.Opener{Formats: []source.Format{Format()}}
	return sourcetest.Print(through.OpenBytes(t.Context(), name, []byte(text), source.Options{Settings: source.Settings{Property: property}}))
}

func TestDocuments(t *testing.T) {
	const rows = "a:int\n1\n2"
	for _, c := range []struct{ name, text, property, want, message string }{
		{"t.json", `[{"a":1},{"a":2}]`, "", rows, ""},
		{"t", "\ufeff [{\"a\":1},{\"a\":2},]", "", rows, ""},
		{"t.jsonl", "{\"a\":1}\r\n\r\n{\"a\":2}", "", rows, ""},
		{"t.json", "{\"a\":1}\n{\"a\":2}\n", "", rows, ""},
		{"t.json", "{\n\"a\":1\n}\n{\n\"a\":2\n}", "", rows, ""},
		{"t.jsonl", "{\"a\":1}\r// next\r{\"a\":2}\r", "", rows, ""},
		{"t.json", "[\"é\",\"\xe9\"]", "", "data:string\né\né", "Windows-1252"},
		{"t.jsonl", "\ufeff{\"a\":1}\n\ufeff{\"a\":2}\n", "", rows, ""},
		{"t.json", `{"a":{"0":1,"1":2}}`, "", "a:any\n" + `{"0":1,"1":2}`, `orient="records"`},
		{"t.json", `{"a":{"b":1}}`, "", "a:any\n" + `{"b":1}`, ""},
		{"t.jsonl", `[{"a":1},{"a":2}]`, "", rows, ""},
		{"t.json", `{"x":[{"y.z":[{"a":1},{"a":2}]}]}`, `x[0]["y.z"]`, rows, ""},
		{"t.geojson", `{"type":"FeatureCollection","features":[{"a":1},{"a":2}]}`, "", rows, ""},
		{"t.json", `{"type":"Sphere"}`, "", "type:string\nSphere", ""},
		{"t.json", "[\"K\xf6ln\"]", "", "data:string\nKöln", "Windows-1252"},
		{"t.json", `{"rows":[]}`, "rowz", "", `did you mean "rows"`},
		{"t.json", "[{\"a\":1},\n{a:2}]", "", "", `in "t.json", invalid JSON at line 2, column 2`},
		{"t.json", "a,b\n1,2", "", "", "set format.type"},
	} {
		if got, message := readRows(t, c.name, c.text, c.property); got != c.want || !sourcetest.Mentions(message, c.message) {
			t.Errorf("%s: got\n%s\n%s", c.text, got, message)
		}
	}
}
