package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// trailMark is a line whose width may change from row to row.
var trailMark = markType{
	Mark: normal.Mark{Name: "trail", Stacking: normal.Never, PointOverlay: true},
	kind: scene.Trail, build: buildTrail, orient: func(*unit, string) string { return vertical },
	reach: onePlaceOrBin, channels: []lang.Channel{lang.SizeChannel},
	symbol: "stroke", sizes: strokeWidths,
}

func buildTrail(b markBuilder) {
	b.centred()
	b.size()
}
