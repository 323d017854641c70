package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/prism/prism/limits"
)

// excess is a chart that asks for far too much.
type excess struct {
	name  string
	limit limits.Name
	spec  string
	// heavy marks one that is refused only once it has filled the memory that it is allowed.
	heavy bool
}

const byA = "mark: point\nencoding: {x: {field: a, type: quantitative}}\n"

func sequence(rows string) string { return "data: {sequence: {start: 0, stop: " + rows + ", as: a}}\n" }

func encoded(rows, channels string) string {
	return sequence(rows) + "mark: point\nencoding: {" + channels + "}\n"
}

func transformed(rows, transforms string) string {
	return sequence(rows) + "transform: [" + transforms + "]\n" + byA
}

func calculated(formula string) string {
	return transformed("100", `{calculate: "`+formula+`", as: a}`)
}

func crossed(rows string) string {
	const key = "{calculate: '1', as: k}"
	return transformed(rows, key+", {join: inner, on: {k: k}, from: {data: {sequence: {start: 0, stop: "+rows+", as: b}}, transform: ["+key+"]}}")
}

// each joins a format filled in with 1 to n, and the number before.
func each(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i+1, i)
	}
	return b.String()
}

func nested(open, middle, shut string) string {
	const depth = 100_000
	return strings.Repeat(open, depth) + middle + strings.Repeat(shut, depth)
}

// excesses lists the charts. Those whose names end in PNG are drawn as that.
func excesses() []excess {
	const twin = "{calculate: datum.a, as: b}"
	fields := "[" + each(1000, "f%d_%d, ") + "]"
	return []excess{
		{name: "sequence", limit: limits.Rows, spec: sequence("1e10") + byA},
		{name: "bin step", limit: limits.Domain, spec: encoded("100", "x: {field: a, bin: {step: 1e-9}}")},
		{name: "maxbins", limit: limits.Domain, spec: encoded("100", "color: {field: a, bin: {maxbins: 1e9}}")},
		{name: "tickCount", limit: limits.Domain, spec: encoded("100", "x: {field: a, type: quantitative, axis: {tickCount: 1e9}}")},
		{name: "tick interval", limit: limits.Domain, spec: encoded("1e12, step: 1e11", "x: {field: a, type: temporal, axis: {tickCount: second}}")},
		{name: "legend ticks", limit: limits.Domain, spec: encoded("100", "size: {field: a, type: quantitative, legend: {tickCount: 1e9}}")},
		{name: "colour count", limit: limits.Domain, spec: encoded("9", "color: {field: a, scale: {scheme: {name: viridis, count: 1e10}}}")},
		{name: "large PNG", limit: limits.Pixels, spec: "width: 1e6\nheight: 1e6\n" + sequence("9") + byA},
		{name: "wrapped panels", limit: limits.Domain, spec: encoded("1e6", "facet: {field: a}")},
		{name: "crossed panels", limit: limits.Views, spec: "transform: [" + twin + "]\n" + encoded("1000", "row: {field: a}, column: {field: b}")},
		{name: "repeat", limit: limits.Views, spec: sequence("9") + "repeat: {row: " + fields + ", column: " + fields + "}\nspec: {mark: point}"},
		{name: "ticks of panels", limit: limits.Marks, spec: encoded("2000", "facet: {field: a}, x: {field: a, type: quantitative, axis: {tickCount: 2e4}}")},
		{name: "layers of panels", limit: limits.Memory, heavy: true, spec: sequence("2000") + "facet: {field: a}\nspec: {layer: [" + strings.Repeat("{mark: point}, ", 1000) + "]}"},
		{name: "series", limit: limits.Memory, spec: sequence("3e5") + "mark: line\nencoding: {x: {field: a, type: quantitative}, detail: {field: a}}"},
		{name: "join", limit: limits.Rows, spec: crossed("1e5")},
		{name: "join within the rows", limit: limits.Memory, spec: crossed("6000")},
		{name: "pivot", limit: limits.Memory, spec: transformed("1e5", twin+", {pivot: b, value: a, groupby: [a]}")},
		{name: "pivot of rows", limit: limits.Memory, spec: transformed("7000", twin+", {pivot: b, value: a, groupby: [a], op: argmax}")},
		{name: "density steps", limit: limits.Rows, spec: transformed("100", "{density: a, steps: 1e10, as: [a, b]}")},
		{name: "quantile step", limit: limits.Rows, spec: transformed("100", "{quantile: a, step: 1e-10, as: [a, b]}")},
		{name: "impute keys", limit: limits.Rows, spec: transformed("100", "{impute: b, key: a, keyvals: {start: 0, stop: 1e10}}")},
		{name: "impute groups", limit: limits.Rows, spec: transformed("1e5", twin+", {impute: b, key: a, groupby: [b]}")},
		{name: "flatten", limit: limits.Memory, spec: transformed("1e4", "{calculate: 'sequence(1e5)', as: a}, {flatten: [a]}")},
		{name: "fold", limit: limits.Memory, heavy: true, spec: transformed("1e5", "{fold: ["+strings.Repeat("a, ", 1000)+"], as: [b, a]}")},
		{name: "shared lists", limit: limits.Memory, spec: transformed("1e5", "{window: [{op: values, field: a, as: a}]}")},
		{name: "graticule", limit: limits.Marks, spec: "data: {graticule: {step: [1e-9, 1e-9]}}\nmark: geoshape"},
		{name: "pad", limit: limits.Memory, spec: calculated("pad('a', 1e10)")},
		{name: "array", limit: limits.Memory, spec: calculated("sequence(1e10)")},
		{name: "shared text", limit: limits.Memory, heavy: true, spec: sequence("1e5") + "transform: [{calculate: \"pad('a', 1e6)\", as: b}]\nmark: text\nencoding: {text: {field: b}}"},
		{name: "long line in a PNG", limit: limits.Memory, spec: "autosize: none\n" + sequence("1") + "mark: {type: text, text: {expr: \"pad('a', 2e6, 'a')\"}}"},
		{name: "aliases", limit: limits.Expansion, spec: "a0: &a0 [x]\n" + each(30, "a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d]\n") + byA},
		{name: "merge keys", limit: limits.Expansion, spec: "a0: &a0 {x: 1}\n" + each(30, "a%[1]d: &a%[1]d {<<: [*a%[2]d, *a%[2]d, *a%[2]d]}\n") + byA},
		{name: "deep JSON", limit: limits.Depth, spec: nested(`{"layer": [`, `{"mark": "point"}`, "]}")},
		{name: "deep values", limit: limits.Depth, spec: `{"mark": "point", "data": {"values": ` + nested("[", "", "]") + "}}"},
		{name: "deep YAML", limit: limits.Depth, spec: "layer: " + nested("[{layer: ", "[]", "}]")},
		{name: "deep YAML blocks", limit: limits.Depth, spec: "layer:\n" + nested("- ", "x", "")},
		{name: "deep brackets", limit: limits.Depth, spec: calculated(nested("(", "1", ")"))},
		{name: "long sum", limit: limits.Depth, spec: calculated(nested("", "1", "+datum.a"))},
		{name: "chain of transforms", limit: limits.Depth, spec: transformed("9", strings.Repeat("{sample: 9}, ", 11_000))},
		{name: "chain of parameters", limit: limits.Depth, spec: "params: [{name: p0, value: 1}" + each(11_000, ", {name: p%d, expr: p%d}") + "]\n" + sequence("9") + byA},
		{name: "gzip", limit: limits.Expansion, spec: "data: {url: ones.csv.gz}\n" + byA},
		{name: "workbook", limit: limits.Expansion, spec: "data: {url: blank.xlsx}\n" + byA},
	}
}

func (e excess) format() string {
	if strings.HasSuffix(e.name, "PNG") {
		return "png"
	}
	return "svg"
}

// refusedBy reports whether a message names the limit and how to raise it.
func (e excess) refusedBy(message string) bool {
	return strings.Contains(message, "over the "+string(e.limit)+" limit") && strings.Contains(message, "--limit "+string(e.limit)+"=")
}

// writeFiles writes the small files that unpack to a gigabyte and to 256 MiB.
func writeFiles(folder string) error {
	var member, book bytes.Buffer
	z := gzip.NewWriter(&member)
	_, err := z.Write(bytes.Repeat([]byte("1\n"), 4<<20))
	err = errors.Join(err, z.Close())

	const office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	archive := zip.NewWriter(&book)
	var part io.Writer
	for _, file := range [][2]string{
		{"_rels/.rels", `<Relationships><Relationship Id="r" Type="` + office + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns:r="` + office + `"><sheets><sheet name="S" sheetId="1" r:id="s"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="s" Type="` + office + `/worksheet" Target="sheet.xml"/></Relationships>`},
		{"xl/sheet.xml", "<worksheet><sheetData>"},
	} {
		if err == nil {
			part, err = archive.Create(file[0])
		}
		if err == nil {
			_, err = io.WriteString(part, file[1])
		}
	}
	spaces := bytes.Repeat([]byte(" "), 1<<20)
	for i := 0; i < 256 && err == nil; i++ {
		_, err = part.Write(spaces)
	}
	return errors.Join(err, archive.Close(),
		os.WriteFile(filepath.Join(folder, "ones.csv.gz"), bytes.Repeat(member.Bytes(), 128), 0o666),
		os.WriteFile(filepath.Join(folder, "blank.xlsx"), book.Bytes(), 0o666))
}
