package text

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
)

// Fonts is the set of faces that a chart may use. The zero value, and a nil
// *Fonts, hold the embedded faces only. Once its fonts have been added it is
// safe for concurrent use.
type Fonts struct {
	supplied []*entry
	system   *systemFonts

	mu     sync.Mutex
	widths map[widthKey]float64 // of shaped text, in ems
}

type widthKey struct {
	text string
	font Font
}

// maxWidths bounds the memory of remembered widths.
const maxWidths = 1 << 14

// Add supplies the fonts in the bytes of a TrueType, OpenType, collection or
// WOFF file. The name is for messages. Data must not change afterwards.
func (fs *Fonts) Add(name string, data []byte) error {
	entries, err := describeBytes(data)
	if err == nil && (len(entries) == 0 || entries[0].face(Font{}) == nil) {
		err = errors.New("its tables are damaged")
	}
	if err != nil {
		return badFont(name, err)
	}
	fs.supplied, fs.widths = append(fs.supplied, entries...), nil
	return nil
}

// AddPath supplies a font file, or every font in and below a folder.
func (fs *Fonts) AddPath(path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		data, err := os.ReadFile(path)
		if err != nil {
			return badFont(path, err)
		}
		return fs.Add(path, data)
	}
	before := len(fs.supplied)
	failure := errors.New("the folder has no font files")
	for _, file := range fontFiles(path) {
		entries, err := describeFile(file)
		if err != nil {
			failure = err // a stray file does not spoil a folder
			continue
		}
		fs.supplied, fs.widths = append(fs.supplied, entries...), nil
	}
	if len(fs.supplied) == before {
		return badFont(path, failure)
	}
	return nil
}

func badFont(name string, err error) error {
	return diag.Errorf(diag.RenderFontFile, "", "cannot read the font %s: %v", name, err).
		WithHint("give a .ttf, .otf, .ttc, .woff or .woff2 file, or a folder of them").WithCause(err)
}

// Width returns the advance of one line of text, in pixels. A character that
// neither an embedded nor a supplied face has is as wide as the box for it.
func (fs *Fonts) Width(s string, f Font) float64 {
	if s == "" {
		return 0
	}
	face := fs.primary(f)
	if face.ruler != nil && (fs == nil || len(fs.supplied) == 0 || face.ruler.covers(s)) {
		if units, ok := face.ruler.measure(s); ok {
			return float64(units) * f.Size / face.unitsPerEm
		}
	}
	if fs == nil {
		var line Line
		fs.shape(&line, s, f, nil)
		return float64(line.Width * f.Size)
	}
	key := widthKey{s, Font{Family: f.Family, Weight: f.Weight, Style: f.Style}}
	fs.mu.Lock()
	width, known := fs.widths[key]
	fs.mu.Unlock()
	if !known {
		var line Line
		fs.shape(&line, s, f, nil)
		width, key.text = line.Width, strings.Clone(s)
		fs.mu.Lock()
		if fs.widths == nil || len(fs.widths) >= maxWidths {
			fs.widths = map[widthKey]float64{}
		}
		fs.widths[key] = width
		fs.mu.Unlock()
	}
	return float64(width * f.Size)
}

// families yields the names in a CSS list, without quotes.
func families(list string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range strings.SplitSeq(list, ",") {
			if !yield(strings.Trim(name, " \t\"'")) {
				return
			}
		}
	}
}

// primary returns the face of the first of f's families that there is.
func (fs *Fonts) primary(f Font) *Face {
	if fs != nil && len(fs.supplied) > 0 {
		for name := range families(f.Family) {
			if face := fs.nearest(f, func(e *entry) bool { return strings.EqualFold(e.family, name) }); face != nil {
				return face
			}
			if likeArial(name) {
				break
			}
		}
	}
	return embedded(f)
}

// Substitutes reports whether the embedded faces stand in for f although it
// asks for nothing like them, and names the family that it asks for first.
func (fs *Fonts) Substitutes(f Font) (family string, substituted bool) {
	for name := range families(f.Family) {
		if likeArial(name) {
			return "", false
		}
		family = cmp.Or(family, name)
	}
	return family, fs.primary(f).ruler != nil
}

// nearest returns the supplied face that best matches f's style, among those accepted; nil if there is none.
func (fs *Fonts) nearest(f Font, accept func(*entry) bool) *Face {
	if fs == nil {
		return nil
	}
	var matches []*entry
	for _, e := range fs.supplied {
		if accept(e) {
			matches = append(matches, e)
		}
	}
	slices.SortStableFunc(matches, func(a, b *entry) int { return cmp.Compare(a.distance(f), b.distance(f)) })
	for _, e := range matches {
		if face := e.face(f); face != nil {
			return face
		}
	}
	return nil
}

// distance ranks fonts as CSS does: by width, then slant, then weight, where
// bold text looks to heavier faces first and other text to lighter ones.
func (e *entry) distance(f Font) float64 {
	want, got := f.weight(), e.weightFor(f)
	d := float64(math.Abs(e.stretch-1)*1e6) + math.Abs(float64(got-want))
	if e.italic != f.italic() {
		d += 1e4
	}
	if want > 500 && got < want || want <= 500 && got > 500 {
		d += 1e3
	}
	return d
}

// fallback returns a face that has r: of f's families, or embedded, or any other supplied one.
func (fs *Fonts) fallback(f Font, r rune) *Face {
	for name := range families(f.Family) {
		if face := fs.nearest(f, func(e *entry) bool { return strings.EqualFold(e.family, name) && e.has(r) }); face != nil {
			return face
		}
	}
	if face := embedded(f); face.has(r) {
		return face
	}
	return fs.nearest(f, func(e *entry) bool { return e.has(r) })
}
