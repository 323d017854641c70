package normal

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/spec"
)

// layer moves a layer's encoding and projection into its units.
func (n *normalizer) layer(v *spec.View, in scope) *spec.View {
	v.Name = in.name(v.Name)
	in.inLayer = true
	in.encoding = inherit(in.encoding, n.fillRepeats(v.Encoding, in.repeated), true)
	in.projection = spec.First(v.Projection, in.projection)
	v.Encoding, v.Projection, v.Layer = nil, nil, n.each(v.Layer, in)
	n.checkLayers(v)
	return v
}

func (n *normalizer) checkLayers(v *spec.View) {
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
func inherit(shared, own *spec.Encoding, isLayer bool) *spec.Encoding {
	if shared == nil {
		return own
	}
	out := &spec.Encoding{At: spec.First(own, shared).At, Entries: make([]spec.Entry, 0, len(shared.Entries)+len(own.All()))}
	for _, parent := range shared.Entries {
		entry, overridden := own.Entry(parent.Channel)
		switch {
		case !overridden:
			if !isLayer && !parent.List && !readsData(parent.Defs[0]) && !parent.Defs[0].IsValue() {
				continue
			}
			entry = parent
		case !entry.List && !parent.List:
			entry.Defs = []*spec.ChannelDef{inheritDef(parent.Defs[0], entry.Defs[0])}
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
func readsData(def *spec.ChannelDef) bool { return def.IsField() || def.IsDatum() }

func inheritDef(parent, own *spec.ChannelDef) *spec.ChannelDef {
	switch {
	case parent.Null:
		return own
	case readsData(own):
		// What the channel shows is the child's to say.
		out := spec.Merge(parent, own)
		out.Value, out.Datum = own.Value, own.Datum
		if !own.IsField() {
			out.Field, out.Aggregate, out.Bin = nil, nil, nil
		}
		return out
	case len(own.Condition) == 1 && readsData(&own.Condition[0].ChannelDef):
		out, condition := *own, *own.Condition[0]
		condition.ChannelDef = *inheritDef(parent, &condition.ChannelDef)
		condition.Condition = nil
		out.Condition = []*spec.Condition{&condition}
		return &out
	}
	return own
}

// mapDefs returns the encoding with each definition replaced by f's result. A nil result removes it.
func mapDefs(e *spec.Encoding, f func(spec.Channel, *spec.ChannelDef) *spec.ChannelDef) *spec.Encoding {
	if e == nil {
		return nil
	}
	out := &spec.Encoding{At: e.At, Entries: make([]spec.Entry, 0, len(e.Entries))}
	for _, entry := range e.Entries {
		defs := make([]*spec.ChannelDef, len(entry.Defs))
		for i, def := range entry.Defs {
			defs[i] = f(entry.Channel, def)
		}
		entry.Defs = slices.DeleteFunc(defs, func(def *spec.ChannelDef) bool { return def == nil })
		if entry.List || len(entry.Defs) > 0 {
			out.Entries = append(out.Entries, entry)
		}
	}
	return out
}
