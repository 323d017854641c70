package drawn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/scene"
)

// part says where in the chart an item belongs. It is read from classes and ARIA labels, and only words a difference.
type part struct {
	role   string // of the nearest group that has one, such as "mark" or "axis-label"
	kind   string // of the mark, such as "rect"
	panel  *panel // nil outside any
	guide  *guide
	header *header
	// origin is the corner of the plot or guide, which carries the item along when the layout shifts.
	origin scene.Point
}

// panel is a cell of a facet, or a view of a concatenation.
type panel struct {
	parent  *panel
	class   string
	origin  scene.Point
	title   []string
	headers *[]*header // those of the facet around it

	key  string // finds the same panel in another picture
	name string
	own  []*header
}

// header labels a row or a column of a facet.
type header struct {
	row    bool
	origin scene.Point
	title  []string
}

// guide is an axis, a legend or a title.
type guide struct {
	kind  string // "x axis", "y axis", "axis", "legend", "title" or "header"
	label string // from ARIA
	panel *panel
	key   string
	texts map[string][]string // by role
}

func (g *guide) id() string {
	if g == nil {
		return ""
	}
	return g.key
}

func (p *panel) id() string {
	if p == nil {
		return ""
	}
	return p.key
}

// partOf returns the part that a group's children belong to.
func (r *reader) partOf(e *element, s *state) *part {
	p, role, name := *s.part, "", ""
	for class := range strings.FieldsSeq(e.get("class")) {
		if rest, ok := strings.CutPrefix(class, "role-"); ok && role == "" {
			role = rest
		} else if rest, ok := strings.CutPrefix(class, "mark-"); ok {
			p.kind = rest
		} else {
			name = class
		}
	}
	if role == "" {
		return s.part
	}
	p.role = role
	origin, label := scene.Point{X: s.matrix.E, Y: s.matrix.F}, e.get("aria-label")
	framed := slices.ContainsFunc(e.children, func(child *element) bool { return child.get("class") == "background" })
	switch {
	case p.guide != nil:
	case role == "frame":
		p.origin = origin
	case role == "scope" && (name != "" || framed && !holdsClip(e)):
		p.panel, p.origin = &panel{parent: p.panel, class: name, origin: origin, headers: r.headersIn(p.panel)}, origin
		r.panels = append(r.panels, p.panel)
	case strings.HasSuffix(role, "-header") || strings.HasSuffix(role, "-footer"):
		p.header = &header{row: strings.HasPrefix(role, "row"), origin: origin}
		*r.headersIn(p.panel) = append(*r.headersIn(p.panel), p.header)
	case role == "axis" && e.get("aria-hidden") == "true" && !hasRole(e, "axis-label", "axis-title", "axis-domain", "axis-tick"):
		p.origin = origin // grid lines, which are a group of their own
	case role == "axis" || role == "legend" || role == "title":
		p.guide, p.origin = &guide{kind: role, label: label, panel: p.panel, texts: map[string][]string{}}, origin
		if role == "axis" && (strings.HasPrefix(label, "X-axis") || strings.HasPrefix(label, "Y-axis")) {
			p.guide.kind = strings.ToLower(label[:1]) + " axis"
		} else if role == "title" && (p.header != nil || strings.HasSuffix(s.part.role, "-title")) {
			p.guide.kind = "header"
		}
		r.guides = append(r.guides, p.guide)
	}
	return &p
}

// holdsClip tells a stack of rounded bars, which is also a painted scope, from a panel.
func holdsClip(e *element) bool {
	return slices.ContainsFunc(e.children, func(child *element) bool { return child.get("clip-path") != "" })
}

func hasRole(e *element, roles ...string) bool {
	return slices.ContainsFunc(e.children, func(child *element) bool {
		_, role, _ := strings.Cut(child.get("class"), "role-")
		return slices.Contains(roles, role)
	})
}

func (r *reader) headersIn(p *panel) *[]*header {
	if p == nil {
		return &r.headers
	}
	return &p.own
}

// namePanels gives panels and guides their names and keys, once all their text is known.
func (r *reader) namePanels() {
	for _, it := range r.items {
		p := it.part
		if it.font == "" || p.guide == nil {
			continue
		}
		p.guide.texts[p.role] = append(p.guide.texts[p.role], it.content)
		switch {
		case p.role != "title-text":
		case p.header != nil:
			p.header.title = append(p.header.title, it.content)
		case p.panel != nil && p.guide.kind == "title":
			p.panel.title = append(p.panel.title, it.content)
		}
	}
	siblings := map[*panel]int{}
	for _, p := range r.panels {
		siblings[p.parent]++
		names := p.labels()
		// A facet's cells are known by their values and a repeat's by their fields, wherever they move. Others are counted.
		if p.class == "" || strings.HasSuffix(p.class, "child") {
			p.key = strings.Join(names, "\n")
		} else if strings.Contains(p.class, "child__") {
			p.key = p.class
		}
		p.key = r.unique(p.parent.id() + "/" + p.key)
		if p.name = strconv.Itoa(siblings[p.parent]); len(names) > 0 {
			p.name = quote(strings.Join(names, ", "))
		}
		if p.parent != nil {
			p.name = p.parent.name + " / " + p.name
		}
	}
	for _, g := range r.guides {
		key := g.panel.id() + "\x00" + g.kind
		if g.kind == "legend" {
			key += speech(g.label).subject
		}
		g.key = r.unique(key)
	}
}

// labels returns a panel's title, or else those of the headers in line with it.
func (p *panel) labels() (names []string) {
	if len(p.title) > 0 {
		return []string{strings.Join(p.title, " ")}
	}
	for _, h := range *p.headers {
		if len(h.title) > 0 && (h.row && near(h.origin.Y, p.origin.Y) || !h.row && near(h.origin.X, p.origin.X)) {
			names = append(names, strings.Join(h.title, " "))
		}
	}
	return names
}

func (r *reader) unique(key string) string {
	r.seen[key]++
	return key + "#" + strconv.Itoa(r.seen[key])
}

// nounOf returns what a chart's author calls an element.
func nounOf(e *element, s *state) string {
	p := s.part
	switch {
	case e.get("class") == "background" || e.get("class") == "foreground":
		return "frame"
	case p.role == "axis-grid":
		return "grid line"
	case p.role == "axis-domain":
		return "line"
	case p.role == "title-text":
		return "text"
	case p.role != "mark":
		return cmp.Or(p.role[strings.LastIndexByte(p.role, '-')+1:], "shape")
	}
	switch noun := cmp.Or(strings.TrimSuffix(e.get("aria-roledescription"), " mark"), p.kind); noun {
	case "bar", "tick", "line", "area", "rule", "trail", "image", "arc", "point", "box":
		return noun
	case "errorbar", "errorband":
		return "error " + noun[len("error"):]
	}
	switch p.kind {
	case "symbol":
		return "point"
	case "rect":
		return "rectangle"
	case "text":
		return "label"
	}
	return cmp.Or(p.kind, "mark")
}
