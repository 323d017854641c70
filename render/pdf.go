package render

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"
	"sync"
	"unicode/utf16"

	"github.com/klauspost/compress/zlib"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/limits"
)

// PDF writes a vector document with one page for each scene and returns any
// warnings. At scale 1, a pixel is a point.
func PDF(ctx context.Context, w io.Writer, pages []*scene.Scene, o output.Options) (diag.List, error) {
	book, err := newBook(ctx, o)
	if err != nil {
		return nil, err
	}
	for _, s := range pages {
		if err := book.add(s); err != nil {
			return book.doc.report(), err
		}
	}
	err = book.Finish(w)
	return book.doc.report(), err
}

// pdfDocument builds a file in memory. It has no dates and no random identifier, so its bytes repeat.
type pdfDocument struct {
	*job
	out     []byte
	offsets []int // of each object, from number 1

	// All pages and forms share one dictionary of resources.
	resourcesRef ref
	resources    [resourceKinds][]byte
	names        map[string]string // of resources, by their definition
	images       map[pdfImageKey]string
	faces        pdfFaces
}

type resourceKind int

const (
	graphicsStates resourceKind = iota
	patterns
	shadings
	xObjects
	fonts
	resourceKinds
)

// ref is the number of an object.
type ref int

func (r ref) String() string { return strconv.Itoa(int(r)) + " 0 R" }

func (d *pdfDocument) reserve() ref {
	d.offsets = append(d.offsets, 0)
	return ref(len(d.offsets))
}

func (d *pdfDocument) define(r ref, format string, args ...any) ref {
	d.offsets[r-1] = len(d.out)
	d.out = append(fmt.Appendf(fmt.Appendf(d.out, "%d 0 obj\n", int(r)), format, args...), "\nendobj\n"...)
	return r
}

func (d *pdfDocument) object(format string, args ...any) ref {
	return d.define(d.reserve(), format, args...)
}

// stream adds a compressed stream, whose dictionary has some more entries.
func (d *pdfDocument) stream(entries string, data []byte) ref {
	const worthCompressing = 200
	if len(data) < worthCompressing {
		return d.object("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
	}
	// The level is valid and a buffer takes every write, so nothing below can fail.
	var packed bytes.Buffer
	deflate, ok := deflaters.Get().(*zlib.Writer)
	if ok {
		deflate.Reset(&packed)
	} else {
		deflate, _ = zlib.NewWriterLevel(&packed, compression)
	}
	_, _ = deflate.Write(data)
	_ = deflate.Close()
	deflaters.Put(deflate)
	return d.object("<<%s/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream", entries, packed.Len(), packed.Bytes())
}

// deflaters are shared between documents, since making one takes longer than a small chart's streams do.
var deflaters sync.Pool

// register lists an object among the resources, and returns its name with the slash.
func (d *pdfDocument) register(kind resourceKind, r ref) string {
	name := "/R" + strconv.Itoa(int(r))
	d.resources[kind] = fmt.Appendf(d.resources[kind], "%s %v", name, r)
	return name
}

// resource returns the name of the resource with a definition, adding it if it is new.
func (d *pdfDocument) resource(kind resourceKind, definition []byte) string {
	name, known := d.names[string(definition)]
	if !known {
		name = d.register(kind, d.object("%s", definition))
		d.names[string(definition)] = name
	}
	return name
}

// maxPageSide is the longest side of a page, in its own units, that Acrobat opens.
const maxPageSide = 14400

func (d *pdfDocument) page(w *walker, s *scene.Scene, parent ref) (ref, error) {
	width, height := max(1, bounded(s.Width)), max(1, bounded(s.Height))
	p := newPDFPage(d, width, height)
	w.surface = p
	if w.setBrush(&scene.Style{Fill: scene.Color(s.Background), Opacity: 1, FillOpacity: 1}) {
		w.path.Reset()
		w.path.Rect(0, 0, width, height, scene.Corners{})
		p.shape(&w.path, scene.Translation(0, 0), &w.brush, false)
	}
	if err := w.scene(s); err != nil {
		return 0, err
	}
	p.endStream()
	if err := d.Limits.Check(limits.Memory, float64(len(d.out)), "", "the bytes of the PDF"); err != nil {
		return 0, err
	}
	var extra []byte
	if p.userUnit > 1 {
		extra = fmt.Appendf(extra, "/UserUnit %d", p.userUnit)
	}
	if len(p.links) > 0 {
		extra = fmt.Appendf(extra, "/Annots[%s]", p.links)
	}
	return d.object("<</Type/Page/Parent %v/MediaBox[%s]/Resources %v/Contents[%s]/Group<</S/Transparency/CS/DeviceRGB/I true>>%s>>",
		parent, appendNumbers(nil, ' ', 0, 0, p.paper[0], p.paper[1]), d.resourcesRef, p.streams, extra), nil
}

func (d *pdfDocument) finish(tree ref, title string) {
	catalog := d.object("<</Type/Catalog/Pages %v>>", tree)
	info := []byte("/Producer(Prism)")
	if title != "" {
		info = append(appendUTF16(append(info, "/Title<FEFF"...), title), '>')
	}
	infoRef := d.object("<<%s>>", info)
	start := len(d.out)
	d.out = fmt.Appendf(d.out, "xref\n0 %d\n0000000000 65535 f \n", len(d.offsets)+1)
	for _, offset := range d.offsets {
		d.out = fmt.Appendf(d.out, "%010d 00000 n \n", offset)
	}
	d.out = fmt.Appendf(d.out, "trailer\n<</Size %d/Root %v/Info %v>>\nstartxref\n%d\n%%%%EOF\n", len(d.offsets)+1, catalog, infoRef, start)
}

// appendUTF16 appends s as the digits of a hexadecimal string.
func appendUTF16(dst []byte, s string) []byte {
	for _, u := range utf16.Encode([]rune(s)) {
		dst = fmt.Appendf(dst, "%04X", u)
	}
	return dst
}

// appendMatrix appends six numbers. Scales get more digits than positions, since they multiply them.
func appendMatrix(dst []byte, m scene.Matrix) []byte {
	for _, v := range [...]float64{m.A, m.B, m.C, m.D} {
		if v = bounded(v); v == float64(int(v)) {
			dst = append(strconv.AppendInt(dst, int64(v), 10), ' ')
		} else {
			dst = append(strconv.AppendFloat(dst, v, 'f', 6, 64), ' ')
		}
	}
	return appendNumbers(dst, ' ', m.E, m.F)
}
