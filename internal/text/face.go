package text

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/harfbuzz"
	canvasfont "github.com/tdewolff/font"
)

// Face is one font at one weight. It is safe for concurrent use.
type Face struct {
	family     string
	weight     int
	italic     bool
	variable   bool // the glyphs are those of the font's weight axis at weight
	data       []byte
	index      int // within a collection
	unitsPerEm float64
	ruler      *ruler // for embedded faces only

	mu       sync.Mutex // the parsers below keep caches
	tables   *font.Face // parsed when first needed, if the face is embedded
	shaper   *harfbuzz.Font
	outlines *canvasfont.SFNT // likewise, and for embedded faces only
	uncut    *canvasfont.SFNT // what subsets are cut from
}

// Name returns the face's family and style.
func (f *Face) Name() string {
	name := f.family
	if f.weight == boldWeight {
		name += " Bold"
	} else if f.weight != normalWeight {
		name += fmt.Sprintf(" W%d", f.weight)
	}
	if f.italic {
		name += " Italic"
	}
	return name
}

// guard runs a font parser, which may panic on a damaged file.
func guard(parse func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the font is damaged: %v", r)
		}
	}()
	return parse()
}

// withTables calls use with the face parsed and locked.
func (f *Face) withTables(use func()) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return guard(func() error {
		if f.tables == nil {
			if err := f.parseTables(); err != nil {
				return err
			}
		}
		use()
		return nil
	})
}

var weightAxis = opentype.NewTag('w', 'g', 'h', 't')

func (f *Face) parseTables() error {
	loaders, err := opentype.NewLoaders(bytes.NewReader(f.data))
	if err != nil {
		return err
	}
	parsed, err := font.NewFont(loaders[f.index])
	if err != nil {
		return err
	}
	tables := font.NewFace(parsed)
	if f.variable {
		tables.SetVariations([]font.Variation{{Tag: weightAxis, Value: float32(f.weight)}})
	}
	f.tables, f.shaper = tables, harfbuzz.NewFont(tables)
	return nil
}

// has reports whether the face has a glyph for r.
func (f *Face) has(r rune) bool {
	if f.ruler != nil {
		return f.ruler.glyph(r) != 0
	}
	id, ok := f.tables.NominalGlyph(r)
	return ok && id != 0
}

// Pen receives an outline, in ems with y down.
type Pen interface {
	MoveTo(x, y float64)
	LineTo(x, y float64)
	QuadTo(x1, y1, x, y float64)
	CubicTo(x1, y1, x2, y2, x, y float64)
	Close()
}

// emPen converts font units, with y up, for a Pen.
type emPen struct {
	Pen
	em float64
}

func (p emPen) MoveTo(x, y float64)         { p.Pen.MoveTo(x/p.em, -y/p.em) }
func (p emPen) LineTo(x, y float64)         { p.Pen.LineTo(x/p.em, -y/p.em) }
func (p emPen) QuadTo(x1, y1, x, y float64) { p.Pen.QuadTo(x1/p.em, -y1/p.em, x/p.em, -y/p.em) }
func (p emPen) CubeTo(x1, y1, x2, y2, x, y float64) {
	p.CubicTo(x1/p.em, -y1/p.em, x2/p.em, -y2/p.em, x/p.em, -y/p.em)
}

// Outline draws a glyph with pen. A glyph that is a [Bitmap], or is damaged, draws nothing.
func (f *Face) Outline(id uint16, pen Pen) {
	p := emPen{pen, f.unitsPerEm}
	if f.ruler != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.outlines == nil {
			f.outlines, _ = canvasfont.ParseSFNT(f.data, 0) // the embedded faces are sound
		}
		_ = f.outlines.GlyphPath(p, id, 0, 0, 0, 1, canvasfont.NoHinting)
		return
	}
	// Other faces may be variable or hold pictures, which canvas does not read.
	var outline font.GlyphOutline
	_ = f.withTables(func() {
		switch data := f.tables.GlyphData(font.GID(id)).(type) {
		case font.GlyphOutline:
			outline = data
		case font.GlyphSVG:
			outline = data.Outline
		case font.GlyphBitmap:
			if data.Outline != nil && data.Format != font.PNG {
				outline = *data.Outline
			}
		}
	})
	for i, s := range outline.Segments {
		x := func(n int) float64 { return float64(s.Args[n].X) }
		y := func(n int) float64 { return float64(s.Args[n].Y) }
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			if i > 0 {
				p.Close()
			}
			p.MoveTo(x(0), y(0))
		case opentype.SegmentOpLineTo:
			p.LineTo(x(0), y(0))
		case opentype.SegmentOpQuadTo:
			p.QuadTo(x(0), y(0), x(1), y(1))
		case opentype.SegmentOpCubeTo:
			p.CubeTo(x(0), y(0), x(1), y(1), x(2), y(2))
		}
	}
	if len(outline.Segments) > 0 {
		p.Close()
	}
}

// Bitmap is a glyph that is a picture, as in most emoji fonts. It lies from
// X, Y, in ems from the glyph's origin with y down.
type Bitmap struct {
	PNG                 []byte
	X, Y, Width, Height float64
}

// Bitmap returns the picture of a glyph, if it is one.
func (f *Face) Bitmap(id uint16) (b Bitmap, ok bool) {
	if f.ruler != nil {
		return b, false
	}
	_ = f.withTables(func() { // a damaged glyph has no picture
		if len(f.tables.BitmapSizes()) == 0 {
			return
		}
		data, _ := f.tables.GlyphData(font.GID(id)).(font.GlyphBitmap)
		box, known := f.tables.GlyphExtents(font.GID(id))
		em := func(v float32) float64 { return float64(v) / f.unitsPerEm }
		b = Bitmap{data.Data, em(box.XBearing), -em(box.YBearing), em(box.Width), -em(box.Height)}
		ok = known && data.Format == font.PNG
	})
	return b, ok
}

// Advance returns the width of a glyph on its own, in ems.
func (f *Face) Advance(id uint16) (advance float64) {
	if f.ruler != nil {
		return float64(f.ruler.advance(id)) / f.unitsPerEm
	}
	_ = f.withTables(func() { advance = float64(f.tables.HorizontalAdvance(font.GID(id))) / f.unitsPerEm })
	return advance
}
