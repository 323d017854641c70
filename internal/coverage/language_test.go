package coverage

import (
	"strings"
	"testing"

	"github.com/prism/prism"
)

// TestSeldomUsedProperties needs no schema. Each case gives the texts that its chart draws, from the bottom up.
func TestSeldomUsedProperties(t *testing.T) {
	const (
		data   = "data: {values: [{w: b, t: 2}, {w: a, t: 1}, {w: c, t: 3}, {w: d, t: 1}]}\nmark: text\n"
		timer  = "params: [{name: s, select: {type: point, fields: [t], on: timer}}]\n"
		frames = timer + "transform: [{filter: {param: s}}]\n"
	)
	for name, c := range map[string]struct {
		spec, want string
		warnings   int
	}{
		"an animation shows its first frame": {frames + "encoding: {text: {field: w}, time: {field: t}}", "ad", 0},
		"frames follow their sort":           {frames + "encoding: {text: {field: w}, time: {field: t, sort: descending}}", "c", 0},
		"frames follow the data":             {frames + "encoding: {text: {field: w}, time: {field: t, sort: null}}", "b", 0},
		"frames follow their domain":         {frames + "encoding: {text: {field: w}, time: {field: t, scale: {domain: [3, 1]}}}", "c", 0},
		"a timer is never empty":             {timer + "transform: [{filter: {param: s, empty: false}}]\nencoding: {text: {field: w}, time: {field: t}}", "ad", 0},
		"an animation needs its filter":      {timer + "encoding: {text: {field: w}, time: {field: t}}", "bacd", 1},
		"a conditional order raises items":   {"encoding: {text: {field: w}, order: {condition: {test: datum.t == 1, value: 1}, value: 0}}", "bcad", 0},
		"config declares parameters":         {"config: {params: [{name: v, value: x}]}\nencoding: {text: {value: {expr: v}}}", "xxxx", 0},
	} {
		var svg, got strings.Builder
		warnings, err := prism.Render(t.Context(), &svg, []byte(data+c.spec))
		texts := strings.Split(svg.String(), "</text>")
		for _, text := range texts[:len(texts)-1] {
			got.WriteString(text[strings.LastIndex(text, ">")+1:])
		}
		if err != nil || len(warnings) != c.warnings || got.String() != c.want {
			t.Errorf("%s: drew %q, want %q; %v %v", name, got.String(), c.want, warnings, err)
		}
	}
}
