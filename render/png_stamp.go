package render

import (
	"image"
	"math"

	"github.com/prism/prism/internal/raster"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
)

const (
	// maxStampRadius is the size, in the bitmap's pixels, up to which a mask is worth keeping.
	maxStampRadius = 48
	// minStamped is the number of symbols from which a mark reuses masks.
	minStamped = 32
	// phases is how many positions within a pixel, each way, have a mask of their own.
	phases = 8
	// maxStencilBytes bounds the masks kept; past it they are forgotten.
	maxStencilBytes = 16 << 20
)

// stencil is a symbol or a glyph that is painted many times.
type stencil struct {
	shapes *shapes
	merged bool // the stroke only thickens the fill
	stamps [phases * phases]*stamp
}

// stamp is a stencil's fill and stroke at one position within a pixel.
type stamp struct {
	masks  [2]*raster.Mask
	bounds image.Rectangle
}

type stencils struct {
	symbols map[symbolKey]*stencil
	glyphs  map[glyphKey]*stencil
	bytes   int

	lastKey    symbolKey
	lastSymbol *stencil
}

type symbolKey struct {
	shape                            string
	radius, angle, width, miterLimit float64 // the width is 0 with no stroke
	cap                              scene.Cap
	join                             scene.Join
	filled                           bool
}

type glyphKey struct {
	glyphID
	matrix   scene.Matrix
	embolden bool
}

func (p *pngPage) symbol(mark *scene.Mark, i int, m scene.Matrix, b *brush) bool {
	scale := p.scale.A
	key := symbolKey{shape: mark.Shape.At(i), radius: mark.SymbolRadius(i), filled: b.fill.alpha > 0}
	if b.stroke.alpha > 0 {
		key.width, key.miterLimit, key.cap, key.join = b.pen.Width, b.pen.MiterLimit, b.pen.Cap, b.pen.Join
	}
	if !mark.IsCircle(i) {
		key.angle = bounded(mark.Angle.At(i))
	}
	if mark.Len < minStamped || (key.radius+key.width)*scale > maxStampRadius || b.fill.gradient != nil || b.stroke.gradient != nil ||
		len(b.pen.Dash) > 0 || mark.StrokeWidth.Varies() || key.angle != 0 && mark.Angle.Varies() {
		return false
	}
	steps := phases
	if mark.Size.Varies() {
		const sizesPerPixel = 16
		key.radius, steps = math.Round(key.radius*scale*sizesPerPixel)/(scale*sizesPerPixel), phases/2
	}
	c := &p.stencils
	if c.lastSymbol == nil || key != c.lastKey {
		c.lastKey, c.lastSymbol = key, c.symbols[key]
	}
	if c.lastSymbol == nil {
		p.path.Reset()
		p.path.Symbol(key.shape, key.radius)
		shapes := p.trace(&p.path, scene.Rotation(key.angle*math.Pi/180).Then(p.scale), b, false)
		if size := shapes.bounds().Size(); max(size.X, size.Y) > 8*maxStampRadius { // a custom path need not span -1 to 1
			return false
		}
		if c.symbols == nil {
			c.symbols = map[symbolKey]*stencil{}
		}
		c.lastSymbol = &stencil{shapes: shapes}
		c.symbols[key] = c.lastSymbol
	}
	x, y := m.Apply(mark.Position(i))
	p.stamp(c.lastSymbol, x*scale, y*scale, steps, b)
	return true
}

// stampGlyph paints a glyph with a plain fill. The matrix maps its line to the bitmap.
func (p *pngPage) stampGlyph(g text.Glyph, size float64, m scene.Matrix, b *brush) {
	m = glyphMatrix(g, size).Then(m)
	key := glyphKey{glyphID{g.Face, g.ID}, scene.Matrix{A: m.A, B: m.B, C: m.C, D: m.D}, g.Embolden}
	s := p.stencils.glyphs[key]
	if s == nil {
		p.path.Reset()
		g.Face.Outline(g.ID, &p.path)
		s = &stencil{shapes: &shapes{p.tracer.Fill(&p.path, key.matrix)}, merged: g.Embolden}
		if g.Embolden {
			s.shapes[1] = p.tracer.Stroke(&p.path, key.matrix, boldPen(size*p.scale.A))
		}
		if p.stencils.glyphs == nil {
			p.stencils.glyphs = map[glyphKey]*stencil{}
		}
		p.stencils.glyphs[key] = s
	}
	p.stamp(s, m.E, m.F, phases/2, b)
}

// stamp paints a stencil with its origin at the nearest of steps positions a pixel.
func (p *pngPage) stamp(s *stencil, x, y float64, steps int, b *brush) {
	const offPage = 4 * maxSide
	if !(math.Abs(x) < offPage && math.Abs(y) < offPage) {
		return
	}
	place := func(v float64) (whole, phase int) {
		n := int(math.Floor(float64(v*float64(steps))+0.5)) * (phases / steps)
		phase = n & (phases - 1)
		return (n - phase) / phases, phase
	}
	ix, px := place(x)
	iy, py := place(y)
	slot := &s.stamps[py*phases+px]
	if *slot == nil {
		*slot = p.newStamp(s, float64(px)/phases, float64(py)/phases)
	}
	p.add(op{stamp: *slot, x: int32(ix), y: int32(iy)}, (*slot).bounds.Add(image.Pt(ix, iy)), b)
}

func (p *pngPage) newStamp(s *stencil, dx, dy float64) *stamp {
	st := new(stamp)
	const reach = 16 * maxStampRadius
	for i, shape := range s.shapes {
		if shape == nil {
			continue
		}
		mask := new(raster.Mask)
		p.painters[0].rasterizer.Cover(mask, shape, dx, dy, image.Rect(-reach, -reach, reach, reach))
		st.masks[i], st.bounds = mask, st.bounds.Union(mask.Rect)
		p.stencils.bytes += mask.Size() + shape.Size()
		p.pending += mask.Size()
	}
	if s.merged {
		st.masks[1].Add(st.masks[0])
		st.masks = [2]*raster.Mask{st.masks[1]}
	}
	if p.stencils.bytes > maxStencilBytes {
		p.stencils = stencils{}
	}
	return st
}
