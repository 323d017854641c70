package render

import (
	"slices"

	"github.com/prism/prism/internal/scene"
)

// properties is a set of presentation attributes.
type properties uint16

const (
	fillPaint properties = 1 << iota
	fillOpacity
	strokePaint
	strokeOpacity
	strokeWidth
	strokeDash
	strokeShape // cap, join and miter limit
	compositing // opacity and blend mode, which children do not inherit
	fontFamily
	fontSize
	fontFace // weight and style
	textAnchor

	allProperties = textAnchor<<1 - 1
)

// varying returns the properties that each item of m has to state for itself.
// The rest are stated once, on the mark's container.
func varying(m *scene.Mark) properties {
	set, t := compositing, m.Lettering
	if t == nil {
		t = new(scene.Lettering)
	}
	for i, varies := range [...]bool{
		m.Fill.Varies(), m.FillOpacity.Varies(), m.Stroke.Varies(), m.StrokeOpacity.Varies(), m.StrokeWidth.Varies(),
		m.StrokeDash.Varies() || m.StrokeDashOffset.Varies(),
		m.StrokeCap.Varies() || m.StrokeJoin.Varies() || m.StrokeMiterLimit.Varies(),
		true,
		t.Font.Varies(), t.FontSize.Varies(), t.FontWeight.Varies() || t.FontStyle.Varies(), m.Align.Varies(),
	} {
		if varies {
			set |= 1 << i
		}
	}
	return set
}

// appendStyle appends those of a style's attributes that are in the set and are not SVG's defaults.
// The aspect is the shape's width over its height, which only a radial gradient needs.
func appendStyle(b []byte, s *scene.Style, set properties, aspect float64) []byte {
	if set&fillPaint != 0 {
		b = appendPaint(b, "fill", s.Fill, aspect)
	}
	if set&fillOpacity != 0 && s.FillOpacity < 1 {
		b = appendNumberAttr(b, "fill-opacity", unit(s.FillOpacity))
	}
	if set&strokePaint != 0 {
		b = appendPaint(b, "stroke", s.Stroke, aspect)
	}
	if set&strokeOpacity != 0 && s.StrokeOpacity < 1 {
		b = appendNumberAttr(b, "stroke-opacity", unit(s.StrokeOpacity))
	}
	if set&strokeWidth != 0 && penWidth(s) != 1 {
		b = appendNumberAttr(b, "stroke-width", penWidth(s))
	}
	if set&strokeDash != 0 && dashed(s) {
		b = append(appendNumbers(openAttr(b, "stroke-dasharray"), ',', s.StrokeDash...), '"')
		if s.StrokeDashOffset != 0 {
			b = appendNumberAttr(b, "stroke-dashoffset", s.StrokeDashOffset)
		}
	}
	if set&strokeShape != 0 {
		b = append(b, [...]string{"", ` stroke-linecap="round"`, ` stroke-linecap="square"`}[s.StrokeCap]...)
		b = append(b, [...]string{"", ` stroke-linejoin="round"`, ` stroke-linejoin="bevel"`}[s.StrokeJoin]...)
		if limit := miterLimit(s); limit != scene.DefaultMiterLimit {
			b = appendNumberAttr(b, "stroke-miterlimit", limit)
		}
	}
	if set&compositing != 0 {
		if s.Opacity < 1 {
			b = appendNumberAttr(b, "opacity", unit(s.Opacity))
		}
		// The one inline style: CSS gives blending no presentation attribute.
		if mode := parseBlend(s.Blend); mode != blendNormal {
			b = append(append(append(b, ` style="mix-blend-mode:`...), blendNames[mode]...), '"')
		}
	}
	return b
}

// penWidth returns the stroke's width. SVG ignores one that is negative or not a number.
func penWidth(s *scene.Style) float64 {
	if s.StrokeWidth >= 0 {
		return bounded(s.StrokeWidth)
	}
	return 1
}

func miterLimit(s *scene.Style) float64 {
	if s.StrokeMiterLimit >= 1 {
		return bounded(s.StrokeMiterLimit)
	}
	return scene.DefaultMiterLimit
}

// dashed reports whether the stroke has a pattern that SVG would honour.
func dashed(s *scene.Style) bool {
	return slices.ContainsFunc(s.StrokeDash, func(v float64) bool { return v >= 0.001 }) &&
		!slices.ContainsFunc(s.StrokeDash, func(v float64) bool { return !(v >= 0 && v <= maxCoordinate) })
}

func appendPaint(b []byte, name string, p scene.Paint, aspect float64) []byte {
	if p.Gradient != nil {
		return append(appendID(append(openAttr(b, name), "url(#"...), "gradient-", gradientID(p.Gradient, aspect)), `)"`...)
	}
	return appendColor(b, name, p.Color)
}

func appendColor(b []byte, name, css string) []byte {
	switch {
	case css == "":
		return b
	case !safeColor(css):
		return appendAttr(b, name, "none")
	}
	return appendAttr(b, name, css)
}

// appendPathAttr appends p as a d attribute.
func appendPathAttr(b []byte, p *scene.Path) []byte {
	b = append(b, ` d="`...)
	points := p.Points
	for _, op := range p.Ops {
		b = append(b, "MLCZ"[op])
		n := op.Points()
		for i, pt := range points[:n] {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendNumber(append(appendNumber(b, pt.X), ','), pt.Y)
		}
		points = points[n:]
	}
	return append(b, '"')
}
