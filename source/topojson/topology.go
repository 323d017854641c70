package topojson

import (
	"context"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// topology turns references to arcs into positions. It keeps its first error,
// after which its results mean nothing.
type topology struct {
	ctx    context.Context
	limits limits.Limits
	err    error

	encoded          []table.Value
	arcs             [][]table.Value // decoded on first use, and shared by the shapes on both sides
	quantized        bool
	scale, translate [2]float64
	positions        float64 // how many have been handed out
}

func newTopology(ctx context.Context, doc table.Value, l limits.Limits) *topology {
	t := &topology{ctx: ctx, limits: l, encoded: doc.Get("arcs").Items()}
	t.arcs = make([][]table.Value, len(t.encoded))
	if transform := doc.Get("transform"); !transform.IsNull() {
		t.quantized, t.scale, t.translate = true, pair(transform.Get("scale")), pair(transform.Get("translate"))
	}
	return t
}

func pair(v table.Value) [2]float64 { return [2]float64{v.Index(0).Float(), v.Index(1).Float()} }

// position replaces the first two numbers of a stored position by the place of grid cell xy.
func (t *topology) position(stored table.Value, xy [2]float64) table.Value {
	if !t.quantized || stored.Len() < 2 {
		return stored
	}
	items := slices.Clone(stored.Items())
	for i := range xy {
		items[i] = table.Float(float64(xy[i]*t.scale[i]) + t.translate[i])
	}
	return table.List(items...)
}

// resolve returns the arc that a reference names, and whether it is reversed.
// The index is -1 if there is no such arc.
func (t *topology) resolve(reference table.Value) (index int, reversed bool) {
	i := reference.Int()
	if reversed = i < 0; reversed {
		i = ^i
	}
	if t.err == nil && (!reference.IsNumber() || i >= int64(len(t.arcs)) || t.encoded[i].Len() == 0) {
		t.err = diag.Errorf(diag.SourceMalformed, "", "a shape refers to the arc %.40s, which is missing or empty", reference).
			WithHint("the file is damaged; export it again")
	}
	if t.err != nil {
		return -1, false
	}
	return int(i), reversed
}

func (t *topology) arc(index int) []table.Value {
	if t.arcs[index] == nil {
		arc := make([]table.Value, t.encoded[index].Len())
		var cell [2]float64
		for i, stored := range t.encoded[index].Items() {
			// A quantized arc stores each step from the position before.
			step := pair(stored)
			cell = [2]float64{cell[0] + step[0], cell[1] + step[1]}
			arc[i] = t.position(stored, cell)
		}
		t.arcs[index] = arc
	}
	return t.arcs[index]
}

// line joins arcs end to end, and repeats the first position until there are at least the given number.
func (t *topology) line(references []table.Value, least int) table.Value {
	var line []table.Value
	for _, reference := range references {
		index, reversed := t.resolve(reference)
		if index < 0 {
			return table.List()
		}
		arc := t.arc(index)
		// A small file can name one long arc very many times.
		const valueBytes = 32
		t.positions += float64(len(arc))
		if t.err = t.limits.Check(limits.Memory, t.positions*valueBytes, "", "the positions of the shapes"); t.err != nil {
			return table.List()
		}
		start := max(0, len(line)-1)
		if line = append(line[:start], arc...); reversed {
			slices.Reverse(line[start:])
		}
	}
	for len(line) > 0 && len(line) < least {
		line = append(line, line[0])
	}
	return table.List(line...)
}

func (t *topology) feature(object table.Value) table.Value {
	if t.err == nil {
		t.err = t.ctx.Err()
	}
	keys, values := []string{"type"}, []table.Value{table.String("Feature")}
	for _, key := range []string{"id", "bbox"} {
		if v := object.Get(key); !v.IsNull() {
			keys, values = append(keys, key), append(values, v)
		}
	}
	properties := object.Get("properties")
	if properties.IsNull() {
		properties = table.Object(nil, nil)
	}
	return table.Object(append(keys, "properties", "geometry"), append(values, properties, t.geometry(object)))
}

func (t *topology) geometry(object table.Value) table.Value {
	point := func(stored table.Value) table.Value { return t.position(stored, pair(stored)) }
	line := func(arcs table.Value) table.Value { return t.line(arcs.Items(), 2) }
	ring := func(arcs table.Value) table.Value { return t.line(arcs.Items(), 4) }
	polygon := func(rings table.Value) table.Value { return each(rings, ring) }

	kind, arcs := object.Get("type"), object.Get("arcs")
	key, content := "coordinates", table.Null()
	switch kind.Str() {
	case "GeometryCollection":
		key, content = "geometries", each(object.Get("geometries"), t.geometry)
	case "Point":
		content = point(object.Get("coordinates"))
	case "MultiPoint":
		content = each(object.Get("coordinates"), point)
	case "LineString":
		content = line(arcs)
	case "MultiLineString":
		content = each(arcs, line)
	case "Polygon":
		content = polygon(arcs)
	case "MultiPolygon":
		content = each(arcs, polygon)
	default:
		return content
	}
	return table.Object([]string{"type", key}, []table.Value{kind, content})
}

func each(list table.Value, f func(table.Value) table.Value) table.Value {
	items := make([]table.Value, list.Len())
	for i, item := range list.Items() {
		items[i] = f(item)
	}
	return table.List(items...)
}
