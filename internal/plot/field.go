package plot

import (
	"cmp"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/profile"
	"github.com/prism/prism/table"
)

// field is what one channel shows.
type field struct {
	shorthand
	flag   string
	column *profile.Column // nil for count()
	// asked says that the flag gave the type, which is then never changed.
	asked bool
	// as names the column that a transform has made for the channel to read instead.
	as string
	// shown is how many values are left once the rest are grouped or cut, or 0.
	shown int
	// more holds the channel's other properties.
	more *node
}

func countOfRows() *field {
	return &field{shorthand: shorthand{op: "count", typ: quantitative}, more: object()}
}

// bind checks that the shorthand suits the column, and settles the type.
func (f *field) bind(c *profile.Column) error {
	f.column, f.asked = c, f.typ != ""
	numeric := c.Role == profile.Number || c.Role == profile.Year || c.Role == profile.ID
	counts := f.op == "valid" || f.op == "missing" || f.op == "distinct"
	extreme := (f.op == "min" || f.op == "max") && c.Role == profile.Time
	holds := fmt.Sprintf("%q holds %s", c.Name, sample(c))
	switch {
	case counts:
	case c.Role == profile.Empty:
		return mistake(f.flag, "%q has no values", c.Name)
	case c.Role == profile.Nested:
		return mistake(f.flag, "%q holds lists or objects", c.Name).WithHint("name a key inside it, as the list of columns does")
	case f.bin && c.Role == profile.Time:
		return mistake(f.flag, "bin needs numbers, but %s", holds).WithHint("group times with a unit, as in 'yearmonth(%s)'", c.Name)
	case (f.bin || f.op != "" || f.typ == quantitative) && c.Role == profile.Text && strings.HasSuffix(c.Values[0].String(), "%"):
		return mistake(f.flag, "%s needs numbers, but %s", cmp.Or(f.op, map[bool]string{true: "bin", false: ":Q"}[f.bin]), holds).
			WithHint("to read 12%% as 0.12, write a spec, and calculate parseFloat(replace(%s, ',', '.')) / 100", datum(c.Path...))
	case (f.bin || f.op != "" && !extreme) && !numeric && c.Kind != table.KindBool:
		return mistake(f.flag, "%s needs numbers, but %s", cmp.Or(f.op, "bin"), holds).WithHint("'count()' counts the rows, and 'distinct(%s)' the values", c.Name)
	case f.typ == quantitative && !numeric && c.Role != profile.Time && f.op == "":
		return mistake(f.flag, ":Q needs numbers, but %s", holds)
	case (f.unit != "" || f.typ == temporal) && c.Role != profile.Time && c.Role != profile.Year:
		return mistake(f.flag, "%s needs times, but %s", cmp.Or(f.unit, ":T"), holds).
			WithHint("for dates in another form, write a spec with data.format.parse")
	}
	switch {
	case f.asked:
	case extreme || f.unit != "" || f.op == "" && c.Role == profile.Time:
		f.typ = temporal
	case f.op != "" || f.bin || c.Role == profile.Number || c.Role == profile.Year:
		f.typ = quantitative
	default:
		f.typ = nominal
	}
	return nil
}

func sample(c *profile.Column) string {
	switch {
	case c.Role == profile.Time:
		return "times"
	case len(c.Values) == 0:
		return "nothing"
	}
	return fmt.Sprintf("values such as %.30q", c.Values[0].String())
}

// raw reports whether the channel shows the column's values as they are.
func (f *field) raw() bool { return f != nil && f.op == "" && f.unit == "" && !f.bin }

func (f *field) isMeasure() bool { return f != nil && f.op != "" }

// isYear reports whether f is years on a scale of numbers, which serve as a time.
func (f *field) isYear() bool {
	return f.raw() && f.typ == quantitative && f.column.Role == profile.Year
}

func (f *field) isTime() bool { return f != nil && f.op == "" && f.typ == temporal || f.isYear() }

func (f *field) isNumber() bool { return f.raw() && f.typ == quantitative && !f.isYear() }

func (f *field) isValue() bool { return f.isMeasure() || f.isNumber() }

func (f *field) isDiscrete() bool { return f != nil && (f.typ == nominal || f.typ == ordinal) }

// isFew reports whether f is whole numbers that can each have a bar or a colour.
func (f *field) isFew(most int) bool {
	return f.raw() && f.typ == quantitative && !f.asked && f.column.Whole && f.column.Distinct() <= most
}

// adds reports whether the marks of f may be stacked.
func (f *field) adds() bool {
	return f.op == "count" || f.op == "sum" || f.op == "valid" || f.op == "missing" || f.op == "" && f.column.Additive()
}

// summarise gives a number the aggregate that suits its name. The axis or legend then says which.
func (f *field) summarise() {
	if f.op = "mean"; f.column.Additive() {
		f.op = "sum"
	}
}

// count estimates how many different values the channel has.
func (f *field) count() int {
	switch {
	case f.shown > 0:
		return f.shown
	case f.bin:
		return cmp.Or(f.maxbins, 10)
	case f.unit != "":
		return periods(f.column, f.unit)
	case f.column.Nulls > 0:
		return f.column.Distinct() + 1
	}
	return f.column.Distinct()
}

// periods counts the values that a time unit makes of a column's, or at least of its range.
func periods(c *profile.Column, name string) int {
	unit, _ := calendar.ParseUnit(name) // the name has been checked
	switch {
	case c.Role == profile.Year:
		return c.Distinct()
	case unit.Parts&calendar.PartYear == 0:
		seen := map[float64]bool{}
		for i := range 2000 {
			seen[unit.Floor(calendar.UTC, c.Min+(c.Max-c.Min)*float64(i)/1999)] = true
		}
		return min(len(seen), c.Distinct())
	}
	return int(min(spanned(c, name), float64(c.Distinct())))
}

// spanned returns about how many periods of a unit lie in a column's range.
func spanned(c *profile.Column, name string) float64 {
	unit, _ := calendar.ParseUnit(name) // the name has been checked
	const day = calendar.MsPerDay
	interval := unit.Interval()
	length := [...]float64{1, 1e3, 60e3, 3600e3, day, 7 * day, 7 * day, 30.44 * day, 365.25 * day}[interval.Period]
	return (c.Max-c.Min)/length/float64(max(interval.Step, 1)) + 1
}

// coarsen gives a time the finest unit that leaves at most so many values.
func (f *field) coarsen(most int) {
	if !f.raw() || f.typ != temporal || f.asked {
		return
	}
	units := []string{"yearmonthdatehoursminutesseconds", "yearmonthdatehoursminutes", "yearmonthdatehours", "yearmonthdate", "yearmonth", "year"}
	if !f.column.Clock {
		units = units[3:]
	}
	// A unit finer than the data would leave most of its periods empty.
	most = min(most, 2*f.column.Distinct())
	for _, f.unit = range units {
		if spanned(f.column, f.unit) <= float64(most) {
			return
		}
	}
}

// path returns the column as a spec's "field" names it.
func path(c *profile.Column) string {
	steps := make([]string, len(c.Path))
	for i, key := range c.Path {
		steps[i] = strings.NewReplacer(`'`, `\'`, `"`, `\"`).Replace(dag.Literal(key, "").Name)
	}
	return strings.Join(steps, ".")
}

// title returns what Vega-Lite would call the field, were its name not escaped or replaced.
func (f *field) title() string {
	switch {
	case f.op == "count":
		return "Count of Records"
	case f.op != "":
		return strings.ToUpper(f.op[:1]) + f.op[1:] + " of " + f.name
	case f.bin:
		return f.name + " (binned)"
	case f.unit != "":
		unit, _ := calendar.ParseUnit(f.unit) // the name has been checked
		return f.name + " (" + strings.Join(unit.Names(), "-") + ")"
	}
	return f.name
}

// definition returns the channel as a spec has it, without the type that Vega-Lite would assume.
func (f *field) definition() *node {
	def, assumed := object(), nominal
	switch {
	case f.as != "":
		def.setText("field", f.as)
	case f.column != nil:
		def.setText("field", path(f.column))
	}
	switch {
	case f.op != "" && f.as == "":
		def, assumed = def.setText("aggregate", f.op), quantitative
	case f.unit != "":
		def, assumed = def.setText("timeUnit", f.unit), temporal
	case f.maxbins > 0:
		def, assumed = def.set("bin", object().set("maxbins", whole(f.maxbins))), quantitative
	case f.bin:
		def, assumed = def.set("bin", plain("true")), quantitative
	}
	if sort := f.more.get("sort"); sort != nil && sort.Kind == yaml.SequenceNode && assumed == nominal {
		assumed = ordinal
	}
	if f.typ != assumed {
		def.setText("type", f.typ)
	}
	if f.as != "" || f.column != nil && path(f.column) != f.name {
		def.setText("title", f.title())
	}
	return def.merge(f.more)
}
