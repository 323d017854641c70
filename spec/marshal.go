package spec

import (
	"reflect"

	"github.com/prism/prism/internal/lang"
)

// Marshal returns a value of the language, such as a view or a config, as compact JSON
// that decodes to the same thing. Properties come in the order of their fields, and positions are
// left out, so two values that mean the same have the same text.
func Marshal[T any](v *T) []byte {
	if v == nil {
		return []byte("null")
	}
	return encode(reflect.ValueOf(v).Elem(), shapeOf(reflect.TypeFor[T]())).AppendJSON(nil)
}

func encodeOf[T any](v *T) lang.Value {
	return encode(reflect.ValueOf(v).Elem(), shapeOf(reflect.TypeFor[T]()))
}

func encode(v reflect.Value, s *shape) lang.Value {
	switch s.form {
	case formBool:
		return lang.Bool(v.Bool())
	case formNumber:
		return lang.Number(v.Float())
	case formString:
		return lang.String(v.String())
	case formValue:
		return v.Interface().(lang.Value)
	case formRaw:
		return lang.Value{Kind: lang.KindNumber, Str: string(v.Bytes())} // a number's spelling is written as it is
	case formPointer:
		if v.IsNil() {
			return lang.Value{}
		}
		return encode(v.Elem(), s.elem.get())
	case formProp:
		return encodeProp(v, s)
	case formList:
		items := make([]lang.Value, v.Len())
		for i := range items {
			items[i] = encode(v.Index(i), s.elem.get())
		}
		if len(items) == 1 && s.typ == reflect.TypeFor[lang.Text]() {
			return items[0]
		}
		return lang.Array(items...)
	case formDict:
		members := make(lang.Dict[lang.Value], v.Len())
		for i := range members {
			members[i] = lang.Member[lang.Value]{Key: v.Index(i).Field(0).String(), Value: encode(v.Index(i).Field(1), s.elem.get())}
		}
		return lang.Object(members)
	case formEncoding:
		return encodeEncoding(v.Interface().(lang.Encoding))
	case formStyle:
		style := v.Interface().(lang.Style)
		members := encodeOf(&style.Mark).Members
		for _, m := range encodeOf(&style.Axis).Members {
			members = members.With(m.Key, m.Value)
		}
		return lang.Object(members)
	default:
		return encodeStruct(v, s)
	}
}

func encodeProp(v reflect.Value, s *shape) lang.Value {
	var out lang.Value
	if text := v.Field(propExpr).String(); text != "" {
		out = lang.Object(lang.Dict[lang.Value]{{Key: "expr", Value: lang.String(text)}})
	} else if !v.Field(propNull).Bool() {
		out = encode(v.Field(propV), s.elem.get())
	}
	cases := v.Field(propIf)
	if cases.Len() == 0 {
		return out
	}
	conditions := make([]lang.Value, cases.Len())
	for i := range conditions {
		test := cases.Index(i).Field(0).Interface().(*lang.Predicate)
		conditions[i] = lang.Object(lang.Dict[lang.Value]{{Key: "test", Value: encodeOf(test)}, {Key: "value", Value: encodeProp(cases.Index(i).Field(1).Elem(), s)}})
	}
	return lang.Object(lang.Dict[lang.Value]{{Key: "condition", Value: lang.Array(conditions...)}, {Key: "value", Value: out}})
}

func encodeEncoding(e lang.Encoding) lang.Value {
	members := make(lang.Dict[lang.Value], len(e.Entries))
	for i, entry := range e.Entries {
		defs := encodeOf(&entry.Defs)
		if !entry.List && len(defs.Items) == 1 {
			defs = defs.Items[0]
		}
		members[i] = lang.Member[lang.Value]{Key: string(entry.Channel), Value: defs}
	}
	return lang.Object(members)
}

func encodeStruct(v reflect.Value, s *shape) lang.Value {
	if s.null != nil && v.FieldByIndex(s.null).Bool() {
		return lang.Value{}
	}
	if s.listed != nil && !v.FieldByIndex(s.listed).IsNil() {
		listed := v.FieldByIndex(s.listed).Elem()
		return encode(listed, shapeOf(listed.Type()))
	}
	if s.kind != nil {
		if f := s.bareFor(lang.Kind(v.FieldByIndex(s.kind).Uint())); f != nil {
			return encode(v.FieldByIndex(f.index), f.get())
		}
	}
	var members lang.Dict[lang.Value]
	var bare *field
	for i := range s.fields {
		f := &s.fields[i]
		switch fv := v.FieldByIndex(f.index); {
		case fv.IsZero() && !f.required:
		case f.whole:
			return encode(fv, f.get())
		case f.named:
			members = append(members, encode(fv, f.get()).Members...)
		case f.name == "":
			bare = f
		case !fv.IsZero() || bare == nil:
			members = append(members, lang.Member[lang.Value]{Key: f.name, Value: encode(fv, f.get())})
		}
	}
	if bare != nil && members == nil {
		return encode(v.FieldByIndex(bare.index), bare.get())
	}
	switch u := v.Interface().(type) { // these may be the empty string
	case lang.Field:
		if u.Repeat == "" {
			return lang.String(u.Name)
		}
	case lang.Paint:
		return lang.String(u.Color)
	}
	return lang.Object(members)
}
