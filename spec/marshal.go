package spec

import "reflect"

// Marshal returns one of this package's values, such as a *[View] or a *[Config], as compact JSON
// that decodes to the same thing. Properties come in the order of their fields, and positions are
// left out, so two values that mean the same have the same text.
func Marshal[T any](v *T) []byte {
	if v == nil {
		return []byte("null")
	}
	return encode(reflect.ValueOf(v).Elem(), shapeOf(reflect.TypeFor[T]())).appendJSON(nil)
}

func encodeOf[T any](v *T) Value {
	return encode(reflect.ValueOf(v).Elem(), shapeOf(reflect.TypeFor[T]()))
}

func encode(v reflect.Value, s *shape) Value {
	switch s.form {
	case formBool:
		return Bool(v.Bool())
	case formNumber:
		return Number(v.Float())
	case formString:
		return String(v.String())
	case formValue:
		return v.Interface().(Value)
	case formRaw:
		return Value{Kind: KindNumber, Str: string(v.Bytes())} // a number's spelling is written as it is
	case formPointer:
		if v.IsNil() {
			return Value{}
		}
		return encode(v.Elem(), s.elem.get())
	case formProp:
		return encodeProp(v, s)
	case formList:
		items := make([]Value, v.Len())
		for i := range items {
			items[i] = encode(v.Index(i), s.elem.get())
		}
		if len(items) == 1 && s.typ == reflect.TypeFor[Text]() {
			return items[0]
		}
		return Array(items...)
	case formDict:
		members := make(Dict[Value], v.Len())
		for i := range members {
			members[i] = Member[Value]{v.Index(i).Field(0).String(), encode(v.Index(i).Field(1), s.elem.get())}
		}
		return Object(members)
	case formEncoding:
		return encodeEncoding(v.Interface().(Encoding))
	case formStyle:
		style := v.Interface().(Style)
		members := encodeOf(&style.Mark).Members
		for _, m := range encodeOf(&style.Axis).Members {
			members = members.With(m.Key, m.Value)
		}
		return Object(members)
	default:
		return encodeStruct(v, s)
	}
}

func encodeProp(v reflect.Value, s *shape) Value {
	var out Value
	if text := v.Field(propExpr).String(); text != "" {
		out = Object(Dict[Value]{{"expr", String(text)}})
	} else if !v.Field(propNull).Bool() {
		out = encode(v.Field(propV), s.elem.get())
	}
	cases := v.Field(propIf)
	if cases.Len() == 0 {
		return out
	}
	conditions := make([]Value, cases.Len())
	for i := range conditions {
		test := cases.Index(i).Field(0).Interface().(*Predicate)
		conditions[i] = Object(Dict[Value]{{"test", encodeOf(test)}, {"value", encodeProp(cases.Index(i).Field(1).Elem(), s)}})
	}
	return Object(Dict[Value]{{"condition", Array(conditions...)}, {"value", out}})
}

func encodeEncoding(e Encoding) Value {
	members := make(Dict[Value], len(e.Entries))
	for i, entry := range e.Entries {
		defs := encodeOf(&entry.Defs)
		if !entry.List && len(defs.Items) == 1 {
			defs = defs.Items[0]
		}
		members[i] = Member[Value]{string(entry.Channel), defs}
	}
	return Object(members)
}

func encodeStruct(v reflect.Value, s *shape) Value {
	if s.null != nil && v.FieldByIndex(s.null).Bool() {
		return Value{}
	}
	if s.kind != nil {
		if f := s.bareFor(Kind(v.FieldByIndex(s.kind).Uint())); f != nil {
			return encode(v.FieldByIndex(f.index), f.get())
		}
	}
	var members Dict[Value]
	var bare *field
	for i := range s.fields {
		f := &s.fields[i]
		switch fv := v.FieldByIndex(f.index); {
		case fv.IsZero() && !f.required:
		case f.whole:
			return encode(fv, f.get())
		case f.name == "":
			bare = f
		case !fv.IsZero() || bare == nil:
			members = append(members, Member[Value]{f.name, encode(fv, f.get())})
		}
	}
	if bare != nil && members == nil {
		return encode(v.FieldByIndex(bare.index), bare.get())
	}
	switch u := v.Interface().(type) { // these may be the empty string
	case Field:
		if u.Repeat == "" {
			return String(u.Name)
		}
	case Paint:
		return String(u.Color)
	}
	return Object(members)
}
