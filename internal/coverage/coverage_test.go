//go:build conformance

package coverage

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism"
)

var schemaPath = flag.String("vega-lite-schema", "../../../shared/vega-lite/schema.json", "the path of Vega-Lite's JSON Schema")

func read(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEveryPropertyIsAccountedFor(t *testing.T) {
	s := &schema{names: map[string]string{}}
	if err := json.Unmarshal(read(t, *schemaPath), &s.root); err != nil {
		t.Fatal(err)
	}
	var probes struct {
		Data   any
		Tries  map[string][]any
		Charts map[string]map[string]any
	}
	if err := yaml.Unmarshal(read(t, "testdata/probes.yaml"), &probes); err != nil {
		t.Fatal(err)
	}
	p := &prober{
		schema: s, t: t, engine: prism.New(prism.WithFS(os.DirFS("testdata")), prism.WithWorkers(1)),
		tries: probes.Tries, drawn: map[property][]byte{}, refused: map[property]bool{},
	}
	for _, name := range sortedKeys(probes.Charts) {
		chart := probes.Charts[name]
		if chart["data"] == nil {
			chart["data"] = probes.Data
		}
		p.probe(name, chart)
	}

	all, doc := s.properties(), string(read(t, "../../docs/vega-lite.md"))
	idle, refused := listed(t, doc, "Without effect", all), listed(t, doc, "Refused", all)
	silent := map[string][]string{}
	for q := range all {
		switch drawn := p.drawn[q] != nil; {
		case drawn && (idle[q] || refused[q]):
			t.Errorf("%s: the docs list %s, but it changes the picture in %s", q.owner, q.name, p.drawn[q])
		case !drawn && refused[q] != p.refused[q]:
			t.Errorf("%s: %s is listed as refused: %t; it is refused: %t", q.owner, q.name, refused[q], p.refused[q])
		case !drawn && !idle[q] && !refused[q]:
			silent[q.owner] = append(silent[q.owner], q.name)
		}
	}
	for _, owner := range sortedKeys(silent) {
		t.Errorf("%s: no chart shows %s", owner, strings.Join(slices.Sorted(slices.Values(silent[owner])), " "))
	}
	if len(silent) > 0 {
		t.Log("Draw each of those, add a chart to testdata/probes.yaml in which it shows, or list it in docs/vega-lite.md.")
	}
	t.Logf("%d properties: %d drawn, %d without effect, %d refused; %d renders", len(all), len(p.drawn), len(idle), len(refused), p.renders)
}

// listed reads the table under a heading. A row has owners, separated by commas, and then property names in code style or "All".
func listed(t *testing.T, doc, heading string, all map[property]bool) map[property]bool {
	t.Helper()
	_, section, _ := strings.Cut(doc, "### "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	_, rows, ok := strings.Cut(section, "---|\n")
	if !ok {
		t.Errorf("the docs have no table under %q", heading)
	}
	list, code := map[property]bool{}, regexp.MustCompile("`(.+?)`")
	for row := range strings.Lines(rows) {
		cells := strings.Split(row, "|")
		if len(cells) < 4 {
			break
		}
		for owner := range strings.SplitSeq(strings.Trim(strings.ReplaceAll(cells[1], "`", ""), " "), ", ") {
			var found []property
			if strings.TrimSpace(cells[2]) == "All" {
				found = slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(q property) bool { return q.owner != owner })
			}
			for _, m := range code.FindAllStringSubmatch(cells[2], -1) {
				found = append(found, property{owner, m[1]})
			}
			if len(found) == 0 {
				t.Errorf("the docs list nothing that the schema has for %s", owner)
			}
			for _, q := range found {
				if list[q] = true; !all[q] {
					t.Errorf("%s: the docs list %s, which the schema does not have", q.owner, q.name)
				}
			}
		}
	}
	return list
}
