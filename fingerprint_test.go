package prism_test

import (
	"context"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/prism/prism"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// storedFunction is a catalog with one function, f, whose body it is.
type storedFunction struct {
	source.Catalog
	body string
}

func (s storedFunction) Function(_ context.Context, name string) ([]string, string, error) {
	if name != "f" {
		return nil, "", fs.ErrNotExist
	}
	return nil, s.body, nil
}

func fingerprintOf(ctx context.Context, t *testing.T, engine *prism.Engine, spec string, opts ...prism.Option) string {
	t.Helper()
	fingerprint := "not called"
	out, _, err := render(ctx, engine, spec, append(opts, prism.Fingerprint(func(f string) bool { fingerprint = f; return false }))...)
	if out != "" || err != nil {
		t.Fatalf("a render that was stopped wrote %d bytes, with the error %v", len(out), err)
	}
	return fingerprint
}

func TestFingerprintChangesWithEveryInput(t *testing.T) {
	const spec = "params: [{name: p}]\n" + fruit + bars
	supplied := func(json string) prism.Option {
		rows, err := table.FromInline([]byte(json), nil, limits.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		return prism.Data("rows", rows)
	}
	file := func(csv string) prism.EngineOption { return prism.WithFS(fstest.MapFS{"a.csv": {Data: []byte(csv)}}) }
	function := func(body string) prism.EngineOption { return prism.WithCatalog(storedFunction{body: body}) }
	day1, day2 := prism.Now(time.Unix(0, 0)), prism.Now(time.Unix(86400, 0))
	calls := spec + "transform: [{filter: f()}]"
	seen := map[string]string{}
	for name, c := range map[string]struct {
		spec   string
		option prism.Option
		engine prism.EngineOption
		user   string
	}{
		"plain": {}, "spec": {spec: spec + "title: a"}, "JSON": {spec: `{"mark": "bar"}`}, "other JSON": {spec: `{"mark": "tick"}`},
		"png": {option: prism.PNG}, "size": {option: prism.Size(300, 0)}, "scale": {option: prism.Scale(2)}, "theme": {option: prism.Theme("dark")},
		"zone": {option: prism.Timezone("Asia/Tokyo")}, "locale": {option: prism.Locale("de-DE")}, "seed": {option: prism.Seed(1)},
		"config": {option: prism.Config("", []byte("padding: 1"))}, "other config": {option: prism.Config("", []byte("padding: 2"))},
		"a time": {option: prism.Param("p", time.Unix(0, 0))}, "its text": {option: prism.Param("p", table.Timestamp(0).String())},
		"a list": {option: prism.Param("p", []int{1, 2})}, "another list": {option: prism.Param("p", []int{12})},
		"ann": {user: "ann"}, "bob": {user: "bob"}, "font": {engine: prism.WithFont("go", goregular.TTF)},
		"rows": {spec: "data: {name: rows}\nmark: bar", option: supplied(`[{"a": 1}]`)}, "other rows": {spec: "data: {name: rows}\nmark: bar", option: supplied(`[{"a": 2}]`)},
		"file": {spec: "data: {url: a.csv}\nmark: bar", engine: file("a\n1")}, "other file": {spec: "data: {url: a.csv}\nmark: bar", engine: file("a\n2")},
		"function": {spec: calls, engine: function("true")}, "other function": {spec: calls, engine: function("false")},
		"now in a function": {spec: calls, engine: function("now()"), option: day1}, "later in a function": {spec: calls, engine: function("now()"), option: day2},
		"now in a title": {spec: spec + "title: {text: {expr: now()}}", option: day1}, "later in a title": {spec: spec + "title: {text: {expr: now()}}", option: day2},
	} {
		if c.spec == "" {
			c.spec = spec
		}
		opts, setup := []prism.Option{}, []prism.EngineOption{}
		if c.option != nil {
			opts = append(opts, c.option)
		}
		if c.engine != nil {
			setup = append(setup, c.engine)
		}
		ctx := source.WithCaller(t.Context(), source.Caller{User: c.user})
		got := fingerprintOf(ctx, t, prism.New(setup...), c.spec, opts...)
		if again := fingerprintOf(ctx, t, prism.New(setup...), c.spec, opts...); got == "" || got != again {
			t.Errorf("%s has the fingerprints %q and %q", name, got, again)
		}
		if other, taken := seen[got]; taken {
			t.Errorf("%s and %s have one fingerprint", name, other)
		}
		seen[got] = name
	}
	if got := seen[fingerprintOf(t.Context(), t, prism.New(), spec, day2)]; got != "plain" {
		t.Errorf("the time changes the fingerprint of a spec that does not read it")
	}
}

func TestNoFingerprintWithoutVersions(t *testing.T) {
	engine := prism.New(prism.WithFS(fstest.MapFS{"new.csv": {Data: []byte("a\n1"), ModTime: time.Now().Add(time.Hour)}}))
	for _, spec := range []string{
		"data: {url: new.csv}\nmark: bar",
		"data: {url: missing.csv}\nmark: bar",
		fruit + bars + "transform: [{lookup: sold, from: {data: {url: new.csv}, key: a}, as: b}]",
		fruit + "mark: {type: image, url: logo.png}",
	} {
		if got := fingerprintOf(t.Context(), t, engine, spec); got != "" {
			t.Errorf("%s\nhas the fingerprint %q", spec, got)
		}
	}
}

func TestParametersAreListedOnce(t *testing.T) {
	chart, err := prism.New().Compile([]byte(fruit + `
params: [{name: least, value: 1, bind: {input: range}}, {name: hidden, value: a}]
layer:
  - {mark: bar, params: [{name: pick, select: {type: point, fields: [fruit]}}]}
  - {mark: tick, params: [{name: pick, select: {type: point, fields: [fruit]}, bind: legend}]}`))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range chart.Parameters() {
		got = append(got, string(table.List(table.String(p.Name), p.Value, p.Bind, table.Bool(p.Selection)).AppendJSON(nil)))
	}
	if want := `["least",1,{"input":"range"},false] ["hidden","a",null,false] ["pick",null,"legend",true]`; strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
