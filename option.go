package prism

import (
	"encoding/json"
	"math"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Option adjusts one render. Of two that say the same thing, the later wins.
type Option interface{ apply(*settings) }

// settings is what the options of one render add up to.
type settings struct {
	format        Format
	scale, ppi    float64
	width, height float64
	paper         [2]float64 // in points, or zero
	hover         bool
	digestImages  bool

	theme, timezone, locale string
	configName              string
	configText              []byte

	params map[string]table.Value
	data   map[string]supplied
	now    float64
	seed   uint64
	strict bool

	inputs *Inputs
	decide func(fingerprint string) bool
	added  source.Source // stands in for the top-level data, when that is followed
	batch  *batchRun     // that the render is part of, or nil

	rowsOnly, analyze bool
	unoptimised       bool
	problems          diag.List
}

// supplied is a data set from the caller: rows, or else where to read them.
type supplied struct {
	rows     *table.Table
	location string
}

type option func(*settings)

func (o option) apply(s *settings) { o(s) }

func (s *settings) refuse(format string, args ...any) {
	s.problems = append(s.problems, diag.Errorf(diag.RenderBadOption, "", format, args...))
}

// Format is a kind of output, and the option that asks for it.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PNG Format = "png"
	PDF Format = "pdf"
)

func (f Format) apply(s *settings) {
	if s.format = f; f != SVG && f != PNG && f != PDF {
		s.refuse("there is no output format %q; the formats are svg, png and pdf", string(f))
	}
}

func (s *settings) positive(what string, x float64) float64 {
	if !(x > 0) || math.IsInf(x, 0) {
		s.refuse("the %s must be a number above zero, not %v", what, x)
	}
	return x
}

// Scale enlarges the whole picture: at 2, a PNG has twice the pixels each way.
func Scale(factor float64) Option {
	return option(func(s *settings) { s.scale = s.positive("scale", factor) })
}

// PPI sets the resolution of a PNG, 72 by default. The pixels grow with it, so the printed size stays the same.
func PPI(pixelsPerInch float64) Option {
	return option(func(s *settings) { s.ppi = s.positive("resolution", pixelsPerInch) })
}

// Size sets the outer size of the chart in pixels, with its axes, legends and titles. Zero leaves a direction to the spec.
func Size(width, height float64) Option {
	return option(func(s *settings) {
		if s.width, s.height = width, height; width != 0 {
			s.positive("width", width)
		}
		if height != 0 {
			s.positive("height", height)
		}
	})
}

// Hover prepares an SVG for a page that shows tooltips itself. Each mark's tooltip becomes its data-tooltip attribute,
// in place of a title, and each point of a line, area or trail gets an unseen circle in a group of class "hover-targets".
// The label of a legend's entry holds the entry's value as JSON in data-value, and in data-params the names of any selections that
// are bound to that legend. The picture stays the same. PNG and PDF ignore it.
func Hover() Option { return option(func(s *settings) { s.hover = true }) }

// DigestImages gives each image of an SVG that links to a local file the SHA-256 of that file, in data-digest.
// The SVG then changes whenever the picture does, as a golden test needs. PNG and PDF ignore it.
func DigestImages() Option { return option(func(s *settings) { s.digestImages = true }) }

// Theme picks one of the built-in themes, such as "dark".
func Theme(name string) Option { return option(func(s *settings) { s.theme = name }) }

// Config lays a config in JSON or YAML over the theme and under the spec's own. The name is for diagnostics.
func Config(name string, text []byte) Option {
	return option(func(s *settings) { s.configName, s.configText = name, append([]byte{}, text...) })
}

// Timezone sets the IANA zone that times are shown in, such as "Europe/Berlin". The default is the spec's, or else UTC.
func Timezone(name string) Option { return option(func(s *settings) { s.timezone = name }) }

// Locale says how numbers and times are written, by a name such as "de-DE".
func Locale(name string) Option { return option(func(s *settings) { s.locale = name }) }

// Param replaces the value of a parameter that the spec declares. The value may be a [table.Value],
// a [time.Time], or anything that encoding/json can write. A string is read as the type of the declared value.
func Param(name string, value any) Option {
	return option(func(s *settings) {
		v, err := toValue(value)
		if err != nil {
			s.refuse("the parameter %q cannot take its value: %v", name, err)
		}
		if s.params == nil {
			s.params = map[string]table.Value{}
		}
		s.params[name] = v
	})
}

func toValue(value any) (table.Value, error) {
	switch v := value.(type) {
	case table.Value:
		return v, nil
	case time.Time:
		return table.Timestamp(v.UnixMicro()), nil
	case float64:
		return table.Float(v), nil
	}
	text, err := json.Marshal(value)
	if err != nil {
		return table.Null(), err
	}
	return table.ParseJSON(text)
}

// Data supplies the rows of a named data set, in place of any that the spec's "datasets" has under that name.
func Data(name string, rows *table.Table) Option {
	return option(func(s *settings) {
		if rows == nil {
			s.refuse("the data set %q is a nil table", name)
		}
		s.supply(name, supplied{rows: rows})
	})
}

// DataFrom is [Data] for rows that the engine is to read: a path, glob or URL, "-", or "table:NAME" with an optional "@REF".
func DataFrom(name, location string) Option {
	return option(func(s *settings) {
		if location == "" {
			s.refuse("the data set %q has no source", name)
		}
		s.supply(name, supplied{location: location})
	})
}

func (s *settings) supply(name string, data supplied) {
	if s.data == nil {
		s.data = map[string]supplied{}
	}
	s.data[name] = data
}

// Now sets the time that now() gives. The default is when the render starts.
func Now(t time.Time) Option { return option(func(s *settings) { s.now = float64(t.UnixMilli()) }) }

// Seed changes the numbers behind random(), sample and confidence intervals, which are otherwise always the same.
func Seed(seed uint64) Option { return option(func(s *settings) { s.seed = seed }) }

// Strict makes every warning an error.
func Strict() Option { return option(func(s *settings) { s.strict = true }) }
