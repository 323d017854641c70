package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// rectMark fills a band, a bin or a range in each direction.
var rectMark = markType{
	Mark: normal.Mark{Name: "rect", Stacking: normal.Never, Defaults: bandDefaults(0)},
	kind: scene.Rect, build: buildRect, reach: twoPlaces,
	hidesAxes: true, symbol: "square", ramp: "heatmap",
}

func buildRect(b markBuilder) {
	b.banded(lang.X, neverSized)
	b.banded(lang.Y, neverSized)
}
