package render

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/limits"
)

const (
	// slant is the shear, as a tangent, of a face that stands in for an italic.
	slant = 0.2
	// emboldening is the width, in ems, of the stroke around a face that stands in for a bold.
	emboldening = 1.0 / 28
)

type glyphID struct {
	face *text.Face
	id   uint16
}

func (w *walker) label(mark *scene.Mark, i int, m scene.Matrix) error {
	l := mark.LabelAt(i)
	size := bounded(l.Font.Size)
	if size <= 0 {
		return nil
	}
	w.lines = mark.AppendLines(w.lines[:0], i, w.Fonts)
	for n, s := range w.lines {
		const bytesPerCharacter = 512 // as it is shaped and painted
		if err := w.Limits.Check(limits.Memory, float64(len(s))*bytesPerCharacter, "", "the glyphs of one line of text"); err != nil {
			return err
		}
		if w.Fonts.Shape(&w.line, s, l.Font); len(w.line.Glyphs) == 0 {
			continue
		}
		w.checkFonts(l.Font)
		// Layout did not measure with system fonts, so a guide's text that they
		// make wider is narrowed to the room that it was given.
		width, narrowing := float64(w.line.Width*size), 1.0
		if room := w.Fonts.Width(s, l.Font); mark.Role != "mark" && room > 0 && width > room*1.01 {
			width, narrowing = room, room/width
		}
		place := scene.Matrix{A: narrowing, D: 1, E: -l.Align.Offset(width), F: float64(float64(n) * l.LineHeight)}
		place = place.Then(l.Matrix()).Then(m)
		w.surface.text(&w.line, size, place, &w.brush)
		for _, g := range w.line.Glyphs {
			w.bitmapGlyph(g, size, place)
		}
	}
	return nil
}

// checkFonts warns of the family and the characters that the current line lacks.
func (w *walker) checkFonts(f text.Font) {
	if family, substituted := w.Fonts.Substitutes(f); substituted {
		w.warn(family, diag.Warnf(diag.RenderMissingFont, "", "the font %q was not supplied, so Liberation Sans stands in for it", family).
			WithHint("supply its file or folder with --font"))
	}
	for _, r := range w.line.Missing {
		if len(w.missing) <= maxMissing && !slices.Contains(w.missing, r) {
			w.missing = append(w.missing, r)
		}
	}
}

// bitmapGlyph paints a glyph that is a picture, which a surface's text leaves blank.
func (w *walker) bitmapGlyph(g text.Glyph, size float64, place scene.Matrix) {
	b, ok := g.Face.Bitmap(g.ID)
	if !ok {
		return
	}
	key := glyphID{g.Face, g.ID}
	p, known := w.bitmaps[key]
	if !known {
		p, _ = w.decodePicture(b.PNG) // a damaged glyph is left blank
		if w.bitmaps == nil {
			w.bitmaps = map[glyphID]*picture{}
		}
		w.bitmaps[key] = p
	}
	if p != nil {
		faded := brush{opacity: w.brush.opacity * w.brush.fill.alpha, blend: w.brush.blend}
		box := scene.Matrix{A: b.Width, D: b.Height, E: g.X + b.X, F: g.Y + b.Y}
		w.surface.picture(p, box.Then(scene.Scaling(size, size)).Then(place), &faded, false)
	}
}

// glyphMatrix maps a glyph's outline to its line's coordinates, in pixels.
func glyphMatrix(g text.Glyph, size float64) scene.Matrix {
	m := scene.Matrix{A: size, D: size, E: float64(g.X * size), F: float64(g.Y * size)}
	if g.Slant {
		m.C = -slant * size
	}
	return m
}

// lineBox is the box of a line of text that a gradient is laid over.
func lineBox(line *text.Line, size float64) scene.Box {
	const ascent, descent = 0.905, 0.212
	return scene.Box{Y1: -ascent * size, X2: line.Width * size, Y2: descent * size}
}
