package compile

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/geo"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// projection is the projection of some maps, on its way up the tree to the widest view that shares it.
type projection struct {
	props *lang.Projection // as written, over the config's
	owner *model
	units []*unit
	// sizes holds the width and height of the first unit. The map is fitted to them unless it is placed by hand.
	sizes  [2]*view.Size
	placed bool
}

// projections gives each map its projection, and merges those that views can share.
func (c *compiler) projections(root *model) { c.declareProjection(c.shareProjection(root)) }

// shareProjection returns the projection that spans the view, if all of its maps agree on one.
func (c *compiler) shareProjection(m *model) *projection {
	if u := m.unit; u != nil {
		if !isMap(u) {
			return nil
		}
		written := lang.First(m.spec.Projection, &lang.Projection{At: m.spec.At})
		return &projection{
			props: lang.Merge(c.config.Projection, written), owner: m, units: []*unit{u},
			sizes:  [2]*view.Size{m.sizes[0].out(), m.sizes[1].out()},
			placed: isGiven(written.Scale) || isGiven(written.Translate),
		}
	}
	var parts []*projection
	for _, child := range m.children {
		if p := c.shareProjection(child); p != nil {
			parts = append(parts, p)
		}
	}
	if len(parts) == 0 {
		return nil
	}
	shared := &projection{props: parts[0].props, owner: m, sizes: parts[0].sizes, placed: parts[0].placed}
	for _, p := range parts {
		if !shared.absorb(p) {
			for _, part := range parts {
				c.declareProjection(part)
			}
			return nil
		}
	}
	return shared
}

func isGiven[T any](p *lang.Prop[T]) bool { return p != nil && !p.Null }

// absorb adds the maps of q to p, unless they need a different projection. One with no properties takes the other's.
func (p *projection) absorb(q *projection) bool {
	var none lang.Projection
	switch {
	case p.placed != q.placed, !p.placed && p.sizes != q.sizes:
		return false
	case alike(p.props, &none):
		p.props = q.props
	case !alike(q.props, &none) && !alike(p.props, q.props):
		return false
	}
	p.units = append(p.units, q.units...)
	return true
}

// declareProjection settles a projection that goes no further up the tree. It may be nil.
func (c *compiler) declareProjection(p *projection) {
	if p == nil {
		return
	}
	props, width, height := p.props, p.sizes[0], p.sizes[1]
	out := &view.Projection{Name: p.owner.named("projection"), At: props.At, Depth: max(width.Depth, height.Depth), Def: c.projectionDef(p)}
	if isGiven(props.Fit) {
		out.Subject = lateProp(c, props.Fit, plain)
	}
	if !p.placed || out.Subject != nil && (isGiven(props.Extent) || isGiven(props.Size)) {
		extent, size := lateProp(c, props.Extent, numberRows), lateProp(c, props.Size, numberList)
		out.Frame = func(env view.Env) geo.Rect {
			if r := rectOf(extent(env)); r != nil {
				return *r
			}
			if corner := pointOf(size(env)); corner != nil {
				return geo.Rect{X1: corner.X, Y1: corner.Y}
			}
			return geo.Rect{X1: env.Size(width), Y1: env.Size(height)}
		}
	}
	radius := lateProp(c, props.PointRadius, table.Float)
	pointRadius := func(env view.Env) float64 { return *lang.First(numberOf(radius(env)), new(geo.DefaultPointRadius)) }
	for _, u := range p.units {
		u.geo = &view.Geo{Projection: out, PointRadius: pointRadius}
		// A map that is placed by hand may spill out of its view.
		u.clipped = u.clipped || p.placed
	}
	if c.chart.Names.Projections == nil {
		c.chart.Names.Projections = map[string]*view.Projection{}
	}
	c.chart.Names.Projections[out.Name] = out
}

func (c *compiler) projectionDef(p *projection) view.Late[geo.Def] {
	props := p.props
	// Vega-Lite's own default is lost when views merge their projections, which leaves Vega's.
	fallback := "mercator"
	if p.owner.kind == unitKind {
		fallback = "equalEarth"
	}
	base := geo.Def{Type: props.Type.Or(fallback), Limits: c.limits, At: props.At}
	if props.Type.Has() {
		base.At = props.Type.At.Parent()
		_, err := geo.New(base)
		c.fail(err, diag.ScaleBadProjection, base.At)
	}
	var (
		kind                 = lateProp(c, props.Type, table.String)
		scale, translate     = lateProp(c, props.Scale, table.Float), lateProp(c, props.Translate, numberList)
		center, rotate       = lateProp(c, props.Center, numberList), lateProp(c, props.Rotate, numberList)
		parallels, precision = lateProp(c, props.Parallels, numberList), lateProp(c, props.Precision, table.Float)
		angle, extent        = lateProp(c, props.ClipAngle, table.Float), lateProp(c, props.ClipExtent, numberRows)
		reflectX, reflectY   = lateProp(c, props.ReflectX, table.Bool), lateProp(c, props.ReflectY, table.Bool)
	)
	root := p.owner
	for root.parent != nil {
		root = root.parent
	}
	return func(env view.Env) geo.Def {
		def := base
		if name := kind(env); !name.IsNull() {
			def.Type = name.String()
		}
		def.Scale, def.Translate, def.Center = numberOf(scale(env)), pointOf(translate(env)), pointOf(center(env))
		def.Precision, def.ClipAngle, def.ClipExtent = numberOf(precision(env)), numberOf(angle(env)), rectOf(extent(env))
		def.ReflectX, def.ReflectY = reflectX(env).Bool(), reflectY(env).Bool()
		if props.ClipAngle.IsNull() {
			def.ClipAngle = new(0.0)
		}
		if p.placed && def.Translate == nil {
			// Vega-Lite centres the map by the size of the whole chart, which for a facet is zero.
			def.Translate = &geo.Point{X: env.Size(root.sizes[0].out()) / 2, Y: env.Size(root.sizes[1].out()) / 2}
		}
		if angles := rotate(env); angles.Len() > 0 {
			def.Rotate = &[3]float64{}
			for i := range min(3, angles.Len()) {
				def.Rotate[i] = angles.Index(i).Float()
			}
		}
		if list := parallels(env); list.Len() > 0 {
			def.Parallels = &[2]float64{list.Index(0).Float(), list.Index(min(1, list.Len()-1)).Float()}
		}
		return def
	}
}

// lateProp returns a property as a value, whether it is written as one or as an expression. An absent one is null.
func lateProp[T any](c *compiler, p *lang.Prop[T], convert func(T) table.Value) view.Late[table.Value] {
	switch {
	case p.IsExpr():
		program := c.program(p.Expr, p.At)
		return func(env view.Env) table.Value { return env.Eval(program) }
	case p.Has():
		return view.Now(convert(p.V))
	}
	return view.Now(table.Null())
}

func numberRows(rows [][]float64) table.Value {
	lists := make([]table.Value, len(rows))
	for i, row := range rows {
		lists[i] = numberList(row)
	}
	return table.List(lists...)
}

// numberOf, pointOf and rectOf return nil for a value of another shape.

func numberOf(v table.Value) *float64 {
	if !v.IsNumber() {
		return nil
	}
	return new(v.Float())
}

func pointOf(v table.Value) *geo.Point {
	if v.Len() < 2 {
		return nil
	}
	return &geo.Point{X: v.Index(0).Float(), Y: v.Index(1).Float()}
}

func rectOf(v table.Value) *geo.Rect {
	from, to := pointOf(v.Index(0)), pointOf(v.Index(1))
	if from == nil || to == nil {
		return nil
	}
	return &geo.Rect{X0: from.X, Y0: from.Y, X1: to.X, Y1: to.Y}
}
