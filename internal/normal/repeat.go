package normal

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// repeated holds the fields that {"repeat": …} stands for in one copy of a view.
type repeated struct{ wrap, row, column, layer *lang.Field }

func (r repeated) get(which string) *lang.Field {
	switch which {
	case "row":
		return r.row
	case "column":
		return r.column
	case "layer":
		return r.layer
	}
	return r.wrap
}

// repeat expands a repeat into a concatenation, or a layer, of copies of its child.
func (n *normalizer) repeat(v *lang.View, in scope) *lang.View {
	out, r, child := *v, v.Repeat, v.Spec
	out.Repeat, out.Spec = nil, nil
	count := func(fields []*lang.Field) float64 { return float64(max(1, len(fields))) }
	if !n.room(float64(count(r.Wrap)*count(r.Row)*count(r.Column)*count(r.Layer)), r.At) {
		return &out
	}
	if r.Layer != nil {
		if r.Row == nil && r.Column == nil {
			return n.repeatLayers(&out, r.Layer, child, in)
		}
		child = &lang.View{At: v.At, Repeat: &lang.Repeat{At: r.At, Layer: r.Layer}, Spec: child}
	}
	if r.Wrap == nil {
		n.dropColumns(&out)
		out.Columns = lang.Of(count(r.Column))
	}
	if out.Align == nil {
		out.Align = &lang.RowCol[string]{All: lang.Of("all")}
	}
	// The copies share their data, so it moves up. The repeat's own transforms then apply to it.
	out.Data, out.Concat = lang.First(child.Data, out.Data), []*lang.View{}
	for _, wrap := range orInherited(r.Wrap, in.repeated.wrap) {
		for _, row := range orInherited(r.Row, in.repeated.row) {
			for _, column := range orInherited(r.Column, in.repeated.column) {
				suffix := label(r.Wrap, "", wrap) + label(r.Row, "row_", row) + label(r.Column, "column_", column)
				cell := n.repeatOnce(child, suffix, scope{repeated: repeated{wrap, row, column, in.repeated.layer}, prefix: in.prefix})
				cell.Data = nil
				out.Concat = append(out.Concat, cell)
			}
		}
	}
	return &out
}

func (n *normalizer) repeatLayers(out *lang.View, fields []*lang.Field, child *lang.View, in scope) *lang.View {
	in.inLayer, out.Layer = true, make([]*lang.View, len(fields))
	for i, field := range fields {
		in.repeated.layer = field
		out.Layer[i] = n.repeatOnce(child, "layer_"+identifier(field.Name), in)
	}
	n.checkLayers(out)
	return out
}

// repeatOnce makes one copy. It is named as in Vega-Lite, because Altair lists such names in a parameter's views.
func (n *normalizer) repeatOnce(child *lang.View, suffix string, in scope) *lang.View {
	in.prefix += "child__" + suffix
	if child.Name != "" {
		in.prefix = child.Name + "_" + in.prefix
	}
	out := n.view(child, in)
	out.Name = in.prefix
	return out
}

func orInherited(fields []*lang.Field, inherited *lang.Field) []*lang.Field {
	if fields == nil {
		return []*lang.Field{inherited}
	}
	return fields
}

func label(written []*lang.Field, prefix string, field *lang.Field) string {
	if written == nil {
		return ""
	}
	return prefix + identifier(field.Name)
}

// fillRepeats replaces each {"repeat": …} of an encoding with its field.
func (n *normalizer) fillRepeats(e *lang.Encoding, r repeated) *lang.Encoding {
	for _, entry := range e.All() {
		for _, def := range entry.Defs {
			if refersToRepeat(def) {
				return mapDefs(e, func(_ lang.Channel, def *lang.ChannelDef) *lang.ChannelDef { return n.fillRepeat(def, r) })
			}
		}
	}
	return e
}

func repeatOf(f *lang.Field) string {
	if f == nil {
		return ""
	}
	return f.Repeat
}

func datumRepeat(def *lang.ChannelDef) string { return def.Datum.Or(lang.Value{}).Get("repeat").Str }

func refersToRepeat(def *lang.ChannelDef) bool {
	for _, c := range def.Condition {
		if refersToRepeat(&c.ChannelDef) {
			return true
		}
	}
	return repeatOf(def.Field) != "" || datumRepeat(def) != "" || def.Sort != nil && repeatOf(def.Sort.Field) != ""
}

// fillRepeat returns nil for a definition whose field is not being repeated.
func (n *normalizer) fillRepeat(def *lang.ChannelDef, r repeated) *lang.ChannelDef {
	if !refersToRepeat(def) {
		return def
	}
	look := func(which string, at diag.Pointer) *lang.Field {
		field := r.get(which)
		if field == nil {
			n.report(diag.Warnf(diag.SpecBadValue, at, "nothing is repeated by %q here, so this is left out", which).
				WithHint(`use the name that the enclosing "repeat" has: row, column or layer, or "repeat" if it is a list`))
		}
		return field
	}
	out := *def
	if which := repeatOf(def.Field); which != "" {
		if out.Field = look(which, def.Field.At); out.Field == nil {
			return nil
		}
	}
	if which := datumRepeat(def); which != "" {
		field := look(which, def.Datum.At)
		if field == nil {
			return nil
		}
		out.Datum = &lang.Prop[lang.Value]{V: lang.String(field.Name), At: field.At}
		if out.Type == "" {
			out.Type = lang.Nominal
		}
	}
	if def.Sort != nil && repeatOf(def.Sort.Field) != "" {
		sort := *def.Sort
		sort.Field = look(sort.Field.Repeat, sort.Field.At)
		out.Sort = &sort
	}
	out.Condition = nil
	for _, c := range def.Condition {
		if filled := n.fillRepeat(&c.ChannelDef, r); filled != nil {
			out.Condition = append(out.Condition, &lang.Condition{Test: c.Test, ChannelDef: *filled})
		}
	}
	return &out
}
