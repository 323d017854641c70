package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
)

// glyphUnits is the size of an em in a PDF's font metrics.
const glyphUnits = 1000

// pdfFont is the glyphs of one face that a document uses, numbered as they are met.
//
// It is embedded as a TrueType subset where it can be. Otherwise it is a Type 3
// font, whose glyphs are drawings: that serves any kind of outline, a thickened
// one, and the box of a missing glyph, but holds only 256 of them.
type pdfFont struct {
	pdfFontKey
	ref    ref
	name   string
	glyphs []pdfGlyph // by code
}

type pdfFontKey struct {
	face            *text.Face
	drawn, embolden bool
}

type pdfGlyph struct {
	id    uint16
	text  string
	width float64
}

type pdfGlyphKey struct {
	font pdfFontKey
	id   uint16
	text string
}

type pdfCode struct {
	font *pdfFont
	code int
}

// pdfFaces assigns glyphs to fonts.
type pdfFaces struct {
	fonts     []*pdfFont
	open      map[pdfFontKey]*pdfFont // the font that takes the next glyph
	codes     map[pdfGlyphKey]pdfCode
	canSubset map[*text.Face]bool
}

func (fs *pdfFaces) encode(d *pdfDocument, g text.Glyph) (*pdfFont, int) {
	if fs.codes == nil {
		fs.open, fs.codes, fs.canSubset = map[pdfFontKey]*pdfFont{}, map[pdfGlyphKey]pdfCode{}, map[*text.Face]bool{}
	}
	canSubset, known := fs.canSubset[g.Face]
	if !known {
		canSubset = g.Face.CanSubset()
		fs.canSubset[g.Face] = canSubset
	}
	key := pdfGlyphKey{pdfFontKey{g.Face, !canSubset || g.Embolden || g.ID == 0, g.Embolden}, g.ID, g.Text}
	if c, known := fs.codes[key]; known {
		return c.font, c.code
	}
	font, capacity := fs.open[key.font], 1<<14
	if key.font.drawn {
		capacity = 1 << 8
	}
	if font == nil || len(font.glyphs) == capacity {
		font = &pdfFont{pdfFontKey: key.font, ref: d.reserve()}
		font.name = d.register(fonts, font.ref)
		if !font.drawn {
			font.glyphs = []pdfGlyph{{}} // a TrueType font starts with its box
		}
		fs.open[key.font], fs.fonts = font, append(fs.fonts, font)
	}
	fs.codes[key] = pdfCode{font, len(font.glyphs)}
	font.glyphs = append(font.glyphs, pdfGlyph{g.ID, g.Text, math.Round(g.Face.Advance(g.ID) * glyphUnits)})
	return font, len(font.glyphs) - 1
}

// appendCode appends a code as the digits of a hexadecimal string.
func (f *pdfFont) appendCode(dst []byte, code int) []byte {
	const digits = "0123456789ABCDEF"
	if !f.drawn {
		dst = append(dst, digits[code>>12], digits[code>>8&15])
	}
	return append(dst, digits[code>>4&15], digits[code&15])
}

func (d *pdfDocument) writeFonts() error {
	for _, f := range d.faces.fonts {
		var widths []byte
		for _, g := range f.glyphs {
			widths = append(appendNumber(widths, g.width), ' ')
		}
		toUnicode := d.stream("", f.toUnicode())
		if f.drawn {
			d.writeType3(f, widths, toUnicode)
		} else if err := d.writeTrueType(f, widths, toUnicode); err != nil {
			return err
		}
	}
	return nil
}

func (d *pdfDocument) writeTrueType(f *pdfFont, widths []byte, toUnicode ref) error {
	ids := make([]uint16, len(f.glyphs))
	for i, g := range f.glyphs {
		ids[i] = g.id
	}
	s, err := f.face.Subset(ids)
	if err != nil {
		return err
	}
	const symbolic, italic = 4, 64
	flags, angle := symbolic, 0
	if s.Italic {
		flags, angle = symbolic|italic, -12
	}
	name := subsetName(f.face.Name(), s.TrueType)
	metric := func(v float64) int { return int(math.Round(v * glyphUnits)) }
	descriptor := d.object("<</Type/FontDescriptor/FontName/%s/Flags %d/FontBBox[%d %d %d %d]/ItalicAngle %d"+
		"/Ascent %d/Descent %d/CapHeight 700/StemV 80/FontFile2 %v>>",
		name, flags, metric(s.Box[0]), metric(s.Box[1]), metric(s.Box[2]), metric(s.Box[3]), angle,
		metric(s.Ascent), metric(s.Descent), d.stream(fmt.Sprintf("/Length1 %d", len(s.TrueType)), s.TrueType))
	glyphs := d.object("<</Type/Font/Subtype/CIDFontType2/BaseFont/%s/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"+
		"/FontDescriptor %v/CIDToGIDMap/Identity/W[0[%s]]>>", name, descriptor, widths)
	d.define(f.ref, "<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H/DescendantFonts[%v]/ToUnicode %v>>", name, glyphs, toUnicode)
	return nil
}

// subsetName returns a font's name after the six capitals that tell its subsets apart.
func subsetName(name string, subset []byte) string {
	var tag [6]byte
	for i, hash := 0, xxhash.Sum64(subset); i < len(tag); i, hash = i+1, hash/26 {
		tag[i] = 'A' + byte(hash%26)
	}
	return string(tag[:]) + "+" + strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return -1
	}, name)
}

func (d *pdfDocument) writeType3(f *pdfFont, widths []byte, toUnicode ref) {
	toGlyph := scene.Scaling(glyphUnits, -glyphUnits)
	var procedures, names []byte
	var outline scene.Path
	all := scene.Box{}
	for code, g := range f.glyphs {
		outline.Reset()
		f.face.Outline(g.id, &outline)
		box := outline.Bounds().Add(0, 0).Expand(emboldening).Transform(toGlyph).Round()
		all = all.Union(box)
		b := appendOperator(nil, "d1", g.width, 0, box.X1, box.Y1, box.X2, box.Y2)
		if len(outline.Ops) > 0 && f.embolden {
			b = append(appendPDFPath(appendOperator(b, "w 1 j []0 d", emboldening*glyphUnits), &outline, toGlyph), 'B')
		} else if len(outline.Ops) > 0 {
			b = append(appendPDFPath(b, &outline, toGlyph), 'f')
		}
		names = fmt.Appendf(names, "/g%d", code)
		procedures = fmt.Appendf(procedures, "/g%d %v", code, d.stream("", b))
	}
	d.define(f.ref, "<</Type/Font/Subtype/Type3/FontBBox[%s]/FontMatrix[.001 0 0 .001 0 0]/CharProcs<<%s>>"+
		"/Encoding<</Type/Encoding/Differences[0%s]>>/FirstChar 0/LastChar %d/Widths[%s]/Resources<<>>/ToUnicode %v>>",
		appendNumbers(nil, ' ', all.X1, all.Y1, all.X2, all.Y2), procedures, names, len(f.glyphs)-1, widths, toUnicode)
}

// toUnicode returns the map from codes to characters, by which text is selected and searched.
func (f *pdfFont) toUnicode() []byte {
	var entries [][]byte
	for code, g := range f.glyphs {
		if code > 0 || f.drawn {
			const maxCharacters = 64 // of one glyph, within what viewers read
			characters := []rune(g.text)
			entry := append(f.appendCode([]byte("<"), code), "><"...)
			entries = append(entries, append(appendUTF16(entry, string(characters[:min(len(characters), maxCharacters)])), ">\n"...))
		}
	}
	b := fmt.Appendf(nil, "/CIDInit/ProcSet findresource begin 12 dict begin begincmap\n"+
		"/CIDSystemInfo<</Registry(Adobe)/Ordering(UCS)/Supplement 0>>def\n/CMapName/Adobe-Identity-UCS def/CMapType 2 def\n"+
		"1 begincodespacerange\n<%s><%s>\nendcodespacerange\n", f.appendCode(nil, 0), f.appendCode(nil, 0xffff))
	const entriesPerBlock = 100
	for len(entries) > 0 {
		n := min(len(entries), entriesPerBlock)
		b = fmt.Appendf(b, "%d beginbfchar\n", n)
		for _, entry := range entries[:n] {
			b = append(b, entry...)
		}
		b, entries = append(b, "endbfchar\n"...), entries[n:]
	}
	return append(b, "endcmap CMapName currentdict/CMap defineresource pop end end"...)
}
