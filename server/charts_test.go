package server_test

import (
	"bytes"
	"encoding/json"
	"html"
	"image/png"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/server"
)

func TestEveryFormat(t *testing.T) {
	s := serve(t, server.Config{}, files{"shop/fruit 1.0.vl.yaml": fruit, "shop/fruit.csv": fruitCSV + "=1+1,2\n"})
	const chart = "/charts/shop/fruit%201.0"

	direct, err := prism.New(prism.WithFS(os.DirFS(s.dir))).CompileFile("shop/fruit 1.0.vl.yaml")
	must(t, err)
	var want bytes.Buffer
	_, err = direct.Render(t.Context(), &want, prism.Size(500, 200), prism.Theme("dark"), prism.Hover())
	must(t, err)
	if got := s.get(chart+".svg?width=500&height=200&theme=dark&hover&_=1").is(200).has("Content-Type", "image/svg+xml"); got.body != want.String() {
		t.Errorf("the server drew\n%s\nand the library\n%s", got.body, &want)
	}
	size, err := png.DecodeConfig(strings.NewReader(s.get(chart+".png?width=300&height=100&scale=2").is(200).has("Content-Type", "image/png").body))
	if err != nil || size.Width != 600 || size.Height != 200 {
		t.Errorf("the PNG is %d by %d: %v", size.Width, size.Height, err)
	}
	s.get(chart+".pdf").is(200, "%PDF-").has("Content-Type", "application/pdf")
	s.get(chart+".csv").is(200, "fruit,sold", "pear,5", "\n'=1+1,2").has("Content-Type", "text/csv")
	s.get(chart+".json").is(200, `{"fruit":"pear","sold":5`).has("Content-Type", "application/json")
	s.do(http.MethodHead, chart+".svg", nil).is(200).has("ETag", `"`)
	s.get("/healthz").is(200, "ok")
}

func TestUnchangedChartIsNotDrawnAgain(t *testing.T) {
	s := serve(t, server.Config{}, files{"a.vl.yaml": filtered, "fruit.csv": fruitCSV})
	first := s.get("/charts/a.svg").is(200).has("Cache-Control", "private, no-cache")
	etag := first.header.Get("ETag")
	s.get("/charts/a.svg", "If-None-Match", `"other", W/`+etag).is(304).has("ETag", etag)
	s.get("/charts/a.svg").is(200, first.body)
	s.get("/metrics").is(200, "prism_render_seconds_count 1\n", "prism_cache_hits_total 1\n", `prism_requests_total{route="chart",code="304"} 1`)

	for _, other := range []string{"a.png", "a.csv", "a.json", "a.svg?p.least=4", "a.svg?theme=dark", "a.svg?width=300", "a.svg?hover=1"} {
		s.get("/charts/"+other, "If-None-Match", etag).is(200)
	}
	write(t, s.dir, files{"fruit.csv": fruitCSV + "kiwi,1\n"})
	etag = s.get("/charts/a.svg", "If-None-Match", etag).is(200, "kiwi").header.Get("ETag")
	write(t, s.dir, files{"a.vl.yaml": filtered + "title: Fruit sold"})
	s.get("/charts/a.svg", "If-None-Match", etag).is(200, "Fruit sold")

	// A file that was just written could change again within the same tick of its clock.
	must(t, os.Chtimes(filepath.Join(s.dir, "fruit.csv"), time.Time{}, time.Now().Add(time.Hour)))
	if r := s.get("/charts/a.svg").is(200).has("Cache-Control", "no-store"); r.header.Get("ETag") != "" {
		t.Error("a chart of a file with no version has an ETag")
	}
}

func TestFailuresHaveTheirStatus(t *testing.T) {
	s := serve(t, server.Config{AllowPost: true, Limits: limits.Limits{Pixels: 1e6, Memory: 1 << 20}}, files{
		"a.vl.yaml": filtered, "fruit.csv": fruitCSV, "broken.vl.json": "{\n  \"mark\": ", "typo.vl.yaml": strings.Replace(fruit, "sold", "slod", 1),
		"twice.vl.yaml": fruit, "twice.vl.json": "{}", "lost.vl.yaml": "data: {url: lost.csv}\n" + bars, "plain.yaml": fruit,
		"long.vl.yaml": "data: {values: [{a: " + strings.Repeat("x", 1e4) + "}]}\ntransform: [{calculate: 'sequence(200)', as: n}, {flatten: [n]}]\nmark: text\nencoding: {text: {field: a}}",
	})
	for path, want := range map[string]struct {
		status int
		code   diag.Code
	}{
		"/nothing": {404, diag.ServerNotFound}, "/charts/b.svg": {404, diag.ServerNotFound}, "/charts/plain.svg": {404, diag.ServerNotFound},
		"/charts/fruit.csv": {404, diag.ServerNotFound}, "/charts/a.gif": {404, diag.ServerBadRequest}, "/assets/none.js": {404, diag.ServerNotFound},
		"/charts/broken.svg": {422, diag.SpecSyntax}, "/charts/typo.csv": {422, diag.ResolveUnknownField}, "/charts/lost.svg": {422, diag.SourceNotFound},
		"/charts/twice.svg": {422, diag.SpecUnreadable}, "/charts/a.png?scale=100": {422, diag.LimitExceeded}, "/charts/long.csv": {422, diag.LimitExceeded},
		"/charts/a.svg?width=wide": {400, diag.ServerBadRequest}, "/charts/a.svg?scale=NaN": {400, diag.ServerBadRequest}, "/charts/a.svg?height=-1": {400, diag.ServerBadRequest},
		"/charts/a.svg?theme=dusk": {400, diag.RenderBadOption}, "/charts/a.svg?widht=300": {400, diag.ServerBadRequest}, "/charts/a.svg?least=3": {400, diag.ServerBadRequest},
		"/charts/a.svg?p.least=1&p.least=2": {400, diag.ServerBadRequest}, "/charts/a.svg?a=%zz": {400, diag.ServerBadRequest}, "/render": {405, diag.ServerBadRequest},
	} {
		s.get(path).fails(want.status, want.code)
	}
	s.get("/charts/broken.svg").is(422, `"file":"broken.vl.json","line":2`)
	s.post("/charts/a.svg", "").fails(405, diag.ServerBadRequest).has("Allow", "GET")
	s.post("/render", "{").fails(400, diag.SpecSyntax)
	s.post("/render?format=gif", fruit).fails(400, diag.ServerBadRequest)
	s.post("/render?format=csv&p.least=4", filtered).is(200, "pear").lacks("fig")
}

func TestQueryGivesTypedValuesToBoundParameters(t *testing.T) {
	s := serve(t, server.Config{}, files{"a.vl.yaml": `
data: {values: [{fruit: fig, size: 1}, {fruit: pear, size: 2}]}
params:
  - {name: n, value: 2, bind: {input: range, min: 1, max: 5}}
  - {name: text, value: "", bind: {input: text}}
  - {name: tick, value: false, bind: {input: checkbox}}
  - {name: choice, value: 2, bind: {input: select, options: [null, "1", 2, [3]]}}
  - {name: secret, value: 1}
transform: [{calculate: "[n, text, tick, choice]", as: all}]
layer:
  - mark: text
    params:
      - {name: pick, select: {type: point, fields: [fruit]}, bind: {input: select, options: [null, fig, pear]}}
      - {name: both, select: {type: point, fields: [fruit, size]}, bind: {fruit: {input: text}, size: {input: range, max: 2}}}
    transform: [{filter: {param: pick}}, {filter: {param: both}}]
    encoding: {text: {field: all}, y: {field: fruit}}`})
	ask := func(name, value string) reply {
		return s.get("/charts/a.json?p." + name + "=" + url.QueryEscape(value))
	}
	for _, c := range [][3]string{
		{"n", "4.5", `[4.5,""`}, {"text", "007", `,"007",`}, {"text", "1 + 1", `,"1 + 1",`}, {"text", "null", `,"null",`}, {"tick", "true", `,true,`},
		{"choice", "1", `,"1"]`}, {"choice", "2", `,2]`}, {"choice", "[3]", `,[3]]`}, {"choice", "null", `,null]`},
	} {
		ask(c[0], c[1]).is(200, c[2])
	}
	ask("pick", "pear").is(200, "pear").lacks("fig")
	ask("pick", "null").is(200, "pear", "fig")
	ask("pick", `["pear","fig"]`).is(200, "pear", "fig")
	ask("both", `{"fruit":"fig","size":1}`).is(200, "fig").lacks("pear")
	for _, c := range [][2]string{
		{"n", "6"}, {"n", "0"}, {"n", "1+1"}, {"n", "Infinity"}, {"tick", "maybe"}, {"choice", "3"}, {"pick", "plum"}, {"pick", `["plum"]`}, {"both", `{"size":3}`},
	} {
		ask(c[0], c[1]).fails(400, diag.CompileBadParam)
	}
	ask("secret", "2").fails(400, diag.CompileUnknownParam)
	ask("txet", "").fails(400, diag.CompileUnknownParam).is(400, "did you mean")
	s.get("/charts").is(200, `{"name":"n","value":2,"bind":{"input":"range","min":1,"max":5}}`).lacks("secret")
}

func TestWarningsTravelInAHeader(t *testing.T) {
	many := ""
	for i := range 40 {
		many += "größe" + strings.Repeat("x", i) + ": 1\n"
	}
	s := serve(t, server.Config{FS: fstest.MapFS{"a.vl.yaml": {Data: []byte("mark: bar\n" + many)}}}, nil)
	for range 2 { // the second is from the cache
		header := s.get("/charts/a.svg").is(200).header.Get("Prism-Warnings")
		var warnings diag.List
		must(t, json.Unmarshal([]byte(header), &warnings))
		if len(header) > 3000 || strings.Contains(header, "ö") || !strings.Contains(warnings.Error(), "größe") || !strings.Contains(warnings.Error(), "more warnings") {
			t.Errorf("the header is %s", header)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	dir := t.TempDir()
	for name, cfg := range map[string]server.Config{
		"no folder": {}, "a missing folder": {Dir: filepath.Join(dir, "none")}, "a private folder": {Dir: dir, Private: []string{filepath.Dir(dir)}},
		"a host with a path": {Dir: dir, AllowHosts: []string{"example.com/data"}}, "every host": {Dir: dir, AllowHosts: []string{"*"}},
		"an origin with a path": {Dir: dir, AllowOrigins: []string{"https://example.com/"}}, "a name with a port": {Dir: dir, Hostnames: []string{"example.com:80"}},
		"a theme": {Dir: dir, Options: []prism.Option{prism.Theme("dusk")}}, "a font": {Dir: dir, EngineOptions: []prism.EngineOption{prism.WithFont("a", nil)}},
		"a timeout": {Dir: dir, Timeout: -1},
	} {
		if _, err := server.New(cfg); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

// BenchmarkNewChart times the handler alone. Each request changes the rows.
func BenchmarkNewChart(b *testing.B) {
	s := serve(b, server.Config{}, files{"a.vl.yaml": "data: {values: [{fruit: fig, sold: 3}, {fruit: pear, sold: 5}, {fruit: plum, sold: 8}]}\n" + bars +
		"params: [{name: n, value: 0, bind: {input: number}}]\ntransform: [{calculate: datum.sold + n, as: sold}]"})
	b.ReportAllocs()
	for n := 0; b.Loop(); n++ {
		w := httptest.NewRecorder()
		if s.Config.Handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, s.URL+"/charts/a.svg?p.n="+strconv.Itoa(n), nil)); w.Code != http.StatusOK {
			b.Fatal(w.Body)
		}
	}
}

func TestKeysThatWereMeantForTheServerAreRefused(t *testing.T) {
	s := serve(t, server.Config{AllowPost: true}, files{"fruit.csv": fruitCSV, "a.vl.yaml": filtered})
	for _, query := range []string{"P.least=3", "param.least=3", "params.lest=3", "p_least=3", "params[least]=3", "Least=3", "format=png", "format=svg&format=png", "Format=png"} {
		s.get("/charts/a.svg?"+query).fails(400, diag.ServerBadRequest)
	}
	s.post("/render?fromat=png", fruit).fails(400, diag.ServerBadRequest)
	s.get("/charts/a.svg?format=svg&tenant=a&p_id=1&from=2&_=3").is(200)
}

func TestALegendsValueSelectsItsMarks(t *testing.T) {
	value := regexp.MustCompile(`data-value="([^"]*)" data-params="\[&quot;pick&quot;]"`)
	for _, c := range []struct{ values, color string }{
		{`[{k: 'a long "name"'}, {k: "12"}, {k: "null"}]`, "legend: {labelLimit: 20}"},
		{"[{k: 0.5}, {k: 1000}, {k: null}]", "legend: {format: $.2f}"},
		{"[{k: true}, {k: false}, {k: null}]", "legend: {labelExpr: upper(datum.label)}"},
		{"[{k: 2026-01-01}, {k: 2026-01-02}, {k: 2026-01-03}], fields: [{name: k, type: date}]", "type: nominal"},
		{"[{k: 2026-01-01}, {k: 2026-02-01}, {k: 2026-03-01}]", "type: ordinal, timeUnit: month"},
	} {
		for _, by := range []string{"encodings: [color]}, bind: legend", "fields: [k]}, bind: {legend: click}"} {
			if strings.Contains(c.color, "timeUnit") {
				by = strings.Replace(by, "[k]", "[month_k]", 1)
			}
			s := serve(t, server.Config{}, files{"a.vl.yaml": "data: {values: " + c.values + "}\nmark: point\nparams: [{name: pick, select: {type: point, " + by + "}]\n" +
				"encoding: {color: {field: k, " + c.color + "}, size: {condition: {param: pick, value: 400}, value: 4}}"})
			s.get("/charts/a.svg").is(200).lacks("data-value")
			entries := value.FindAllStringSubmatch(s.get("/charts/a.svg?hover").is(200).body, -1)
			if len(entries) != 3 {
				t.Errorf("%v: the entries are %q", c, entries)
			}
			for _, entry := range entries {
				picked := s.get("/charts/a.svg?p.pick=" + url.QueryEscape("["+html.UnescapeString(entry[1])+"]")).is(200)
				if faded := strings.Count(picked.body, ` r="1"`); faded != 2 {
					t.Errorf("%v, %s: %s leaves out %d marks of 3", c, by, entry[1], faded)
				}
			}
		}
	}
}

// twoLegends has a selection for each of two legends, and none for a third.
const twoLegends = `
data: {values: [{fruit: fig, class: big, farm: east}, {fruit: plum, class: small, farm: west}]}
params:
  - {name: kind, select: {type: point, fields: [fruit]}, bind: legend}
  - {name: sized, select: {type: point, encodings: [shape]}, bind: legend}
mark: point
encoding: {color: {field: fruit}, shape: {field: class}, size: {field: farm}}
`

func TestALegendNamesItsOwnSelection(t *testing.T) {
	var svg strings.Builder
	_, err := prism.Render(t.Context(), &svg, []byte(twoLegends), prism.Hover())
	must(t, err)
	for _, want := range []string{`data-value="'fig'" data-params="['kind']"`, `data-value="'small'" data-params="['sized']"`, `data-value="'east'">`} {
		if !strings.Contains(strings.ReplaceAll(svg.String(), "&quot;", "'"), want) {
			t.Errorf("no %s in\n%s", want, &svg)
		}
	}
}
