package main

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// generator makes one spec.
type generator struct {
	dice
	names  int  // how many have been given out
	params list // the variables, which are declared at the top
}

// generate returns the spec of that number. It depends on nothing else but the seed.
func generate(seed uint64, number int) object {
	g := &generator{dice: dice{rand.New(rand.NewPCG(seed, uint64(number)))}}
	rows := g.rows()
	spec := g.view(sourceFields(), 0)
	spec["data"] = object{"values": rows}
	if g.chance(0.2) {
		spec["data"], spec["datasets"] = object{"name": "rows"}, object{"rows": rows}
	}
	g.maybe(0.25, spec, "config", g.config())
	if g.chance(0.1) {
		with(spec, g.properties(2, "page"))
	}
	if spec["mark"] != nil || spec["layer"] != nil {
		g.maybe(0.08, spec, "autosize", g.choice("autosize"))
	}
	if own, _ := spec["params"].(list); len(g.params) > 0 {
		spec["params"] = append(g.params, own...)
	}
	return spec
}

// view returns a unit or a composition, which is the less likely the deeper it is.
func (g *generator) view(f fields, depth int) object {
	var transforms list
	if g.chance(0.3 / float64(1+depth)) {
		transforms, f = g.transforms(f)
	}
	var v object
	switch {
	case depth < 3 && g.chance(0.24/float64(1+depth)):
		v = pick(g.dice, g.facet, g.facet, g.concat, g.concat, g.concat, g.repeat)(f, depth)
		g.maybe(0.3, v, "resolve", g.resolve())
	case g.chance(0.22):
		v = g.sized(g.layer(f), depth)
	default:
		v = g.sized(g.unit(g.form(f), f), depth)
		if depth == 0 && g.chance(0.16) {
			g.facetChannels(v, f)
		}
	}
	if transforms != nil {
		v["transform"] = transforms
	}
	g.maybe(0.15, v, "title", pick(g.dice, g.choice("title text"), any(with(g.properties(3, "title"), object{"text": g.choice("title text")}))))
	return v
}

// sized gives a unit or a layer a size and a background.
func (g *generator) sized(v object, depth int) object {
	encoding, _ := v["encoding"].(object)
	for _, side := range [...][2]string{{"width", "x"}, {"height", "y"}} {
		g.maybe(0.3+0.3*float64(min(depth, 1)), v, side[0], pick(g.dice, 60, 100, 150, 240, 400))
		if def, ok := encoding[side[1]].(object); ok && def["type"] != nil && family(def) == "discrete" {
			g.maybe(0.15, v, side[0], object{"step": pick(g.dice, 10, 17, 40)})
		}
	}
	g.maybe(0.05, v, "view", g.properties(2, "view"))
	return v
}

func (g *generator) facetChannels(unit object, f fields) {
	e := unit["encoding"].(object)
	for _, channel := range pick(g.dice, []string{"row"}, []string{"column"}, []string{"column"}, []string{"row", "column"}, []string{"facet"}) {
		def := g.facetField(f)
		if channel == "facet" {
			g.maybe(0.8, def, "columns", 2)
		}
		g.maybe(0.1, def, "spacing", pick(g.dice, 2, 35))
		e[channel] = def
	}
	g.maybe(0.25, unit, "resolve", g.resolve())
}

// layer returns a chart with labels, a rule, a trend, a second mark or a second axis over it.
func (g *generator) layer(f fields) object {
	base := pick(g.dice, g.bars, g.bars, g.series, g.series, g.scatter, g.strip, g.heatmap, g.histogram, g.summary, g.pie)(f)
	placed := clone(base.encoding).(object)
	layers := list{g.unit(base, f)}
	v := object{}
	for range pick(g.dice, 1, 1, 1, 2) {
		over := form{pick(g.dice, "text", "text", "point", "line", "tick"), clone(placed).(object), base.aggregated}
		var transforms list
		switch channel := pick(g.dice, "x", "y", "y"); {
		case base.mark == "arc":
			over.mark = "text"
			over.encoding["theta"].(object)["stack"] = true
		case placed[channel] == nil || family(placed[channel].(object)) != "quantitative":
		case g.chance(0.4):
			over = form{"rule", object{channel: pick(g.dice, with(g.quantity(f), object{"aggregate": "mean"}), object{"datum": 20}, object{"value": 30})}, true}
		case g.chance(0.5):
			over.encoding[channel] = g.amount(f, base.aggregated)
			g.maybe(0.6, v, "resolve", object{"scale": object{channel: "independent"}})
		case !base.aggregated && placed["x"] != nil && placed["y"] != nil && family(placed["x"].(object)) != "discrete" && family(placed["y"].(object)) == "quantitative":
			trend := object{pick(g.dice, "regression", "loess"): placed["y"].(object)["field"], "on": placed["x"].(object)["field"]}
			layers = append(layers, object{"mark": "line", "transform": list{trend}, "encoding": object{"x": over.encoding["x"], "y": over.encoding["y"]}})
			continue
		default:
			transforms = g.filter(&f)
		}
		unit := g.unit(over, f)
		if transforms != nil {
			unit["transform"] = transforms
		}
		layers = append(layers, unit)
	}
	if x, ok := base.encoding["x"]; ok && g.chance(0.3) {
		v["encoding"] = object{"x": x}
		for _, unit := range layers {
			delete(unit.(object)["encoding"].(object), "x")
		}
	}
	if v["resolve"] == nil {
		g.maybe(0.1, v, "resolve", g.resolve())
	}
	return with(v, object{"layer": layers})
}

func (g *generator) facet(f fields, depth int) object {
	v := object{"spec": g.view(f, depth+1)}
	if g.chance(0.35) {
		v["facet"] = g.facetField(f)
		g.maybe(0.7, v, "columns", 2)
	} else {
		sides := object{}
		for _, side := range pick(g.dice, []string{"row"}, []string{"column"}, []string{"row", "column"}) {
			sides[side] = g.facetField(f)
		}
		v["facet"] = sides
	}
	return g.arranged(v, "grid", "grid aligned")
}

func (g *generator) concat(f fields, depth int) object {
	views := make(list, pick(g.dice, 2, 2, 3))
	for i := range views {
		views[i] = g.view(f, depth+1)
	}
	if g.chance(0.25) {
		return g.arranged(object{"concat": views, "columns": 2}, "grid", "grid aligned")
	}
	return g.arranged(object{pick(g.dice, "hconcat", "vconcat"): views}, "grid")
}

func (g *generator) repeat(f fields, depth int) object {
	numbers := slices.Compact(slices.Sorted(slices.Values(f.numbers)))
	numbers = numbers[:min(len(numbers), 2+g.IntN(2))]
	repeated := func(side string) object { return object{"field": object{"repeat": side}, "type": "quantitative"} }
	var shape form
	v := object{}
	switch g.IntN(3) {
	case 0:
		v["repeat"], v["columns"] = numbers, 2
		shape = form{"bar", object{"x": with(repeated("repeat"), object{"bin": true}), "y": g.measure(f)}, true}
	case 1:
		v["repeat"] = object{"row": numbers, "column": numbers[:min(2, len(numbers))]}
		shape = form{"point", object{"x": repeated("column"), "y": repeated("row")}, false}
	default:
		v["repeat"] = object{"layer": numbers}
		shape = form{"line", object{"x": g.moment(f), "y": with(repeated("layer"), object{"aggregate": "mean"}), "color": object{"datum": object{"repeat": "layer"}}}, true}
		return with(v, object{"spec": g.sized(g.unit(shape, f), depth)})
	}
	return g.arranged(with(v, object{"spec": g.sized(g.unit(shape, f), depth+1)}), "grid", "grid aligned")
}

func (g *generator) arranged(v object, sections ...string) object {
	if g.chance(0.3) {
		with(v, g.properties(2, sections...))
	}
	return v
}

func (g *generator) resolve() object {
	if g.chance(0.2) {
		return pick(g.dice, object{"axis": object{pick(g.dice, "x", "y"): "independent"}}, object{"legend": object{"color": "independent"}})
	}
	return object{"scale": object{pick(g.dice, "x", "y", "y", "color", "size"): pick(g.dice, "independent", "independent", "independent", "shared")}}
}

func (g *generator) config() object {
	config := object{}
	for range 1 + g.IntN(2) {
		switch g.IntN(8) {
		case 0, 1:
			config[pick(g.dice, "axis", "axis", "axisX", "axisY", "axisBand", "axisQuantitative", "axisLeft", "axisBottom", "axisTemporal", "axisDiscrete")] = g.properties(3, "axis")
		case 2:
			name := pick(g.dice, "legend", "legend", "header", "title")
			config[name] = g.properties(3, name)
			delete(config[name].(object), "subtitle")
		case 3:
			mark := pick(g.dice, "bar", "line", "area", "point", "text", "tick", "rect", "arc")
			config[mark] = g.markConfig("mark "+mark, "mark")
		case 4:
			config["mark"] = g.markConfig("mark")
		default:
			with(config, g.properties(2, "config"))
		}
	}
	return config
}

// markConfig returns properties of a mark, without those that the schema allows only on the mark itself.
func (g *generator) markConfig(sections ...string) object {
	config := g.properties(2, sections...)
	maps.DeleteFunc(config, func(key string, value any) bool {
		_, relative := value.(object)
		return key == "clip" || key == "xOffset" || key == "yOffset" || key == "thetaOffset" || relative && (key == "width" || key == "height")
	})
	return config
}
