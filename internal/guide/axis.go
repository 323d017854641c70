package guide

import (
	"math"
	"slices"

	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/ticks"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// Axis is a drawn axis.
type Axis struct {
	// Group is in its place against a plot whose top left corner is the origin.
	Group  *scene.Group
	Orient view.Orient
	// Bounds is the room that layout leaves for the axis, in the plot's coordinates.
	// It is not the group's own: it leaves out the grid, and takes in the least extent.
	Bounds scene.Box
	// Pitch is the distance between ticks at which wrapped labels keep clear of each other. It is 0 if labels do not wrap.
	Pitch float64
}

// axis is an axis being drawn. Within its group, "along" is the coordinate that
// follows the scale and "across" is the other, which is 0 on the domain line.
type axis struct {
	*view.Axis
	env   Env
	scale mapping.Scale
	rows  *rows
	// starts holds each tick's place on the scale: the start of its band, if it has one.
	starts []float64
	// outward is the sign of the across coordinate away from the plot.
	outward float64
	pitch   float64
}

// DrawAxis draws an axis against a plot of the given size.
func DrawAxis(env Env, def *view.Axis, width, height float64) (Axis, error) {
	if def.Resettle != nil {
		def = def.Resettle(env.Panel)
	}
	a := axis{Axis: def, env: env, scale: env.Panel.Scale(def.Scale), outward: 1}
	if def.Orient == view.Top || def.Orient == view.Left {
		a.outward = -1
	}
	choice := newChooser(env, &def.Ticks, a.scale, 10, true)
	if err := a.chooseTicks(choice); err != nil {
		return Axis{}, err
	}

	g := scene.NewGroup("axis")
	g.ZIndex, g.Children = def.ZIndex, make([]scene.Node, 0, 4)
	g.Aria = axisAria(def, choice)
	depth := width // of the plot, across the axis
	if def.Orient.Horizontal() {
		depth = height
	}
	bounds := a.draw(g, depth)

	across := float64(a.outward * def.Offset)
	if a.outward > 0 {
		across += depth
	}
	x, y := a.point(def.Position, across)
	g.X, g.Y = x+def.Translate, y+def.Translate
	return Axis{Group: g, Orient: def.Orient, Bounds: bounds.Translate(x, y), Pitch: a.pitch}, nil
}

func (a *axis) chooseTicks(c *chooser) error {
	values, err := c.forAxis()
	if err != nil {
		return err
	}
	a.rows = &rows{env: a.env, values: values, spread: len(values)}
	// A plain grid needs no labels, and writing them is much of the cost of an axis.
	if a.Labels != nil || a.Grid != nil && varies(&a.Grid.Pen) || a.TickMarks != nil {
		w, err := c.writer(c.count)
		if err != nil {
			return err
		}
		a.rows.labels = w.labelAll(values)
		c.blankMinor(values, a.rows.labels)
	}
	a.starts = make([]float64, len(values), len(values)+1)
	for i, v := range values {
		a.starts[i] = a.scale.Number(v)
	}
	if a.TickExtra && len(values) > 0 {
		// With no offset into the band, Vega gives the extra tick no position at all.
		extra := 0.0
		if a.BandPosition != 0 {
			extra = a.starts[0]
		}
		a.starts = append(a.starts, extra)
		a.rows.values = append(slices.Clip(values), table.Undefined())
		a.rows.labels = append(a.rows.labels, table.String(""))
	}
	return nil
}

// draw adds the parts to g, and returns the bounds that layout uses.
func (a *axis) draw(g *scene.Group, depth float64) scene.Box {
	bounds := scene.EmptyBox()
	from, to := rangeEnds(a.scale)
	var places scene.Attr[float64]
	if a.Grid != nil || a.TickMarks != nil {
		places = a.tickPlaces()
	}
	if a.Grid != nil {
		g.Add(a.grid(places, depth))
	}
	var size scene.Attr[float64]
	if a.TickMarks != nil {
		size = each(a.rows, a.TickMarks.Size, asNumber)
		m := newRules(a.rows, "axis-tick", &a.TickMarks.Pen)
		a.place(m, places, places, scene.One(0.0), scene.Map(size, func(s float64) float64 { return a.outward * s }))
		bounds = m.Bounds(a.env.Fonts)
		g.Add(m)
	}
	if a.Labels != nil {
		m := a.labels(size)
		bounds = bounds.Union(removeOverlap(m, a.rows.spread, a.env.Fonts, a.Labels.Overlap, a.Labels.Separation, a.labelBound()))
		g.Add(m)
	}
	if a.Domain != nil {
		m := newRules(single(a.env), "axis-domain", a.Domain)
		a.place(m, scene.One(from), scene.One(to), scene.One(0.0), scene.One(0.0))
		g.Add(m)
	}

	extent := max(a.MinExtent, min(a.MaxExtent, a.reach(bounds)))
	bounds = bounds.Add(a.point(0, a.outward*extent)).Add(a.point(math.Abs(to-from), 0))
	if a.Title != nil {
		m := a.title(extent)
		bounds = bounds.Union(m.Bounds(a.env.Fonts))
		g.Add(m)
	}
	return bounds
}

// point turns coordinates along and across the axis into x and y.
func (a *axis) point(along, across float64) (x, y float64) {
	if a.Orient.Horizontal() {
		return along, across
	}
	return across, along
}

// place sets both ends of a mark's items.
func (a *axis) place(m *scene.Mark, along, along2, across, across2 scene.Attr[float64]) {
	if a.Orient.Horizontal() {
		m.X, m.X2, m.Y, m.Y2 = along, along2, across, across2
	} else {
		m.Y, m.Y2, m.X, m.X2 = along, along2, across, across2
	}
}

// reach returns how far a box extends away from the plot.
func (a *axis) reach(b scene.Box) float64 {
	switch a.Orient {
	case view.Top:
		return -b.Y1
	case view.Bottom:
		return b.Y2
	case view.Left:
		return -b.X1
	default:
		return b.X2
	}
}

func (a *axis) tickPlaces() scene.Attr[float64] {
	places := make([]float64, len(a.starts))
	for i, at := range a.starts {
		if i < a.rows.spread {
			at += float64(a.BandPosition * a.scale.Bandwidth())
		}
		if at += a.TickOffset; a.TickRound {
			at = ticks.Round(at)
		}
		places[i] = at
	}
	return scene.Each(places)
}

func (a *axis) grid(places scene.Attr[float64], depth float64) *scene.Mark {
	from, to := 0.0, depth
	if a.Grid.Across != nil {
		from, to = rangeEnds(a.env.Panel.Scale(a.Grid.Across))
	}
	m := newRules(a.rows, "axis-grid", &a.Grid.Pen)
	a.place(m, places, places, scene.One(-a.outward*(from+a.Grid.Back)), scene.One(-a.outward*(to+a.Grid.Back)))
	return m
}

func newRules(r *rows, role string, p *view.Pen) *scene.Mark {
	m := scene.NewMark(scene.Rule, role, r.len())
	m.Stroke = scene.Map(each(r, p.Color, asString), scene.Color)
	m.StrokeWidth = each(r, p.Width, asNumber)
	m.StrokeOpacity = each(r, p.Opacity, asNumber)
	m.StrokeDash = each(r, p.Dash, asNumbers)
	m.StrokeDashOffset = each(r, p.DashOffset, asNumber)
	m.StrokeCap = scene.One(p.Cap)
	return m
}

func varies(p *view.Pen) bool {
	return len(p.Color.Cases)+len(p.Width.Cases)+len(p.Opacity.Cases)+len(p.Dash.Cases)+len(p.DashOffset.Cases) > 0
}

// title places the title beyond the ticks and labels, which reach as far as extent.
func (a *axis) title(extent float64) *scene.Mark {
	t := a.Title
	baseline, angle := scene.Bottom, 0.0
	if a.Orient == view.Bottom {
		baseline = scene.Top
	} else if !a.Orient.Horizontal() {
		angle = 90 * a.outward
	}
	m := newTitle(a.env, "axis-title", &t.Lettering, t.Lines, alignAt(t.Anchor), baseline)

	along, to := rangeEnds(a.scale)
	switch t.Anchor {
	case view.Start:
	case view.End:
		along = to
	default:
		along += float64((to - along) / 2)
	}
	across := extent + t.Padding
	if a.Orient != view.Bottom {
		across += laterLines(m, 0) // which run towards the plot
	}
	x, y := a.point(along, a.outward*across)
	m.X, m.Y, m.Angle = scene.One(valueOr(t.X, x)), scene.One(valueOr(t.Y, y)), scene.One(valueOr(t.Angle, angle))
	return m
}

func valueOr(p *float64, fallback float64) float64 {
	if p == nil {
		return fallback
	}
	return *p
}
