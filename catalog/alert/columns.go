package alert

import (
	"path"
	"slices"
	"strings"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/compile"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
	"github.com/prism/prism/table"
)

// roomyColumns returns wider types for the whole numbers of the tick that makes a table, whose columns can never change.
// In CSV or JSON, 2 may be followed by 2.5, and the label 123 by 007.
func roomyColumns(r *record, names []string, columns []table.Column) (roomy []catalog.Column) {
	doc, _ := spec.Parse(r.SpecName, []byte(r.Spec), compile.Vocabulary(), limits.Default())
	if doc == nil || doc.View.Data == nil || hasTypes(doc.View.Data) {
		return nil
	}
	pastFloats := func(n int64) bool { return n > 1<<53 || n < -1<<53 }
	for i, name := range names {
		switch whole, ok := columns[i].(*table.IntColumn); {
		case !ok:
		case isLabel(doc.View.Encoding, name):
			roomy = append(roomy, catalog.Column{Name: name, Type: "string"})
		case !slices.ContainsFunc(whole.Values, pastFloats):
			roomy = append(roomy, catalog.Column{Name: name, Type: "float64"})
		}
	}
	return roomy
}

// hasTypes reports whether the data states its types, which then hold for later rows too.
func hasTypes(d *lang.Data) bool {
	format := ""
	if d.Format != nil && d.Format.Type != "" {
		format = d.Format.Type
	} else if d.URL != nil {
		format = strings.TrimPrefix(path.Ext(d.URL.V), ".")
	}
	return d.Table != "" || d.Fields != nil || slices.Contains([]string{"parquet", "arrow", "iceberg", "paimon"}, format)
}

// isLabel reports whether a chart tells its marks apart by a field, and nowhere reads it as other than nominal.
func isLabel(encoding *lang.Encoding, field string) (label bool) {
	keys := []lang.Channel{lang.X, lang.Y, lang.Color, lang.Shape, lang.Detail, lang.Row, lang.Column, lang.FacetChannel}
	for _, entry := range encoding.All() {
		for _, d := range entry.Defs {
			if d == nil || d.Field.String() != field {
				continue
			}
			if d.Type != "" && d.Type != "nominal" || d.Aggregate != nil || d.Bin != nil || d.TimeUnit != nil {
				return false
			}
			label = label || slices.Contains(keys, entry.Channel)
		}
	}
	return label
}
