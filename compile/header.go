package compile

import (
	"math"
	"strings"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/view"
)

// headerProps returns the properties of a facet field's header, over those of the configs. It is never nil.
func (c *compiler) headerProps(d *def) *lang.Header {
	var own *lang.Header
	if d.Header != nil && !d.Header.Null {
		// Orient is shorthand for the other two, here but not in a config.
		own = lang.Merge(&lang.Header{LabelOrient: d.Header.Orient, TitleOrient: d.Header.Orient}, d.Header)
	}
	return lang.Merge(c.headerConfig(d.channel), own)
}

func (c *compiler) headerConfig(ch lang.Channel) *lang.Header {
	switch ch {
	case lang.Row:
		return lang.Merge(c.config.Header, c.config.HeaderRow)
	case lang.Column:
		return lang.Merge(c.config.Header, c.config.HeaderColumn)
	default:
		return lang.Merge(c.config.Header, c.config.HeaderFacet)
	}
}

// withHeaderFormat gives a facet's field the format that the configs have for its header, unless it has its own.
func (c *compiler) withHeaderFormat(d *def) *def {
	if config := c.headerConfig(d.channel); !d.Header.IsNull() && (config.Format != nil || config.FormatType != nil) {
		d.Header = lang.Merge(&lang.Header{GuideText: lang.GuideText{Format: config.Format, FormatType: config.FormatType}}, d.Header)
	}
	return d
}

// header settles the labels and title of one direction of a facet.
func (c *compiler) header(m *model, d *def) *view.Header {
	p, h := c.headerProps(d), &view.Header{}
	usual := view.Top
	if d.channel == lang.Row {
		usual = view.Left
	}

	side := view.Orient(early(c, p.LabelOrient, "a header's orient"))
	if side == "" {
		side = usual
	}
	// Vega-Lite cannot switch off the labels that are on the panels.
	h.InPanels = d.channel == lang.FacetChannel || side.Horizontal() != usual.Horizontal()
	own := lang.First(d.Header, &lang.Header{})
	if h.InPanels || !own.Null && lang.First(own.Labels, c.config.Header.Labels).Or(true) {
		h.Label = c.settleTitle(turned(&lang.Title{
			Style: []string{"guide-label"}, Frame: lang.Of("group"),
			Align: p.LabelAlign, Anchor: p.LabelAnchor, Angle: p.LabelAngle, Baseline: p.LabelBaseline, Color: p.LabelColor,
			Font: p.LabelFont, FontSize: p.LabelFontSize, FontStyle: p.LabelFontStyle, FontWeight: p.LabelFontWeight,
			Limit: p.LabelLimit, LineHeight: p.LabelLineHeight, Offset: p.LabelPadding,
		}, side, p.LabelAngle.Or(math.NaN())), p.LabelWrap.Or(false))
		h.LabelExpr = c.headerLabelExpr(d, p)
	}

	if side = view.Orient(early(c, p.TitleOrient, "a header's orient")); side == "" {
		side = usual
	}
	h.TitleSide = side
	if text := c.headerTitle(m, d); text != nil && (m.parent == nil || m.parent.facetBy(d.channel) == nil) {
		h.Title = c.settleTitle(turned(&lang.Title{
			Text: text, Style: []string{"guide-title"},
			Align: p.TitleAlign, Anchor: p.TitleAnchor, Angle: p.TitleAngle, Baseline: p.TitleBaseline, Color: p.TitleColor,
			Font: p.TitleFont, FontSize: p.TitleFontSize, FontStyle: p.TitleFontStyle, FontWeight: p.TitleFontWeight,
			Limit: p.TitleLimit, LineHeight: p.TitleLineHeight, Offset: p.TitlePadding,
		}, side, normalAngle(p.TitleAngle.Or(math.NaN()))), false)
	}
	return h
}

// facetBy returns the field that a view is split by on a channel, or nil.
func (m *model) facetBy(ch lang.Channel) *def {
	if m.facet == nil {
		return nil
	}
	for _, d := range m.facet.defs {
		if d.channel == ch {
			return d
		}
	}
	return nil
}

// headerTitle returns the text of a field's title, or nil. It takes in the title of a facet on the same channel directly inside.
func (c *compiler) headerTitle(m *model, d *def) *lang.Prop[lang.Text] {
	if d.Header.IsNull() {
		return nil
	}
	title := d.writtenTitle()
	if configured := c.headerConfig(d.channel).Title; title == nil && (configured == nil || !isBlank(configured.Or(nil))) {
		title = lang.Of(lang.Text{c.fieldTitle(d)})
	}
	if !title.IsExpr() && isBlank(title.Or(nil)) {
		title = nil
	}
	child := m.children[0]
	if inner := child.facetBy(d.channel); inner != nil {
		more := c.headerTitle(child, inner)
		if title.Has() && more.Has() {
			return lang.Of(lang.Text{joined(title.V) + " / " + joined(more.V)})
		}
		return lang.First(title, more)
	}
	return title
}

// headerLabelExpr returns the expression that rewrites the labels, or nil.
func (c *compiler) headerLabelExpr(d *def, p *lang.Header) *expr.Expr {
	text := p.LabelExpr.Or("")
	if text == "" {
		return nil
	}
	// Vega-Lite pastes in the expression for the label without brackets. For a field with no
	// format that is a conditional, which swallows what is added to it on either side.
	if pattern, _ := d.formats(); pattern == nil && !d.isTime() && !d.binning() && !d.is(lang.Quantitative) {
		text = strings.ReplaceAll(text, "datum.label", `isValid(datum.value) ? datum.value : ""+datum.value`)
	}
	text = strings.NewReplacer("parent.", "datum.", "parent[", "datum[").Replace(text)
	return c.program(text, p.LabelExpr.At)
}

// turned puts a header's text on a side, and aligns it to suit its anchor and its angle, which is NaN if it has none.
func turned(t *lang.Title, side view.Orient, angle float64) *lang.Title {
	align, baseline := headerAlignment(angle, side)
	switch t.Anchor.Or("") {
	case "start":
		align = "left"
	case "end":
		align = "right"
	}
	t.Orient, t.Align, t.Baseline = lang.Of(string(side)), lang.First(t.Align, lang.Of(align)), lang.First(t.Baseline, lang.Of(baseline))
	return t
}

// headerAlignment keeps turned text clear of the panels if it is above them or to their left. Vega-Lite uses the same on the other two sides.
func headerAlignment(angle float64, side view.Orient) (align, baseline string) {
	if math.IsNaN(angle) {
		return "", ""
	}
	down, up := angle > 45 && angle < 135, angle > 225 && angle < 315
	if side.Horizontal() {
		align, baseline = "left", "bottom"
		if math.Mod(angle, 180) == 0 {
			align = ""
		} else if angle > 0 && angle < 180 {
			align = "right"
		}
		if down || up {
			baseline = "middle"
		} else if angle >= 135 && angle <= 225 {
			baseline = "top"
		}
		return align, baseline
	}

	align, baseline = "right", "middle"
	if math.Mod(angle+90, 180) == 0 {
		align = "center"
	} else if angle > 90 && angle < 270 {
		align = "left"
	}
	if down {
		baseline = "top"
	} else if up {
		baseline = "bottom"
	}
	return align, baseline
}
