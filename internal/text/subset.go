package text

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/go-text/typesetting/font/opentype"
	canvasfont "github.com/tdewolff/font"
)

// Subset is a TrueType font cut down for a PDF. Its metrics are in ems, with y up.
type Subset struct {
	TrueType        []byte
	Ascent, Descent float64
	Box             [4]float64 // left, bottom, right and top of all the glyphs together
	Italic          bool
}

// CanSubset reports whether the face is made of fixed TrueType outlines that [Face.Subset] can cut.
func (f *Face) CanSubset() bool {
	if f.ruler != nil {
		return true
	}
	_, err := f.Subset([]uint16{0})
	return err == nil
}

// Subset returns a font whose glyph n is glyph ids[n] of f. The first id must be 0.
func (f *Face) Subset(ids []uint16) (s Subset, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	err = guard(func() (err error) {
		if f.uncut == nil {
			if f.uncut, err = canvasfont.ParseSFNT(f.data, f.index); err != nil {
				return err
			}
		}
		if !f.uncut.IsTrueType || f.variable {
			return errors.New("the font has no fixed TrueType outlines")
		}
		// Cutting a font writes the subset's counts into these three tables.
		whole := *f.uncut
		whole.Head, whole.Hhea, whole.Maxp = new(*whole.Head), new(*whole.Hhea), new(*whole.Maxp)
		em := func(v int16) float64 { return float64(v) / f.unitsPerEm }
		head := whole.Head
		s = Subset{
			Ascent: em(whole.Hhea.Ascender), Descent: em(whole.Hhea.Descender), Italic: f.italic,
			Box: [4]float64{em(head.XMin), em(head.YMin), em(head.XMax), em(head.YMax)},
		}
		part, err := whole.Subset(slices.Clone(ids), canvasfont.SubsetOptions{Tables: canvasfont.KeepPDFTables})
		if err == nil {
			s.TrueType = writeTables(part.Tables)
		}
		return err
	})
	if err != nil {
		return Subset{}, badFont(f.Name(), err)
	}
	return s, nil
}

// writeTables assembles a font file. The writer of canvas would stamp it with the time.
func writeTables(tables map[string][]byte) []byte {
	var list []opentype.Table
	for _, tag := range slices.Sorted(maps.Keys(tables)) {
		content := tables[tag]
		if tag == "DSIG" { // a signature of the whole font
			continue
		}
		padded := append(slices.Clip(content), make([]byte, -len(content)&3)...)
		list = append(list, opentype.Table{Tag: opentype.Tag(binary.BigEndian.Uint32([]byte(tag))), Content: padded})
	}
	return opentype.WriteTTF(list)
}
