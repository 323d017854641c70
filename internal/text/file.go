package text

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	canvasfont "github.com/tdewolff/font"
)

// entry describes a font that can be loaded. Describing one reads a few small
// tables, so a large folder costs little until a font of it is used.
type entry struct {
	family               string
	italic               bool
	stretch              float64 // 1 is normal
	minWeight, maxWeight int     // equal unless the font is variable
	unitsPerEm           float64
	characters           font.Cmap
	read                 func() ([]byte, error)
	index                int

	mu    sync.Mutex
	faces map[int]*Face // by weight; nil for one that cannot be loaded
}

// describe lists the fonts of a file, which read returns whole.
func describe(file opentype.Resource, read func() ([]byte, error)) (entries []*entry, err error) {
	err = guard(func() error {
		loaders, err := opentype.NewLoaders(file)
		if err != nil {
			return err
		}
		for i, loader := range loaders {
			e, err := describeOne(loader)
			if err != nil {
				return err
			}
			e.read, e.index = read, i
			entries = append(entries, e)
		}
		return nil
	})
	return entries, err
}

func describeOne(loader *opentype.Loader) (*entry, error) {
	head, _, err := font.LoadHeadTable(loader, nil)
	if err != nil {
		return nil, err
	}
	raw, err := loader.RawTable(opentype.MustNewTag("cmap"))
	if err != nil {
		return nil, err
	}
	cmap, _, err := tables.ParseCmap(raw)
	if err != nil {
		return nil, err
	}
	characters, _, err := font.ProcessCmap(cmap, tables.FPNone)
	if err != nil {
		return nil, err
	}
	d, _ := font.Describe(loader, nil)
	e := &entry{
		family: d.Family, italic: d.Aspect.Style == font.StyleItalic, stretch: float64(d.Aspect.Stretch),
		minWeight: int(d.Aspect.Weight), maxWeight: int(d.Aspect.Weight),
		unitsPerEm: float64(head.Upem()), characters: characters,
	}
	raw, _ = loader.RawTable(opentype.MustNewTag("fvar")) // most fonts have none
	variations, _, _ := tables.ParseFvar(raw)
	for _, axis := range variations.Axis {
		if axis.Tag == weightAxis {
			e.minWeight, e.maxWeight = int(axis.Minimum), int(axis.Maximum)
		}
	}
	return e, nil
}

// describeBytes lists the fonts in a TrueType, OpenType, collection or WOFF file.
func describeBytes(data []byte) ([]*entry, error) {
	if bytes.HasPrefix(data, []byte("wOF")) {
		if err := guard(func() (err error) { data, err = canvasfont.ToSFNT(data); return err }); err != nil {
			return nil, err
		}
	}
	return describe(bytes.NewReader(data), func() ([]byte, error) { return data, nil })
}

// describeFile is describeBytes for a file, which it reads no more of than it must.
func describeFile(path string) ([]*entry, error) {
	read := sync.OnceValues(func() ([]byte, error) { return os.ReadFile(path) })
	if strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".woff") {
		data, err := read()
		if err != nil {
			return nil, err
		}
		return describeBytes(data)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	entries, err := describe(file, read)
	return entries, errors.Join(err, file.Close())
}

// fontFiles lists the font files in and below a folder, in lexical order.
func fontFiles(folder string) (paths []string) {
	// A trailing separator makes the walk follow a link to the folder. Parts that cannot be read are passed over.
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
		extensions := []string{".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"}
		if err == nil && slices.Contains(extensions, strings.ToLower(filepath.Ext(d.Name()))) {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths
}

func (e *entry) has(r rune) bool {
	id, ok := e.characters.Lookup(r)
	return ok && id != 0
}

// weightFor returns the nearest weight that the font has.
func (e *entry) weightFor(f Font) int { return min(max(f.weight(), e.minWeight), e.maxWeight) }

// face loads the font at the weight nearest to f's. It returns nil if it cannot.
func (e *entry) face(f Font) *Face {
	weight := e.weightFor(f)
	e.mu.Lock()
	defer e.mu.Unlock()
	face, known := e.faces[weight]
	if known {
		return face
	}
	if data, err := e.read(); err == nil {
		face = &Face{
			family: e.family, weight: weight, italic: e.italic, variable: e.minWeight != e.maxWeight,
			data: data, index: e.index, unitsPerEm: e.unitsPerEm,
		}
		if face.withTables(func() {}) != nil {
			face = nil
		}
	}
	if e.faces == nil {
		e.faces = map[int]*Face{}
	}
	e.faces[weight] = face
	return face
}
