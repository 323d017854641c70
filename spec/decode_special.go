package spec

import (
	"reflect"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// prop decodes a [lang.Prop]: null, an expression, conditions, or a value.
func (d *decoder) prop(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) bool {
	dst.Field(propAt).SetString(string(at))
	elem := s.elem.get()
	// A title that is false is no title.
	if n.kind == lang.KindNull || n.kind == lang.KindBool && !n.truth && !d.bound && elem.typ == reflect.TypeFor[lang.Text]() {
		dst.Field(propNull).SetBool(true)
		return true
	}
	// A parameter's value may come from anyone, and a condition's test is an expression.
	if r.cond && !d.bound && n.get("condition") != nil {
		return d.conditional(n, dst, s, r, at)
	}
	text, isExpr := n.expr()
	if n.kind == lang.KindArray && elem.form == formList && elem.elem.typ.Kind() != reflect.Pointer {
		text, isExpr = d.listExpr(n)
	}
	if !isExpr || d.bound || elem.form == formDict {
		return d.decode(n, dst.Field(propV), elem, r, at)
	}
	if strings.TrimSpace(text) == "" {
		d.report(diag.Errorf(diag.SpecBadValue, at, "the expression is empty").WithHint("write an expression, or remove the property"))
		return false
	}
	if d.eval != nil {
		if v, ok := d.eval(text, at); ok {
			result := nodeOf(v)
			d.bound = true
			defer func() { d.bound = false }()
			dst.FieldByName("Bound").SetBool(true)
			return d.prop(&result, dst, s, r, at)
		}
	}
	d.exprs = true
	dst.Field(propExpr).SetString(text)
	return true
}

// listExpr turns a list of plain values that has expressions among them into one expression.
func (d *decoder) listExpr(n *node) (string, bool) {
	found := false
	for i := range n.kids {
		_, ok := n.kids[i].expr()
		found = found || ok
	}
	if !found {
		return "", false
	}
	parts := make([]string, len(n.kids))
	for i := range n.kids {
		if text, ok := n.kids[i].expr(); ok {
			parts[i] = "(" + text + ")"
		} else {
			parts[i] = string(n.kids[i].value(d.text).AppendJSON(nil))
		}
	}
	return "[" + strings.Join(parts, ", ") + "]", true
}

// conditional decodes {"condition": …, "value": …}.
func (d *decoder) conditional(n *node, dst reflect.Value, s *shape, r *rules, at diag.Pointer) bool {
	plain := *r
	plain.cond = false
	outcome := func(n *node, dst reflect.Value, other string, at diag.Pointer) bool {
		for i := range n.kids {
			if key := n.kids[i].key; key != other && !hasWord("value expr signal", key) {
				d.unknown(key, []string{other, "value", "expr"}, at)
			}
		}
		if v := n.get("value"); v != nil {
			return d.prop(v, dst, s, &plain, at.Key("value"))
		}
		if _, ok := n.expr(); ok {
			return d.prop(n, dst, s, &plain, at)
		}
		return d.missing("value", at)
	}
	conditions := n.get("condition")
	items := conditions.kids
	if conditions.kind != lang.KindArray {
		items = []node{*conditions}
	}
	cases := reflect.MakeSlice(dst.Field(propIf).Type(), len(items), len(items))
	ok := outcome(n, dst, "condition", at)
	for i := range items {
		item, itemAt := &items[i], at.Key("condition")
		if conditions.kind == lang.KindArray {
			itemAt = itemAt.Index(i)
		}
		written := item.get("test")
		if written == nil || written.kind == lang.KindNull {
			ok = d.missing("test", itemAt)
			continue
		}
		test, then := new(lang.Predicate), reflect.New(s.typ)
		ok = into(d, written, test, itemAt.Key("test")) && outcome(item, then.Elem(), "test", itemAt) && ok
		cases.Index(i).Field(0).Set(reflect.ValueOf(test))
		cases.Index(i).Field(1).Set(then)
	}
	dst.Field(propIf).Set(cases)
	return ok
}

func (d *decoder) encoding(n *node, e *lang.Encoding, s *shape, at diag.Pointer) bool {
	if n.kind != lang.KindObject {
		return d.wrongType(n, s, at)
	}
	e.At, e.Entries = at, make([]lang.Entry, 0, len(n.kids))
	for i := range n.kids {
		kid := &n.kids[i]
		if !hasWord(channelNames, kid.key) {
			d.unknown(kid.key, strings.Fields(channelNames), at)
			continue
		}
		entry, entryAt := lang.Entry{Channel: lang.Channel(kid.key)}, at.Key(kid.key)
		var ok bool
		if entry.List = kid.kind == lang.KindArray && takesList(entry.Channel); entry.List {
			ok = into(d, kid, &entry.Defs, entryAt)
		} else {
			entry.Defs = []*lang.ChannelDef{new(lang.ChannelDef)}
			ok = into(d, kid, entry.Defs[0], entryAt)
		}
		if ok {
			for _, def := range entry.Defs {
				d.checkPlace(def, entry.Channel)
			}
			e.Entries = append(e.Entries, entry)
		}
	}
	return true
}

func takesList(c lang.Channel) bool {
	return c == lang.Detail || c == lang.Order || c == lang.TooltipChannel
}

// member adds a property of the object at a pointer to the named field that holds it.
func (d *decoder) member(n *node, defs *lang.MarkDefs, at diag.Pointer) {
	var def *lang.MarkDef
	if into(d, n, &def, at.Key(n.key)) {
		*defs = defs.With(n.key, def)
	}
}

// style offers each property of a style to a mark and to an axis.
func (d *decoder) style(n *node, style *lang.Style, s *shape, at diag.Pointer) bool {
	if n.kind != lang.KindObject {
		return d.wrongType(n, s, at)
	}
	markShape, axisShape := shapeOf(reflect.TypeFor[lang.MarkDef]()), shapeOf(reflect.TypeFor[lang.Axis]())
	mark, axis := node{kind: lang.KindObject}, node{kind: lang.KindObject}
	for _, kid := range n.kids {
		forMark, forAxis := markShape.property(kid.key, d.words) != nil, axisShape.property(kid.key, d.words) != nil
		if kid.key == "orient" { // the one name whose values differ between the two
			forMark = kid.text == "horizontal" || kid.text == "vertical"
			forAxis = !forMark
		}
		if forMark {
			mark.kids = append(mark.kids, kid)
		}
		if forAxis {
			axis.kids = append(axis.kids, kid)
		}
		if !forMark && !forAxis && !d.full() {
			d.unknown(kid.key, append(markShape.names(d.words), axisShape.names(d.words)...), at)
		}
	}
	if mark.kids != nil {
		into(d, &mark, &style.Mark, at)
	}
	if axis.kids != nil {
		into(d, &axis, &style.Axis, at)
	}
	return true
}
