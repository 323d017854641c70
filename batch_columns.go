package prism

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// The columns that set something besides a parameter.
const (
	timezoneColumn = "timezone"
	localeColumn   = "locale"
)

// rowColumns is what the rows of a batch set.
type rowColumns struct {
	rows     *table.Table // may be nil
	declared [][]string   // the parameters of each chart
	all      []string     // those of any chart
}

// bindColumns matches the columns with the charts' parameters. A misspelt column would give every
// report the data of the spec's default, so whatever looks like one is an error.
func bindColumns(b Batch, first *job) (*rowColumns, diag.List) {
	c := &rowColumns{rows: b.Rows, declared: make([][]string, len(b.Charts))}
	if b.Rows == nil && len(first.params) == 0 {
		return c, nil
	}
	for i, chart := range b.Charts {
		c.declared[i] = compile.ParamNames(chart.doc, first.compileOptions())
		c.all = append(c.all, c.declared[i]...)
	}
	slices.Sort(c.all)
	c.all = slices.Compact(c.all)
	var problems diag.List
	switch {
	case b.Rows == nil:
	case b.Rows.Len() == 0:
		problems = diag.List{diag.Warnf(diag.NoRows, "", "there are no rows to draw charts for")}
	default:
		problems = c.check(b.Labels, first.params)
	}
	for i := range problems {
		if first.strict {
			problems[i].Severity = diag.Error
		}
	}
	return c, problems
}

func (c *rowColumns) check(labels []string, fixed map[string]table.Value) (problems diag.List) {
	columns := c.rows.Schema().Names()
	unset := slices.DeleteFunc(slices.Clone(c.all), func(name string) bool {
		_, given := fixed[name]
		return given || slices.Contains(columns, name)
	})
	idle := slices.DeleteFunc(slices.Clone(columns), func(name string) bool {
		return name == timezoneColumn || name == localeColumn || slices.Contains(c.all, name)
	})
	choices := `the spec has no parameters; declare one, as in "params": [{"name": "customer", "value": ""}]`
	if len(c.all) > 0 {
		choices = "a column sets the timezone, the locale, or a parameter of its name: " + strings.Join(c.all, ", ")
	}
	for _, name := range idle {
		d := diag.Warnf(diag.UnusedColumn, "", "the column %q sets nothing", name).WithHint("%s", choices)
		if near, ok := diag.Nearest(name, unset); ok {
			d = diag.Errorf(diag.UnusedColumn, "", "the column %q sets nothing, and no column sets the parameter %q", name, near).
				WithHint("rename the column to %q, or give that parameter one value for all rows", near)
		} else if slices.Contains(labels, name) {
			continue
		} else if near, ok := diag.Nearest(name, []string{timezoneColumn, localeColumn}); ok {
			d = d.WithHint("did you mean %q?", near)
		}
		problems = append(problems, d)
	}
	if len(idle) == len(columns) && !problems.HasErrors() {
		return diag.List{diag.Errorf(diag.UnusedColumn, "", "every row would give the same chart, because none of the columns %q sets anything", columns).
			WithHint("%s", choices)}
	}
	return problems
}

// set lays a row's values over the settings of one chart. A parameter that is meant for another chart is left out.
func (c *rowColumns) set(s *settings, row, chart int) {
	declared := c.declared[chart]
	maps.DeleteFunc(s.params, func(name string, _ table.Value) bool {
		return slices.Contains(c.all, name) && !slices.Contains(declared, name)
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
		case !slices.Contains(declared, field.Name):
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
