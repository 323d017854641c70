package render

import (
	"bytes"
	"encoding/xml"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/scene"
)

type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

func parseSVG(t *testing.T, file []byte) (root element) {
	t.Helper()
	if err := xml.Unmarshal(file, &root); err != nil {
		t.Fatalf("%v in %s", err, file)
	}
	return root
}

func (e element) attr(name string) string {
	for _, a := range e.Attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (e element) all(name string) (found []element) {
	if e.XMLName.Local == name {
		found = append(found, e)
	}
	for _, child := range e.Children {
		found = append(found, child.all(name)...)
	}
	return found
}

func TestSVGMarkup(t *testing.T) {
	rects := box(0, 2, 8.12345, 5, "")
	rects.Len, rects.X, rects.Hidden = 3, each(1., 10, 20), each(false, true, false)
	rects.Fill, rects.Stroke.One, rects.Opacity.One = each(scene.Color("red"), scene.Paint{}, scene.Color("var(--a, blue)")), scene.Color("currentColor"), 0.5
	rects.Description, rects.AriaRoleDescription = func(dst []byte, i int) []byte { return append(dst, "abc"[i]) }, "bar"
	label := caption(3, 4, "one|two")
	label.Role, label.LineBreak, label.Angle.One, label.Align.One, label.Baseline.One = "axis-label", "|", 90, scene.Right, scene.Top
	axis := scene.NewGroup("axis")
	axis.Y, axis.ZIndex, axis.Aria = 0.5, -1, scene.Aria{Label: "X-axis", RoleDescription: "axis"}
	axis.Add(label)
	s := page(30, 20, rects, axis)
	s.Root.Width, s.Root.Height, s.Root.Stroke = 10, 10, scene.Color("#ddd")

	want := strings.NewReplacer("\n", "", "\t", "").Replace(`
	<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" class="marks"
	 width="60" height="40" viewBox="0 0 30 20" role="graphics-document">
	<rect width="30" height="20" fill="white"/>
	<g fill="none"><g class="mark-group role-frame">
		<path class="background" aria-hidden="true" d="M0.5,0.5L10.5,0.5L10.5,10.5L0.5,10.5Z" stroke="#ddd"/>
		<g class="mark-group role-axis" role="graphics-symbol" aria-roledescription="axis" aria-label="X-axis" transform="translate(0,0.5)">
			<g class="mark-text role-axis-label">
				<text transform="translate(3,4) rotate(90) translate(0,9)" fill="black" text-anchor="end"
				 font-family="Arial, Liberation Sans, sans-serif" font-size="11px"><tspan x="0" y="0">one</tspan><tspan x="0" y="13">two</tspan></text>
			</g>
		</g>
		<g class="mark-rect role-mark" role="graphics-object" aria-roledescription="rect mark container" stroke="currentColor">
			<path d="M1,2h8.123v5h-8.123Z" fill="red" opacity="0.5" aria-label="a" role="graphics-symbol" aria-roledescription="bar"/>
			<path d="M20,2h8.123v5h-8.123Z" fill="var(--a, blue)" opacity="0.5" aria-label="c" role="graphics-symbol" aria-roledescription="bar"/>
		</g>
	</g></g></svg>`) + "\n"
	if got := string(mustWrite(t, "svg", s, output.Options{Scale: 2})); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSVGTextStaysText(t *testing.T) {
	const given, want = "<b>\"R&D\"</b> ]]> \x00\x1b東\xff\uffff\n😀", "<b>\"R&D\"</b> ]]> 東\uFFFD\n😀"
	m := caption(0, 0, given)
	m.Font.One, m.Name = given, given
	m.Tooltip = func(dst []byte, _ int) []byte { return append(dst, given...) }
	m.Description = m.Tooltip
	s := page(9, 9, m)
	s.Description = given
	root := parseSVG(t, mustWrite(t, "svg", s, output.Options{}))
	text := root.all("text")[0]
	for _, got := range []string{root.attr("aria-label"), text.Text, text.attr("aria-label"), text.attr("font-family"), text.all("title")[0].Text} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSVGKeepsOnlySafeAddresses(t *testing.T) {
	safe := []string{"https://example.com/?a=1&b", "HTTP://example.com", "mailto:a@example.com", "../a:b", "#top", "?q=a:b"}
	links := box(0, 0, 1, 1, "url(https://example.com/a.svg#b)")
	links.Href = scene.Each(append([]string{"javascript:void(0)", " Java\tScript:void(0)", "data:text/html,a", "file:///a"}, safe...))
	links.Len = len(links.Href.Each)
	images := box(0, 0, 1, 1, "")
	images.Kind, images.Len, images.Picture = scene.Image, 3, &scene.Picture{URL: each("file:///a.png", "a.png", checker(1))}
	out, warnings, err := write(t.Context(), "svg", page(9, 9, links, images), output.Options{})
	if err != nil || len(warnings) != 3 || strings.Contains(string(out), "a.svg") {
		t.Fatalf("got %v and %v with %s", err, warnings, out)
	}
	var got []string
	root := parseSVG(t, out)
	for _, e := range append(root.all("a"), root.all("image")...) {
		got = append(got, e.attr("href"))
	}
	if want := slices.Concat(safe, []string{"", "a.png", checker(1)}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSVGIdsNameTheirContent(t *testing.T) {
	ids := func(to string, width float64) []string {
		var nodes []scene.Node
		for range 2 {
			m := box(0, 0, 9, 9, "")
			m.Fill.One, m.Clip = fade(false, "red", to), &scene.Box{X2: width, Y2: 5}
			nodes = append(nodes, m)
		}
		return regexp.MustCompile(`id="[^"]*"`).FindAllString(string(mustWrite(t, "svg", page(9, 9, nodes...), output.Options{})), -1)
	}
	a, b := ids("blue", 5), ids("green", 6)
	if len(a) != 2 || !slices.Equal(a, ids("blue", 5)) || a[0] == b[0] || a[1] == b[1] {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestSVGDefinesWhatItRefersTo(t *testing.T) {
	out := string(mustWrite(t, "svg", sampler(), output.Options{}))
	references := regexp.MustCompile(`url\(#([^)]*)\)`).FindAllStringSubmatch(out, -1)
	for _, r := range references {
		if strings.Count(out, `id="`+r[1]+`"`) != 1 {
			t.Errorf("%s is not defined once", r[1])
		}
	}
	if len(references) != 8 {
		t.Errorf("got %d references, want 6 gradients and 2 clips", len(references))
	}
}

func TestAppendNumber(t *testing.T) {
	for _, c := range []struct {
		v    float64
		want string
	}{
		{0, "0"}, {-0.0004, "0"}, {0.05, "0.05"}, {-1.2345678, "-1.235"}, {99.9996, "100"}, {120, "120"}, {12345.5, "12345.5"},
		{math.NaN(), "0"}, {math.Inf(-1), "-1000000000"},
	} {
		if got := string(appendNumber(nil, c.v)); got != c.want {
			t.Errorf("%v: got %s, want %s", c.v, got, c.want)
		}
	}
}

// largestWrite counts the titles that it is given, and notes the most bytes at once.
type largestWrite struct{ titles, most int }

func (w *largestWrite) Write(p []byte) (int, error) {
	w.titles, w.most = w.titles+bytes.Count(p, []byte("<title>")), max(w.most, len(p))
	return len(p), nil
}

func TestSVGStreamsLongText(t *testing.T) {
	long := bytes.Repeat([]byte("x"), chunkBytes/2)
	for _, n := range []int{10, 7 * itemsPerChunk} {
		s, w := scatter(n), &largestWrite{}
		s.Root.Children[0].(*scene.Mark).Tooltip = func(dst []byte, i int) []byte {
			if i < 10 {
				return append(dst, long...)
			}
			return append(dst, 'x')
		}
		if _, err := SVG(t.Context(), w, s, output.Options{Workers: 2}); err != nil || w.titles != n || w.most > 2*chunkBytes {
			t.Errorf("%d of %d tooltips, and a write of %d bytes: %v", w.titles, n, w.most, err)
		}
	}
}
