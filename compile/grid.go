package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/internal/view"
)

// grid settles how the children of a facet or concatenation are placed.
func (c *compiler) grid(m *model) view.Grid {
	v := m.spec
	config, align := c.config.Concat, "each"
	if m.kind == facetKind {
		config, align = c.config.Facet, facetAlignment(m)
	}
	spacing := early(c, config.Spacing, "the spacing")
	track := func(gap *lang.Prop[float64], aligned *lang.Prop[string], center *lang.Prop[bool]) view.Track {
		t := view.Track{Spacing: spacing, Align: alignmentNamed(align), Center: early(c, center, "center")}
		if gap != nil {
			t.Spacing = early(c, gap, "the spacing")
		}
		if v.Align != nil { // which replaces the default in both directions
			t.Align = alignmentNamed(early(c, aligned, "align"))
		}
		return t
	}
	return view.Grid{
		Columns: c.columns(m),
		Across:  track(v.Spacing.ForColumn(), v.Align.ForColumn(), v.Center.ForColumn()),
		Down:    track(v.Spacing.ForRow(), v.Align.ForRow(), v.Center.ForRow()),
		Flush:   early(c, v.Bounds, "bounds") == "flush",
	}
}

// columns returns the number of children in a row of a concatenation or a wrapped facet, or 0 for all.
func (c *compiler) columns(m *model) int {
	config := c.config.Concat
	switch {
	case m.spec.VConcat != nil:
		return 1
	case m.spec.HConcat != nil:
		return 0
	case m.kind == facetKind:
		config = c.config.Facet
	}
	columns := early(c, lang.First(m.spec.Columns, config.Columns), "the number of columns")
	return max(0, portable.Int(columns))
}

// facetAlignment gives all panels the same room, unless they may differ in size along a direction that no field lines up.
func facetAlignment(m *model) string {
	f := m.spec.Facet
	if f.Row == nil && !m.sharesScale(lang.X) || f.Column == nil && !m.sharesScale(lang.Y) {
		return "none"
	}
	return "all"
}

func alignmentNamed(name string) view.Alignment {
	switch name {
	case "all":
		return view.AlignAll
	case "each":
		return view.AlignEach
	}
	return view.AlignNone
}
