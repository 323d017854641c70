package render

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
)

// SVG writes s as an SVG document and returns any warnings.
func SVG(ctx context.Context, w io.Writer, s *scene.Scene, o output.Options) (diag.List, error) {
	j, err := newJob(ctx, o)
	if err != nil {
		return nil, err
	}
	j.sizeOnly = true
	buffer := svgBuffers.Get().(*[]byte)
	d := svgDocument{job: j, w: w, out: (*buffer)[:0]}
	err = d.document(s)
	if cap(d.out) <= 4*flushSize {
		*buffer = d.out
		svgBuffers.Put(buffer)
	}
	return j.warnings, err
}

// flushSize is how much output is gathered for one write.
const flushSize = 64 << 10

var svgBuffers = sync.Pool{New: func() any {
	buffer := make([]byte, 0, 16<<10)
	return &buffer
}}

// itemsPerChunk is how many items of a large mark one worker writes at a time.
const itemsPerChunk = 1024

type svgDocument struct {
	*job
	w       io.Writer
	out     []byte
	defs    svgDefs
	scratch svgScratch
}

func (d *svgDocument) document(s *scene.Scene) error {
	width, height := max(0, bounded(s.Width)), max(0, bounded(s.Height))
	b := d.out
	b = append(b, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" class="marks"`...)
	b = appendNumberAttr(b, "width", width*d.Scale)
	b = appendNumberAttr(b, "height", height*d.Scale)
	b = append(appendNumbers(openAttr(b, "viewBox"), ' ', 0, 0, width, height), `" role="graphics-document"`...)
	if s.Description != "" {
		b = appendAttr(b, "aria-label", s.Description)
	}
	b = append(b, '>')
	if s.Background != "" {
		d.declare(scene.Color(s.Background), 1)
		b = appendNumberAttr(appendNumberAttr(append(b, "<rect"...), "width", width), "height", height)
		b = append(appendColor(b, "fill", s.Background), "/>"...)
	}
	d.out = append(appendTranslate(append(b, `<g fill="none"`...), s.X, s.Y), '>')
	if s.Root != nil {
		if err := d.group(s.Root); err != nil {
			return err
		}
	}
	d.out = append(d.defs.appendTo(append(d.out, "</g>"...)), "</svg>\n"...)
	return d.flush()
}

func (d *svgDocument) flush() error {
	_, err := d.w.Write(d.out)
	d.out = d.out[:0]
	return writeFailed(err)
}

func appendTranslate(b []byte, x, y float64) []byte {
	if x == 0 && y == 0 {
		return b
	}
	return append(appendNumbers(append(b, ` transform="translate(`...), ',', x, y), `)"`...)
}

// openContainer starts the g of a group or mark, with Vega's classes.
func openContainer(b []byte, kind, role, name string) []byte {
	b = append(append(b, `<g class="mark-`...), kind...)
	if role != "" {
		b = appendEscaped(append(b, " role-"...), role)
	}
	if name != "" {
		b = appendEscaped(append(b, ' '), name)
	}
	return append(b, '"')
}

func (d *svgDocument) group(g *scene.Group) error {
	b := openContainer(d.out, "group", g.Role, g.Name)
	if g.Aria.Hidden {
		b = append(b, ` aria-hidden="true"`...)
	} else if g.Aria.Label != "" {
		b = append(b, ` role="graphics-symbol"`...)
		if g.Aria.RoleDescription != "" {
			b = appendAttr(b, "aria-roledescription", g.Aria.RoleDescription)
		}
		b = appendAttr(b, "aria-label", g.Aria.Label)
	}
	d.out = append(appendTranslate(b, g.X, g.Y), '>')

	back, front := groupStyles(g)
	d.frame(g, "background", &back)
	if g.Clip {
		d.out = append(d.appendClip(append(d.out, "<g"...), groupClip(g, &d.scratch.path)), '>')
	}
	// The targets of a series in a group of its own are written by the group around that.
	children, wrapper := g.PaintOrder(), seriesOf(g) != nil
	for i, child := range children {
		var err error
		switch child := child.(type) {
		case *scene.Group:
			err = d.group(child)
		case *scene.Mark:
			err = d.mark(child)
		}
		if err == nil && d.Hover && !wrapper {
			err = d.hoverTargets(children[:i+1], children[i+1:])
		}
		if err == nil && len(d.out) >= flushSize {
			if err = d.cancelled(); err == nil {
				err = d.flush()
			}
		}
		if err != nil {
			return err
		}
	}
	if g.Clip {
		d.out = append(d.out, "</g>"...)
	}
	d.frame(g, "foreground", &front)
	d.out = append(d.out, "</g>"...)
	return nil
}

func (d *svgDocument) frame(g *scene.Group, class string, s *scene.Style) {
	if !s.Fill.IsSet() && !s.Stroke.IsSet() {
		return
	}
	aspect := aspectOf(scene.BoxOf(0, 0, g.Width, g.Height))
	d.declare(s.Fill, aspect)
	d.declare(s.Stroke, aspect)
	d.scratch.path.Reset()
	g.Outline(&d.scratch.path)
	b := append(appendAttr(append(d.out, "<path"...), "class", class), ` aria-hidden="true"`...)
	d.out = append(appendStyle(appendPathAttr(b, &d.scratch.path), s, allProperties, aspect), "/>"...)
}

func (d *svgDocument) mark(m *scene.Mark) error {
	n := shapeCount(m)
	if n == 0 {
		return nil
	}
	items := newSVGItems(m, d.job)
	if err := d.prepare(&items); err != nil {
		return err
	}
	b := openContainer(d.out, m.Kind.String(), m.Role, m.Name)
	if m.AriaHidden {
		b = append(b, ` aria-hidden="true"`...)
	} else if m.Role == "mark" {
		b = append(append(append(b, ` role="graphics-object" aria-roledescription="`...), m.Kind.String()...), ` mark container"`...)
	}
	if m.Clip != nil {
		b = d.appendClip(b, markClip(m, &d.scratch.path))
	}
	d.out = append(items.appendShared(b), '>')
	var err error
	if n <= itemsPerChunk {
		err = d.items(&items, 0, n)
	} else {
		err = d.manyItems(items, n)
	}
	d.out = append(d.out, "</g>"...)
	return err
}

// items appends some items of a mark, and writes them out if they are long.
func (d *svgDocument) items(items *svgItems, from, to int) error {
	for {
		if d.out, from = items.appendRange(d.out, from, to, &d.scratch); from == to {
			return nil
		}
		if err := cmp.Or(d.cancelled(), d.flush()); err != nil {
			return err
		}
	}
}

// manyItems streams the items of a large mark, formatting them on every worker.
func (d *svgDocument) manyItems(items svgItems, n int) error {
	if err := d.flush(); err != nil {
		return err
	}
	type worker struct {
		out      []byte
		next, to int // the items of its chunk that there was no room for
		scratch  svgScratch
	}
	return inOrder(d.job, (n+itemsPerChunk-1)/itemsPerChunk, func(w *worker, chunk int) *worker {
		from := chunk * itemsPerChunk
		w.to = min(from+itemsPerChunk, n)
		w.out, w.next = items.appendRange(w.out[:0], from, w.to, &w.scratch)
		return w
	}, func(w *worker) error {
		if _, err := d.w.Write(w.out); err != nil || w.next == w.to {
			return writeFailed(err)
		}
		if err := d.items(&items, w.next, w.to); err != nil {
			return err
		}
		return d.flush()
	})
}

// prepare does whatever writing a mark's items would change in the document,
// so that they can then be written on any goroutine.
func (d *svgDocument) prepare(items *svgItems) error {
	m := items.mark
	d.checkShapes(m)
	for _, paint := range [...]*scene.Attr[scene.Paint]{&m.Fill, &m.Stroke} {
		checked := make([]string, 0, 20) // most marks repeat a few colours
		for i := 0; i == 0 || i < shapeCount(m) && (paint.Varies() || items.radial); i++ {
			p := paint.At(i)
			if p.Gradient == nil && slices.Contains(checked, p.Color) {
				continue
			}
			if p.Gradient == nil && len(checked) < cap(checked) {
				checked = append(checked, p.Color)
			}
			d.declare(p, items.aspect(i, &d.scratch))
		}
	}
	if i := slices.IndexFunc(values(&m.Href), func(url string) bool { return !safeLink(url) }); i >= 0 {
		d.warn("link", unsafeLink(m.Href.At(i)))
	}
	if m.Kind != scene.Image {
		return nil
	}
	if i := slices.IndexFunc(values(&m.URL), func(url string) bool { return !safeImage(url) }); i >= 0 {
		d.warn("image", diag.Warnf(diag.RenderUnsafeLink, "", "the image %.80q is left out", m.URL.At(i)).
			WithHint("an image's address must be relative or start with http:, https: or data:image/"))
	}
	if d.DigestImages {
		items.digests = d.digestsOf(values(&m.URL))
	}
	for i := range m.Len {
		if url := m.URL.At(i); needsPictureSize(m, i) && safeImage(url) {
			if _, err := d.picture(url); err != nil {
				return err
			}
		}
	}
	return nil
}

// digestsOf returns the SHA-256 of each local file. It is empty for one that cannot be loaded, which the page around the SVG may yet have.
func (d *svgDocument) digestsOf(urls []string) map[string]string {
	digests := map[string]string{}
	for _, url := range urls {
		if _, seen := digests[url]; seen || url == "" || scheme(url) != "" || d.LoadImage == nil {
			continue
		}
		digests[url] = ""
		if data, err := d.LoadImage(d.ctx, url); err == nil {
			digests[url] = fmt.Sprintf("%x", sha256.Sum256(data))
		}
	}
	return digests
}

func unsafeLink(address string) diag.Diagnostic {
	return diag.Warnf(diag.RenderUnsafeLink, "", "the link %.80q is left out", address).
		WithHint("a link must be relative or start with http:, https: or mailto:")
}
