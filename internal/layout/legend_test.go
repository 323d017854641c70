package layout_test

import "testing"

func TestLegends(t *testing.T) {
	checkPlaces(t, []string{"legend"}, []placement{
		{"right", `KEYED, "config": {"legend": {"orient": "right"}}`, "304x162: 258,5 258,61"},
		{"left", `KEYED, "config": {"legend": {"orient": "left"}}`, "311x162: 5,5 5,61"},
		{"top", `KEYED, "config": {"legend": {"orient": "top"}}`, "273x210: 40,5 140,5"},
		{"bottom", `KEYED, "config": {"legend": {"orient": "bottom"}}`, "273x210: 40,175 140,175"},
		{"top left", `KEYED, "config": {"legend": {"orient": "top-left"}}`, "252x162: 58,23 107,23"},
		{"bottom right", `KEYED, "config": {"legend": {"orient": "bottom-right"}}`, "252x162: 134,41 183,41"},
		{"an offset", `KEYED, "config": {"legend": {"orient": "right", "offset": 40}}`, "326x162: 280,5 280,61"},
		{"placed by hand", `KEYED, "config": {"legend": {"orient": "none", "legendX": 250, "legendY": -40}}`, "336x202: 290,5 290,5"},
		{"not placed", `KEYED, "config": {"legend": {"orient": "none"}}`, "252x162: 40,5 40,5"},
		{"centred", `KEYED, "config": {"legend": {"orient": "bottom", "layout": {"anchor": "middle", "margin": 20}}}`, "265x210: 20,175 132,175"},
		{
			"a side's layout replaces its default", `KEYED, "config": {"legend": {"orient": "right", "layout": {"right": {"offset": 3}}}}`,
			"336x162: 243,5 292,5",
		},
		{
			"centred under a grid", `"facet": {"column": {"field": "c"}}, "spec": {KEYED}, "config": {"legend": {"orient": "bottom", "layout": {"anchor": "middle"}}}`,
			"706x263: 239,228 339,228",
		},
		{
			"clear of series", `"mark": {"type": "line", "strokeWidth": 9}, "encoding": {"x": {"field": "b", "type": "quantitative"}, "y": {"field": "a"}, "color": {"field": "r"}}`,
			"422x110: 376,13",
		},
	})
}
