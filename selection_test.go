package prism_test

import (
	"strings"
	"testing"

	"github.com/prism/prism"
)

// TestParametersInPictures covers the uses of parameters that need a view's channels, scales or size.
func TestParametersInPictures(t *testing.T) {
	const (
		data   = "data: {values: [{a: 1, g: q}, {a: 5, g: p}, {a: 9, g: q}]}\n"
		x      = "x: {field: a, type: quantitative}"
		red    = "color: {condition: {param: s, value: red}, value: gray}"
		brush  = "params: [{name: s, select: interval, value: {x: [4, 10]}}]"
		source = "{mark: tick, " + brush + ", encoding: {" + x + "}}"
	)
	for name, c := range map[string]struct {
		spec, text string
		count      int
	}{
		"an interval selects its rows": {"mark: point\n" + brush + "\nencoding: {" + x + ", " + red + "}", `stroke="red"`, 2},
		"an interval draws its brush":  {"mark: point\n" + brush + "\nencoding: {" + x + "}", `fill="#333"`, 1},
		"a point selects by channel": {
			"mark: point\nparams: [{name: s, select: point, value: [{x: 5}]}]\nencoding: {" + x + ", " + red + "}", `stroke="red"`, 1},
		"a point selects by place": {
			"mark: point\nparams: [{name: s, select: point, value: [1, 3]}]\nencoding: {" + x + ", " + red + "}", `stroke="red"`, 2},
		"a domain follows an interval": {
			"vconcat: [" + source + ", {mark: point, encoding: {x: {field: a, type: quantitative, scale: {domain: {param: s}}}}}]", "values from 4 to 10", 1},
		"bound scales start at the value": {
			"mark: point\nparams: [{name: s, select: interval, bind: scales, value: {x: [4, 7]}}]\nencoding: {" + x + "}", "values from 4.0 to 7.0", 1},
		"a lookup reads a later view's selection": {
			"vconcat: [{mark: text, transform: [{lookup: g, from: {param: s, key: g}}, {calculate: \"'a' + datum.s.a\", as: t}], encoding: {text: {field: t}}}, " + source + "]", ">a9<", 2},
		"an extent is a parameter": {
			"mark: point\ntransform: [{extent: a, param: e}]\ntitle: {text: {expr: \"join(e, ' to ')\"}}", ">1 to 9<", 1},
		"a variable reads the size": {
			"mark: point\nwidth: 50\nparams: [{name: w, expr: width * 2}]\ntitle: {text: {expr: \"'w' + w\"}}", ">w100<", 1},
		"a variable sets the size": {
			"mark: point\nparams: [{name: width, value: 80}]\npadding: 0\nautosize: none", `viewBox="0 0 80 `, 1},
		"a domain may be its own": {
			"mark: point\nencoding: {color: {field: g, scale: {domain: {expr: \"domain('color')\"}}}}", "2 values: q, p", 1},
	} {
		var svg strings.Builder
		if _, err := prism.Render(t.Context(), &svg, []byte(data+c.spec)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := strings.Count(svg.String(), c.text); got != c.count {
			t.Errorf("%s: %s appears %d times, want %d", name, c.text, got, c.count)
		}
	}
}
