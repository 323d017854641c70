package spec

import (
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// viewKinds lists the properties that say what a view is, with the one that wins first.
const viewKinds = "facet repeat hconcat vconcat concat layer mark"

func (d *decoder) settleView(v *lang.View, n *node, at diag.Pointer) bool {
	d.adoptSelections(v)
	kind := ""
	for name := range strings.FieldsSeq(viewKinds) {
		if kid := n.get(name); kid == nil || kid.kind == lang.KindNull {
			continue
		}
		if kind == "" {
			kind = name
		} else {
			d.misplaced(name, "beside "+`"`+kind+`"`, "a view is of one kind; nest one view in the other", at)
			drop(v, name)
		}
	}
	if kind != "" {
		d.checkPlaces(v, n, kind, at)
	}
	switch {
	case kind == "":
		v.Mark = nil
		return at == "" || d.missingOneOf("what to draw", "mark layer facet repeat concat hconcat vconcat", at)
	case kind == "mark" && v.Mark != nil && v.Mark.Type == "":
		return !n.get("mark").hasValue("type") && d.missing("type", at.Key("mark"))
	case (kind == "facet" || kind == "repeat") && !n.hasValue("spec"):
		return d.missing("spec", at)
	}
	if kind != "mark" {
		v.Mark = nil
	}
	return true
}

func drop(v *lang.View, kind string) {
	switch kind {
	case "repeat":
		v.Repeat = nil
	case "hconcat":
		v.HConcat = nil
	case "vconcat":
		v.VConcat = nil
	case "concat":
		v.Concat = nil
	case "layer":
		v.Layer = nil
	}
}

// checkPlaces warns of properties that belong to other kinds of view, and removes those that later stages might heed.
func (d *decoder) checkPlaces(v *lang.View, n *node, kind string, at diag.Pointer) {
	single, nests := kind == "mark" || kind == "layer", kind == "facet" || kind == "repeat"
	for i := range n.kids {
		switch key := n.kids[i].key; {
		case at != "" && hasWord("config autosize background padding datasets", key):
			d.misplaced(key, "inside another view", "move it to the top level", at)
		case !single && hasWord("encoding projection width height view", key):
			d.misplaced(key, "on a "+kind+" view", "move it into the views inside", at)
		case !nests && key == "spec":
			d.misplaced(key, "without facet or repeat", `add "facet" or "repeat", or remove it`, at)
		}
	}
	if !single {
		v.Encoding, v.Projection, v.Width, v.Height, v.View = nil, nil, nil, nil, nil
	}
	if !nests {
		v.Spec = nil
	}
}

// adoptSelections turns Vega-Lite 4's selections into parameters.
func (d *decoder) adoptSelections(v *lang.View) {
	for _, m := range v.Selection {
		s := m.Value
		if s.Type == "" {
			d.missing("type", s.At)
		}
		if s.Empty == "none" {
			d.neverEmpty = append(d.neverEmpty, m.Key)
		}
		v.Params = append(v.Params, &lang.Param{At: s.At, Name: m.Key, Value: s.Init, Bind: s.Bind, Select: s})
		s.Init, s.Bind, s.Empty = nil, nil, ""
	}
	v.Selection = nil
}

// finishSelections tells each of Vega-Lite 4's tests whether its selection may be empty, once all are known.
func (d *decoder) finishSelections() {
	slices.Sort(d.neverEmpty)
	for _, test := range d.legacyTests {
		if _, ok := slices.BinarySearch(d.neverEmpty, test.Param); ok {
			test.Empty = lang.Of(false)
		}
	}
}

// isPlainVega reports whether the top of a document is in Vega's language.
func isPlainVega(root *node) bool {
	if root.hasAny(viewKinds) {
		return false
	}
	schema := root.get("$schema")
	return schema != nil && strings.Contains(schema.text, "/schema/vega/") || root.hasAny("marks scales signals axes")
}
