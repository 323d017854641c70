package layout_test

import "testing"

func TestHeaders(t *testing.T) {
	checkPlaces(t, []string{"row-", "column-"}, []placement{
		{
			"rows and columns", `"facet": {"row": {"field": "r"}, "column": {"field": "c"}}, "spec": {BARS}`,
			"395x240: 247,26 105,56 207,56 309,56 104,57 26,128 104,139 105,200 207,200 309,200",
		},
		{
			"on the far sides", `"facet": {"row": {"field": "r", "header": {"orient": "right"}}, "column": {"field": "c", "header": {"orient": "bottom"}}}, "spec": {BARS}`,
			"395x244: 53,10 339,10 369,81 53,92 339,92 54,153 156,153 258,153 196,218",
		},
		{"a short last row", `"facet": {"field": "c"}, "columns": 2, "spec": {BARS}`, "242x250: 145,26 53,47 53,149 54,210 156,210"},
		{"switched off", `"facet": {"row": {"field": "r", "header": null}}, "spec": {BARS}`, "140x193: 53,10 53,92 54,153"},
		{
			"level labels", `"facet": {"row": {"field": "r", "header": {"labelAngle": 0, "labelPadding": 2, "titleAnchor": "end"}}}, "spec": {BARS}`,
			"221x193: 26,10 134,10 134,92 135,153",
		},
		{
			"labels on the panels", `"facet": {"row": {"field": "r", "header": {"labelOrient": "top"}}}, "spec": {BARS}`,
			"171x229: 84,26 26,97 84,128 85,189",
		},
		{"flush", `"facet": {"row": {"field": "r"}}, "bounds": "flush", "spec": {BARS}`, "190x190: 104,10 26,80 104,90 104,150"},
		{"centred on a composition", `"facet": {"row": {"field": "r"}}, "spec": {"vconcat": [{BARS}, {BARS}]}`, "190x469: 56,106 26,235 56,353"},
		{"no rows", `"facet": {"row": {"field": "r"}}, "transform": [{"filter": "false"}], "spec": {BARS}`, "121x28: 26,8 36,8"},
	})
}
