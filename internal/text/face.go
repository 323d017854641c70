package text

import (
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Face is one parsed font. Its lengths are in font units.
type Face struct {
	data       []byte
	index      int // within a collection
	font       *sfnt.Font
	unitsPerEm float64

	// steps[a][b] remembers the advance of ASCII character b plus its kerning
	// after a (0 at the start of a line), doubled, plus one to show that it is known.
	steps [utf8.RuneSelf][utf8.RuneSelf]atomic.Int32
}

var buffers = sync.Pool{New: func() any { return new(sfnt.Buffer) }}

func parseFace(data []byte, index int) (*Face, error) {
	collection, err := sfnt.ParseCollection(data)
	if err != nil {
		return nil, err
	}
	parsed, err := collection.Font(index)
	if err != nil {
		return nil, err
	}
	return &Face{data: data, index: index, font: parsed, unitsPerEm: float64(parsed.UnitsPerEm())}, nil
}

// unscaled is the size at which sfnt's fixed-point results are font units.
func (f *Face) unscaled() fixed.Int26_6 { return fixed.Int26_6(f.unitsPerEm) }

// glyph returns the glyph of a character; 0, the box, if the face lacks it.
func (f *Face) glyph(buf *sfnt.Buffer, r rune) sfnt.GlyphIndex {
	id, _ := f.font.GlyphIndex(buf, r) // a damaged table reads as a missing glyph
	return id
}

func (f *Face) advance(buf *sfnt.Buffer, id sfnt.GlyphIndex) int32 {
	advance, _ := f.font.GlyphAdvance(buf, id, f.unscaled(), font.HintingNone)
	return int32(advance)
}

func (f *Face) kern(buf *sfnt.Buffer, left, right sfnt.GlyphIndex) int32 {
	kern, _ := f.font.Kern(buf, left, right, f.unscaled(), font.HintingNone) // fails for pairs that have none
	return int32(kern)
}

// measure returns the width of s with pair kerning and no other shaping.
func (f *Face) measure(s string) int64 {
	var width int64
	var previous rune
	for _, r := range s {
		if invisible(r) {
			continue
		}
		width += int64(f.step(previous, r))
		previous = r
	}
	return width
}

// step returns how much r widens a line that ends in previous, which is 0 for an empty line.
func (f *Face) step(previous, r rune) int32 {
	var memo *atomic.Int32
	if previous|r < utf8.RuneSelf {
		memo = &f.steps[previous][r]
		if known := memo.Load(); known != 0 {
			return known >> 1
		}
	}
	buf := buffers.Get().(*sfnt.Buffer)
	defer buffers.Put(buf)
	id := f.glyph(buf, r)
	step := f.advance(buf, id)
	if previous != 0 {
		step += f.kern(buf, f.glyph(buf, previous), id)
	}
	if memo != nil {
		memo.Store(step<<1 | 1)
	}
	return step
}

// invisible reports whether r has neither width nor ink, whatever the font:
// controls, joiners, direction marks, variation selectors and the like.
func invisible(r rune) bool {
	if r < 0xAD {
		return r < ' ' && r != '\t' || r >= 0x7F && r < 0xA0
	}
	return r == 0xAD || r == 0x34F || r == 0x61C ||
		r >= 0x2000 && (unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r))
}
