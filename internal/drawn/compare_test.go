package drawn

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func page(body string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100" viewBox="0 0 100 100">` + body + `</svg>`
}

func read(t testing.TB, document string) *Picture {
	t.Helper()
	p, err := Read([]byte(document))
	if err != nil {
		t.Fatalf("%v in %.300s", err, document)
	}
	return p
}

const (
	bar     = `<rect x="10" y="20" width="30" height="40" fill="red"/>`
	cover   = `<rect x="20" y="30" width="30" height="40" fill="blue"/>`
	beside  = `<rect x="40" y="20" width="30" height="40" fill="blue"/>`
	zigzag  = `<path d="M10,10L50,50L90,10" fill="none" stroke="red" stroke-width="4"/>`
	dashed  = `<path d="M10,10L50,50L90,10" fill="none" stroke="red" stroke-dasharray="4,4"/>`
	ring    = `<path d="M10,10H90V90H10ZM30,30V70H70V30Z"/>`
	dot     = `<circle cx="50" cy="50" r="20" fill="red" stroke="blue"/>`
	word    = `<text x="50" y="50" font-size="10" font-family="sans-serif">a word</text>`
	picture = `<image href="a.png" x="1" y="2" width="30" height="40"/>`
	clipped = `<g clip-path="url(#a)">` + bar + `</g><defs><clipPath id="a"><rect width="30" height="100"/></clipPath></defs>`
	rounded = `<g clip-path="url(#a)">` + bar + `</g><clipPath id="a"><rect x="10" y="20" width="30" height="40" rx="5"/></clipPath>`
	stops   = `<stop offset="0" stop-color="red"/><stop offset="1" stop-color="blue"/>`
	linear  = `<rect x="10" y="20" width="30" height="40" fill="url(#a)"/><defs><linearGradient id="a" x2="0" y2="1">` + stops + `</linearGradient></defs>`
	radial  = `<rect x="10" y="20" width="40" height="40" fill="url(#a)"/><defs><radialGradient id="a" r="0.5">` + stops + `</radialGradient></defs>`
)

// edit returns a picture and what replacing some of its markup makes of it.
func edit(body string, oldNew ...string) [2]string {
	edited := strings.NewReplacer(oldNew...).Replace(body)
	if edited == body {
		panic("no " + oldNew[0] + " in " + body)
	}
	return [2]string{body, edited}
}

func with(body, attribute string) [2]string {
	return [2]string{body, strings.Replace(body, " ", " "+attribute+" ", 1)}
}

func TestOtherMarkupPasses(t *testing.T) {
	for name, pair := range map[string][2]string{
		"a relative path":           {bar, `<path d="m10 20h30v40h-30z" fill="red"/>`},
		"another corner, backwards": {bar, `<path d="M40,60L40,20L10,20L10,60Z" fill="red"/>`},
		"from the middle of a side": {bar, `<polygon points="25,20 40,20 40,60 10,60 10,20" fill="red"/>`},
		"a fill that is not closed": {bar, `<path d="M10,20H40V60H10" fill="red"/>`},
		"nested transforms":         {bar, `<g transform="translate(10)"><g transform="translate(0,20) scale(2)"><rect width="15" height="20" fill="red"/></g></g>`},
		"a rotation":                {bar, `<rect transform="rotate(90 10 20)" x="10" y="-10" width="40" height="30" fill="red"/>`},
		"a reference":               {bar, `<defs><rect id="r" width="30" height="40"/></defs><use href="#r" x="10" y="20" fill="red"/>`},
		"inherited paint":           {bar, `<g fill="red" stroke-width="9"><a href="x"><rect x="10" y="20" width="30" height="40"/></a></g>`},
		"a style":                   with(bar, `style="fill: #F00; stroke: none"`),
		"rgb":                       edit(bar, "red", "rgb(255, 0, 0)"),
		"hsl":                       edit(bar, "red", "hsl(0 100% 50%)"),
		"alpha in the colour":       {with(bar, `opacity="0.5"`)[1], edit(bar, "red", "#ff000080")[1]},
		"a faded group of one":      {with(bar, `fill-opacity="0.5"`)[1], `<g opacity="0.5">` + bar + `</g>`},
		"a tenth of a pixel":        edit(bar, `x="10"`, `x="10.1"`),
		"labels and classes":        with(bar, `class="x" id="y" aria-label="z" data-tooltip="w" pointer-events="all"`),
		"a tooltip":                 edit(bar, `/>`, `><title>tip</title></rect>`),
		"a hover target":            {bar, bar + `<circle cx="20" cy="30" r="9" fill="transparent"/>`},
		"hidden things":             {bar, bar + with(word, `opacity="0"`)[1] + with(dot, `display="none"`)[1] + with(dot, `visibility="hidden"`)[1] + `<text> </text>`},
		"a bar of no height":        {bar, bar + `<path d="M50,50h9v0h-9Z"/>`},
		"a bar of next to none":     {`<path d="M50,50h9v0h-9Z"/>`, `<path d="M50,50h9v0.05h-9Z"/>`},
		"off the page":              {bar, bar + `<circle cx="200" cy="50" r="9"/>`},
		"order, side by side":       {bar + beside, beside + bar},
		"order, in one colour":      {bar + edit(cover, "blue", "#f008")[1], edit(cover, "blue", "#f008")[1] + bar},
		"a line backwards":          edit(zigzag, "M10,10L50,50L90,10", "M90,10L50,50L10,10"),
		"a point on the way":        edit(zigzag, "L50,50", "L30,30L50,50"),
		"a line element":            {`<line x1="1" y1="2" x2="9" y2="8" stroke="red" stroke-linejoin="round"/>`, `<path d="M1,2l4,3l4,3" fill="none" stroke="red"/>`},
		"defaults spelt out":        with(zigzag, `stroke-linecap="butt" stroke-linejoin="miter" stroke-miterlimit="4" stroke-dasharray="1,0" opacity="1"`),
		"a scaled pen":              {zigzag, `<path transform="scale(2)" d="M5,5L25,25L45,5" fill="none" stroke="red" stroke-width="2"/>`},
		"an odd list of dashes":     edit(dashed, "4,4", "4"),
		"a ring backwards":          {ring, `<path d="M10,10V90H90V10ZM30,30H70V70H30Z"/>`},
		"a circle of arcs":          {dot, `<path transform="translate(50,50)" d="M0,20A20,20,0,1,1,0,-20A20,20,0,1,1,0,20" fill="red" stroke="blue"/>`},
		"rounded corners":           {with(bar, `rx="5"`)[1], `<path d="M15,20H35A5,5,0,0,1,40,25V55A5,5,0,0,1,35,60H15A5,5,0,0,1,10,55V25A5,5,0,0,1,15,20Z" fill="red"/>`},
		"text by a transform":       {word, `<g font-size="10px" font-weight="400"><text transform="translate(50,40)" font-family="Arial, 'Liberation Sans', sans-serif"><tspan dy="10">a  &#119;ord</tspan></text></g>`},
		"bold as a number":          {with(word, `font-weight="bold"`)[1], with(word, `font-weight="700"`)[1]},
		"a clip's id":               edit(clipped, `#a`, `#b`, `"a"`, `"b"`),
		"a clip as a path":          edit(clipped, `<rect width="30" height="100"/>`, `<path d="M30,0V100H0V0Z"/>`),
		"a clip that cuts nothing":  {bar, edit(clipped, `width="30" height="100"`, `width="90" height="100"`)[1]},
		"a round clip's id":         edit(rounded, `#a`, `#b`, `"a"`, `"b"`),
		"a gradient's id":           edit(linear, `#a`, `#b`, `"a"`, `"b"`, "red", "#f00", `offset="1"`, `offset="100%"`),
		"a gradient's units":        edit(linear, `x2="0" y2="1"`, `gradientUnits="userSpaceOnUse" x1="7" y1="20" x2="7" y2="60"`),
		"a radial gradient's units": edit(radial, `r="0.5"`, `gradientUnits="userSpaceOnUse" cx="30" cy="40" r="20"`),
		"a variable's spacing":      {edit(bar, "red", "var(--a,red)")[1], edit(bar, "red", "var(--a,  red)")[1]},
	} {
		a, b := read(t, page(pair[0])), read(t, page(pair[1]))
		for _, d := range []*Difference{Compare(a, b), Compare(b, a)} {
			if d != nil {
				t.Errorf("%s: %q", name, d.Summary())
			}
		}
	}
}

func TestVisibleChangesFail(t *testing.T) {
	for name, pair := range map[string][2]string{
		"removed":               {bar, ""},
		"drawn twice":           {with(bar, `opacity="0.5"`)[1], strings.Repeat(with(bar, `opacity="0.5"`)[1], 2)},
		"moved":                 edit(bar, `x="10"`, `x="10.11"`),
		"taller":                edit(bar, `height="40"`, `height="40.11"`),
		"moved by its group":    {bar, `<g transform="translate(0,0.2)">` + bar + `</g>`},
		"grown from nothing":    {`<path d="M50,50h9v0h-9Z"/>`, `<path d="M50,50h9v0.2h-9Z"/>`},
		"a hairline removed":    {`<path d="M50,50h0.01v40h-0.01Z"/>`, ""},
		"one step of colour":    edit(bar, "red", "#fe0000"),
		"a variable's fallback": {edit(bar, "red", "var(--a, red)")[1], edit(bar, "red", "var(--a, blue)")[1]},
		"opacity":               with(bar, `opacity="0.99"`),
		"fill opacity":          with(dot, `fill-opacity="0.9"`),
		"stroke opacity":        with(dot, `stroke-opacity="0.9"`),
		"faded apart":           {with(dot, `opacity="0.5"`)[1], with(dot, `fill-opacity="0.5" stroke-opacity="0.5"`)[1]},
		"faded together":        {with(bar, `opacity="0.5"`)[1] + with(cover, `opacity="0.5"`)[1], `<g opacity="0.5">` + bar + cover + `</g>`},
		"an outline":            with(bar, `stroke="red"`),
		"corners":               with(bar, `rx="1"`),
		"blending":              with(bar, `style="mix-blend-mode:multiply"`),
		"an unknown attribute":  with(bar, `paint-order="stroke"`),
		"an unknown element":    {bar, bar + `<foreignObject>hello</foreignObject>`},
		"a style sheet":         {bar, bar + `<defs><style>rect{fill:blue}</style></defs>`},
		"a filter's content":    edit(with(bar, `filter="url(#f)"`)[1]+`<defs><filter id="f"><feOffset dx="1"/></filter></defs>`, `dx="1"`, `dx="9"`),
		"order":                 {bar + cover, cover + bar},
		"order, far apart":      {bar + word + picture + cover, cover + word + picture + bar},
		"order, under a rule":   {bar + `<line x2="90" y1="30" y2="30" stroke="#ddd"/>`, `<line x2="90" y1="30" y2="30" stroke="#ddd"/>` + bar},
		"order, with outlines":  {dot + edit(dot, `cx="50"`, `cx="60"`)[1], edit(dot, `cx="50"`, `cx="60"`)[1] + dot},
		"an inner point":        edit(zigzag, "L50,50", "L50.2,50"),
		"a notch":               edit(zigzag, "L50,50", "L30,30L30,31L31,31L50,50"),
		"the same points":       {`<path d="M10,10L90,10L90,90L10,90Z"/>`, `<path d="M10,10L90,90L90,10L10,90Z"/>`},
		"a gap":                 edit(zigzag, "L50,50", "L30,30M40,40L50,50"),
		"closed":                edit(zigzag, "L90,10", "L90,10Z"),
		"a curve":               edit(zigzag, "L50,50", "Q30,29 50,50"),
		"width":                 edit(zigzag, `"4"`, `"4.2"`),
		"caps":                  with(zigzag, `stroke-linecap="round"`),
		"joins":                 with(zigzag, `stroke-linejoin="bevel"`),
		"the miter limit":       with(zigzag, `stroke-miterlimit="1"`),
		"a stretched pen":       {zigzag, `<path transform="scale(2,0.5)" d="M5,20L25,100L45,20" fill="none" stroke="red" stroke-width="4"/>`},
		"dashes":                edit(dashed, "4,4", "4,4.05"),
		"their offset":          with(dashed, `stroke-dashoffset="2"`),
		"dashes backwards":      edit(dashed, "M10,10L50,50L90,10", "M90,10L50,50L10,10"),
		"a hole filled":         edit(ring, "V70H70V30Z", "H70V70H30Z"),
		"the fill rule":         with(edit(ring, "V70H70V30Z", "H70V70H30Z")[1], `fill-rule="evenodd"`),
		"a square for a circle": {dot, `<rect x="30" y="30" width="40" height="40" fill="red" stroke="blue"/>`},
		"a digit":               {edit(word, "a word", "10")[1], edit(word, "a word", "20")[1]},
		"the anchor":            with(word, `text-anchor="middle"`),
		"the angle":             with(word, `transform="rotate(1 50 50)"`),
		"the size":              edit(word, `"10"`, `"10.5"`),
		"the family":            edit(word, "sans-serif", "serif"),
		"the weight":            with(word, `font-weight="600"`),
		"the slant":             with(word, `font-style="italic"`),
		"a second line":         edit(edit(word, "a word", `<tspan>a</tspan><tspan x="50" y="60">b</tspan>`)[1], `y="60"`, `y="61"`),
		"an image's address":    edit(picture, "a.png", "b.png"),
		"an image's fit":        with(picture, `preserveAspectRatio="none"`),
		"an image mirrored":     with(picture, `transform="matrix(-1 0 0 1 32 0)"`),
		"a clip removed":        {clipped, bar},
		"a clip of the same id": edit(clipped, `width="30" height="100"`, `width="31" height="100"`),
		"a clip's corners":      edit(rounded, `rx="5"`, `rx="6"`),
		"a stop's colour":       edit(linear, "blue", "navy"),
		"a stop's place":        edit(linear, `offset="1"`, `offset="0.98"`),
		"a stop's alpha":        edit(linear, "blue", "#0000ffcc"),
		"a gradient's way":      edit(linear, `x2="0" y2="1"`, `x2="1" y2="0"`),
		"a gradient's radius":   edit(radial, `r="0.5"`, `r="0.4"`),
		"a gradient's focus":    edit(radial, `r="0.5"`, `r="0.5" fx="0.3"`),
	} {
		a, b := read(t, page(pair[0])), read(t, page(pair[1]))
		for _, d := range []*Difference{Compare(a, b), Compare(b, a)} {
			if d == nil {
				t.Errorf("%s went unnoticed", name)
			} else if said := d.Summary(); said[0] == nothingKnown {
				t.Errorf("%s has no words", name)
			} else {
				read(t, string(d.Overlay()))
			}
		}
	}
}

func TestDamageIsAnError(t *testing.T) {
	for _, document := range []string{
		"", "version https://git-lfs", "<html/>", page(bar)[:80], page(bar) + page(bar), page(`<path d="M1,2Lx"/>`), page(`<rect width="NaN"/>`),
		page(`<g transform="warp(1)"/>`), page(`<g id="a"><use href="#a"/><use href="#a"/></g>`), page(strings.Repeat("<g>", 9000) + strings.Repeat("</g>", 9000)),
	} {
		if _, err := Read([]byte(document)); err == nil {
			t.Errorf("read %.100q", document)
		}
	}
}

// scatter returns n points in two colours, which overlap heavily.
func scatter(n int, x func(i int, x float64) float64) []string {
	random, points := rand.New(rand.NewPCG(1, 2)), make([]string, n)
	for i := range points {
		cx, cy := x(i, 100*random.Float64()), 100*random.Float64()
		points[i] = fmt.Sprintf(`<circle cx="%.3f" cy="%.3f" r="2" fill="%s" aria-label="x: %.3f; y: %.3f"/>`, cx, cy, [...]string{"red", "blue"}[i*2/n], cx, cy)
	}
	return points
}

func plot(t testing.TB, points []string) *Picture {
	return read(t, page(`<g class="mark-symbol role-mark">`+strings.Join(points, "")+`</g>`))
}

func TestManyMarks(t *testing.T) {
	const n = 10_000
	points := scatter(n, func(_ int, x float64) float64 { return x })
	before := plot(t, points)
	expect := func(after []string, want string) {
		t.Helper()
		got := "nothing"
		if d := Compare(before, plot(t, after)); d != nil {
			got = strings.Join(d.Summary(), "\n")
		}
		if !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect(scatter(n, func(i int, x float64) float64 { return x + float64(i%3-1)*0.09 }), "nothing")
	expect(scatter(n, func(_ int, x float64) float64 { return x + 1 }), " points moved by up to 1 px")
	expect(points[1:], "1 point was removed")
	shuffle := func(p []string) {
		rand.New(rand.NewPCG(3, 4)).Shuffle(len(p), func(i, k int) { p[i], p[k] = p[k], p[i] })
	}
	shuffle(points[:n/2])
	expect(points, "nothing")
	shuffle(points)
	expect(points, "points changed places in the drawing order")
}

func BenchmarkAllOf100000Moved(b *testing.B) {
	before, after := scatter(100_000, func(_ int, x float64) float64 { return x }), scatter(100_000, func(_ int, x float64) float64 { return x + 1 })
	for b.Loop() {
		Compare(plot(b, before), plot(b, after)).Summary()
	}
}

func FuzzCompare(f *testing.F) {
	for _, body := range []string{bar + cover, zigzag, dashed, ring, dot, word, picture, clipped, rounded, linear, radial} {
		f.Add(body, bar)
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		a, errA := Read([]byte(page(first)))
		b, errB := Read([]byte(page(second)))
		if errA != nil || errB != nil {
			return
		}
		if d := Compare(a, b); d != nil && (len(d.Summary()) == 0 || len(d.Overlay()) == 0) {
			t.Error("a difference has nothing to show")
		}
	})
}
