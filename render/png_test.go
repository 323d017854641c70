package render

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"
	"testing"

	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
)

func decodePNG(t *testing.T, file []byte) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func colorAt(img image.Image, x, y int) color.NRGBA {
	return color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
}

// distance returns the largest difference in any channel.
func distance(a, b color.NRGBA) int {
	d := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(d(a.R, b.R), d(a.G, b.G), d(a.B, b.B), d(a.A, b.A))
}

func TestPNGPaints(t *testing.T) {
	img := decodePNG(t, mustWrite(t, "png", sampler(), output.Options{}))
	for _, c := range []struct {
		what    string
		x, y    int
		r, g, b uint8
	}{
		{"a solid fill", 30, 30, 70, 130, 180},
		{"half a stroke", 30, 9, 127, 127, 127},
		{"the middle of a gradient", 95, 30, 125, 176, 125},
		{"outside a round corner", 119, 10, 255, 255, 255},
		{"the centre of a radial gradient", 155, 28, 254, 209, 2},
		{"a gradient from clear", 215, 30, 227, 125, 125},
		{"a faded stroke over its fill", 252, 30, 127, 127, 127},
		{"a faded variable's fallback", 275, 30, 255, 210, 127},
		{"beside a picture that keeps its shape", 325, 15, 255, 255, 255},
		{"a picture", 340, 15, 255, 0, 0},
		{"a stretched picture", 445, 15, 0, 255, 0},
		{"the clear part of a picture", 440, 40, 255, 255, 255},
		{"inside a clip", 400, 120, 128, 128, 0},
		{"outside a clip's corner", 381, 101, 255, 255, 255},
		{"the edge of a clip", 440, 170, 246, 168, 154},
		{"the overlap of a trail", 310, 120, 127, 191, 127},
		{"a dash", 11, 200, 128, 128, 128},
		{"a gap", 15, 200, 255, 255, 255},
		{"multiply", 50, 372, 68, 53, 67},
		{"difference", 310, 372, 152, 67, 114},
		{"luminosity", 455, 372, 234, 93, 92},
	} {
		if got, want := colorAt(img, c.x, c.y), (color.NRGBA{c.r, c.g, c.b, 255}); distance(got, want) > 2 {
			t.Errorf("%s: got %v, want %v", c.what, got, want)
		}
	}
}

func TestPNGSizeAndResolution(t *testing.T) {
	out := mustWrite(t, "png", page(10.2, 20), output.Options{Scale: 1.5, PPI: 144})
	if got := decodePNG(t, out).Bounds().Size(); got != image.Pt(31, 60) {
		t.Errorf("got %v", got)
	}
	if _, rest, _ := bytes.Cut(out, []byte("pHYs")); binary.BigEndian.Uint32(rest) != 5669 {
		t.Errorf("got %d pixels a metre", binary.BigEndian.Uint32(rest))
	}
}

func TestPNGKeepsTransparency(t *testing.T) {
	s := page(400, 400, box(0, 0, 400, 390, "rgba(200,100,0,0.5)")) // several parts to compress
	s.Background = ""
	img := decodePNG(t, mustWrite(t, "png", s, output.Options{}))
	if a, b := colorAt(img, 399, 389), colorAt(img, 0, 390); distance(a, color.NRGBA{200, 100, 0, 128}) > 1 || b.A != 0 {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestStampedSymbolsLookLikeDrawnOnes(t *testing.T) {
	stamped := scatter(200)
	m := stamped.Root.Children[0].(*scene.Mark)
	m.Fill.One = scene.Color("gold")
	drawn := page(300, 300)
	for i := range m.Len {
		one := *m
		one.Len, one.X, one.Y, one.Stroke = 1, scene.One(m.X.At(i)), scene.One(m.Y.At(i)), scene.One(m.Stroke.At(i))
		drawn.Root.Add(&one)
	}
	a, b := decodePNG(t, mustWrite(t, "png", stamped, output.Options{})), decodePNG(t, mustWrite(t, "png", drawn, output.Options{}))
	for y := range 300 {
		for x := range 300 {
			if distance(colorAt(a, x, y), colorAt(b, x, y)) > 32 {
				t.Fatalf("pixel %d,%d is %v, want %v", x, y, colorAt(a, x, y), colorAt(b, x, y))
			}
		}
	}
}

func TestPNGTextFillsItsBounds(t *testing.T) {
	for _, size := range []float64{20, 120} { // stamped, and drawn as an outline
		m := caption(190, 190, "HH")
		m.FontSize.One, m.Align.One, m.Angle.One = size, scene.Right, 90
		img := decodePNG(t, mustWrite(t, "png", page(300, 200, m), output.Options{}))
		ink := scene.EmptyBox()
		for y := range 200 {
			for x := range 300 {
				if colorAt(img, x, y).R < 128 {
					ink = ink.Add(float64(x)+0.5, float64(y)+0.5)
				}
			}
		}
		if bounds := m.Bounds(nil); !bounds.Encloses(ink) || !ink.Expand(size/4).Encloses(bounds) || math.Abs(ink.X1-190) > 1 {
			t.Errorf("at size %v the ink is %v, and the bounds are %v", size, ink, bounds)
		}
	}
}

func TestPicturesAreLoadedOnce(t *testing.T) {
	m := box(0, 0, 0, 0, "")
	m.Kind, m.Len, m.X, m.Picture = scene.Image, 2, each(0., 10), &scene.Picture{URL: scene.One("squares.png")}
	loads := 0
	o := output.Options{LoadImage: func(context.Context, string) ([]byte, error) { loads++; return decodeDataURL(checker(4)) }}
	img := decodePNG(t, mustWrite(t, "png", page(20, 10, m), o))
	if got := colorAt(img, 16, 1); loads != 1 || got != (color.NRGBA{0, 255, 0, 255}) {
		t.Errorf("got %v after %d loads", got, loads)
	}
	if got := parseSVG(t, mustWrite(t, "svg", page(20, 10, m), o)).all("image")[1].attr("width"); got != "8" {
		t.Errorf("in SVG the image is %s wide", got)
	}
}
