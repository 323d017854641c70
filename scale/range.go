package scale

import (
	"slices"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/color"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// resolve checks the names in d, and replaces a named range by what it stands for.
func (d *definition) resolve() error {
	if t := d.Type; !t.Continuous() && !t.Discrete() && !t.Discretizing() && t != mapping.Identity {
		return unknown(diag.ScaleInvalid, d.At.Key("type"), "scale type", string(t), []string{
			"linear", "log", "pow", "sqrt", "symlog", "time", "utc", "identity",
			"ordinal", "band", "point", "quantile", "quantize", "threshold", "bin-ordinal",
		})
	}
	if !color.Space(d.Interpolate).Valid() {
		return unknown(diag.ScaleInvalid, d.At.Key("interpolate"), "colour space", d.Interpolate, color.SpaceNames())
	}
	if d.Type == mapping.Log && (d.Base < 0 || d.Base == 1) {
		return diag.Errorf(diag.ScaleInvalid, d.At.Key("base"), "a log scale cannot have the base %v", d.Base).
			WithHint("use a positive base other than 1, such as 2 or 10")
	}
	if d.NiceInterval != nil && d.Type.Continuous() && !d.Type.Temporal() {
		return diag.Errorf(diag.ScaleInvalid, d.At.Key("nice"), "a %s scale cannot be rounded to a time interval", d.Type).
			WithHint(`make the field temporal, or set "nice" to true or a number of ticks`)
	}
	if d.RangeStep != nil && d.Type != mapping.Band && d.Type != mapping.Point {
		return diag.Errorf(diag.ScaleInvalid, d.At.Key("range"), "a %s scale cannot have a step", d.Type).
			WithHint("only band and point scales have steps; give a size in pixels")
	}
	if d.RangeStep != nil || d.Scheme != nil || d.Range != nil {
		return nil
	}
	switch d.RangeName {
	case "":
		if d.Type != mapping.Ordinal && d.Type != mapping.Quantile && d.Type != mapping.BinOrdinal && d.Type != mapping.Identity {
			d.Range = mapping.Numbers(0, 1)
		}
	case "category":
		d.Scheme = &mapping.Scheme{Name: "tableau10"}
	case "ordinal", "ramp":
		d.Scheme = &mapping.Scheme{Name: "blues"}
	case "heatmap":
		d.Scheme = &mapping.Scheme{Name: "yellowgreenblue"}
	case "diverging":
		d.Scheme = &mapping.Scheme{Name: "blueorange", Extent: []float64{1, 0}}
	case "symbol":
		d.Range = texts([]string{"circle", "square", "triangle-up", "cross", "diamond", "triangle-right", "triangle-down", "triangle-left"})
	default:
		return unknown(diag.ScaleInvalid, d.At.Key("range"), "range", d.RangeName,
			[]string{"category", "ordinal", "ramp", "heatmap", "diverging", "symbol"})
	}
	return nil
}

func unknown(code diag.Code, at diag.Pointer, what, name string, known []string) error {
	d := diag.Errorf(code, at, "there is no %s named %q", what, name)
	if near, ok := diag.Nearest(name, known); ok {
		return d.WithHint("did you mean %q?", near)
	}
	return d.WithHint("use one of %s", strings.Join(known, ", "))
}

// section is the part of a ramp between two positions, in either direction.
type section struct {
	ramp     *color.Ramp
	from, to float64
}

func (c section) at(t float64) color.RGB { return c.ramp.At(c.from + float64(t*(c.to-c.from))) }

// scheme returns the colours of d's scheme: a palette, or else a section of a ramp.
func (d *definition) scheme() (palette []table.Value, blend section, err error) {
	blend.to = 1
	if e := d.Scheme.Extent; len(e) > 0 {
		blend.from, blend.to = e[0], e[len(e)-1]
	}
	if d.Scheme.Name == "" && len(d.Scheme.Colors) > 0 {
		blend.ramp = d.ramp(texts(d.Scheme.Colors))
		return nil, blend, nil
	}
	named, ok := color.FindScheme(d.Scheme.Name)
	if !ok {
		return nil, blend, unknown(diag.ScaleUnknownScheme, d.At.Key("scheme"), "colour scheme", d.Scheme.Name, color.SchemeNames())
	}
	if !named.Continuous {
		return texts(named.Colors()), blend, nil
	}
	blend.ramp = named.Ramp()
	return nil, blend, nil
}

// ramp blends through the colours in d's colour space.
func (d *definition) ramp(colors []table.Value) *color.Ramp {
	stops := make([]color.RGB, len(colors))
	for i, c := range colors {
		stops[i], _ = color.Parse(c.Str())
	}
	return color.NewRamp(stops, color.Space(d.Interpolate), d.Gamma)
}

// colorCount returns how many colours to take from d's scheme, given how many
// the domain calls for, or 0 if it does not say.
func (d *definition) colorCount(needed int) int {
	switch {
	case d.Scheme != nil && d.Scheme.Count > 0:
		return d.Scheme.Count
	case needed > 0:
		return needed
	}
	return 5
}

// rangeValues returns the range as a list. A scheme yields count colours.
func (d *definition) rangeValues(count int) ([]table.Value, error) {
	if d.Scheme == nil {
		return reversedIf(d.Reverse, d.Range), nil
	}
	count = max(0, count)
	palette, blend, err := d.scheme()
	if err != nil {
		return nil, err
	}
	if palette == nil {
		if err := d.Limits.Check(limits.Domain, float64(count-1), d.At, "the scale's colours"); err != nil {
			return nil, err
		}
		// The samples avoid the ends of the ramp, which are often near white or black.
		palette = make([]table.Value, count)
		for i := range palette {
			palette[i] = table.String(blend.at(float64(i+1) / float64(count+1)).String())
		}
	} else if d.Type != mapping.Ordinal {
		palette = palette[:min(count, len(palette))]
	}
	return reversedIf(d.Reverse, palette), nil
}

// reversedIf returns a copy of the list, in reverse order if asked.
func reversedIf[T any](reverse bool, list []T) []T {
	list = slices.Clone(list)
	if reverse {
		slices.Reverse(list)
	}
	return list
}

func texts(list []string) []table.Value {
	values := make([]table.Value, len(list))
	for i, text := range list {
		values[i] = table.String(text)
	}
	return values
}

func allText(values []table.Value) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(v table.Value) bool { return v.Kind() != table.KindString })
}
