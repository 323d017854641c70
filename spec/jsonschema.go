package spec

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// JSONSchema returns a JSON Schema (draft 7) of a spec, made from this package's types.
// The definition "Config" in it describes a config file.
//
// It is stricter than [Parse]: what Parse converts or ignores with a warning, it refuses.
func JSONSchema() Value {
	g := schemaWriter{named: map[string]bool{}}
	g.define("Expr", func() Value {
		text := object("type", String("string"))
		return object("properties", object("expr", text, "signal", text), "additionalProperties", Bool(false))
	})
	g.define("isExpr", func() Value {
		return object("type", String("object"), "anyOf", Array(having("expr"), having("signal")))
	})
	root := g.schema(shapeOf(reflect.TypeFor[View]()), &noRules)
	slices.SortFunc(g.definitions, func(a, b Member[Value]) int { return cmp.Compare(a.Key, b.Key) })
	return object(
		"$schema", String("http://json-schema.org/draft-07/schema#"),
		"title", String("Prism chart"),
		"description", String("Vega-Lite 5 and 6, with Prism's additions."),
		"allOf", Array(root),
		"definitions", Object(g.definitions),
	)
}

// schemaWriter chooses between a type's forms with if and then, never anyOf,
// so that a fault is reported once, against the form that its author meant.
type schemaWriter struct {
	definitions Dict[Value]
	named       map[string]bool
}

// object takes keys and their Values in turn.
func object(pairs ...any) Value {
	members := make(Dict[Value], len(pairs)/2)
	for i := range members {
		members[i] = Member[Value]{pairs[2*i].(string), pairs[2*i+1].(Value)}
	}
	return Object(members)
}

func (v Value) with(key string, member Value) Value { return Object(v.Members.With(key, member)) }

func wordList(words string) Value {
	var items []Value
	for word := range strings.FieldsSeq(words) {
		items = append(items, String(word))
	}
	return Array(items...)
}

func ofType(kinds string) Value {
	if !strings.Contains(kinds, " ") {
		return object("type", String(kinds))
	}
	return object("type", wordList(kinds))
}

func having(key string) Value { return object("type", String("object"), "required", wordList(key)) }

func choose(test, then, otherwise Value) Value {
	return object("if", test, "then", then, "else", otherwise)
}

func reference(name string) Value { return object("$ref", String("#/definitions/"+name)) }

func (g *schemaWriter) define(name string, build func() Value) Value {
	if !g.named[name] {
		g.named[name] = true
		built := build()
		g.definitions = append(g.definitions, Member[Value]{name, built})
	}
	return reference(name)
}

// definitionName names a type under the rules that narrow it, as in "Prop.string.align".
func definitionName(s *shape, r *rules) string {
	name := strings.NewReplacer(
		s.typ.PkgPath()+".", "", "[]", "List.", "[", ".", "]", "", "*", "", "float64", "number",
	).Replace(s.typ.Name())
	parts := []string{name, r.enum, r.kinds}
	if r.maxLen > 0 {
		parts = append(parts, strconv.Itoa(r.minLen)+"-"+strconv.Itoa(r.maxLen))
	}
	if r.cond {
		parts = append(parts, "conditional")
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), ".")
}

func (g *schemaWriter) schema(s *shape, r *rules) Value {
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
		return g.define(definitionName(s, r), func() Value { return g.prop(s, r) })
	case formList:
		return g.list(s, r)
	case formDict:
		out := ofType("object").with("additionalProperties", g.schema(s.elem.get(), r))
		if r.keys != "" {
			out = out.with("propertyNames", g.text(&rules{enum: r.keys}))
		}
		return out
	case formEncoding:
		return g.define("Encoding", g.encoding)
	case formStyle:
		return g.define("Style", g.style)
	default:
		if s.typ == reflect.TypeFor[Field]() && r.kinds != "repeat" {
			return ofType(textRules.kinds)
		}
		return g.define(definitionName(s, r), func() Value { return g.structure(s, r) })
	}
}

func (g *schemaWriter) text(r *rules) Value {
	if r.enum == "" {
		if hasWord(r.kinds, "number") {
			return ofType("string number")
		}
		return ofType("string")
	}
	return g.define("enum."+r.enum, func() Value {
		words, _ := keywords(r.enum)
		list := wordList(words)
		switch r.enum {
		case "timeUnit":
			pattern := "^(binned)?(utc)?(" + strings.ReplaceAll(timeUnitParts, " ", "|") + ")+$"
			return object("type", String("string"), "pattern", String(pattern), "examples", list)
		case "fontWeight":
			list.Items = append(list.Items, wordList("100 200 300 400 500 600 700 800 900").Items...)
			return choose(ofType("number"), object("minimum", Number(1), "maximum", Number(1000)), object("enum", list))
		case "order":
			list.Items = append(list.Items, Value{})
		}
		return object("enum", list)
	})
}

func (g *schemaWriter) value(r *rules) Value {
	switch r.kinds {
	case "":
		return object()
	case "datum":
		return g.define("Datum", func() Value {
			date := object("if", ofType("object"), "then", g.schema(shapeOf(reflect.TypeFor[DateTime]()), &noRules))
			repeat := g.structure(shapeOf(reflect.TypeFor[repeatRef]()), &noRules)
			return choose(reference("isExpr"), reference("Expr"), choose(having("repeat"), repeat, date))
		})
	}
	return ofType(r.kinds)
}

func (g *schemaWriter) prop(s *shape, r *rules) Value {
	plain := *r
	plain.cond = false
	if r.cond {
		outcome := object("value", g.schema(s, &plain), "expr", ofType("string"), "signal", ofType("string"))
		test := g.schema(shapeOf(reflect.TypeFor[Predicate]()), &noRules)
		one := having("test").with("properties", outcome.with("test", test)).with("additionalProperties", Bool(false))
		all := object("properties", outcome.with("condition", choose(ofType("array"), object("items", one), one)), "additionalProperties", Bool(false))
		return choose(having("condition"), all, g.schema(s, &plain))
	}
	out := object("if", ofType("null"), "else", g.schema(s.elem.get(), r))
	if s.elem.get().form == formDict {
		return out
	}
	return choose(reference("isExpr"), reference("Expr"), out)
}

func (g *schemaWriter) list(s *shape, r *rules) Value {
	if s.typ == reflect.TypeFor[Text]() {
		r = &textRules
	}
	itemRules := *r
	if s.elem.get().form != formList {
		itemRules.minLen, itemRules.maxLen = 0, 0
	}
	item := g.schema(s.elem.get(), &itemRules)
	out := ofType("array").with("items", item)
	if r.maxLen > 0 {
		out = out.with("minItems", Number(float64(r.minLen))).with("maxItems", Number(float64(r.maxLen)))
	}
	if s.takesOneItem() && r.minLen <= 1 {
		return choose(ofType("array"), out, item)
	}
	return out
}

func (g *schemaWriter) encoding() Value {
	def := g.schema(shapeOf(reflect.TypeFor[ChannelDef]()), &noRules)
	channels := object()
	for name := range strings.FieldsSeq(channelNames) {
		if Channel(name).takesList() {
			channels = channels.with(name, choose(ofType("array"), object("items", def), def))
		} else {
			channels = channels.with(name, def)
		}
	}
	return ofType("object").with("properties", channels).with("additionalProperties", Bool(false))
}

func (g *schemaWriter) style() Value {
	properties := g.properties(shapeOf(reflect.TypeFor[Axis]()), &noRules)
	for _, m := range g.properties(shapeOf(reflect.TypeFor[MarkDef]()), &noRules).Members {
		if m.Key == "orient" {
			m.Value = object("anyOf", Array(m.Value, properties.Get(m.Key)))
		}
		properties = properties.with(m.Key, m.Value)
	}
	return ofType("object").with("properties", properties).with("additionalProperties", Bool(false))
}

func (g *schemaWriter) properties(s *shape, r *rules) Value {
	var members Dict[Value]
	for i := range s.fields {
		if f := &s.fields[i]; f.name != "" && !f.whole {
			members = append(members, Member[Value]{f.name, g.schema(f.get(), f.rulesWithin(s, r))})
		}
	}
	return Object(members)
}

func (g *schemaWriter) structure(s *shape, r *rules) Value {
	var kinds []string
	var forms []Value
	for k := KindNull; k <= KindObject; k++ {
		f := s.bareFor(k)
		switch {
		case s.null != nil && k <= KindBool || k == KindObject && !s.onlyBare:
		case k == KindNumber && s.typ == reflect.TypeFor[Field]():
		case k == KindNull || f == nil:
			continue
		default:
			forms = append(forms, object("if", ofType(k.String()), "then", g.schema(f.get(), f.rulesWithin(s, r))))
		}
		kinds = append(kinds, k.String())
	}
	out, own := ofType(strings.Join(kinds, " ")), object()
	if !s.onlyBare {
		own = object("properties", g.properties(s, r), "additionalProperties", Bool(false))
	}
	if len(s.required) > 0 {
		var names []Value
		for _, f := range s.required {
			names = append(names, String(f.name))
		}
		own = own.with("required", Array(names...))
	}
	for _, f := range slices.Backward(s.whole) {
		own = choose(having(f.name), g.schema(f.get(), &f.rules), own)
	}
	out.Members = append(out.Members, own.Members...)
	if forms != nil {
		out = out.with("allOf", Array(forms...))
	}
	return out
}
