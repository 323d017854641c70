package render

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-fonts/latin-modern/lmroman10regular"

	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/text"
)

var (
	streamStart = regexp.MustCompile(`^(.*)/Length (\d+)>>\nstream\n`)
	reference   = regexp.MustCompile(`(\d+) 0 R`)
)

// parsePDF checks a file's structure by way of its cross-reference table, and
// returns its objects with their streams unpacked, apart from fonts and images.
func parsePDF(t *testing.T, file []byte) string {
	t.Helper()
	var start, count int
	if _, err := fmt.Sscanf(string(file[bytes.LastIndex(file, []byte("startxref")):]), "startxref\n%d\n%%%%EOF", &start); err != nil {
		t.Fatal(err)
	}
	if _, err := fmt.Sscanf(string(file[start:]), "xref\n0 %d", &count); err != nil {
		t.Fatal(err)
	}
	var objects strings.Builder
	for i, entry := range strings.Split(string(file[start:]), "\n")[3 : 2+count] {
		offset, _ := strconv.Atoi(entry[:10])
		body, ok := bytes.CutPrefix(file[offset:], fmt.Appendf(nil, "%d 0 obj\n", i+1))
		if !ok {
			t.Fatalf("object %d is not at %d", i+1, offset)
		}
		if head := streamStart.FindSubmatch(body); head != nil {
			length, _ := strconv.Atoi(string(head[2]))
			if body = body[len(head[0]):]; !bytes.HasPrefix(body[length:], []byte("\nendstream\nendobj\n")) {
				t.Fatalf("object %d has the wrong length", i+1)
			}
			fmt.Fprintf(&objects, "%s\n%s\n", head[1], unpack(t, string(head[1]), body[:length]))
		} else {
			body, _, _ = bytes.Cut(body, []byte("endobj"))
			objects.Write(body)
		}
	}
	for _, r := range reference.FindAllStringSubmatch(objects.String(), -1) {
		if n, _ := strconv.Atoi(r[1]); n < 1 || n >= count {
			t.Fatalf("there is no object %d", n)
		}
	}
	return objects.String()
}

func unpack(t *testing.T, dictionary string, data []byte) []byte {
	t.Helper()
	if strings.Contains(dictionary, "/Length1") || strings.Contains(dictionary, "/Image") {
		return nil
	}
	if !strings.Contains(dictionary, "/FlateDecode") {
		return data
	}
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPDFIsVectorAndComplete(t *testing.T) {
	objects := parsePDF(t, mustWrite(t, "pdf", sampler(), output.Options{Scale: 0.5}))
	for what, want := range map[string]string{
		"the page": "/MediaBox[0 0 240 200]", "a clip": "W n", "a linear gradient": "/ShadingType 2", "a radial gradient": "/ShadingType 3",
		"a fading gradient": "/S/Luminosity", "a blend mode": "/BM/ColorDodge", "a faded group": "/Subtype/Form", "dashes": "[8 3 2]23 d",
		"a link": "/URI(https://example.com/a%20b)", "a subset": "+LiberationSansBoldItalic", "a title": "/Title<FEFF0045",
	} {
		if !strings.Contains(objects, want) {
			t.Errorf("%s is missing: no %s", what, want)
		}
	}
	if n := strings.Count(objects, "/Subtype/Image"); n != 2 {
		t.Errorf("got %d images, want one picture and its opacity", n)
	}
	if saves, restores := strings.Count(objects, "q "), strings.Count(objects, "Q\n"); saves != restores {
		t.Errorf("%d states are saved and %d restored", saves, restores)
	}
}

func TestPDFTextCanBeReadBack(t *testing.T) {
	fonts := new(text.Fonts)
	if err := fonts.Add("roman", lmroman10regular.TTF); err != nil {
		t.Fatal(err)
	}
	const label = "AVATAR office é"
	for family, kind := range map[string]string{"": "/CIDFontType2", "Latin Modern Roman": "/Type3"} {
		m := caption(0, 10, label)
		m.Font.One = family
		objects := parsePDF(t, mustWrite(t, "pdf", page(99, 20, m), output.Options{Fonts: fonts}))
		characters, digits := map[string]string{}, 0
		_, table, _ := strings.Cut(objects, "beginbfchar")
		for _, entry := range regexp.MustCompile(`<(\w+)><(\w+)>`).FindAllStringSubmatch(table, -1) {
			units, _ := hex.DecodeString(entry[2])
			for ; len(units) > 0; units = units[2:] {
				characters[entry[1]] += string(rune(units[0])<<8 | rune(units[1]))
			}
			digits = len(entry[1])
		}
		var got string
		shown := regexp.MustCompile(`\[<(.*)>\]TJ`).FindStringSubmatch(objects)[1]
		for shown = regexp.MustCompile(`>-?\d+<`).ReplaceAllString(shown, ""); shown != ""; shown = shown[digits:] {
			got += characters[shown[:digits]]
		}
		if got != label || !strings.Contains(objects, kind) {
			t.Errorf("in %q: got %q, want %q in a %s font", family, got, label, kind)
		}
	}
}

func TestPDFPagesShareFonts(t *testing.T) {
	var out bytes.Buffer
	if _, err := PDF(t.Context(), &out, []*scene.Scene{bars(), bars(), page(30_000, 30)}, output.Options{}); err != nil {
		t.Fatal(err)
	}
	objects := parsePDF(t, out.Bytes())
	if !strings.Contains(objects, "/Count 3") || strings.Count(objects, "/FontFile2") != 1 {
		t.Error("want three pages and one font")
	}
	if !strings.Contains(objects, "/MediaBox[0 0 10000 10]") || !strings.Contains(objects, "/UserUnit 3") {
		t.Error("want the long page in larger units")
	}
}
