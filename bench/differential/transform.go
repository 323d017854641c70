package main

import (
	"fmt"
	"slices"
)

// transforms returns one or two transforms, and the fields that they leave.
func (g *generator) transforms(f fields) (list, fields) {
	var out list
	for range pick(g.dice, 1, 1, 2) {
		step := pick(g.dice, g.filter, g.filter, g.calculate, g.calculate, g.window, g.window, g.aggregate, g.joinAggregate,
			g.derivedKey, g.fold, g.pivot, g.flatten, g.lookup, g.impute, g.stack, g.curve, g.curve)
		out = append(out, step(&f)...)
	}
	return out, f
}

// fresh returns a name that no other field or parameter has.
func (g *generator) fresh(stem string) string {
	g.names++
	return fmt.Sprint(stem, g.names)
}

// number adds a number field, which views then favour.
func (g *generator) number(f *fields, stem string) string {
	name := g.fresh(stem)
	f.numbers = append(slices.Clip(f.numbers), name, name, name)
	return name
}

func (g *generator) predicate(f fields) any {
	number, category := pick(g.dice, f.numbers...), pick(g.dice, f.categories...)
	tests := list{
		fmt.Sprintf("datum.%s > %d", number, g.IntN(5)),
		fmt.Sprintf("isValid(datum.%s) && datum.%s != 'west'", number, category),
		object{"field": number, pick(g.dice, "lt", "lte"): 60}, object{"field": number, pick(g.dice, "gt", "gte"): 2},
		object{"field": number, "range": list{0, 70}}, object{"field": category, "valid": true},
		object{"not": object{"field": category, "oneOf": list{"A", "figs", "north", "Legal"}}},
		object{"or": list{object{"field": category, "equal": "south"}, object{"field": number, "gt": 1}}},
	}
	if len(f.times) > 0 {
		tests = append(tests, object{"field": f.times[0], "timeUnit": "month", "range": list{2, 10}}, object{"field": f.times[0], "gte": object{"year": 2021, "month": "apr"}})
	}
	if g.chance(0.15) {
		return fmt.Sprintf("datum.%s >= %s", number, g.variable(pick(g.dice, 0, 3, 20)))
	}
	return pick(g.dice, tests...)
}

func (g *generator) filter(f *fields) list { return list{object{"filter": g.predicate(*f)}} }

func (g *generator) calculate(f *fields) list {
	a, b := "datum."+pick(g.dice, f.numbers...), "datum."+pick(g.dice, f.numbers...)
	if g.chance(0.3) {
		name := g.fresh("label")
		text := pick(g.dice, a+" > 20 ? 'high' : 'low'", "upper('' + datum."+f.groups[0]+")", "'#' + ("+a+" > "+b+")")
		f.groups, f.categories = append(slices.Clip(f.groups), name, name), append(slices.Clip(f.categories), name)
		return list{object{"calculate": text, "as": name}}
	}
	text := pick(g.dice, a+" * "+b, a+" - "+b, "-"+a, "abs("+a+") + 1", "round("+a+" / 10)", "sqrt("+a+")", a+" / ("+b+" + 1)", "clamp("+a+", 2, 50)", "max("+a+", "+b+")")
	return list{object{"calculate": text, "as": g.number(f, "calc")}}
}

func (g *generator) groupBy(f *fields, t object) object {
	g.maybe(0.5, t, "groupby", list{pick(g.dice, f.groups...)})
	return t
}

func (g *generator) window(f *fields) list {
	op := object{"field": pick(g.dice, f.numbers...)}
	t := g.groupBy(f, object{"window": list{op}})
	g.maybe(0.7, t, "sort", list{object{"field": pick(g.dice, slices.Concat(f.numbers, f.times)...), "order": pick(g.dice, "ascending", "descending")}})
	g.maybe(0.4, t, "frame", pick(g.dice, list{-2, 0}, list{-1, 1}, list{nil, nil}, list{0, nil}))
	g.maybe(0.1, t, "ignorePeers", true)
	op["op"] = pick(g.dice, "sum", "sum", "mean", "mean", "count", "min", "median", "rank", "dense_rank", "row_number", "percent_rank", "cume_dist", "ntile", "lag", "lead", "first_value", "last_value")
	if op["op"] == "ntile" {
		op["param"] = 3
	}
	op["as"] = g.number(f, "running")
	return list{t}
}

func (g *generator) joinAggregate(f *fields) list {
	op := object{"op": g.choice("aggregate"), "field": pick(g.dice, f.numbers...)}
	op["as"] = g.number(f, "overall")
	return list{g.groupBy(f, object{"joinaggregate": list{op}})}
}

func (g *generator) aggregate(f *fields) list {
	category, group, total, count := pick(g.dice, f.categories...), pick(g.dice, f.groups...), g.fresh("total"), g.fresh("rows")
	ops := list{object{"op": g.choice("aggregate"), "field": pick(g.dice, f.numbers...), "as": total}, object{"op": "count", "as": count}}
	*f = fields{numbers: []string{total, total, count}, categories: []string{category}, groups: []string{group}}
	return list{object{"aggregate": ops, "groupby": slices.Compact([]string{category, group})}}
}

func (g *generator) derivedKey(f *fields) list {
	name := g.fresh("key")
	if len(f.times) > 0 && g.chance(0.5) {
		t := object{"timeUnit": g.choice("timeUnit"), "field": f.times[0], "as": name}
		f.times = []string{name}
		return list{t}
	}
	f.categories = append(slices.Clip(f.categories), name, name)
	return list{object{"bin": g.choice("bin"), "field": pick(g.dice, f.numbers...), "as": name}}
}

func (g *generator) fold(f *fields) list {
	key, folded := g.fresh("key"), slices.Compact(slices.Sorted(slices.Values(f.numbers)))
	f.groups = []string{key, key, f.groups[0]}
	return list{object{"fold": folded, "as": list{key, g.number(f, "value")}}}
}

func (g *generator) pivot(f *fields) list {
	if !slices.Contains(f.groups, "kind") || !slices.Contains(f.groups, "active") {
		return g.fold(f)
	}
	category := pick(g.dice, f.categories...)
	t := object{"pivot": "kind", "value": pick(g.dice, f.numbers...), "groupby": list{category, "active"}}
	g.maybe(0.4, t, "op", pick(g.dice, "mean", "max", "count"))
	*f = fields{numbers: []string{"used"}, categories: []string{category}, groups: []string{"active"}}
	return list{t}
}

func (g *generator) flatten(f *fields) list {
	pair, text := g.fresh("pair"), fmt.Sprintf("[datum.%s, 10]", pick(g.dice, f.numbers...))
	return list{object{"calculate": text, "as": pair}, object{"flatten": list{pair}, "as": list{g.number(f, "each")}}}
}

func (g *generator) lookup(f *fields) list {
	key, name := pick(g.dice, f.groups...), g.number(f, "target")
	targets := list{object{"id": "north", name: 40}, object{"id": "south", name: 15}, object{"id": "new", name: 25}, object{"id": true, name: 5}}
	t := object{"lookup": key, "from": object{"data": object{"values": targets}, "key": "id", "fields": list{name}}}
	g.maybe(0.4, t, "default", 1)
	return list{t}
}

func (g *generator) impute(f *fields) list {
	number, key, group := pick(g.dice, f.numbers...), pick(g.dice, f.categories...), pick(g.dice, f.groups...)
	*f = fields{numbers: []string{number}, categories: []string{key}, groups: []string{group}}
	return list{with(object{"impute": number, "key": key, "groupby": list{group}}, g.imputation())}
}

func (g *generator) imputation() object {
	return pick(g.dice, object{"value": 0}, object{"value": nil}, object{"method": "mean"}, object{"method": "max", "frame": list{-1, 1}})
}

func (g *generator) stack(f *fields) list {
	t := object{"stack": pick(g.dice, f.numbers...), "groupby": list{pick(g.dice, f.categories...)}, "offset": pick(g.dice, "zero", "center", "normalize")}
	g.maybe(0.5, t, "sort", list{object{"field": pick(g.dice, f.groups...), "order": "descending"}})
	t["as"] = list{g.number(f, "from"), g.number(f, "to")}
	return list{t}
}

// curve returns a transform that replaces each group with points.
func (g *generator) curve(f *fields) list {
	group, x, y := pick(g.dice, f.groups...), g.fresh("u"), g.fresh("v")
	t := object{"groupby": list{group}, "as": list{x, y}}
	switch number, on := pick(g.dice, f.numbers...), pick(g.dice, f.numbers...); g.IntN(4) {
	case 0:
		with(t, object{"density": number, "steps": 20})
		with(t, pick(g.dice, object{}, object{"counts": true}, object{"cumulative": true}, object{"bandwidth": 5}, object{"extent": list{0, 100}}, object{"resolve": "independent"}))
	case 1:
		with(t, object{"regression": number, "on": on, "method": pick(g.dice, "linear", "linear", "log", "exp", "pow", "quad")})
	case 2:
		with(t, object{"loess": number, "on": on, "bandwidth": pick(g.dice, 0.3, 0.8)})
	default:
		with(t, object{"quantile": number, "step": 0.2})
	}
	*f = fields{numbers: []string{x, y}, categories: []string{group}, groups: []string{group}}
	return list{t}
}
