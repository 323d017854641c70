package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/limits"
)

func codes(warnings diag.List) (list []diag.Code) {
	for _, d := range warnings {
		list = append(list, d.Code)
	}
	return list
}

func codeOf(err error) diag.Code {
	d, _ := errors.AsType[diag.Diagnostic](err)
	return d.Code
}

func TestBytesDoNotDependOnWorkers(t *testing.T) {
	for _, s := range []*scene.Scene{sampler(), scatter(9000), walk(30_000)} {
		for _, format := range formats {
			one, eight := mustWrite(t, format, s, output.Options{Scale: 2, Workers: 1}), mustWrite(t, format, s, output.Options{Scale: 2, Workers: 8})
			if !bytes.Equal(one, eight) {
				t.Errorf("%s differs between 1 and 8 workers", format)
			}
		}
	}
}

func TestWarnings(t *testing.T) {
	with := func(m *scene.Mark, change func(*scene.Mark)) *scene.Mark { change(m); return m }
	picture := func(url string) *scene.Mark {
		return with(box(0, 0, 9, 9, ""), func(m *scene.Mark) { m.Kind, m.Picture = scene.Image, &scene.Picture{URL: scene.One(url)} })
	}
	for _, c := range []struct {
		mark     *scene.Mark
		formats  string
		code     diag.Code
		mentions string
	}{
		{caption(0, 9, "東京"), "png pdf", diag.RenderMissingGlyph, `"東" (U+6771), "京"`},
		{with(caption(0, 9, "a"), func(m *scene.Mark) { m.Font.One = "Futura" }), "png pdf", diag.RenderMissingFont, `"Futura"`},
		{box(0, 0, 9, 9, "blurple"), "svg png pdf", diag.RenderColor, `"blurple"`},
		{box(0, 0, 9, 9, "var(--ink)"), "png pdf", diag.RenderColor, "--ink"},
		{with(box(0, 0, 9, 9, "red"), func(m *scene.Mark) { m.Href.One = "ftp://example.com" }), "svg pdf", diag.RenderUnsafeLink, "ftp:"},
		{with(box(0, 0, 9, 9, "red"), func(m *scene.Mark) { m.Kind, m.Shape.One = scene.Symbol, "star" }), "svg png pdf", diag.RenderSymbol, `"star"`},
		{picture("logo.png"), "png pdf", diag.RenderImage, "logo.png"},
		{picture("data:image/png;base64,AAAA"), "png pdf", diag.RenderImage, "no format"},
	} {
		for _, format := range formats {
			_, warnings, err := write(t.Context(), format, page(20, 20, c.mark, c.mark), output.Options{})
			var want []diag.Code
			if strings.Contains(c.formats, format) {
				want = append(want, c.code)
			}
			if err != nil || !slices.Equal(codes(warnings), want) || want != nil && !strings.Contains(warnings[0].Message, c.mentions) {
				t.Errorf("%s: got %v and %v, want %v mentioning %s", format, err, warnings, want, c.mentions)
			}
		}
	}
}

func TestFailuresWriteNothing(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	picture := box(0, 0, 9, 9, "")
	picture.Kind, picture.Picture = scene.Image, &scene.Picture{URL: scene.One(checker(50))}
	for _, c := range []struct {
		ctx     context.Context
		formats []string
		scene   *scene.Scene
		options output.Options
		want    diag.Code
	}{
		{cancelled, formats, bars(), output.Options{}, diag.RenderCancelled},
		{t.Context(), formats, bars(), output.Options{Scale: -1}, diag.RenderPage},
		{t.Context(), formats, bars(), output.Options{PPI: math.NaN()}, diag.RenderPage},
		{t.Context(), []string{"png"}, bars(), output.Options{Scale: 1000}, diag.LimitExceeded},
		{t.Context(), []string{"png"}, bars(), output.Options{Limits: limits.Limits{Memory: 1000}}, diag.LimitExceeded},
		{t.Context(), []string{"png"}, page(2e6, 1), output.Options{}, diag.RenderPage},
		{t.Context(), []string{"png", "pdf"}, page(9, 9, picture), output.Options{Limits: limits.Limits{Pixels: 1000}}, diag.LimitExceeded},
	} {
		for _, format := range c.formats {
			if out, _, err := write(c.ctx, format, c.scene, c.options); codeOf(err) != c.want || len(out) > 0 {
				t.Errorf("%s with %+v: got %d bytes and %v, want %s", format, c.options, len(out), err, c.want)
			}
		}
	}
}

type brokenWriter struct{ accepts int }

func (w *brokenWriter) Write(p []byte) (int, error) {
	if w.accepts--; w.accepts < 0 {
		return 0, io.ErrClosedPipe
	}
	return len(p), nil
}

func TestWriteErrorsKeepTheirCause(t *testing.T) {
	s, o := scatter(9000), output.Options{Scale: 3, Workers: 4}
	_, svg := SVG(t.Context(), &brokenWriter{2}, s, o)
	_, png := PNG(t.Context(), &brokenWriter{1}, s, o)
	_, pdf := PDF(t.Context(), &brokenWriter{0}, []*scene.Scene{s}, o)
	for i, err := range []error{svg, png, pdf} {
		if codeOf(err) != diag.RenderWrite || !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", formats[i], err)
		}
	}
}

func TestCancellingStopsALargeMark(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := scatter(20_000)
	s.Root.Children[0].(*scene.Mark).Description = func(dst []byte, _ int) []byte { cancel(); return dst }
	if _, _, err := write(ctx, "svg", s, output.Options{Workers: 2}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	s := scatter(9000)
	s.Root.Children[0].(*scene.Mark).Tooltip = func([]byte, int) []byte { panic("in a worker") }
	defer func() {
		if r := recover(); fmt.Sprint(r) != "in a worker" {
			t.Errorf("recovered %v", r)
		}
	}()
	_, _, _ = write(t.Context(), "svg", s, output.Options{Workers: 2})
}

// wildMark returns a mark whose every number may be absurd.
func wildMark(random *rand.Rand) *scene.Mark {
	odd := []float64{0, 0, 1, -1, 0.001, 1e-300, 1e7, -1e15, 1e300, math.NaN(), math.Inf(1), math.Inf(-1)}
	number := func() float64 {
		if random.IntN(4) == 0 {
			return odd[random.IntN(len(odd))]
		}
		return float64(random.IntN(40))
	}
	m := scene.NewMark(scene.Kind(random.IntN(int(scene.Image)+1)), "mark", []int{0, 1, 2, 5, minStamped}[random.IntN(5)])
	m.Lettering, m.Sector, m.Picture = new(scene.Lettering), new(scene.Sector), new(scene.Picture) // so that any kind takes what follows
	for _, a := range []*scene.Attr[float64]{
		&m.X, &m.Y, &m.X2, &m.Y2, &m.Width, &m.Height, &m.Angle, &m.Opacity, &m.FillOpacity, &m.StrokeWidth, &m.StrokeDashOffset,
		&m.StrokeMiterLimit, &m.Size, &m.StartAngle, &m.EndAngle, &m.PadAngle, &m.InnerRadius, &m.OuterRadius, &m.CornerRadius,
		&m.FontSize, &m.LineHeight, &m.Dx, &m.Radius, &m.Theta, &m.Limit,
	} {
		if a.One = number(); random.IntN(2) == 0 {
			for i := range m.Len {
				a.Set(i, m.Len, number())
			}
		}
	}
	gradient := &scene.Gradient{Radial: random.IntN(2) == 0, X1: number(), X2: number(), R1: number(), R2: number()}
	gradient.Stops = []scene.Stop{{Offset: number(), Color: "red"}, {Offset: number(), Color: "transparent"}}[:random.IntN(3)]
	paints := []scene.Paint{{}, scene.Color("red"), scene.Color("#00f8"), {Gradient: gradient}}
	m.Fill.One, m.Stroke.One = paints[random.IntN(4)], paints[random.IntN(4)]
	m.StrokeDash.One = []float64{number(), number(), number()}[:random.IntN(2)*random.IntN(4)]
	m.StrokeCap.One, m.StrokeJoin.One, m.Corners.One = scene.Cap(random.IntN(3)), scene.Join(random.IntN(3)), scene.Round(number())
	m.Interpolate = []string{"", "monotone", "natural", "catmull-rom", "basis-open", "cardinal-closed", "bundle", "step"}[random.IntN(8)]
	m.Tension, m.Blend.One, m.Shape.One = number(), blendNames[random.IntN(2)*random.IntN(16)], []string{"", "cross"}[random.IntN(2)]
	m.Text.One, m.LineBreak, m.URL.One = "a\xff\x00|\u202eb", "|", checker(1)
	if random.IntN(4) == 0 {
		m.Clip = &scene.Box{X1: number(), X2: number(), Y2: number()}
	}
	return m
}

func TestAbsurdNumbersGiveValidFiles(t *testing.T) {
	notFinite := regexp.MustCompile(`NaN|Inf\b|\de[+-]`)
	for seed := range uint64(150) {
		s := page(40, 40, wildMark(rand.New(rand.NewPCG(seed, 0))))
		for _, format := range formats {
			out, _, err := write(t.Context(), format, s, output.Options{})
			if err != nil {
				t.Fatalf("seed %d, %s: %v", seed, format, err)
			}
			switch format {
			case "svg":
				parseSVG(t, out)
			case "png":
				decodePNG(t, out)
				continue
			case "pdf":
				out = []byte(parsePDF(t, out))
			}
			if found := notFinite.Find(out); found != nil {
				t.Fatalf("seed %d: the %s has %s", seed, format, found)
			}
		}
	}
}
