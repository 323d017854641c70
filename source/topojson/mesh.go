package topojson

import "github.com/prism/prism/table"

// use records which shapes have an arc in their outline.
type use struct {
	reference table.Value // as the first of them gives it
	shape     int         // that shape, counting from 1
	shared    bool
}

// mesh returns the arcs of an object as a MultiLineString. The "interior" is the
// arcs between two shapes, and the "exterior" is the rest.
func (t *topology) mesh(object table.Value, part string) table.Value {
	uses, shapes := make([]use, len(t.arcs)), 0
	var visitArcs, visitShape func(table.Value)
	visitArcs = func(v table.Value) {
		if v.Kind() == table.KindList {
			for _, item := range v.Items() {
				visitArcs(item)
			}
		} else if index, _ := t.resolve(v); index >= 0 {
			if uses[index].shape == 0 {
				uses[index] = use{reference: v, shape: shapes}
			}
			uses[index].shared = uses[index].shape != shapes
		}
	}
	visitShape = func(object table.Value) {
		for _, member := range object.Get("geometries").Items() {
			visitShape(member)
		}
		if arcs := object.Get("arcs"); !arcs.IsNull() {
			shapes++
			visitArcs(arcs)
		}
	}
	visitShape(object)

	var references []table.Value
	for _, u := range uses {
		if u.shape != 0 && (part == "" || u.shared == (part == "interior")) {
			references = append(references, u.reference)
		}
	}
	var lines []table.Value
	for _, chain := range t.chains(references) {
		lines = append(lines, t.line(chain, 2))
	}
	return table.Object([]string{"type", "coordinates"}, []table.Value{table.String("MultiLineString"), table.List(lines...)})
}

// chains puts arcs that meet end to start in sequence, so that strokes join there.
func (t *topology) chains(references []table.Value) [][]table.Value {
	if t.err != nil {
		return nil
	}
	ends := make([][2]float64, len(references))
	leaving := map[[2]float64][]int{}
	for i, reference := range references {
		index, reversed := t.resolve(reference)
		arc := t.arc(index)
		start, end := pair(arc[0]), pair(arc[len(arc)-1])
		if reversed {
			start, end = end, start
		}
		ends[i], leaving[start] = end, append(leaving[start], i)
	}
	next, follows := make([]int, len(references)), make([]bool, len(references))
	for i, end := range ends {
		next[i] = -1
		if waiting := leaving[end]; len(waiting) > 0 {
			next[i], follows[waiting[0]], leaving[end] = waiting[0], true, waiting[1:]
		}
	}
	var chains [][]table.Value
	taken := make([]bool, len(references))
	// Open chains start at an arc that follows none. What is left after them is loops.
	for _, loops := range []bool{false, true} {
		for first := range references {
			if taken[first] || follows[first] != loops {
				continue
			}
			var chain []table.Value
			for i := first; i >= 0 && !taken[i]; i = next[i] {
				chain, taken[i] = append(chain, references[i]), true
			}
			chains = append(chains, chain)
		}
	}
	return chains
}
