package plot

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/profile"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// listedValues caps the different values that are counted in each column of a listing, which may have thousands of columns.
const listedValues = 1000

// Describe reads every column of the rows that pass the filters.
func Describe(ctx context.Context, data Data, filters []string) (*profile.Table, error) {
	c := newChart(data, Request{Filters: filters})
	opts := profile.Options{Columns: data.Source.Schema().Names(), Values: listedValues, Workers: data.Workers, Order: data.DateOrder}
	if err := c.readFlags(data, &opts); err != nil {
		return nil, err
	}
	t, err := data.read(ctx, opts)
	if err == nil && c.filters != nil {
		t, err = c.narrow(ctx, data, &opts, t)
	}
	if err != nil {
		return nil, err
	}
	for _, column := range t.Columns {
		if err := checkOrder(column, data.DateOrder); err != nil {
			return nil, err
		}
		if column.Role == profile.Time && column.Guessed {
			t.Warnings = append(t.Warnings, guessedOrder(column))
		}
	}
	return t, nil
}

// Heading says what has been described.
func Heading(data Data, t *profile.Table) string {
	name := diag.Printable(data.Source.Info().Name)
	if data.Settings.Property != "" {
		name += ", under " + diag.Printable(data.Settings.Property)
	}
	if t.Rows == 1 {
		return name + ": 1 row"
	}
	return name + ": " + grouped(t.Rows) + " rows"
}

// Listing returns a row for each column, for a person to read.
func Listing(t *profile.Table) (*table.Table, error) {
	names := []string{"column", "type", "nulls", "values", "range"}
	cells := make([][]table.Value, len(names))
	for _, c := range t.Columns {
		kind := string(c.Role)
		if c.Role == profile.Time && !c.Clock {
			kind = "date"
		}
		distinct := table.Int(int64(len(c.Values))).Spelled(Distinct(c))
		for i, v := range [...]table.Value{table.String(c.Name), table.String(kind), table.Int(c.Nulls).Spelled(grouped(c.Nulls)), distinct, table.String(valueRange(c))} {
			cells[i] = append(cells[i], v)
		}
	}
	columns := make([]table.Column, len(names))
	for i := range columns {
		columns[i] = table.ColumnOf(cells[i]...)
	}
	return table.FromColumns(names, columns, limits.Limits{})
}

// Distinct writes the number of a column's values, with a plus sign if counting stopped there.
func Distinct(c *profile.Column) string {
	if c.More {
		return grouped(int64(len(c.Values))) + "+"
	}
	return grouped(int64(len(c.Values)))
}

func valueRange(c *profile.Column) string {
	var low, high string
	switch c.Role {
	case profile.Empty, profile.Nested:
	case profile.Text, profile.Boolean:
		low, high = shortened(c.First), shortened(c.Last)
	case profile.Time:
		layout := time.DateOnly
		if c.Clock {
			layout = time.DateTime
		}
		low, high = time.UnixMilli(int64(c.Min)).UTC().Format(layout), time.UnixMilli(int64(c.Max)).UTC().Format(layout)
	case profile.Number, profile.Year, profile.ID:
		low, high = cmp.Or(c.Least, rounded(c.Min, c.Whole)), cmp.Or(c.Greatest, rounded(c.Max, c.Whole))
	}
	if low == high {
		return low
	}
	return low + " to " + high
}

// rounded keeps seven digits, and never fewer than two decimals, which may be cents.
func rounded(x float64, exact bool) string {
	if !exact {
		text := strconv.FormatFloat(x, 'g', 7, 64)
		if math.Abs(x) >= 1e5 {
			text = strconv.FormatFloat(x, 'f', 2, 64)
		}
		x, _ = strconv.ParseFloat(text, 64) // it reads what it wrote
	}
	return table.Float(x).String()
}

func shortened(s string) string {
	const most = 24
	if letters := []rune(s); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return s
}

// grouped writes a count with commas between the thousands.
func grouped(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
