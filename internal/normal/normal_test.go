package normal

import (
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/transform"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
)

var (
	rule = Mark{Name: "rule", PointOverlay: true}
	bar  = Mark{Name: "bar", Stacking: ByDefault, Grows: true, Defaults: &lang.MarkDef{MinBandSize: lang.Of(0.25), BinSpacing: lang.Of(1.0)}}

	primitives = []*Mark{
		&rule, &bar, {Name: "line", PointOverlay: true, WithRanges: &rule},
		{Name: "area", Stacking: ByDefault, Grows: true, PointOverlay: true, LineOverlay: true},
		{Name: "point"}, {Name: "rect"}, {Name: "text"}, {Name: "tick"},
	}
)

func words() *lang.Vocabulary {
	marks, parts := Names(primitives)
	return &lang.Vocabulary{Transforms: transform.Listed(), Marks: strings.Join(marks, " "), Parts: strings.Join(parts, " ")}
}

func parse(t *testing.T, text string) *lang.View {
	t.Helper()
	doc, found := spec.Parse("a.yaml", []byte(text), words(), limits.Limits{})
	if len(found) > 0 {
		t.Fatal(found)
	}
	return doc.View
}

// rewrite normalises a spec, and checks that the input is left alone.
func rewrite(t *testing.T, text string) (*lang.View, diag.List) {
	t.Helper()
	in := parse(t, text)
	before := string(spec.Marshal(in))
	out, found := View(in, Config(in.Config), primitives, limits.Limits{Views: 50})
	if after := string(spec.Marshal(in)); after != before {
		t.Errorf("the input changed from %s to %s", before, after)
	}
	return out, found
}

var rewrites = []struct{ name, text, want string }{
	{"facet channels",
		`{title: t, width: 9, params: [{name: v}, {name: s, select: point}], mark: bar, encoding: {row: {field: r, spacing: 4}, x: {field: a}}}`,
		`{title: t, params: [{name: v}], facet: {row: {field: r}}, spacing: {row: 4},
		  spec: {width: 9, params: [{name: s, select: point}], mark: bar, encoding: {x: {field: a}}}}`},
	{"wrapped facet",
		`{mark: bar, encoding: {facet: {field: f, columns: 2}}}`,
		`{facet: {field: f}, columns: 2, spec: {mark: bar, encoding: {}}}`},
	{"shared encoding",
		`{projection: {type: albers}, encoding: {x: {field: a, title: A}, y: {type: ordinal}}, layer: [
		  {mark: bar, encoding: {y: {field: b}}}, {layer: [{mark: rule, encoding: {x: {datum: 1}}}]}, {mark: text, encoding: {x: {value: 0}}}]}`,
		`{layer: [{mark: bar, projection: {type: albers}, encoding: {x: {field: a, title: A}, y: {field: b, type: ordinal}}},
		  {layer: [{mark: rule, projection: {type: albers}, encoding: {x: {datum: 1, title: A}}}]},
		  {mark: text, projection: {type: albers}, encoding: {x: {value: 0}}}]}`},
	{"repeated grid",
		`{repeat: {row: [a], column: [b c, d]}, spec: {data: {url: u}, mark: bar, encoding: {x: {field: {repeat: column}, sort: {field: {repeat: row}}}}}}`,
		`{data: {url: u}, align: all, columns: 2, concat: [
		  {name: child__row_acolumn_b_c, mark: bar, encoding: {x: {field: b c, sort: {field: a}}}},
		  {name: child__row_acolumn_d, mark: bar, encoding: {x: {field: d, sort: {field: a}}}}]}`},
	{"repeated layers",
		`{repeat: {layer: [a]}, spec: {mark: line, encoding: {color: {datum: {repeat: layer}}}}}`,
		`{layer: [{name: child__layer_a, mark: line, encoding: {color: {datum: a, type: nominal}}}]}`},
	{"selections by view",
		`{params: [{name: s, select: point, views: [b]}], vconcat: [{name: a, mark: bar}, {name: b, layer: [{mark: bar}]}]}`,
		`{vconcat: [{name: a, mark: bar}, {name: b, layer: [{mark: bar, params: [{name: s, select: point, views: [b]}]}]}]}`},
	{"stacked area with overlays",
		`{mark: {type: area, line: {size: 1}, point: transparent, interpolate: step}, encoding: {y: {field: b, type: Q}}}`,
		`{layer: [{mark: {type: area, opacity: 0.7, interpolate: step}, encoding: {y: {field: b, type: Q}}},
		  {mark: {type: line, size: 1, interpolate: step}, encoding: {y: {field: b, type: Q, stack: zero}}},
		  {mark: {type: point, opacity: 0, filled: true}, encoding: {y: {field: b, type: Q, stack: zero}}}]}`},
	{"line with a shape",
		`{mark: line, encoding: {shape: {field: s}}}`,
		`{layer: [{mark: line, encoding: {}}, {mark: {type: point, opacity: 1, filled: true}, encoding: {shape: {field: s, type: N}}}]}`},
	{"ranged line", `{mark: line, encoding: {x: {field: a}, x2: {field: b}}}`, `{mark: rule, encoding: {x: {field: a}, x2: {field: b}}}`},
	{"error bar from errors",
		`{mark: errorbar, encoding: {x: {field: a, type: Q}, xError: {field: e}, tooltip: null}}`,
		`{transform: [{calculate: "datum['a'] + datum['e']", as: upper_a}, {calculate: "datum['a'] - datum['e']", as: lower_a}],
		  mark: {type: rule, style: errorbar-rule, ariaRoleDescription: errorbar},
		  encoding: {x: {field: lower_a, type: Q, title: a}, x2: {field: upper_a}, tooltip: null}}`},
	{"error band by month",
		`{mark: {type: errorband, extent: iqr}, encoding: {x: {field: t, timeUnit: month}, y: {field: b, type: Q}, tooltip: null}}`,
		`{transform: [{timeUnit: month, field: t, as: month_t},
		    {aggregate: [{op: q1, field: b, as: lower_b}, {op: q3, field: b, as: upper_b}, {op: median, field: b, as: center_b}], groupby: [month_t]}],
		  layer: [{mark: {type: area, opacity: 0.3, style: errorband-band, ariaRoleDescription: errorband},
		    encoding: {y: {field: lower_b, type: Q, title: b}, y2: {field: upper_b}, x: {field: month_t, type: T, title: t (month)}, tooltip: null}}]}`},
}

func TestView(t *testing.T) {
	for _, c := range rewrites {
		out, found := rewrite(t, c.text)
		if got, want := string(spec.Marshal(out)), string(spec.Marshal(parse(t, c.want))); got != want || len(found) > 0 {
			t.Errorf("%s: %v\n got %s\nwant %s", c.name, found, got, want)
		}
	}
}

func TestBoxplot(t *testing.T) {
	for mark, want := range map[string]string{
		`boxplot`: `point a.b, rule lower_whisker_a\.b, rule upper_box_a\.b, bar lower_box_a\.b, tick mid_box_a\.b`,
		`{type: boxplot, extent: min-max, rule: false, median: false, ticks: true}`: `tick lower_whisker_a\.b, tick upper_whisker_a\.b, bar lower_box_a\.b`,
	} {
		out, _ := rewrite(t, `{mark: `+mark+`, encoding: {x: {field: a.b, type: Q}, y: {field: g}}}`)
		var parts []string
		walk(out, nil, func(v *lang.View, _ []string) {
			if v.Mark == nil {
				return
			}
			x := v.Encoding.Get(lang.X)
			if parts = append(parts, v.Mark.Type+" "+x.Field.Name); x.Field.At != "/encoding/x/field" || v.Encoding.Get(lang.Y).Field.Name != "g" {
				t.Errorf("a part has the encoding %s, from %s", spec.Marshal(v.Encoding), x.Field.At)
			}
		})
		if got := strings.Join(parts, ", "); got != want {
			t.Errorf("%s: got %s", mark, got)
		}
	}
}

var faults = map[string]string{
	`{layer: [{mark: bar, encoding: {row: {field: r}}}]}`:                                  "warning[PRISM_SPEC_MISPLACED_PROPERTY] /layer/0/encoding/row",
	`{layer: [{hconcat: []}]}`:                                                             "error[PRISM_SPEC_MISPLACED_PROPERTY] /layer/0",
	`{repeat: [a, b], spec: {mark: bar, encoding: {x: {field: {repeat: row}}}}}`:           "warning[PRISM_SPEC_BAD_VALUE] /spec/encoding/x/field",
	`{repeat: {row: &f [a, b, c, d, e, f, g, h], column: *f}, spec: {mark: bar}}`:          "error[PRISM_LIMIT_EXCEEDED] /repeat",
	`{params: [{name: s, select: point, views: [z]}], layer: [{mark: bar}]}`:               "warning[PRISM_SPEC_BAD_VALUE] /params/0/views",
	`{mark: boxplot, encoding: {x: {field: a}}}`:                                           "error[PRISM_SPEC_MISSING_PROPERTY] /mark",
	`{mark: {type: boxplot, extent: ci}, encoding: {x: {field: a, type: Q}}}`:              "error[PRISM_SPEC_BAD_VALUE] /mark/extent",
	`{mark: {type: boxplot, box: errorbar}, encoding: {x: {field: a, type: Q}}}`:           "error[PRISM_SPEC_BAD_VALUE] /mark/box",
	`{mark: errorbar, encoding: {x: {field: a, type: Q}, xError2: {field: e}}}`:            "error[PRISM_SPEC_BAD_VALUE] /encoding/xError2",
	`{mark: errorband, encoding: {x: {field: a, type: Q, aggregate: sum}, y: {value: 1}}}`: "warning[PRISM_SPEC_MISPLACED_PROPERTY] /encoding/x/aggregate",
}

func TestFaults(t *testing.T) {
	for text, want := range faults {
		if out, found := rewrite(t, text); len(found) != 1 || !strings.HasPrefix(found.Error(), want) || (out == nil) != found.HasErrors() {
			t.Errorf("%s\n got %v\nwant %s", text, found, want)
		}
	}
}

func TestConfig(t *testing.T) {
	theme := parse(t, `config: {font: A, bar: {fill: red}, boxplot: {box: {fill: red}, rule: {size: 1}}, style: {guide-label: {fill: grey}}, range: {ramp: [red], symbol: [square]}}`).Config
	own := parse(t, `config: {bar: {binSpacing: 3}, boxplot: {rule: {dx: 2}}, legend: null, text: {font: B}, style: {guide-label: {fontSize: 9}}, range: {ramp: [blue]}, view: {width: 50}}`).Config
	c := Config(theme, nil, own)
	for _, check := range [][2]string{
		{string(spec.Marshal(bar.Config(c))), `{"fill":"red","minBandSize":0.25,"binSpacing":3}`},
		{string(spec.Marshal(c.Marks.Get("text"))), `{"font":"B"}`},
		{string(spec.Marshal(c.MarkStyle("guide-label"))), `{"fill":"grey","font":"A","fontSize":9}`},
		{string(spec.Marshal(c.Marks.Get("boxplot"))), `{"box":{"fill":"red"},"rule":{"dx":2}}`},
		{string(spec.Marshal(&c.Range)), `{"ramp":["blue"],"symbol":["square"]}`},
		{string(spec.Marshal(c.View)), `{"continuousWidth":50,"continuousHeight":300,"discreteWidth":50,"step":20}`},
		{string(spec.Marshal(c.Legend.UnselectedOpacity)), `0.35`},
		{string(spec.Marshal(theme.Marks.Get("bar"))), `{"fill":"red"}`},
		{string(spec.Marshal(bar.Config(Config()).BinSpacing)), `1`},
	} {
		if check[0] != check[1] {
			t.Errorf("got %s, want %s", check[0], check[1])
		}
	}
}

// FuzzView checks what later stages rely on, for any spec that parses.
func FuzzView(f *testing.F) {
	for _, c := range rewrites {
		f.Add(c.text)
	}
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, _ := spec.Parse("", []byte(text), words(), limits.Tight())
		if doc == nil {
			return
		}
		out, _ := View(doc.View, Config(doc.Embed, doc.Config), primitives, limits.Tight())
		if out == nil {
			return
		}
		walk(out, nil, func(v *lang.View, _ []string) {
			composite := v.Mark != nil && (v.Mark.Type == "boxplot" || strings.HasPrefix(v.Mark.Type, "error"))
			if composite || v.Repeat != nil || hasFacetChannel(v.Encoding) || v.Mark == nil && v.Encoding != nil {
				t.Errorf("shorthand is left in %s", spec.Marshal(v))
			}
		})
	})
}
