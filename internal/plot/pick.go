package plot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prism/prism/internal/profile"
)

// mostEvents is how many times of day a suggested line may join. More are usually events, and make a scribble.
const mostEvents = 400

// picks are the columns that are most worth a first look, best first.
type picks struct {
	table                     *profile.Table
	numbers, categories       []*profile.Column
	time, longitude, latitude *profile.Column
	// unit groups the times, if they are too many.
	unit string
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
	p.rank(p.numbers, func(c *profile.Column) []bool {
		rowNumbers := c.Whole && c.Min <= 1 && c.Max-c.Min+1 == float64(t.Rows)
		return []bool{rowNumbers, c.Named("month day hour week quarter index"), c.Commonest*2 > t.Rows, c.Whole && c.Distinct() <= fewNumbers, !c.Additive()}
	})
	p.rank(p.categories, func(c *profile.Column) []bool {
		return []bool{p.lopsided(c), c.More, c.Role == profile.ID || c.Coded(), c.Longest > 40, c.Distinct() < 3, c.Distinct() > 60, c.Nulls*10 > t.Rows}
	})
	p.rank(times, func(c *profile.Column) []bool { return []bool{c.Role == profile.Year} })
	if (p.latitude == nil) != (p.longitude == nil) {
		p.numbers = append(p.numbers, cmp.Or(p.latitude, p.longitude))
	}
	if p.time = nth(times, 0); p.time != nil && p.time.Clock && p.time.Distinct() > mostEvents {
		f := field{shorthand: shorthand{typ: temporal}, column: p.time}
		f.coarsen(mostEvents)
		p.unit = f.unit
	}
	for _, c := range p.categories {
		if p.lopsided(c) || c.Distinct() < 2 || c.Distinct() > 12 || int64(c.Distinct())*3 > t.Rows || c.Nulls*10 > t.Rows {
			continue
		}
		if c.Distinct() <= fewColors {
			p.color = cmp.Or(p.color, c)
		}
		if p.time != nil && p.fillsLines(c) {
			p.series = cmp.Or(p.series, c)
		}
	}
	return p
}

// rank sorts columns by their faults, of which each outweighs all that follow it. Columns with equal faults stay in their order.
func (p picks) rank(columns []*profile.Column, faults func(*profile.Column) []bool) {
	weight := func(c *profile.Column) (w int) {
		for _, fault := range append([]bool{c.Distinct() < 2, c.Nulls*2 > p.table.Rows}, faults(c)...) {
			if w *= 2; fault {
				w++
			}
		}
		return w
	}
	slices.SortStableFunc(columns, func(a, b *profile.Column) int { return cmp.Compare(weight(a), weight(b)) })
}

// lopsided reports whether nearly all the rows have one value.
func (p picks) lopsided(c *profile.Column) bool { return c.Commonest*10 > p.table.Rows*9 }

// uneven reports whether some values have more rows than others, so that counting them shows something.
func (p picks) uneven(c *profile.Column) bool {
	return c.Commonest > 1 && (c.More || c.Commonest*int64(c.Distinct()) > p.table.Rows-c.Nulls)
}

// fillsLines reports whether there are rows enough for a line of each value, which would otherwise be mostly gaps or noise.
func (p picks) fillsLines(c *profile.Column) bool {
	switch {
	case p.unit != "":
		return int64(c.Distinct()*periods(p.time, p.unit))*10 <= p.table.Rows
	case p.time.More:
		return int64(c.Distinct())*int64(spanned(p.time, "yearmonthdate")) <= p.table.Rows*2
	}
	return int64(c.Distinct()*p.time.Distinct()) <= p.table.Rows*7/4
}

// onePerTime reports whether each value seems to have at most one row at each time.
func (p picks) onePerTime(c *profile.Column) bool { return p.time.Commonest <= int64(c.Distinct()) }
