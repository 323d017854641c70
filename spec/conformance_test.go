//go:build conformance

package spec

import (
	"flag"
	"net/url"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
)

var vegaLiteSchema = flag.String("vega-lite-schema", "../../shared/vega-lite/schema.json", "the path of Vega-Lite's JSON Schema")

// TestVegaLiteSchemaIsCovered walks Vega-Lite's schema beside the types. Every property
// must have a field, and every kind of value and keyword that it allows must be taken.
func TestVegaLiteSchemaIsCovered(t *testing.T) {
	text, err := os.ReadFile(*vegaLiteSchema)
	if err != nil {
		t.Fatal(err)
	}
	root, found := parseJSON(text, limits.Default())
	if root == nil {
		t.Fatal(found)
	}
	schema := root.value(text)
	w := walker{t: t, definitions: schema.Get("definitions"), seen: map[visit]bool{}}
	w.walk(schema, shapeOf(reflect.TypeFor[lang.View]()), &noRules, "")
	if w.properties < 1000 {
		t.Errorf("the walk reached only %d properties", w.properties)
	}
	t.Logf("%d properties are known", w.properties)
}

type visit struct {
	definition string
	shape      *shape
	rules      rules
}

type walker struct {
	t           *testing.T
	definitions lang.Value
	seen        map[visit]bool
	properties  int
}

func (w *walker) walk(schema lang.Value, s *shape, r *rules, path string) {
	for s.form == formPointer {
		s = s.elem.get()
	}
	if ref := schema.Get("$ref").Str; ref != "" {
		name, _ := url.PathUnescape(strings.TrimPrefix(ref, "#/definitions/"))
		if key := (visit{name, s, *r}); !w.seen[key] {
			w.seen[key] = true
			w.walk(w.definitions.Get(name), s, r, path)
		}
		return
	}
	for _, branch := range schema.Get("anyOf").Items {
		w.walk(branch, s, r, path)
	}
	types, _ := schema.Get("type").Text()
	for k := lang.KindBool; k <= lang.KindObject; k++ { // null is taken everywhere
		if hasWord(strings.Join(types, " "), k.String()) {
			w.kind(schema, k, s, r, path)
		}
	}
}

// kind checks one of the kinds of value that the schema allows.
func (w *walker) kind(schema lang.Value, k lang.Kind, s *shape, r *rules, path string) {
	has := func(key string) bool { return schema.Get("properties").Get(key).Kind == lang.KindObject }
	switch s.form {
	case formProp:
		if has("condition") && r.cond || has("expr") && !has("condition") {
			return
		}
		fallthrough
	case formPointer:
		w.kind(schema, k, s.elem.get(), r, path)
	case formValue:
		if r.kinds == "datum" && k == lang.KindObject && !has("repeat") {
			w.kind(schema, k, shapeOf(reflect.TypeFor[lang.DateTime]()), &noRules, path)
		} else if r.kinds != "" && r.kinds != "datum" && !hasWord(r.kinds, k.String()) {
			w.t.Errorf("%s cannot be %s", path, phrase(k))
		}
	case formRaw:
	case formList:
		if k != lang.KindArray && s.takesOneItem() {
			w.kind(schema, k, s.elem.get(), r, path)
		} else if w.takes(k, s, path) {
			w.walk(schema.Get("items"), s.elem.get(), r, path+"/0")
		}
	case formString:
		if k == lang.KindNumber && r.enum != "" || w.takes(k, s, path) {
			w.keywords(schema, r, path)
		}
	case formStruct:
		if f := s.bareFor(k); f != nil && (k != lang.KindObject || s.onlyBare) {
			w.kind(schema, k, f.get(), f.rulesWithin(s, r), path)
		} else if (k != lang.KindBool || s.null == nil) && w.takes(k, s, path) {
			w.members(schema, s, r, path)
		}
	default:
		if w.takes(k, s, path) {
			w.members(schema, s, r, path)
		}
	}
}

func (w *walker) takes(k lang.Kind, s *shape, path string) bool {
	if !s.takes(k) {
		w.t.Errorf("%s cannot be %s", path, phrase(k))
	}
	return s.takes(k)
}

func (w *walker) keywords(schema lang.Value, r *rules, path string) {
	for _, v := range append(schema.Get("enum").Items, schema.Get("const")) {
		if word, ok := v.Text(); ok && r.enum != "" {
			d := decoder{words: Words}
			if d.keyword(word[0], r.enum, ""); len(d.found) > 0 {
				w.t.Errorf("%s cannot be %q", path, word[0])
			}
		}
	}
}

func (w *walker) members(schema lang.Value, s *shape, r *rules, path string) {
	properties := schema.Get("properties")
	for _, t := range s.listedIn(Words) {
		if properties.Get(t.Keyword()).Kind == lang.KindObject {
			w.kind(schema, lang.KindObject, shapeOf(reflect.TypeOf(t).Elem()), &noRules, path)
			return
		}
	}
	for _, f := range s.whole {
		if properties.Get(f.name).Kind == lang.KindObject {
			w.kind(schema, lang.KindObject, f.get(), &f.rules, path)
			return
		}
	}
	if s.form == formDict {
		w.walk(schema.Get("additionalProperties"), s.elem.get(), r, path+"/*")
	}
	for _, m := range properties.Members {
		w.properties++
		at := path + "/" + m.Key
		keys, _ := keywords(r.keys, Words)
		switch f := w.field(s, m.Key); {
		case s.form == formDict && (r.keys == "" || hasWord(keys, m.Key)):
			w.walk(m.Value, s.elem.get(), r, at)
		case s.form == formEncoding && hasWord(channelNames, m.Key):
			w.channel(m.Value, lang.Channel(m.Key), at)
		case s.form == formStyle && m.Key == "orient": // a mark's or an axis's, by its value
		case f == nil:
			w.t.Errorf("%s is not known", at)
		case f.named:
			w.walk(m.Value, f.get().elem.get(), &noRules, at)
		default:
			w.walk(m.Value, f.get(), f.rulesWithin(s, r), at)
		}
	}
}

func (w *walker) field(s *shape, key string) *field {
	if s.form == formStyle {
		return lang.First(shapeOf(reflect.TypeFor[lang.MarkDef]()).property(key, Words), shapeOf(reflect.TypeFor[lang.Axis]()).property(key, Words))
	}
	return s.property(key, Words)
}

func (w *walker) channel(schema lang.Value, c lang.Channel, path string) {
	for _, branch := range append(schema.Get("anyOf").Items, schema.With("anyOf", lang.Value{})) {
		if branch.Get("type").Str == "array" && takesList(c) {
			branch = branch.Get("items")
		}
		w.walk(branch, shapeOf(reflect.TypeFor[lang.ChannelDef]()), &noRules, path)
	}
}
