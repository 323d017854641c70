//go:build conformance

package coverage

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
)

// prober changes a chart one property at a time, wherever the schema allows one, and notes which changes show.
type prober struct {
	*schema
	t      *testing.T
	engine *prism.Engine
	// tries has values by property name, for where the schema's types suggest none that would show.
	tries map[string][]any

	chart  map[string]any
	before outcome

	// drawn has the changed chart that proves each property.
	drawn   map[property][]byte
	refused map[property]bool
	renders int
}

type outcome struct {
	text, svg []byte
	notes     diag.List
}

func (p *prober) render() outcome {
	p.renders++
	text, err := json.Marshal(p.chart)
	if err != nil {
		p.t.Fatal(err)
	}
	var svg bytes.Buffer
	var notes diag.List
	chart, err := p.engine.Compile(text)
	if err == nil {
		notes, err = chart.Render(p.t.Context(), &svg, prism.Now(time.Unix(0, 0)))
	}
	return outcome{text, svg.Bytes(), append(notes, diag.From(err, diag.SpecBadValue, "")...)}
}

func (p *prober) probe(name string, chart map[string]any) {
	p.chart = chart
	if p.before = p.render(); p.before.notes.HasErrors() {
		p.t.Errorf("the chart %q does not draw: %v", name, p.before.notes)
		return
	}
	p.visit(chart, p.forms(p.root, ""), "", nil)
}

// visit probes the objects in v. Whatever shows there also proves the properties above, which hold it.
func (p *prober) visit(v any, forms []form, at diag.Pointer, above []property) {
	switch v := v.(type) {
	case []any:
		var items []form
		for _, f := range forms {
			items = append(items, p.items(f)...)
		}
		for i, item := range v {
			p.visit(item, items, at.Index(i), above)
		}
	case map[string]any:
		owned, members := map[string][]property{}, map[string][]form{}
		for _, f := range forms {
			if !f.fits(v) {
				continue
			}
			for _, key := range slices.Compact(slices.Sorted(slices.Values(append(sortedKeys(f.Properties), sortedKeys(v)...)))) {
				for _, m := range p.member(f, key) {
					if !slices.Contains(members[key], m) {
						members[key] = append(members[key], m)
					}
				}
				if f.Properties[key] != nil {
					owned[key] = append(owned[key], property{f.owner, key})
				}
			}
		}
		for _, key := range sortedKeys(members) {
			path := slices.Concat(above, owned[key])
			p.visit(v[key], members[key], at.Key(key), path)
			if owned[key] != nil && slices.ContainsFunc(path, func(q property) bool { return p.drawn[q] == nil }) {
				p.vary(v, key, slices.Concat(p.tries[key], p.samples(members[key])), at.Key(key), path, owned[key])
			}
		}
	}
}

// vary removes a property and gives it each of the values, until the picture changes.
func (p *prober) vary(object map[string]any, key string, values []any, at diag.Pointer, path, own []property) {
	old, written := object[key]
	defer func() {
		if object[key] = old; !written {
			delete(object, key)
		}
	}()
	shows := func() bool {
		after := p.render()
		if slices.ContainsFunc(after.notes, func(d diag.Diagnostic) bool { return d.Pointer == at && isRefusal(d.Code) }) {
			for _, q := range own {
				p.refused[q] = true
			}
			return false
		}
		// A name that a transform gives shows when the old name is missed somewhere else.
		missed := (key == "as" || key == "param") && slices.ContainsFunc(after.notes, func(d diag.Diagnostic) bool {
			return d.Pointer != at && (d.Code == diag.ResolveUnknownField || d.Code == diag.ExprUnknownName)
		})
		if !missed && (after.notes.HasErrors() || bytes.Equal(after.svg, p.before.svg)) {
			return false
		}
		for _, q := range path {
			if p.drawn[q] == nil {
				p.drawn[q] = after.text
			}
		}
		return true
	}
	if delete(object, key); written && shows() {
		return
	}
	for _, v := range values {
		if object[key] = v; shows() {
			return
		}
	}
}

func isRefusal(code diag.Code) bool {
	return code == diag.CompileUnsupported || code == diag.SpecMisplacedProperty
}
