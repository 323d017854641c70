package compile

import (
	"cmp"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/view"
)

// facet is a view that is split into panels.
type facet struct {
	*model
	defs []*def      // of the channels row and column, or facet
	keys []dag.Field // what every step that groups the panels' rows must group by as well
	rows flow        // just before the split
	out  *view.Facet
}

func (c *compiler) facet(m *model) *facet {
	written := m.spec.Facet
	f := &facet{model: m, out: &view.Facet{At: written.At}}
	for _, entry := range [...]struct {
		channel lang.Channel
		def     *lang.ChannelDef
	}{{lang.Row, written.Row}, {lang.Column, written.Column}, {lang.FacetChannel, written.Wrap}} {
		if entry.def.IsField() && entry.def.Aggregate != nil {
			c.report(diag.Errorf(diag.CompileUnsupported, entry.def.Aggregate.At, "a chart cannot be faceted by an aggregate").
				WithHint("compute it with an aggregate or joinaggregate transform, and facet by the result"))
		} else if entry.def.IsField() {
			f.defs = append(f.defs, c.withHeaderFormat(c.def(entry.channel, entry.def)))
		}
	}
	return f
}

// split returns the flow of the facet's child.
func (c *compiler) split(f *facet, rows flow) flow {
	for _, d := range f.defs {
		if d.isTime() {
			rows.parse(dag.Parse{Field: d.source(), Type: dag.TypeDate})
		}
		rows = c.derived(rows, d, false)
		f.keys = append(f.keys, d.field())
		if d.binning() {
			f.keys = append(f.keys, d.suffixed("end"))
		}
	}
	f.rows = rows
	return flow{rows.step, append(slices.Clip(rows.facets), f)}
}

// panelRows returns the rows whose values get a panel. Vega-Lite takes them from as far
// down as the flow runs unforked, so a panel whose rows are all filtered out on that stretch is not drawn.
func (f *facet) panelRows() flow {
	if f.depth > 0 {
		return f.rows
	}
	sortsByField := slices.ContainsFunc(f.defs, func(d *def) bool {
		return d.Sort != nil && (d.Sort.Field != nil || d.Sort.Op != "")
	})
	var ends []*step
	stopsAt := func(m *model) {
		if m.facet != nil && m.facet != f || len(m.children) > 1 { // equal steps of sibling views count as a fork
			ends = append(ends, m.flow.step)
		}
	}
	f.each(stopsAt)
	s := f.rows.step
	for !slices.Contains(ends, s) && !slices.Contains(s.exits, f) {
		// Views beside the facet read the same rows, and are no fork of its own flow.
		next := slices.DeleteFunc(slices.Clone(s.next), func(n *step) bool { return !slices.Contains(n.facets, f) })
		if len(next) != 1 {
			break
		}
		switch next[0].node.(type) {
		case *dag.Encode:
			return flow{s, f.rows.facets}
		case *dag.Aggregate:
			if sortsByField {
				return flow{s, f.rows.facets}
			}
		}
		s = next[0]
	}
	return flow{s, f.rows.facets}
}

// facetFields settles the values, order and labels of the panels. It runs once all else has branched off the flow.
func (c *compiler) facetFields(f *facet) {
	rows := f.panelRows()
	c.settleSteps(f, rows)
	if f.out.Diagonal = len(f.defs) > 1 && f.defs[0].field().Column() == f.defs[1].field().Column(); f.out.Diagonal {
		c.report(diag.Warnf(diag.CompileFacetField, f.defs[0].At, "row and column both show %q, so the panels make one row and its labels overlap", f.defs[0].source().Column()).
			WithHint("remove one of them, or give it another field"))
	}
	if len(f.defs) > 1 {
		f.out.Pairs = c.data(rows.branch(&dag.Aggregate{At: f.out.At, GroupBy: rows.grouped(fieldsOf(f.defs))}))
	}
	for _, d := range f.defs {
		node := &dag.Aggregate{At: d.At, GroupBy: []dag.Field{d.field()}}
		if d.binning() {
			node.GroupBy = append(node.GroupBy, d.suffixed("end"))
		}
		node.GroupBy = rows.grouped(node.GroupBy)
		domain, part := view.Domain{Order: view.ByValue}, view.DomainPart{Field: d.field().Column()}
		switch sort := d.Sort; {
		case sort == nil || sort.Null:
		case sort.Values != nil:
			domain.Order, domain.List = view.ByList, c.sortList(sort, d)
		case sort.Field != nil || sort.Op != "":
			domain.Order, part.Key = view.ByKey, sortKey
			node.Measures = []dag.Measure{{Op: cmp.Or(sort.Op, "min"), Field: fieldOf(sort.Field, sort.At), As: sortKey}}
			fallthrough
		default:
			domain.Descending = sort.Order == "descending"
		}
		part.Data = c.data(rows.branch(node))
		domain.Parts = []view.DomainPart{part}
		field := &view.FacetField{
			Domain: domain, Header: c.header(f.model, d),
			Label: c.text(d, textStyle{formats: &c.config.Formats, column: dag.Field.Column}),
		}
		switch d.channel {
		case lang.Row:
			f.out.Row = field
		case lang.Column:
			f.out.Column = field
		default:
			f.out.Wrap = field
		}
	}
}
