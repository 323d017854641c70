package render

import (
	"fmt"
	"slices"

	"github.com/prism/prism/internal/scene"
)

// setGradient makes a shading pattern the paint. A PDF shading has no opacity,
// so one with clear stops is drawn through a mask that is a second shading.
func (p *pdfPage) setGradient(k ink, space scene.Matrix, blend blendMode) {
	g := k.gradient
	var mask string
	if slices.ContainsFunc(g.stops, func(s stop) bool { return s.alpha < 1 }) {
		shading := p.doc.resource(shadings, appendShading(nil, g, "Gray", func(s stop) []float64 { return []float64{s.alpha} }))
		mask = fmt.Sprintf("/SMask<</S/Luminosity/G %v>>", p.form(p.box, "/DeviceGray", func() {
			p.transform(space)
			p.write(shading + " sh")
		}))
	}
	p.composite(k.alpha, blend, mask)
	if !p.inForm {
		space = space.Then(p.toPaper)
	}
	pattern := append(appendMatrix([]byte("<</PatternType 2/Matrix["), space), "]/Shading"...)
	pattern = appendShading(pattern, g, "RGB", func(s stop) []float64 {
		return []float64{float64(s.rgb[0]) / 255, float64(s.rgb[1]) / 255, float64(s.rgb[2]) / 255}
	})
	p.content = fmt.Appendf(p.content, "/Pattern cs %[1]s scn /Pattern CS %[1]s SCN ", p.doc.resource(patterns, append(pattern, ">>"...)))
}

// appendShading appends the dictionary of a shading that runs through some channels of the stops.
func appendShading(b []byte, g *gradient, colorSpace string, channels func(stop) []float64) []byte {
	kind, coordinates := 2, []float64{g.X1, g.Y1, g.X2, g.Y2}
	if g.Radial {
		kind, coordinates = 3, []float64{g.X1, g.Y1, max(0, g.R1), g.X2, g.Y2, g.R2}
	}
	var functions, bounds, encode []byte
	for i, to := range g.stops[1:] {
		from := g.stops[i]
		if to.offset == from.offset {
			continue
		}
		if len(functions) > 0 {
			bounds = fmt.Appendf(bounds, "%.6f ", from.offset)
		}
		functions = fmt.Appendf(functions, "<</FunctionType 2/Domain[0 1]/N 1/C0[%s]/C1[%s]>>",
			appendNumbers(nil, ' ', channels(from)...), appendNumbers(nil, ' ', channels(to)...))
		encode = append(encode, "0 1 "...)
	}
	return fmt.Appendf(b, "<</ShadingType %d/ColorSpace/Device%s/Coords[%s]/Extend[true true]"+
		"/Function<</FunctionType 3/Domain[0 1]/Functions[%s]/Bounds[%s]/Encode[%s]>>>>",
		kind, colorSpace, appendNumbers(nil, ' ', coordinates...), functions, bounds, encode)
}

type pdfImageKey struct {
	picture   *picture
	pixelated bool
}

func (p *pdfPage) picture(pic *picture, m scene.Matrix, b *brush, pixelated bool) {
	if _, ok := invert(m); !ok || b.opacity == 0 {
		return
	}
	p.write("q ")
	p.composite(b.opacity, b.blend, "")
	p.transform(scene.Matrix{A: 1, D: -1, F: 1}.Then(m)) // an image's first row is at the top of its square
	p.write(p.doc.image(pdfImageKey{pic, pixelated}) + " Do ")
	p.restore()
}

// image returns the name of a picture, adding it if it is new.
func (d *pdfDocument) image(key pdfImageKey) string {
	if name, known := d.images[key]; known {
		return name
	}
	p := key.picture
	colors, alphas := make([]byte, 0, 3*p.width*p.height), make([]byte, 0, p.width*p.height)
	for y := range p.height {
		for x := range p.width {
			r, g, b := p.at(x, y).straight()
			colors, alphas = append(colors, r, g, b), append(alphas, p.at(x, y).alpha())
		}
	}
	entries := fmt.Sprintf("/Subtype/Image/Width %d/Height %d/BitsPerComponent 8/Interpolate %t", p.width, p.height, !key.pixelated)
	if slices.Min(alphas) < 255 {
		entries += "/SMask " + d.stream(entries+"/ColorSpace/DeviceGray", alphas).String()
	}
	d.images[key] = d.register(xObjects, d.stream(entries+"/ColorSpace/DeviceRGB", colors))
	return d.images[key]
}
