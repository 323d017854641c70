package encoding

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/table"
)

// Each of these sets one family of properties. Those of families that every kind has report whether the property was of theirs.

func (e encoder) paint(m *scene.Mark, p view.Prop) bool {
	switch p.Name {
	case "fill":
		m.Fill = e.paints(p.Rule)
	case "stroke":
		m.Stroke = e.paints(p.Rule)
	case "opacity":
		m.Opacity = orDefault(e.numbers(p.Rule), 1)
	case "fillOpacity":
		m.FillOpacity = orDefault(e.numbers(p.Rule), 1)
	case "strokeOpacity":
		m.StrokeOpacity = orDefault(e.numbers(p.Rule), 1)
	case "strokeWidth":
		m.StrokeWidth = orDefault(e.numbers(p.Rule), 1)
	case "strokeDash":
		m.StrokeDash = scene.Map(e.values(p.Rule), dashes)
	case "strokeDashOffset":
		m.StrokeDashOffset = orDefault(e.numbers(p.Rule), 0)
	case "strokeMiterLimit":
		m.StrokeMiterLimit = orDefault(e.numbers(p.Rule), 0)
	case "strokeCap":
		m.StrokeCap = scene.Map(e.words(p.Rule), scene.ParseCap)
	case "strokeJoin":
		m.StrokeJoin = scene.Map(e.words(p.Rule), scene.ParseJoin)
	case "blend":
		m.Blend = e.words(p.Rule)
	default:
		return false
	}
	return true
}

func dashes(v table.Value) (lengths []float64) {
	if v.IsNumber() {
		return []float64{v.Float()}
	}
	for _, item := range v.Items() {
		lengths = append(lengths, expr.ToNumber(item, nil))
	}
	return lengths
}

func (e encoder) shape(m *scene.Mark, p view.Prop) bool {
	switch p.Name {
	case "size":
		m.Size = orDefault(e.numbers(p.Rule), m.Size.One)
	case "shape":
		m.Shape = e.words(p.Rule)
		e.checkShapes(m.Shape)
	case "angle":
		m.Angle = orDefault(e.numbers(p.Rule), 0)
	case "interpolate":
		m.Interpolate = first(e.words(p.Rule))
	case "tension":
		m.Tension = first(e.numbers(p.Rule))
	case "align":
		m.Align = scene.Map(e.words(p.Rule), scene.ParseAlign)
	case "baseline":
		m.Baseline = scene.Map(e.words(p.Rule), scene.ParseBaseline)
	case "cornerRadius":
		m.CornerRadius = orDefault(e.numbers(p.Rule), 0)
	default:
		return false
	}
	return true
}

func (e encoder) sector(m *scene.Sector, p view.Prop) {
	switch p.Name {
	case "startAngle":
		m.StartAngle = e.numbers(p.Rule)
	case "endAngle":
		m.EndAngle = e.numbers(p.Rule)
	case "padAngle":
		m.PadAngle = orDefault(e.numbers(p.Rule), 0)
	case "innerRadius":
		m.InnerRadius = e.numbers(p.Rule)
	case "outerRadius":
		m.OuterRadius = e.numbers(p.Rule)
	}
}

func (e encoder) picture(m *scene.Picture, p view.Prop) {
	switch p.Name {
	case "url":
		m.URL = e.words(p.Rule)
	case "aspect":
		m.Stretch = scene.Map(e.values(p.Rule), isFalse)
	case "smooth":
		m.Pixelated = scene.Map(e.values(p.Rule), isFalse)
	}
}

func isFalse(v table.Value) bool { return v.Kind() == table.KindBool && !v.Bool() }

// first returns the value of the first item, for a property that a whole series shares.
func first[T any](a scene.Attr[T]) T {
	if len(a.Each) > 0 {
		return a.Each[0]
	}
	return a.One
}

func (e encoder) checkShapes(shapes scene.Attr[string]) {
	checked := map[string]bool{"": true}
	for i := range max(len(shapes.Each), 1) {
		shape := shapes.One
		if i < len(shapes.Each) {
			shape = shapes.Each[i]
		}
		if checked[shape] {
			continue
		}
		checked[shape] = true
		if err := scene.CheckShape(shape); err != nil {
			e.Report(diag.From(err, diag.SpecBadValue, e.mark.At)...)
			return
		}
	}
}

func (e encoder) lettering(m *scene.Lettering, p view.Prop) {
	switch p.Name {
	case "text":
		e.setText(m, e.values(p.Rule))
	case "dir":
		m.RTL = scene.Map(e.words(p.Rule), func(dir string) bool { return dir == "rtl" })
	case "font":
		m.Font = e.words(p.Rule)
	case "fontSize":
		m.FontSize = orDefault(e.numbers(p.Rule), m.FontSize.One)
	case "fontStyle":
		m.FontStyle = e.words(p.Rule)
	case "fontWeight":
		m.FontWeight = e.words(p.Rule)
	case "ellipsis":
		m.Ellipsis = e.words(p.Rule)
	case "lineBreak":
		m.LineBreak = first(e.words(p.Rule))
	case "lineHeight":
		m.LineHeight = orDefault(e.numbers(p.Rule), 0)
	case "limit":
		m.Limit = orDefault(e.numbers(p.Rule), 0)
	case "dx":
		m.Dx = orDefault(e.numbers(p.Rule), 0)
	case "dy":
		m.Dy = orDefault(e.numbers(p.Rule), 0)
	case "radius":
		m.Radius = orDefault(e.numbers(p.Rule), 0)
	case "theta":
		m.Theta = orDefault(e.numbers(p.Rule), 0)
	}
}

// setText gives each item its text. A list is several lines.
func (e encoder) setText(m *scene.Lettering, values scene.Attr[table.Value]) {
	multiline := false
	m.Text = scene.Map(values, func(v table.Value) string {
		multiline = multiline || v.Kind() == table.KindList
		return e.string(v)
	})
	if multiline {
		m.Lines = scene.Map(values, func(v table.Value) (lines []string) {
			if v.Kind() == table.KindList {
				for _, line := range v.Items() {
					lines = append(lines, e.string(line))
				}
			}
			return lines
		})
	}
}

func (e encoder) meaning(m *scene.Mark, p view.Prop) bool {
	switch p.Name {
	case "href":
		m.Href = e.words(p.Rule)
	case "tooltip":
		m.Tooltip = e.prose(p.Rule)
	case "description":
		m.Description = e.prose(p.Rule)
	case "ariaRole":
		m.AriaRole = first(e.words(p.Rule))
	case "ariaRoleDescription":
		m.AriaRoleDescription = first(e.words(p.Rule))
	default:
		return false
	}
	return true
}
