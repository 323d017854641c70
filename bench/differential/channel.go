package main

// Field definitions, before they are given a scale or a guide.

func (g *generator) quantity(f fields) object {
	return object{"field": pick(g.dice, f.numbers...), "type": "quantitative"}
}

func (g *generator) measure(f fields) object {
	if g.chance(0.2) {
		return object{"aggregate": "count", "type": "quantitative"}
	}
	return with(g.quantity(f), object{"aggregate": g.choice("aggregate")})
}

// amount returns a quantity, which is aggregated or not.
func (g *generator) amount(f fields, aggregated bool) object {
	if aggregated {
		return g.measure(f)
	}
	return g.quantity(f)
}

func (g *generator) binned(f fields) object {
	def := with(g.quantity(f), object{"bin": g.choice("bin")})
	g.maybe(0.1, def, "type", "ordinal")
	return def
}

func (g *generator) category(f fields) object {
	if len(f.times) > 0 && g.chance(0.12) {
		return object{"field": f.times[0], "timeUnit": g.choice("timeUnit"), "type": "ordinal"}
	}
	return object{"field": pick(g.dice, f.categories...), "type": pick(g.dice, "nominal", "nominal", "ordinal")}
}

func (g *generator) group(f fields) object {
	return object{"field": pick(g.dice, f.groups...), "type": pick(g.dice, "nominal", "nominal", "nominal", "ordinal")}
}

// moment returns a time, or a quantity if there is none.
func (g *generator) moment(f fields) object {
	if len(f.times) == 0 {
		return g.quantity(f)
	}
	def := object{"field": f.times[0], "type": "temporal"}
	g.maybe(0.5, def, "timeUnit", g.choice("timeUnit"))
	return def
}

// family returns "quantitative", "temporal" or "discrete".
func family(def object) string {
	if def["type"] == "quantitative" || def["type"] == "temporal" {
		return def["type"].(string)
	}
	return "discrete"
}

// dress gives some of the fields of an encoding a scale, a guide, a title or a sort.
func (g *generator) dress(encoding object, f fields) {
	for _, channel := range [...]string{"x", "y", "xOffset", "yOffset", "theta", "radius", "color", "fill", "stroke", "size", "opacity", "shape", "strokeDash", "strokeWidth"} {
		def, ok := encoding[channel].(object)
		if !ok || def["type"] == nil {
			continue
		}
		role, kind := channel, family(def)
		switch channel {
		case "x", "y":
			role = "position"
			g.maybe(0.3, def, "axis", g.properties(3, "axis", "axis", "axis", "axis "+channel, "axis "+kind))
			g.maybe(0.03, def, "axis", nil)
		case "xOffset", "yOffset":
			role = "offset"
		case "theta", "radius":
		case "fill", "stroke":
			role = "color"
			fallthrough
		default:
			g.maybe(0.3, def, "legend", g.properties(3, "legend", "legend", "legend", "legend own", "legend "+kind))
			g.maybe(0.06, def, "legend", nil)
		}
		if def["bin"] == nil || role == "color" && g.chance(0.3) {
			g.maybe(0.25, def, "scale", g.properties(2, "scale "+role+" "+kind))
		}
		g.maybe(0.08, def, "title", pick(g.dice, g.choice("title text"), nil))
		if kind == "discrete" {
			g.maybe(0.3, def, "sort", g.sort(encoding, channel, f))
		} else {
			g.maybe(0.03, def, "sort", "descending")
		}
	}
}

func (g *generator) sort(encoding object, channel string, f fields) any {
	other := "y"
	if channel == "y" {
		other = "x"
	}
	if def, ok := encoding[other].(object); ok && def["type"] == "quantitative" && g.chance(0.4) {
		return pick[any](g.dice, other, "-"+other, "-"+other, object{"encoding": other, "order": "descending"})
	}
	return g.sortByField(f)
}

func (g *generator) sortByField(f fields) any {
	by := object{"field": pick(g.dice, f.numbers...), "op": pick(g.dice, "sum", "mean", "max", "count", "median")}
	g.maybe(0.5, by, "order", "descending")
	return pick[any](g.dice, "descending", nil, by, by, list{"west", "C", "figs", "Sales", "north", "used", "A"})
}

// facetField returns the definition of a row, a column or a wrapped facet.
func (g *generator) facetField(f fields) object {
	def := g.group(f)
	switch {
	case g.chance(0.06):
		def = with(g.quantity(f), object{"bin": object{"maxbins": 3}})
	case len(f.times) > 0 && g.chance(0.08):
		def = object{"field": f.times[0], "timeUnit": pick(g.dice, "year", "quarter"), "type": "ordinal"}
	default:
		g.maybe(0.2, def, "sort", g.sortByField(f))
	}
	g.maybe(0.3, def, "header", g.properties(3, "header"))
	g.maybe(0.1, def, "title", pick[any](g.dice, "Panels", nil))
	return def
}

// variable declares a parameter, and returns its name.
func (g *generator) variable(value any) string {
	name := g.fresh("p")
	g.params = append(g.params, object{"name": name, "value": value})
	return name
}

// condition makes a channel of a unit depend on a test, a variable or a selection.
func (g *generator) condition(unit object, f fields) {
	encoding, when := unit["encoding"].(object), object{}
	switch name := g.fresh("pick"); g.IntN(5) {
	case 0, 1:
		when["test"] = g.predicate(f)
	case 2:
		when["param"] = g.variable(g.chance(0.5))
	case 3:
		key := pick(g.dice, f.groups...)
		param := object{"name": name, "select": object{"type": "point", "fields": list{key}}}
		g.maybe(0.7, param, "value", list{object{key: pick[any](g.dice, "north", "new", true)}})
		unit["params"], when["param"] = list{param}, name
		g.maybe(0.3, when, "empty", false)
	default:
		param := object{"name": name, "select": object{"type": "interval", "encodings": list{"x"}}}
		if x, ok := encoding["x"].(object); ok && x["type"] == "quantitative" && x["aggregate"] == nil {
			g.maybe(0.7, param, "value", object{"x": list{2, 40}})
		}
		unit["params"], when["param"] = list{param}, name
	}
	switch color, ok := encoding["color"].(object); {
	case g.chance(0.4):
		encoding["opacity"] = object{"condition": with(when, object{"value": 1}), "value": 0.25}
	case ok:
		encoding["color"] = object{"condition": with(when, color), "value": "lightgray"}
	default:
		encoding["color"] = object{"condition": with(when, object{"value": g.choice("color")}), "value": "steelblue"}
	}
}
