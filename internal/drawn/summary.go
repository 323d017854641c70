package drawn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prism/prism/internal/scene"
)

// maxSentences keeps a summary short enough to read in a log.
const maxSentences = 8

// nothingKnown is the summary when no better one is found.
const nothingKnown = "the picture changed"

// Summary says what changed, in at least one and at most a few short sentences. The most telling come first.
func (d *Difference) Summary() []string {
	s := &summary{byKey: map[string]*finding{}, told: map[string]bool{}}
	s.panels(d.Before.panels, d.After.panels, "removed")
	s.panels(d.After.panels, d.Before.panels, "added")
	sections := d.sections()
	s.guides(d, sections)
	// Marks go first, so that a guide which only moved with them is not mentioned.
	for _, guides := range []bool{false, true} {
		for _, sec := range sections {
			if (sec.part.guide != nil) == guides {
				s.section(sec)
			}
		}
	}
	for _, it := range d.restacked {
		s.count(it, "changed places in the drawing order", "")
	}
	if d.resized() {
		s.say(rankPage, nil, fmt.Sprintf("the chart is now %s × %s px (was %s × %s)",
			pixels(d.After.Width), pixels(d.After.Height), pixels(d.Before.Width), pixels(d.Before.Height)))
	}
	return s.sentences()
}

// The order of findings. Those from rankEcho on mostly follow from the others, and are said only if there is little else.
const (
	rankPanel = iota
	rankMark
	rankGuide
	rankPage
	rankEcho
	rankShift
)

// finding is one sentence, which may hold for many items and panels.
type finding struct {
	rank           int
	text           string // the sentence or, if there is a noun, its verb
	noun, of       string
	count          int
	furthest       float64
	example        string
	varied         bool   // not all the items would give that example
	panel          *panel // the first
	panels         map[string]bool
	outsideOfPanel bool
}

type summary struct {
	findings []*finding
	byKey    map[string]*finding
	// told holds the keys of the panels and guides that a sentence has dealt with, of the roles in a guide, and the ways in which plots moved.
	told map[string]bool
	// rescaled is set once an axis is known to show other values.
	rescaled bool
}

func (s *summary) find(rank int, in *panel, text, noun, of string) *finding {
	key := text + "\x00" + noun + "\x00" + of
	f := s.byKey[key]
	if f == nil {
		f = &finding{rank: rank, text: text, noun: noun, of: of, panel: in, panels: map[string]bool{}}
		s.byKey[key], s.findings = f, append(s.findings, f)
	}
	if f.outsideOfPanel = f.outsideOfPanel || in == nil; in != nil {
		f.panels[in.key] = true
	}
	return f
}

func (s *summary) say(rank int, in *panel, sentence string) { s.find(rank, in, sentence, "", "") }

// count adds an item to the sentence with that verb. The first example that is given stands for all.
func (s *summary) count(it *item, verb, example string) *finding {
	rank, of := rankMark, ""
	if g := it.part.guide; g != nil {
		rank, of = rankGuide, " of "+g.name()
	} else if it.part.role != "mark" {
		rank = rankPage
	}
	if rank != rankMark && slices.Contains([]string{verbMoved, verbResized, verbReshaped}, verb) {
		rank = rankEcho
	}
	f := s.find(rank, it.part.panel, verb, it.noun, of)
	f.count, f.example = f.count+1, cmp.Or(f.example, example)
	f.varied = f.varied || example != f.example
	return f
}

// panels reports those that only one picture has.
func (s *summary) panels(these, others []*panel, verb string) {
	known := map[string]bool{}
	for _, p := range others {
		known[p.key] = true
	}
	var names []string
	for _, p := range these {
		if !known[p.key] {
			if s.told[p.key] = true; !s.told[p.parent.id()] {
				names = append(names, p.name)
			}
		}
	}
	if len(names) > 0 {
		s.say(rankPanel, nil, fmt.Sprintf("%s %s %s: %s", counted(len(names), "panel"), were(len(names)), verb, list(names)))
	}
}

// section is the unmatched items of one kind in a panel or a guide.
type section struct {
	part       *part
	gone, come []*item
}

func (d *Difference) sections() (sections []*section) {
	type key struct{ panel, guide, role, noun string }
	byKey := map[key]*section{}
	of := func(it *item) *section {
		p := it.part
		k := key{p.panel.id(), p.guide.id(), p.role, it.noun}
		if byKey[k] == nil {
			byKey[k] = &section{part: p}
			sections = append(sections, byKey[k])
		}
		return byKey[k]
	}
	// An item may land just where another used to be. That is the same picture, but not the same story.
	kept := make([]bool, len(d.Before.items))
	for i, it := range d.After.items {
		if k := d.was[i]; k >= 0 {
			old := d.Before.items[k]
			if kept[k] = old.label == it.label && old.part.panel.id() == it.part.panel.id() && old.part.guide.id() == it.part.guide.id(); kept[k] {
				continue
			}
		}
		sec := of(it)
		sec.come = append(sec.come, it)
	}
	for k, it := range d.Before.items {
		if !kept[k] {
			sec := of(it)
			sec.gone = append(sec.gone, it)
		}
	}
	return sections
}

func (s *summary) section(sec *section) {
	p := sec.part
	if s.told[p.panel.id()] || p.guide != nil && (s.told[p.guide.key] || s.told[p.guide.key+p.role]) || p.role == "axis-grid" && s.rescaled {
		return
	}
	pairs, gone, come := pair(sec.gone, sec.come)
	// Causes come before effects: marks that went or came, then those whose values changed, which make the best examples.
	for _, it := range gone {
		if !it.blank {
			s.count(it, verbRemoved, it.example())
		}
	}
	for _, it := range come {
		if !it.blank {
			s.count(it, verbAdded, it.example())
		}
	}
	slices.SortStableFunc(pairs, func(a, b couple) int { return cmp.Compare(a.weight(), b.weight()) })
	for _, c := range pairs {
		s.couple(c)
	}
}

func (s *summary) shifted(it *item, by scene.Point) {
	how := " moved " + direction(by)
	if g := it.part.guide; g == nil {
		s.say(rankShift, it.part.panel, "the plot"+how)
		s.told[how] = true
	} else if !s.told[how] {
		s.say(rankShift, it.part.panel, g.name()+how)
	}
}

func (s *summary) sentences() (sentences []string) {
	slices.SortStableFunc(s.findings, func(a, b *finding) int { return cmp.Compare(a.rank, b.rank) })
	for _, f := range s.findings {
		if first := s.findings[0].rank; f.rank < rankEcho || f.rank == first || first == rankPage {
			sentences = append(sentences, f.sentence())
		}
	}
	if len(sentences) == 0 {
		return []string{nothingKnown}
	}
	if extra := len(sentences) - (maxSentences - 1); extra > 1 {
		sentences = append(sentences[:maxSentences-1], "and "+counted(extra, "other change"))
	}
	return sentences
}

func (f *finding) sentence() string {
	text := f.text
	if f.noun != "" {
		subject := counted(f.count, f.noun)
		if f.count == 1 && slices.Contains([]string{"background", "frame", "title", "subtitle", "gradient"}, f.noun) && text != verbAdded {
			subject = "the " + f.noun
		}
		if text == verbAdded || text == verbRemoved {
			text = were(f.count) + " " + text
		}
		if subject += f.of; f.noun == "text" {
			subject = strings.TrimPrefix(f.of, " of ")
		}
		text = subject + " " + text
	}
	if f.furthest > 0 && f.count > 1 {
		text += " by up to " + pixels(f.furthest) + " px"
	} else if f.furthest > 0 {
		text += " by " + pixels(f.furthest) + " px"
	}
	switch {
	case f.outsideOfPanel:
	case len(f.panels) == 1:
		text += " in panel " + f.panel.name
	default:
		text += " in " + counted(len(f.panels), "panel")
	}
	if f.example == "" {
		return text
	}
	if f.varied {
		return text + " (such as " + f.example + ")"
	}
	return text + " (" + f.example + ")"
}
