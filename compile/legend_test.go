package compile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/internal/view"
)

// listLegends gives the properties, the title and the symbol or the length of each legend.
func listLegends(legends []*view.Legend) string {
	return strings.Join(mapped(legends, func(l *view.Legend) string {
		text := fmt.Sprint(l.Explains)
		if l.Title != nil {
			text += " " + strings.Join(l.Title.Lines, "/")
		}
		if l.Gradient != nil {
			return text + fmt.Sprint(" gradient ", l.Gradient.Length(fixedPanel{}))
		}
		return text + " " + l.Symbols.Shape.Value
	}), "; ")
}

func TestLegendsMerge(t *testing.T) {
	const a, b = "{field: a, N}", "{field: b, N}"
	layers := func(first, second string) string { return "layer: [{" + first + "}, {" + second + "}]" }
	for text, want := range map[string]string{
		"mark: point, encoding: {color: " + a + ", shape: " + a + "}":         "[shape stroke] a circle",
		"mark: point, encoding: {color: " + a + ", shape: " + b + "}":         "[stroke] a circle; [shape] b circle",
		"mark: point, encoding: {color: " + a + ", size: {field: a, Q}}":      "[stroke] a circle; [size] a circle",
		"mark: circle, encoding: {color: {field: a, Q}, size: {field: a, Q}}": "[size fill] a circle",
		"mark: trail, encoding: {color: " + a + ", size: {field: b, Q}}":      "[stroke] a stroke; [strokeWidth] b stroke",

		"mark: point, encoding: {color: " + a + ", shape: {field: a, N, legend: null}}": "",

		layers("mark: line, encoding: {color: "+a+"}", "mark: point, encoding: {color: "+a+"}"): "[stroke] a circle",
		layers("mark: line, encoding: {color: "+a+"}", "mark: bar, encoding: {color: "+b+"}"):   "[fill stroke] a, b stroke",
		layers("mark: bar, encoding: {color: "+a+"}", "mark: point, encoding: {shape: "+a+"}"):  "[shape fill] a circle",

		layers("mark: bar, encoding: {color: {field: a, legend: {orient: top}}}", "mark: line, encoding: {color: {field: a, legend: {orient: left}}}"): "[fill] a square; [stroke] a stroke",

		"hconcat: [{mark: bar, encoding: {color: " + a + "}}, {mark: bar, encoding: {color: " + b + "}}]": "[fill] a, b square",
	} {
		if v, _ := guided(t, text); listLegends(v.Legends) != want {
			t.Errorf("%s: got %s, want %s", text, listLegends(v.Legends), want)
		}
	}
}

func TestLegendKindAndLength(t *testing.T) {
	for color, want := range map[string]string{
		"Q":                                 "f gradient 90",
		"Q, legend: {orient: top}":          "f gradient 150",
		"Q, legend: {orient: top-left}":     "f gradient 100",
		"Q, legend: {gradientLength: 40}":   "f gradient 40",
		"Q, legend: {type: symbol}":         "f square",
		"Q, bin: true":                      "f (binned) gradient 200",
		"T, timeUnit: month":                "f (month) square",
		"N, legend: {title: [two, lines]}":  "two/lines square",
		"N, legend: {symbolType: triangle}": "f triangle",
	} {
		v, _ := guided(t, "width: 150, height: 90, mark: rect, encoding: {color: {field: f, "+color+"}}")
		if got := listLegends(v.Legends); got != "[fill] "+want {
			t.Errorf("%s: got %s, want %s", color, got, want)
		}
	}
}

func TestIndependentLegendsStayInThePanels(t *testing.T) {
	v, _ := guided(t, "mark: point, encoding: {row: {field: r}, color: {field: a}, shape: {field: a}}, resolve: {legend: {color: independent}}")
	if outer, inner := listLegends(v.Legends), listLegends(v.Facet.Child.Legends); outer != "[shape] a circle" || inner != "[stroke] a circle" {
		t.Errorf("the facet has %s, and each panel %s", outer, inner)
	}
}

func TestSymbolsLookLikeTheMark(t *testing.T) {
	for text, want := range map[string]string{ // fill, stroke, opacity
		"mark: point, encoding: {":                                                                "transparent #4c78a8 0.7",
		"mark: circle, encoding: {":                                                               "#4c78a8 transparent 0.7",
		"mark: circle, encoding: {color: {field: c, N}, ":                                         "black transparent 0.7",
		"mark: point, encoding: {color: {field: c, N}, ":                                          "transparent #888 0.7",
		"mark: {type: circle, color: red, stroke: blue, opacity: 0.3}, encoding: {":               "red blue 0.3",
		"mark: {type: circle, fill: red}, encoding: {color: {value: blue}, ":                      "red transparent 0.7",
		"mark: circle, encoding: {color: {condition: {test: 'true', value: red}, value: blue}, ":  "blue transparent 0.7",
		"mark: circle, encoding: {opacity: {condition: {test: 'true', value: 0.9}, value: 0.2}, ": "#4c78a8 transparent 0.9",
	} {
		v, _ := guided(t, text+"size: {field: s, Q}}")
		s := v.Legends[len(v.Legends)-1].Symbols
		if got := fmt.Sprint(s.Fill.Value.Color, " ", s.Stroke.Value.Color, " ", s.Opacity.Value); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestSelectionDimsItsLegend(t *testing.T) {
	for value, want := range map[string]int{"": 0, ", value: [{a: x}]": 1} {
		v, _ := guided(t, "params: [{name: p, select: {type: point, fields: [a]}, bind: legend"+value+"}], mark: bar, encoding: {color: {field: a}}")
		if l := v.Legends[0]; len(l.Labels.Fade.Cases) != want || len(l.Symbols.Opacity.Cases) != want {
			t.Errorf("%q: labels have the cases %v, and symbols %v", value, l.Labels.Fade.Cases, l.Symbols.Opacity.Cases)
		}
	}
}
