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

// ruler sets text in an embedded face with pair kerning and no other shaping,
// which is all that most labels need and far cheaper. Its lengths are in font units.
type ruler struct {
	font *sfnt.Font

	// steps[a][b] remembers the advance of ASCII character b plus its kerning
	// after a (0 at the start of a line), doubled, plus one to show that it is known.
	steps [utf8.RuneSelf][utf8.RuneSelf]atomic.Int32
}

var buffers = sync.Pool{New: func() any { return new(sfnt.Buffer) }}

// unscaled is the size at which sfnt's fixed-point results are font units.
func (u *ruler) unscaled() fixed.Int26_6 { return fixed.Int26_6(u.font.UnitsPerEm()) }

// glyph returns the glyph of a character; 0, the box, if the face lacks it.
func (u *ruler) glyph(r rune) sfnt.GlyphIndex {
	buf := buffers.Get().(*sfnt.Buffer)
	defer buffers.Put(buf)
	id, _ := u.font.GlyphIndex(buf, r) // only a damaged font fails
	return id
}

// measure returns the width of s, unless it has Hebrew, whose kerning sfnt does not read.
func (u *ruler) measure(s string) (width int64, ok bool) {
	var previous rune
	for _, r := range s {
		if invisible(r) {
			continue
		}
		if r >= 0x590 && unicode.Is(unicode.Hebrew, r) {
			return 0, false
		}
		width += int64(u.step(previous, r))
		previous = r
	}
	return width, true
}

// step returns how much r widens a line that ends in previous, which is 0 for an empty line.
func (u *ruler) step(previous, r rune) int32 {
	var memo *atomic.Int32
	if previous|r < utf8.RuneSelf {
		memo = &u.steps[previous][r]
		if known := memo.Load(); known != 0 {
			return known >> 1
		}
	}
	id := u.glyph(r)
	step := u.advance(uint16(id))
	if previous != 0 {
		step += u.kern(u.glyph(previous), id)
	}
	if memo != nil {
		memo.Store(step<<1 | 1)
	}
	return step
}

func (u *ruler) advance(id uint16) int32 {
	buf := buffers.Get().(*sfnt.Buffer)
	defer buffers.Put(buf)
	advance, _ := u.font.GlyphAdvance(buf, sfnt.GlyphIndex(id), u.unscaled(), font.HintingNone)
	return int32(advance)
}

func (u *ruler) kern(left, right sfnt.GlyphIndex) int32 {
	buf := buffers.Get().(*sfnt.Buffer)
	defer buffers.Put(buf)
	kern, _ := u.font.Kern(buf, left, right, u.unscaled(), font.HintingNone) // fails for pairs that have none
	return int32(kern)
}

// covers reports whether the face has every visible character of s.
func (u *ruler) covers(s string) bool {
	for _, r := range s {
		if r >= utf8.RuneSelf && !invisible(r) && u.glyph(r) == 0 {
			return false
		}
	}
	return true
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
