package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// areaMark fills the space between a line and zero, or between two lines.
var areaMark = markType{
	Mark: normal.Mark{Name: "area", Stacking: normal.ByDefault, Grows: true, PointOverlay: true, LineOverlay: true},
	kind: scene.Area, build: buildArea, orient: orientByRange, reach: twoPlaces,
}

func buildArea(b markBuilder) {
	for _, ch := range [...]lang.Channel{lang.X, lang.Y} {
		if b.point(ch, atZeroOrStart); b.u.orient == along(ch) || b.u.spansOffset(ch) {
			b.farEnd(ch, atZeroOrStart)
		}
	}
}
