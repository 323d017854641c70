package text

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"

	"codeberg.org/go-fonts/liberation/liberationsansregular"

	"github.com/go-fonts/latin-modern/lmmath"

	"github.com/prism/prism/diag"
)

// folderOf writes files into a new folder.
func folderOf(t *testing.T, files map[string][]byte) string {
	t.Helper()
	folder := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func shaped(fs *Fonts, s string, f Font) (line Line) {
	fs.Shape(&line, s, f)
	return line
}

func TestFamilyAndStyleChooseTheFace(t *testing.T) {
	fs := new(Fonts)
	files := map[string][]byte{"a.ttf": gobold.TTF, "b.TTF": goregular.TTF, "c.ttf": gomono.TTF, "broken.ttf": []byte("no"), "notes.txt": nil}
	if err := fs.AddPath(folderOf(t, files)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		font            Font
		want            string
		embolden, slant bool
		substitutes     string
	}{
		{font: Font{}, want: "Liberation Sans"},
		{font: Font{Family: "Helvetica", Weight: "600", Style: "italic"}, want: "Liberation Sans Bold Italic"},
		{font: Font{Family: "go"}, want: "Go"},
		{font: Font{Family: "Go", Weight: "bold"}, want: "Go W600"},
		{font: Font{Family: "Go", Style: "italic"}, want: "Go", slant: true},
		{font: Font{Family: `Absent, "Go Mono", serif`, Weight: "bold"}, want: "Go Mono", embolden: true},
		{font: Font{Family: "Arial, Go"}, want: "Liberation Sans"},
		{font: Font{Family: "Absent, sans-serif"}, want: "Liberation Sans"},
		{font: Font{Family: "'Comic Sans MS', cursive"}, want: "Liberation Sans", substitutes: "Comic Sans MS"},
	} {
		if g := shaped(fs, "a", c.font).Glyphs[0]; g.Face.Name() != c.want || g.Embolden != c.embolden || g.Slant != c.slant {
			t.Errorf("%+v: got %s, emboldened %t, slanted %t", c.font, g.Face.Name(), g.Embolden, g.Slant)
		}
		if family, ok := fs.Substitutes(c.font); ok != (c.substitutes != "") || ok && family != c.substitutes {
			t.Errorf("%+v: Substitutes gives %q, %t", c.font, family, ok)
		}
	}
	if got := fs.Width("iiWW", Font{Family: "Go Mono", Size: 10}); math.Abs(got-24) > 0.01 {
		t.Errorf("four letters of 0.6 em are %v wide", got)
	}
}

func TestBadFontsAreDiagnosed(t *testing.T) {
	folder := folderOf(t, map[string][]byte{"cut.ttf": goregular.TTF[:300], "empty.woff": []byte("wOFF")})
	for _, path := range []string{folder, filepath.Join(folder, "cut.ttf"), filepath.Join(folder, "empty.woff"), filepath.Join(folder, "absent"), t.TempDir()} {
		if d, _ := errors.AsType[diag.Diagnostic](new(Fonts).AddPath(path)); d.Code != diag.RenderFontFile {
			t.Errorf("%s: got %v", path, d)
		}
	}
}

func TestFallback(t *testing.T) {
	const s, mathFamily = "x∮", "Latin Modern Math"
	f := Font{Size: 10}
	bare := (*Fonts)(nil).Width(s, f)
	if line := shaped(nil, s, f); !slices.Equal(line.Missing, []rune{'∮'}) || line.Glyphs[1].ID != 0 {
		t.Errorf("with no fallback: %+v", line)
	}

	system := new(Fonts)
	system.UseSystem(filepath.Join(t.TempDir(), "absent"), folderOf(t, map[string][]byte{"a.ttf": goregular.TTF, "b.otf": lmmath.TTF}))
	supplied := new(Fonts)
	if err := supplied.Add("math", lmmath.TTF); err != nil {
		t.Fatal(err)
	}
	for _, fs := range []*Fonts{system, supplied} {
		line := shaped(fs, s, f)
		if len(line.Missing) > 0 || line.Glyphs[0].Face.Name() != "Liberation Sans" || line.Glyphs[1].Face.Name() != mathFamily {
			t.Errorf("got %+v", line)
		}
		if measured := fs.Width(s, f) != bare; measured != (fs == supplied) {
			t.Error("supplied fonts must count in widths, and system fonts must not")
		}
	}
}

func TestGlyphsComeInVisualOrder(t *testing.T) {
	for logical, visual := range map[string]string{
		"a  b\tc":     "a b c",
		"אבג":         "גבא",
		"ab אבג 12 ד": "ab ד 12 גבא",
		"אב cd":       "cd בא",
		"e\u0301\x00": "e\u0301",
	} {
		var got string
		for _, g := range shaped(nil, logical, Font{}).Glyphs {
			got += g.Text
		}
		if got != visual {
			t.Errorf("%q: got %q, want %q", logical, got, visual)
		}
	}
}

func TestKerningAgreesWithFullShaping(t *testing.T) {
	const s = "AVATAR, 11 Today"
	fs := new(Fonts)
	if err := fs.Add("same", liberationsansregular.TTF); err != nil {
		t.Fatal(err)
	}
	quick, full := shaped(nil, s, Font{}), shaped(fs, s, Font{Family: "Liberation Sans"})
	same := func(a, b Glyph) bool { return a.ID == b.ID && a.X == b.X && a.Face != b.Face }
	if quick.Width != full.Width || !slices.EqualFunc(quick.Glyphs, full.Glyphs, same) {
		t.Errorf("got\n%+v and\n%+v", quick, full)
	}
}

func TestSubsetIsASmallRepeatableFont(t *testing.T) {
	g := shaped(nil, "Å", Font{}).Glyphs[0] // built from two other glyphs
	first, err := g.Face.Subset([]uint16{0, g.ID})
	if err != nil {
		t.Fatal(err)
	}
	second, _ := g.Face.Subset([]uint16{0, g.ID})
	if !bytes.Equal(first.TrueType, second.TrueType) || len(first.TrueType) > 10_000 {
		t.Errorf("got %d bytes and then %d", len(first.TrueType), len(second.TrueType))
	}
	if _, err := sfnt.ParseCollection(first.TrueType); err != nil {
		t.Error(err)
	}
}
