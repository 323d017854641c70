package schema

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
)

func TestValidate(t *testing.T) {
	for text, want := range map[string]string{
		`{data: {table: t}, mark: {type: bar, size: {expr: s}}, encoding: {x: {field: a, timeUnit: isoweek, axis: {labelWrap: true}}}}`: "",
		`{transform: [{join: left, from: {data: {values: [{colour: .nan}]}}, on: {a: b}}], config: {timezone: UTC, font: null}}`:        "",
		`{mark: {type: bar, colour: red}}`: `a.yaml:1:20: error[PRISM_SPEC_UNKNOWN_PROPERTY] /mark/colour: unknown property "colour"` + "\n" + `    did you mean "color"?`,
		`{"it's a/b": 1, 'x"': 2}`:         `a.yaml:1:2: error[PRISM_SPEC_UNKNOWN_PROPERTY] /it's a~1b:`,
		`{mark: {type: bar, size: "3"}}`:   `a.yaml:1:26: error[PRISM_SPEC_WRONG_TYPE] /mark/size:`,
		`{resolve: {axis: {z: shared}}}`:   `a.yaml:1:19: error[PRISM_SPEC_UNKNOWN_PROPERTY] /resolve/axis/z:`,
		`{description: null}`:              `a.yaml:1:15: error[PRISM_SPEC_SCHEMA] /description: expected string, but got null`,
		`{background: {expr: a, b: 1}}`:    `a.yaml:1:24: error[PRISM_SPEC_UNKNOWN_PROPERTY] /background/b:`,
	} {
		doc, warnings := spec.Parse("a.yaml", []byte(text), compile.Vocabulary(), limits.Limits{})
		if doc == nil {
			t.Fatal(warnings)
		}
		found := Validate("a.yaml", []byte(text), limits.Limits{})
		if got := found.Error(); !strings.HasPrefix(got, want) || (want == "") != (got == "") || len(found) > max(1, len(warnings)) || len(found.Warnings()) > 0 {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	var schema struct{ Definitions map[string]json.RawMessage }
	if err := json.Unmarshal(JSON(), &schema); err != nil || !strings.Contains(string(schema.Definitions["Axis"]), `"labelWrap"`) {
		t.Errorf("got %d definitions, %v", len(schema.Definitions), err)
	}
}
