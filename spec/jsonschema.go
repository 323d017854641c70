package spec

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/lang"
)

// JSONSchema returns a JSON Schema (draft 7) of a spec, made from the language's types.
// The definition "Config" in it describes a config file.
//
// It is stricter than [Parse]: what Parse converts or ignores with a warning, it refuses.
func JSONSchema(words *lang.Vocabulary) lang.Value {
	g := schemaWriter{words: words, named: map[string]bool{}}
	g.define("Expr", func() lang.Value {
		text := object("type", lang.String("string"))
		return object("properties", object("expr", text, "signal", text), "additionalProperties", lang.Bool(false))
	})
	g.define("isExpr", func() lang.Value {
		return object("type", lang.String("object"), "anyOf", lang.Array(having("expr"), having("signal")))
	})
	root := g.schema(shapeOf(reflect.TypeFor[lang.View]()), &noRules)
	slices.SortFunc(g.definitions, func(a, b lang.Member[lang.Value]) int { return cmp.Compare(a.Key, b.Key) })
	return object(
		"$schema", lang.String("http://json-schema.org/draft-07/schema#"),
		"title", lang.String("Prism chart"),
		"description", lang.String("Vega-Lite 5 and 6, with Prism's additions."),
		"allOf", lang.Array(root),
		"definitions", lang.Object(g.definitions),
	)
}

// schemaWriter chooses between a type's forms with if and then, never anyOf,
// so that a fault is reported once, against the form that its author meant.
type schemaWriter struct {
	words       *lang.Vocabulary
	definitions lang.Dict[lang.Value]
	named       map[string]bool
}

// object takes keys and their Values in turn.
func object(pairs ...any) lang.Value {
	members := make(lang.Dict[lang.Value], len(pairs)/2)
	for i := range members {
		members[i] = lang.Member[lang.Value]{Key: pairs[2*i].(string), Value: pairs[2*i+1].(lang.Value)}
	}
	return lang.Object(members)
}

func wordList(words string) lang.Value {
	var items []lang.Value
	for word := range strings.FieldsSeq(words) {
		items = append(items, lang.String(word))
	}
	return lang.Array(items...)
}

func ofType(kinds string) lang.Value {
	if !strings.Contains(kinds, " ") {
		return object("type", lang.String(kinds))
	}
	return object("type", wordList(kinds))
}

func having(key string) lang.Value {
	return object("type", lang.String("object"), "required", wordList(key))
}

func choose(test, then, otherwise lang.Value) lang.Value {
	return object("if", test, "then", then, "else", otherwise)
}

func reference(name string) lang.Value { return object("$ref", lang.String("#/definitions/"+name)) }

func (g *schemaWriter) define(name string, build func() lang.Value) lang.Value {
	if !g.named[name] {
		g.named[name] = true
		built := build()
		g.definitions = append(g.definitions, lang.Member[lang.Value]{Key: name, Value: built})
	}
	return reference(name)
}

// definitionName names a type under the rules that narrow it, as in "Prop.string.align".
func definitionName(s *shape, r *rules) string {
	name := strings.NewReplacer(
		s.typ.PkgPath()+".", "", "[]", "List.", "[", ".", "]", "", "*", "", "float64", "number",
	).Replace(s.typ.Name())
	parts := []string{strings.ToUpper(name[:1]) + name[1:], r.enum, r.kinds}
	if r.maxLen > 0 {
		parts = append(parts, strconv.Itoa(r.minLen)+"-"+strconv.Itoa(r.maxLen))
	}
	if r.cond {
		parts = append(parts, "conditional")
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), ".")
}

func (g *schemaWriter) schema(s *shape, r *rules) lang.Value {
	switch s.form {
	case formBool:
		return ofType("boolean")
	case formNumber:
		return ofType("number")
	case formString:
		return g.text(r)
	case formValue:
		return g.value(r)
	case formRaw:
		return ofType("array object string")
	case formPointer:
		return g.schema(s.elem.get(), r)
	case formProp:
		return g.define(definitionName(s, r), func() lang.Value { return g.prop(s, r) })
	case formList:
		return g.list(s, r)
	case formDict:
		out := ofType("object").With("additionalProperties", g.schema(s.elem.get(), r))
		if r.keys != "" {
			out = out.With("propertyNames", g.text(&rules{enum: r.keys}))
		}
		return out
	case formEncoding:
		return g.define("Encoding", g.encoding)
	case formStyle:
		return g.define("Style", g.style)
	default:
		if s.typ == reflect.TypeFor[lang.Field]() && r.kinds != "repeat" {
			return ofType(textRules.kinds)
		}
		return g.define(definitionName(s, r), func() lang.Value { return g.structure(s, r) })
	}
}

func (g *schemaWriter) text(r *rules) lang.Value {
	if r.enum == "" {
		if hasWord(r.kinds, "number") {
			return ofType("string number")
		}
		return ofType("string")
	}
	return g.define("enum."+r.enum, func() lang.Value {
		words, _ := keywords(r.enum, g.words)
		list := wordList(words)
		switch r.enum {
		case "timeUnit":
			pattern := "^(binned)?(utc)?(" + strings.ReplaceAll(timeUnitParts, " ", "|") + ")+$"
			return object("type", lang.String("string"), "pattern", lang.String(pattern), "examples", list)
		case "fontWeight":
			list.Items = append(list.Items, wordList("100 200 300 400 500 600 700 800 900").Items...)
			return choose(ofType("number"), object("minimum", lang.Number(1), "maximum", lang.Number(1000)), object("enum", list))
		case "order":
			list.Items = append(list.Items, lang.Value{})
		}
		return object("enum", list)
	})
}

func (g *schemaWriter) value(r *rules) lang.Value {
	switch r.kinds {
	case "":
		return object()
	case "datum":
		return g.define("Datum", func() lang.Value {
			date := object("if", ofType("object"), "then", g.schema(shapeOf(reflect.TypeFor[lang.DateTime]()), &noRules))
			repeat := g.structure(shapeOf(reflect.TypeFor[repeatRef]()), &noRules)
			return choose(reference("isExpr"), reference("Expr"), choose(having("repeat"), repeat, date))
		})
	}
	return ofType(r.kinds)
}

func (g *schemaWriter) prop(s *shape, r *rules) lang.Value {
	plain := *r
	plain.cond = false
	if r.cond {
		outcome := object("value", g.schema(s, &plain), "expr", ofType("string"), "signal", ofType("string"))
		test := g.schema(shapeOf(reflect.TypeFor[lang.Predicate]()), &noRules)
		one := having("test").With("properties", outcome.With("test", test)).With("additionalProperties", lang.Bool(false))
		all := object("properties", outcome.With("condition", choose(ofType("array"), object("items", one), one)), "additionalProperties", lang.Bool(false))
		return choose(having("condition"), all, g.schema(s, &plain))
	}
	out := object("if", ofType("null"), "else", g.schema(s.elem.get(), r))
	if s.elem.get().form == formDict {
		return out
	}
	return choose(reference("isExpr"), reference("Expr"), out)
}

func (g *schemaWriter) list(s *shape, r *rules) lang.Value {
	if s.typ == reflect.TypeFor[lang.Text]() {
		r = &textRules
	}
	itemRules := *r
	if s.elem.get().form != formList {
		itemRules.minLen, itemRules.maxLen = 0, 0
	}
	item := g.schema(s.elem.get(), &itemRules)
	out := ofType("array").With("items", item)
	if r.maxLen > 0 {
		out = out.With("minItems", lang.Number(float64(r.minLen))).With("maxItems", lang.Number(float64(r.maxLen)))
	}
	if s.takesOneItem() && r.minLen <= 1 {
		return choose(ofType("array"), out, item)
	}
	return out
}

func (g *schemaWriter) encoding() lang.Value {
	def := g.schema(shapeOf(reflect.TypeFor[lang.ChannelDef]()), &noRules)
	channels := object()
	for name := range strings.FieldsSeq(channelNames) {
		if takesList(lang.Channel(name)) {
			channels = channels.With(name, choose(ofType("array"), object("items", def), def))
		} else {
			channels = channels.With(name, def)
		}
	}
	return ofType("object").With("properties", channels).With("additionalProperties", lang.Bool(false))
}

func (g *schemaWriter) style() lang.Value {
	properties := g.properties(shapeOf(reflect.TypeFor[lang.Axis]()), &noRules)
	for _, m := range g.properties(shapeOf(reflect.TypeFor[lang.MarkDef]()), &noRules).Members {
		if m.Key == "orient" {
			m.Value = object("anyOf", lang.Array(m.Value, properties.Get(m.Key)))
		}
		properties = properties.With(m.Key, m.Value)
	}
	return ofType("object").With("properties", properties).With("additionalProperties", lang.Bool(false))
}

func (g *schemaWriter) properties(s *shape, r *rules) lang.Value {
	var members lang.Dict[lang.Value]
	for i := range s.fields {
		if f := &s.fields[i]; f.name != "" && !f.whole {
			members = append(members, lang.Member[lang.Value]{Key: f.name, Value: g.schema(f.get(), f.rulesWithin(s, r))})
		} else if f.named {
			for name := range strings.FieldsSeq(f.members(g.words)) {
				members = members.With(name, g.schema(f.get().elem.get(), &noRules))
			}
		}
	}
	return lang.Object(members)
}

func (g *schemaWriter) structure(s *shape, r *rules) lang.Value {
	var kinds []string
	var forms []lang.Value
	for k := lang.KindNull; k <= lang.KindObject; k++ {
		f := s.bareFor(k)
		switch {
		case s.null != nil && k <= lang.KindBool || k == lang.KindObject && !s.onlyBare:
		case k == lang.KindNumber && s.typ == reflect.TypeFor[lang.Field]():
		case k == lang.KindNull || f == nil:
			continue
		default:
			forms = append(forms, object("if", ofType(k.String()), "then", g.schema(f.get(), f.rulesWithin(s, r))))
		}
		kinds = append(kinds, k.String())
	}
	out, own := ofType(strings.Join(kinds, " ")), object()
	if !s.onlyBare {
		own = object("properties", g.properties(s, r), "additionalProperties", lang.Bool(false))
	}
	if len(s.required) > 0 {
		var names []lang.Value
		for _, f := range s.required {
			names = append(names, lang.String(f.name))
		}
		own = own.With("required", lang.Array(names...))
	}
	for _, f := range slices.Backward(s.whole) {
		own = choose(having(f.name), g.schema(f.get(), &f.rules), own)
	}
	for _, t := range slices.Backward(s.listedIn(g.words)) {
		own = choose(having(t.Keyword()), g.schema(shapeOf(reflect.TypeOf(t)), &noRules), own)
	}
	out.Members = append(out.Members, own.Members...)
	if forms != nil {
		out = out.With("allOf", lang.Array(forms...))
	}
	return out
}
