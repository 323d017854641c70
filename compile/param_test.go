package compile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/table"
)

func TestParametersInFilters(t *testing.T) {
	const pick = `{name: p, select: {type: point, fields: [s]}, value: [{s: b}]}`
	for _, c := range []struct{ params, set, filter, want string }{
		{`{name: a, expr: "b + 1"}, {name: b, value: 1}`, "", `"datum.id > a"`, "3"},
		{`{name: a, expr: "b + 1"}, {name: b, value: 1}`, "b=0", `"datum.id > a"`, "2,3"},
		{`{name: a, value: "x"}`, "a=2", `"datum.id + a === '22'"`, "2"},
		{`{name: a, value: [1]}`, "a=2,3", `"indexof(a, datum.id) >= 0"`, "2,3"},
		{`{name: a, value: true}`, "a=false", `{param: a}`, ""},
		{`{name: a, value: true}`, "a=False", `{param: a}`, ""},
		{`{name: a, value: {year: 2020}}`, "a=2024-02-03", `"a.year == 2024 && a.month == 2 && a.date == datum.id"`, "3"},
		{`{name: a, value: [1700000000000]}`, "a=2024-02-01,2024-02-02", `"inrange(datetime(2024, 1, datum.id), a)"`, "1,2"},
		{`{name: a, value: 5}`, "a=2024-02-03", `{param: a}`, "COMPILE_BAD_PARAM /params/0"},
		{`{name: a, value: 1}`, "a=many", `{param: a}`, "COMPILE_BAD_PARAM /params/0"},
		{`{name: a, value: 1}`, "b=1", `{param: a}`, "COMPILE_UNKNOWN_PARAM "},
		{`{name: a, value: 1}`, "", `{param: b}`, "COMPILE_UNKNOWN_PARAM /transform/0/filter/param"},
		{`{name: a, expr: b}, {name: b, expr: a}`, "", `{param: a}`, "COMPILE_BAD_PARAM /params/0/expr"},
		{`{name: a, value: 1}, {name: a, value: 2}`, "", `{param: a}`, "COMPILE_BAD_PARAM /params/1"},

		{`{name: p, select: point}`, "", `{param: p}`, "1,2,3"},
		{`{name: p, select: point}`, "", `{param: p, empty: false}`, ""},
		{`{name: p, select: interval}`, "", `"!isDefined(p.id) && !length(data('p_store'))"`, "1,2,3"},
		{pick, "", `{param: p}`, "2"},
		{pick, "", `"datum.s == p.s && datum.s == p_s && vlSelectionTest('p_store', datum)"`, "2"},
		{pick, "p=a", `{param: p}`, "1,3"},
		{pick, `p=["a","b"]`, `{param: p}`, "1,2,3"},
		{pick, "p=null", `{param: p, empty: false}`, ""},
	} {
		set := map[string]table.Value{}
		if name, value, ok := strings.Cut(c.set, "="); ok {
			set[name] = table.String(value)
		}
		if got := transformed(t, "params: ["+c.params+"]\ntransform: [{filter: "+c.filter+"}]", set, "id"); got != c.want {
			t.Errorf("%s with %q, filtered by %s: got %s, want %s", c.params, c.set, c.filter, got, c.want)
		}
	}
}

func TestParametersCannotGrowWithoutBound(t *testing.T) {
	text := "params: [{name: p0, value: 1}"
	for i := range 40 {
		text += fmt.Sprintf(", {name: p%d, expr: '[p%d, p%[2]d]'}", i+1, i)
	}
	if got := transformed(t, text+"]", nil); !strings.HasPrefix(got, "LIMIT_EXCEEDED") {
		t.Errorf("got %s", got)
	}
}
