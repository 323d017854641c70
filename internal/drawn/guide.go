package drawn

import (
	"slices"
	"strings"
)

// spoken is what the ARIA label of an axis or a legend tells.
type spoken struct {
	subject  string // "a linear scale", or a legend's "fill color"
	from, to string // the ends of a continuous scale
}

// speech reads a label such as "Y-axis titled 'Price' for a linear scale with values from 0 to 90".
func speech(label string) (s spoken) {
	if _, rest, titled := strings.Cut(label, "' for "); titled {
		label = rest
	} else if _, label, titled = strings.Cut(label, " for "); !titled {
		return s
	}
	subject, values, _ := strings.Cut(label, " with ")
	if ends, ok := strings.CutPrefix(values, "values from "); ok {
		s.from, s.to, _ = strings.Cut(strings.ReplaceAll(ends, ", 12:00:00 AM", ""), " to ")
	}
	s.subject = subject
	return s
}

func (g *guide) name() string {
	if title := g.text("legend-title"); title != "" {
		return "the legend " + quote(title)
	}
	if g.kind == "header" {
		return "a header"
	}
	return "the " + g.kind
}

func (g *guide) text(role string) string { return strings.Join(g.texts[role], " ") }

// guides says what the axes, legends and titles that look different now tell.
func (s *summary) guides(d *Difference, sections []*section) {
	changed := map[string]bool{}
	for _, sec := range sections {
		if g := sec.part.guide; g != nil && !s.told[g.panel.id()] {
			changed[g.key] = true
		}
	}
	// Headers and their axes come and go with a facet's panels.
	refaceted := len(s.findings) > 0
	before, after := guidesByKey(d.Before), guidesByKey(d.After)
	for _, g := range slices.Concat(d.After.guides, d.Before.guides) {
		if !changed[g.key] {
			continue
		}
		delete(changed, g.key)
		was, now := before[g.key], after[g.key]
		if refaceted && (g.kind == "header" || (was == nil || now == nil) && strings.HasSuffix(g.kind, "axis")) {
			s.told[g.key] = true
			continue
		}
		if was != nil && now != nil {
			s.guide(was, now)
			continue
		}
		name, verb := g.name(), verbAdded
		if title := g.text("title-text"); title != "" {
			name = "the " + g.kind + " " + quote(title)
		}
		if now == nil {
			verb = verbRemoved
		}
		s.told[g.key], s.rescaled = true, s.rescaled || strings.HasSuffix(g.kind, "axis")
		s.say(rankGuide, g.panel, name+" was "+verb)
	}
}

func guidesByKey(p *Picture) map[string]*guide {
	guides := map[string]*guide{}
	for _, g := range p.guides {
		guides[g.key] = g
	}
	return guides
}

func (s *summary) guide(was, now *guide) {
	say := func(sentence string) { s.say(rankGuide, now.panel, sentence) }
	for _, role := range [...]struct{ role, name string }{
		{"title-text", "the " + now.kind}, {"title-subtitle", "the subtitle"},
		{"axis-title", "the title of the " + now.kind}, {"legend-title", "the title of the legend"},
	} {
		switch old, text := was.text(role.role), now.text(role.role); {
		case old == text:
			continue
		case old == "":
			say(role.name + " " + quote(text) + " was added")
		case text == "":
			say(role.name + " " + quote(old) + " was removed")
		default:
			say(role.name + " now reads " + quote(text) + " (was " + quote(old) + ")")
		}
		s.told[now.key+role.role] = true
	}
	values := valueChanges(was, now)
	for _, change := range values {
		say(now.name() + " " + change)
	}
	if len(values) > 0 {
		s.told[now.key], s.rescaled = true, s.rescaled || now.kind != "legend"
	}
}

// valueChanges says how the values on an axis or a legend differ.
func valueChanges(was, now *guide) (changes []string) {
	a, b := speech(was.label), speech(now.label)
	if a.subject != b.subject && a.subject != "" && b.subject != "" {
		changes = append(changes, "now has "+short(b.subject)+" (was "+short(a.subject)+")")
	}
	switch {
	case a.to == "" || b.to == "":
	case a.from != b.from && a.to != b.to:
		changes = append(changes, "now runs from "+short(b.from)+" to "+short(b.to)+" (was "+short(a.from)+" to "+short(a.to)+")")
	case a.from != b.from:
		changes = append(changes, "now starts at "+short(b.from)+" (was "+short(a.from)+")")
	case a.to != b.to:
		changes = append(changes, "now ends at "+short(b.to)+" (was "+short(a.to)+")")
	}
	if len(changes) > 0 {
		return changes
	}
	role, noun := "axis-label", "label"
	if now.kind == "legend" {
		role, noun = "legend-label", "entry"
	}
	old, labels := was.texts[role], now.texts[role]
	some := func(verb string, names []string) {
		if len(names) > 0 {
			changes = append(changes, verb+" "+counted(len(names), noun)+": "+list(names))
		}
	}
	some("gained", quotedWithout(labels, old))
	some("lost", quotedWithout(old, labels))
	if len(changes) == 0 && len(old) == len(labels) && !slices.Equal(old, labels) {
		changes = append(changes, "is in a new order: "+list(quotedWithout(labels, nil)))
	}
	return changes
}

func quotedWithout(texts, others []string) (rest []string) {
	known := make(map[string]bool, len(others))
	for _, text := range others {
		known[text] = true
	}
	for _, text := range texts {
		if !known[text] {
			rest = append(rest, quote(text))
		}
	}
	return rest
}
