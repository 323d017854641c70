package compile

import (
	"slices"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// markBuilder settles the properties of one unit's mark. Of two rules for a property, the later wins.
type markBuilder struct {
	*compiler
	u   *unit
	out *view.Mark
}

func (b markBuilder) set(name view.Property, rule view.Rule) {
	if len(rule) == 0 {
		return
	}
	b.out.Props = append(slices.DeleteFunc(b.out.Props, func(p view.Prop) bool { return p.Name == name }), view.Prop{Name: name, Rule: rule})
}

func (b markBuilder) has(name view.Property) bool {
	return slices.ContainsFunc(b.out.Props, func(p view.Prop) bool { return p.Name == name })
}

func (b markBuilder) setRef(name view.Property, r view.Ref) { b.set(name, view.Always(r)) }

func (b markBuilder) setText(name view.Property, s string) {
	b.setRef(name, view.Ref{Value: table.String(s)})
}

// mark returns the unit's mark.
func (c *compiler) mark(u *unit) *view.Mark {
	out := &view.Mark{At: u.mark().At, Name: u.named("marks"), Kind: u.typ.kind, Horizontal: u.orient == horizontal}
	out.Props = make([]view.Prop, 0, 8)
	if u.typ.kind == scene.Line {
		// Vega-Lite does not tell Vega which way a line runs, so only the config turns a monotone curve.
		out.Horizontal = configured(u, func(m *lang.MarkDef) *lang.Prop[string] { return m.Orient }).Or("") == horizontal
	}
	b := markBuilder{c, u, out}
	b.constants()
	b.paint()
	u.typ.build(b)
	b.meaning()
	if u.typ.isSeries() {
		b.series()
	}
	if keys := orderKeys(u); u.stack == nil && u.stackIndex == nil {
		for _, key := range keys {
			out.Order = append(out.Order, view.SortKey{Column: u.column(key.Field), Descending: key.Descending})
		}
	}
	if d := u.def(lang.Order); d != nil && len(d.cases) > 0 && !d.isData() && !u.typ.isSeries() {
		out.ZIndex = c.conditional(u, d, func(d *def) (view.Ref, bool) { return c.ref(u, d, anywhere) })
	}
	out.Geo = c.geo(u)
	out.Clip = setting(u, func(m *lang.MarkDef) *lang.Prop[bool] { return m.Clip }).Or(u.clipped)
	out.Data = u.rows.data
	return out
}

// centred puts each item at its x and y, and in the middle of the plot for whichever it lacks.
func (b markBuilder) centred() {
	b.point(lang.X, atMiddle)
	b.point(lang.Y, atMiddle)
}

// lineWidth lets the size set the width of the stroke.
func (b markBuilder) lineWidth() {
	b.channel(lang.SizeChannel, "strokeWidth", b.number(either(b.u, strokeWidthProp, sizeProp)))
}

// size sets the area of symbols, or the width of a trail.
func (b markBuilder) size() {
	if b.u.def(lang.SizeChannel) != nil {
		b.channel(lang.SizeChannel, "size", b.setting(sizeProp))
	}
}

// meaning sets the properties that are not drawn: links, tooltips, and what screen readers say.
func (b markBuilder) meaning() {
	u := b.u
	b.set("href", b.textRule(u, lang.Href, &b.config.Formats))
	b.set("tooltip", b.tooltip(u))
	if b.out.AriaHidden = !setting(u, func(m *lang.MarkDef) *lang.Prop[bool] { return m.Aria }).Or(true); b.out.AriaHidden {
		return
	}
	b.set("description", b.description(u))
	role := setting(u, func(m *lang.MarkDef) *lang.Prop[string] { return m.AriaRoleDescription })
	if role.Has() || u.typ.announced {
		b.setText("ariaRoleDescription", role.Or(u.typ.Name))
	}
}

func (b markBuilder) series() {
	u := b.u
	for _, f := range seriesFields(u) {
		b.out.Series = append(b.out.Series, u.column(f))
	}
	b.out.Defined = b.gaps(u)
	order := u.def(lang.Order)
	unsorted := order.isValue() && (order.Value.Null || order.Value.V.Kind == lang.KindNull || order.Value.V.Kind == lang.KindBool && !order.Value.V.Bool)
	if p := setting(u, func(m *lang.MarkDef) *lang.Prop[bool] { return m.Order }); order == nil && p != nil {
		unsorted = !p.Or(false)
	}
	if ch := u.seriesChannel(); !unsorted && u.def(ch).isField() {
		b.out.Along = view.Property(ch)
	}
}
