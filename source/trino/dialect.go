package trino

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/prism/prism/internal/rel"
	"github.com/prism/prism/table"
)

// dialect is Trino's SQL. Every name and value in a query is written by Name or Literal.
type dialect struct{}

func (dialect) Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

var typeNames = [...]string{
	rel.Bool: "boolean", rel.Int: "bigint", rel.Float: "double", rel.Text: "varchar",
	rel.Date: "date", rel.Clock: "timestamp(6)", rel.Instant: "timestamp(6) with time zone",
}

func (dialect) Literal(t rel.Type, v table.Value) string {
	const clock = "2006-01-02 15:04:05.999999"
	if v.IsNull() {
		return "CAST(NULL AS " + typeNames[t] + ")"
	}
	switch t {
	case rel.Bool:
		return strconv.FormatBool(v.Bool())
	case rel.Int:
		if v.Int() == math.MinInt64 { // without its sign it is out of range
			return "BIGINT '" + v.String() + "'"
		}
		return strconv.FormatInt(v.Int(), 10)
	case rel.Float:
		return double(v.Float())
	case rel.Date:
		return "DATE '" + v.Time().Format("2006-01-02") + "'"
	case rel.Clock:
		return "TIMESTAMP '" + v.Time().Format(clock) + "'"
	case rel.Instant:
		return "TIMESTAMP '" + v.Time().Format(clock) + " UTC'"
	default:
		return text(v.Str())
	}
}

// double always has an exponent, without which a number is a decimal.
func double(x float64) string {
	switch {
	case math.IsNaN(x):
		return "nan()"
	case math.IsInf(x, 1):
		return "infinity()"
	case math.IsInf(x, -1):
		return "-infinity()"
	case x == 0 && math.Signbit(x):
		return "DOUBLE '-0'"
	}
	s := string(table.Float(x).AppendString(nil))
	if !strings.Contains(s, "e") {
		s += "e0"
	}
	return s
}

// text doubles quotes, which is the only escape in a plain literal. What cannot be seen is written by its number.
func text(s string) string {
	s = strings.ReplaceAll(s, "'", "''")
	hidden := func(r rune) bool { return !unicode.IsPrint(r) }
	if !strings.ContainsFunc(s, hidden) {
		return "'" + s + "'"
	}
	var b strings.Builder
	for _, r := range s {
		if hidden(r) || r == '\\' {
			fmt.Fprintf(&b, `\+%06X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return "U&'" + b.String() + "'"
}

func (dialect) Template(op rel.Op) string { return templates[op] }

var templates = [rel.EndOfFunctions]string{
	rel.Mod:      "mod(%s, %s)",
	rel.Abs:      "abs(%s)",
	rel.Floor:    "floor(%s)",
	rel.Ceil:     "ceil(%s)",
	rel.Sqrt:     "sqrt(%s)",
	rel.IsNaN:    "is_nan(%s)",
	rel.IsFinite: "is_finite(%s)",
	rel.Least:    "least(%s, %s)",
	rel.Greatest: "greatest(%s, %s)",
	rel.ToFloat:  "CAST(%s AS double)",
	rel.ToText:   "CAST(%s AS varchar)",
	rel.Concat:   "concat(%s, %s)",
	rel.Contains: "(strpos(%s, %s) > 0)",
	// UTF-16 puts U+E000 to U+FFFF last, so each gets the greatest code point before it, and that one gets the least after it.
	rel.TextOrder: `regexp_replace(replace(%s, U&'\+10FFFF', U&'\+10FFFF\0000'), U&'[\E000-\FFFF]', U&'\+10FFFF$0')`,

	// A cast alone would round, perhaps into the next day, and date_trunc stops at milliseconds.
	rel.CutClock:   `CAST(regexp_replace(CAST(%s AS varchar), '(\.\d{6})\d+', '$1') AS timestamp(6))`,
	rel.CutInstant: `CAST(regexp_replace(CAST(at_timezone(%s, 'UTC') AS varchar), '(\.\d{6})\d+', '$1') AS timestamp(6) with time zone)`,

	rel.ToDate:    "CAST(%s AS date)",
	rel.ToClock:   "CAST(%s AS timestamp(6))",
	rel.InZone:    "CAST(at_timezone(%s, %s) AS timestamp(6))",
	rel.FromUTC:   "with_timezone(%s, 'UTC')",
	rel.Truncate:  "date_trunc(%s, %s)",
	rel.Shift:     "date_add(%s, %s, %s)",
	rel.Between:   "date_diff('millisecond', %s, %s)",
	rel.Year:      "year(%s)",
	rel.Quarter:   "quarter(%s)",
	rel.Month:     "month(%s)",
	rel.ISOWeek:   "week(%s)",
	rel.Day:       "day(%s)",
	rel.Weekday:   "day_of_week(%s)",
	rel.DayOfYear: "day_of_year(%s)",
	rel.Hour:      "hour(%s)",
	rel.Minute:    "minute(%s)",
	rel.Second:    "second(%s)",
	rel.Milli:     "millisecond(%s)",
	rel.Micro:     "CAST(substr(CAST(CAST(%s AS timestamp(6)) AS varchar), -3) AS bigint)", // no function gives it

	rel.CountRows:          "count(*)",
	rel.Count:              "count(%s)",
	rel.CountDistinct:      "count(DISTINCT %s)",
	rel.Sum:                "sum(%s)",
	rel.Mean:               "avg(%s)",
	rel.Min:                "min(%s)",
	rel.Max:                "max(%s)",
	rel.MinBy:              "min_by(%s, %s)",
	rel.MaxBy:              "max_by(%s, %s)",
	rel.Variance:           "var_samp(%s)",
	rel.PopulationVariance: "var_pop(%s)",

	rel.AtVersion: "%s FOR VERSION AS OF %s",
	rel.AtTime:    "%s FOR TIMESTAMP AS OF %s",
	rel.FirstRow:  "%s\nLIMIT 1",
}
