package plot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
)

// Marks lists what --mark takes.
const Marks = "bar line area point circle square tick rect arc boxplot errorbar errorband trail"

// How much a first chart can hold.
const (
	mostPoints     = 50_000  // in a scatter plot, before it is binned
	mostLinePoints = 100_000 // on lines of rows as they are, before times are grouped
	mostTimes      = 1_000   // on a line of aggregates
	mostBars       = 100     // of times
	fewNumbers     = 24      // whole numbers that get a bar or a panel each, in place of bins
	fewColors      = 10
)

func (c *Chart) markIn(names string) bool { return slices.Contains(strings.Fields(names), c.mark) }

// summarises reports whether the mark makes its own summary of the rows.
func (c *Chart) summarises() bool { return c.markIn("boxplot errorbar errorband") }

// chooseMark settles x, y and the mark, from whatever was given of them.
func (c *Chart) chooseMark() error {
	alias := map[string]string{"scatter": "point", "pie": "arc", "heatmap": "rect", "histogram": "bar", "box": "boxplot"}
	if c.mark = cmp.Or(alias[c.request.Mark], c.request.Mark); c.mark != "" && !c.markIn(Marks) {
		d := mistake("--mark", "there is no mark %q", c.mark).WithHint("the marks are %s", strings.ReplaceAll(Marks, " ", ", "))
		if near, ok := diag.Nearest(c.mark, strings.Fields(Marks)); ok {
			d = d.WithHint("did you mean %q?", near)
		}
		return d
	}
	if c.facet.isMeasure() {
		return mistake(c.facet.flag, "an aggregate cannot split the rows into panels")
	}
	if err := c.fillAxes(); err != nil {
		return err
	}
	x, y := c.x, c.y
	switch {
	case x == nil || y == nil:
		c.value, c.mark = cmp.Or(x, y), cmp.Or(c.mark, "bar")
	case c.mark == "rect" && !x.isMeasure() && !y.isMeasure(), !x.isValue() && !y.isValue():
		c.grid()
	case x.isMeasure() && y.isMeasure():
		c.mark = cmp.Or(c.mark, "point")
	case x.isNumber() && y.isNumber() && (c.mark == "" || c.markIn("point circle square tick")):
		c.scatter()
	case y.isMeasure() || y.isValue() && !x.isMeasure():
		c.series(x, y)
	default:
		c.series(y, x)
	}
	switch {
	case c.summarises() && !c.value.isNumber():
		return mistake("--mark", "%s needs a column of numbers on -x or -y, with no aggregate", c.mark)
	case c.mark == "arc" && (c.along == nil || c.color != nil && c.color.shorthand != c.along.shorthand):
		return mistake("--mark", "arc takes one category, and a number for the size of its slices").WithHint("for a second category, use --facet")
	case c.size != nil && c.markIn("arc area rect errorbar errorband boxplot"):
		return mistake(c.size.flag, "the mark %s has no size", c.mark).WithHint("put a number on -x or -y, and a second category in --facet")
	case c.mark == "arc":
		c.color, c.along.typ = c.along, nominal
	}
	return nil
}

// fillAxes counts the rows where only one axis is given, unless the mark shows how one field is spread.
func (c *Chart) fillAxes() error {
	if c.x == nil && c.y == nil {
		if c.color == nil {
			return mistake(cmp.Or(c.size, c.facet).flag, "a chart also needs -x or -y")
		}
		c.x, c.color = c.color, nil
		if !c.x.isValue() {
			c.color = c.x.clone()
		}
	}
	if c.x != nil && c.y != nil {
		return nil
	}
	given, other := c.x, &c.y
	if c.x == nil {
		given, other = c.y, &c.x
	}
	switch {
	case given.isValue() && (given.isMeasure() || c.mark == "arc") && c.color != nil && !c.color.isValue():
		*other = c.color.clone()
	case given.isMeasure(), !given.isDiscrete() && given.raw() && (c.summarises() || c.markIn("tick point circle square")):
	default:
		*other = countOfRows()
		if given.isNumber() && (!given.isFew(fewNumbers) || given.column.Commonest == 1) {
			given.bin, given.maxbins = true, c.bins()
		}
	}
	return nil
}

func (f *field) clone() *field {
	twin := *f
	twin.more = object()
	return &twin
}

// bins returns how many bins a histogram of these rows should have at most.
func (c *Chart) bins() int {
	if c.rows < 1000 || c.facet != nil {
		return 20
	}
	return 50
}

// series chooses the mark for a value at each category, time or number.
func (c *Chart) series(along, value *field) {
	c.along, c.value = along, value
	banded := c.markIn("bar arc boxplot errorbar rect")
	switch {
	case along.isNumber() && along.isFew(fewNumbers) && (banded || c.mark == ""), along.isYear() && banded && along.isFew(mostBars):
		along.typ = ordinal
	case along.isNumber() && (banded || value.isMeasure() && !along.asked && (!along.column.Whole || along.column.Distinct() > mostTimes)):
		along.bin, along.maxbins = true, 20
	case along.isYear() && banded:
		along.bin, along.maxbins = true, 50
	}
	switch {
	case c.mark != "":
	case c.size != nil && (along.isDiscrete() || along.bin):
		c.mark = "circle"
	case c.size != nil:
		c.mark = "trail"
	case along.isDiscrete() || along.bin:
		c.mark = "bar"
	case along.isYear() && along.isFew(3):
		c.mark, along.typ = "bar", ordinal
	case along.typ == temporal && value.flag == "" && (along.raw() && !along.asked || along.count() <= mostBars), along.unit != "" && along.count() < 3:
		c.mark = "bar"
	default:
		c.mark = "line"
	}
	if c.markIn("bar rect") {
		along.coarsen(mostBars)
	} else if c.markIn("arc boxplot errorbar") {
		along.coarsen(fewNumbers)
	}
	// The labels of a temporal scale would fall between the bars, and not under them.
	if along.unit != "" && !along.asked && (c.markIn("boxplot errorbar") || c.mark == "bar" && along.count() <= 31 && (along.count() < 3 || !strings.Contains(along.unit, "year"))) {
		along.typ = ordinal
	}
}

// scatter draws each row, or bins them where they would hide each other.
func (c *Chart) scatter() {
	if c.mark != "" || c.rows <= mostPoints {
		c.mark = cmp.Or(c.mark, "circle")
		return
	}
	c.grid()
	c.notes = append(c.notes, "All "+grouped(c.rows)+" rows, in bins")
}

// grid puts the rows in cells, and shows a number for each as a colour, or as a size if the colour is taken.
func (c *Chart) grid() {
	colored := c.color != nil && !c.color.isValue()
	if c.mark == "" {
		if c.mark = "rect"; colored || c.size != nil {
			c.mark = "circle"
		}
	}
	if !c.markIn("rect point circle square") {
		return
	}
	most := 20
	if c.mark == "rect" && c.rows > mostPoints {
		most = 60
	}
	for _, f := range [...]*field{c.x, c.y} {
		f.coarsen(most * 3)
		switch {
		case f.isFew(most * 3 / 2), f.isYear() && f.isFew(mostBars), f.unit != "" && !f.asked && f.count() <= 31:
			f.typ = ordinal
		case f.isYear() && c.mark != "rect":
			// Points need no cells, and can stand at their years.
		case f.raw() && f.typ == quantitative:
			f.bin, f.maxbins = true, most
		}
	}
	switch {
	case c.mark == "rect" && c.color == nil:
		c.color = countOfRows()
	case c.mark != "rect" && c.size == nil:
		c.size = countOfRows()
	}
	for _, f := range [...]*field{c.color, c.size} {
		if f.isNumber() {
			f.summarise()
		}
	}
}
