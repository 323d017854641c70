package scene

import (
	"math"

	"github.com/prism/prism/internal/text"
)

var nan = math.NaN()

// Kind is what the items of a mark are.
type Kind uint8

// The kinds of mark, each with the properties that place it.
const (
	Rect   Kind = iota // X, Y, Width, Height (either may be negative), Corners
	Symbol             // X, Y, Size, Shape, Angle
	Rule               // X, Y, X2, Y2
	Text               // X, Y, Angle and the text properties
	Line               // one series through X, Y
	Area               // one series between X, Y and X, Y2; or X2, Y if Horizontal
	Trail              // one series through X, Y, Size pixels wide
	Arc                // X, Y and the arc properties
	Shape              // Path, moved by X, Y and turned by Angle
	Image              // X, Y, Width, Height, URL, Align, Baseline
)

// String returns Vega's name for the kind.
func (k Kind) String() string {
	return [...]string{"rect", "symbol", "rule", "text", "line", "area", "trail", "arc", "shape", "image"}[k]
}

// IsSeries reports whether the items are the points of one shape, which takes
// its style, link, tooltip and description from the first.
func (k Kind) IsSeries() bool { return k == Line || k == Area || k == Trail }

// TextFunc appends some text about item i to dst; nothing, if the item has none.
// It runs only when the text is written, and possibly on several goroutines at
// once, so it must not use shared scratch space.
type TextFunc func(dst []byte, i int) []byte

// Mark is Len items of one kind. Make one with [NewMark], which sets the defaults
// that are not zero, and do not change its kind. Properties that do not apply to that are ignored.
// A position or length that is NaN counts as zero, as in Vega.
type Mark struct {
	Kind   Kind
	Len    int
	Role   string // Vega's, without the prefix: "mark", "axis-label", "legend-symbol"…
	Name   string // an extra SVG class; may be empty
	ZIndex int
	Clip   *Box // confines the items and their bounds; usually 0, 0, the group's width and height

	// Hidden items are neither drawn nor counted in the mark's bounds, like
	// labels removed for overlapping. (An item with no opacity still has bounds.)
	// In a series, a hidden point is a gap: Vega's `defined`, negated.
	Hidden Attr[bool]

	X, Y, X2, Y2, Width, Height Attr[float64]
	Angle                       Attr[float64] // degrees, clockwise
	Corners                     Attr[Corners]

	Fill, Stroke                        Attr[Paint]
	Opacity, FillOpacity, StrokeOpacity Attr[float64] // default 1
	StrokeWidth                         Attr[float64] // default 1
	StrokeDash                          Attr[[]float64]
	StrokeDashOffset                    Attr[float64]
	StrokeCap                           Attr[Cap]
	StrokeJoin                          Attr[Join]
	StrokeMiterLimit                    Attr[float64] // 0 means DefaultMiterLimit
	Blend                               Attr[string]  // a CSS blend mode, such as "multiply"

	Size  Attr[float64] // a symbol's area in square pixels (default 64), or a trail's width (default 1)
	Shape Attr[string]  // "circle" (also if empty), another of Vega's names, or SVG path data spanning -1 to 1
	Path  Attr[*Path]   // nil draws nothing

	Interpolate string  // Vega's name, such as "monotone" or "step-after"; empty means "linear"
	Tension     float64 // NaN, as from NewMark, means the interpolation's default
	Horizontal  bool    // Vega's orient: the series runs along y

	CornerRadius Attr[float64] // of an arc
	Align        Attr[Align]
	Baseline     Attr[Baseline] // for an image, Alphabetic means Top

	// Each of these is nil but for one kind, which keeps the many small marks of guides small.
	*Lettering // Text
	*Sector    // Arc
	*Picture   // Image

	Href    Attr[string]
	Tooltip TextFunc // may be nil; lines are separated by "\n"
	Value   TextFunc // may be nil; the JSON of what a legend's label stands for
	Sets    string   // with a Value, the JSON list of the selections that a click on the label sets to it, or empty

	AriaHidden          bool     // hides the whole mark from screen readers
	Description         TextFunc // an item's ARIA label; may be nil
	AriaRole            string   // of items with a description; empty means "graphics-symbol"
	AriaRoleDescription string   // likewise; empty means the kind and " mark"
}

// Lettering holds the properties that only text has.
type Lettering struct {
	Text          Attr[string]
	Lines         Attr[[]string] // where not nil, stands in for Text
	LineBreak     string         // if not empty, splits Text into lines
	LineHeight    Attr[float64]  // 0 means the font size plus 2
	Font          Attr[string]   // CSS families; empty means "sans-serif"
	FontSize      Attr[float64]  // default 11
	FontWeight    Attr[string]   // "bold", "600"…
	FontStyle     Attr[string]   // "italic"…
	Dx, Dy        Attr[float64]  // applied after Angle
	Radius, Theta Attr[float64]  // polar offset from X, Y; radians, clockwise from 12 o'clock
	Limit         Attr[float64]  // longer lines are cut; 0 or less means no limit
	Ellipsis      Attr[string]   // empty means "…"
	RTL           Attr[bool]     // Vega's dir: cut the start of a line, not its end
}

// Sector holds the properties that only an arc has.
type Sector struct {
	StartAngle, EndAngle, PadAngle Attr[float64] // radians, clockwise from 12 o'clock
	InnerRadius, OuterRadius       Attr[float64]
}

// Picture holds the properties that only an image has. One whose Width or Height
// is 0 takes it from the file, where that can be loaded.
type Picture struct {
	URL       Attr[string]
	Stretch   Attr[bool] // Vega's aspect, negated
	Pixelated Attr[bool] // Vega's smooth, negated
}

// NewMark returns n unpainted items at the origin, with Vega's defaults.
func NewMark(kind Kind, role string, n int) *Mark {
	m := allocate(kind)
	m.Kind, m.Role, m.Len, m.Tension, m.Size.One = kind, role, n, nan, 64
	m.Opacity.One, m.FillOpacity.One, m.StrokeOpacity.One, m.StrokeWidth.One = 1, 1, 1, 1
	switch kind {
	case Trail:
		m.Size.One = 1
	case Text:
		m.FontSize.One = 11
	default:
	}
	return m
}

// allocate returns a zero mark with the part that its kind needs.
func allocate(kind Kind) *Mark {
	switch kind {
	case Text:
		return spareTexts.Get().(*Mark)
	case Arc:
		return &Mark{Sector: new(Sector)}
	case Image:
		return &Mark{Picture: new(Picture)}
	default:
		return spareMarks.Get().(*Mark)
	}
}

// Clone returns a copy whose properties can be replaced. It shares their slices.
func (m *Mark) Clone() *Mark {
	c := allocate(m.Kind)
	lettering, sector, picture := c.Lettering, c.Sector, c.Picture
	*c = *m
	c.Lettering, c.Sector, c.Picture = copied(lettering, m.Lettering), copied(sector, m.Sector), copied(picture, m.Picture)
	return c
}

func copied[T any](dst, src *T) *T {
	if dst != nil {
		*dst = *src
	}
	return dst
}

// StyleAt returns the paint of item i.
func (m *Mark) StyleAt(i int) Style {
	return Style{
		Fill: m.Fill.At(i), Stroke: m.Stroke.At(i),
		Opacity: m.Opacity.At(i), FillOpacity: m.FillOpacity.At(i), StrokeOpacity: m.StrokeOpacity.At(i),
		StrokeWidth: m.StrokeWidth.At(i), StrokeDash: m.StrokeDash.At(i), StrokeDashOffset: m.StrokeDashOffset.At(i),
		StrokeCap: m.StrokeCap.At(i), StrokeJoin: m.StrokeJoin.At(i), StrokeMiterLimit: m.StrokeMiterLimit.At(i),
		Blend: m.Blend.At(i),
	}
}

// SetStyle paints every item alike.
func (m *Mark) SetStyle(s Style) {
	m.Fill, m.Stroke = One(s.Fill), One(s.Stroke)
	m.Opacity, m.FillOpacity, m.StrokeOpacity = One(s.Opacity), One(s.FillOpacity), One(s.StrokeOpacity)
	m.StrokeWidth, m.StrokeDash, m.StrokeDashOffset = One(s.StrokeWidth), One(s.StrokeDash), One(s.StrokeDashOffset)
	m.StrokeCap, m.StrokeJoin, m.StrokeMiterLimit = One(s.StrokeCap), One(s.StrokeJoin), One(s.StrokeMiterLimit)
	m.Blend = One(s.Blend)
}

// FontAt returns the font of item i.
func (m *Mark) FontAt(i int) text.Font {
	return text.Font{Family: m.Font.At(i), Size: finite(m.FontSize.At(i)), Weight: m.FontWeight.At(i), Style: m.FontStyle.At(i)}
}

// SetFont gives every item the same font.
func (m *Mark) SetFont(f text.Font) {
	m.Font, m.FontSize, m.FontWeight, m.FontStyle = One(f.Family), One(f.Size), One(f.Weight), One(f.Style)
}

// finite returns v, or 0 in place of NaN and the infinities.
func finite(v float64) float64 {
	if math.Abs(v) <= math.MaxFloat64 {
		return v
	}
	return 0
}
