package compile

import (
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
)

// unit is a view with one mark.
type unit struct {
	*model
	typ *markType
	// props lists where the mark's properties may be set, the strongest first: on
	// the mark, in its styles, in the config of its type, and in config.mark. None is nil.
	props [4]*lang.MarkDef
	// defs holds the channels that the mark has a use for, in the order of unitChannels.
	defs []*def

	filled bool
	orient string // "horizontal", "vertical", or empty if it is neither
	stack  *stack // nil unless the marks are stacked
	// stackIndex, if not nil, lists the values of stackBy in the order that they are stacked.
	stackIndex *def

	uses []*scaleUse
	rows unitRows
	geo  *view.Geo // nil unless the unit is a map
	// clipped is set where a scale or projection may show only a part of the data.
	clipped bool
}

func (c *compiler) unit(m *model) *unit {
	mark := m.spec.Mark
	u := &unit{model: m, typ: markTypeNamed(mark.Type)}
	style := c.config.MarkStyle(mark.Type)
	for _, name := range mark.Style {
		style = lang.Merge(style, c.config.MarkStyle(name))
	}
	for i, layer := range [...]*lang.MarkDef{mark, style, u.typ.Config(c.config), c.config.Mark} {
		u.props[i] = lang.First(layer, &noProps)
	}
	u.filled = setting(u, func(m *lang.MarkDef) *lang.Prop[bool] { return m.Filled }).Or(!u.typ.outlined)
	if data := m.spec.Data; data != nil && data.Graticule != nil {
		u.filled = mark.Filled.Or(false)
	}
	c.settleEncoding(u)
	if u.typ.orient != nil {
		u.orient = u.typ.orient(u, setting(u, func(m *lang.MarkDef) *lang.Prop[string] { return m.Orient }).Or(""))
	}
	u.stack = stackOf(u)
	followColorDomain(u)
	return u
}

var noProps lang.MarkDef

// setting returns a property of the mark from the strongest place that sets it, or nil.
func setting[T any](u *unit, get func(*lang.MarkDef) *lang.Prop[T]) *lang.Prop[T] {
	return firstSetting(u.props[:], get)
}

// configured is setting without what is written on the mark itself.
func configured[T any](u *unit, get func(*lang.MarkDef) *lang.Prop[T]) *lang.Prop[T] {
	return firstSetting(u.props[1:], get)
}

func firstSetting[T any](layers []*lang.MarkDef, get func(*lang.MarkDef) *lang.Prop[T]) *lang.Prop[T] {
	for _, layer := range layers {
		if p := get(layer); p != nil {
			return p
		}
	}
	return nil
}

// mark returns the mark as written.
func (u *unit) mark() *lang.MarkDef { return u.props[0] }

// def returns a channel's first definition, which may be a value, or nil.
func (u *unit) def(ch lang.Channel) *def {
	for _, d := range u.defs {
		if d.channel == ch {
			return d
		}
	}
	return nil
}

// defsOf returns all the definitions of a channel. Detail, order and tooltip may have several.
func (u *unit) defsOf(ch lang.Channel) []*def {
	start := slices.IndexFunc(u.defs, func(d *def) bool { return d.channel == ch })
	if start < 0 {
		return nil
	}
	end := start + 1
	for end < len(u.defs) && u.defs[end].channel == ch {
		end++
	}
	return u.defs[start:end]
}

// fields yields every definition that reads a field, including those under a condition.
func (u *unit) fields(yield func(*def) bool) {
	for _, d := range u.defs {
		if d = d.data(); d.isField() && !yield(d) {
			return
		}
	}
}

// aggregates reports whether any channel is an aggregate.
func (u *unit) aggregates() bool {
	for d := range u.fields {
		if d.aggregated() {
			return true
		}
	}
	return false
}

// nestsOffset reports whether an offset scale divides the bands of x or y.
func (u *unit) nestsOffset(ch lang.Channel) bool {
	d := u.def(ch)
	return isXY(ch) && (d.isDiscrete() || d.hasUnit()) && u.def(offsetOf(ch)).data().isData()
}

// spansOffset reports whether a bar or area reaches from zero to an amount inside its band of x or y.
func (u *unit) spansOffset(ch lang.Channel) bool {
	return u.typ.Grows && u.def(secondary(ch)) == nil && u.def(offsetOf(ch)).is(lang.Quantitative)
}

func (c *compiler) settleEncoding(u *unit) {
	enc := u.spec.Encoding
	if _, hasTheta := enc.Entry(lang.Theta); u.typ.kind == scene.Arc && !hasTheta && enc.Get(lang.Angle) != nil {
		enc = enc.With(lang.Theta, enc.Get(lang.Angle)).Without(lang.Angle)
	}
	for _, ch := range unitChannels {
		for _, written := range enc.Defs(ch) {
			d := c.def(ch, written)
			if d.Null && ch != lang.TooltipChannel {
				continue
			}
			reason := whyUnused(u, enc, d)
			if reason == "" {
				u.defs = append(u.defs, d)
			} else if strings.HasPrefix(string(d.At), string(u.spec.At.Key("encoding"))) && u.mark().At == u.spec.At.Key("mark") {
				// A channel that a layer hands to all of its marks is expected not to suit some.
				hint := "remove the channel, or change the mark"
				if reason == nothingToShow {
					hint = `give it a "field"; only the aggregate "count" needs none`
				}
				c.report(diag.Warnf(diag.CompileUnusedChannel, d.At, "the channel %s is not drawn: %s", ch, reason).WithHint("%s", hint))
			}
		}
	}
	for _, ch := range [...]lang.Channel{lang.XError, lang.XError2, lang.YError, lang.YError2} {
		if d := enc.Get(ch); d != nil {
			c.report(diag.Warnf(diag.CompileUnusedChannel, d.At, "the channel %s is not drawn: only errorbar and errorband marks take it", ch))
		}
	}
}

const nothingToShow = "it has no field, datum or value"

// whyUnused returns the reason that the mark cannot use a definition, or "".
func whyUnused(u *unit, enc *lang.Encoding, d *def) string {
	ch := d.channel
	switch {
	case !u.typ.takes(ch, u.def(primary(ch)).binned() && d.isField()):
		return "a " + u.typ.Name + " mark has no use for it"
	case !d.Null && !d.isData() && !d.isValue() && len(d.cases) == 0 && (ch != lang.Order || d.Sort == nil):
		return nothingToShow
	case ch == lang.SizeChannel && u.typ.kind == scene.Line && d.data().aggregated():
		return "a line has one width, and a trail can vary it"
	case ch == lang.Color && u.filled && enc.Get(lang.Fill) != nil:
		return "the channel fill takes its place"
	case ch == lang.Color && !u.filled && enc.Get(lang.Stroke) != nil:
		return "the channel stroke takes its place"
	case isOffset(ch) && d.isField():
		if main := u.def(offsetFrom(ch)); main.isField() && !main.isDiscrete() && !main.hasUnit() {
			return "a continuous " + string(main.channel) + " has no bands to divide"
		}
	}
	return ""
}

// followColorDomain orders grouped or stacked marks as an explicit colour domain orders the legend.
func followColorDomain(u *unit) {
	color := lang.First(u.def(lang.Fill), u.def(lang.Color))
	if u.def(lang.Order) != nil || !color.isField() || color.Type != lang.Nominal ||
		color.Scale == nil || !color.Scale.Domain.Has() || color.Scale.Domain.V.Kind != lang.KindArray {
		return
	}
	order := &lang.Sort{At: color.Scale.Domain.At, Values: []lang.Value{}}
	for _, v := range color.Scale.Domain.V.Values {
		order.Values = append(order.Values, v.V)
	}
	if offset := lang.First(u.def(lang.XOffset), u.def(lang.YOffset)); offset.isField() && offset.Sort == nil {
		offset.Sort = order
	} else if u.stack != nil {
		index := *color
		index.Sort = order
		u.stackIndex = &index
	}
}
