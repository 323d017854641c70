package guide

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

func drawSymbols(env Env, def *view.Legend) (body, error) {
	c := newChooser(env, &def.Ticks, env.Panel.Scale(def.Scale), 5, false)
	entries, cut, err := symbolEntries(c, def)
	if err != nil {
		return body{}, err
	}
	symbols := newSymbols(entries, def.Symbols)
	labels := newText(entries, "legend-label", &def.Labels.Lettering, scene.One(scene.Left), scene.One(scene.Middle))
	labels.Opacity, labels.Angle = each(entries, def.Labels.Fade, asNumber), scene.One(def.Labels.Angle)
	setLabels(labels, entries, def.Ticks.LabelExpr, def.Labels.Wrap)
	placeInEntries(def, symbols, labels, cut)
	if len(def.Selections) > 0 {
		names, _ := json.Marshal(def.Selections) // they are only strings
		labels.Sets = string(names)
	}

	clip := def.Symbols.ClipHeight
	cells := make([]cell, entries.len())
	for i := range cells {
		box := labels.ItemBounds(i, env.Fonts)
		if clip > 0 {
			box = box.Add(0, 0).Add(0, clip)
		} else {
			box = box.Union(symbols.ItemBounds(i, env.Fonts))
		}
		cells[i] = cell{entry: i, box: box}
	}
	columns := arrange(cells, def)

	b := body{group: scene.NewGroup("legend-entry"), bounds: scene.EmptyBox(), aria: legendAria(def, c)}
	widths := columnWidths(cells, columns)
	for k, cell := range cells {
		g := scene.NewGroup("scope")
		g.X, g.Y, g.Width, g.Height = cell.x, cell.y, widths[k%columns], cell.box.Y2
		symbol := pickSymbol(symbols, cell.entry)
		if clip > 0 {
			symbol.Clip = &scene.Box{X2: g.Width, Y2: g.Height}
		}
		label := pickLabel(labels, cell.entry)
		if rest := cut && cell.entry == entries.len()-1; !rest && !listsRanges(c) {
			label.Value = func(dst []byte, _ int) []byte { return entries.values[cell.entry].AppendJSON(dst) }
		}
		g.Add(symbol, label)
		b.group.Add(g)
		b.bounds = b.bounds.Union(cell.box.Translate(cell.x, cell.y))
	}
	b.bar = b.bounds
	return b, nil
}

// listsRanges reports whether each entry stands for a range of values, and not for one.
func listsRanges(c *chooser) bool { return c.scale.Bins() != nil || c.scale.Type().Discretizing() }

// symbolEntries chooses and labels the entries. Past the limit, one entry stands for the rest, and cut says so.
func symbolEntries(c *chooser, def *view.Legend) (r *rows, cut bool, err error) {
	values, top, err := c.forLegend()
	if err != nil {
		return nil, false, err
	}
	w, err := c.legendWriter(c.count)
	if err != nil {
		return nil, false, err
	}
	rest := 0
	if limit := def.Symbols.Limit; limit > 0 && len(values) > limit {
		rest, values = len(values)-limit+1, values[:limit]
	}
	// A first symbol of no size would show nothing.
	if size := def.Symbols.Size.Scale; size != nil && c.listed == nil && len(values) > 0 && c.env.Panel.Scale(size).Number(values[0]) == 0 {
		values = values[1:]
	}

	r = &rows{env: c.env, values: values}
	if listsRanges(c) {
		r.labels = w.labelRanges(values, c.scale.TickValue(top))
	} else {
		r.labels = w.labelAll(values)
	}
	if rest > 0 && len(values) > 0 {
		r.labels[len(values)-1] = table.String("…" + strconv.Itoa(rest) + " entries")
	}
	return r, rest > 0, nil
}

// newSymbols returns the symbols of all entries, unplaced.
func newSymbols(r *rows, s *view.LegendSymbols) *scene.Mark {
	m := scene.NewMark(scene.Symbol, "legend-symbol", r.len())
	m.Fill, m.Stroke = sample(r, s.Fill, asPaint), sample(r, s.Stroke, asPaint)
	m.Shape = sample(r, s.Shape, asString)
	m.Size = sample(r, s.Size, numberOr(m.Size.One))
	m.StrokeWidth = sample(r, s.StrokeWidth, numberOr(1))
	m.StrokeDash, m.StrokeDashOffset = sample(r, s.Dash, asNumbers), sample(r, s.DashOffset, asNumber)
	m.StrokeJoin, m.StrokeMiterLimit = scene.One(s.Join), scene.One(s.MiterLimit)
	m.Opacity = sample(r, s.Opacity, asOpacity)
	m.FillOpacity, m.StrokeOpacity = sample(r, s.FillOpacity, numberOr(1)), sample(r, s.StrokeOpacity, numberOr(1))
	return m
}

// numberOr reads numbers, and gives fallback for a value that a scale does not map.
func numberOr(fallback float64) func(table.Value) float64 {
	return func(v table.Value) float64 {
		if v.IsNull() {
			return fallback
		}
		return asNumber(v)
	}
}

// asOpacity reads an opacity. A scale with no values gives none, which leaves a symbol opaque.
func asOpacity(v table.Value) float64 {
	if v.IsNull() || v.IsNumber() && math.IsNaN(v.Float()) {
		return 1
	}
	return asNumber(v)
}

func sample[T any](r *rows, s view.Sample[T], read func(table.Value) T) scene.Attr[T] {
	if s.Scale == nil {
		return each(r, s.Varying, read)
	}
	scale := r.env.Panel.Scale(s.Scale)
	if s.Datum != nil {
		return scene.One(read(scale.Map(s.Datum(r.env.Panel))))
	}
	out := make([]T, r.len())
	for i, v := range r.values {
		out[i] = read(scale.Map(v))
	}
	return scene.Each(out)
}

// placeInEntries places each symbol and label within its own entry. A symbol is centred
// in a square that holds it and is as high as its label; in columns, all are as
// wide as the widest, not counting one that stands for those which were cut.
func placeInEntries(def *view.Legend, symbols, labels *scene.Mark, cut bool) {
	s, n := def.Symbols, symbols.Len
	sides := make([]float64, n)
	for i := range sides {
		sides[i] = max(math.Ceil(math.Sqrt(max(0, symbols.Size.At(i)))+symbols.StrokeWidth.At(i)), labels.FontSize.At(i))
	}
	widest := 0.0
	for i, side := range sides {
		if !cut || i < n-1 {
			widest = max(widest, side)
		}
	}
	centres, starts, middles := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, side := range sides {
		width, height := side, side
		if s.Columns > 0 {
			width = widest
		}
		if s.ClipHeight > 0 {
			height = s.ClipHeight
		}
		centres[i], starts[i], middles[i] = float64(width/2)+s.Offset, width+s.Offset+def.Labels.Offset, height/2
	}
	symbols.X, symbols.Y = scene.Each(centres), scene.Each(middles)
	labels.X, labels.Y = scene.Each(starts), scene.Each(middles)
}

func pick[T any](a *scene.Attr[T], i int) { *a = scene.One(a.At(i)) }

// pickSymbol returns a mark of just one of the symbols.
func pickSymbol(all *scene.Mark, i int) *scene.Mark {
	m := all.Clone()
	m.Len = 1
	for _, a := range [...]*scene.Attr[float64]{&m.X, &m.Y, &m.Size, &m.StrokeWidth, &m.StrokeDashOffset, &m.Opacity, &m.FillOpacity, &m.StrokeOpacity} {
		pick(a, i)
	}
	pick(&m.Fill, i)
	pick(&m.Stroke, i)
	pick(&m.Shape, i)
	pick(&m.StrokeDash, i)
	return m
}

// pickLabel returns a mark of just one of the labels.
func pickLabel(all *scene.Mark, i int) *scene.Mark {
	m := all.Clone()
	m.Len = 1
	for _, a := range [...]*scene.Attr[float64]{&m.X, &m.Y, &m.FontSize, &m.Opacity, &m.FillOpacity} {
		pick(a, i)
	}
	for _, a := range [...]*scene.Attr[string]{&m.Text, &m.Font, &m.FontWeight, &m.FontStyle} {
		pick(a, i)
	}
	pick(&m.Fill, i)
	pick(&m.Lines, i)
	pick(&m.Align, i)
	pick(&m.Baseline, i)
	return m
}
