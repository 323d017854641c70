package plot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prism/prism/internal/profile"
)

const sortFlag = "--sort"

// SortWords lists what --sort takes besides a field.
func SortWords() []string { return []string{"x", "-x", "y", "-y", "ascending", "descending", "none"} }

// sortField returns the field that --sort names, without the minus that reverses it, or "" if it is a keyword.
func sortField(sort string, known func(string) bool) string {
	switch rest := strings.TrimPrefix(sort, "-"); {
	case known(sort):
		return sort
	case slices.Contains(SortWords(), sort) && !known(rest):
		return ""
	default:
		return rest
	}
}

// channel returns "x" or "y".
func (c *Chart) channel(f *field) string {
	if f == c.x {
		return "x"
	}
	return "y"
}

// sort orders the categories: as asked, or else with the greatest value first unless they have an order of their own.
func (c *Chart) sort() error {
	for _, f := range c.fields() {
		if f.raw() && f.isDiscrete() && f.column.CalendarOrder() != nil && f != c.sortBy {
			f.more.set("sort", texts(f.column.CalendarOrder()))
		}
	}
	word, target := c.request.Sort, c.along
	if target == nil {
		if target = c.y; !target.isDiscrete() {
			target = c.x
		}
	}
	switch {
	case word == "" && (target != c.along || !target.raw() || target.typ != nominal || target.more.get("sort") != nil || c.markIn("line area trail") || c.summarises()):
		return nil
	case !target.isDiscrete():
		return mistake(sortFlag, "neither -x nor -y is a category").WithHint("add :O to a field to make it one")
	case word == "":
		word = "-" + c.channel(c.value)
	}
	by, descending := c.sortBy, strings.HasPrefix(word, "-") && (c.sortBy == nil || c.sortBy.name != word)
	switch channel := strings.TrimPrefix(word, "-"); {
	case by != nil && (by.bin || by.unit != ""):
		return mistake(sortFlag, "give a column or an aggregate, such as 'mean(%s)'", by.name)
	case by != nil && by.raw() && target.raw() && by.name == target.name, by == nil && channel == c.channel(target):
		target.more.setText("sort", order(descending))
	case by != nil:
		c.sortByField(target, by, descending)
	case word == "none":
		target.more.set("sort", plain("null"))
	case word == "ascending" || word == "descending":
		target.more.setText("sort", word)
	case target != c.along:
		return mistake(sortFlag, "-%s has no numbers to sort by", channel)
	case c.mark == "arc" || c.value.isNumber() && c.mark != "bar":
		c.sortByField(target, c.value, descending)
	default:
		target.more.setText("sort", word)
	}
	return nil
}

func order(descending bool) string {
	if descending {
		return "descending"
	}
	return "ascending"
}

// summary returns the aggregate that ranks groups of rows by a field.
func summary(f *field) *node {
	op := "min"
	if f.column != nil && f.column.Role == profile.Number {
		op = "median"
	}
	def := object().setText("op", cmp.Or(f.op, op))
	if f.column != nil {
		def.setText("field", path(f.column))
	}
	return def
}

// sortByField orders the target's categories by an aggregate of a field.
func (c *Chart) sortByField(target, by *field, descending bool) {
	sort := summary(by)
	// A box is layers of different rows, which can be sorted only by the least of a column that they all have.
	if c.summarises() && target.raw() {
		score := c.fresh(sort.get("op").Value)
		c.steps = append(c.steps, object().set("joinaggregate", list(sort.setText("as", score))).set("groupby", list(text(path(target.column)))))
		c.extra.set("detail", object().setText("field", score))
		sort = object().setText("op", "min").setText("field", score)
	}
	if descending {
		sort.setText("order", order(true))
	}
	target.more.set("sort", sort)
}
