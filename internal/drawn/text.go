package drawn

import (
	"cmp"
	"strings"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
)

// text adds an item for each line of a text element.
func (r *reader) text(e *element, s state) {
	at := r.place(e, scene.Point{})
	var plain strings.Builder
	flush := func() {
		r.line(e, s, at, plain.String())
		plain.Reset()
	}
	for _, child := range e.children {
		switch child.name {
		case "":
			plain.WriteString(child.text)
		case "title", "desc":
		default:
			flush()
			at = r.place(child, at)
			if len(child.children) == 1 && child.name == "tspan" && child.children[0].name == "" {
				r.line(e, r.enter(child, s), at, child.children[0].text)
			} else if len(child.children) > 0 {
				r.line(e, r.enter(child, s), at, child.markup())
			}
		}
	}
	flush()
}

func (r *reader) place(e *element, at scene.Point) scene.Point {
	return scene.Point{X: r.number(e.get("x"), at.X) + r.length(e, "dx"), Y: r.number(e.get("y"), at.Y) + r.length(e, "dy")}
}

// line adds a line of text as its box, which holds its place, anchor, angle and size in one.
func (r *reader) line(e *element, s state, at scene.Point, written string) {
	words := strings.Join(strings.FieldsFunc(written, func(c rune) bool { return c <= ' ' }), " ")
	font := text.Font{Size: r.number(s.size, 16), Weight: s.weight, Style: s.slant}
	if words == "" || font.Size <= 0 {
		return
	}
	width := r.fonts.Width(words, font)
	switch s.anchor {
	case "middle":
		at.X -= float64(width / 2)
	case "end":
		at.X -= width
	}
	outline := rectangle(at.X, at.Y-float64(0.8*font.Size), max(width, 1), font.Size)
	r.add(e, &s, &item{outline: outline, content: words, font: fontName(&s.properties), look: r.look(&s, outline)})
}

// fontName spells a font in one way.
func fontName(p *properties) string {
	families := strings.Split(strings.ToLower(p.family), ",")
	for i, family := range families {
		families[i] = strings.Trim(family, ` "'`)
	}
	name := cmp.Or(strings.Join(families, ", "), "the viewer's font")
	if name == "arial, liberation sans, sans-serif" {
		name = "sans-serif" // as the spec has it; the renderer adds the others
	}
	switch p.weight {
	case "normal", "400":
	case "700":
		name += " bold"
	default:
		name += " " + p.weight
	}
	if p.slant != "normal" {
		name += " " + p.slant
	}
	return name
}
