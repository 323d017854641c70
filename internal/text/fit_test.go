package text

import (
	"slices"
	"strings"
	"testing"
)

// The widths are those of a browser, at a size where a pixel is a font unit.
func TestWidth(t *testing.T) {
	for s, want := range map[string]float64{
		"": 0, "A": 1366, "AV": 2580, "11": 2126, "A ": 1822, "ffl": 1556, "ΑΥ": 2580, "ГА": 2338, "°F": 2070,
		"e\u0301": 1139, "a\nb": 2278, "\u00ad\ufe0f": 0, "東京": 3072, "👩‍💻": 3072, "תל אביב": 7255,
	} {
		if got := (*Fonts)(nil).Width(s, Font{Size: 2048}); got != want {
			t.Errorf("%q is %v wide, want %v", s, got, want)
		}
	}
}

func TestTruncate(t *testing.T) {
	var fs *Fonts
	for _, c := range []struct {
		text     string
		limit    float64
		ellipsis string
		rtl      bool
		want     string
	}{
		{"Hello world again", 0, "", false, "Hello world again"},
		{"Hello world again", 100, "", false, "Hello world again"},
		{"Hello world again", 40, "", false, "Hello …"},
		{"Hello world again", 35, "", false, "Hell…"},
		{"Hello world again", 40, "", true, "…again"},
		{"Hello world again", 30, ".", false, "Hello."},
		{"Hello", 2, "", false, "…"},
		{"👩‍💻👩‍💻👩‍💻", 40, "", false, "👩‍💻…"},
		{strings.Repeat("é", 10000), 30, "", false, "ééé…"},
	} {
		if got := fs.Truncate(c.text, Font{Size: 11}, c.limit, c.ellipsis, c.rtl); got != c.want {
			t.Errorf("%.20q at %v: got %q, want %q", c.text, c.limit, got, c.want)
		}
	}
}

func TestWrap(t *testing.T) {
	var fs *Fonts
	for _, c := range []struct {
		text  string
		limit float64
		want  []string
	}{
		{"", 50, []string{""}},
		{"Net sales by region", 0, []string{"Net sales by region"}},
		{"Net sales by region", 50, []string{"Net sales", "by region"}},
		{"North-eastern  ports", 50, []string{"North-", "eastern", "ports"}},
		{"one\ntwo", 50, []string{"one", "two"}},
		{"Unbreakable", 30, []string{"Unbre", "akable"}},
		{"ab", 1, []string{"a", "b"}},
	} {
		if got := fs.Wrap(c.text, Font{Size: 10}, c.limit); !slices.Equal(got, c.want) {
			t.Errorf("%q at %v: got %q, want %q", c.text, c.limit, got, c.want)
		}
	}
}

func BenchmarkWidth(b *testing.B) {
	for b.Loop() {
		(*Fonts)(nil).Width("Miles per gallon", Font{Size: 10})
	}
}

func TestNoEmbeddedCharacterIsWiderThanSurelyFitsAssumes(t *testing.T) {
	var fonts Fonts
	for _, f := range []Font{{Size: 1}, {Size: 1, Weight: "bold"}, {Size: 1, Style: "italic"}, {Size: 1, Weight: "bold", Style: "italic"}} {
		for r := range rune(0x10000) {
			// Half an em is left for kerning.
			if s := string(r); fonts.Width(s, f) > float64(widestByte*len(s))-0.5 {
				t.Fatalf("%U is %v ems wide in %v", r, fonts.Width(s, f), f)
			}
		}
	}
}
