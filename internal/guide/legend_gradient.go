package guide

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// gradientStops is about how many colours a ramp is sampled at.
const gradientStops = 15

// gradient is a gradient legend being drawn. An upright one runs from the bottom up.
type gradient struct {
	*view.Legend
	colors mapping.Scale
	length float64
	rows   *rows
	// places holds how far along the bar each row is, from 0 to 1.
	places []float64
}

func drawGradient(env Env, def *view.Legend) (body, error) {
	g := gradient{Legend: def, colors: env.Panel.Scale(def.Gradient.Colors), length: def.Gradient.Length(env.Panel)}
	count, draw := max(2, 2*math.Floor(g.length/100)), g.ramp
	if g.colors.Type().Discretizing() {
		count, draw = 5, g.bands
	}
	c := newChooser(env, &def.Ticks, env.Panel.Scale(def.Scale), count, false)
	values, _, err := c.forLegend()
	if err != nil {
		return body{}, err
	}
	w, err := c.legendWriter(c.count)
	if err != nil {
		return body{}, err
	}
	bar, err := draw(c, w, values)
	if err != nil {
		return body{}, err
	}
	bar.Stroke = scene.One(scene.Color(def.Gradient.Stroke))
	bar.StrokeWidth = scene.One(def.Gradient.StrokeWidth)
	bar.Opacity = scene.One(def.Gradient.Opacity)

	labels := g.labels()
	b := body{group: scene.NewGroup("legend-entry"), bar: bar.Bounds(env.Fonts), aria: legendAria(def, c)}
	b.bounds = b.bar.Union(removeOverlap(labels, 0, env.Fonts, def.Labels.Overlap, def.Labels.Separation, nil))
	b.group.Add(bar, labels)
	return b, nil
}

// ramp draws a continuous scale. With too few ticks to read it by, its ends are labelled instead.
func (g *gradient) ramp(c *chooser, w writer, values []table.Value) (*scene.Mark, error) {
	domain := c.scale.Domain()
	if n := len(domain); len(values) < 3 && c.listed == nil && n > 0 && !domain[0].Equal(domain[n-1]) {
		values = []table.Value{domain[0], domain[n-1]}
	}
	if first, last := c.scale.Extent(); len(values) == 0 && c.listed == nil && !c.scale.Type().Discrete() && math.IsNaN(first+last) {
		values = []table.Value{table.Float(math.NaN())} // as Vega labels a domain with no values
	}
	g.rows = &rows{env: c.env, values: values, labels: w.labelAll(values)}
	c.blankMinor(values, g.rows.labels)
	g.places = make([]float64, len(values))
	for i, v := range values {
		switch first, last := c.scale.Extent(); {
		case c.scale.Type().Discrete():
			g.places[i] = float64(i) / float64(max(1, len(values)-1))
		case first == last, math.IsNaN(first + last):
			g.places[i] = 0.5
		default:
			g.places[i] = c.scale.Fraction(expr.ToNumber(v, c.scale.Zone()))
		}
	}

	paint := &scene.Gradient{Y1: 1}
	m := scene.NewMark(scene.Rect, "legend-gradient", 1)
	m.Width, m.Height = scene.One(g.Gradient.Thickness), scene.One(g.length)
	if g.Horizontal {
		paint = &scene.Gradient{X2: 1}
		m.Width, m.Height = m.Height, m.Width
	}
	m.Fill = scene.One(scene.Paint{Gradient: paint})
	var err error
	paint.Stops, err = g.stops()
	return m, err
}

func (g *gradient) stops() ([]scene.Stop, error) {
	if g.colors.Type().Discrete() {
		stops := make([]scene.Stop, len(g.places))
		for i, v := range g.rows.values {
			stops[i] = scene.Stop{Offset: g.places[i], Color: asString(g.colors.Map(v))}
		}
		return stops, nil
	}
	samples, err := g.colors.Gradient(gradientStops)
	stops := make([]scene.Stop, len(samples))
	for i, s := range samples {
		stops[i] = scene.Stop{Offset: s.Offset, Color: s.Color}
	}
	return stops, err
}

// bands draws the classes of a discretizing scale, and labels the boundaries between them.
func (g *gradient) bands(c *chooser, w writer, values []table.Value) (*scene.Mark, error) {
	values = slices.CompactFunc(slices.Clone(values), table.Value.Equal) // ties leave classes with nothing in them
	n := len(values)
	g.rows = &rows{env: c.env, values: values, labels: w.labelAll(values)}
	g.places = make([]float64, n)
	lo, hi := c.scale.Extent()
	if c.scale.Type() == mapping.Threshold {
		// The outer classes have no end, so they get the mean width of the others.
		margin := 0.1
		if inner := len(c.cuts()) - 1; inner > 0 {
			margin = (hi - lo) / float64(inner)
		}
		lo, hi = lo-margin, hi+margin
	}
	for i, v := range values {
		switch {
		case i == 0:
			g.rows.labels[0] = table.Null()
		case lo == hi:
			g.places[i] = math.NaN()
		default:
			g.places[i] = (expr.ToNumber(v, c.env.Zone) - lo) / (hi - lo)
		}
	}

	edges := slices.Concat(g.places, []float64{1})
	fills, starts, lengths := make([]scene.Paint, n), make([]float64, n), make([]float64, n)
	for i, v := range values {
		from, to := g.along(edges[i]), g.along(edges[i+1])
		if math.IsNaN(to) { // the domain is one value
			to = from
		}
		fills[i], starts[i], lengths[i] = asPaint(g.colors.Map(v)), min(from, to), math.Abs(to-from)
	}
	m := scene.NewMark(scene.Rect, "legend-band", n)
	m.Fill = scene.Each(fills)
	if g.Horizontal {
		m.X, m.Width, m.Height = scene.Each(starts), scene.Each(lengths), scene.One(g.Gradient.Thickness)
	} else {
		m.Y, m.Height, m.Width = scene.Each(starts), scene.Each(lengths), scene.One(g.Gradient.Thickness)
	}
	return m, nil
}

// along returns the pixel of a place on the bar.
func (g *gradient) along(place float64) float64 {
	if !g.Horizontal {
		place = 1 - place
	}
	return float64(place * g.length)
}

// labels puts each label beside its place. Those at the ends do not pass them.
func (g *gradient) labels() *scene.Mark {
	n := g.rows.len()
	along, aligns, baselines := make([]float64, n), make([]scene.Align, n), make([]scene.Baseline, n)
	for i, place := range g.places {
		along[i], aligns[i], baselines[i] = g.along(place), scene.Center, scene.Middle
		if place <= 0 {
			aligns[i], baselines[i] = scene.Left, scene.Bottom
		} else if place >= 1 {
			aligns[i], baselines[i] = scene.Right, scene.Top
		}
	}
	m := newText(g.rows, "legend-label", &g.Labels.Lettering, scene.One(scene.Left), scene.One(scene.Top))
	across := scene.One(g.Gradient.Thickness + g.Labels.Offset)
	if g.Horizontal {
		m.X, m.Y, m.Align = scene.Each(along), across, scene.Each(aligns)
	} else {
		m.X, m.Y, m.Baseline = across, scene.Each(along), scene.Each(baselines)
	}
	m.Opacity, m.Angle = each(g.rows, g.Labels.Fade, asNumber), scene.One(g.Labels.Angle)
	setLabels(m, g.rows, g.Ticks.LabelExpr, g.Labels.Wrap)
	return m
}
