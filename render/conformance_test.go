//go:build conformance

package render_test

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/prism/prism/diag"
)

var (
	corpus = flag.String("corpus", "../examples", "the folder of specs to draw")
	binary = flag.String("prism", "", "the prism binary; built if not given")
	keep   = flag.String("keep", "", "a folder in which to keep the pictures")
)

// The tolerance. Rasterisers differ in anti-aliasing and in how they fit text and
// thin lines to the grid, so a pixel is wrong only if, in some channel, it is
// more than slack outside the range of the other picture's 3 by 3 pixels around it.
const (
	scale = "2"
	slack = 64 // of 255
	// The share of inked pixels that may be wrong. It is larger for PDF because
	// pdftoppm moves the edges of rectangles to whole pixels, which shows in dense ticks.
	maxWrongInPNG, maxWrongInPDF = 0.005, 0.05
	// The mean difference of all pixels, of 255, which catches a wrong colour or opacity.
	maxMeanInPNG, maxMeanInPDF = 2.0, 12.0
)

var emoji = regexp.MustCompile(`[\x{1F000}-\x{1FAFF}][^<>]*</(text|tspan)>`)

type score struct {
	name        string
	wrong, mean float64
}

// TestRastersAgree compares the PNG of each spec, and pdftoppm's picture of its
// PDF, with rsvg-convert's picture of its SVG.
func TestRastersAgree(t *testing.T) {
	specs := findSpecs(t)
	if *binary == "" {
		*binary = filepath.Join(t.TempDir(), "prism")
		run(t, "go", "build", "-o", *binary, "../cmd/prism")
	}
	var mu sync.Mutex
	scores := map[string][]score{}
	t.Cleanup(func() {
		for _, format := range []string{"PNG", "PDF"} {
			summarise(format, scores[format])
		}
	})
	for _, spec := range specs {
		name, _, _ := strings.Cut(filepath.Base(spec), ".")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base := filepath.Join(cmp.Or(*keep, t.TempDir()), name)
			var warnings string
			for _, extension := range []string{".svg", ".png", ".pdf"} {
				warnings = run(t, *binary, "render", spec, "--offline", "--scale", scale, "-o", base+extension)
			}
			if strings.Contains(warnings, string(diag.RenderMissingGlyph)) {
				t.Skip("no installed font has some glyph, and each rasteriser has its own box for that")
			}
			if emoji.Match(prepareSVG(t, base+".svg", filepath.Dir(spec))) {
				t.Skip("rsvg-convert does not draw emoji in colour")
			}
			run(t, "rsvg-convert", "--unlimited", "--background-color", "white", "-o", base+"-svg.png", base+".svg")
			// At twice the size, since pdftoppm moves rectangles to whole pixels.
			run(t, "pdftoppm", "-r", "144", "-png", "-singlefile", base+".pdf", base+"-pdf")
			want := load(t, base+"-svg.png")
			for _, c := range []struct {
				format            string
				got               *image.RGBA
				maxWrong, maxMean float64
			}{
				{"PNG", load(t, base+".png"), maxWrongInPNG, maxMeanInPNG},
				{"PDF", halve(load(t, base+"-pdf.png")), maxWrongInPDF, maxMeanInPDF},
			} {
				got := c.got
				if d := got.Rect.Size().Sub(want.Rect.Size()); max(d.X, -d.X, d.Y, -d.Y) > 1 {
					t.Fatalf("the %s is %v, and the SVG %v", c.format, got.Rect.Size(), want.Rect.Size())
				}
				s := compare(name, got, want)
				if s.wrong > c.maxWrong || s.mean > c.maxMean {
					t.Errorf("%s: %.2f%% of inked pixels are wrong, and the mean difference is %.2f", c.format, 100*s.wrong, s.mean)
				}
				mu.Lock()
				scores[c.format] = append(scores[c.format], s)
				mu.Unlock()
			}
		})
	}
}

func findSpecs(t *testing.T) (specs []string) {
	t.Helper()
	for _, pattern := range []string{"*.json", "*.yaml"} {
		found, err := filepath.Glob(filepath.Join(*corpus, pattern))
		if err != nil {
			t.Fatal(err)
		}
		specs = append(specs, found...)
	}
	if len(specs) == 0 {
		t.Fatalf("%s has no specs", *corpus)
	}
	return specs
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", filepath.Base(program), err, out)
	}
	return string(out)
}

// prepareSVG gives rsvg-convert what PNG and PDF have: the local pictures, of which
// it reads none outside the SVG's folder, and Liberation Sans for every family.
func prepareSVG(t *testing.T, file, folder string) []byte {
	t.Helper()
	svg, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	svg = regexp.MustCompile(`font-family="[^"]*"`).ReplaceAll(svg, []byte(`font-family="Liberation Sans"`))
	const start = `<image xlink:href="`
	svg = regexp.MustCompile(start+`[^":]*"`).ReplaceAllFunc(svg, func(match []byte) []byte {
		data, err := os.ReadFile(filepath.Join(folder, string(match[len(start):len(match)-1])))
		if err != nil {
			return match
		}
		return fmt.Appendf(nil, `%sdata:%s;base64,%s"`, start, http.DetectContentType(data), base64.StdEncoding.EncodeToString(data))
	})
	if err := os.WriteFile(file, svg, 0o600); err != nil {
		t.Fatal(err)
	}
	return svg
}

// load reads a PNG onto white.
func load(t *testing.T, file string) *image.RGBA {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	img := image.NewRGBA(decoded.Bounds())
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(img, img.Rect, decoded, image.Point{}, draw.Over)
	return img
}

func halve(large *image.RGBA) *image.RGBA {
	small := image.NewRGBA(image.Rect(0, 0, large.Rect.Dx()/2, large.Rect.Dy()/2))
	for y := range small.Rect.Dy() {
		upper, lower := large.Pix[2*y*large.Stride:], large.Pix[(2*y+1)*large.Stride:]
		for i := range small.Stride {
			at := i/4*8 + i%4
			small.Pix[y*small.Stride+i] = uint8((int(upper[at]) + int(upper[at+4]) + int(lower[at]) + int(lower[at+4]) + 2) / 4)
		}
	}
	return small
}

func compare(name string, got, want *image.RGBA) score {
	area, background := got.Rect.Intersect(want.Rect), want.RGBAAt(0, 0)
	var inked, wrong, sum float64
	for y := range area.Dy() {
		for x := range area.Dx() {
			a, b := got.RGBAAt(x, y), want.RGBAAt(x, y)
			if a != background || b != background {
				inked++
			}
			d := max(max(a.R, b.R)-min(a.R, b.R), max(a.G, b.G)-min(a.G, b.G), max(a.B, b.B)-min(a.B, b.B))
			if sum += float64(d); d > slack && (stands(got, want, x, y) || stands(want, got, x, y)) {
				wrong++
			}
		}
	}
	return score{name, wrong / max(1, inked), sum / float64(area.Dx()*area.Dy())}
}

// stands reports whether a pixel of a stands out from the pixels of b around it.
func stands(a, b *image.RGBA, x, y int) bool {
	around := image.Rect(x-1, y-1, x+2, y+2).Intersect(b.Rect)
	for channel := range 3 {
		low, high := 255, 0
		for j := around.Min.Y; j < around.Max.Y; j++ {
			for i := around.Min.X; i < around.Max.X; i++ {
				v := int(b.Pix[b.PixOffset(i, j)+channel])
				low, high = min(low, v), max(high, v)
			}
		}
		if v := int(a.Pix[a.PixOffset(x, y)+channel]); v < low-slack || v > high+slack {
			return true
		}
	}
	return false
}

func summarise(format string, scores []score) {
	if len(scores) == 0 {
		return
	}
	fmt.Printf("%s, %d specs\n", format, len(scores))
	for _, measure := range []struct {
		name string
		of   func(score) float64
	}{{"wrong pixels (%)", func(s score) float64 { return 100 * s.wrong }}, {"mean difference", func(s score) float64 { return s.mean }}} {
		slices.SortFunc(scores, func(a, b score) int { return cmp.Compare(measure.of(b), measure.of(a)) })
		fmt.Printf("  %s: median %.3f; worst", measure.name, measure.of(scores[len(scores)/2]))
		for _, s := range scores[:min(5, len(scores))] {
			fmt.Printf(" %.3f (%s)", measure.of(s), s.name)
		}
		fmt.Println()
	}
}
