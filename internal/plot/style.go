package plot

import (
	"slices"
	"strings"

	"github.com/prism/prism/internal/profile"
)

// The size of a plot and of a facet's panel, and about the width of a character in a label, in pixels.
const (
	plotWidth, plotHeight   = 560, 320
	panelWidth, panelHeight = 220, 150
	charWidth               = 6
)

// style sets what a person would after a first look: sizes, the slant of labels, and how marks share a place.
func (c *Chart) style() {
	for _, f := range c.fields() {
		if f.isYear() && f != c.sortBy {
			c.styleYears(f)
		} else if f.bin && f.column.Role == profile.Year && (f == c.x || f == c.y) {
			f.more.in("axis").setText("format", "d")
		}
	}
	for _, f := range [...]*field{c.x, c.y} {
		if f.isNumber() && (f == c.along || c.markIn("point circle square tick boxplot errorbar")) || f == c.value && c.farFromZero() {
			f.more.in("scale").set("zero", plain("false"))
		}
	}
	c.styleColor()
	c.unstack()
	c.styleLabels()
	switch {
	case c.markIn("circle point square tick") && c.size == nil && !c.x.isMeasure() && !c.y.isMeasure() && c.rows > 2000:
		if c.look.set("opacity", plain("0.4")); c.mark != "tick" {
			c.look.set("size", whole(max(int(16-c.rows/2500), 4)))
		}
		if c.color.isDiscrete() && c.color.more.get("legend") == nil {
			c.color.more.in("legend").set("symbolOpacity", whole(1))
		}
	case c.mark == "line" && c.along != nil && c.along.count() <= 20 && c.extra.get("detail") == nil:
		c.look.set("point", plain("true")) // a series with one value would not show
	case c.mark == "line" && c.along != nil && (c.along.count() > 400 || c.extra.get("detail") != nil):
		c.look.set("strokeWidth", whole(1))
	case c.mark == "errorbar":
		c.look.set("ticks", plain("true"))
	}
	if c.facet != nil {
		if n := c.facet.count(); n > 3 {
			c.facet.more.set("columns", whole(map[bool]int{true: 2, false: min(3+n/10, 5)}[n == 4]))
		}
	}
}

// farFromZero reports whether a line would be flat on a scale that starts at zero. Totals keep their zero.
func (c *Chart) farFromZero() bool {
	f := c.value
	return c.markIn("line trail") && f != nil && f.column != nil && f.column.Role == profile.Number && !f.adds() && f.column.Min > f.column.Max/4 &&
		slices.Contains([]string{"", "mean", "median", "min", "max"}, f.op)
}

// styleYears keeps 2024 from being written as 2,024, on a scale that starts at zero.
func (c *Chart) styleYears(f *field) {
	guide := "legend"
	if f == c.x || f == c.y {
		guide = "axis"
		f.more.in("scale").set("zero", plain("false")).set("nice", plain("false"))
	}
	if f.more.in(guide).setText("format", "d"); f.column.Max-f.column.Min < 15 {
		f.more.in(guide).set("tickMinStep", whole(1))
	}
}

// extent returns the width and height of the plot, or 0 where Vega-Lite's step for each category should decide.
func (c *Chart) extent() (width, height int) {
	if width, height = plotWidth, plotHeight; c.facet != nil {
		width, height = panelWidth, panelHeight
	}
	if c.mark == "arc" {
		return height, height
	}
	if c.x == nil {
		width = 0
	} else if c.x.isDiscrete() {
		width = min(max(width, c.x.count()*max(12, 5*c.abreast)), c.x.count()*max(90, 20*c.abreast))
	}
	switch {
	case c.y.isDiscrete() && c.abreast > 0:
		height = c.y.count() * max(20, 10*c.abreast)
	case c.y.isDiscrete() && c.y.count() > 30:
		height = c.y.count() * 12 // just room for the labels, so that the chart may fit on a screen
	case c.y == nil || c.y.isDiscrete():
		height = 0
	}
	return width, height
}

func (c *Chart) styleLabels() {
	const cutAt = 180 / charWidth // Vega-Lite's labelLimit
	if c.y != nil && c.y.maxbins > 20 {
		c.y.more.in("axis").set("labelSeparation", whole(8))
	}
	// Vega-Lite has a tick every 40 pixels, where the names of months touch.
	if f := c.x; f.raw() && f.typ == temporal && f.column.Role == profile.Time && c.facet == nil {
		if months := spanned(f.column, "yearmonth"); 8 < months && months < 80 {
			f.more.in("axis").set("tickCount", whole(7))
		}
	}
	for _, f := range [...]*field{c.x, c.y} {
		if !f.isDiscrete() || f.isMeasure() || c.mark == "arc" {
			continue
		}
		longest := f.column.Longest
		if f.unit != "" {
			longest = map[bool]int{true: 12, false: 3}[strings.Contains(f.unit, "year") && f.unit != "year" || strings.Contains(f.unit, "hours")]
		}
		if width, _ := c.extent(); f == c.x && (longest+1)*charWidth <= width/max(f.count(), 1) {
			f.more.in("axis").set("labelAngle", whole(0))
		} else if f == c.x && f.unit == "" && width/max(f.count(), 1) >= 16 {
			f.more.in("axis").set("labelAngle", whole(-45))
		}
		if longest > cutAt {
			f.more.in("axis").set("labelLimit", whole(min(longest, 70)*charWidth)).set("maxExtent", whole(450))
		}
	}
}

func (c *Chart) styleColor() {
	f := c.color
	switch {
	case f == nil:
		return
	case f.op == "count" && c.mark == "rect" && c.rows > mostPoints && (c.x.bin || c.y.bin):
		f.more.in("scale").setText("type", "log") // or a few full cells would leave all the others pale
	case f.isDiscrete() && !f.isMeasure() && f.column == c.categoryAxis() && f.raw():
		f.more.set("legend", plain("null"))
		return
	case f.typ == nominal && !f.isMeasure() && f.count() > fewColors:
		f.more.in("scale").setText("scheme", "tableau20")
	}
	if c.mark == "arc" && f.raw() && f.column.Role == profile.Text && c.request.Sort == "" {
		c.extra.set("order", c.value.clone().definition().setText("sort", "descending"))
	}
	if c.along == nil || f.isValue() || c.mark == "arc" || f.shorthand == c.along.shorthand {
		return
	}
	// Means and the like make no sense on top of each other.
	switch {
	case c.value.adds() && c.markIn("bar area"), c.oneColorEach:
	case c.markIn("bar boxplot errorbar") && (c.along.isDiscrete() || c.along.unit != "" || c.along.bin):
		offset := f.clone()
		c.abreast = f.count()
		if sort := f.more.get("sort"); sort != nil {
			offset.more.set("sort", sort)
		}
		if c.along.typ = map[bool]string{true: c.along.typ, false: ordinal}[c.along.isDiscrete()]; !offset.isDiscrete() {
			offset.typ = ordinal
		}
		c.extra.set(c.channel(c.along)+"Offset", offset.definition())
	case c.markIn("bar area"):
		c.overlap(c.value)
	}
}

// unstack keeps means and the like from being stacked by a size, or by a colour that styleColor has not placed.
func (c *Chart) unstack() {
	splits := func(f *field) bool {
		return f != nil && !f.isMeasure() && (c.along == nil || f.shorthand != c.along.shorthand)
	}
	split := splits(c.size) || splits(c.color) && (c.color.isValue() || c.along == nil)
	for _, f := range [...]*field{c.x, c.y} {
		if split && c.markIn("bar area") && f.isMeasure() && !f.adds() {
			c.overlap(f)
		}
	}
}

// overlap starts every mark at zero, and lets each show through the others.
func (c *Chart) overlap(value *field) {
	value.more.set("stack", plain("null"))
	c.look.set("opacity", plain("0.5"))
}
