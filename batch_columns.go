package prism

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/request"
	"github.com/prism/prism/table"
)

// The columns that set something besides a parameter.
const (
	timezoneColumn = "timezone"
	localeColumn   = "locale"
)

// rowColumns is what the rows of a batch set.
type rowColumns struct {
	rows     *table.Table      // may be nil
	declared [][]request.Param // the parameters of each chart
	all      []string          // the names of those of any chart
}

// bindColumns matches the columns with the charts' parameters. A misspelt column would give every
// report the data of the spec's default, so whatever looks like one is an error.
func bindColumns(b Batch, first *job) (*rowColumns, diag.List) {
	c := &rowColumns{rows: b.Rows, declared: make([][]request.Param, len(b.Charts))}
	if b.Rows == nil && len(first.params) == 0 {
		return c, nil
	}
	for i, chart := range b.Charts {
		c.declared[i] = compile.Params(chart.doc, first.compileOptions())
		for _, p := range c.declared[i] {
			c.all = append(c.all, p.Name)
		}
	}
	slices.Sort(c.all)
	c.all = slices.Compact(c.all)
	var problems diag.List
	switch {
	case b.Rows == nil:
	case b.Rows.Len() == 0:
		problems = diag.List{diag.Warnf(diag.PlanNoRows, "", "there are no rows to draw charts for")}
	default:
		problems = c.check(b, first.params)
	}
	for i := range problems {
		if first.strict {
			problems[i].Severity = diag.Error
		}
	}
	return c, problems
}

func isSetting(column string) bool { return column == timezoneColumn || column == localeColumn }

func (c *rowColumns) declares(chart int, name string) bool {
	return slices.ContainsFunc(c.declared[chart], func(p request.Param) bool { return p.Name == name })
}

func (c *rowColumns) check(b Batch, fixed map[string]table.Value) (problems diag.List) {
	columns := c.rows.Schema().Names()
	idle := slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return isSetting(name) || slices.Contains(c.all, name) })
	choices := `the spec has no parameters; declare one, as in "params": [{"name": "customer", "value": ""}]`
	if len(c.all) > 0 {
		choices = "a column sets the timezone, the locale, or a parameter of its name: " + strings.Join(c.all, ", ")
	}
	labels := slices.DeleteFunc(slices.Clone(idle), func(name string) bool { return !slices.Contains(b.Labels, name) })
	for i, chart := range b.Charts {
		for _, d := range c.checkChart(i, labels, fixed) {
			d.File = chart.doc.Name
			problems = append(problems, d)
		}
	}
	switch {
	case problems.HasErrors():
		return problems
	case len(idle) == len(columns):
		return diag.List{diag.Errorf(diag.EachUnusedColumn, "", "every row would give the same chart, because none of the columns %q sets anything", columns).
			WithHint("%s", choices)}
	}
	for _, name := range idle {
		if slices.Contains(labels, name) {
			continue
		}
		d := diag.Warnf(diag.EachUnusedColumn, "", "the column %q sets nothing", name).WithHint("%s", choices)
		if near, ok := diag.Nearest(name, []string{timezoneColumn, localeColumn}); ok {
			d = d.WithHint("did you mean %q?", near)
		}
		problems = append(problems, d)
	}
	return problems
}

// checkChart looks for a parameter of one chart that keeps its default by mistake. Labels are the columns that only name files.
func (c *rowColumns) checkChart(chart int, labels []string, fixed map[string]table.Value) (problems diag.List) {
	var unset, variables []string
	for _, p := range c.declared[chart] {
		if _, given := fixed[p.Name]; given || p.Derived || c.rows.Column(p.Name) != nil {
			continue
		}
		if unset = append(unset, p.Name); !p.Selection {
			variables = append(variables, p.Name)
		}
	}
	varies := false
	for _, name := range slices.DeleteFunc(slices.Clone(c.rows.Schema().Names()), isSetting) {
		if c.declares(chart, name) {
			varies = true
		} else if near, ok := diag.Nearest(name, unset); ok {
			problems = append(problems, diag.Errorf(diag.EachUnusedColumn, "", "the column %q sets nothing in this chart, and no column sets the parameter %q", name, near).
				WithHint("rename the column to %q, or give that parameter one value for all rows", near))
		}
	}
	const remedy = "name a column after the parameter, or give it one value for all rows with --param"
	switch {
	case problems != nil || unset == nil:
	case !varies:
		return diag.List{diag.Errorf(diag.EachUnsetParam, "", "every row would give the same chart, because no column sets %s", eitherOf(unset)).WithHint(remedy)}
	case len(labels) > 0 && variables != nil:
		return diag.List{diag.Warnf(diag.EachUnsetParam, "", "the column %q only names the files, and no column sets %s", labels[0], eitherOf(variables)).WithHint(remedy)}
	}
	return problems
}

func eitherOf(names []string) string { return `"` + strings.Join(names, `" or "`) + `"` }

// checkRow refuses to leave a selection empty, since it would then pass the data of every other row.
func (c *rowColumns) checkRow(row, chart int) error {
	for _, p := range c.declared[chart] {
		if !p.Selection || c.rows == nil || c.rows.Column(p.Name) == nil {
			continue
		}
		v := c.rows.Column(p.Name).ValueAt(row)
		if text := strings.TrimSpace(v.String()); v.IsNull() || text == "" || text == "null" {
			return diag.List{diag.Errorf(diag.CompileBadParam, "", "the column %q has no value, and an empty selection would pass all the data", p.Name).
				WithHint("fill in the cell, or write [] in it to mean all the data")}
		}
	}
	return nil
}

// set lays a row's values over the settings of one chart. A parameter that is meant for another chart is left out.
func (c *rowColumns) set(s *settings, row, chart int) {
	maps.DeleteFunc(s.params, func(name string, _ table.Value) bool {
		return slices.Contains(c.all, name) && !c.declares(chart, name)
	})
	if c.rows == nil {
		return
	}
	for i, field := range c.rows.Schema() {
		v, text := c.rows.Columns()[i].ValueAt(row), ""
		if !v.IsNull() {
			text = v.String()
		}
		switch field.Name {
		case timezoneColumn:
			s.timezone = cmp.Or(strings.TrimSpace(text), s.timezone)
		case localeColumn:
			s.locale = cmp.Or(strings.TrimSpace(text), s.locale)
		}
		switch {
		case !c.declares(chart, field.Name):
		case v.IsNull() && !v.IsBlank():
			Param(field.Name, table.Null()).apply(s)
		case v.Kind() == table.KindList || v.Kind() == table.KindObject:
			Param(field.Name, v).apply(s)
		default:
			// As text, a cell means the same whatever kind the other rows make its column.
			Param(field.Name, table.String(text)).apply(s)
		}
	}
}
