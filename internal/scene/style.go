package scene

// Paint fills or strokes a shape. The zero value paints nothing.
type Paint struct {
	Color    string    // any CSS colour, as it is to appear in SVG
	Gradient *Gradient // wins over Color
}

// Color returns the paint of a CSS colour; none, if css is empty.
func Color(css string) Paint { return Paint{Color: css} }

// IsSet reports whether there is a paint, even a transparent one.
func (p Paint) IsSet() bool { return p.Color != "" || p.Gradient != nil }

// Gradient is a run of colours. Coordinates and radii are fractions of the
// bounding box of the shape that it paints.
type Gradient struct {
	Radial         bool
	X1, Y1, X2, Y2 float64 // start and end; if Radial, the centres of the inner and outer circles
	R1, R2         float64 // radii of the inner and outer circles
	Stops          []Stop
}

// Stop is a gradient's colour at an offset from 0 to 1.
type Stop struct {
	Offset float64
	Color  string
}

// DefaultMiterLimit is the longest miter, in stroke widths, unless a style says otherwise.
const DefaultMiterLimit = 4

// Style is how one shape is painted. Its fields mean what those of [Mark] do.
type Style struct {
	Fill, Stroke                        Paint
	Opacity, FillOpacity, StrokeOpacity float64
	StrokeWidth                         float64
	StrokeDash                          []float64
	StrokeDashOffset                    float64
	StrokeCap                           Cap
	StrokeJoin                          Join
	StrokeMiterLimit                    float64
	Blend                               string
}

// DefaultStyle returns an opaque style with no fill and no stroke.
func DefaultStyle() Style {
	return Style{Opacity: 1, FillOpacity: 1, StrokeOpacity: 1, StrokeWidth: 1}
}

// Cap is the shape of a stroke's ends.
type Cap uint8

// The caps of SVG.
const (
	ButtCap Cap = iota
	RoundCap
	SquareCap
)

// ParseCap returns the cap of that name, or ButtCap.
func ParseCap(name string) Cap {
	switch name {
	case "round":
		return RoundCap
	case "square":
		return SquareCap
	}
	return ButtCap
}

// Join is the shape of a stroke's corners.
type Join uint8

// The joins of SVG.
const (
	MiterJoin Join = iota
	RoundJoin
	BevelJoin
)

// ParseJoin returns the join of that name, or MiterJoin.
func ParseJoin(name string) Join {
	switch name {
	case "round":
		return RoundJoin
	case "bevel":
		return BevelJoin
	}
	return MiterJoin
}

// Align says which part of a text or image lies at its x.
type Align uint8

// Vega's alignments.
const (
	Left Align = iota
	Center
	Right
)

// ParseAlign returns the alignment of that name, or Left.
func ParseAlign(name string) Align {
	switch name {
	case "center":
		return Center
	case "right":
		return Right
	}
	return Left
}

// Baseline says which part of a text's first line, or of an image, lies at its y.
type Baseline uint8

// Vega's baselines.
const (
	Alphabetic Baseline = iota
	Top
	Middle
	Bottom
	LineTop
	LineBottom
)

// ParseBaseline returns the baseline of that name, or Alphabetic.
func ParseBaseline(name string) Baseline {
	switch name {
	case "top":
		return Top
	case "middle":
		return Middle
	case "bottom":
		return Bottom
	case "line-top":
		return LineTop
	case "line-bottom":
		return LineBottom
	}
	return Alphabetic
}
