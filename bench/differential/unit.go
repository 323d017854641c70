package main

import "slices"

// form is a kind of chart: a mark and the channels that place it.
type form struct {
	mark       string
	encoding   object
	aggregated bool
}

func (g *generator) form(f fields) form {
	return pick(g.dice, g.bars, g.bars, g.bars, g.series, g.series, g.series, g.scatter, g.scatter, g.strip, g.histogram, g.heatmap,
		g.ranged, g.pie, g.summary, g.free, g.places)(f)
}

// stacking chooses how a quantity piles up.
func (g *generator) stacking(def object) object {
	g.maybe(0.25, def, "stack", pick[any](g.dice, "normalize", "center", "zero", nil, true))
	return def
}

// turned swaps x and y with that probability.
func (g *generator) turned(p float64, encoding object) object {
	if !g.chance(p) {
		return encoding
	}
	swaps, out := map[string]string{"x": "y", "y": "x", "x2": "y2", "y2": "x2", "xOffset": "yOffset"}, object{}
	for channel, def := range encoding {
		if other, ok := swaps[channel]; ok {
			channel = other
		}
		out[channel] = def
	}
	return out
}

func (g *generator) bars(f fields) form {
	aggregated := g.chance(0.7)
	e := object{"x": pick(g.dice, g.category, g.category, g.category, g.category, g.moment, g.quantity)(f), "y": g.stacking(g.amount(f, aggregated))}
	if family(e["x"].(object)) == "discrete" {
		g.maybe(0.2, e, "xOffset", g.group(f))
	}
	if g.chance(0.04) {
		e = object{"y": e["y"]}
	}
	return form{"bar", g.turned(0.35, e), aggregated}
}

func (g *generator) series(f fields) form {
	mark, aggregated := pick(g.dice, "line", "line", "line", "area", "area", "trail"), g.chance(0.55)
	y := g.amount(f, aggregated)
	if mark == "area" {
		g.stacking(y)
	}
	g.maybe(0.04, y, "impute", g.imputation())
	return form{mark, g.turned(0.1, object{"x": pick(g.dice, g.moment, g.moment, g.moment, g.quantity, g.category)(f), "y": y}), aggregated}
}

func (g *generator) scatter(f fields) form {
	e := object{"x": pick(g.dice, g.quantity, g.quantity, g.quantity, g.moment)(f), "y": g.quantity(f)}
	return form{pick(g.dice, "point", "point", "circle", "circle", "square", "text"), e, false}
}

func (g *generator) strip(f fields) form {
	aggregated := g.chance(0.4)
	e := object{"y": g.amount(f, aggregated)}
	if g.chance(0.8) {
		e["x"] = g.category(f)
		g.maybe(0.15, e, "xOffset", pick(g.dice, g.group, g.group, g.quantity)(f))
	}
	return form{pick(g.dice, "tick", "tick", "point", "circle", "text", "rule"), g.turned(0.5, e), aggregated}
}

func (g *generator) histogram(f fields) form {
	return form{pick(g.dice, "bar", "bar", "bar", "bar", "line", "area", "point"), g.turned(0.2, object{"x": g.binned(f), "y": g.stacking(g.measure(f))}), true}
}

func (g *generator) heatmap(f fields) form {
	mark := pick(g.dice, "rect", "rect", "rect", "circle", "text")
	e := object{"x": pick(g.dice, g.category, g.category, g.binned, g.moment)(f), "y": pick(g.dice, g.group, g.category, g.binned)(f), "color": g.measure(f)}
	return form{mark, e, true}
}

func (g *generator) ranged(f fields) form {
	mark, aggregated := pick(g.dice, "bar", "rule", "rect", "area"), g.chance(0.5)
	from, to := g.quantity(f), object{"field": pick(g.dice, f.numbers...)}
	if aggregated {
		from["aggregate"], to["aggregate"] = "min", "max"
	}
	e := object{"y": from, "y2": to}
	g.maybe(0.15, e, "y2", pick(g.dice, object{"datum": 10}, object{"value": 20}))
	g.maybe(0.9, e, "x", pick(g.dice, g.category, g.category, g.moment)(f))
	return form{mark, g.turned(0.4, e), aggregated}
}

func (g *generator) pie(f fields) form {
	aggregated := g.chance(0.7)
	e := object{"theta": g.amount(f, aggregated), "color": g.category(f)}
	g.maybe(0.2, e, "radius", g.amount(f, aggregated))
	return form{"arc", e, aggregated}
}

func (g *generator) summary(f fields) form {
	mark, e := pick(g.dice, "boxplot", "boxplot", "errorbar", "errorband"), object{"y": g.quantity(f)}
	if mark == "errorband" {
		g.maybe(0.85, e, "x", pick(g.dice, g.moment, g.category)(f))
	} else {
		g.maybe(0.85, e, "x", pick(g.dice, g.group, g.category)(f))
	}
	return form{mark, g.turned(0.35, e), true}
}

// free pairs any mark with any fields, as someone exploring does.
func (g *generator) free(f fields) form {
	e := object{}
	for _, channel := range [...]string{"x", "y"} {
		g.maybe(0.85, e, channel, pick(g.dice, g.quantity, g.measure, g.category, g.moment, g.binned)(f))
	}
	return form{pick(g.dice, "bar", "line", "area", "point", "tick", "rect", "rule", "text", "square"), e, g.chance(0.5)}
}

func (g *generator) places(f fields) form {
	if !slices.Contains(f.numbers, "price") || g.chance(0.6) {
		return g.scatter(f)
	}
	e := object{"longitude": object{"field": "price", "type": "quantitative"}, "latitude": object{"field": "units", "type": "quantitative"}}
	return form{pick(g.dice, "circle", "point", "line", "text"), e, false}
}

// unit returns a view of one mark.
func (g *generator) unit(shape form, f fields) object {
	g.channels(shape, f)
	g.dress(shape.encoding, f)
	unit := object{"mark": shape.mark, "encoding": shape.encoding}
	if g.chance(0.45) {
		sections := []string{"mark " + shape.mark, "mark " + shape.mark, "mark"}
		if composite(shape.mark) {
			sections = sections[:1]
		}
		mark := with(g.properties(3, sections...), object{"type": shape.mark})
		if !composite(shape.mark) && g.chance(0.06) {
			mark["opacity"] = object{"expr": g.variable(0.8) + " / 2"}
		}
		unit["mark"] = mark
	}
	if shape.encoding["longitude"] != nil {
		unit["projection"] = object{"type": g.choice("projection")}
	}
	if !composite(shape.mark) && g.chance(0.1) {
		g.condition(unit, f)
	}
	return unit
}

func composite(mark string) bool {
	return mark == "boxplot" || mark == "errorbar" || mark == "errorband"
}

// channels adds some of the channels that do not place a mark.
func (g *generator) channels(shape form, f fields) {
	e, amount := shape.encoding, func(f fields) object { return g.amount(f, shape.aggregated) }
	path := shape.mark == "line" || shape.mark == "area" || shape.mark == "trail"
	switch {
	case e["color"] != nil:
	case path || composite(shape.mark):
		g.maybe(0.5, e, "color", g.group(f))
	default:
		color := pick(g.dice, g.group, g.group, g.group, g.group, g.category, amount, amount, g.binned, g.moment)(f)
		g.maybe(0.55, e, pick(g.dice, "color", "color", "color", "color", "color", "fill", "stroke"), color)
	}
	if composite(shape.mark) {
		return
	}
	switch shape.mark {
	case "point":
		g.maybe(0.25, e, "shape", g.group(f))
		g.maybe(0.04, e, "angle", amount(f))
		fallthrough
	case "circle", "square", "trail":
		g.maybe(0.3, e, "size", pick(g.dice, amount, amount, amount, g.group, g.binned)(f))
	case "line", "rule":
		g.maybe(0.15, e, "strokeDash", g.group(f))
		g.maybe(0.05, e, pick(g.dice, "size", "strokeWidth"), g.group(f))
	case "text":
		text := pick(g.dice, amount, amount, g.category, g.moment)(f)
		if text["type"] == "quantitative" {
			g.maybe(0.5, text, "format", pick(g.dice, ".1f", "$,d", ".2s"))
		}
		e["text"] = text
		g.maybe(0.08, e, "size", amount(f))
	case "bar", "tick":
		g.maybe(0.05, e, "size", pick(g.dice, amount(f), object{"value": 8}))
	}
	if path {
		g.maybe(0.06, e, "opacity", g.group(f))
	} else {
		g.maybe(0.08, e, "opacity", pick(g.dice, amount(f), g.group(f), object{"value": 0.5}))
	}
	g.maybe(0.05, e, "detail", g.group(f))
	g.maybe(0.07, e, "order", with(pick(g.dice, amount, g.group)(f), object{"sort": pick(g.dice, "ascending", "descending")}))
	g.maybe(0.08, e, "tooltip", list{g.group(f), amount(f)})
}
