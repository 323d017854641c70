package plot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/profile"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

const filterFlag = "--filter"

// filterTokens finds names, bare or in backticks, and the text, patterns, numbers and keys that only look as if they held some.
var filterTokens = sync.OnceValue(func() *regexp.Regexp {
	const name = `[\pL_$][\pL\pN\pM_$]*`
	return regexp.MustCompile(`'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[(,]\s*/(?:\\.|[^/\\])+/\w*|\d[\w.]*|\.\s*` + name + "|`[^`]*`|" + name)
})

// qualify turns the names of columns in an expression into fields of datum, and leaves the rest as it was typed.
func qualify(text string, schema table.Schema) string {
	var b strings.Builder
	done := 0
	for _, at := range filterTokens().FindAllStringIndex(text, -1) {
		name, rest := text[at[0]:at[1]], strings.TrimSpace(text[at[1]:])
		switch {
		case name[0] == '`':
			name = name[1 : len(name)-1]
		case !expr.IsName(name) || schema.Index(name) < 0 || strings.HasPrefix(rest, "("):
			continue
		case name == "datum" && strings.IndexAny(rest, ".[") == 0:
			continue
		}
		b.WriteString(text[done:at[0]] + datum(name))
		done = at[1]
	}
	return b.String() + text[done:]
}

// datum returns the expression for a column, or for a key inside one.
func datum(path ...string) string {
	text := "datum"
	for _, key := range path {
		if expr.IsName(key) {
			text += "." + key
		} else {
			text += "[" + expr.Text(key).String() + "]"
		}
	}
	return text
}

// parseFilter returns a filter as a spec has it. A column that is not there is an error, where a spec would only warn.
func parseFilter(typed string, schema table.Schema, lim limits.Limits) (string, *expr.Expr, error) {
	text := qualify(typed, schema)
	e, err := expr.Parse(text, "", lim)
	if err != nil {
		if _, asTyped := expr.Parse(typed, "", lim); asTyped != nil && !strings.Contains(typed, "`") {
			err = asTyped
		}
		problems := about(filterFlag, diag.From(err, diag.PlotBadFlag, ""))
		for _, name := range schema.Names() {
			if !expr.IsName(name) && name != "" && strings.Contains(typed, name) && !strings.Contains(typed, "`"+name+"`") {
				problems[0] = problems[0].WithHint("put the name in backticks: `%s`", name)
			}
		}
		return "", nil, problems
	}
	if names := e.Reads().Names; len(names) > 0 {
		d := unknownColumn(filterFlag, names[0], schema.Names())
		if _, misspelt := diag.Nearest(names[0], schema.Names()); !misspelt {
			d = d.WithHint("put text in quotes, as in '%s', and a column's name in backticks unless it is one word", names[0])
		}
		return "", nil, d
	}
	e.Walk(func(x *expr.Expr) bool {
		if x.Op() == expr.OpField && len(x.Check(schema)) > 0 {
			err = cmp.Or[error](err, unknownColumn(filterFlag, x.Name(), schema.Names()))
		}
		return true
	})
	return text, e, err
}

// guardNulls keeps rows with no value from passing an ordered comparison or its negation, as they would in JavaScript,
// where null < 46. Want is the truth of e that keeps a row. It returns e itself if no such column has nulls.
func guardNulls(e *expr.Expr, want bool, all *profile.Table) *expr.Expr {
	args := slices.Clone(e.Args())
	switch op := e.Op(); {
	case op == expr.OpNot:
		if inner := guardNulls(args[0], !want, all); inner != args[0] {
			return expr.Not(inner)
		}
	case op == expr.OpAnd || op == expr.OpOr || op == expr.OpIf:
		for i, arg := range args {
			args[i] = guardNulls(arg, want || op == expr.OpIf && i == 0, all)
		}
		switch {
		case slices.Equal(args, e.Args()):
		case op == expr.OpIf:
			return expr.If(args[0], args[1], args[2])
		default:
			return expr.Binary(op, args[0], args[1])
		}
	case op.Compares() && op >= expr.OpLt, op == expr.OpCall && e.Name() == "inrange":
		switch valid := validities(e, all); {
		case valid == nil:
		case want:
			return expr.And(append(valid, e)...)
		default:
			return expr.Or(expr.Not(expr.And(valid...)), e)
		}
	}
	return e
}

// validities returns a test for each column with nulls that e computes with.
func validities(e *expr.Expr, all *profile.Table) (tests []*expr.Expr) {
	var seen []*profile.Column
	e.Walk(func(x *expr.Expr) bool {
		op := x.Op()
		if c := all.Column(x.Name()); op == expr.OpField && c != nil && c.Nulls > 0 && !slices.Contains(seen, c) {
			seen, tests = append(seen, c), append(tests, expr.Call("isValid", x))
		}
		// These say for themselves what becomes of a null.
		return op != expr.OpOr && op != expr.OpAnd && op != expr.OpIf && (op != expr.OpCall || x.Name() != "indexof" && x.Name() != "if")
	})
	return tests
}

// about puts a flag before each message.
func about(flag string, problems diag.List) diag.List {
	for i := range problems {
		problems[i].Message = flag + ": " + problems[i].Message
	}
	return problems
}

// keeper returns the rows that pass a filter. It sees dates as the spec's filter will: parsed.
func keeper(filter *expr.Expr, dates []*profile.Column, env *expr.Env) func(*table.Table, uint64) ([]int32, error) {
	evaluator := filter.Evaluator(env)
	return func(batch *table.Table, position uint64) ([]int32, error) {
		columns, schema := slices.Clone(batch.Columns()), batch.Schema()
		for _, c := range dates {
			i := schema.Index(c.Name)
			columns[i] = parseDates(columns[i], c, env.Zone)
		}
		if len(dates) > 0 {
			var err error
			if batch, err = table.FromColumns(schema.Names(), columns, env.Limits); err != nil {
				return nil, err
			}
		}
		kept, err := evaluator.Select(batch, position)
		return kept, about(filterFlag, diag.From(err, diag.PlotBadFlag, "")).Err()
	}
}

func parseDates(column table.Column, c *profile.Column, zone *calendar.Zone) table.Column {
	times := table.NewBuilder(table.KindNull, column.Len())
	for i := range column.Len() {
		v := column.ValueAt(i)
		ms := v.Float()
		if text := v.String(); c.Pattern != "" {
			ms = zone.Resolve(profile.ParseDigits(text))
		} else if !v.IsNumber() {
			t, kind, _ := calendar.ReadCell(text, c.DayFirst)
			ms = zone.Resolve(t, kind)
		}
		if whole, ok := calendar.Millis(ms); ok {
			times.Append(table.Timestamp(whole * 1000))
		} else {
			times.Append(table.Null())
		}
	}
	return times.Column()
}

// noRows is the error for a filter that nothing passes. The usual cause is a misspelt value.
func noRows(filter *expr.Expr, all *profile.Table) error {
	d := diag.Errorf(diag.PlanNoRows, "", "%s: none of the %s rows passes", filterFlag, grouped(all.Rows))
	var values []string
	for _, name := range filter.Reads().Fields {
		if c := all.Column(name); c != nil && (c.Role == profile.Text || c.Role == profile.Boolean) {
			for _, v := range c.Values {
				values = append(values, v.String())
			}
		}
	}
	filter.Walk(func(x *expr.Expr) bool {
		if v := x.Value(); x.Op() == expr.OpLiteral && d.Hint == "" && !v.IsNumber() {
			if near, ok := diag.Nearest(v.String(), values); ok && near != v.Str() {
				d = d.WithHint("did you mean the text %s?", expr.Text(near))
			}
		}
		return true
	})
	return d
}
