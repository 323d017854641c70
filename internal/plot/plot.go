// Package plot writes the spec of a chart from a few fields in Altair's shorthand, for people who know no chart language.
//
// A source and a [Request] go in. [Choose] reads the columns that the request names, and picks the types, the mark and
// the aggregates that suit them. Whatever it groups or leaves out, it says in a warning. It draws nothing.
package plot

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/profile"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Request holds the flags as they were typed. Any may be empty.
type Request struct {
	X, Y, Color, Size, Facet string
	Mark, Sort, Title        string
	Filters                  []string
	// Top is how many values of a category to show apart, or 0 for as many as suit its channel.
	Top                     int
	Theme, Timezone, Locale string
}

// HasFields reports whether there is anything to draw.
func (r Request) HasFields() bool { return cmp.Or(r.X, r.Y, r.Color, r.Size, r.Facet) != "" }

// Data is the rows to plot.
type Data struct {
	Source source.Source
	// Settings are those that the source was opened with.
	Settings source.Settings
	// DateOrder, unless empty, is that of dates such as 1/2/2025.
	DateOrder profile.Order
	// Env is what filters see. It must have a zone.
	Env     expr.Env
	Workers int
}

// Chart is a spec, but for where its data is.
type Chart struct {
	// Warnings say what the chart groups or leaves out.
	Warnings diag.List

	request                          Request
	settings                         source.Settings
	rows                             int64
	x, y, color, size, facet, sortBy *field
	// along is x or y, whichever the marks are spread along, and value the other. Both are nil in a scatter plot or a grid.
	along, value *field
	mark         string
	abreast      int   // marks side by side at each category, or 0
	look         *node // the mark's other properties
	extra        *node // channels that no flag gives
	parse        *node
	filters      []*expr.Expr // the first of the steps
	steps        []*node
	notes        []string // for the subtitle
	taken        []string // the names of columns
	// oneColorEach says that the rows of each category have one colour, so that its mark needs no neighbours.
	oneColorEach bool
	// groups is [profile.Groups] for the rows that pass the filters.
	groups func(keys []*field, enough func(rows, groups int) bool) (bool, error)
}

// countedValues caps the different values that are counted in each column of a chart.
const countedValues = 100_000

func newChart(data Data, r Request) *Chart {
	return &Chart{request: r, settings: data.Settings, look: object(), extra: object(), parse: object(), taken: data.Source.Schema().Names()}
}

// Choose makes the chart that a request asks for.
func Choose(ctx context.Context, data Data, r Request) (*Chart, error) {
	c := newChart(data, r)
	opts := profile.Options{Columns: []string{}, Values: countedValues, Workers: data.Workers, Order: data.DateOrder}
	if err := c.readFlags(data, &opts); err != nil {
		return nil, err
	}
	all, err := data.read(ctx, opts)
	if err != nil {
		return nil, err
	}
	if all.Rows == 0 {
		return nil, diag.Errorf(diag.PlanNoRows, "", "%q has no rows", data.Source.Info().Name)
	}
	if err := c.bind(all, data.DateOrder); err != nil {
		return nil, err
	}
	if c.rows = all.Rows; c.filters != nil {
		if _, err := c.narrow(ctx, data, &opts, all); err != nil {
			return nil, err
		}
	}
	c.groups = func(keys []*field, enough func(rows, groups int) bool) (bool, error) {
		var columns []*profile.Column
		for _, f := range keys {
			columns = append(columns, f.column)
		}
		return profile.Groups(ctx, data.Source, opts, columns, enough)
	}
	for _, step := range [...]func() error{c.chooseMark, c.dropUnplaced, c.groupRows, c.sort, c.limitValues} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	c.style()
	c.noteNulls()
	return c, nil
}

// fields returns those that are set.
func (c *Chart) fields() []*field {
	return slices.DeleteFunc([]*field{c.x, c.y, c.color, c.size, c.facet, c.sortBy}, func(f *field) bool { return f == nil })
}

// root returns the column that a name is, or that it may be a key inside.
func root(schema table.Schema, name string) (string, bool) {
	if schema.Index(name) >= 0 {
		return name, name != ""
	}
	for _, f := range schema {
		if f.Kind == table.KindAny && strings.HasPrefix(name, f.Name+".") && !hasType(name) {
			return f.Name, true
		}
	}
	return "", false
}

func hasType(name string) bool {
	_, typ := cutType(name)
	return typ != ""
}

// readFlags parses the fields and the filters, reports the mistakes of them all, and lists the columns to read.
func (c *Chart) readFlags(data Data, opts *profile.Options) error {
	schema := data.Source.Schema()
	var problems diag.List
	known := func(name string) bool { _, ok := root(schema, name); return ok }
	need := func(name string) {
		if name, ok := root(schema, name); ok && !slices.Contains(opts.Columns, name) {
			opts.Columns = append(opts.Columns, name)
		}
	}
	read := func(flag, text string) *field {
		if text == "" {
			return nil
		}
		s, err := parseShorthand(flag, text, known, schema.Names())
		problems = append(problems, diag.From(err, diag.PlotBadFlag, "")...)
		need(s.name)
		return &field{shorthand: s, flag: flag, more: object()}
	}
	r := c.request
	c.x, c.y, c.color, c.size, c.facet = read("-x", r.X), read("-y", r.Y), read("--color", r.Color), read("--size", r.Size), read("--facet", r.Facet)
	c.sortBy = read(sortFlag, sortField(r.Sort, known))
	for _, typed := range r.Filters {
		qualified, e, err := parseFilter(typed, schema, data.Env.Limits)
		if problems = append(problems, diag.From(err, diag.PlotBadFlag, "")...); err != nil {
			continue
		}
		c.filters, c.steps = append(c.filters, e), append(c.steps, object().lines().setText("filter", qualified))
		names := e.Reads().Fields
		if e.Reads().Datum {
			names = schema.Names()
		}
		for _, name := range names {
			need(name)
		}
	}
	return problems.Err()
}

// bind gives each field its column and type, which the filters have no say in.
func (c *Chart) bind(all *profile.Table, order profile.Order) error {
	var problems diag.List
	for _, f := range c.fields() {
		column := all.Column(f.name)
		switch {
		case f.name == "":
			f.typ = cmp.Or(f.typ, quantitative)
			continue
		case column == nil:
			names := slices.Clone(c.taken)
			for _, inner := range all.Columns {
				names = append(names, inner.Name)
			}
			problems = append(problems, unknownColumn(f.flag, f.name, names))
			continue
		}
		problems = append(problems, diag.From(f.bind(column), diag.PlotBadFlag, "")...)
		asTime := f.unit != "" || f.typ == temporal
		if asTime {
			problems = append(problems, diag.From(checkOrder(column, order), diag.PlotBadFlag, "")...)
		}
		switch {
		case asTime && cmp.Or(column.Pattern, column.OrderPattern) != "":
			c.parseAsDate(column)
		case f.typ == quantitative && !column.Kind.IsNumber() && (column.Role == profile.Number || column.Role == profile.Year):
			c.parse.setText(path(column), "number")
		}
	}
	return problems.Err()
}

func (c *Chart) parseAsDate(column *profile.Column) {
	c.parse.setText(path(column), "date")
	if pattern := cmp.Or(column.Pattern, column.OrderPattern); pattern != "" {
		c.parse.setText(path(column), "date:'"+pattern+"'")
	}
}

// narrow describes the columns again, for only the rows that pass the filter.
func (c *Chart) narrow(ctx context.Context, data Data, opts *profile.Options, all *profile.Table) (*profile.Table, error) {
	for i, typed := range c.filters {
		if c.filters[i] = guardNulls(typed, true, all); c.filters[i] != typed {
			c.steps[i] = object().lines().setText("filter", c.filters[i].String())
		}
	}
	filter := expr.And(c.filters...)
	var dates []*profile.Column
	for _, name := range filter.Reads().Fields {
		column := all.Column(name)
		if column == nil || len(column.Path) > 1 || column.Kind.IsTime() {
			continue
		}
		// Left as text, "Jan 5 2024" would be compared with '2024-02-01' letter by letter.
		if how := c.parse.get(path(column)); column.Role == profile.Time || how != nil && how.Value != "number" {
			if err := checkOrder(column, data.DateOrder); err != nil {
				return nil, err
			}
			c.parseAsDate(column)
			dates = append(dates, column)
		}
	}
	opts.Keep, opts.All = keeper(filter, dates, &data.Env), all
	kept, err := profile.Read(ctx, data.Source, *opts)
	if err != nil {
		return nil, err
	}
	if c.rows = kept.Rows; c.rows == 0 {
		return nil, noRows(filter, all)
	}
	for _, f := range c.fields() {
		if f.column == nil {
			continue
		}
		if column := kept.Column(f.name); column != nil && (column.Role == profile.Time) == (f.column.Role == profile.Time) {
			column.Role, f.column = f.column.Role, column
		}
	}
	return kept, nil
}
