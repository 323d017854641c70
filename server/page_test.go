//go:build integration

package server_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const stock = `
description: Fruit sold, from a table
data: {table: stock}
params:
  - {name: least, value: 0, bind: {input: range, min: 0, max: 6, step: 1, name: At least}}
  - {name: without, value: null, bind: {input: select, options: [null, fig, plum], labels: [nothing, figs, plums], name: Without}}
  - {name: measure, value: sold, bind: {input: radio, options: [sold, weighed]}}
  - {name: loud, value: false, bind: {input: checkbox}}
  - {name: note, value: "", bind: {input: text, oninput: "throw 1"}}
title: {text: {expr: "(loud ? upper(measure) : measure) + ' ' + note"}}
transform: [{filter: datum.sold >= least && datum.fruit != without}]
width: 360
height: 180
mark: {type: bar, tooltip: true}
encoding: {x: {field: fruit, axis: {labelAngle: 0}}, y: {field: sold, type: quantitative}}
`

func appendRows(t *testing.T, dir, csv string) {
	cmd := command(t, dir, "table", "append", "stock", "-")
	cmd.Stdin = strings.NewReader(csv)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func TestPageFollowsControlsDataAndSpecs(t *testing.T) {
	const card, chart = `[data-chart="stock"]`, `[data-chart="stock"] figure > svg`
	dir := t.TempDir()
	write(t, dir, files{"stock.vl.yaml": stock})
	appendRows(t, dir, fruitCSV)
	b := openTab(t, startServe(t, dir, "open-sesame"))

	b.await(`!document.querySelector("#sign-in").hidden`)
	b.do(chromedp.KeyEvent("wrong" + kb.Enter))
	b.shows("#sign-in", "That is not the token")
	b.picture("sign-in")
	b.do(chromedp.KeyEvent("open-sesame" + kb.Enter))
	b.shows(chart, "fig")
	b.shows("#status", "Live")

	b.click(chart + " .mark-rect [data-tooltip*=pear]")
	b.shows("#tooltip:not([hidden])", "fruitpear")
	b.picture("tooltip")

	b.do(chromedp.Focus(chromedp.CSS("[name=least]")), chromedp.KeyEvent(kb.End))
	b.shows(chart, "!pear")
	b.click(card + " form button") // Reset
	b.shows(chart, "pear")
	b.do(chromedp.Focus(chromedp.CSS("[name=without]")), chromedp.KeyEvent(kb.ArrowDown))
	b.shows(chart, "!fig")
	b.click("[role=radiogroup] label:last-child")
	b.click("[name=loud]")
	b.click("[name=note]")
	b.do(chromedp.KeyEvent("<b>&"))
	b.shows(chart, "WEIGHED <b>&")
	b.await(`document.querySelector("a[data-format=csv]").href.includes("p.without=fig")`)

	appendRows(t, dir, "fruit,sold\nkiwi,7\n")
	b.shows(chart, "kiwi")

	write(t, dir, files{"stock.vl.yaml": strings.Replace(stock, "field: sold", "field: slod", 1)})
	b.shows(card+" figure .problems", `did you mean "sold"?`)
	b.picture("broken")
	write(t, dir, files{"stock.vl.yaml": stock + "oops: [\n"})
	b.shows(card+" figure .problems", "PRISM_SPEC_SYNTAX")
	// What the reader had set outlasts the mistakes.
	write(t, dir, files{"stock.vl.yaml": stock})
	b.shows(chart, "WEIGHED")
	b.shows(chart, "!fig")

	write(t, dir, files{"fruit.csv": fruitCSV, "more/<i>50% & #1?.vl.yaml": "data: {url: ../fruit.csv}\nmark: bar\ncolour: red\n" +
		"params: [{name: pick, select: {type: point, fields: [fruit]}, bind: legend}]\n" +
		"encoding: {x: {field: fruit}, color: {field: fruit}, opacity: {condition: {param: pick, value: 1}, value: 0.25}}"})
	b.shows("article h2", "more/<i>50% & #1?")
	b.shows("article details", "1 warning")
	b.click("article .role-legend-label text")
	b.await(`document.querySelectorAll('article .role-mark [opacity="0.25"]').length === 2`)
	b.picture("legend")
	must(t, os.RemoveAll(filepath.Join(dir, "more")))
	b.await(`document.querySelectorAll("article").length === 1`)

	// A changed control opens a new stream, which has nothing to say of a chart that went just before.
	b.await(`window.EventSource = class { constructor() { window.silent = true } close() {} addEventListener() {} }`)
	b.click(card + " form button")
	b.await(`window.silent === true`)
	must(t, os.Remove(filepath.Join(dir, "stock.vl.yaml")))
	b.shows("#notice", "There are no charts yet")
}

func TestPageSetsTheSelectionOfEachLegend(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, files{"two.vl.yaml": twoLegends})
	b := openTab(t, startServe(t, dir, ""))
	const picked = `new URL(document.querySelector("article nav a").href).searchParams`
	b.shows("article figure", "big")
	b.click(`article [data-value='"big"']`)
	b.await(picked + `.get("p.sized") === '["big"]' && !` + picked + `.has("p.kind")`)
	b.await(`document.querySelector("article figure").getAttribute("aria-busy") === "false"`)
	b.click(`article [data-value='"fig"']`)
	b.await(picked + `.get("p.sized") === '["big"]' && ` + picked + `.get("p.kind") === '["fig"]'`)
}

func TestPageKeepsEachChartsClipsAndGradients(t *testing.T) {
	const charts = 20
	colour := func(i int) color.NRGBA { return color.NRGBA{uint8(12 * i), uint8(240 - 12*i), 128, 255} }
	width := func(i int) int { return 40 + 8*i }
	dir := t.TempDir()
	for i := range charts {
		// The bar runs past the plot, so only its own clip ends it at the plot's edge.
		write(t, dir, files{fmt.Sprintf("%02d.vl.yaml", i): fmt.Sprintf(`
data: {values: [{n: 9}]}
width: %d
height: 40
padding: 30
mark: {type: bar, clip: true, color: {gradient: linear, stops: [{offset: 0, color: black}, {offset: 0.01, color: "rgb(%d,%d,128)"}]}}
encoding: {x: {field: n, type: quantitative, scale: {domain: [0, 1]}, axis: null}}
view: {stroke: null}`, width(i), colour(i).R, colour(i).G)})
	}
	b := openTab(t, startServe(t, dir, ""))
	b.await(`document.querySelectorAll("figure > svg:has(clipPath):has(linearGradient)").length === %d`, charts)
	page, err := png.Decode(bytes.NewReader(b.picture("twenty")))
	must(t, err)
	for i := range charts {
		at := b.box(fmt.Sprintf(`[data-chart="%02d"] svg`, i))
		edge, y := int(at[0])+30+width(i), int(at[1]+at[3])/2
		inside, outside := color.NRGBAModel.Convert(page.At(edge-3, y)), color.NRGBAModel.Convert(page.At(edge+3, y))
		if inside != colour(i) || outside != (color.NRGBA{255, 255, 255, 255}) {
			t.Errorf("chart %d is %v inside its edge and %v outside, want %v and white", i, inside, outside, colour(i))
		}
	}
}

func TestPageFitsDesktopsAndPhones(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "data"), os.DirFS("../examples/data")))
	names := strings.Fields("area-gradient bars-labelled donut heatmap lines-labelled parameters pictogram sales scatter-regression")
	for _, name := range names {
		spec, err := os.ReadFile("../examples/" + name + ".vl.yaml")
		must(t, err)
		write(t, dir, files{name + ".vl.yaml": string(spec)})
	}
	b := openTab(t, startServe(t, dir, ""))
	for _, view := range []struct {
		name, scheme string
		width        int64
	}{{"desktop", "light", 1440}, {"desktop-dark", "dark", 1440}, {"phone", "light", 390}} {
		b.do(chromedp.EmulateViewport(view.width, 900))
		evaluate[bool](b, `Object.assign(document.querySelector("#scheme"), {value: %q}).dispatchEvent(new Event("change"))`, view.scheme)
		b.await(`document.querySelectorAll("[aria-busy=false] > svg").length === %d`, len(names))
		b.picture(view.name)
		b.await(`[...document.querySelectorAll("figure > svg, article form > *, nav")].every((e) => e.getBoundingClientRect().right <= %d)`, view.width)
		b.await(`document.documentElement.scrollWidth <= %d`, view.width)
	}
}
