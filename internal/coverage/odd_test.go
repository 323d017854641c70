package coverage

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism"
	"github.com/prism/prism/internal/faulttest"
	ownschema "github.com/prism/prism/spec/schema"
)

var (
	oddSeed   = flag.Uint64("odd.seed", 0, "the number of the first odd chart")
	oddCharts = flag.Uint64("odd.charts", 400, "how many odd charts to draw")
)

var (
	oddNumbers = []any{0, -1, 1, 2, 0.5, -7.5, 360, 1e-9, 5e-324, 1e5, 1e15, 1 << 53, 1e308, -1e308}
	oddTexts   = []any{
		"", " ", "a", "b", "c", "t", "z", "l", "0", "NaN", "1e999", "%", ".99f", "%Y", "red", "0/0", "1/0", "-1/0", "null", "[]", "[0/0, 1/0]", "datum", "width",
		`"><script>0</script>`, `" onload="0`, "]]><!--&#0;", "\x00\x1b\uffff\u202e", " java\tscript:0", "url(//example.com/a)", "M0,0L1e999,1a0 0 0 1 1 5,5",
	}
)

// rule is the part of JSON Schema that Prism's own schema uses to say what may be written.
type rule struct {
	Ref                     string `json:"$ref"`
	Type                    json.RawMessage
	Enum, Examples          []any
	Items, Then, Else       *rule
	AllOf, AnyOf            []*rule
	Properties, Definitions map[string]*rule
}

// oddities makes charts that the schema allows and nobody would write: the probes, with extreme values anywhere in them.
type oddities struct {
	schema *rule
	data   []byte
	charts [][]byte
	engine *prism.Engine
}

func newOddities(tb testing.TB) *oddities {
	var probes struct {
		Data   any
		Charts map[string]any
	}
	o := &oddities{engine: prism.New(prism.WithFS(os.DirFS("testdata")), prism.WithLimits(faulttest.Limits()))}
	text, err := os.ReadFile("testdata/probes.yaml")
	if err != nil || yaml.Unmarshal(text, &probes) != nil || json.Unmarshal(ownschema.JSON(), &o.schema) != nil {
		tb.Fatal("the probes or the schema cannot be read", err)
	}
	o.data, _ = json.Marshal(probes.Data)
	for _, name := range slices.Sorted(maps.Keys(probes.Charts)) {
		text, _ := json.Marshal(probes.Charts[name])
		o.charts = append(o.charts, text)
	}
	return o
}

// forms returns the rules, and all that they refer to or choose between.
func (o *oddities) forms(rules ...*rule) (all []*rule) {
	for _, r := range rules {
		if r != nil {
			all = append(append(all, r), o.forms(slices.Concat(r.AllOf, r.AnyOf, []*rule{r.Then, r.Else, o.schema.Definitions[strings.TrimPrefix(r.Ref, "#/definitions/")]})...)...)
		}
	}
	return all
}

// inside returns the rules of an object's members by name, and those of an array's items.
func (o *oddities) inside(rules []*rule) (members map[string][]*rule, items []*rule) {
	members = map[string][]*rule{}
	for _, r := range o.forms(rules...) {
		for name, member := range r.Properties {
			members[name] = append(members[name], member)
		}
		if r.Items != nil {
			items = append(items, r.Items)
		}
	}
	return members, items
}

// editor changes one chart.
type editor struct {
	*oddities
	*rand.Rand
	numbers, texts []any
}

func pick[T any](e editor, from []T) T { return from[e.IntN(len(from))] }

// value makes up something that one of the rules allows.
func (e editor) value(rules []*rule, depth int) any {
	members, items := e.inside(rules)
	var choices []any
	for _, r := range e.forms(rules...) {
		if words := slices.Concat(r.Enum, r.Examples); len(words) > 0 {
			choices = append(choices, pick(e, words), pick(e, words))
			continue
		}
		for _, kind := range []struct {
			name   string
			values []any
		}{{"number", e.numbers}, {"number", e.numbers}, {"string", e.texts}, {"boolean", []any{true, false}}} {
			if bytes.Contains(r.Type, []byte(kind.name)) {
				choices = append(choices, pick(e, kind.values))
			}
		}
	}
	switch {
	case depth > 0 && items != nil && (choices == nil || e.IntN(2) == 0):
		list := make([]any, pick(e, []int{0, 1, 2, 2, 2, 3}))
		for i := range list {
			list[i] = e.value(items, depth-1)
		}
		return list
	case depth > 0 && len(members) > 0 && (choices == nil || e.IntN(4) == 0):
		name := pick(e, slices.Sorted(maps.Keys(members)))
		return map[string]any{name: e.value(members[name], depth-1)}
	case choices == nil:
		return pick(e, pick(e, [][]any{e.numbers, e.texts, {nil}}))
	}
	return pick(e, choices)
}

// change sets one property, in v or somewhere inside it.
func (e editor) change(v any, rules []*rule) any {
	members, items := e.inside(rules)
	switch v := v.(type) {
	case []any:
		if len(v) > 0 {
			i := e.IntN(len(v))
			v[i] = e.change(v[i], items)
			return v
		}
	case map[string]any:
		written := slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(name string) bool { return name == "type" && len(v) > 1 })
		if len(written) > 0 && (len(members) == 0 || v["field"] == nil && v["type"] == nil && e.IntN(8) > 0 || e.IntN(3) == 0) {
			name := pick(e, written)
			v[name] = e.change(v[name], members[name])
			return v
		}
		if len(members) > 0 {
			name := pick(e, slices.Sorted(maps.Keys(members)))
			v[name] = e.value(members[name], 3)
			return v
		}
	}
	return e.value(rules, 3)
}

// draw makes the chart of that number from the values given, and returns whether it was drawn, or what is wrong with Prism.
func (o *oddities) draw(t *testing.T, number uint64, numbers, texts []any) (drawn bool, err error) {
	e := editor{o, rand.New(rand.NewPCG(number, 0)), numbers, texts}
	var chart, data map[string]any
	if json.Unmarshal(pick(e, o.charts), &chart) != nil || json.Unmarshal(o.data, &data) != nil {
		t.Fatal("a probe is not JSON")
	}
	if chart["data"] == nil {
		chart["data"] = data
	}
	for range 1 + e.IntN(3) {
		e.change(chart, []*rule{o.schema})
	}
	text, err := json.Marshal(chart)
	if err != nil {
		t.Fatal(err)
	}
	opts := []prism.Option{prism.Now(time.Unix(0, 0)), pick(e, []prism.Option{prism.SVG, prism.SVG, prism.SVG, prism.Hover(), prism.PNG, prism.PDF})}
	var out bytes.Buffer
	compiled, err := o.engine.Compile(text)
	if err == nil {
		_, err = compiled.Render(t.Context(), &out, opts...)
	}
	if drawn = err == nil; !drawn {
		err = faulttest.Fault(err)
	} else if opts[1] != prism.PNG && opts[1] != prism.PDF {
		err = faulttest.CheckSVG(out.Bytes())
	}
	if err != nil {
		err = fmt.Errorf("chart %d: %w\n%s", number, err, text)
	}
	return drawn, err
}

func TestOddChartsAreSoundOrRefused(t *testing.T) {
	o, count := newOddities(t), uint64(0)
	for i := range *oddCharts {
		drawn, err := o.draw(t, *oddSeed+i, oddNumbers, oddTexts)
		if err != nil {
			t.Error(err)
		} else if drawn {
			count++
		}
	}
	if t.Logf("%d of %d were drawn", count, *oddCharts); count < *oddCharts/3 {
		t.Error("too few were drawn to show anything")
	}
}

func FuzzOddChart(f *testing.F) {
	o := newOddities(f)
	for i, text := range oddTexts {
		f.Add(uint64(i)<<32, text.(string), math.Pow(-10, float64(i)))
	}
	f.Fuzz(func(t *testing.T, number uint64, text string, x float64) {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			t.Skip("JSON has no such number")
		}
		if _, err := o.draw(t, number, []any{x, x, -x, pickOdd(oddNumbers, number)}, []any{text, text, pickOdd(oddTexts, number)}); err != nil {
			t.Fatal(err)
		}
	})
}

func pickOdd(from []any, number uint64) any { return from[number%uint64(len(from))] }
