package compile

import (
	"slices"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// markTypes lists the primitive marks, each of which has a file of its own. Package normal lists those that are made of them.
var markTypes = []*markType{
	&barMark, &lineMark, &pointMark, &areaMark, &arcMark, &rectMark, &ruleMark, &textMark,
	&tickMark, &circleMark, &squareMark, &trailMark, &imageMark, &geoshapeMark,
}

// markType says all that sets one primitive mark apart. The passes ask about these traits, and never about its name.
// What a mark leaves out has the usual value, which is the zero one.
type markType struct {
	normal.Mark
	// kind is the shape of the items. It decides which properties pass to them as they are written.
	kind scene.Kind
	// build sets the properties that place the items, and any others that only this mark has.
	build func(markBuilder)
	// orient returns the direction in which the mark grows or lies, given what the spec says. Nil gives it none.
	orient func(u *unit, written string) string

	// reach and channels say what the mark takes besides commonChannels.
	reach    reach
	channels []lang.Channel

	outlined    bool // color is its stroke and not its fill, unless the spec says otherwise
	clearInside bool // with no fill it has a transparent one, so that a pointer finds it
	translucent bool // its items let each other show, unless they are aggregates
	announced   bool // screen readers call its items by the mark's name, and not by their kind
	hidesAxes   bool // its cells would cover an axis, which is therefore drawn over them

	symbol      string                                      // its shape in a legend; "circle" by default
	ramp        string                                      // the named range of a continuous colour; "ramp" by default
	sizes       sizeLimits                                  // the range of the size channel; symbolAreas by default
	bandPadding func(*lang.ScaleConfig) *lang.Prop[float64] // between its bands; that of rect by default
}

// reach says which channels of x and y, and of longitude and latitude, a mark takes.
type reach uint8

const (
	onePlace      reach = iota // x and y, with their offsets
	onePlaceOrBin              // x2 and y2 too, if they are the ends of bins
	twoPlaces                  // x2 and y2 too
	noPlace
)

var commonChannels = [...]lang.Channel{
	lang.Color, lang.Fill, lang.Stroke, lang.Opacity, lang.FillOpacity, lang.StrokeOpacity, lang.StrokeWidth,
	lang.Time, lang.Order, lang.Detail, lang.Key, lang.TooltipChannel, lang.Href, lang.Description,
}

// markTypeNamed returns one of markTypes. No other name is left in a spec that has been normalised.
func markTypeNamed(name string) *markType {
	return markTypes[slices.IndexFunc(markTypes, func(t *markType) bool { return t.Name == name })]
}

// primitives is markTypes as package normal sees them.
var primitives = mapped(markTypes, func(t *markType) *normal.Mark { return &t.Mark })

// takes reports whether the mark has any use for a channel.
func (t *markType) takes(ch lang.Channel, primaryIsBinned bool) bool {
	switch ch {
	case lang.X, lang.Y, lang.XOffset, lang.YOffset, lang.Longitude, lang.Latitude:
		return t.reach != noPlace
	case lang.X2, lang.Y2, lang.Longitude2, lang.Latitude2:
		return t.reach == twoPlaces || t.reach == onePlaceOrBin && primaryIsBinned
	}
	return slices.Contains(commonChannels[:], ch) || slices.Contains(t.channels, ch)
}

// isSeries reports whether the rows are the points of a few shapes, rather than a shape each.
func (t *markType) isSeries() bool { return t.kind.IsSeries() }

// isBanded reports whether the mark fills a band or a bin.
func (t *markType) isBanded() bool { return oneOf(t.kind, scene.Rect, scene.Image, scene.Arc) }

// needsBands reports whether the mark gives each of a position channel's discrete values a band, and not a point.
func (t *markType) needsBands(ch lang.Channel) bool {
	if t.kind == scene.Arc {
		return isPolar(ch)
	}
	return (isXY(ch) || isOffset(ch)) && (t.isBanded() || t.kind == scene.Rule)
}

// strokedInLegend reports whether a legend shows the fill and size of the mark as the colour and width of a stroke.
func (t *markType) strokedInLegend() bool { return t.symbol == "stroke" && !t.outlined }
