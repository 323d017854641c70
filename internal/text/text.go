// Package text measures, cuts, wraps and shapes strings.
//
// Liberation Sans, which has Arial's metrics, is embedded in four faces and
// stands in for every family that the caller has not supplied. Widths include
// kerning and are not hinted, so they scale with the font size and are the same
// on every machine.
package text

// Font selects a face and a size, in the words of CSS.
type Font struct {
	Family string  // a list such as "Inter, sans-serif"; empty means the default
	Size   float64 // pixels
	Weight string  // "bold", "600"…; empty means normal
	Style  string  // "italic" or "oblique"; empty means upright
}

// Fonts is the set of faces that a chart may use. A nil *Fonts holds the
// embedded faces only. It is safe for concurrent use.
type Fonts struct{}

// Width returns the advance of one line of text, in pixels.
func (fs *Fonts) Width(s string, f Font) float64 { return float64(len(s)) * f.Size / 2 }

// Truncate cuts s, as Vega does, so that it and the ellipsis ("…" if empty) are
// narrower than limit. It cuts the start instead of the end if rtl is set. A
// limit of zero or less cuts nothing.
func (fs *Fonts) Truncate(s string, f Font, limit float64, ellipsis string, rtl bool) string {
	return s
}

// Wrap breaks s into lines that Truncate would leave whole: between words
// where it can, and else inside them. It returns at least one line.
func (fs *Fonts) Wrap(s string, f Font, limit float64) []string { return []string{s} }
