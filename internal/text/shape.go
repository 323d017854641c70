package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
)

// Line is shaped text. Its lengths are in ems, from the left end of the baseline with y down.
type Line struct {
	Glyphs  []Glyph // from left to right
	Width   float64
	Missing []rune // the characters that no face has, which are drawn as boxes
}

// Glyph is one placed glyph.
type Glyph struct {
	Face *Face
	ID   uint16
	// The face is lighter or more upright than was asked for, and the renderer has to make up for it.
	Embolden, Slant bool
	X, Y            float64
	// Text is the characters that the glyph shows. Of several glyphs for the same characters, only one has it.
	Text string
}

// Shape sets dst to the glyphs of one line, reusing its memory. Each character
// comes from the first face that has it, system fonts included. Runs of white
// space become one space, as in SVG.
func (fs *Fonts) Shape(dst *Line, s string, f Font) {
	*dst = Line{Glyphs: dst.Glyphs[:0], Missing: dst.Missing[:0]}
	if strings.Contains(s, "  ") || strings.ContainsAny(s, "\t\n\r") {
		s = strings.Join(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \t\n\r", r) }), " ")
	}
	if face := fs.primary(f); face.ruler != nil && !strings.ContainsFunc(s, needsShaping) && face.ruler.covers(s) {
		dst.addKerned(s, face)
		return
	}
	var system *systemFonts
	if fs != nil {
		system = fs.system
	}
	fs.shape(dst, s, f, system)
}

// needsShaping reports whether placing r takes more than kerning, even in an embedded face.
func needsShaping(r rune) bool {
	return r >= 0x300 && (unicode.In(r, unicode.Mark, unicode.Hebrew, unicode.Bidi_Control))
}

func (l *Line) addKerned(s string, face *Face) {
	var units int64
	var previous rune
	for at, r := range s {
		if invisible(r) {
			continue
		}
		id := uint16(face.ruler.glyph(r))
		units += int64(face.ruler.step(previous, r))
		_, size := utf8.DecodeRuneInString(s[at:])
		x := float64(units-int64(face.ruler.step(0, r))) / face.unitsPerEm
		l.Glyphs = append(l.Glyphs, Glyph{Face: face, ID: id, X: x, Text: s[at : at+size]})
		previous = r
	}
	l.Width = float64(units) / face.unitsPerEm
}

// span is a stretch of a line in one face, script and direction.
type span struct {
	from, to int // in runes
	face     *Face
	script   language.Script
	level    int // of the Unicode bidirectional algorithm: odd runs right to left
}

func (fs *Fonts) shape(dst *Line, s string, f Font, system *systemFonts) {
	// Controls have no glyph, and some would end the paragraph.
	s = strings.Map(func(r rune) rune {
		if r == '\t' || r == '\u2028' || r == '\u2029' {
			return ' '
		} else if unicode.IsControl(r) {
			return -1
		}
		return r
	}, s)
	if s == "" {
		return
	}
	runes := []rune(s)
	spans := fs.split(dst, s, runes, f, system)
	reorder(spans)
	for _, sp := range spans {
		// A font that breaks the shaper loses its glyphs, and not the whole chart.
		if sp.face.withTables(func() { dst.addSpan(runes, sp, f) }) != nil {
			dst.Missing = append(dst.Missing, runes[sp.from:sp.to]...)
		}
	}
}

// split cuts a line into spans, in reading order, and notes its missing characters.
func (fs *Fonts) split(dst *Line, s string, runes []rune, f Font, system *systemFonts) (spans []span) {
	levels := embeddingLevels(runes)
	primary := fs.primary(f)
	for i := 0; s != ""; {
		size := characterLength(s)
		next := span{from: i, to: i + utf8.RuneCountInString(s[:size]), level: levels[i], script: language.LookupScript(runes[i])}
		var last span
		if len(spans) > 0 {
			last = spans[len(spans)-1]
		}
		switch r := runes[i]; {
		case invisible(r) && last.face != nil:
			next.face = last.face
		case invisible(r) || primary.has(r):
			next.face = primary
		default:
			if next.face = fs.fallback(f, r); next.face == nil {
				next.face = system.face(f, r)
			}
			if next.face == nil {
				next.face, dst.Missing = embedded(f), append(dst.Missing, r)
			}
		}
		switch {
		case next.face != last.face || next.level != last.level || next.script.Strong() && last.script.Strong() && next.script != last.script:
			spans = append(spans, next)
		case next.script.Strong():
			spans[len(spans)-1].to, spans[len(spans)-1].script = next.to, next.script
		default:
			spans[len(spans)-1].to = next.to
		}
		i, s = next.to, s[size:]
	}
	return spans
}

// reorder puts spans in the order they are seen, by rule L2 of the bidirectional algorithm.
func reorder(spans []span) {
	deepest := slices.MaxFunc(spans, func(a, b span) int { return a.level - b.level }).level
	for level := deepest; level > 0; level-- {
		for from := 0; from < len(spans); from++ {
			to := from
			for to < len(spans) && spans[to].level >= level {
				to++
			}
			slices.Reverse(spans[from:to])
			from = to
		}
	}
}

// addSpan shapes a span, whose face must be locked.
func (l *Line) addSpan(runes []rune, sp span, f Font) {
	buf := harfbuzz.NewBuffer()
	buf.AddRunes(runes, sp.from, sp.to-sp.from)
	buf.Props = harfbuzz.SegmentProperties{Script: sp.script, Direction: harfbuzz.LeftToRight, Language: "und"}
	if sp.level%2 == 1 {
		buf.Props.Direction = harfbuzz.RightToLeft
	}
	buf.Shape(sp.face.shaper, nil)

	starts := []int{sp.to}
	for _, info := range buf.Info {
		starts = append(starts, info.Cluster)
	}
	slices.Sort(starts)
	em := func(v harfbuzz.Position) float64 { return float64(v) / sp.face.unitsPerEm }
	for i, info := range buf.Info {
		g := Glyph{
			Face: sp.face, ID: uint16(info.Glyph), X: l.Width + em(buf.Pos[i].XOffset), Y: -em(buf.Pos[i].YOffset),
			Embolden: f.weight() >= 600 && sp.face.weight < 600, Slant: f.italic() && !sp.face.italic,
		}
		if i == 0 || buf.Info[i-1].Cluster != info.Cluster {
			end, _ := slices.BinarySearch(starts, info.Cluster+1)
			g.Text = string(runes[info.Cluster:starts[end]])
		}
		l.Glyphs = append(l.Glyphs, g)
		l.Width += em(buf.Pos[i].XAdvance)
	}
}
