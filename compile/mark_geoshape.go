package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// geoshapeMark is the outline of each row's GeoJSON. Its projection places it, so there is nothing to build.
var geoshapeMark = markType{
	Mark: normal.Mark{Name: "geoshape", Stacking: normal.Never},
	kind: scene.Shape, build: func(markBuilder) {},
	reach: noPlace, channels: []lang.Channel{lang.StrokeDash, lang.Shape},
	clearInside: true, announced: true, ramp: "heatmap",
}
