package plot

import (
	"slices"
	"strings"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/profile"
)

// Suggest returns the flags of up to three charts of different kinds. There are fewer only if the columns allow no more.
func Suggest(t *profile.Table) (suggestions [][]string) {
	p := pick(t)
	// add takes pairs of a flag and a field. A chart that lacks one of its fields is passed over, unless that is only the colour.
	add := func(pairs ...string) {
		var args []string
		for pair := range slices.Chunk(pairs, 2) {
			if pair[1] != "" {
				args = append(args, pair...)
			} else if pair[0] != "--color" {
				return
			}
		}
		if len(suggestions) < 3 && !slices.ContainsFunc(suggestions, func(s []string) bool { return slices.Equal(s, args) }) {
			suggestions = append(suggestions, args)
		}
	}
	number, second, category, other := nth(p.numbers, 0), nth(p.numbers, 1), nth(p.categories, 0), nth(p.categories, 1)
	switch {
	case number == nil:
		add("-x", name(p.time))
	case p.unit != "":
		add("-x", p.call(p.unit, p.time), "-y", p.measure(number, nil), "--color", name(p.series))
	default:
		add("-x", name(p.time), "-y", p.measure(number, p.time), "--color", name(p.series))
	}
	add("-x", name(p.longitude), "-y", name(p.latitude))
	if category != nil {
		add("-x", p.measure(number, category), "-y", name(category))
	}
	switch {
	case second == nil:
	case second.Whole && second.Distinct() <= fewNumbers && int64(second.Distinct())*20 <= t.Rows:
		add("-x", name(second), "-y", p.measure(number, second))
	case number.Named("x") && second.Named("y"):
		add("-x", name(number), "-y", name(second), "--color", name(p.color))
	default:
		add("-x", name(second), "-y", name(number), "--color", name(p.color))
	}
	if p.unit != "" && p.time.Max-p.time.Min > 28*calendar.MsPerDay {
		add("-x", p.call("hours", p.time), "-y", p.call("day", p.time), "--color", p.measure(number, nil))
	}
	// The histogram of a long tail is one bar.
	if number != nil && number.Skewed() && category != nil && category.Distinct() <= 30 {
		add("-x", name(p.time), "-y", name(category), "--size", name(number))
	}
	add("-x", name(number))
	for _, c := range p.categories {
		if p.uneven(c) && !p.lopsided(c) && (c == category || c == other || number == nil) {
			add("-y", name(c))
		}
	}
	if category != nil && category.Distinct() <= 30 && int64(category.Distinct())*5 <= t.Rows {
		add("-x", name(number), "-y", name(category), "--mark", "boxplot")
	}
	if p.time != nil && p.time.Role == profile.Time && t.Rows >= 100 {
		add("-x", name(p.time), "-y", name(number), "--mark", "boxplot")
	}
	// The rest are for a source with little else to show.
	add("-x", name(second))
	add("-x", name(number), "--mark", "boxplot")
	add("-x", name(number), "--mark", "tick")
	add("-y", name(p.latitude))
	add("-x", name(p.longitude))
	add("-x", name(other), "-y", name(category))
	add("-x", name(p.time))
	add("-x", name(p.time), "--mark", "line")
	add("-x", name(p.time), "--mark", "tick")
	add("-y", name(category))
	add("-y", name(other))
	add("-x", name(category), "--mark", "arc")
	add("-y", name(category), "--sort", "ascending")
	return suggestions
}

func nth(columns []*profile.Column, i int) *profile.Column {
	if i < len(columns) {
		return columns[i]
	}
	return nil
}

func name(c *profile.Column) string {
	if c == nil {
		return ""
	}
	return c.Name
}

// measure returns the shorthand for one value of a number at each value of another column, or in groups of any kind if that is nil.
func (p picks) measure(number, by *profile.Column) string {
	switch {
	case number == nil, by != nil && by.Commonest == 1, by != nil && by == p.time && p.series != nil && p.onePerTime(p.series):
		return name(number)
	// As many values as there are names suggest a fact about each name, which is repeated in all its rows.
	case number.Additive() && (by == nil || number.More || number.Distinct() != by.Distinct()):
		return p.call("sum", number)
	}
	return p.call("mean", number)
}

// call returns the shorthand for a function, spelt so that no column's name hides it.
func (p picks) call(op string, c *profile.Column) string {
	if p.table.Column(op+"("+c.Name+")") != nil {
		op = strings.ToUpper(op)
	}
	return op + "(" + c.Name + ")"
}
