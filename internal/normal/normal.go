// Package normal rewrites a spec as a simpler one.
//
// A parsed view and its configs go in. What comes out has only units, layers, facet
// operators and concatenations. Every mark is primitive; only units have an encoding,
// a projection or selections; and no channel is row, column or facet. The inputs are
// left alone, and pointers still lead into the spec as it was written.
package normal

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
)

// View returns root with its shorthand expanded. The config is a result of [Config], and every mark is
// one of the [Names] of primitives. If any diagnostic is an error, the view is nil.
func View(root *lang.View, config *lang.Config, primitives []*Mark, lim limits.Limits) (*lang.View, diag.List) {
	n := normalizer{config: config, primitives: primitives, composites: composites, lim: lim}
	out := n.view(root, scope{})
	if len(n.found) > 0 {
		if n.found = n.found.Sorted(); n.found.HasErrors() {
			return nil, n.found
		}
	}
	n.placeSelections(out)
	return out, n.found
}

// normalizer holds what is common to one rewrite. Its methods return views that are
// new, which their callers may change; everything that a view points at is shared.
type normalizer struct {
	config     *lang.Config
	primitives []*Mark
	composites []*compositeType // the list, which the functions in it cannot name without a cycle
	lim        limits.Limits
	found      diag.List
	views      float64 // how many have been made
	halted     bool    // by a limit
}

// scope is what a view inherits from those around it.
type scope struct {
	repeated   repeated
	prefix     string // of names, inside a repeat
	inLayer    bool
	encoding   *lang.Encoding
	projection *lang.Projection
}

func (n *normalizer) report(d diag.Diagnostic) { n.found = append(n.found, d) }

// room reports whether so many more views are within the limit.
func (n *normalizer) room(more float64, at diag.Pointer) bool {
	if n.halted {
		return false
	}
	if err := n.lim.Check(limits.Views, n.views+more, at, "the chart's views"); err != nil {
		n.found, n.halted = append(n.found, diag.From(err, diag.LimitExceeded, at)...), true
	}
	return !n.halted
}

func (n *normalizer) view(v *lang.View, in scope) *lang.View {
	out := *v
	if !n.room(1, v.At) {
		return &out
	}
	n.views++
	switch {
	case v.Repeat != nil:
		return n.repeat(v, in)
	case v.Facet != nil:
		return n.facet(&out, in)
	case v.Mark != nil:
		return n.unit(&out, in)
	case v.Layer != nil:
		return n.layer(&out, in)
	case v.Concat == nil && v.HConcat == nil && v.VConcat == nil:
		return &out // it has rows, if nothing to draw
	}
	in = in.outsideLayers()
	out.Concat, out.HConcat, out.VConcat = n.each(v.Concat, in), n.each(v.HConcat, in), n.each(v.VConcat, in)
	return &out
}

func (n *normalizer) each(views []*lang.View, in scope) []*lang.View {
	if views == nil {
		return nil
	}
	out := make([]*lang.View, len(views))
	for i, v := range views {
		out[i] = n.view(v, in)
	}
	return out
}

func (s scope) outsideLayers() scope { return scope{repeated: s.repeated, prefix: s.prefix} }

// name keeps the copies of a named view apart.
func (s scope) name(written string) string {
	if written == "" || s.prefix == "" {
		return written
	}
	return s.prefix + "_" + written
}

func (n *normalizer) unit(v *lang.View, in scope) *lang.View {
	if !in.inLayer && hasFacetChannel(v.Encoding) {
		return n.facet(n.asFacet(v), in)
	}
	v.Name = in.name(v.Name)
	v.Encoding = n.withoutFacetChannels(inherit(in.encoding, n.fillRepeats(v.Encoding, in.repeated), false))
	v.Projection = lang.First(v.Projection, in.projection)
	if t := n.compositeNamed(v.Mark.Type); t != nil {
		return t.expand(n, v, lang.Merge(t.defaults, n.config.Marks.Get(t.name)))
	}
	return n.path(v)
}
