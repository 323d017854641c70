package render

import (
	"math"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
)

func (p *pdfPage) text(line *text.Line, size float64, m scene.Matrix, b *brush) {
	bounds := func() scene.Box { return lineBox(line, size) }
	if b.stroke.alpha == 0 && b.fill.gradient == nil {
		p.paint(b, bounds, m, func(bool) { p.glyphs(line, size, m) })
		return
	}
	// Viewers disagree on stroked and shaded glyphs, so these are drawn as
	// outlines, over clear text that can still be selected.
	p.write("q ")
	p.composite(0, blendNormal, "")
	p.glyphs(line, size, m)
	p.restore()
	var outline scene.Path
	for _, g := range line.Glyphs {
		start := len(outline.Points)
		g.Face.Outline(g.ID, &outline)
		outline.Transform(glyphMatrix(g, size), start)
	}
	if len(outline.Ops) > 0 {
		p.paintPath(&outline, m, b, bounds)
	}
}

// glyphs shows a line as text, in as few runs as its fonts and offsets allow.
func (p *pdfPage) glyphs(line *text.Line, size float64, m scene.Matrix) {
	p.write("BT ")
	var font *pdfFont
	var previous text.Glyph
	var pen float64 // where the viewer will put the next glyph, in ems
	for _, g := range line.Glyphs {
		next, code := p.doc.faces.encode(p.doc, g)
		if next != font || g.Y != previous.Y || g.Slant != previous.Slant {
			if font != nil {
				p.write(">]TJ ")
			}
			if next != font {
				p.write(next.name + " ")
				p.operator("Tf", size)
			}
			place := glyphMatrix(g, size)
			place.A, place.C, place.D = 1, -place.C/size, -1 // text space has y up, and Tf scales it
			p.content = append(appendMatrix(p.content, place.Then(m)), " Tm[<"...)
			pen = g.X
		} else if shift := math.Round((pen - g.X) * glyphUnits); shift != 0 {
			p.content = append(appendNumber(append(p.content, '>'), shift), '<')
			pen -= shift / glyphUnits
		}
		font, previous = next, g
		p.content = font.appendCode(p.content, code)
		pen += font.glyphs[code].width / glyphUnits
	}
	p.write(">]TJ ET ")
}
