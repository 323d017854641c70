package spec

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// maxDiagnostics bounds the report on a spec that is wrong throughout.
const maxDiagnostics = 200

// decoder fills the language's types from nodes, as their shapes say.
type decoder struct {
	text  []byte // the JSON that lazy nodes lie in
	words *lang.Vocabulary
	found diag.List
	// eval is set when binding. Then only the values that it gives are reported on.
	eval  Evaluator
	bound bool // inside a value from eval
	exprs bool // an expression was left in the result
	// Vega-Lite 4 says on a selection what version 5 says on each test of it.
	legacyTests []*lang.Predicate
	neverEmpty  []string
}

var noRules rules

func (d *decoder) report(problem diag.Diagnostic) {
	if d.eval != nil && !d.bound {
		return
	}
	if len(d.found) < maxDiagnostics || problem.Severity == diag.Error && !d.found.HasErrors() {
		d.found = append(d.found, problem)
	}
}

// full reports whether further warnings would be dropped, so that they need not be worded.
func (d *decoder) full() bool { return len(d.found) >= maxDiagnostics || d.eval != nil && !d.bound }

// into decodes n into what the pointer dst points at.
func into[T any](d *decoder, n *node, dst *T, at diag.Pointer) bool {
	return d.decode(n, reflect.ValueOf(dst).Elem(), shapeOf(reflect.TypeFor[T]()), &noRules, at)
}

// Decode reads a free value, such as a parameter's, as one of the language's types. It reports whether that fits exactly.
func Decode[T any](v lang.Value) (out T, ok bool) {
	d := decoder{words: new(lang.Vocabulary)}
	n := nodeOf(v)
	ok = into(&d, &n, &out, "")
	return out, ok && len(d.found) == 0
}

// decode stores n in dst, and reports whether there was anything to store.
func (d *decoder) decode(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) bool {
	if s.form == formRaw {
		return d.raw(n, dst, at)
	}
	n = n.opened(d.text, false)
	switch s.form {
	case formPointer:
		target := reflect.New(s.elem.typ)
		if !d.decode(n, target.Elem(), s.elem.get(), r, at) {
			return false
		}
		dst.Set(target)
		return true
	case formProp:
		return d.prop(n, dst, s, r, at)
	case formValue:
		return d.value(n, dst.Addr().Interface().(*lang.Value), r, at)
	case formStruct:
		return d.structure(n, dst, s, r, at)
	default:
	}
	if n.kind == lang.KindNull {
		return false
	}
	switch s.form {
	case formList:
		return d.list(n, dst, s, r, at)
	case formDict:
		return d.dict(n, dst, s, r, at)
	case formEncoding:
		return d.encoding(n, dst.Addr().Interface().(*lang.Encoding), s, at)
	case formStyle:
		return d.style(n, dst.Addr().Interface().(*lang.Style), s, at)
	default:
		return d.scalar(n, dst, s, r, at)
	}
}

// scalar decodes a boolean, number or string. It converts, with a warning, where JavaScript would to the same effect.
func (d *decoder) scalar(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) bool {
	switch s.form {
	case formBool:
		if n.kind != lang.KindBool && n.kind != lang.KindNumber && !d.bound {
			return d.wrongType(n, s, at)
		}
		dst.SetBool(n.truthy())
	case formNumber:
		number, ok := n.num, n.kind == lang.KindNumber
		if n.kind == lang.KindString {
			number, ok = numberIn(n.text)
		} else if n.kind == lang.KindBool && d.bound {
			if ok = true; n.truth {
				number = 1
			}
		}
		if !ok {
			return d.wrongType(n, s, at)
		}
		dst.SetFloat(number)
	default:
		return d.str(n, dst, s, r, at)
	}
	if !s.takes(n.kind) {
		d.converted(n, s, at)
	}
	return true
}

func (d *decoder) str(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) bool {
	text := n.text
	switch {
	case n.kind == lang.KindString:
	case n.kind == lang.KindBool && r == &textRules:
		text = strconv.FormatBool(n.truth)
	case n.kind != lang.KindNumber:
		return d.wrongType(n, s, at)
	case r.enum == "" && !hasWord(r.kinds, "number"):
		d.converted(n, s, at)
	}
	if r.enum != "" {
		var ok bool
		if text, ok = d.keyword(text, r.enum, at); !ok {
			return false
		}
	}
	dst.SetString(text)
	return true
}

// textRules apply to the lines of a Text and to names of fields, where a number such as 2026 is as good as its digits.
var textRules = rules{kinds: "string number"}

func numberIn(text string) (float64, bool) {
	if text == "" || text[0] > '9' {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n, err == nil && !math.IsInf(n, 0) && !math.IsNaN(n)
}

func (n *node) truthy() bool {
	return n.truth || n.num != 0 && !math.IsNaN(n.num) || n.kind == lang.KindString && n.text != "" || n.kind >= lang.KindArray
}

func (d *decoder) raw(n *node, dst reflect.Value, at diag.Pointer) bool {
	switch {
	case n.kind == lang.KindNull:
		return false
	case n.kind < lang.KindString:
		d.report(diag.Errorf(diag.SpecWrongType, at, "%s must be an array, an object or text, not %s", subject(at), phrase(n.kind)).
			WithHint(`rows are written as [{"a": 1}, {"a": 2}]`))
		return false
	case n.lazy:
		dst.SetBytes(d.text[n.pos:n.end:n.end])
	default:
		dst.SetBytes(n.value(d.text).AppendJSON(nil))
	}
	return true
}

// repeatRef is a datum that stands for the name of a repeated field.
type repeatRef struct {
	Repeat string `spec:",required" enum:"repeat"`
}

func (d *decoder) value(n *node, dst *lang.Value, r *rules, at diag.Pointer) bool {
	switch {
	case r.kinds == "" || n.kind == lang.KindNull:
	case r.kinds == "datum":
		if n.kind == lang.KindObject && n.get("repeat") != nil {
			if !into(d, n, new(repeatRef), at) {
				return false
			}
		} else if n.kind == lang.KindObject && !into(d, n, new(lang.DateTime), at) {
			return false
		}
	case !hasWord(r.kinds, n.kind.String()):
		return d.wrongKind(n, func(k lang.Kind) bool { return hasWord(r.kinds, k.String()) }, at)
	}
	*dst = n.value(d.text)
	return true
}

// list decodes an array, or a single item as an array of one.
func (d *decoder) list(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) bool {
	elem, items := s.elem.get(), n.kids
	if s.typ == reflect.TypeFor[lang.Text]() {
		r = &textRules
	}
	if n.kind != lang.KindArray {
		if !s.takesOneItem() || n.kind == lang.KindObject && !elem.takes(lang.KindObject) {
			return d.wrongType(n, s, at)
		}
		items = []node{*n}
	}
	if r.maxLen > 0 && (len(items) < r.minLen || len(items) > r.maxLen) {
		return d.wrongLength(len(items), r, at)
	}
	out, kept := reflect.MakeSlice(s.typ, len(items), len(items)), 0
	for i := range items {
		item, itemAt := &items[i], at
		if n.kind == lang.KindArray {
			itemAt = at.Index(i)
		}
		switch {
		case d.decode(item, out.Index(kept), elem, r, itemAt):
			kept++
		case item.kind == lang.KindNull && r == &textRules:
			kept++ // an empty line
		case item.kind == lang.KindNull:
			d.wrongType(item, elem, itemAt)
		}
	}
	dst.Set(out.Slice(0, kept))
	return kept == len(items)
}

// takesOneItem reports whether a list may be written as its only item.
func (s *shape) takesOneItem() bool {
	elem := s.elem.typ
	return elem.Kind() == reflect.String || elem == reflect.TypeFor[*lang.Field]() || elem == reflect.TypeFor[*lang.Condition]() ||
		elem == reflect.TypeFor[*lang.SortField]()
}

func (d *decoder) dict(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) bool {
	if n.kind != lang.KindObject {
		return d.wrongType(n, s, at)
	}
	out, kept := reflect.MakeSlice(s.typ, len(n.kids), len(n.kids)), 0
	for i := range n.kids {
		kid := &n.kids[i]
		if r.keys != "" {
			if words, _ := keywords(r.keys, d.words); !hasWord(words, kid.key) {
				d.unknown(kid.key, strings.Fields(words), at)
				continue
			}
		}
		if member := out.Index(kept); d.decode(kid, member.Field(1), s.elem.get(), r, at.Key(kid.key)) {
			member.Field(0).SetString(kid.key)
			kept++
		}
	}
	dst.Set(out.Slice(0, kept))
	return true
}

func (d *decoder) structure(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) bool {
	if s.at != nil {
		dst.FieldByIndex(s.at).SetString(string(at))
	}
	kind, ok := n.kind, true
	switch {
	case s.null != nil && (kind == lang.KindNull || kind == lang.KindBool && !n.truth):
		dst.FieldByIndex(s.null).SetBool(true)
		return true
	case kind == lang.KindNull:
		return false
	case s.null != nil && kind == lang.KindBool:
	case kind == lang.KindObject && s.typ == reflect.TypeFor[lang.Field]() && r.kinds != "repeat":
		return d.wrongKind(n, func(k lang.Kind) bool { return k == lang.KindString }, at)
	case kind == lang.KindObject && !s.onlyBare:
		ok = d.properties(n, dst, s, r, at)
	default:
		kind, ok = d.bare(n, dst, s, r, at)
	}
	if s.kind != nil {
		dst.FieldByIndex(s.kind).SetUint(uint64(kind))
	}
	return ok && d.settle(dst.Addr(), n, at)
}

// bare decodes a value into the field of a union that takes it, and returns the kind that it was taken as.
func (d *decoder) bare(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) (lang.Kind, bool) {
	kind := n.kind
	f := s.bareFor(kind)
	if _, numeric := numberIn(n.text); kind == lang.KindString && numeric && s.bareFor(lang.KindNumber) != nil &&
		(f == nil || f.rulesWithin(s, r).enum != "") {
		kind = lang.KindNumber
	} else if kind == lang.KindNumber && f == nil {
		kind = lang.KindString
	}
	if f = s.bareFor(kind); f == nil {
		return kind, d.wrongType(n, s, at)
	}
	if r = f.rulesWithin(s, r); kind != n.kind && s.typ == reflect.TypeFor[lang.Field]() {
		r = &textRules
	}
	return kind, d.decode(n, dst.FieldByIndex(f.index), f.get(), r, at)
}

func (d *decoder) properties(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) bool {
	for _, t := range s.listedIn(d.words) {
		if n.get(t.Keyword()) != nil {
			listed, typ := dst.FieldByIndex(s.listed), reflect.TypeOf(t).Elem()
			listed.Set(reflect.New(typ))
			return d.decode(n, listed.Elem().Elem(), shapeOf(typ), &noRules, at)
		}
	}
	for _, f := range s.whole {
		if n.get(f.name) != nil {
			return d.decode(n, dst.FieldByIndex(f.index), f.get(), &f.rules, at)
		}
	}
	if len(s.whole) > 0 && len(s.whole)+len(s.bare) == len(s.fields) {
		return d.noForm(n, s, at)
	}
	ok := true
	for i := range n.kids {
		kid := &n.kids[i]
		f := s.property(kid.key, d.words)
		if f == nil {
			d.unknownIn(kid.key, s, at)
			continue
		}
		if f.named {
			d.member(kid, dst.FieldByIndex(f.index).Addr().Interface().(*lang.MarkDefs), at)
			continue
		}
		if !d.decode(kid, dst.FieldByIndex(f.index), f.get(), f.rulesWithin(s, r), at.Key(kid.key)) && f.required {
			if ok = false; kid.kind == lang.KindNull {
				d.wrongType(kid, f.get(), at.Key(kid.key))
			}
		}
	}
	for _, f := range s.required {
		if n.get(f.name) == nil {
			ok = d.missing(f.name, at)
		}
	}
	return ok
}
