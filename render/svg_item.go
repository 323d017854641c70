package render

import (
	"cmp"
	"slices"

	"github.com/prism/prism/internal/scene"
)

// svgItems writes the items of one mark, an element each. It changes nothing
// but the scratch space that it is given.
type svgItems struct {
	job  *job
	mark *scene.Mark
	own  properties // stated on each item rather than on the container
	role string     // the attributes that follow an ARIA label
	// Some paint is a radial gradient, whose definition depends on the shape that it paints.
	radial bool
	// An item that is not hidden has no style or font of its own to state.
	inherits bool
	// digests are those of an image mark's files, by address.
	digests map[string]string
}

// svgScratch is the working space of one goroutine.
type svgScratch struct {
	path  scene.Path
	text  []byte
	lines []string
}

func newSVGItems(m *scene.Mark, j *job) svgItems {
	items := svgItems{job: j, mark: m, own: varying(m)}
	items.radial = slices.ContainsFunc(values(&m.Fill), isRadial) || slices.ContainsFunc(values(&m.Stroke), isRadial)
	if shapeCount(m) == 1 || items.radial {
		items.own = allProperties
	}
	items.inherits = items.own == compositing && !m.Opacity.Varies() && m.Opacity.One >= 1 && !m.Blend.Varies() && m.Blend.One == ""
	if m.Description != nil && !m.AriaHidden {
		role := appendAttr(make([]byte, 0, 64), "role", cmp.Or(m.AriaRole, "graphics-symbol"))
		items.role = string(appendAttr(role, "aria-roledescription", cmp.Or(m.AriaRoleDescription, m.Kind.String()+" mark")))
	}
	return items
}

// appendShared appends the attributes that every item inherits.
func (s *svgItems) appendShared(b []byte) []byte {
	style := s.mark.StyleAt(0)
	return s.appendFont(appendStyle(b, &style, ^s.own, 1), 0, ^s.own)
}

// aspect returns the width of item i over its height, if any paint needs it.
func (s *svgItems) aspect(i int, scratch *svgScratch) float64 {
	if !s.radial {
		return 1
	}
	if s.mark.Kind == scene.Text {
		return aspectOf(s.mark.ItemBounds(i, s.job.Fonts))
	}
	scratch.path.Reset()
	s.mark.Outline(&scratch.path, i)
	return aspectOf(scratch.path.Bounds())
}

// chunkBytes is how much markup is gathered at most, however long the items' text is.
const chunkBytes = 4 << 20

// appendRange appends items until they or the room run out, and returns the first that it left.
func (s *svgItems) appendRange(b []byte, from, to int, scratch *svgScratch) ([]byte, int) {
	m := s.mark
	for i := from; i < to; i++ {
		if len(b) > chunkBytes {
			return b, i
		}
		if hidden(m, i) && m.Kind != scene.Text {
			continue
		}
		link := m.Href.At(i)
		if link == "" || !safeLink(link) {
			b = s.appendItem(b, i, scratch)
			continue
		}
		b = append(appendAttr(append(b, "<a"...), "xlink:href", link), '>')
		b = append(s.appendItem(b, i, scratch), "</a>"...)
	}
	return b, to
}

func (s *svgItems) appendItem(b []byte, i int, scratch *svgScratch) []byte {
	m := s.mark
	b, element := s.openElement(b, i, scratch)
	if !s.inherits || hidden(m, i) {
		b = s.appendOwn(b, i, scratch)
	}
	if s.role != "" {
		if scratch.text = m.Description(scratch.text[:0], i); len(scratch.text) > 0 {
			b = append(appendEscaped(append(b, ` aria-label="`...), scratch.text), '"')
			b = append(b, s.role...)
		}
	}
	if s.job.Hover && m.Value != nil {
		scratch.text = m.Value(scratch.text[:0], i)
		b = append(appendEscaped(openAttr(b, "data-value"), scratch.text), '"')
		if m.Sets != "" {
			b = append(appendEscaped(openAttr(b, "data-params"), []byte(m.Sets)), '"')
		}
	}
	var tooltip []byte
	if m.Tooltip != nil {
		scratch.text = m.Tooltip(scratch.text[:0], i)
		tooltip = scratch.text
		if s.job.Hover {
			if describesWhole(m, tooltip) {
				b = appendTooltipAttr(b, tooltip)
			}
			tooltip = nil // a browser would show a title over the page's own tooltip
		}
	}
	if len(tooltip) == 0 && m.Kind != scene.Text {
		return append(b, "/>"...)
	}
	b = append(b, '>')
	if len(tooltip) > 0 {
		b = append(appendEscaped(append(b, "<title>"...), tooltip), "</title>"...)
	}
	if m.Kind == scene.Text {
		b = s.appendLines(b, i, scratch)
	}
	return append(append(append(b, "</"...), element...), '>')
}

// appendOwn appends the style and font that item i does not inherit.
func (s *svgItems) appendOwn(b []byte, i int, scratch *svgScratch) []byte {
	style, own := s.mark.StyleAt(i), s.own
	if hidden(s.mark, i) {
		// Vega keeps the labels that it removes for overlapping, and pages and tests that read its SVG count on them.
		style.Opacity, own = 0, own|compositing
	}
	return s.appendFont(appendStyle(b, &style, own, s.aspect(i, scratch)), i, own)
}

// openElement starts the element of item i with its geometry, and returns its name.
func (s *svgItems) openElement(b []byte, i int, scratch *svgScratch) ([]byte, string) {
	m := s.mark
	switch x, y := m.Position(i); {
	case m.Kind == scene.Text:
		return appendTextPlace(append(b, "<text"...), m.LabelAt(i)), "text"
	case m.Kind == scene.Image:
		return s.appendImage(append(b, "<image"...), i), "image"
	case m.Kind == scene.Symbol && m.IsCircle(i):
		b = appendNumber(append(b, `<circle cx="`...), x)
		b = appendNumber(append(b, `" cy="`...), y)
		return append(appendNumber(append(b, `" r="`...), max(0, m.SymbolRadius(i))), '"'), "circle"
	case m.Kind == scene.Rule:
		b = appendNumberAttr(appendNumberAttr(append(b, "<line"...), "x1", x), "y1", y)
		return appendNumberAttr(appendNumberAttr(b, "x2", m.X2.At(i)), "y2", m.Y2.At(i)), "line"
	case m.Kind == scene.Rect && m.Corners.At(i) == scene.Corners{}:
		// A path, since a rect with no width or height would lose its stroke too.
		width := m.Width.At(i)
		b = appendNumbers(append(b, `<path d="M`...), ',', x, y)
		b = appendNumber(append(appendNumber(append(b, 'h'), width), 'v'), m.Height.At(i))
		return append(appendNumber(append(b, 'h'), -width), `Z"`...), "path"
	}
	scratch.path.Reset()
	m.Outline(&scratch.path, i)
	return appendPathAttr(append(b, "<path"...), &scratch.path), "path"
}

func appendTextPlace(b []byte, l scene.Label) []byte {
	if l.Angle == 0 {
		return appendTranslate(b, l.X+l.Dx, l.Y+l.Dy)
	}
	b = appendNumbers(append(b, ` transform="translate(`...), ',', l.X, l.Y)
	b = appendNumber(append(b, ") rotate("...), l.Angle)
	if l.Dx != 0 || l.Dy != 0 {
		b = appendNumbers(append(b, ") translate("...), ',', l.Dx, l.Dy)
	}
	return append(b, `)"`...)
}

// measuredFamilies have the metrics that layout used. A viewer's own idea of
// sans-serif may be much wider, and would make labels collide.
const measuredFamilies = "Arial, Liberation Sans, sans-serif"

func (s *svgItems) appendFont(b []byte, i int, set properties) []byte {
	m := s.mark
	if m.Kind != scene.Text {
		return b
	}
	font := m.FontAt(i)
	if set&textAnchor != 0 {
		b = append(b, [...]string{"", ` text-anchor="middle"`, ` text-anchor="end"`}[m.Align.At(i)]...)
	}
	if set&fontFamily != 0 {
		if font.Family == "" || font.Family == "sans-serif" {
			font.Family = measuredFamilies
		}
		b = appendAttr(b, "font-family", font.Family)
	}
	if set&fontSize != 0 {
		b = append(appendNumber(openAttr(b, "font-size"), max(0, font.Size)), `px"`...)
	}
	if set&fontFace != 0 && font.Weight != "" {
		b = appendAttr(b, "font-weight", font.Weight)
	}
	if set&fontFace != 0 && font.Style != "" {
		b = appendAttr(b, "font-style", font.Style)
	}
	return b
}

func (s *svgItems) appendLines(b []byte, i int, scratch *svgScratch) []byte {
	scratch.lines = s.mark.AppendLines(scratch.lines[:0], i, s.job.Fonts)
	if len(scratch.lines) == 1 {
		return appendEscaped(b, scratch.lines[0])
	}
	lineHeight := s.mark.LabelAt(i).LineHeight
	for n, line := range scratch.lines {
		// Not dy, which viewers skip on an empty line.
		b = appendNumberAttr(append(b, `<tspan x="0"`...), "y", float64(n)*lineHeight)
		b = append(appendEscaped(append(b, '>'), line), "</tspan>"...)
	}
	return b
}

func (s *svgItems) appendImage(b []byte, i int) []byte {
	m := s.mark
	url := m.URL.At(i)
	if url != "" && safeImage(url) {
		b = appendAttr(b, "xlink:href", url)
	}
	if digest := s.digests[url]; digest != "" {
		b = appendAttr(b, "data-digest", digest)
	}
	box := m.ImageBox(i, 0, 0)
	if p := s.job.pictures[url]; p != nil {
		box = m.ImageBox(i, float64(p.width), float64(p.height))
	}
	b = appendNumberAttr(appendNumberAttr(b, "x", box.X1), "y", box.Y1)
	b = appendNumberAttr(appendNumberAttr(b, "width", box.Width()), "height", box.Height())
	if m.Stretch.At(i) {
		b = append(b, ` preserveAspectRatio="none"`...)
	}
	if m.Pixelated.At(i) {
		b = append(b, ` image-rendering="optimizeSpeed"`...)
	}
	return b
}
