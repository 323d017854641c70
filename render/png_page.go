package render

import (
	"image"
	"math"

	"github.com/prism/prism/internal/raster"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
)

// pngPage is the surface of a PNG. It turns what it is told into a list of
// operations, and whenever the list is long enough it paints them in bands of
// rows, on every worker. Bands have a fixed height and never affect each other.
type pngPage struct {
	job        *job
	bitmap     *bitmap
	background pixel // painted with the first list
	scale      scene.Matrix
	clips      []*region // the innermost is last

	ops     []op
	pending int // roughly the bytes that ops hold

	tracer   raster.Tracer
	painters []*painter // one a worker; the first also makes masks between lists
	stencils stencils
	path     scene.Path
}

// region is where painting is allowed.
type region struct {
	rect image.Rectangle
	mask *raster.Mask // nil if all of rect
}

// op paints one fill, one stroke, or both together.
type op struct {
	top, bottom int32 // rows
	x, y        int32 // where a stamp's origin lies
	clip        *region
	stamp       *stamp // either this
	shapes      *shapes
	fill        pixel // the solid paints
	stroke      pixel
	opacity     uint8
	blend       blendMode
	shaders     *[2]shader // of the fill and the stroke, where they are not solid
}

// shapes is the fill and the stroke of an outline; either may be nil.
type shapes [2]*raster.Shape

const (
	maxPending = 2 << 20
	opSize     = 56
)

func newPNGPage(j *job, b *bitmap, scale float64) *pngPage {
	p := &pngPage{job: j, bitmap: b, scale: scene.Scaling(scale, scale)}
	p.clips = []*region{{rect: image.Rect(0, 0, b.width, b.height)}}
	// Each worker has space for a band, so a very wide image gets fewer.
	const scratchBudget = 64 << 20
	for range max(1, min(j.Workers, (b.height+raster.StripHeight-1)/raster.StripHeight, scratchBudget/(b.width*raster.BytesPerColumn))) {
		p.painters = append(p.painters, &painter{bitmap: b, rasterizer: raster.Rasterizer{Done: j.ctx.Done()}})
	}
	return p
}

func (p *pngPage) region() *region { return p.clips[len(p.clips)-1] }

func (p *pngPage) clip(outline *scene.Path, m scene.Matrix) {
	m = m.Then(p.scale)
	outer, shape := p.region(), p.tracer.Fill(outline, m)
	inner := &region{rect: shape.Bounds().Intersect(outer.rect), mask: outer.mask}
	if box := outline.Bounds().Transform(m); len(outline.Points) > 4 || box != box.Round() {
		inner.mask = new(raster.Mask)
		p.painters[0].rasterizer.Cover(inner.mask, shape, 0, 0, inner.rect)
		if outer.mask != nil {
			inner.mask.Multiply(outer.mask)
		}
		p.pending += inner.mask.Size()
	}
	p.clips = append(p.clips, inner)
}

func (p *pngPage) unclip() {
	p.clips = p.clips[:len(p.clips)-1]
	if p.pending >= maxPending {
		p.flush()
	}
}

func (p *pngPage) link(func() scene.Box, string) {}

func (p *pngPage) shape(outline *scene.Path, m scene.Matrix, b *brush, overlaps bool) {
	var bounds scene.Box
	if b.fill.gradient != nil || b.stroke.gradient != nil {
		bounds = outline.Bounds()
	}
	m = m.Then(p.scale)
	p.addShapes(p.trace(outline, m, b, overlaps), b, gradientShaders(b, bounds, m))
}

// trace flattens the parts of an outline that a brush paints. The matrix maps to the bitmap.
func (p *pngPage) trace(outline *scene.Path, m scene.Matrix, b *brush, overlaps bool) *shapes {
	s := new(shapes)
	if b.fill.alpha > 0 && overlaps {
		s[0] = p.tracer.Union(outline, m)
	} else if b.fill.alpha > 0 {
		s[0] = p.tracer.Fill(outline, m)
	}
	if b.stroke.alpha > 0 {
		pen, scale := b.pen, p.scale.A
		pen.Width, pen.DashOffset, pen.Dash = pen.Width*scale, pen.DashOffset*scale, nil
		for _, length := range b.pen.Dash {
			pen.Dash = append(pen.Dash, length*scale)
		}
		s[1] = p.tracer.Stroke(outline, m, pen)
	}
	return s
}

func (s *shapes) bounds() (r image.Rectangle) {
	for _, shape := range s {
		if shape != nil {
			r = r.Union(shape.Bounds())
		}
	}
	return r
}

func (p *pngPage) addShapes(s *shapes, b *brush, shaders *[2]shader) {
	for _, shape := range s {
		if shape != nil {
			p.pending += shape.Size()
		}
	}
	p.add(op{shapes: s, shaders: shaders}, s.bounds(), b)
}

// add completes an operation that touches some pixels, and lists it.
func (p *pngPage) add(o op, touches image.Rectangle, b *brush) {
	o.clip = p.region()
	if touches = touches.Intersect(o.clip.rect); touches.Empty() {
		return
	}
	o.top, o.bottom = int32(touches.Min.Y), int32(touches.Max.Y)
	o.fill, o.stroke, o.opacity, o.blend = b.fill.pixel(), b.stroke.pixel(), toByte(b.opacity), b.blend
	p.ops = append(p.ops, o)
	if p.pending += opSize; p.pending >= maxPending {
		p.flush()
	}
}

func (p *pngPage) picture(pic *picture, m scene.Matrix, b *brush, pixelated bool) {
	m = m.Then(p.scale)
	shade, ok := pictureShader(pic, m, pixelated)
	if !ok {
		return
	}
	p.path.Reset()
	p.path.Rect(0, 0, 1, 1, scene.Corners{})
	p.addShapes(&shapes{p.tracer.Fill(&p.path, m)}, &brush{opacity: b.opacity, blend: b.blend}, &[2]shader{shade})
}

func (p *pngPage) text(line *text.Line, size float64, m scene.Matrix, b *brush) {
	m = m.Then(p.scale)
	plain := b.stroke.alpha == 0 && b.fill.gradient == nil
	if plain && size*p.scale.A <= 2*maxStampRadius {
		for _, g := range line.Glyphs {
			p.stampGlyph(g, size, m, b)
		}
		return
	}
	var outline, heavy scene.Path
	for _, g := range line.Glyphs {
		start, first := len(outline.Points), len(outline.Ops)
		g.Face.Outline(g.ID, &outline)
		outline.Transform(glyphMatrix(g, size), start)
		if g.Embolden {
			heavy.Append(&scene.Path{Ops: outline.Ops[first:], Points: outline.Points[start:]})
		}
	}
	if len(heavy.Ops) > 0 {
		under := brush{stroke: b.fill, opacity: b.opacity, blend: b.blend, pen: boldPen(size)}
		p.addShapes(p.trace(&heavy, m, &under, false), &under, gradientShaders(&under, lineBox(line, size), m))
	}
	p.addShapes(p.trace(&outline, m, b, false), b, gradientShaders(b, lineBox(line, size), m))
}

func boldPen(size float64) raster.Pen {
	return raster.Pen{Width: size * emboldening, Join: scene.RoundJoin, MiterLimit: scene.DefaultMiterLimit}
}

// flush paints the list and empties it.
func (p *pngPage) flush() {
	bands := (p.bitmap.height + raster.StripHeight - 1) / raster.StripHeight
	p.job.each(bands, len(p.painters), func(worker, band int) {
		top := band * raster.StripHeight
		p.painters[worker].paintBand(p.ops, top, min(top+raster.StripHeight, p.bitmap.height), p.background)
	})
	clear(p.ops)
	p.ops, p.pending, p.background = p.ops[:0], 0, 0
}

func toByte(fraction float64) uint8 { return uint8(math.Round(fraction * 255)) }
