package plot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/profile"
	"github.com/prism/prism/table"
)

// mostValues returns how many values of a category its channel shows apart.
func (c *Chart) mostValues(f *field) int {
	switch {
	case c.request.Top > 0:
		return c.request.Top
	case f == c.color || f == c.size:
		return 20
	case f == c.facet:
		return 30
	case f.typ == ordinal:
		return 200
	}
	return 60
}

// keepsLines reports whether the values that share the colour "Other" still get a line each.
func (c *Chart) keepsLines(f *field) bool {
	return f == c.color && c.markIn("line trail") && f.count() <= 500
}

// limitValues cuts an axis with too many categories to its top, and groups the rest of a colour or a facet.
func (c *Chart) limitValues() error {
	crowded := func(f *field) bool { return f.raw() && f.isDiscrete() && f.column.Distinct() > c.mostValues(f) }
	for _, f := range [...]*field{c.x, c.y} {
		if crowded(f) && f != c.color {
			c.keepTop(f, cmp.Or(c.request.Top, 30))
		}
	}
	for _, f := range [...]*field{c.color, c.size, c.facet} {
		switch {
		case !crowded(f):
		case f == c.color && f.column == c.categoryAxis():
			f.more.set("legend", plain("null")) // the axis names them
		case f == c.facet:
			c.lump(f, cmp.Or(c.request.Top, 11))
		default:
			c.lump(f, cmp.Or(c.request.Top, fewColors-1))
		}
	}
	return nil
}

// categoryAxis returns the column whose values label the axis that the marks are spread along, or nil.
func (c *Chart) categoryAxis() *profile.Column {
	if c.along.raw() && c.along.isDiscrete() && c.mark != "arc" {
		return c.along.column
	}
	return nil
}

// fresh returns a name that no column has.
func (c *Chart) fresh(name string) string {
	for slices.Contains(c.taken, name) {
		name += "_"
	}
	c.taken = append(c.taken, name)
	return name
}

// keepTop keeps the n values that come first in the chart's order, or that have the most rows.
func (c *Chart) keepTop(f *field, n int) {
	by, descending := countOfRows(), true
	sorted := f == c.along && c.request.Sort != "" && c.request.Sort != "none"
	switch {
	case sorted && c.sortBy != nil:
		by, descending = c.sortBy, strings.HasPrefix(c.request.Sort, "-")
	case f == c.along:
		by, descending = c.value, c.request.Sort != c.channel(c.value)
	}
	score, rank := c.fresh(cmp.Or(by.op, "value")), c.fresh("rank")
	measure, key := list(summary(by).setText("as", score)), text(path(f.column))
	step := object().set("joinaggregate", measure)
	// With nothing else to show, the rows can be reduced before they are ranked, and need not all be held.
	if by == c.value && by.isMeasure() && len(c.fields()) == 2 && len(f.column.Path) == 1 {
		step, by.as = object().set("aggregate", measure), score
	}
	c.steps = append(c.steps, step.set("groupby", list(key)),
		object().set("window", list(object().setText("op", "dense_rank").setText("as", rank))).
			set("sort", list(object().setText("field", score).setText("order", order(descending)), object().set("field", key))),
		object().lines().setText("filter", fmt.Sprintf("%s <= %d", datum(rank), n)))
	f.shown = n
	end := map[bool]string{true: "highest", false: "lowest"}[descending]
	c.crowded(f, fmt.Sprintf("Only the %d of %s values of %s with the %s %s", n, Distinct(f.column), f.name, end, strings.Replace(by.title(), "Count of Records", "count", 1)))
}

// lump keeps the n commonest values apart, and calls the rest "Other".
func (c *Chart) lump(f *field, n int) {
	// Values are told apart by their text. But a column that is also drawn as a quantity may be parsed, and lose its spellings.
	parsed := f.column.Kind.IsNumber() && f.column.Role != profile.ID && slices.ContainsFunc(c.fields(), func(other *field) bool {
		return other.name == f.name && (other.op == "min" || other.op == "max" || other.raw() && !other.isDiscrete())
	})
	var names, quoted []string
	for _, v := range f.column.Values[:min(n, len(f.column.Values))] {
		if parsed {
			v = v.Spelled("")
		}
		names = append(names, v.String())
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names {
		quoted = append(quoted, expr.Text(name).String())
	}
	other := "Other"
	for slices.Contains(names, other) {
		other += "s"
	}
	if c.keepsLines(f) {
		c.extra.set("detail", object().setText("field", path(f.column)))
	}
	f.as, f.shown = c.fresh("group"), n+1
	value := datum(f.column.Path...)
	switch {
	case parsed:
		value = "'' + toNumber(" + value + ")"
	case f.column.Kind != table.KindString:
		value = "'' + " + value
	}
	c.steps = append(c.steps, object().lines().
		setText("calculate", fmt.Sprintf("indexof([%s], %s) < 0 ? '%s' : %s", strings.Join(quoted, ", "), value, other, value)).setText("as", f.as))
	// Last of ten, the rest get the grey of the default colours.
	f.more.set("sort", texts(append(names, other)))
	c.crowded(f, fmt.Sprintf("The %d commonest of %s values of %s; the rest are %s", n, Distinct(f.column), f.name, other))
}

// crowded says, in the picture and in a warning, that values were left out or grouped.
func (c *Chart) crowded(f *field, note string) {
	c.notes = append(c.notes, note)
	if c.request.Top == 0 {
		c.Warnings = append(c.Warnings, diag.Warnf(diag.PlotTooManyValues, "", "%s: the chart shows %s", f.flag, strings.ToLower(note[:1])+note[1:]).
			WithHint("choose how many with --top, or which with --filter"))
	}
}

// dropUnplaced filters out the rows that have no place along a line. Vega-Lite does not draw them, but stretches the other axis to fit them.
func (c *Chart) dropUnplaced() error {
	if f := c.along; f != nil && f.column != nil && f.op == "" && !f.isDiscrete() && f.column.Nulls+f.column.Strays > 0 && c.markIn("line area trail errorband") {
		c.steps = append(c.steps, object().lines().setText("filter", "isValid("+datum(f.column.Path...)+")"))
	}
	return nil
}

// noteNulls warns of the rows that Vega-Lite leaves out, which are those with no value for a continuous scale.
func (c *Chart) noteNulls() {
	for _, f := range [...]*field{c.x, c.y, c.color, c.size} {
		if f == nil || f.column == nil || f.column.Nulls+f.column.Strays == 0 || f.isDiscrete() || f.op == "valid" || f.op == "missing" || f.op == "distinct" {
			continue
		}
		lacks := "value"
		if f.column.Strays > 0 {
			lacks = "date"
		}
		c.Warnings = append(c.Warnings, diag.Warnf(diag.PlotRowsLeftOut, "", "%s: %q has no %s in %s of %s rows, which the chart leaves out",
			f.flag, f.name, lacks, grouped(f.column.Nulls+f.column.Strays), grouped(c.rows)))
	}
}
