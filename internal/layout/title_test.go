package layout_test

import "testing"

func TestTitles(t *testing.T) {
	checkPlaces(t, []string{"title"}, []placement{
		{"over the rectangle", `BARS, "title": "Sales"`, "138x122: 93,5"},
		{"at the start of the bounds", `BARS, "title": {"text": "Sales", "anchor": "start"}`, "138x122: 6,5"},
		{"at the end of the rectangle", `BARS, "title": {"text": "Sales", "anchor": "end", "frame": "group"}`, "138x122: 133,5"},
		{
			"below, with a subtitle", `BARS, "title": {"text": ["Sales", "by kind"], "subtitle": "2026", "orient": "bottom", "subtitlePadding": 9}`,
			"138x157: 93,103.2",
		},
		{"left starts at the bottom", `BARS, "title": {"text": "Sales", "orient": "left", "anchor": "start"}`, "155x105: 6,99.2"},
		{"right", `BARS, "title": {"text": "Sales", "subtitle": "2026", "orient": "right", "offset": 12}`, "177x105: 172,35"},
		{"turned and cut", `BARS, "title": {"text": "Sales of every kind", "angle": 30, "limit": 50}`, "138x156: 93,17.3"},
		{"from the config", `BARS, "title": "Sales", "config": {"title": {"fontSize": 30, "anchor": "end", "offset": 20}}`, "138x155: 133,5"},
		{
			"a style replaces the usual one", `BARS, "title": {"text": "Sales", "style": "big"}, "config": {"style": {"big": {"fontSize": 40, "fill": "red"}}}`,
			"149x149: 93,5",
		},
		{"sized by the plot", `BARS, "title": {"text": "Sales", "fontSize": {"expr": "height / 2"}}`, "138x139: 93,5"},
		{"from a layer", `"layer": [{BARS}, {BARS, "title": "Sales"}]`, "138x122: 93,5"},
		{"a composition starts at the left", `"hconcat": [{BARS}, {BARS}], "title": "Sales"`, "288x123: 5.5,5.5"},
	})
}
