package opener

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/alike"
	"github.com/prism/prism/internal/notation"
	"github.com/prism/prism/table"
)

// checkNames warns of a column that two files spell differently, since each spelling is null in the other's rows.
func (u *union) checkNames() (warnings diag.List) {
	type spelling struct {
		name   string
		member int
	}
	seen, firsts := map[string]bool{}, map[string]spelling{}
	for i, m := range u.members {
		schema := m.Schema()
		for _, f := range schema {
			if seen[f.Name] {
				continue
			}
			seen[f.Name] = true
			key := alike.Key(f.Name)
			if first, ok := firsts[key]; !ok {
				firsts[key] = spelling{f.Name, i}
			} else if schema.Index(first.name) < 0 {
				warnings = append(warnings, diag.Warnf(diag.SourceIrregular, "", "%q has a column %q where %q has %q, and they were read as two",
					m.Info().Name, f.Name, u.members[first.member].Info().Name, first.name).
					WithHint("spell it one way in every file, or name the columns with format.header and format.skip"))
			}
		}
	}
	return warnings
}

// checkOverlap warns of a file that has none of the first one's columns, as when a row was taken for its header.
func (u *union) checkOverlap() diag.List {
	var first string
	columns := map[string]bool{}
	for _, m := range u.members {
		switch schema := m.Schema(); {
		case len(schema) == 0:
		case len(columns) == 0:
			first = m.Info().Name
			for _, f := range schema {
				columns[alike.Key(f.Name)] = true
			}
		case !slices.ContainsFunc(schema, func(f table.Field) bool { return columns[alike.Key(f.Name)] }):
			return diag.List{diag.Warnf(diag.SourceIrregular, "", "%q shares no column with %q", m.Info().Name, first).
				WithHint("if one has no header, add it, or name the columns of every file in format.header; if it does not belong, leave it out with a glob")}
		}
	}
	return nil
}

// written is how one file writes a column.
type written struct {
	notation.Notation
	file string
}

// notations returns, for each column, the first file to write it in each way.
func notations(members []member) map[string][]written {
	all := map[string][]written{}
	for _, m := range members {
		r, ok := m.Source.(notation.Reporter)
		if !ok {
			continue
		}
		for column, n := range r.Notations() {
			if !slices.ContainsFunc(all[column], func(w written) bool { return w.Notation == n }) {
				all[column] = append(all[column], written{n, m.Info().Name})
			}
		}
	}
	return all
}

// clash returns the first two that disagree.
func clash(ways []written, disagree func(a, b written) bool) (a, b written, found bool) {
	for _, a := range ways {
		for _, b := range ways {
			if disagree(a, b) {
				return a, b, true
			}
		}
	}
	return a, b, false
}

// checkDecimals warns of numbers such as 1.200 that were read with one decimal mark while another file has the other.
func checkDecimals(members []member, columns []string) (warnings diag.List) {
	all := notations(members)
	for _, column := range columns {
		if a, b, ok := clash(all[column], func(a, b written) bool { return a.Ambiguous && b.Decimal != 0 && a.Decimal != b.Decimal }); ok {
			warnings = append(warnings, diag.Warnf(diag.SourceIrregular, "", "the numbers of %q were read with %q as the decimal mark in %q, but with %q in %q",
				column, string(a.Decimal), a.file, string(b.Decimal), b.file).WithHint(`set format.decimal to "." or ","`))
		}
	}
	return warnings
}

// checkCurrencies warns of a column whose amounts do not add up across files.
func checkCurrencies(members []member, columns []string) (warnings diag.List) {
	all := notations(members)
	for _, column := range columns {
		if a, b, ok := clash(all[column], func(a, b written) bool { return a.Currency != "" && b.Currency != "" && a.Currency != b.Currency }); ok {
			warnings = append(warnings, diag.Warnf(diag.SourceIrregular, "", "the amounts of %q are in %s in %q but in %s in %q, and were read as plain numbers",
				column, a.Currency, a.file, b.Currency, b.file).WithHint("convert them to one currency, or read one currency's files with a glob"))
		}
	}
	return warnings
}
