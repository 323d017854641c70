package compile

import (
	"slices"
	"strings"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// textRef returns the value of a channel that shows text.
func (c *compiler) textRef(u *unit, d *def, formats *lang.Formats) (view.Ref, bool) {
	switch {
	case d.isValue():
		return c.valueRef(u, d.channel, d.Value), true
	case d.isField():
		t := c.unitText(u, d, textStyle{formats: formats})
		return view.Ref{Text: &t}, true
	case !d.isDatum():
		return view.Ref{}, false
	}
	value := expr.Literal(c.value(d.Datum.V, d, d.At))
	if d.Datum.IsExpr() {
		value = u.reading(c.program(d.Datum.Expr, d.Datum.At))
	}
	switch pattern, kind := d.formats(); {
	case d.isTime():
		value = expr.Call("timeFormat", value, expr.Text(lang.First(pattern, patternOf(formats.TimeFormat)).Or(lang.Value{}).Str))
	case d.Type == lang.Quantitative || pattern.Has():
		value = c.formatCall(value, lang.First(pattern, patternOf(formats.NumberFormat)), kind, d.At)
	}
	return view.Ref{Expr: value.WithAt(d.At)}, true
}

func (c *compiler) unitText(u *unit, d *def, style textStyle) view.Text {
	style.column = u.column
	return c.text(d, style)
}

func (c *compiler) textRule(u *unit, ch lang.Channel, formats *lang.Formats) view.Rule {
	return c.conditional(u, u.def(ch), func(d *def) (view.Ref, bool) { return c.textRef(u, d, formats) })
}

// tooltip returns the rule for a mark's tooltip, or nil.
func (c *compiler) tooltip(u *unit) view.Rule {
	formats := lang.Merge(&c.config.Formats, c.config.TooltipFormat)
	listing := func(defs []*def) view.Ref {
		return view.Ref{Entries: &view.Entries{List: c.entries(u, defs, formats), Between: "\n", Within: ", "}}
	}
	if entry, _ := u.spec.Encoding.Entry(lang.TooltipChannel); entry.List {
		return view.Always(listing(u.defsOf(lang.TooltipChannel)))
	}
	d := u.def(lang.TooltipChannel)
	rule := c.textRule(u, lang.TooltipChannel, formats)
	if d.isData() || d.isValue() || d != nil && d.Null {
		return rule
	}
	switch p := setting(u, func(m *lang.MarkDef) *lang.Prop[lang.Tooltip] { return m.Tooltip }); {
	case p.IsExpr():
		return append(rule, view.Case{Ref: view.Ref{Expr: u.reading(c.program(p.Expr, p.At))}})
	case !p.Has():
	case p.V.Bool, p.V.Content == "encoding":
		return append(rule, view.Case{Ref: listing(u.defs)})
	case p.V.Content == "data":
		u.rows.encode.CarryAll = true
		return append(rule, view.Case{Ref: view.Ref{Entries: &view.Entries{Whole: true, Between: "\n", Within: ", "}}})
	case p.V.Kind == lang.KindString:
		return append(rule, view.Case{Ref: view.Ref{Value: table.String(p.V.Text)}})
	case p.V.Kind == lang.KindNumber:
		return append(rule, view.Case{Ref: view.Ref{Value: table.Float(p.V.Number)}})
	}
	return rule
}

// description returns the rule for what a screen reader says of each item, or nil.
func (c *compiler) description(u *unit) view.Rule {
	if u.def(lang.Description) != nil {
		return c.textRule(u, lang.Description, &c.config.Formats)
	}
	if p := setting(u, func(m *lang.MarkDef) *lang.Prop[string] { return m.Description }); p != nil {
		return view.Always(propRef(c, u, p, table.String))
	}
	if !c.config.Aria.Or(true) {
		return nil
	}
	list := slices.DeleteFunc(c.entries(u, u.defs, &c.config.Formats), func(e view.Entry) bool { return strings.HasPrefix(e.Title, "_") })
	if len(list) == 0 {
		return nil
	}
	return view.Always(view.Ref{Entries: &view.Entries{List: list, Between: "; ", Within: " "}})
}

// entries lists the fields among the definitions, each title once.
func (c *compiler) entries(u *unit, defs []*def, formats *lang.Formats) (list []view.Entry) {
	var titles listed.Index[string]
	for _, d := range defs {
		main := u.def(primary(d.channel))
		if d = d.data(); !d.isField() || !d.Tooltip.Or(true) || d.channel != primary(d.channel) && main.binned() {
			continue
		}
		title := c.fieldTitle(d)
		if written := d.writtenTitle(); written.Has() && joined(written.V) != "" {
			title = joined(written.V)
		}
		if listed.Find(&titles, list, func(e view.Entry) string { return e.Title }, title) >= 0 {
			continue
		}
		share := u.stack != nil && u.stack.measure == d && u.stack.offset == "normalize"
		entry := view.Entry{Title: title, Text: c.unitText(u, d, textStyle{formats: formats, share: share})}
		if d.binned() && entry.Text.Number != nil {
			if end := u.def(secondary(d.channel)); end.isField() {
				entry.Text.End = u.column(end.field())
			}
		}
		if d.Filter != nil {
			entry.If = u.reading(c.test(aboutField(d.Filter, &lang.Field{Name: d.field().Name, At: d.At}), u.model))
		}
		list = append(list, entry)
	}
	return list
}

// aboutField returns a predicate whose comparisons, which name no field, test the given one.
func aboutField(p *lang.Predicate, field *lang.Field) *lang.Predicate {
	q := *p
	each := func(list []*lang.Predicate) []*lang.Predicate {
		list = slices.Clone(list)
		for i, term := range list {
			list[i] = aboutField(term, field)
		}
		return list
	}
	switch {
	case p.And != nil || p.Or != nil:
		q.And, q.Or = each(p.And), each(p.Or)
	case p.Not != nil:
		q.Not = aboutField(p.Not, field)
	case p.Expr == "" && p.Param == "" && p.Field == nil:
		q.Field = field
	}
	return &q
}
