package normal

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// layer moves a layer's encoding and projection into its units.
func (n *normalizer) layer(v *lang.View, in scope) *lang.View {
	v.Name = in.name(v.Name)
	in.inLayer = true
	in.encoding = inherit(in.encoding, n.fillRepeats(v.Encoding, in.repeated), true)
	in.projection = lang.First(v.Projection, in.projection)
	v.Encoding, v.Projection, v.Layer = nil, nil, n.each(v.Layer, in)
	n.checkLayers(v)
	return v
}

func (n *normalizer) checkLayers(v *lang.View) {
	for _, child := range v.Layer {
		if child.Mark == nil && child.Layer == nil && !n.halted {
			n.report(diag.Errorf(diag.SpecMisplacedProperty, child.At, "a layer holds only marks and other layers").
				WithHint("put the facet, repeat or concatenation outside the layer"))
		}
	}
}

// inherit lays a view's encoding over the one that its layers share, whose channels come first.
// A shared channel that only has options, such as an axis, passes through layers
// but reaches only the units that give it a field or a datum.
func inherit(shared, own *lang.Encoding, isLayer bool) *lang.Encoding {
	if shared == nil {
		return own
	}
	out := &lang.Encoding{At: lang.First(own, shared).At, Entries: make([]lang.Entry, 0, len(shared.Entries)+len(own.All()))}
	for _, parent := range shared.Entries {
		entry, overridden := own.Entry(parent.Channel)
		switch {
		case !overridden:
			if !isLayer && !parent.List && !readsData(parent.Defs[0]) && !parent.Defs[0].IsValue() {
				continue
			}
			entry = parent
		case !entry.List && !parent.List:
			entry.Defs = []*lang.ChannelDef{inheritDef(parent.Defs[0], entry.Defs[0])}
		}
		out.Entries = append(out.Entries, entry)
	}
	for _, entry := range own.All() {
		if _, done := shared.Entry(entry.Channel); !done {
			out.Entries = append(out.Entries, entry)
		}
	}
	return out
}

// readsData reports whether a definition is a field or a datum, which are what scales apply to.
func readsData(def *lang.ChannelDef) bool { return def.IsField() || def.IsDatum() }

func inheritDef(parent, own *lang.ChannelDef) *lang.ChannelDef {
	switch {
	case parent.Null:
		return own
	case readsData(own):
		// What the channel shows is the child's to say.
		out := lang.Merge(parent, own)
		out.Value, out.Datum = own.Value, own.Datum
		if !own.IsField() {
			out.Field, out.Aggregate, out.Bin = nil, nil, nil
		}
		return out
	case len(own.Condition) == 1 && readsData(&own.Condition[0].ChannelDef):
		out, condition := *own, *own.Condition[0]
		condition.ChannelDef = *inheritDef(parent, &condition.ChannelDef)
		condition.Condition = nil
		out.Condition = []*lang.Condition{&condition}
		return &out
	}
	return own
}

// mapDefs returns the encoding with each definition replaced by f's result. A nil result removes it.
func mapDefs(e *lang.Encoding, f func(lang.Channel, *lang.ChannelDef) *lang.ChannelDef) *lang.Encoding {
	if e == nil {
		return nil
	}
	out := &lang.Encoding{At: e.At, Entries: make([]lang.Entry, 0, len(e.Entries))}
	for _, entry := range e.Entries {
		defs := make([]*lang.ChannelDef, len(entry.Defs))
		for i, def := range entry.Defs {
			defs[i] = f(entry.Channel, def)
		}
		entry.Defs = slices.DeleteFunc(defs, func(def *lang.ChannelDef) bool { return def == nil })
		if entry.List || len(entry.Defs) > 0 {
			out.Entries = append(out.Entries, entry)
		}
	}
	return out
}
