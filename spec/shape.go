package spec

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/prism/prism/internal/lang"
)

// form says how a Go type is written in JSON.
type form uint8

const (
	formBool form = iota
	formNumber
	formString
	formValue
	formRaw
	formPointer
	formProp
	formList
	formDict
	formStruct
	formEncoding
	formStyle
)

// The places of the fields of a [lang.Prop].
const (
	propV = iota
	propNull
	propExpr
	propIf
	propAt
)

// shape is what the struct tags say about one type. Shapes are built when first
// needed, so a small spec pays only for the types that it uses.
type shape struct {
	form form
	typ  reflect.Type
	elem lazyShape // of a pointer, Prop, list or Dict

	fields                 []field // with those of embedded structs
	bare, whole, required  []*field
	named                  *field
	at, null, kind, listed []int // the paths of the fields At, Null, Kind and Listed, where there are any
	onlyBare               bool  // no field has a property, so the type is never an object of them
}

type lazyShape struct {
	typ   reflect.Type
	shape atomic.Pointer[shape]
}

func (l *lazyShape) get() *shape {
	s := l.shape.Load()
	if s == nil {
		s = shapeOf(l.typ)
		l.shape.Store(s)
	}
	return s
}

// field is one field of a struct.
type field struct {
	lazyShape
	name                                 string // empty if it has no property of its own
	index                                []int
	bare, whole, named, required, legacy bool
	rules
}

// rules narrow the values of a field. They reach the leaves of a Prop, list or union.
type rules struct {
	enum, keys, kinds string
	minLen, maxLen    int // no bound if maxLen is 0
	cond              bool
}

var shapes sync.Map // reflect.Type to *shape

func shapeOf(t reflect.Type) *shape {
	if s, ok := shapes.Load(t); ok {
		return s.(*shape)
	}
	s := &shape{typ: t}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[lang.Value]():
		s.form = formValue
	case t == reflect.TypeFor[lang.Raw]():
		s.form = formRaw
	case t == reflect.TypeFor[lang.Encoding]():
		s.form = formEncoding
	case t == reflect.TypeFor[lang.Style]():
		s.form = formStyle
	case kind == reflect.Bool:
		s.form = formBool
	case kind == reflect.Float64:
		s.form = formNumber
	case kind == reflect.String:
		s.form = formString
	case kind == reflect.Pointer:
		s.form, s.elem.typ = formPointer, t.Elem()
	case strings.HasPrefix(t.Name(), "Prop["):
		s.form, s.elem.typ = formProp, t.Field(propV).Type
	case strings.HasPrefix(t.Name(), "Dict["):
		s.form, s.elem.typ = formDict, t.Elem().Field(1).Type
	case kind == reflect.Slice:
		s.form, s.elem.typ = formList, t.Elem()
	default:
		s.describeStruct()
	}
	shared, _ := shapes.LoadOrStore(t, s)
	return shared.(*shape)
}

func (s *shape) describeStruct() {
	s.form, s.fields = formStruct, make([]field, 0, s.typ.NumField())
	s.addFields(s.typ, nil)
	s.onlyBare = len(s.fields) > 0
	for i := range s.fields {
		f := &s.fields[i]
		s.onlyBare = s.onlyBare && f.name == ""
		if f.bare {
			s.bare = append(s.bare, f)
		}
		if f.whole {
			s.whole = append(s.whole, f)
		}
		if f.named {
			s.named = f
		}
		if f.required {
			s.required = append(s.required, f)
		}
	}
}

func (s *shape) addFields(t reflect.Type, path []int) {
	for i := range t.NumField() {
		sf := t.Field(i)
		index := sf.Index
		if path != nil {
			index = slices.Concat(path, sf.Index)
		}
		switch {
		case sf.Anonymous:
			s.addFields(sf.Type, index)
		case sf.Name == "At":
			s.at = index
		case sf.Name == "Null":
			s.null = index
		case sf.Name == "Listed":
			s.listed = index
		case sf.Name == "Kind":
			s.kind = index
		default:
			s.fields = append(s.fields, field{name: propertyName(sf.Name), index: index})
			f := &s.fields[len(s.fields)-1]
			f.typ = sf.Type
			if sf.Tag != "" {
				f.readTag(sf.Tag)
			}
		}
	}
}

// propertyName turns StrokeWidth into strokeWidth, and URL into url.
func propertyName(goName string) string {
	if last := goName[len(goName)-1]; 'A' <= last && last <= 'Z' && goName == strings.ToUpper(goName) {
		return strings.ToLower(goName)
	}
	return string(rune(goName[0]|0x20)) + goName[1:]
}

func (f *field) readTag(tag reflect.StructTag) {
	name, options, _ := strings.Cut(tag.Get("spec"), ",")
	if name == "-" {
		f.name = ""
	} else if name != "" {
		f.name = name
	}
	f.bare, f.whole = strings.Contains(options, "bare"), strings.Contains(options, "whole")
	f.named = strings.Contains(options, "named")
	f.required, f.legacy = strings.Contains(options, "required"), strings.Contains(options, "legacy")
	f.rules = rules{enum: tag.Get("enum"), keys: tag.Get("keys"), kinds: tag.Get("kinds"), cond: strings.Contains(options, "cond")}
	if least, most, ok := strings.Cut(tag.Get("len"), " "); ok {
		f.minLen, _ = strconv.Atoi(least)
		f.maxLen, _ = strconv.Atoi(most)
	}
}

// property returns the field that holds a property, or nil. One that is named holds several, each as a member.
func (s *shape) property(name string, words *lang.Vocabulary) *field {
	for i := range s.fields {
		if f := &s.fields[i]; f.name == name && name != "" && !f.whole {
			return f
		}
	}
	if s.named != nil && hasWord(s.named.members(words), name) {
		return s.named
	}
	return nil
}

// members returns the properties that a named field holds, separated by spaces.
func (f *field) members(words *lang.Vocabulary) string {
	names, _ := keywords(f.keys, words)
	return names
}

// names lists the properties that an author would want to be told of.
func (s *shape) names(words *lang.Vocabulary) (names []string) {
	for i := range s.fields {
		if f := &s.fields[i]; f.name != "" && !f.legacy {
			names = append(names, f.name)
		} else if f.named {
			names = slices.AppendSeq(names, strings.FieldsSeq(f.members(words)))
		}
	}
	return names
}

// listedIn returns the forms that the type takes from a vocabulary, besides its whole fields.
func (s *shape) listedIn(words *lang.Vocabulary) []lang.Listed {
	if s.listed == nil {
		return nil
	}
	return words.Transforms
}

// rulesWithin returns the rules of a union's field. Where it has none, those of the field that holds the union apply.
func (f *field) rulesWithin(s *shape, outer *rules) *rules {
	if f.enum == "" && outer.enum != "" && (s.kind != nil || strings.HasPrefix(s.typ.Name(), "RowCol[")) {
		return outer
	}
	return &f.rules
}

// takes reports whether a value of the kind is one of the ways to write the type.
func (s *shape) takes(k lang.Kind) bool {
	switch s.form {
	case formBool:
		return k == lang.KindBool
	case formNumber:
		return k == lang.KindNumber
	case formString:
		return k == lang.KindString
	case formValue, formRaw:
		return true
	case formPointer, formProp:
		return s.elem.get().takes(k)
	case formList:
		return k == lang.KindArray || s.typ == reflect.TypeFor[lang.Text]() && k == lang.KindString
	case formStruct:
		return s.bareFor(k) != nil || k == lang.KindObject && !s.onlyBare
	default:
		return k == lang.KindObject
	}
}

// bareFor returns the field that takes a bare value of the kind, or nil.
func (s *shape) bareFor(k lang.Kind) *field {
	for _, f := range s.bare {
		if f.get().takes(k) {
			return f
		}
	}
	return nil
}
