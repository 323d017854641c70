package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// lineMark joins the rows of each series with a stroke of one width.
var lineMark = markType{
	Mark: normal.Mark{Name: "line", PointOverlay: true, WithRanges: &ruleMark.Mark},
	kind: scene.Line, build: buildLine, orient: orientByTypes,
	reach: onePlaceOrBin, channels: []lang.Channel{lang.SizeChannel, lang.StrokeDash},
	outlined: true, symbol: "stroke", sizes: strokeWidths,
}

func buildLine(b markBuilder) {
	b.centred()
	b.lineWidth()
}
