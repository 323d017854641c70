package guide

import (
	"strings"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// newText returns a text mark with an item for each row, as yet empty and unplaced.
// align and baseline apply where the lettering has none of its own.
func newText(r *rows, role string, l *view.Lettering, align scene.Attr[scene.Align], baseline scene.Attr[scene.Baseline]) *scene.Mark {
	m := scene.NewMark(scene.Text, role, r.len())
	m.Fill = scene.Map(each(r, l.Color, asString), scene.Color)
	m.FillOpacity = each(r, l.Opacity, asNumber)
	m.Font = each(r, l.Font, asString)
	m.FontSize = each(r, l.FontSize, asNumber)
	m.FontWeight = each(r, l.FontWeight, asString)
	m.FontStyle = each(r, l.FontStyle, asString)
	m.LineHeight, m.LineBreak, m.Limit = scene.One(l.LineHeight), l.LineBreak, scene.One(l.Limit)
	m.Dx, m.Dy = scene.One(l.Dx), scene.One(l.Dy)
	m.Stroke, m.StrokeWidth = scene.One(l.Outline), scene.One(l.OutlineWidth)
	m.Align, m.Baseline = align, baseline
	if isSet(l.Align) {
		m.Align = scene.Map(each(r, l.Align, asString), scene.ParseAlign)
	}
	if isSet(l.Baseline) {
		m.Baseline = scene.Map(each(r, l.Baseline, asString), scene.ParseBaseline)
	}
	return m
}

func isSet(keyword view.Varying[string]) bool { return keyword.Value != "" || keyword.Cases != nil }

// setLabels gives each item its row's label, or what rewrite makes of the row.
func setLabels(m *scene.Mark, r *rows, rewrite *expr.Expr, wrap bool) {
	var rewritten table.Column
	if rewrite != nil && r.len() > 0 {
		rewritten = r.eval(rewrite)
	}
	m.Text = scene.Each(make([]string, m.Len))
	for i, label := range r.labels {
		if rewritten != nil {
			label = rewritten.ValueAt(i)
		}
		if label.Kind() != table.KindList {
			m.Text.Each[i] = asString(label)
		} else if label.Len() > 0 {
			lines := make([]string, label.Len())
			for k, line := range label.Items() {
				lines[k] = asString(line)
			}
			m.Lines.Set(i, m.Len, lines)
		}
		if wrap && m.Limit.One > 0 && r.env.Panel.Context().Err() == nil {
			wrapItem(r.env, m, i)
		}
	}
}

// wrapItem breaks the lines of an item that its limit would cut.
func wrapItem(env Env, m *scene.Mark, i int) {
	var wrapped []string
	for _, line := range linesOf(m, i) {
		wrapped = append(wrapped, env.Fonts.Wrap(line, m.FontAt(i), m.Limit.One)...)
	}
	if len(wrapped) > 1 {
		m.Lines.Set(i, m.Len, wrapped)
	}
}

func linesOf(m *scene.Mark, i int) []string {
	if lines := m.Lines.At(i); lines != nil {
		return lines
	}
	if m.LineBreak != "" {
		return strings.Split(m.Text.At(i), m.LineBreak)
	}
	return []string{m.Text.At(i)}
}

// laterLines returns the height that an item's lines after the first add to it.
func laterLines(m *scene.Mark, i int) float64 {
	height := m.LineHeight.At(i)
	if height == 0 {
		height = m.FontSize.At(i) + 2
	}
	return float64(float64(len(linesOf(m, i))-1) * height)
}

// newTitle returns the one-item mark of a guide's title, unplaced.
func newTitle(env Env, role string, l *view.Lettering, lines []string, align scene.Align, baseline scene.Baseline) *scene.Mark {
	m := newText(single(env), role, l, scene.One(align), scene.One(baseline))
	if len(lines) == 1 {
		m.Text = scene.One(lines[0])
	} else {
		m.Lines = scene.One(lines)
	}
	return m
}

// alignAt returns the alignment that keeps text inside the side that it is anchored on.
func alignAt(anchor view.Anchor) scene.Align {
	switch anchor {
	case view.Start:
		return scene.Left
	case view.End:
		return scene.Right
	default:
		return scene.Center
	}
}
