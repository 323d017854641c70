package compile

import (
	"reflect"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/listed"
	"github.com/prism/prism/internal/view"
)

// flow is some rows on their way through the plan.
type flow struct {
	*step
	// facets split the rows. Every step that groups must add their fields to its keys: see [flow.grouped].
	facets []*facet
}

// step is a node that is not yet linked to its input.
//
// Linking waits for the end of compile because a channel's type says how to parse
// its field, and Vega-Lite does that as near to the source as it can: above the
// transforms, and for every view of the same data.
type step struct {
	node    dag.Node
	resolve *dag.Resolve // follows node; nil unless something is parsed here
	facets  []*facet     // those that it is inside
	exits   []*facet     // those that its rows are read from outside of
	prev    *step
	next    []*step
	taps    []*step // also read the rows, but are no part of the flow's shape

	nextAlike lookalikes
	parsed    listed.Index[string] // of resolve.Parses

	// Of a source: the fields whose parsing the spec has settled, and whether that is all of them.
	settled    []string
	allSettled bool
}

// source returns the flow that starts at a node with no input. Equal sources are one, so that their views share parsing.
func (c *compiler) source(node dag.Node, at diag.Pointer, parses []dag.Parse) flow {
	for _, s := range c.sourcesAlike.among(c.sources, node) {
		if alike(s.node, node) && len(s.settled) == len(parses) && alike(s.resolve.Parses[:len(parses)], parses) {
			return flow{step: s}
		}
	}
	s := &step{node: node, resolve: &dag.Resolve{In: node, At: at, Parses: parses}}
	for _, p := range parses {
		s.settled = append(s.settled, p.Field.Column())
	}
	c.sources = append(c.sources, s)
	return flow{step: s}
}

// then returns the flow after one more node, whose In is left nil. If an equal node
// follows already, that one is used: whether layers read the very same rows decides how their domains merge.
func (f flow) then(node dag.Node) flow {
	for _, s := range f.nextAlike.among(f.next, node) {
		if slices.Equal(s.facets, f.facets) && alike(s.node, node) {
			return flow{s, f.facets}
		}
	}
	return f.branch(node)
}

// branch is then for a node that may yet change, and so is equal to no other.
func (f flow) branch(node dag.Node) flow {
	s := &step{node: node, prev: f.step, facets: f.facets}
	f.next = append(f.next, s)
	return flow{s, f.facets}
}

// tap is branch for a node that Vega-Lite has no counterpart of, and so must not count as a fork.
func (f flow) tap(node dag.Node) dag.Node {
	f.taps = append(f.taps, &step{node: node, prev: f.step})
	return node
}

// grouped returns the keys of a step that groups the rows: its own, then the facets' fields.
func (f flow) grouped(keys []dag.Field) []dag.Field {
	keys = slices.Clip(keys)
	for _, facet := range f.facets {
		for _, field := range facet.keys {
			keys = withField(keys, field)
		}
	}
	return keys
}

// within returns the flow as split by only the outermost facets, that many of them.
// It notes that the rows leave the others here, which forks their flow.
func (f flow) within(depth int) flow {
	n := 0
	for n < len(f.facets) && f.facets[n].depth < depth {
		n++
	}
	f.exits = append(f.exits, f.facets[n:]...)
	return flow{f.step, f.facets[:n:n]}
}

// parse asks for a field to be parsed, just after the step that makes it. The first request for a field holds.
func (f flow) parse(p dag.Parse) {
	s := f.step
	for s.prev != nil && !makes(s.node, p.Field) {
		s = s.prev
	}
	if _, pivots := s.node.(*dag.Pivot); s.allSettled || s.prev != nil && p.Type != dag.TypeDate && !pivots {
		return
	}
	if s.resolve == nil {
		s.resolve = &dag.Resolve{In: s.node, At: p.Field.At}
	}
	if listed.Find(&s.parsed, s.resolve.Parses, func(q dag.Parse) string { return q.Field.Column() }, p.Field.Column()) < 0 {
		s.resolve.Parses = append(s.resolve.Parses, p)
	}
}

// makes reports whether a node may write the field, or the column that it is nested in.
func makes(node dag.Node, f dag.Field) bool {
	columns, others := dag.Writes(node)
	name := f.Column()
	return others || slices.ContainsFunc(columns, func(column string) bool {
		rest, ok := strings.CutPrefix(name, column)
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// out returns the node that gives the step's rows.
func (s *step) out() dag.Node {
	if s.resolve != nil {
		return s.resolve
	}
	return s.node
}

// link gives each node after s its input.
func (s *step) link() {
	for _, next := range slices.Concat(s.next, s.taps) {
		reflect.ValueOf(next.node).Elem().FieldByName("In").Set(reflect.ValueOf(s.out()))
		next.link()
	}
}

// data makes the rows of a flow available to the view tree.
func (c *compiler) data(f flow) view.Data {
	d := view.Data{Node: c.root(f.node)}
	for _, facet := range f.facets {
		d.Facets = append(d.Facets, facet.out)
	}
	return d
}

// root lets the view tree ask the executor for a node.
func (c *compiler) root(node dag.Node) dag.Node {
	c.chart.Roots = c.roots.Add(c.chart.Roots, node)
	return node
}
