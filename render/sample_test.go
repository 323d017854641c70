package render

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/allocs"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
)

// page returns a white page that holds some nodes.
func page(width, height float64, nodes ...scene.Node) *scene.Scene {
	root := scene.NewGroup("frame")
	root.Add(nodes...)
	return &scene.Scene{Width: width, Height: height, Background: "white", Root: root}
}

func each[T any](values ...T) scene.Attr[T] { return scene.Each(values) }

func box(x, y, width, height float64, fill string) *scene.Mark {
	m := scene.NewMark(scene.Rect, "mark", 1)
	m.X.One, m.Y.One, m.Width.One, m.Height.One, m.Fill.One.Color = x, y, width, height, fill
	return m
}

func caption(x, y float64, s string) *scene.Mark {
	m := scene.NewMark(scene.Text, "mark", 1)
	m.X.One, m.Y.One, m.Text.One, m.Fill.One.Color = x, y, s, "black"
	return m
}

// checker is a data: URL of a picture of 2 by 2 squares: red and green, over blue and clear.
func checker(side int) string {
	img := image.NewNRGBA(image.Rect(0, 0, 2*side, 2*side))
	colors := []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {}}
	for y := range 2 * side {
		for x := range 2 * side {
			img.SetNRGBA(x, y, colors[y/side*2+x/side])
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		panic(err)
	}
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}

func fade(radial bool, from, to string) scene.Paint {
	g := &scene.Gradient{X2: 1, Stops: []scene.Stop{{Offset: 0, Color: from}, {Offset: 1, Color: to}}}
	if radial {
		g.Radial, g.X1, g.Y1, g.X2, g.Y2, g.R2 = true, 0.5, 0.5, 0.5, 0.5, 0.5
	}
	return scene.Paint{Gradient: g}
}

// sampler returns a scene with every kind of mark and paint.
func sampler() *scene.Scene {
	s := page(480, 400)
	s.Description = "Every kind of mark"
	s.Root.Add(sampleShapes()...)
	s.Root.Add(sampleSeries()...)
	s.Root.Add(sampleText()...)
	for i, mode := range blendNames {
		under, over := box(10+29*float64(i), 360, 18, 20, "#e45756"), box(16+29*float64(i), 368, 18, 20, "#4c9ac8")
		over.Blend.One = mode
		s.Root.Add(under, over)
	}
	return s
}

func sampleShapes() []scene.Node {
	rects := scene.NewMark(scene.Rect, "mark", 5)
	rects.X, rects.Y.One, rects.Width.One, rects.Height.One = each(10., 70, 130, 190, 250), 10, 50, 36
	rects.Fill = each(scene.Color("steelblue"), fade(false, "white", "darkgreen"), fade(true, "gold", "crimson"),
		fade(false, "rgba(200,0,0,0)", "rgb(200,0,0)"), scene.Color("var(--bar, orange)"))
	rects.Stroke.One, rects.StrokeWidth, rects.Opacity = scene.Color("currentColor"), each(1., 0, 2, 0.5, 8), each(1, 1, 1, 1, 0.5)
	rects.Corners = each(scene.Corners{}, scene.Round(8), scene.Corners{TopLeft: 14}, scene.Corners{}, scene.Corners{})
	rects.Href.One = "https://example.com/a b"

	names := []string{
		"circle", "square", "cross", "diamond", "triangle", "triangle-down", "arrow", "wedge", "stroke",
		"M0,-1A1,1 0 1 1 -1,0Q0,0 0,-1z",
	}
	symbols := scene.NewMark(scene.Symbol, "mark", 4*len(names))
	for i := range symbols.Len {
		symbols.X.Set(i, symbols.Len, 14+11.3*float64(i))
		symbols.Y.Set(i, symbols.Len, 66+12.1*float64(i%2))
		symbols.Shape.Set(i, symbols.Len, names[i%len(names)])
	}
	symbols.Size.One, symbols.Fill.One, symbols.Stroke.One, symbols.Opacity.One = 200, scene.Color("pink"), scene.Color("purple"), 0.7

	arcs := scene.NewMark(scene.Arc, "mark", 3)
	arcs.X.One, arcs.Y.One, arcs.StartAngle, arcs.EndAngle = 60, 150, each(0., 1, 4.5), each(1, 4.5, 2*math.Pi)
	arcs.InnerRadius.One, arcs.OuterRadius.One, arcs.PadAngle.One, arcs.CornerRadius.One = 20, 48, 0.08, 6
	arcs.Fill = each(scene.Color("teal"), scene.Color("#f58518"), fade(true, "black", "cyan"))

	images := scene.NewMark(scene.Image, "mark", 2)
	images.X, images.Y.One, images.Width.One, images.Height.One = each(320., 390), 10, 60, 36
	images.URL.One, images.Stretch = checker(32), each(false, true)

	card := scene.NewGroup("scope")
	card.X, card.Y, card.Width, card.Height, card.Clip, card.Corners = 380, 100, 80, 90, true, scene.Round(20)
	card.Fill, card.Stroke, card.StrokeWidth, card.StrokeForeground = scene.Color("#eee"), scene.Color("navy"), 3, true
	cut := box(-10, 50, 200, 200, "tomato")
	cut.Clip = &scene.Box{X2: 60.5, Y2: 90}
	card.Add(box(-10, -10, 50, 50, "olive"), cut)
	return []scene.Node{rects, symbols, arcs, images, card}
}

func sampleSeries() (nodes []scene.Node) {
	series := func(kind scene.Kind, x, y float64) *scene.Mark {
		m := scene.NewMark(kind, "mark", 5)
		m.X, m.Y = each(x, x+20, x+35, x+50, x+70), each(y+40, y, y+35, y+10, y+30)
		nodes = append(nodes, m)
		return m
	}
	for i, interpolate := range []string{"linear", "monotone", "step", "basis", "cardinal-closed"} {
		m := series(scene.Line, 14+90*float64(i), 215)
		m.Interpolate, m.Stroke.One, m.StrokeWidth.One, m.StrokeOpacity.One = interpolate, scene.Color("darkblue"), 7-float64(i), 0.6
		m.StrokeCap.One, m.StrokeJoin.One = scene.Cap(i%3), scene.Join(i%3)
		m.StrokeDash.One = [][]float64{nil, {0, 10}, nil, {8, 3, 2}, {6, 4}}[i]
		m.StrokeDashOffset.One = -float64(i)
	}
	area := series(scene.Area, 120, 110)
	area.Y2.One, area.Fill.One, area.Interpolate = 190, fade(false, "gold", "brown"), "natural"
	gaps := series(scene.Area, 205, 110)
	gaps.Y2.One, gaps.Fill.One, gaps.Stroke.One, gaps.Hidden = 190, scene.Color("tan"), scene.Color("black"), each(false, false, true, false, false)
	trail := series(scene.Trail, 290, 120)
	trail.Size, trail.Fill.One, trail.Opacity.One = each(2., 14, 6, 20, 1), scene.Color("green"), 0.5
	rules := scene.NewMark(scene.Rule, "mark", 2)
	rules.X.One, rules.X2.One, rules.Y, rules.Y2, rules.Stroke.One = 10, 470, each(200.5, 270), each(200.5, 276), scene.Color("gray")
	rules.StrokeDash = each([]float64{4, 2}, nil)
	return append(nodes, rules)
}

func sampleText() []scene.Node {
	labels := scene.NewMark(scene.Text, "mark", 5)
	labels.X, labels.Y.One, labels.Fill.One = each(10., 190, 290, 310, 340), 300, scene.Color("black")
	labels.Text = each("AVATAR <R&D> façade", "Bold italic", "A label that is cut short", "Turned", "Two|lines")
	labels.FontWeight, labels.FontStyle = each("", "bold", "", "", "600"), each("", "italic", "", "", "")
	labels.Align, labels.Angle = each(scene.Left, scene.Center, scene.Right, scene.Left, scene.Left), each(0., 0, 0, 60, 0)
	labels.Limit, labels.LineBreak = each(0., 0, 60, 0, 0), "|"
	big := caption(10, 345, "Outlined")
	big.FontSize.One, big.Fill.One, big.Stroke.One = 36, fade(false, "yellow", "red"), scene.Color("black")
	return []scene.Node{labels, big}
}

// scatter returns n described points in four colours.
func scatter(n int) *scene.Scene {
	random := rand.New(rand.NewPCG(1, 2))
	m := scene.NewMark(scene.Symbol, "mark", n)
	colors := []string{"#4c78a8", "#f58518", "#e45756", "#72b7b2"}
	for i := range n {
		m.X.Set(i, n, 150+40*random.NormFloat64())
		m.Y.Set(i, n, 150+40*random.NormFloat64())
		m.Stroke.Set(i, n, scene.Color(colors[i%len(colors)]))
	}
	m.Size.One, m.StrokeWidth.One, m.Opacity.One = 30, 2, 0.7
	m.Description = func(dst []byte, i int) []byte {
		dst = strconv.AppendFloat(append(dst, "x: "...), m.X.At(i), 'g', 12, 64)
		return strconv.AppendFloat(append(dst, "; y: "...), m.Y.At(i), 'g', 12, 64)
	}
	return page(300, 300, m)
}

// walk returns a line through n points of a random walk.
func walk(n int) *scene.Scene {
	random := rand.New(rand.NewPCG(3, 4))
	m := scene.NewMark(scene.Line, "mark", n)
	y := 150.0
	for i := range n {
		y += random.NormFloat64() * 100 / math.Sqrt(float64(n))
		m.X.Set(i, n, 300*float64(i)/float64(n))
		m.Y.Set(i, n, y)
	}
	m.Stroke.One, m.StrokeWidth.One = scene.Color("#4c78a8"), 2
	return page(300, 300, m)
}

// bars returns something like a small bar chart.
func bars() *scene.Scene {
	s := page(230, 345)
	for i := range 11 {
		at := float64(i)
		grid := scene.NewMark(scene.Rule, "axis-grid", 1)
		grid.X.One, grid.X2.One, grid.Y.One, grid.Y2.One, grid.Stroke.One = 40, 220, 10.5+30*at, 10.5+30*at, scene.Color("#ddd")
		s.Root.Add(grid, box(41+16*at, 300-25*at, 14, 10+25*at, "#4c78a8"),
			caption(10, 14+30*at, strconv.Itoa(100-10*i)), caption(44+16*at, 325, string(rune('A'+i))))
	}
	return s
}

var formats = []string{"svg", "png", "pdf"}

func write(ctx context.Context, format string, s *scene.Scene, o output.Options) ([]byte, diag.List, error) {
	var out bytes.Buffer
	var warnings diag.List
	var err error
	switch format {
	case "svg":
		warnings, err = SVG(ctx, &out, s, o)
	case "png":
		warnings, err = PNG(ctx, &out, s, o)
	default:
		warnings, err = PDF(ctx, &out, []*scene.Scene{s}, o)
	}
	return out.Bytes(), warnings, err
}

// mustWrite renders a scene that must give no error and no warning.
func mustWrite(t testing.TB, format string, s *scene.Scene, o output.Options) []byte {
	t.Helper()
	out, warnings, err := write(t.Context(), format, s, o)
	if err != nil || len(warnings) > 0 {
		t.Fatalf("%s: error %v, warnings %v", format, err, warnings)
	}
	return out
}

func rendering(points int) (cases []allocs.Case) {
	for _, c := range []struct {
		name  string
		most  map[string]float64
		scene *scene.Scene
	}{
		{"bars", map[string]float64{"svg": 20, "png": 3200, "pdf": 1000}, bars()},
		{"scatter", map[string]float64{"svg": 80, "png": 700, "pdf": 300}, scatter(points)},
		{"line", map[string]float64{"svg": 50, "png": 300, "pdf": 250}, walk(10 * points)},
	} {
		for _, format := range formats {
			cases = append(cases, allocs.Case{Name: c.name + "-" + format, Most: c.most[format], Run: func(tb testing.TB) {
				mustWrite(tb, format, c.scene, output.Options{Scale: 2, Workers: 2})
			}})
		}
	}
	return cases
}

func BenchmarkRender(b *testing.B) { allocs.Bench(b, rendering(100_000)...) }

func TestRenderAllocations(t *testing.T) { allocs.Hold(t, rendering(2500)...) }
