package layout

import (
	"cmp"
	"strings"

	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
	"github.com/prism/prism/internal/view"
)

// settled returns a title, which may be nil, with the values of its expressions.
func settled(env view.Env, def *view.Title) *view.Title {
	if def == nil || def.Resettle == nil {
		return def
	}
	return def.Resettle(env)
}

// addTitle puts a title, unless it is nil, outside all that is in the frame.
func (b *builder) addTitle(f *frame, env view.Env, def *view.Title) {
	t := settled(env, def)
	if t == nil {
		return
	}
	g, box := drawTitle(t, b.env.Fonts)
	if isSide(t.Orient) {
		d := along(t.Orient)
		from, to := 0.0, d.length(f.group)
		if !t.OnRectangle {
			from, to = d.edges(f.taken)
		}
		if t.Orient == view.Left { // where text reads upwards
			from, to = to, from
		}
		*d.position(g) = from + float64(fraction(t.Anchor)*(to-from))
		*d.other().position(g) = titleDistance(t, f.taken, box)
	}
	f.add(g, box.Translate(g.X, g.Y))
}

func isSide(o view.Orient) bool { return o.Horizontal() || o == view.Left || o == view.Right }

// titleDistance returns the coordinate of a title's origin across its side. As in Vega, it
// takes the origin to be at the top of the text, whatever the baseline and angle are.
func titleDistance(t *view.Title, taken, title scene.Box) float64 {
	switch t.Orient {
	case view.Left:
		return taken.X1 - title.Width() - t.Offset
	case view.Right:
		return taken.X2 + title.Width() + t.Offset
	case view.Bottom:
		return taken.Y2 + t.Offset
	default:
		return taken.Y1 - title.Height() - t.Offset
	}
}

// drawTitle returns a title at the origin, and its bounds.
func drawTitle(t *view.Title, fonts *text.Fonts) (*scene.Group, scene.Box) {
	g := scene.NewGroup("title")
	g.ZIndex, g.Aria.Hidden = t.ZIndex, t.AriaHidden
	main := drawCaption(t, &t.Text, "title-text", fonts)
	describe(main, "title", "Title", t.Text.Lines)
	g.Add(main)
	box := main.Bounds(fonts)
	if t.Subtitle.Lines == nil {
		return g, box
	}

	sub := drawCaption(t, &t.Subtitle, "title-subtitle", fonts)
	describe(sub, "subtitle", "Subtitle", t.Subtitle.Lines)
	switch t.Orient {
	case view.Left:
		sub.X.One = box.Width() + t.SubtitlePadding
	case view.Right:
		sub.X.One = -box.Width() - t.SubtitlePadding
	default:
		sub.Y.One = box.Height() + t.SubtitlePadding
	}
	g.Add(sub)
	return g, box.Union(sub.Bounds(fonts))
}

func drawCaption(t *view.Title, c *view.Caption, role string, fonts *text.Fonts) *scene.Mark {
	m := scene.NewMark(scene.Text, role, 1)
	m.SetStyle(c.Style)
	m.SetFont(c.Font)
	m.Dx.One, m.Dy.One, m.LineHeight.One, m.LineBreak = c.Dx, c.Dy, c.LineHeight, c.LineBreak
	m.Limit.One, m.Ellipsis.One, m.RTL.One = c.Limit, c.Ellipsis, c.RTL

	lines := c.Lines
	if c.Wrap && c.Limit > 0 {
		if lines = wrap(c, fonts); t.Baseline == "middle" {
			m.Dy.One -= float64(float64(float64(len(lines)-len(c.Lines))*cmp.Or(c.LineHeight, c.Font.Size+2)) / 2)
		}
	}
	if len(lines) == 1 {
		m.Text.One = lines[0]
	} else if len(lines) > 1 {
		m.Lines.One = lines
	}

	switch {
	case t.Align != "":
		m.Align.One = scene.ParseAlign(t.Align)
	case t.Anchor == view.End:
		m.Align.One = scene.Right
	case t.Anchor != view.Start:
		m.Align.One = scene.Center
	}
	m.Baseline.One = scene.Top
	if t.Baseline != "" {
		m.Baseline.One = scene.ParseBaseline(t.Baseline)
	}
	switch {
	case t.Angle != nil:
		m.Angle.One = *t.Angle
	case t.Orient == view.Left:
		m.Angle.One = -90
	case t.Orient == view.Right:
		m.Angle.One = 90
	}
	return m
}

// wrap breaks the lines that the caption's limit would cut.
func wrap(c *view.Caption, fonts *text.Fonts) []string {
	lines := c.Lines
	if len(lines) == 1 && c.LineBreak != "" {
		lines = strings.Split(lines[0], c.LineBreak)
	}
	var wrapped []string
	for _, line := range lines {
		wrapped = append(wrapped, fonts.Wrap(line, c.Font, c.Limit)...)
	}
	return wrapped
}

func describe(m *scene.Mark, role, name string, lines []string) {
	m.AriaRoleDescription = role
	m.Description = func(dst []byte, _ int) []byte {
		return append(dst, name+" text '"+strings.Join(lines, " ")+"'"...)
	}
}
