package compile

import (
	"cmp"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/view"
)

// scaleUse is one unit's use of a scale.
type scaleUse struct {
	unit    *unit
	channel lang.Channel
	def     *def        // in data space
	written *lang.Scale // never nil
	set     *scaleSet
	// unaggregated says that the domain covers the values behind an aggregate.
	unaggregated bool
}

// scaleSet is a scale, and all the units that share it.
type scaleSet struct {
	channel lang.Channel
	typ     mapping.Type
	typed   bool // the spec names the type
	uses    []*scaleUse
	owner   *model // the widest view that it spans
	out     *view.Scale

	twicePadded bool // see padPoints
}

// use returns the unit's use of a channel's scale, or nil.
func (u *unit) use(ch lang.Channel) *scaleUse {
	for _, use := range u.uses {
		if use.channel == ch {
			return use
		}
	}
	return nil
}

// scale returns the scale that the unit itself uses for a channel, or nil.
func (u *unit) scale(ch lang.Channel) *view.Scale {
	if use := u.use(primary(ch)); use != nil {
		return use.set.out
	}
	return nil
}

// scaleType returns the type of [unit.scale], or "".
func (u *unit) scaleType(ch lang.Channel) mapping.Type {
	if use := u.use(primary(ch)); use != nil {
		return use.set.typ
	}
	return ""
}

// scaleOf returns the scale of a channel that spans the view, which may be that of a view around it, or nil.
func (m *model) scaleOf(ch lang.Channel) *scaleSet {
	for ; m != nil; m = m.parent {
		if set := m.ownScale(ch); set != nil {
			return set
		}
	}
	return nil
}

func (m *model) ownScale(ch lang.Channel) *scaleSet {
	for _, set := range m.scales {
		if set.channel == ch {
			return set.uses[0].set
		}
	}
	return nil
}

// sharesScale reports whether the view's children have one scale for the channel. It is settled by shareScales.
func (m *model) sharesScale(ch lang.Channel) bool {
	if m.ownScale(ch) != nil {
		return true
	}
	return m.wantsShared(ch) && !slices.ContainsFunc(m.children, func(child *model) bool { return child.ownScale(ch) != nil })
}

func (m *model) wantsShared(ch lang.Channel) bool {
	switch m.resolve().Scale.Get(string(ch)) {
	case "shared":
		return true
	case "independent":
		return false
	}
	switch m.kind {
	case facetKind:
		return ch != lang.Theta
	case concatKind:
		return !isPosition(ch)
	default:
		return true
	}
}

// shareScales finds each unit's scales and their types, and merges them as far up the tree as resolve allows.
func (c *compiler) shareScales(m *model) {
	if u := m.unit; u != nil {
		for _, ch := range scaleChannels {
			if use := c.scaleUse(u, ch); use != nil {
				u.uses, m.scales = append(u.uses, use), append(m.scales, use.set)
			}
		}
		return
	}
	for _, child := range m.children {
		c.shareScales(child)
	}
	for _, ch := range scaleChannels {
		var sets []*scaleSet
		for _, child := range m.children {
			if set := child.ownScale(ch); set != nil {
				sets = append(sets, set)
			}
		}
		if sets != nil && m.wantsShared(ch) && compatible(sets) {
			m.scales = append(m.scales, mergeSets(m, sets))
		}
	}
}

func (c *compiler) scaleUse(u *unit, ch lang.Channel) *scaleUse {
	d := u.def(ch).data()
	if !d.isData() || d.Scale.IsNull() || ch == lang.Shape && d.Type == lang.GeoJSON {
		return nil
	}
	use := &scaleUse{unit: u, channel: ch, def: d, written: lang.First(d.Scale, &noScale)}
	use.set = &scaleSet{channel: ch, typ: defaultScaleType(u, d), uses: []*scaleUse{use}, owner: u.model}
	if written, ok := use.written.Type.Get(); ok {
		if t := scaleTypeNamed(written); suitsChannel(t, ch, u.nestsOffset(ch)) && suitsData(t, d) {
			use.set.typ, use.set.typed = t, true
		} else {
			c.report(diag.Warnf(diag.CompileUnsuitedScale, use.written.Type.At, "a %s scale cannot show a %s %s, so a %s scale does", written, d.Type, ch, use.set.typ).
				WithHint("remove the scale's type, or change the channel's"))
		}
	}
	domain := use.written.Domain
	wanted := domain.Has() && domain.V.Keyword == "unaggregated" || domain == nil && c.config.Scale.UseUnaggregatedDomain.Or(false)
	use.unaggregated = wanted && d.aggregated() && use.set.typ != mapping.Log &&
		oneOf(d.Aggregate.Op, "mean", "average", "median", "q1", "q3", "min", "max")
	return use
}

var noScale lang.Scale

// mergeSets joins compatible scales. A type that the spec names wins, and otherwise the one that can serve every mark.
func mergeSets(owner *model, sets []*scaleSet) *scaleSet {
	demand := func(t mapping.Type) int {
		switch t {
		case mapping.Band:
			return 3
		case mapping.Point:
			return 2
		case mapping.Log, mapping.Pow, mapping.Sqrt, mapping.Symlog, mapping.Identity:
			return 1
		default:
			return 0
		}
	}
	merged := &scaleSet{channel: sets[0].channel, typ: sets[0].typ, typed: sets[0].typed, owner: owner}
	for _, s := range sets {
		if s.typed && !merged.typed || s.typed == merged.typed && demand(s.typ) > demand(merged.typ) {
			merged.typ, merged.typed = s.typ, s.typed
		}
		merged.uses = append(merged.uses, s.uses...)
	}
	for _, use := range merged.uses {
		use.set = merged
	}
	return merged
}

// declareScales gives every scale its identity, so that sizes and other scales can refer to it.
func (c *compiler) declareScales() {
	c.chart.Names.Scales = map[string]*view.Scale{}
	for _, ch := range scaleChannels {
		for _, u := range c.units {
			use := u.use(ch)
			if use == nil || use.set.out != nil {
				continue
			}
			set, at := use.set, cmp.Or(use.written.At, use.def.At)
			set.out = &view.Scale{Name: set.owner.named(string(ch)), Field: use.def.Field.String(), At: at, Depth: set.owner.depth}
			if set.owner.kind == facetKind {
				// Vega-Lite gives the scale that a facet's panels share all the rows, whatever facets lie around it.
				set.out.Depth = 0
			}
			set.out.Def = mapping.Def{Type: set.typ, Zone: c.zone, Limits: c.limits, At: at}
			c.scales = append(c.scales, set)
			c.chart.Names.Scales[set.out.Name] = set.out
		}
	}
}

// defineScales settles the domain, properties and range of every scale.
func (c *compiler) defineScales() {
	for _, set := range c.scales {
		c.domain(set)
		c.scaleProps(set)
		c.scaleRange(set)
		if set.twicePadded {
			set.out.Rest = append(set.out.Rest, padPoints)
		}
	}
}
