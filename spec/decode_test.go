package spec

import (
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
)

// shorthands pairs specs, in YAML's flow style, with what they decode to.
var shorthands = []struct{ text, want string }{
	{`{title: [a, 2026], width: {step: 9}, height: container, padding: 2, autosize: fit}`,
		`{"title":{"text":["a","2026"]},"width":{"step":9},"height":"container","autosize":{"type":"fit"},"padding":2}`},
	{`{mark: {type: line, point: transparent, style: s, fontWeight: 700, x: width, fill: null, stroke: "", tooltip: {content: data}}}`,
		`{"mark":{"type":"line","style":["s"],"fill":null,"stroke":"","x":"width","point":"transparent","fontWeight":"700","tooltip":{"content":"data"}}}`},
	{`{mark: {type: area, line: true, point: false, color: {gradient: linear, stops: [{offset: 0, color: red}]}}}`,
		`{"mark":{"type":"area","color":{"gradient":"linear","stops":[{"offset":0,"color":"red"}]},"point":null,"line":{}}}`},
	{`{encoding: {y: {field: 2020, type: Q, sort: -x, bin: binned, axis: false, stack: false}, x: {timeUnit: binnedutcyearmonth, sort: null}}}`,
		`{"encoding":{"y":{"field":"2020","type":"quantitative","bin":{"binned":true},"axis":null,"sort":{"encoding":"x","order":"descending"},"stack":false},` +
			`"x":{"timeUnit":{"unit":"yearmonth","utc":true,"binned":true},"sort":null}}}`},
	{`{encoding: {color: {condition: {param: p, empty: false, field: {repeat: row}}, value: null}, tooltip: [{field: "", filter: {gt: 0}}], size: null}}`,
		`{"encoding":{"color":{"value":null,"condition":[{"test":{"param":"p","empty":false},"field":{"repeat":"row"}}]},` +
			`"tooltip":[{"field":"","filter":{"gt":0}}],"size":null}}`},
	{`{encoding: {x: {aggregate: {argmax: b}, axis: {gridDash: {condition: {test: t, value: [1]}, value: null}}, scale: {domain: [0, {expr: e}], scheme: reds, nice: day}}}}`,
		`{"encoding":{"x":{"aggregate":{"argmax":"b"},"scale":{"domain":[0,{"expr":"e"}],"scheme":{"name":"reds"},"nice":"day"},` +
			`"axis":{"gridDash":{"condition":[{"test":"t","value":[1]}],"value":null}}}}}`},
	{`{transform: [{density: a, extent: [0, 1]}, {extent: a, param: e}, {bin: true, field: a, as: b}, {filter: {not: {field: a, in: [1]}}}]}`,
		`{"transform":[{"density":"a","extent":[0,1]},{"extent":"a","param":"e"},{"bin":{},"field":"a","as":["b"]},{"filter":{"not":{"field":"a","oneOf":[1]}}}]}`},
	{`{data: {url: u, snapshot: 9007199254740993}, transform: [{join: left, from: {data: {table: t}}, on: {a: b}, as: {c: d}}]}`,
		`{"data":{"url":"u","snapshot":"9007199254740993"},"transform":[{"join":"left","from":{"data":{"table":"t"}},"on":{"a":"b"},"as":{"c":"d"}}]}`},
	{`{selection: {s: {type: multi, empty: none, init: {a: 1}}}, encoding: {size: {condition: {selection: {not: s}, value: 1}}}}`,
		`{"params":[{"name":"s","value":{"a":1},"select":{"type":"point"}}],"encoding":{"size":{"condition":[{"test":{"not":{"param":"s","empty":false}},"value":1}]}}}`},
	{`{facet: {field: a}, spacing: {row: 1}, align: each, spec: {repeat: [a], spec: {mark: bar}}}`,
		`{"facet":{"field":"a"},"spec":{"repeat":["a"],"spec":{"mark":{"type":"bar"}}},"align":"each","spacing":{"row":1}}`},
}

func TestShorthand(t *testing.T) {
	for _, c := range shorthands {
		got := string(Marshal(mustParse(t, "a.yaml", c.text).View))
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		} else if again := string(Marshal(mustParse(t, "a.json", got).View)); again != got {
			t.Errorf("%s\ndecodes again as %s", got, again)
		}
	}
}

var faults = []struct{ text, want, says string }{
	{`{mark: bar, encodng: {}}`, "1:13 warning UNKNOWN_PROPERTY /encodng", `did you mean "encoding"?`},
	{`{encoding: {colour: {}}}`, "1:13 warning UNKNOWN_PROPERTY /encoding/colour", `did you mean "color"?`},
	{`{resolve: {scale: {colr: shared}}}`, "1:20 warning UNKNOWN_PROPERTY /resolve/scale/colr", `"color"`},
	{`{config: {style: {s: {gird: true}}}}`, "1:23 warning UNKNOWN_PROPERTY /config/style/s/gird", `"grid"`},
	{`{mark: barr}`, "1:8 error BAD_VALUE /mark", `did you mean "bar"?`},
	{`{mark: {}}`, "1:8 error MISSING_PROPERTY /mark", `"type"`},
	{`{mark: {type: text, align: middle}}`, "1:28 warning BAD_VALUE /mark/align", "left, center, right"},
	{`{mark: {type: bar, size: big}}`, "1:26 error WRONG_TYPE /mark/size", `must be a number, not the text "big"`},
	{`{width: "300"}`, "1:9 warning WRONG_TYPE /width", "converted"},
	{`{encoding: {x: a}}`, "1:16 error WRONG_TYPE /encoding/x", `{"field": "a"}`},
	{`{encoding: {x: {timeUnit: yearmnth}}}`, "1:27 error BAD_VALUE /encoding/x/timeUnit", `"yearmonth"`},
	{`{encoding: {x: {datum: {month: Smarch}}}}`, "1:32 error BAD_VALUE /encoding/x/datum/month", `"march"`},
	{`{encoding: {color: {axis: {}}}}`, "1:21 warning MISPLACED_PROPERTY /encoding/color/axis", "x, y"},
	{`{encoding: {color: {condition: {value: 1}}}}`, "1:32 error MISSING_PROPERTY /encoding/color/condition", "test, param"},
	{`{encoding: {color: {condition: {param: ""}}}}`, "1:32 error MISSING_PROPERTY /encoding/color/condition", "test, param"},
	{`{transform: {filter: a}}`, "1:13 error WRONG_TYPE /transform", "square brackets"},
	{`{transform: [{filtre: a}]}`, "1:15 error UNKNOWN_PROPERTY /transform/0/filtre", `"filter"`},
	{`{transform: [{calculate: a}]}`, "1:14 error MISSING_PROPERTY /transform/0", `"as"`},
	{`{transform: [{fold: [{repeat: row}]}]}`, "1:22 error WRONG_TYPE /transform/0/fold/0", "must be text"},
	{`{transform: [{filter: {field: a, range: [1]}}]}`, "1:41 error BAD_VALUE /transform/0/filter/range", "2 items"},
	{`{transform: [{filter: {equal: 1}}]}`, "1:23 error MISSING_PROPERTY /transform/0/filter", `"field"`},
	{`{layer: [null, {}]}`, "1:10 error WRONG_TYPE /layer/0; 1:16 error MISSING_PROPERTY /layer/1", "what to draw"},
	{`{facet: {field: a}}`, "1:1 error MISSING_PROPERTY", `"spec"`},
	{`{hconcat: [{mark: bar, config: {}}], width: 1}`, "1:24 warning MISPLACED_PROPERTY /hconcat/0/config; 1:38 warning MISPLACED_PROPERTY /width", "top level"},
	{`{data: {format: {type: csv}}}`, "1:8 error MISSING_PROPERTY /data", "url, values"},
	{`{data: [], marks: []}`, "1:1 error PLAIN_VEGA", "Vega spec"},
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		doc, found := Parse("a.yaml", []byte(c.text), Words, limits.Limits{})
		if brief(found) != c.want || !strings.Contains(found.Error(), c.says) || (doc == nil) != found.HasErrors() {
			t.Errorf("%s\n got %v\nwant %s, saying %s", c.text, found, c.want, c.says)
		}
	}
}

func TestAnErrorSurvivesManyWarnings(t *testing.T) {
	text := `{"layer": [` + strings.Repeat(`{"mark": "bar", "x": 1},`, 2*maxDiagnostics) + `{"mark": 1}]}`
	if doc, found := Parse("a.json", []byte(text), Words, limits.Limits{}); doc != nil || len(found) != maxDiagnostics+1 {
		t.Errorf("got %d diagnostics", len(found))
	}
}

func TestStyleServesMarksAndAxes(t *testing.T) {
	config := mustParse(t, "a.yaml", `{config: {style: {s: {fill: red, grid: true, orient: top}}}}`).Config
	if mark, axis := string(Marshal(config.MarkStyle("s"))), string(Marshal(config.AxisStyle("s"))); mark != `{"fill":"red"}` || axis != `{"orient":"top","grid":true}` {
		t.Errorf("got %s and %s", mark, axis)
	}
}

func TestValueAsDate(t *testing.T) {
	date, ok := Decode[lang.DateTime](lang.Object(lang.Dict[lang.Value]{{Key: "month", Value: lang.String("Mar")}, {Key: "day", Value: lang.String("sunday")}}))
	if !ok || date.Month.V.Number != 3 || date.Day.V.Number != 7 {
		t.Errorf("got %s, %v", Marshal(&date), ok)
	}
	if _, ok := Decode[lang.DateTime](lang.Object(lang.Dict[lang.Value]{{Key: "city", Value: lang.String("Oslo")}})); ok {
		t.Error("any object is taken for a date")
	}
}

// FuzzParse checks that no text panics, that every diagnostic can be acted on, and that what is read can be written.
func FuzzParse(f *testing.F) {
	f.Add(bars)
	f.Add("a: &a {b: 1}\n<<: *a\n")
	for _, c := range shorthands {
		f.Add(c.want)
	}
	for _, c := range faults {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, found := Parse("", []byte(text), Words, limits.Tight())
		for _, d := range found {
			if d.Line == 0 && d.Code != diag.LimitExceeded || d.Hint == "" {
				t.Errorf("no position or no hint: %v", d)
			}
		}
		if doc == nil {
			return
		}
		_, _ = doc.Bind(func(string, diag.Pointer) (lang.Value, bool) { return lang.Array(lang.Number(1), lang.Value{}), true })
		if root, problems := parseJSON(Marshal(doc.View), limits.Default()); root == nil {
			t.Errorf("%s is not JSON: %v", Marshal(doc.View), problems)
		}
	})
}
