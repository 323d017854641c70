package compile

import (
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/normal"
	"github.com/prism/prism/internal/scene"
)

// imageMark is a picture, placed as a rect is if it has a size, and otherwise as large as its file says.
var imageMark = markType{
	Mark: normal.Mark{Name: "image", Stacking: normal.Never},
	kind: scene.Image, build: buildImage, reach: twoPlaces, channels: []lang.Channel{lang.URL},
	symbol: "square",
}

func buildImage(b markBuilder) {
	u := b.u
	for _, ch := range [...]lang.Channel{lang.X, lang.Y} {
		switch {
		case b.fillsBin(ch) || u.def(secondary(ch)) != nil || b.markSize(ch, true) != nil:
			b.banded(ch, neverSized)
		case ch == lang.X:
			b.point(ch, atMiddle)
			b.setText("align", setting(u, alignProp).Or("center"))
		default:
			b.point(ch, atMiddle)
			b.setText("baseline", setting(u, baselineProp).Or("middle"))
		}
	}
	b.set("url", b.textRule(u, lang.URL, &b.config.Formats))
}
