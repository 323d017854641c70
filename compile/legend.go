package compile

import (
	"cmp"
	"slices"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// legendChannels lists the channels that have a legend, in the order that a unit's legends are drawn.
var legendChannels = [...]lang.Channel{
	lang.Color, lang.SizeChannel, lang.Shape, lang.Fill, lang.Stroke, lang.StrokeDash, lang.StrokeWidth, lang.Opacity,
}

// legend is the legend of one unit's channel, or of several views or channels together.
type legend struct {
	presence
	use *scaleUse // the first
	// field is the one field that it is about, or empty if there are none or several.
	field   string
	several bool
	// written holds what the author wrote on the legend. It wins over implied, which holds the defaults for the channel.
	written, implied *lang.Legend
	scales           legendScales
	custom           *expr.Expr // writes the labels, if their format type is a function
	values           view.Late[[]table.Value]
	length           view.Late[float64] // the default length of a gradient, if there is one
	look             *legendLook        // nil if the mark lends it nothing
	selections       []string           // the names of those bound to it
}

// presence says whether a legend is drawn. Of those that merge, the first that the author wrote or switched off decides.
type presence struct{ off, written bool }

func (p presence) merge(q presence) presence {
	if q.written && !p.written {
		return q
	}
	return p
}

// legendScales holds the scales that a legend shows, by the property of its symbols that they set.
type legendScales struct{ size, shape, fill, stroke, strokeWidth, strokeDash, opacity *view.Scale }

func (s legendScales) merge(t legendScales) legendScales {
	return legendScales{
		cmp.Or(s.size, t.size), cmp.Or(s.shape, t.shape), cmp.Or(s.fill, t.fill), cmp.Or(s.stroke, t.stroke),
		cmp.Or(s.strokeWidth, t.strokeWidth), cmp.Or(s.strokeDash, t.strokeDash), cmp.Or(s.opacity, t.opacity),
	}
}

// list returns the properties that have a scale, and the scale of the first, which gives the entries.
func (s legendScales) list() (properties []view.Property, first *view.Scale) {
	names := [...]view.Property{"size", "shape", "fill", "stroke", "strokeWidth", "strokeDash", "opacity"}
	for i, scale := range [...]*view.Scale{s.size, s.shape, s.fill, s.stroke, s.strokeWidth, s.strokeDash, s.opacity} {
		if scale != nil {
			properties, first = append(properties, names[i]), cmp.Or(first, scale)
		}
	}
	return properties, first
}

// placeLegends gives each legend to the widest view that shares it. In a plot, those of the layers follow its own.
func (c *compiler) placeLegends(root *model) {
	kept := map[*model][]*legend{}
	kept[root] = c.legendsOf(root, kept)
	var place func(m *model)
	place = func(m *model) {
		for _, l := range mergeChannels(kept[m]) {
			if !l.off {
				m.view.Legends = append(m.view.Legends, c.settleLegend(l))
			}
		}
		for _, child := range m.children {
			place(child)
		}
	}
	place(root)
}

// legendsOf returns a view's legends, at most one a channel. Those that its children cannot share stay in kept.
func (c *compiler) legendsOf(m *model, kept map[*model][]*legend) []*legend {
	var legends []*legend
	if m.unit != nil {
		for _, ch := range legendChannels {
			if use := m.unit.use(ch); use != nil {
				legends = append(legends, c.unitLegend(use))
			}
		}
		return legends
	}

	var apart []lang.Channel
	for _, child := range m.children {
		kept[child] = c.legendsOf(child, kept)
		for _, l := range kept[child] {
			ch := l.use.channel
			switch i := slices.IndexFunc(legends, func(k *legend) bool { return k.use.channel == ch }); {
			case !m.sharesGuide(m.resolve().Legend, ch), i >= 0 && legends[i].clashes(l):
				apart = append(apart, ch)
			case i >= 0:
				legends[i] = legends[i].merge(l)
			default:
				legends = append(legends, l)
			}
		}
	}
	for _, child := range m.children {
		kept[child] = slices.DeleteFunc(kept[child], func(l *legend) bool { return !slices.Contains(apart, l.use.channel) })
	}
	return slices.DeleteFunc(legends, func(l *legend) bool { return slices.Contains(apart, l.use.channel) })
}

// mergeChannels joins the legends of channels that show one field, if all list its values or none does.
func mergeChannels(legends []*legend) []*legend {
	lists := func(l *legend) bool { return l.use.set.typ.Discrete() || l.use.set.typ == mapping.BinOrdinal }
	var merged []*legend
	for _, l := range legends {
		sameField := func(k *legend) bool { return l.field != "" && k.field == l.field }
		if i := slices.IndexFunc(merged, func(k *legend) bool { return sameField(k) && lists(k) == lists(l) && !k.clashes(l) }); i >= 0 {
			merged[i] = merged[i].merge(l)
			continue
		}
		// Legends of one field stay next to each other.
		at := len(merged)
		for i, k := range merged {
			if sameField(k) {
				at = i + 1
			}
		}
		merged = slices.Insert(merged, at, l)
	}
	return merged
}

// clashes reports whether the author put the legends in different places.
func (l *legend) clashes(k *legend) bool {
	return l.written.Orient.Has() && k.written.Orient.Has() && l.written.Orient.V != k.written.Orient.V
}

// merge returns one legend for both. Where they differ l wins, except that symbols,
// and of those circles, can stand for any mark.
func (l *legend) merge(k *legend) *legend {
	m := *l
	m.presence, m.scales, m.look = l.presence.merge(k.presence), l.scales.merge(k.scales), cmp.Or(l.look, k.look)
	m.written, m.implied = mergeLegendProps(l.written, k.written), mergeLegendProps(l.implied, k.implied)
	m.several = l.several || k.several || l.field != "" && k.field != "" && l.field != k.field
	if m.field = cmp.Or(l.field, k.field); m.several {
		m.field = ""
	}
	m.selections = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.selections, k.selections))))
	m.custom = cmp.Or(l.custom, k.custom)
	if m.values == nil {
		m.values = k.values
	}
	if m.length == nil {
		m.length = k.length
	}
	return &m
}

func mergeLegendProps(a, b *lang.Legend) *lang.Legend {
	m := lang.Merge(b, a)
	m.Title = joinTitles(a.Title, b.Title)
	if b.SymbolType.Or("") == "circle" {
		m.SymbolType = b.SymbolType
	}
	if b.Type.Or("") == "symbol" {
		m.Type = b.Type
	}
	return m
}
