package layout_test

import "testing"

func TestGrids(t *testing.T) {
	checkPlaces(t, []string{"scope"}, []placement{
		{"each", `"columns": 2, "concat": [FIVE]`, "205x195: 22,22 100,22 22,99 100,99 22,180"},
		{"all", `"columns": 2, "concat": [FIVE], "align": "all"`, "247x233: 22,22 142,22 22,120 142,120 22,218"},
		{"none", `"columns": 2, "concat": [FIVE], "align": "none"`, "205x178: 22,22 100,22 22,82 100,99 22,163"},
		{"one direction", `"columns": 2, "concat": [FIVE], "align": {"column": "all"}`, "247x178: 22,22 142,22 22,82 142,99 22,163"},
		{"flush", `"columns": 2, "concat": [FIVE], "bounds": "flush"`, "197x178: 22,22 92,22 22,82 92,82 22,163"},
		{"centred", `"columns": 2, "concat": [FIVE], "center": true`, "201x195: 96,22 22,32 32,99 96,99 18,180"},
		{
			"spacing", `"columns": 2, "concat": [FIVE], "spacing": {"row": 3}, "config": {"concat": {"spacing": 40}}`,
			"225x161: 22,22 120,22 22,82 120,82 22,146",
		},
		{"a centred row", `"hconcat": [FIVE], "center": true`, "426x78: 193,12 92,22.5 243,27.5 22,32.5 363,37.5"},
		{"nested", `"vconcat": [{"hconcat": [{BARS}, {BARS}]}, {BARS}]`, "288x222: 53,6 53,6 202,6 53,122"},
		{
			"a crossing with no rows", `"facet": {"row": {"field": "r"}, "column": {"field": "c"}}, "spec": {BARS}`,
			"395x240: 105,57 207,57 309,57 105,139 207,139 309,139",
		},
		{"columns from the config", `"facet": {"field": "c"}, "spec": {BARS}, "config": {"facet": {"columns": 2}}`, "242x250: 54,47 156,47 54,149"},
		{
			"panels of their own size", `"facet": {"column": {"field": "c"}}, "spec": {STEPS}, "resolve": {"scale": {"x": "independent"}}`,
			"184x247: 54,57 116,57 158,57",
		},
		{
			"steps inside a panel", `"facet": {"row": {"field": "r"}}, "spec": {"hconcat": [{STEPS}, {BARS}]}`,
			"299x407: 104,6 104,6 199,6 104,217 104,217 213,217",
		},
	})
}
