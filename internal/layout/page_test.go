package layout_test

import "testing"

func TestPages(t *testing.T) {
	checkPlaces(t, []string{"frame"}, []placement{
		{"padded", `KEYED`, "304x162: 40,5 200x120"},
		{"uneven padding", `KEYED, "padding": {"left": 30, "top": 2}`, "324x154: 65,2 200x120"},
		{"fit", `KEYED, "autosize": "fit"`, "210x130: 40,5 106x88"},
		{"fit with the padding", `KEYED, "autosize": {"type": "fit", "contains": "padding"}`, "200x120: 40,5 96x78"},
		{"fit-x", `KEYED, "autosize": "fit-x"`, "210x162: 40,5 106x120"},
		{"fit-y from the config", `KEYED, "config": {"autosize": "fit-y"}`, "304x130: 40,5 200x88"},
		{"none", `KEYED, "autosize": "none"`, "210x130: 5,5 200x120"},
		{"steps are not fitted", `STEPS, "autosize": "fit"`, "118x160: 53,5 60x115"},
		{"container", `STEPS, "width": "container"`, "300x195: 53,5 242x150"},
		{"a column fits its shared width", `"vconcat": [{KEYED}, {KEYED}], "autosize": "fit-x"`, "210x338: 40,6 98x0"},
		{"clipped", `KEYED, "view": {"clip": true}`, "210x130: 5,5 200x120"},
	})
}
