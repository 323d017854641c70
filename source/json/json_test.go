package json

import (
	"strings"
	"testing"

	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/sourcetest"
)

func read(t *testing.T, name, text, property string) (rows, messages string) {
	opener := source.Opener{Formats: []source.Format{Format()}}
	return sourcetest.Print(opener.OpenBytes(t.Context(), name, []byte(text), source.Options{Settings: source.Settings{Property: property}}))
}

func TestDocuments(t *testing.T) {
	const rows = "a:int\n1\n2"
	for _, c := range []struct{ name, text, property, want, message string }{
		{"t.json", `[{"a":1},{"a":2}]`, "", rows, ""},
		{"t", "\ufeff [{\"a\":1},{\"a\":2},]", "", rows, ""},
		{"t.jsonl", "{\"a\":1}\r\n\r\n{\"a\":2}", "", rows, ""},
		{"t.json", "{\"a\":1}\n{\"a\":2}\n", "", rows, ""},
		{"t.jsonl", `[{"a":1},{"a":2}]`, "", rows, ""},
		{"t.json", `{"x":[{"y.z":[{"a":1},{"a":2}]}]}`, `x[0]["y.z"]`, rows, ""},
		{"t.geojson", `{"type":"FeatureCollection","features":[{"a":1},{"a":2}]}`, "", rows, ""},
		{"t.json", `{"type":"Sphere"}`, "", "type:string\nSphere", ""},
		{"t.json", "[\"K\xf6ln\"]", "", "data:string\nKöln", "Windows-1252"},
		{"t.json", `{"rows":[]}`, "rowz", "", `did you mean "rows"`},
		{"t.json", "[{\"a\":1},\n{a:2}]", "", "", `in "t.json", invalid JSON at line 2, column 2`},
		{"t.json", "a,b\n1,2", "", "", "set format.type"},
	} {
		if got, message := read(t, c.name, c.text, c.property); got != c.want || !sourcetest.Mentions(message, c.message) {
			t.Errorf("%s: got\n%s\n%s", c.text, got, message)
		}
	}
}

func TestLinesInPieces(t *testing.T) {
	line := `{"a":1,"pad":"` + strings.Repeat("x", 1000) + "\"}\n"
	text := strings.Repeat(line, 1500)
	got, message := read(t, "t.jsonl", text+`{"a":0.5,"b":true}`, "")
	if !strings.HasPrefix(got, "a:float|pad:string|b:bool\n1|x") || !strings.HasSuffix(got, "x|undefined\n0.5|undefined|true") || strings.Count(got, "\n") != 1501 {
		t.Errorf("got %.60s… %s", got, message)
	}
	if _, message := read(t, "t.jsonl", text+`{"a":}`, ""); !strings.Contains(message, "line 1501") {
		t.Errorf("got %s", message)
	}
}
