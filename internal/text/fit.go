package text

import (
	"cmp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Truncate cuts s, as Vega does, so that it and the ellipsis ("…" if empty) are
// narrower than limit. It cuts the start instead of the end if rtl is set. A
// limit of zero or less cuts nothing.
func (fs *Fonts) Truncate(s string, f Font, limit float64, ellipsis string, rtl bool) string {
	if !(limit > 0) || s == "" || fs.surelyFits(s, f, limit) || fs.Width(s, f) < limit {
		return s
	}
	ellipsis = cmp.Or(ellipsis, "…")
	room := limit - fs.Width(ellipsis, f)
	if !rtl {
		return s[:fs.fit(s, f, room)] + ellipsis
	}
	cuts := breaks(s)
	n := sort.Search(len(cuts)-1, func(i int) bool { return fs.Width(s[cuts[i]:], f) < room })
	return ellipsis + s[cuts[n]:]
}

// fit returns the length of the longest start of s that is narrower than room.
func (fs *Fonts) fit(s string, f Font, room float64) int {
	// Doubling first keeps the cost in step with what fits, however long s is.
	for n := 64; n < len(s); n *= 2 {
		for n < len(s) && !utf8.RuneStart(s[n]) {
			n++
		}
		if fs.Width(s[:n], f) >= room {
			s = s[:n]
		}
	}
	cuts := breaks(s)
	n := sort.Search(len(cuts), func(i int) bool { return fs.Width(s[:cuts[i]], f) >= room })
	if n == 0 {
		return 0
	}
	return cuts[n-1]
}

// breaks returns the offsets at which the characters of s end.
func breaks(s string) []int {
	cuts := make([]int, 0, len(s))
	for at := 0; at < len(s); {
		at += characterLength(s[at:])
		cuts = append(cuts, at)
	}
	return cuts
}

const zeroWidthJoiner = '\u200d'

// characterLength returns the bytes of what a reader sees as the first
// character of s: a letter with its accents, or an emoji with its parts.
func characterLength(s string) int {
	var previous rune
	for at, r := range s {
		if at > 0 && previous != zeroWidthJoiner && !extends(r) {
			return at
		}
		previous = r
	}
	return len(s)
}

// extends reports whether r belongs to the character before it.
func extends(r rune) bool {
	const firstSkinTone, lastSkinTone = 0x1F3FB, 0x1F3FF
	return r >= 0x300 && (unicode.IsMark(r) || r == zeroWidthJoiner || r >= firstSkinTone && r <= lastSkinTone)
}

// Wrap breaks s into lines that Truncate would leave whole: between words
// where it can, and else inside them. It returns at least one line.
func (fs *Fonts) Wrap(s string, f Font, limit float64) []string {
	if !(limit > 0) {
		return []string{s}
	}
	var lines []string
	for paragraph := range strings.SplitSeq(s, "\n") {
		for rest := strings.TrimSpace(paragraph); ; {
			end := lineEnd(rest, fs.fit(rest, f, limit))
			lines = append(lines, strings.TrimSpace(rest[:end]))
			if rest = strings.TrimSpace(rest[end:]); rest == "" {
				break
			}
		}
	}
	return lines
}

// lineEnd returns where to break s, of which the first fit bytes would fit.
func lineEnd(s string, fit int) int {
	switch {
	case fit == len(s) || s[fit] == ' ' || s[fit] == '\t':
		return fit
	case fit == 0:
		return characterLength(s)
	}
	// A dash at the very start is a sign, not the end of a word.
	if at := strings.LastIndexAny(s[:fit], " \t-/–—"); at > 0 {
		return at + characterLength(s[at:])
	}
	return fit
}

// widestByte is more ems than any text takes for each of its bytes, in the embedded fonts.
const widestByte = 2

// surelyFits reports whether s is so short that it need not be measured, as most labels are.
func (fs *Fonts) surelyFits(s string, f Font, limit float64) bool {
	return (fs == nil || len(fs.supplied) == 0) && widestByte*float64(len(s))*f.Size < limit
}
