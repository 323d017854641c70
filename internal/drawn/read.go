package drawn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
)

// Read returns what an SVG document draws.
func Read(document []byte) (*Picture, error) {
	root, ids, err := parse(document)
	if err != nil {
		return nil, err
	}
	r := &reader{Picture: &Picture{}, ids: ids, seen: map[string]int{}}
	r.Width, r.Height = r.length(root, "width"), r.length(root, "height")
	top := state{matrix: identity, properties: initial, opacity: 1, part: &part{}}
	if view := r.numbers(root.get("viewBox")); len(view) == 4 && view[2] > 0 && view[3] > 0 {
		r.Width, r.Height = cmp.Or(r.Width, view[2]), cmp.Or(r.Height, view[3])
		k := min(r.Width/view[2], r.Height/view[3])
		top.matrix = scene.Matrix{A: k, D: k, E: float64((r.Width-float64(k*view[2]))/2) - float64(k*view[0]), F: float64((r.Height-float64(k*view[3]))/2) - float64(k*view[1])}
	}
	r.root = root
	r.visit(root, top)
	r.namePanels()
	return r.Picture, r.err
}

type reader struct {
	*Picture
	root    *element
	ids     map[string]*element
	fonts   text.Fonts
	seen    map[string]int // how often each key of a panel or guide has been given out
	headers []*header      // of the outermost facet
	err     error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// state is what an element takes from those around it.
type state struct {
	properties
	matrix  scene.Matrix
	opacity float64
	effects string
	clip    *clip
	part    *part
	depth   int
}

// properties are the inherited presentation attributes, as written.
type properties struct {
	fill, fillOpacity, fillRule                                    string
	stroke, strokeOpacity, width, cap, join, miter, dashes, offset string
	family, size, weight, slant, anchor, visibility                string
}

var initial = properties{fill: "black", fillRule: "nonzero", stroke: "none", cap: "butt", join: "miter", weight: "normal", slant: "normal"}

func (p *properties) named(name string) *string {
	switch name {
	case "fill":
		return &p.fill
	case "fill-opacity":
		return &p.fillOpacity
	case "fill-rule":
		return &p.fillRule
	case "stroke":
		return &p.stroke
	case "stroke-opacity":
		return &p.strokeOpacity
	case "stroke-width":
		return &p.width
	case "stroke-linecap":
		return &p.cap
	case "stroke-linejoin":
		return &p.join
	case "stroke-miterlimit":
		return &p.miter
	case "stroke-dasharray":
		return &p.dashes
	case "stroke-dashoffset":
		return &p.offset
	case "font-family":
		return &p.family
	case "font-size":
		return &p.size
	case "font-weight":
		return &p.weight
	case "font-style":
		return &p.slant
	case "text-anchor":
		return &p.anchor
	case "visibility":
		return &p.visibility
	}
	return nil
}

// accountedFor reports whether an attribute is read elsewhere, or draws nothing.
func accountedFor(name string) bool {
	switch name {
	case "d", "x", "y", "dx", "dy", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry", "width", "height", "points", "href",
		"transform", "opacity", "clip-path", "display", "style", "viewBox",
		"class", "id", "role", "xmlns", "xlink", "version", "pointer-events", "cursor", "tabindex", "target", "rel":
		return true
	}
	return strings.HasPrefix(name, "aria-") || strings.HasPrefix(name, "data-")
}

// enter returns the state inside an element.
func (r *reader) enter(e *element, s state) state {
	var effects []string
	for _, a := range e.attrs {
		switch name, property := a.Name.Local, s.named(a.Name.Local); {
		case property != nil && a.Value != "inherit" && a.Value != "":
			*property = strings.TrimSpace(a.Value)
		case property != nil || accountedFor(name) || name == "mix-blend-mode" && a.Value == "normal":
		case strings.HasPrefix(a.Value, "url(") && r.target(a.Value) != nil:
			effects = append(effects, name+":"+r.target(a.Value).markup()+";")
		default:
			effects = append(effects, name+":"+a.Value+";")
		}
	}
	slices.Sort(effects)
	s.effects += strings.Join(effects, "")
	s.opacity *= r.fraction(e.get("opacity"))
	s.matrix = r.transform(e.get("transform"), s.matrix)
	s.clip = r.clipped(e.get("clip-path"), s)
	s.depth++
	return s
}

func (r *reader) fraction(text string) float64 { return min(1, max(0, r.number(text, 1))) }

func (r *reader) visit(e *element, outer state) {
	switch e.name {
	case "", "title", "desc", "metadata", "clipPath", "linearGradient", "radialGradient":
		return
	case "defs":
		for _, child := range e.children {
			if child.name == "style" {
				r.visit(child, outer)
			}
		}
		return
	}
	if outer.depth > maxDepth {
		r.fail("an element refers to itself")
	}
	if r.err != nil || e.get("display") == "none" {
		return
	}
	s := r.enter(e, outer)
	switch {
	case e == r.root || e.name == "g" || e.name == "a":
		r.group(e, s, s.opacity < outer.opacity)
	case e.name == "use" && r.target(e.get("href")) != nil:
		s.matrix = scene.Translation(r.length(e, "x"), r.length(e, "y")).Then(s.matrix)
		r.visit(r.target(e.get("href")), s)
	case e.name == "text":
		r.text(e, s)
	case e.name == "image":
		r.opaque(e, s, e.get("href")+e.get("data-digest"), rectangle(r.length(e, "x"), r.length(e, "y"), r.length(e, "width"), r.length(e, "height")))
	default:
		if outline := r.shape(e); outline != nil {
			r.add(e, &s, &item{outline: outline, look: r.look(&s, outline)})
		} else {
			r.opaque(e, s, e.markup(), rectangle(0, 0, r.Width, r.Height))
		}
	}
}

func (r *reader) group(e *element, s state, fades bool) {
	s.part = r.partOf(e, &s)
	first := len(r.items)
	for _, child := range e.children {
		r.visit(child, s)
	}
	// A group is faded as a whole, which is not the same as fading its items wherever they overlap.
	if fades && len(r.items) > first+1 {
		for _, it := range r.items[first:] {
			it.effects += "faded with its group;"
		}
	}
}

// opaque adds an item whose inside is known only by its content.
func (r *reader) opaque(e *element, s state, content string, outline *scene.Path) {
	if content != "" {
		r.add(e, &s, &item{outline: outline, content: content, look: look{fill: paint{ink: "image", alpha: s.opacity}, opacity: 1, effects: s.effects}})
	}
}

// add places an item on the page, unless it has no paint.
func (r *reader) add(e *element, s *state, it *item) {
	if it.fill.alpha == 0 && it.stroke.alpha == 0 || len(it.outline.Ops) == 0 || s.visibility == "hidden" || s.visibility == "collapse" {
		return
	}
	it.outline.Transform(s.matrix, 0)
	it.box, it.clip, it.part, it.label = it.outline.Bounds(), s.clip, s.part, e.get("aria-label")
	if it.noun = nounOf(e, s); len(r.items) == 0 && s.part.role == "" && nearBox(it.box, scene.BoxOf(0, 0, r.Width, r.Height)) {
		it.noun = "background"
	}
	shown := it.reach().Intersect(scene.BoxOf(0, 0, r.Width, r.Height))
	if it.clip != nil {
		shown = shown.Intersect(it.clip.window)
	}
	// A text's box is only an estimate, since the viewer picks the font.
	it.blank = it.font == "" && (shown.X2-shown.X1 < 1e-9 || shown.Y2-shown.Y1 < 1e-9)
	r.items = append(r.items, it)
}
