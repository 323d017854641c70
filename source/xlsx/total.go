package xlsx

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source/internal/total"
	"github.com/prism/prism/table"
)

// checkSums warns if the last row of numbers holds the sums of those above, unless its label has already earned that warning.
func (b *book) checkSums(columns [][]table.Value, rows int) {
	last := rows - 1
	for last >= 0 && !slices.ContainsFunc(columns, func(values []table.Value) bool { return values[last].IsNumber() }) {
		last--
	}
	if last < 2 || rows-1-last > total.MostNotes {
		return
	}
	var shape total.Row
	var sums []total.Column
	for _, values := range columns {
		switch v := values[last]; {
		case v.IsNull():
			shape.Gapped = shape.Gapped || !values[last-1].IsNull()
		case !v.IsNumber():
			shape.Labelled = true
		case v.Float() != 0:
			var sum total.Column
			for _, v := range values {
				if v.IsNumber() {
					sum.Add(v.Float())
				}
			}
			sums = append(sums, sum)
		}
	}
	warning := total.Warning(b.name, b.opts.SkipLast+rows-last)
	if shape.Sums(sums) && !slices.ContainsFunc(b.warnings, func(d diag.Diagnostic) bool { return d.Message == warning.Message }) {
		b.warnings = append(b.warnings, warning)
	}
}
