package catalog

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/table"
)

// exactly makes each comparison of a column with a constant exact, or returns an error for it.
// JavaScript's conversions, which only spoil a chart, would delete rows that were not meant.
func (s *snapshot) exactly(e *expr.Expr) (*expr.Expr, error) {
	var problems diag.List
	e = e.Rewrite(func(x *expr.Expr) *expr.Expr {
		if !x.Op().Compares() {
			return nil
		}
		args := slices.Clone(x.Args())
		at := slices.IndexFunc(args, func(arg *expr.Expr) bool { return arg.Op() == expr.OpLiteral })
		if at < 0 || args[1-at].Op() != expr.OpField {
			return nil
		}
		c, v := s.column(args[1-at].Name()), args[at].Value()
		if args[1-at].Name() == appendField(s.def) {
			c = &stored.Column{Name: appendField(s.def), Type: stored.Int64}
		}
		if c == nil || v.IsNull() {
			return nil
		}
		if n, err := strconv.ParseInt(v.Str(), 10, 64); err == nil && c.Kind() == table.KindInt && v.Kind() == table.KindString {
			args[at] = expr.Literal(table.Int(n))
			return expr.Binary(x.Op(), args[0], args[1])
		}
		if hint := mismatch(c, v); hint != "" {
			problems = append(problems, diag.Errorf(diag.ExprType, "", "column %q is %s, and cannot be compared safely with %s", c.Name, c.TypeName(), args[at]).WithHint("%s", hint))
		}
		return nil
	})
	return e, problems.Err()
}

// mismatch returns what to write in place of a constant that a column should not be compared with, or "".
func mismatch(c *stored.Column, v table.Value) string {
	const (
		floatDigits = 15
		// Years and dates such as 20240131 are below this, and as milliseconds are all in January 1970.
		leastMillis = 1e9
	)
	kind := c.Kind()
	if !kind.IsTime() && !kind.IsNumber() {
		return ""
	}
	f := expr.Comparand(v, kind, nil)
	_, form := calendar.ParseISO(v.Str())
	isDate := v.Kind().IsTime() || v.Kind() == table.KindString && form != calendar.Invalid
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(f), 'e', -1, 64), "e")
	switch {
	case kind.IsTime() && !isDate && (math.IsNaN(f) || f != 0 && math.Abs(f) < leastMillis):
		return "write a time in quotes, such as '2024-01-31' or '2024-01-31T10:00:00Z'"
	case kind.IsNumber() && math.IsNaN(f):
		return "write a number, or find nulls with !isValid(x)"
	case kind == table.KindInt && v.Kind() != table.KindInt && math.Abs(f) >= 1<<53 && math.Abs(f) <= 1<<63:
		return "write all its digits, in quotes"
	case c.Type == stored.Decimal && len(strings.Replace(mantissa, ".", "", 1)) > floatDigits:
		return "decimals are compared as floats, which tell 15 digits apart; find the rows by another column"
	}
	return ""
}
