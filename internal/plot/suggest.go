package plot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prism/prism/internal/profile"
)

// Suggest returns the flags of up to three charts of different kinds. There are fewer only if the columns allow no more.
func Suggest(t *profile.Table) (suggestions [][]string) {
	p := pick(t)
	// add takes pairs of a flag and a field. A chart with no -x or no -y where one is asked for is passed over.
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
	if number != nil {
		add("-x", p.name(p.time), "-y", p.name(number), "--color", p.name(p.series))
	} else {
		add("-x", p.name(p.time))
	}
	add("-x", p.name(p.longitude), "-y", p.name(p.latitude))
	if category != nil && number != nil {
		measure := p.name(number)
		if int64(category.Distinct()) < t.Rows-category.Nulls && !category.More {
			measure = p.call(map[bool]string{true: "sum", false: "mean"}[number.Additive()], number)
		}
		add("-x", measure, "-y", p.name(category))
	}
	add("-x", p.name(second), "-y", p.name(number), "--color", p.name(p.color))
	add("-x", p.name(number))
	add("-y", p.name(category))
	if other != nil && other.Distinct() <= 30 && other.Commonest > 1 && other.Commonest*10 <= t.Rows*9 {
		add("-x", p.name(other), "-y", p.name(category))
	}
	add("-x", p.name(second))
	add("-y", p.name(other))
	add("-x", p.name(p.longitude))
	add("-y", p.name(p.latitude))
	add("-x", p.name(number), "--mark", "boxplot")
	add("-x", p.name(number), "--mark", "tick")
	add("-x", p.name(p.time))
	add("-x", p.name(p.time), "--mark", "line")
	add("-x", p.name(p.time), "--mark", "tick")
	add("-x", p.name(category), "--mark", "arc")
	add("-y", p.name(category), "--sort", "ascending")
	return suggestions
}

func nth(columns []*profile.Column, i int) *profile.Column {
	if i < len(columns) {
		return columns[i]
	}
	return nil
}

// picks are the columns that are most worth a first look, best first.
type picks struct {
	table                     *profile.Table
	numbers, categories       []*profile.Column
	time, longitude, latitude *profile.Column
	// color has few values. Series does too, and splits the rows into lines.
	color, series *profile.Column
}

func pick(t *profile.Table) picks {
	p := picks{table: t}
	var times []*profile.Column
	for _, c := range t.Columns {
		switch {
		case c.Name == "" || strings.ContainsRune(c.Name, 0) || t.Column(c.Name) != c:
		case c.Role == profile.Number && c.Named("longitude lon lng") && p.longitude == nil:
			p.longitude = c
		case c.Role == profile.Number && c.Named("latitude lat") && p.latitude == nil:
			p.latitude = c
		case c.Role == profile.Number:
			p.numbers = append(p.numbers, c)
		case (c.Role == profile.Time || c.Role == profile.Year) && c.Distinct() > 1:
			times = append(times, c)
		case c.Role != profile.Nested && c.Role != profile.Empty:
			p.categories = append(p.categories, c)
		}
	}
	// Each fault outweighs all that follow it. Columns with equal faults stay in their order.
	rank := func(columns []*profile.Column, faults func(*profile.Column) []bool) {
		weight := func(c *profile.Column) (w int) {
			for _, fault := range append([]bool{c.Distinct() < 2, c.Nulls*2 > t.Rows}, faults(c)...) {
				if w *= 2; fault {
					w++
				}
			}
			return w
		}
		slices.SortStableFunc(columns, func(a, b *profile.Column) int { return cmp.Compare(weight(a), weight(b)) })
	}
	rank(p.numbers, func(c *profile.Column) []bool {
		rowNumbers := c.Whole && c.Min <= 1 && c.Max-c.Min+1 == float64(t.Rows)
		return []bool{rowNumbers, c.Named("month day hour week quarter index"), c.Commonest*2 > t.Rows, c.Whole && c.Distinct() <= fewNumbers, !c.Additive()}
	})
	rank(p.categories, func(c *profile.Column) []bool {
		return []bool{c.More, c.Distinct() > 60, c.Role == profile.ID, c.Longest > 40, c.Commonest*10 > t.Rows*9, c.Distinct() < 3}
	})
	rank(times, func(c *profile.Column) []bool { return []bool{c.Role == profile.Year} })
	if (p.latitude == nil) != (p.longitude == nil) {
		p.numbers = append(p.numbers, cmp.Or(p.latitude, p.longitude))
	}
	p.time = nth(times, 0)
	for _, c := range p.categories {
		if c.Commonest*10 <= t.Rows*9 && c.Distinct() > 1 && c.Distinct() <= 12 && int64(c.Distinct())*3 <= t.Rows && c.Nulls*10 < t.Rows {
			p.color = cmp.Or(p.color, c)
			// With too few rows for every value at every time, the lines would be mostly gaps.
			if p.time != nil && int64(c.Distinct()*p.time.Distinct()) <= t.Rows*3/2 {
				p.series = cmp.Or(p.series, c)
			}
		}
	}
	return p
}

func (picks) name(c *profile.Column) string {
	if c == nil {
		return ""
	}
	return c.Name
}

// call returns the shorthand for an aggregate, spelt so that no column's name hides it.
func (p picks) call(op string, c *profile.Column) string {
	if p.table.Column(op+"("+c.Name+")") != nil {
		op = strings.ToUpper(op)
	}
	return op + "(" + c.Name + ")"
}
