package plot

import (
	"slices"

	"github.com/prism/prism/internal/profile"
)

// groupRows settles what colour, size and facet split the rows by, and gives each mark one value.
func (c *Chart) groupRows() error {
	c.facet.split(fewNumbers, ordinal)
	// A line or a box cannot have the colour of each of its rows, and a count is for splitting up.
	splits := c.markIn("line area trail") || c.summarises() || c.value != nil && c.value.op == "count" || c.along != nil && c.color.isTime()
	if c.color != c.along && (splits || c.color.isFew(fewColors) && c.mark != "rect") {
		c.color.split(fewColors, nominal)
	}
	if c.along != nil && c.value.isNumber() && c.markIn("bar line area trail arc rect") {
		several, err := c.severalRows()
		if err != nil {
			return err
		}
		if several {
			c.value.summarise()
		}
	}
	if c.markIn("bar boxplot errorbar") && c.categoryAxis() != nil && c.color.raw() && c.color.isDiscrete() {
		several, err := c.groups([]*field{c.along, c.color}, func(_, groups int) bool { return groups > c.along.count() })
		if c.oneColorEach = !several; err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(c.fields(), func(f *field) bool { return f.isMeasure() && f != c.sortBy }) {
		return nil
	}
	// Beside an aggregate, each different number would make a group of its own.
	for _, f := range [...]*field{c.color, c.size} {
		if f.isNumber() && !f.asked && c.along != nil {
			f.summarise()
		}
	}
	if c.along != nil && c.along.count() > mostTimes {
		c.along.coarsen(mostTimes)
	}
	return nil
}

// split makes a few groups of a number or a time.
func (f *field) split(most int, typ string) {
	switch {
	case f == nil || f.asked || f.isMeasure() || f.isDiscrete() || f.bin:
	case f.isFew(most):
		f.typ = typ
	case f.typ == temporal:
		f.coarsen(most)
		if f.typ = ordinal; f.count() <= most {
			f.typ = typ
		}
	case f.column.Role != profile.Year || typ == ordinal:
		f.bin = true
	}
}

// severalRows reports whether some mark would stand for more than one row.
func (c *Chart) severalRows() (bool, error) {
	var keys []*field
	for _, f := range [...]*field{c.along, c.color, c.facet} {
		switch {
		case f == nil || f != c.along && f.isValue():
		case f == c.along && !f.raw(), f.isDiscrete() && f.count() > c.mostValues(f) && f != c.along && !c.keepsLines(f):
			return true, nil
		case f.raw():
			keys = append(keys, f)
		default:
			return true, nil
		}
	}
	if c.rows > mostLinePoints && c.along.typ == temporal && !c.along.asked {
		return true, nil
	}
	return c.groups(keys, func(rows, groups int) bool { return rows > groups })
}
