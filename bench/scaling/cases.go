package main

import (
	"fmt"
	"strings"
)

// growth is a chart that is drawn at three sizes, each ten times the last.
type growth struct {
	of, name string
	first    int
	format   string
	// chart returns the spec, and the CSV text that it reads as data.csv.
	chart func(n int) (spec, csv string)
}

// each joins a format filled in with 0 to n-1.
func each(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// long returns rows of an id, a key that takes that many values, one of five groups, and two numbers.
func long(rows, keys int) string {
	b := []byte("id,key,group,x,y\n")
	for i := range rows {
		b = fmt.Appendf(b, "%d,key %d,g%d,%d,%d\n", i, i*7919%keys, i/keys%5, i*31%1009+1, i*17%997+1)
	}
	return string(b)
}

// wide returns 20 rows of that many columns.
func wide(columns int) string {
	text := "id" + each(columns, ",c%d") + "\n"
	for row := range 20 {
		text += fmt.Sprint(row) + each(columns, ",%d.5") + "\n"
	}
	return text
}

const (
	x, y    = "x: {field: x, type: quantitative}", "y: {field: y, type: quantitative}"
	scatter = "mark: point, encoding: {" + x + ", " + y + "}"
	sumY    = "y: {field: y, aggregate: sum}"
)

func byRows(spec string) func(int) (string, string) {
	return func(n int) (string, string) { return spec, long(n, 20) }
}

func byKeys(spec string) func(int) (string, string) {
	return func(n int) (string, string) { return spec, long(2*n, n) }
}

func byViews(list, view string) func(int) (string, string) {
	return func(n int) (string, string) { return list + ": [" + each(n, view+", ") + "]", long(10, 5) }
}

func byColumns(spec func(n int) string) func(int) (string, string) {
	return func(n int) (string, string) { return spec(n), wide(n) }
}

func growths() []growth {
	const values = "mark: tick, encoding: {x: {field: value, type: quantitative}}"
	return []growth{
		{"rows", "scatter", 10_000, "svg", byRows(scatter)},
		{"rows", "scatter", 10_000, "png", byRows(scatter)},
		{"rows", "line", 10_000, "pdf", byRows("mark: line, encoding: {x: {field: id, type: quantitative}, " + y + "}")},
		{"rows", "medians", 10_000, "svg", byRows("mark: bar, encoding: {x: {field: key}, y: {field: y, aggregate: median}}")},
		{"rows", "window", 10_000, "svg", byRows("transform: [{window: [{op: mean, field: y, as: y}], frame: [-50, 0], sort: [{field: x}]}], mark: bar, encoding: {" + sumY + "}")},
		{"rows", "join", 10_000, "svg", byRows("transform: [{join: inner, on: {id: id}, from: {data: {url: data.csv}, fields: [y]}, as: [z]}], mark: bar, encoding: {y: {field: z, aggregate: sum}}")},
		{"categories", "axis", 1000, "svg", byKeys("mark: bar, encoding: {x: {field: key, sort: -y}, " + sumY + "}")},
		{"categories", "crowded axis", 1000, "png", byKeys("width: 800, mark: bar, encoding: {x: {field: key, axis: {labelOverlap: true}}, " + sumY + "}")},
		{"categories", "stack and legend", 1000, "svg", byKeys("mark: bar, encoding: {x: {field: group}, color: {field: key, legend: {symbolLimit: 0}}, " + sumY + "}")},
		{"categories", "lines", 1000, "svg", byKeys("mark: line, encoding: {detail: {field: key}, " + x + ", " + y + "}")},
		{"categories", "sort list", 1000, "svg", func(n int) (string, string) {
			return byKeys("mark: tick, encoding: {x: {field: key, sort: [" + each(n, "key %d, ") + "]}}")(n)
		}},
		{"panels", "shared scales", 100, "svg", byKeys("facet: {field: key}, columns: 30, spec: {" + scatter + "}")},
		{"panels", "own scales", 100, "svg", byKeys("facet: {row: {field: key}}, resolve: {scale: {x: independent, y: independent}}, spec: {mark: bar, encoding: {x: {field: group}, " + sumY + "}}")},
		{"panels", "concatenated", 100, "svg", byViews("vconcat", "{title: t%d, "+scatter+"}")},
		{"layers", "of the same rows", 100, "svg", byViews("layer", "{mark: {type: point, size: %d}, encoding: {"+x+", "+y+"}}")},
		{"layers", "each filtered", 100, "svg", byViews("layer", "{transform: [{filter: datum.x != %d}], "+scatter+"}")},
		{"layers", "each with its data", 100, "svg", byViews("layer", "{data: {values: [{x: %d, y: 1}]}, "+scatter+"}")},
		{"columns", "two drawn", 100, "svg", byColumns(func(int) string { return "mark: point, encoding: {x: {field: c0}, y: {field: c1}}" })},
		{"columns", "folded", 100, "svg", byColumns(func(n int) string { return "transform: [{fold: [" + each(n, "c%d, ") + "]}], " + values })},
		{"columns", "aggregated", 100, "svg", byColumns(func(n int) string {
			return "transform: [{aggregate: [" + each(n, "{op: sum, field: c%[1]d, as: s%[1]d}, ") + "]}], mark: {type: point, tooltip: {content: data}}"
		})},
		{"columns", "in a tooltip", 100, "svg", byColumns(func(n int) string {
			return "mark: point, encoding: {tooltip: [" + each(n, "{field: c%d, type: quantitative}, ") + "]}"
		})},
		{"columns", "repeated as layers", 100, "svg", byColumns(func(n int) string {
			return "repeat: {layer: [" + each(n, "c%d, ") + "]}, spec: {mark: line, encoding: {x: {field: id, type: quantitative}, y: {field: {repeat: layer}, type: quantitative}, color: {datum: {repeat: layer}}}}"
		})},
		{"columns", "pivoted", 100, "svg", byKeys("transform: [{pivot: key, value: y, groupby: [group]}], mark: {type: point, tooltip: {content: data}}")},
	}
}
