package prism_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/allocs"
	"github.com/prism/prism/limits"
)

const (
	fruit = "data: {values: [{fruit: fig, sold: 3}, {fruit: pear, sold: 0}, {fruit: plum, sold: 8}]}\n"
	bars  = "mark: bar\nencoding: {x: {field: fruit}, y: {field: sold, type: quantitative}}\n"
)

func render(ctx context.Context, engine *prism.Engine, spec string, opts ...prism.Option) (string, diag.List, error) {
	chart, err := engine.Compile([]byte(spec))
	if err != nil {
		return "", nil, err
	}
	var out strings.Builder
	warnings, err := chart.Render(ctx, &out, opts...)
	return out.String(), warnings, err
}

func TestFailuresWriteNothing(t *testing.T) {
	small := limits.Limits{Marks: 100, Views: 10, Domain: 200, Rows: 1000, Pixels: 1e6}
	numbers := "data: {sequence: {start: 0, stop: 300, as: n}}\nmark: point\n"
	for name, c := range map[string]struct {
		spec string
		opts []prism.Option
		code diag.Code
		says string
	}{
		"a file":           {spec: "data: {url: go.mod}\n" + bars, code: diag.SourceDenied},
		"a named set":      {spec: "data: {name: orders}\n" + bars, code: diag.SourceUnknownDataset, says: "--data orders="},
		"a catalog":        {spec: "data: {table: sales}\n" + bars, code: diag.SourceNotFound, says: "no catalog"},
		"facet by count":   {spec: fruit + "mark: bar\nencoding: {row: {aggregate: count}}", code: diag.CompileUnsupported},
		"a frame of NaN":   {spec: fruit + bars + "transform: [{impute: sold, key: fruit, frame: [{expr: 0/0}, 1]}]", code: diag.SpecBadValue},
		"a binned count":   {spec: fruit + "mark: rect\nencoding: {color: {aggregate: count, bin: true}}", code: diag.CompileUnsupported, says: "cannot be binned"},
		"a width in px":    {spec: fruit + bars + "width: 300px", code: diag.SpecBadValue, says: "no unit"},
		"a sum of nothing": {spec: fruit + "mark: bar\nencoding: {x: {aggregate: sum}}", opts: []prism.Option{prism.Strict()}, code: diag.CompileUnusedChannel, says: `give it a "field"`},
		"a width":          {spec: fruit + bars + "width: -5", code: diag.SpecBadValue},
		"no mark":          {spec: fruit, code: diag.CompileNoMark},
		"plain Vega":       {spec: `{"marks": [], "scales": []}`, code: diag.SpecPlainVega},
		"a zone":           {spec: fruit + bars, opts: []prism.Option{prism.Timezone("Europe/Berlim")}, code: diag.RenderBadOption, says: "Europe/Berlin"},
		"a theme":          {spec: fruit + bars, opts: []prism.Option{prism.Theme("drak")}, code: diag.RenderBadOption, says: "dark"},
		"a parameter":      {spec: fruit + bars, opts: []prism.Option{prism.Param("year", 1)}, code: diag.CompileUnknownParam},
		"a scale":          {spec: fruit + bars, opts: []prism.Option{prism.Scale(math.NaN())}, code: diag.RenderBadOption},
		"a format":         {spec: fruit + bars, opts: []prism.Option{prism.Format("gif")}, code: diag.RenderBadOption},
		"a broken config":  {spec: fruit + bars, opts: []prism.Option{prism.Config("look.json", []byte("{"))}, code: diag.SpecSyntax, says: "look.json:1:"},
		"strict":           {spec: fruit + bars + "widht: 9", opts: []prism.Option{prism.Strict()}, code: diag.SpecUnknownProperty},
		"strict, late":     {spec: fruit + "title: \U000F0000\n" + bars, opts: []prism.Option{prism.Strict(), prism.PNG}, says: "U+F0000"},
		"a cycle":          {spec: fruit + `transform: [{filter: "scale('y', datum.sold) > 0"}]` + "\n" + bars, code: diag.PlanCycle},
		"marks":            {spec: numbers + "encoding: {x: {field: n, type: quantitative}}", code: diag.LimitExceeded, says: "marks="},
		"panels":           {spec: numbers + "encoding: {row: {field: n, bin: {step: 10}}}", code: diag.LimitExceeded, says: "views="},
		"categories":       {spec: numbers + "encoding: {x: {field: n}}", code: diag.LimitExceeded},
		"rows":             {spec: "data: {sequence: {start: 0, stop: 1e10}}\nmark: point", code: diag.ResolveTooManyRows},
		"pixels":           {spec: fruit + bars, opts: []prism.Option{prism.PNG, prism.Scale(100)}, code: diag.LimitExceeded, says: "pixels="},
	} {
		t.Run(name, func(t *testing.T) {
			out, _, err := render(t.Context(), prism.New(prism.WithLimits(small)), c.spec, c.opts...)
			d, ok := errors.AsType[diag.Diagnostic](err)
			if !ok || c.code != "" && d.Code != c.code || !strings.Contains(err.Error(), c.says) || out != "" {
				t.Errorf("wrote %d bytes, with %v; want %s saying %q", len(out), err, c.code, c.says)
			}
		})
	}
}

func TestASortThatListsNoValueWarns(t *testing.T) {
	_, warnings, err := render(t.Context(), prism.New(), fruit+"mark: bar\nencoding: {x: {field: fruit, sort: [Pear, Fig]}}")
	if err != nil || len(warnings) != 1 || warnings[0].Code != diag.CompileSortDropped {
		t.Errorf("got %v and %v", warnings, err)
	}
}

func TestMarksCountAgainstMemory(t *testing.T) {
	const spec = "data: {sequence: {start: 0, stop: 20000, as: n}}\nmark: text\nencoding: {text: {field: n}}"
	_, _, err := render(t.Context(), prism.New(prism.WithLimits(limits.Limits{Memory: 1 << 20})), spec)
	if err == nil || !strings.Contains(err.Error(), "these marks") {
		t.Errorf("got %v", err)
	}
}

func TestWarningsStillDraw(t *testing.T) {
	for code, spec := range map[diag.Code]string{
		diag.ScaleNotPositive:     fruit + "mark: point\nencoding: {x: {field: sold, type: quantitative, scale: {type: log}}}",
		diag.PlanNoRows:           fruit + "transform: [{filter: datum.sold > 99}]\n" + bars,
		diag.CompileUnusedChannel: fruit + "mark: bar\nencoding: {x: {field: fruit}, shape: {field: fruit}}",
		diag.CompileUnsuitedScale: fruit + "mark: bar\nencoding: {x: {field: fruit, type: nominal, scale: {type: log}}}",
		diag.ResolveUnknownField:  fruit + "mark: bar\nencoding: {x: {field: fruit}, tooltip: {field: nothing}}",
		diag.CompileSortDropped:   fruit + "mark: bar\nencoding: {x: {field: fruit, sort: color}}",
		diag.ScaleOutsideDomain:   fruit + "mark: bar\nencoding: {x: {field: fruit, scale: {domain: [fig, pear]}}}",
		diag.SpecUnknownProperty:  fruit + bars + "titel: x",
		diag.ResolveYearNumbers:   "data: {values: [{y: 2020}, {y: 2021}]}\nmark: tick\nencoding: {x: {field: y, timeUnit: year}}",
	} {
		out, warnings, err := render(t.Context(), prism.New(), spec)
		if err != nil || len(warnings) != 1 || warnings[0].Code != code || warnings[0].Line == 0 || !strings.HasPrefix(out, "<svg") {
			t.Errorf("got %v and %v; want just %s", warnings, err, code)
		}
	}
}

func TestABarOnALogScaleStandsOnTheAxis(t *testing.T) {
	out, _, err := render(t.Context(), prism.New(), fruit+"mark: bar\nencoding: {x: {field: fruit}, y: {field: sold, type: quantitative, scale: {type: log}}}")
	if err != nil || strings.Count(out, `aria-roledescription="bar"`) != 2 || strings.Contains(out, "v0h") {
		t.Errorf("want two bars with a height, got %v\n%s", err, out)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if out, _, err := render(ctx, prism.New(), fruit+bars); !errors.Is(err, context.Canceled) || out != "" {
		t.Errorf("wrote %d bytes, with %v", len(out), err)
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestAFailedWriteIsAnError(t *testing.T) {
	for _, opt := range []prism.Option{prism.SVG, prism.PNG, prism.PDF, prism.Strict()} {
		if _, err := prism.Render(t.Context(), brokenWriter{}, []byte(fruit+bars), opt); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v", err)
		}
	}
}

func TestConcurrentRendersKeepTheirOwnParameters(t *testing.T) {
	engine := prism.New(prism.WithCache(1 << 20))
	chart, err := engine.Compile([]byte(fruit + "params: [{name: least, value: 0}]\ntransform: [{filter: datum.sold >= least}]\n" + bars))
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for i := range 24 {
		wg.Go(func() {
			var out bytes.Buffer
			_, err := chart.Render(t.Context(), &out, prism.Param("least", i%3*3))
			if got := strings.Count(out.String(), `aria-roledescription="bar"`); err != nil || got != 3-i%3 {
				t.Errorf("from %d: %d bars, %v", i%3*3, got, err)
			}
		})
	}
	wg.Wait()
}

func TestTheCacheFollowsAFile(t *testing.T) {
	folder := t.TempDir()
	engine := prism.New(prism.WithFS(os.DirFS(folder)), prism.WithCache(1<<20))
	for i, name := range []string{"fig", "yam"} {
		file, changed := filepath.Join(folder, "sold.csv"), time.Unix(1e9+int64(i), 0)
		if err := errors.Join(os.WriteFile(file, []byte("fruit,sold\n"+name+",1\n"), 0o666), os.Chtimes(file, changed, changed)); err != nil {
			t.Fatal(err)
		}
		if out, _, err := render(t.Context(), engine, "data: {url: sold.csv}\n"+bars); err != nil || !strings.Contains(out, ">"+name+"<") {
			t.Errorf("no %s in the chart: %v", name, err)
		}
	}
}

func TestURLsStartFromTheSpecsFolder(t *testing.T) {
	files := fstest.MapFS{
		"q[1]/chart.yaml":     {Data: []byte("data: {url: parts/*.csv}")},
		"q[1]/parts/a.csv":    {Data: []byte("n\n1\n")},
		"q[1]/parts/b.csv":    {Data: []byte("n\n2\n")},
		"q[1]/escaping.yaml":  {Data: []byte("data: {url: ../../outside.csv}")},
		"parts/elsewhere.csv": {Data: []byte("n\n3\n")},
	}
	for name, want := range map[string]int{"q[1]/chart.yaml": 2, "q[1]/escaping.yaml": 0} {
		chart, err := prism.New(prism.WithFS(files)).CompileFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if rows, _, err := chart.Rows(t.Context()); (err == nil) != (want > 0) || err == nil && rows.Len() != want {
			t.Errorf("%s: got %v, want %d rows", name, err, want)
		}
	}
}

func TestLaterSettingsWin(t *testing.T) {
	config := prism.Config("look.yaml", []byte("background: ivory\nmark: {color: olive}\ntimezone: Asia/Tokyo"))
	spec := `
data: {values: [{at: "2026-01-01T12:00:00Z", n: 1234.5}]}
config: {mark: {color: navy}, timezone: Europe/Berlin}
mark: point
encoding: {x: {field: at, timeUnit: hours, type: ordinal}, y: {field: n, type: quantitative}}`
	out, _, err := render(t.Context(), prism.New(), spec, prism.Theme("dark"), config, prism.Timezone("America/Lima"), prism.Locale("de-DE"))
	for _, want := range []string{`"ivory"`, `"navy"`, `"#fff"`, ">07:00<", ">1.200<"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %s in the chart: %v", want, err)
		}
	}
}

func smallCharts() (cases []allocs.Case) {
	spec := []byte(`{"data": {"values": [{"a": "A", "b": 5}, {"a": "B", "b": 15}, {"a": "C", "b": 25}, {"a": "D", "b": 35}, {"a": "E", "b": 45}]},
		"mark": "bar", "encoding": {"x": {"field": "a"}, "y": {"field": "b", "type": "quantitative"}}}`)
	most := []float64{620, 2800, 1500}
	for i, format := range []prism.Format{prism.SVG, prism.PNG, prism.PDF} {
		cases = append(cases, allocs.Case{Name: fmt.Sprint(format), Most: most[i], Run: func(tb testing.TB) {
			if _, err := prism.Render(tb.Context(), io.Discard, spec, format); err != nil {
				tb.Fatal(err)
			}
		}})
	}
	return cases
}

func BenchmarkSmallChart(b *testing.B) { allocs.Bench(b, smallCharts()...) }

func TestSmallChartAllocations(t *testing.T) { allocs.Hold(t, smallCharts()...) }

func TestTicksOfISOWeeksAreOnMondays(t *testing.T) {
	for _, last := range []string{"2021-01-17", "2021-11-30"} {
		out, _, err := render(t.Context(), prism.New(), "data: {values: [{d: 2020-12-15}, {d: "+last+"}]}\nmark: bar\n"+
			"encoding: {x: {field: d, timeUnit: isoyearweek, axis: {format: 'on %a'}}}")
		if labels := strings.Count(out, ">on "); err != nil || labels < 4 || strings.Count(out, ">on Mon<") != labels {
			t.Errorf("up to %s: got %v\n%s", last, err, out)
		}
	}
}

func TestSuppliedData(t *testing.T) {
	engine := prism.New(prism.WithFS(fstest.MapFS{
		"nested.json": {Data: []byte(`{"other": [{"x": 1}], "items": [{"fruit": "kiwi", "sold": 2}]}`)},
		"flat.csv":    {Data: []byte("fruit,sold\nkiwi,2\n")},
	}))
	const own = "datasets: {sales: {items: [{fruit: fig, sold: 1}]}}\n"
	const named = "data: {name: sales, format: {type: json, property: items}}\n" + bars
	for name, c := range map[string]struct{ spec, name, file, shows, says string }{
		"the format describes it":         {spec: named, name: "sales", file: "nested.json", shows: ">kiwi<"},
		"the format describes other rows": {spec: own + named, name: "sales", file: "flat.csv", shows: ">kiwi<"},
		"a misspelt name":                 {spec: own + named, name: "sale", file: "flat.csv", shows: ">fig<", says: `did you mean "sales"`},
		"a spec with no names":            {spec: fruit + bars, name: "sales", file: "flat.csv", shows: ">fig<", says: "is not used"},
		"a missing file":                  {spec: named, name: "sales", file: "q/none.csv", says: "working folder"},
	} {
		out, warnings, err := render(t.Context(), engine, c.spec, prism.DataFrom(c.name, c.file))
		var said string
		for _, d := range append(warnings, diag.From(err, diag.InternalError, "")...) {
			said += d.Message + d.Hint
		}
		if !strings.Contains(out, c.shows) || !strings.Contains(said, c.says) || c.says == "" && said != "" {
			t.Errorf("%s: got %q and\n%s", name, said, out)
		}
	}
}
