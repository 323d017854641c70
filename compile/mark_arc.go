package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// arcMark is a sector, which fills a band or a range of theta and of radius about its x and y.
var arcMark = markType{
	Mark: normal.Mark{Name: "arc", Stacking: normal.ByDefault},
	kind: scene.Arc, build: buildArc,
	channels: []lang.Channel{lang.Theta, lang.Theta2, lang.Radius, lang.Radius2},
}

func buildArc(b markBuilder) {
	b.centred()
	b.banded(lang.Radius, neverSized)
	b.banded(lang.Theta, neverSized)
}
