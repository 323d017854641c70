package scope

import (
	"strings"

	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Split is a facet's panels.
type Split struct {
	// Row, Column and Wrap have a row for each value of that direction, in the order drawn. They are nil where the facet has none.
	Row, Column, Wrap *table.Table
	// Cells holds a panel for each value of Wrap, or for each pair of Row and Column, row by row.
	Cells []*Panel
}

// Split fans a facet out.
func (p *Panel) Split(f *view.Facet) *Split {
	s := &Split{}
	// A direction that the facet lacks has one nameless value.
	values := [2][]table.Value{{table.String("")}, {table.String("")}}
	for i, field := range f.Fields() {
		var rows []int32
		values[i], rows = p.distinct(field.Domain, f.At)
		domain := p.Rows(field.Domain.Parts[0].Data).Take(rows)
		switch field {
		case f.Row:
			s.Row = domain
		case f.Column:
			s.Column = domain
		default:
			s.Wrap = domain
		}
	}
	count := len(values[0]) * len(values[1])
	if p.Fail(p.opts.Limits.Check(limits.Views, float64(p.views.Add(int64(count))), f.At, "the panels"), f.At) {
		return s
	}
	var filled map[cellKey][]int32
	if f.Pairs.Node != nil {
		filled = p.partition(p.Rows(f.Pairs), f)
	}
	s.Cells = make([]*Panel, 0, count)
	for _, first := range values[0] {
		for _, second := range values[1] {
			c := &cell{pass: p.pass, parent: p.cell, depth: p.depth + 1, facet: f, key: cellKey{p.keyText(first), p.keyText(second)}}
			c.empty = f.Pairs.Node != nil && filled[c.key] == nil
			row, column := first, second
			if f.Row == nil {
				row, column = second, first
			}
			c.tag = "facet:" + tagPart(row) + ":" + tagPart(column)
			s.Cells = append(s.Cells, &Panel{c, p.ctx, f.Child})
		}
	}
	return s
}

var tagEscaper = strings.NewReplacer("%", "%25", ":", "%3A")

// tagPart escapes a value, so that distinct panels never share a tag.
func tagPart(v table.Value) string {
	switch {
	case v.IsUndefined():
		return "%undefined"
	case v.IsNull() && !v.IsBlank():
		return "%null"
	}
	return tagEscaper.Replace(v.String())
}

// Tag names a panel among those of its facet: facet:<row>:<column>. The root has none.
func (p *Panel) Tag() string { return p.tag }

// Empty reports whether the panel is a crossing of a row and a column that no data has.
func (p *Panel) Empty() bool { return p.empty }
