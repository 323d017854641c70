package compile

import "testing"

func TestFilterPredicates(t *testing.T) {
	for filter, want := range map[string]string{
		`{field: n, equal: 7}`:                                "2",
		`{field: id, equal: "2"}`:                             "2",
		`{field: n, lt: 6}`:                                   "1,3",
		`{field: n, valid: false}`:                            "3",
		`{field: id, range: [3, 2]}`:                          "2,3",
		`{field: id, range: [null, 1]}`:                       "1",
		`{field: o.k, oneOf: [x]}`:                            "1,3",
		`{field: t, gte: {year: 2020, month: mar}}`:           "2,3",
		`{field: t, range: ["2020-02-01", "2020-12-31"]}`:     "2",
		`{field: t, gt: {expr: "datetime(2021, 0, 1)"}}`:      "3",
		`{field: t, timeUnit: year, equal: 2020}`:             "1,2",
		`{field: t, timeUnit: month, oneOf: [mar]}`:           "2,3",
		`{field: t, timeUnit: day, equal: mon}`:               "2",
		`{field: t, timeUnit: week, equal: 2}`:                "1",
		`{field: t, timeUnit: yearmonth, equal: "2020-03"}`:   "2",
		`{not: {or: ["datum.id > 2", {field: s, equal: b}]}}`: "1",
		`{and: []}`:               "1,2,3",
		`{field: nope, equal: 1}`: "RESOLVE_UNKNOWN_FIELD /transform/0/filter/field",
		`{field: t, timeUnit: year, equal: "soon"}`: "SPEC_BAD_VALUE /transform/0/filter/equal",
	} {
		for _, zone := range []string{"UTC", "America/Los_Angeles"} {
			if got := transformed(t, "config: {timezone: "+zone+"}\ntransform: [{filter: "+filter+"}]", nil, "id"); got != want {
				t.Errorf("%s in %s keeps %s, want %s", filter, zone, got, want)
			}
		}
	}
}
