package layout

import (
	"math"
	"slices"
	"strings"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scope"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// facet is a facet whose panels are known.
type facet struct {
	def   *view.Facet
	panel *scope.Panel   // the one around it
	cells []*scope.Panel // row by row
	grid  view.Grid
	// fields holds the row and the column, or the wrapped field, of those that it has.
	fields []facetField
}

// facetField is one direction of a facet.
type facetField struct {
	*view.FacetField
	// labels holds the lines of each value's label, and names the value as plain text.
	labels [][]string
	names  []string
	look   *view.Title // of the labels; may be nil
	// run is the number of panels in a row that have the same value.
	run int
}

// index returns which of the values panel i has.
func (f *facetField) index(i int) int { return i / f.run % len(f.names) }

// label returns the label of value k, which is drawn as a title.
func (f *facetField) label(k int) *view.Title {
	t := *f.look
	t.Text.Lines = f.labels[k]
	return &t
}

// split fans a facet out.
func (b *builder) split(p *scope.Panel, def *view.Facet) *facet {
	s := p.Split(def)
	fc := &facet{def: def, panel: p, cells: s.Cells, grid: def.Grid}
	if stopped(p) {
		fc.cells = nil
		return fc
	}
	if def.Wrap == nil {
		fc.grid.Columns = 1
	}
	if def.Column != nil {
		fc.grid.Columns = s.Column.Len()
	}
	rows, rowRun := s.Row, fc.grid.Columns
	if def.Diagonal {
		fc.cells, rows, rowRun = diagonal(s.Cells, fc.grid.Columns), s.Column, 1
	}
	for _, part := range [...]struct {
		def    *view.FacetField
		domain *table.Table
		run    int
	}{{def.Row, rows, rowRun}, {def.Column, s.Column, 1}, {def.Wrap, s.Wrap, 1}} {
		if part.def != nil {
			names := p.Labels(part.def.Label, part.domain)
			fc.fields = append(fc.fields, facetField{
				FacetField: part.def, labels: b.labels(p, part.def, part.domain, names), names: names,
				look: settled(p, part.def.Header.Label), run: part.run,
			})
		}
	}
	return fc
}

// diagonal returns the one cell of each column that has data.
func diagonal(cells []*scope.Panel, columns int) []*scope.Panel {
	kept := slices.Clone(cells[:columns])
	for i, p := range cells {
		if !p.Empty() {
			kept[i%columns] = p
		}
	}
	return kept
}

// labels returns the lines of the label of each row of a domain, given its formatted value.
func (b *builder) labels(p *scope.Panel, def *view.FacetField, domain *table.Table, names []string) [][]string {
	labels := make([][]string, len(names))
	values := domain.Column(def.Key())
	if def.Header.LabelExpr != nil && len(names) > 0 {
		if values = p.EvalRows(def.Header.LabelExpr, withLabels(domain, values, names)); values == nil {
			return labels
		}
	}
	for i := range labels {
		switch v := values.ValueAt(i); {
		case v.Kind() == table.KindList:
			labels[i] = make([]string, v.Len())
			for k, line := range v.Items() {
				labels[i][k] = expr.ToString(line, b.chart.Zone)
			}
		case def.Header.LabelExpr == nil:
			labels[i] = names[i : i+1]
		case v.IsNull():
			labels[i] = []string{""}
		default:
			labels[i] = []string{expr.ToString(v, b.chart.Zone)}
		}
	}
	return labels
}

// withLabels returns a domain with the columns value and label, in place of any that it has by those names.
func withLabels(domain *table.Table, values table.Column, texts []string) *table.Table {
	labels := make([]table.Value, len(texts))
	for i, s := range texts {
		labels[i] = table.String(s)
	}
	names, columns := []string{"value", "label"}, []table.Column{values, table.ColumnOf(labels...)}
	for i, field := range domain.Schema() {
		if !slices.Contains(names, field.Name) {
			names, columns = append(names, field.Name), append(columns, domain.Columns()[i])
		}
	}
	// The rows are in memory already, and the columns are of one length: this cannot fail.
	t, _ := table.FromColumns(names, columns, limits.Limits{Rows: math.MaxInt32})
	return t
}

// only returns the facet as it would be with panel i alone.
func (fc *facet) only(i int) *facet {
	one := &facet{def: fc.def, panel: fc.panel, cells: fc.cells[i : i+1], grid: fc.grid}
	for _, f := range fc.fields {
		k := f.index(i)
		f.labels, f.names = f.labels[k:k+1], f.names[k:k+1]
		one.fields = append(one.fields, f)
	}
	return one
}

// names returns the first value of each field.
func (fc *facet) names() []string {
	names := make([]string, len(fc.fields))
	for i, f := range fc.fields {
		names[i] = strings.TrimSpace(f.names[0])
	}
	return names
}

// facet fills a frame with the panels and their headers.
func (b *builder) facet(f *frame, fc *facet, parallel bool) {
	cells := b.each(len(fc.cells), parallel, func(i int, parallel bool) block { return b.cell(fc, i, parallel) })
	b.addHeaders(f, fc, arrange(cells, fc.grid))
	for _, cell := range cells {
		f.addBlock(cell)
	}
}

func (b *builder) cell(fc *facet, i int, parallel bool) block {
	p, child := fc.cells[i], fc.def.Child
	if p.Empty() || stopped(p) {
		return b.frameOf(p.For(child), child).close()
	}
	title := child.Title
	if k := slices.IndexFunc(fc.fields, func(f facetField) bool { return f.Header.InPanels }); k >= 0 {
		title = fc.fields[k].label(fc.fields[k].index(i))
	}
	return b.view(p, child, title, parallel)
}
