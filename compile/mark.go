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

func kindOf(markType string) scene.Kind {
	switch markType {
	case "point", "circle", "square":
		return scene.Symbol
	case "rule":
		return scene.Rule
	case "text":
		return scene.Text
	case "line":
		return scene.Line
	case "area":
		return scene.Area
	case "trail":
		return scene.Trail
	case "arc":
		return scene.Arc
	case "geoshape":
		return scene.Shape
	case "image":
		return scene.Image
	}
	return scene.Rect
}

// mark returns the unit's mark.
func (c *compiler) mark(u *unit) *view.Mark {
	out := &view.Mark{At: u.mark().At, Name: u.named("marks"), Kind: kindOf(u.markType), Horizontal: u.orient == horizontal}
	b := markBuilder{c, u, out}
	b.constants()
	b.paint()
	b.place()
	b.content()
	b.meaning()
	if u.isSeries() {
		b.series()
	}
	if keys := orderKeys(u); u.stack == nil && u.stackIndex == nil {
		for _, key := range keys {
			out.Order = append(out.Order, view.SortKey{Column: u.column(key.Field), Descending: key.Descending})
		}
	}
	if d := u.def(lang.Order); d != nil && len(d.cases) > 0 && !d.isData() && !u.isSeries() {
		out.ZIndex = c.conditional(u, d, func(d *def) (view.Ref, bool) { return c.ref(u, d, anywhere) })
	}
	if u.markType == "bar" {
		b.corners()
	}
	out.Geo = c.geo(u)
	out.Clip = setting(u, func(m *lang.MarkDef) *lang.Prop[bool] { return m.Clip }).Or(u.clipped)
	out.Data = u.rows.data
	return out
}

// place sets the properties that say where the items are.
func (b markBuilder) place() {
	u := b.u
	switch u.markType {
	case "geoshape":
	case "bar", "rect", "image":
		b.banded(lang.X)
		b.banded(lang.Y)
	case "tick":
		b.tick()
	case "rule":
		b.rule()
	case "area":
		for _, ch := range [...]lang.Channel{lang.X, lang.Y} {
			if b.point(ch, atZeroOrStart); u.orient == along(ch) || u.spansOffset(ch) {
				b.farEnd(ch, atZeroOrStart)
			}
		}
	default:
		b.point(lang.X, atMiddle)
		b.point(lang.Y, atMiddle)
	}
	switch u.markType {
	case "arc":
		b.banded(lang.Radius)
		b.banded(lang.Theta)
	case "text":
		b.point(lang.Radius, atNothing)
		b.point(lang.Theta, atNothing)
	}
}

// content sets the properties that only some types of mark have.
func (b markBuilder) content() {
	u := b.u
	switch u.markType {
	case "point", "circle", "square":
		b.size()
		b.channel(lang.Angle, "angle", b.setting(angleProp))
		if u.markType != "point" {
			b.setText("shape", u.markType)
		} else if shape := setting(u, func(m *lang.MarkDef) *lang.Prop[string] { return m.Shape }); shape != nil {
			b.channel(lang.Shape, "shape", view.Always(propRef(b.compiler, u, shape, table.String)))
		} else {
			b.channel(lang.Shape, "shape", nil)
		}
	case "trail":
		b.size()
	case "line", "rule":
		b.channel(lang.SizeChannel, "strokeWidth", b.number(either(u, strokeWidthProp, sizeProp)))
	case "text":
		b.channel(lang.SizeChannel, "fontSize", b.number(either(u, fontSizeProp, sizeProp)))
		b.channel(lang.Angle, "angle", b.setting(angleProp))
		b.set("text", b.textRule(u, lang.TextChannel, &b.config.Formats))
		if setting(u, alignProp) == nil {
			b.setText("align", "center")
		}
		if setting(u, baselineProp) == nil {
			b.setText("baseline", "middle")
		}
	case "image":
		b.set("url", b.textRule(u, lang.URL, &b.config.Formats))
	}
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
	if role.Has() || oneOf(u.markType, "bar", "point", "circle", "square", "tick", "geoshape") {
		b.setText("ariaRoleDescription", role.Or(u.markType))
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

// corners rounds the free ends of bars. Stacked bars are rounded a whole pile at a time.
func (b markBuilder) corners() {
	u := b.u
	end := setting(u, func(m *lang.MarkDef) *lang.Prop[float64] { return m.CornerRadiusEnd })
	switch {
	case end == nil || u.orient == "":
	case u.def(lang.X2) != nil && u.orient == horizontal || u.def(lang.Y2) != nil && u.orient == vertical:
		b.set("cornerRadius", b.number(end))
	default:
		b.out.EndRadius = b.number(end)
	}
	isRounded := func(p *lang.Prop[float64]) bool { return p.IsExpr() || p.Or(0) != 0 }
	rounded := isRounded(end) || slices.ContainsFunc(u.props[:], func(m *lang.MarkDef) bool {
		return slices.ContainsFunc([]*lang.Prop[float64]{
			m.CornerRadius, m.CornerRadiusTopLeft, m.CornerRadiusTopRight, m.CornerRadiusBottomLeft, m.CornerRadiusBottomRight,
		}, isRounded)
	})
	if rounded && u.stack != nil && !u.def(lang.SizeChannel).data().isField() {
		b.out.Piles = []string{}
		for _, d := range u.stack.groups {
			b.out.Piles = append(b.out.Piles, u.column(d.field()))
		}
	}
}
