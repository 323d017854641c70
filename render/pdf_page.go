package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/prism/prism/internal/scene"
)

// pdfPage is the surface of one page of a PDF. Its content is in the scene's
// pixels, with y down. Each item sets the state that it needs between q and Q.
type pdfPage struct {
	doc      *pdfDocument
	box      scene.Box
	toPaper  scene.Matrix // to the page's default coordinates
	paper    [2]float64   // its width and height, in those
	userUnit int          // points in one of those
	inForm   bool         // the content is that of a form, where patterns are placed in its own coordinates
	content  []byte
	streams  []byte // references to the content so far
	links    []byte
	scratch  []byte
}

// bytesPerStream is how much content is gathered before it is compressed.
const bytesPerStream = 1 << 20

// paperMargin is half an inch, which any printer can leave.
const paperMargin = pointsPerInch / 2

func newPDFPage(d *pdfDocument, width, height float64) *pdfPage {
	p := &pdfPage{doc: d, box: scene.Box{X2: width, Y2: height}, paper: d.Paper}
	if d.Paper == [2]float64{} {
		p.userUnit = int(math.Ceil(bounded(max(width, height)*d.Scale) / maxPageSide))
		scale := d.Scale / float64(max(1, p.userUnit))
		p.toPaper, p.paper = scene.Matrix{A: scale, D: -scale, F: height * scale}, [2]float64{width * scale, height * scale}
		p.content = append(appendMatrix(p.content, p.toPaper), " cm 4 M\n"...)
		return p
	}
	scale := min((p.paper[0]-2*paperMargin)/width, (p.paper[1]-2*paperMargin)/height)
	p.toPaper = scene.Matrix{A: scale, D: -scale, E: (p.paper[0] - float64(width*scale)) / 2, F: p.paper[1] - paperMargin}
	p.content = append(appendMatrix(p.content, p.toPaper), " cm 4 M\n"...)
	// The paper's edge no longer cuts off what lies outside the chart.
	p.operator("re W n", 0, 0, width, height)
	return p
}

func (p *pdfPage) endStream() {
	p.streams = fmt.Appendf(p.streams, "%v ", p.doc.stream("", p.content))
	p.content = p.content[:0]
}

func (p *pdfPage) write(s string) { p.content = append(p.content, s...) }

// operator writes an operator after its operands.
func (p *pdfPage) operator(name string, operands ...float64) {
	p.content = appendOperator(p.content, name, operands...)
}

func appendOperator(dst []byte, name string, operands ...float64) []byte {
	for _, v := range operands {
		dst = append(appendNumber(dst, v), ' ')
	}
	return append(append(dst, name...), ' ')
}

func (p *pdfPage) transform(m scene.Matrix) {
	p.content = append(appendMatrix(p.content, m), " cm "...)
}

func (p *pdfPage) restore() {
	if p.write("Q\n"); len(p.content) >= bytesPerStream && !p.inForm {
		p.endStream()
	}
}

func appendPDFPath(dst []byte, outline *scene.Path, m scene.Matrix) []byte {
	points := outline.Points
	for _, op := range outline.Ops {
		n := op.Points()
		for _, pt := range points[:n] {
			x, y := m.Apply(pt.X, pt.Y)
			dst = append(appendNumber(append(appendNumber(dst, x), ' '), y), ' ')
		}
		dst, points = append(dst, "mlch"[op], ' '), points[n:]
	}
	return dst
}

func (p *pdfPage) clip(outline *scene.Path, m scene.Matrix) {
	p.content = append(appendPDFPath(append(p.content, "q "...), outline, m), "W n\n"...)
}

func (p *pdfPage) unclip() { p.restore() }

func (p *pdfPage) symbol(*scene.Mark, int, scene.Matrix, *brush) bool { return false }

func (p *pdfPage) shape(outline *scene.Path, m scene.Matrix, b *brush, _ bool) {
	if len(outline.Ops) > 1 {
		p.paintPath(outline, m, b, outline.Bounds)
	}
}

func (p *pdfPage) paintPath(outline *scene.Path, m scene.Matrix, b *brush, bounds func() scene.Box) {
	p.paint(b, bounds, m, func(stroke bool) {
		if p.content = appendPDFPath(p.content, outline, m); stroke {
			p.write("S ")
		} else {
			p.write("f ")
		}
	})
}

// paint calls draw for the fill and then the stroke of a brush, each with its
// state set. Bounds are those of the shape, which m maps to the page.
func (p *pdfPage) paint(b *brush, bounds func() scene.Box, m scene.Matrix, draw func(stroke bool)) {
	if b.fill.alpha > 0 && b.stroke.alpha > 0 && (b.opacity < 1 || b.blend != blendNormal) {
		plain := *b
		plain.opacity, plain.blend = 1, blendNormal
		reach := b.pen.Width * max(b.pen.MiterLimit, 2)
		form := p.form(bounds().Expand(float64(reach)).Transform(m), "/DeviceRGB", func() { p.paint(&plain, bounds, m, draw) })
		p.write("q ")
		p.composite(b.opacity, b.blend, "")
		p.write(p.doc.register(xObjects, form) + " Do ")
		p.restore()
		return
	}
	for i, k := range [...]ink{b.fill, b.stroke} {
		stroke := i == 1
		var space scene.Matrix
		if k.gradient != nil {
			space = k.gradient.space(bounds()).Then(m)
			if _, ok := invert(space); !ok {
				continue
			}
		}
		if k.alpha == 0 {
			continue
		}
		p.write("q ")
		p.setInk(k, space, b.blend)
		if stroke {
			p.setPen(b)
		}
		draw(stroke)
		p.restore()
	}
}

// form adds a transparency group of what content draws.
func (p *pdfPage) form(box scene.Box, colorSpace string, content func()) ref {
	outer, wasInForm := p.content, p.inForm
	p.content, p.inForm = nil, true
	content()
	box = box.Intersect(p.box)
	entries := fmt.Sprintf("/Subtype/Form/BBox[%s]/Resources %v/Group<</S/Transparency/I true/CS%s>>",
		appendNumbers(nil, ' ', box.X1, box.Y1, box.X2, box.Y2), p.doc.resourcesRef, colorSpace)
	form := p.doc.stream(entries, p.content)
	p.content, p.inForm = outer, wasInForm
	return form
}

// setInk sets both the filling and the stroking paint. Space places a gradient.
func (p *pdfPage) setInk(k ink, space scene.Matrix, blend blendMode) {
	if k.gradient != nil {
		p.setGradient(k, space, blend)
		return
	}
	p.composite(k.alpha, blend, "")
	// Rounded up, since some viewers truncate on the way back to a byte.
	channel := func(i int) float64 { return min(1, (float64(k.rgb[i])+0.2)/255) }
	p.operator("rg", channel(0), channel(1), channel(2))
	p.operator("RG", channel(0), channel(1), channel(2))
}

// composite sets the opacity and the blend mode, and any more entries of a graphics state.
func (p *pdfPage) composite(alpha float64, blend blendMode, more string) {
	if alpha == 1 && blend == blendNormal && more == "" {
		return
	}
	b := appendNumber(append(appendNumber(append(p.scratch[:0], "<</ca "...), alpha), "/CA "...), alpha)
	if blend != blendNormal {
		b = append(b, "/BM/"...)
		for word := range strings.SplitSeq(blendNames[blend], "-") {
			b = append(append(b, strings.ToUpper(word[:1])...), word[1:]...)
		}
	}
	p.scratch = append(append(b, more...), ">>"...)
	p.write(p.doc.resource(graphicsStates, p.scratch))
	p.write(" gs ")
}

func (p *pdfPage) setPen(b *brush) {
	p.operator("w", max(b.pen.Width, 0.001)) // to PDF, zero means the thinnest visible line
	if b.pen.Cap != scene.ButtCap {
		p.operator("J", float64(b.pen.Cap))
	}
	if b.pen.Join != scene.MiterJoin {
		p.operator("j", float64(b.pen.Join))
	}
	if b.pen.MiterLimit != scene.DefaultMiterLimit {
		p.operator("M", b.pen.MiterLimit)
	}
	if dash := b.pen.Dash; len(dash) > 0 && (len(dash) != 2 || dash[1] > 0) {
		var period float64
		for _, length := range dash {
			period += length + length // an odd list repeats after two rounds
		}
		p.content = append(appendNumbers(append(p.content, '['), ' ', dash...), ']')
		p.operator("d", math.Mod(math.Mod(b.pen.DashOffset, period)+period, period))
	}
}

func (p *pdfPage) link(box func() scene.Box, address string) {
	if !safeLink(address) {
		p.doc.warn("link", unsafeLink(address))
		return
	}
	b := box().Transform(p.toPaper)
	// A relative link would name a local file, and a PDF has no base to resolve it against.
	if scheme(address) == "" || b.IsEmpty() {
		return
	}
	var uri []byte
	for _, c := range []byte(address) {
		if c <= ' ' || c > '~' || c == '(' || c == ')' || c == '\\' {
			uri = fmt.Appendf(uri, "%%%02X", c)
		} else {
			uri = append(uri, c)
		}
	}
	p.links = fmt.Appendf(p.links, "<</Type/Annot/Subtype/Link/Border[0 0 0]/Rect[%s]/A<</S/URI/URI(%s)>>>>\n",
		appendNumbers(nil, ' ', b.X1, b.Y1, b.X2, b.Y2), uri)
}
