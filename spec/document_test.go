package spec

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
)

const bars = `{
  "data": {"values": [{"a": "A", "b": 28}, {"a": "B", "b": 55}, {"a": "C", "b": 43}]},
  "mark": "bar",
  "encoding": {
    "x": {"field": "a", "type": "nominal", "axis": {"labelAngle": 0}},
    "y": {"field": "b", "type": "quantitative"}
  }
}`

func mustParse(t *testing.T, name, text string) *Document {
	t.Helper()
	doc, found := Parse(name, []byte(text), Words, limits.Limits{})
	if len(found) > 0 {
		t.Fatal(found)
	}
	return doc
}

// brief gives each diagnostic's place, severity, code and pointer.
func brief(found diag.List) string {
	var lines []string
	for _, d := range found {
		code := strings.TrimPrefix(strings.TrimPrefix(string(d.Code), "PRISM_"), "SPEC_")
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d:%d %s %s %s", d.Line, d.Column, d.Severity, code, d.Pointer)))
	}
	return strings.Join(lines, "; ")
}

func TestSpellingsOfOneSpec(t *testing.T) {
	const want = `{"title":{"text":"é😀\n"},"data":{"values":[1]},"mark":{"type":"bar"}}`
	wide := []byte{0xff, 0xfe}
	for _, c := range []byte(`{"title":"\u00e9\ud83d\ude00\n","mark":"bar","data":{"values":[1]}}`) {
		wide = append(wide, c, 0)
	}
	for name, text := range map[string]string{
		"escapes.json":  `{"title": "\u00e9\ud83d\ude00\n", "mark": "bar", "data": {"values": [1]}}`,
		"comments.json": "\ufeff// a chart\n" + `{"title": "é😀\n", /* b */ "mark": "bar", "data": {"values": [1,/* c */],},}`,
		"utf16.json":    string(wide),
		"block.yaml":    "title: |\n  é😀\nmark: bar\ndata:\n  values: [1]\n---\n",
		"flow":          `{title: "é😀\n", mark: bar, data: {values: [1]}}`,
		"merge.yml":     "<<: [{mark: bar}, {mark: line, title: x}]\ntitle: \"é😀\\n\"\ndata: {values: [1]}",
	} {
		if got := bytes.ReplaceAll(Marshal(mustParse(t, name, text).View), []byte(" "), nil); string(got) != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestYAMLScalars(t *testing.T) {
	doc := mustParse(t, "a.yaml", `data: {values: [{y: no, on: 2026-03-31, zip: 007, id: 9007199254740993, n: +1.50, h: 0x10, i: .inf, e: ~, t: True}]}`)
	const want = `[{"y":"no","on":"2026-03-31","zip":"007","id":9007199254740993,"n":1.5,"h":16,"i":null,"e":null,"t":true}]`
	if got := string(doc.View.Data.Values); got != want {
		t.Errorf("got %s", got)
	}
}

func TestInlineDataIsKeptAsText(t *testing.T) {
	text := []byte(`{"data": {"values": [{"a": 1.50}]}, "datasets": {"d": "a,b\n1,2"}}`)
	doc, _ := Parse("a.json", text, Words, limits.Limits{})
	clear(text)
	if values, set := string(doc.View.Data.Values), string(doc.View.Datasets.Get("d")); values != `[{"a": 1.50}]` || set != `"a,b\n1,2"` {
		t.Errorf("got %s and %s", values, set)
	}
	if got := string(Marshal(new(doc.Outline()))); got != `{"data":{"values":[]},"datasets":{"d":""}}` {
		t.Errorf("the outline is %s", got)
	}
}

func TestSyntaxErrors(t *testing.T) {
	for _, c := range []struct{ name, text, want, says string }{
		{"a.json", "{\"mark\": \"bar\"\n \"width\": 1}", "2:2 error SYNTAX", "comma"},
		{"a.json", `{"title": "é", 'mark': 1}`, "1:16 error SYNTAX", "double quotes"},
		{"a.json", `{"data": {"values": [{"a": NaN}]}}`, "1:28 error SYNTAX", "write null"},
		{"a.json", `{"width": 01}`, "1:11 error SYNTAX", "not a JSON number"},
		{"a.json", `{"title": "a\qb"}`, "1:13 error SYNTAX", "backslash"},
		{"a.json", `{"title": "a`, "1:11 error SYNTAX", "never closed"},
		{"a.json", `{"layer": [`, "1:12 error SYNTAX", "text ends"},
		{"a.json", `{} /* `, "1:4 error SYNTAX", "comment"},
		{"a.json", `{}}`, "1:3 error SYNTAX", "more text"},
		{"", ``, "1:1 error SYNTAX", "text ends"},
		{"a.json", `[]`, "1:1 error WRONG_TYPE", "must be an object"},
		{"a.json", `{"width": 1, "width": 2}`, "1:14 warning REPEATED_KEY", "twice"},
		{"a.yaml", "width: 1\nwidth: 2", "2:1 warning REPEATED_KEY", "twice"},
		{"a.yaml", "mark: bar\n  x: 1", "2:3 error SYNTAX", "not YAML"},
		{"a.json", "```json\n{}\n```", "1:1 error SYNTAX", "Markdown"},
		{"a.yaml", "```yaml\nmark: bar\n```", "1:1 error SYNTAX", "Markdown"},
		{"a.json", "{\u00a0}", "1:2 error SYNTAX", "no-break"},
		{"a.yaml", "title:\u00a0x\nmark: bar", "2:1 error SYNTAX", "no-break"},
		{"a.yaml", "mark:\n\ttype: bar", "2:1 error SYNTAX", "not tabs"},
		{"a.yaml", "mark: bar\n---\nmark: line", "2:1 error SYNTAX", "second"},
		{"a.yaml", "layer: &a [*a]", "1:12 error SYNTAX", "own anchor"},
	} {
		if _, found := Parse(c.name, []byte(c.text), Words, limits.Limits{}); brief(found) != c.want || !strings.Contains(found.Error(), c.says) {
			t.Errorf("%s: got %v\nwant %s, saying %q", c.text, found, c.want, c.says)
		}
	}
}

func TestLimits(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	deep := strings.Repeat("[", 300) + strings.Repeat("]", 300)
	for name, c := range map[string]struct {
		text string
		lim  limits.Limits
	}{
		"size.json":       {bars, limits.Limits{Spec: 100}},
		"depth.json":      {`{"layer": ` + deep + `}`, limits.Limits{}},
		"row-depth.json":  {`{"data": {"values": ` + deep + `}}`, limits.Limits{}},
		"nodes.json":      {`{"layer": [` + strings.Repeat("0,", 9000) + `]}`, limits.Limits{Memory: 1 << 20}},
		"depth.yaml":      {`layer: ` + deep, limits.Limits{}},
		"alias-depth.yml": {"a: &a [[1]]\nb: [[*a]]", limits.Limits{Depth: 4}},
		"aliases.yaml":    {laughs, limits.Limits{}},
	} {
		if doc, found := Parse(name, []byte(c.text), Words, c.lim); doc != nil || len(found) != 1 || found[0].Code != diag.LimitExceeded {
			t.Errorf("%s: got %v", name, found)
		}
	}
}

func TestLocate(t *testing.T) {
	json, yaml := mustParse(t, "a.json", bars), mustParse(t, "a.yaml", "mark: bar\nencoding:\n  x:\n    field: a\n")
	config, _ := ParseConfig("c.json", []byte(`{"config": {"font": "A"}}`), Words, limits.Limits{})
	for _, c := range []struct {
		doc  *Document
		at   diag.Pointer
		want string
	}{
		{json, "/encoding/y/field", "a.json:6:20"},
		{json, "/encoding/y/scale/type", "a.json:6:10"},
		{json, "/data/values/1/b", "a.json:2:60"},
		{json, "", "a.json:1:1"},
		{json, config.Config.Font.At, ":0:0"},
		{yaml, "/encoding/x/field", "a.yaml:4:12"},
		{yaml, "/encoding/x/type", "a.yaml:3:3"},
		{config, config.Config.Font.At, "c.json:1:21"},
		{config, "/mark", ":0:0"},
	} {
		d := c.doc.Locate(diag.List{{Pointer: c.at}})[0]
		if got := fmt.Sprintf("%s:%d:%d", d.File, d.Line, d.Column); got != c.want {
			t.Errorf("%q: got %s, want %s", c.at, got, c.want)
		}
	}
}

func TestBind(t *testing.T) {
	eval := func(expr string, _ diag.Pointer) (lang.Value, bool) {
		v, ok := map[string]lang.Value{"n": lang.Number(3), "s": lang.String("red"), "[1, (n)]": lang.Array(lang.Number(1), lang.Number(3))}[expr]
		return v, ok
	}
	doc := mustParse(t, "a.json", `{"mark": {"type": "text", "size": {"expr": "n"}, "color": {"signal": "s"}, "text": {"expr": "n"},
		"strokeDash": [1, {"expr": "n"}], "dx": {"expr": "datum.x"}}}`)
	bound, found := doc.Bind(eval)
	const want = `{"type":"text","color":"red","strokeDash":[1,3],"size":3,"text":"3","dx":{"expr":"datum.x"}}`
	if got := string(Marshal(bound.View.Mark)); got != want || len(found) > 0 {
		t.Errorf("got %s, %v", got, found)
	}
	if !doc.View.Mark.Size.IsExpr() || bound.View.Mark.Size.At != "/mark/size" {
		t.Error("binding changed the original, or lost a position")
	}
	_, found = mustParse(t, "a.json", `{"width": 1, "mark": {"type": "bar", "size": {"expr": "s"}}}`).Bind(eval)
	if got := brief(found); got != "1:46 error WRONG_TYPE /mark/size" {
		t.Errorf("got %s", got)
	}
	plain := mustParse(t, "a.json", bars)
	if same, _ := plain.Bind(nil); same != plain {
		t.Error("a document with no expression was copied")
	}
}

func TestEmbedOptions(t *testing.T) {
	doc, found := Parse("a.json", []byte(`{"usermeta": {"mine": 1, "embedOptions": {"theme": "dark", "actions": false, "padding": [],
		"formatLocale": {"decimal": ","}, "timeFormatLocale": "de-DE", "config": {"font": "A"}}}}`), Words, limits.Limits{})
	if len(found) != 1 || found.HasErrors() {
		t.Fatal(found)
	}
	if got := string(Marshal(doc.Embed)); doc.Theme.V != "dark" || got != `{"font":"A","locale":{"number":{"decimal":","},"time":"de-DE"}}` {
		t.Errorf("got %q and %s", doc.Theme.V, got)
	}
}

func BenchmarkParse(b *testing.B) {
	rows := `{"mark": "point", "data": {"values": [` + strings.Repeat(`{"name": "Aberdeen", "x": 12.25, "y": -3400},`, 100_000) + `{}]}}`
	for _, c := range []struct{ name, text string }{{"small.json", bars}, {"small.yaml", bars}, {"rows.json", rows}} {
		b.Run(c.name, func(b *testing.B) {
			text := []byte(c.text)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				_, _ = Parse(c.name, text, Words, limits.Limits{})
			}
		})
	}
}
