package golden

import (
	"bufio"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/drawn"
)

//go:embed report.css
var reportStyle string

// ReportName is the report's file within its folder.
const ReportName = "index.html"

// WriteReport writes results as one HTML page that needs no other file. Charts are in it as images,
// in which a browser runs nothing and fetches nothing, whatever a golden file holds.
func WriteReport(w io.Writer, title string, results []Result) error {
	p := page{bufio.NewWriter(w)}
	p.add(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Golden tests of %[1]s</title>
<style>:root { --was: %[3]s; --now: %[4]s; }
`+strings.ReplaceAll(reportStyle, "%", "%%")+`</style>
<h1>Golden tests of %[1]s</h1>
<p class="tally">%[2]s</p>
`, title, Tally(results), drawn.WasColor, drawn.NowColor)
	var passed []string
	for _, failed := range []bool{true, false} {
		for _, r := range results {
			switch {
			case r.Status.Failed() != failed:
			case r.Status == Passed && len(r.Problems) == 0:
				passed = append(passed, r.Name)
			default:
				p.result(&r)
			}
		}
	}
	if len(passed) > 0 {
		p.add("<details><summary>Unchanged</summary><ul>\n")
		for _, name := range passed {
			p.add("<li>%s\n", name)
		}
		p.add("</ul></details>\n")
	}
	p.add("</html>\n")
	return p.Flush()
}

type page struct{ *bufio.Writer }

// add writes markup, with each argument escaped.
func (p page) add(markup string, texts ...string) {
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i] = html.EscapeString(strings.ToValidUTF8(text, "\uFFFD"))
	}
	_, _ = fmt.Fprintf(p, markup, args...) // Flush returns the error
}

func (p page) result(r *Result) {
	class := "good"
	if r.Status.Failed() {
		class = "bad"
	}
	p.add("<section>\n<h2><span class=\"%s\">%s</span> %s</h2>\n<ul>\n", class, string(r.Status), r.Name)
	for _, change := range r.Changes {
		p.add("<li>%s\n", change)
	}
	p.add("</ul>\n")
	for _, d := range r.Problems {
		if d.Code != diag.TestChanged {
			p.add("<pre>%s</pre>\n", d.Error())
		}
	}
	p.add("<div class=\"pictures\">\n")
	// All three are drawn at one scale, that of the larger chart.
	width, height := max(r.sizes[0][0], r.sizes[1][0], 1), max(r.sizes[0][1], r.sizes[1][1], 1)
	figure := func(caption string, picture []byte, own float64, overlay []byte) {
		if picture == nil {
			return
		}
		p.add("<figure><figcaption>%s", caption)
		if r.overlay == nil {
			p.add(`</figcaption><img alt="%s" src="%s"></figure>`+"\n", caption, dataURL(picture))
			return
		}
		class := "page"
		if overlay != nil {
			class = "page faded"
			p.add(` <span class="was">was</span> <span class="now">is now</span>`)
		}
		p.add(`</figcaption><div class="%s" style="width: %spx; aspect-ratio: %s"><img alt="%s" style="width: %s%%" src="%s">`,
			class, fmt.Sprint(width), fmt.Sprint(width/height), caption, fmt.Sprint(100*own/width), dataURL(picture))
		if overlay != nil {
			p.add(`<img alt="Outlines of what changed" class="overlay" src="%s">`, dataURL(overlay))
		}
		p.add("</div></figure>\n")
	}
	figure("Before", r.before, r.sizes[0][0], nil)
	figure("After", r.after, r.sizes[1][0], nil)
	if r.overlay != nil {
		figure("Difference", r.after, r.sizes[1][0], r.overlay)
	}
	p.add("</div>\n</section>\n")
}

func dataURL(svg []byte) string {
	return "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)
}
