package text

import (
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansbolditalic"
	"codeberg.org/go-fonts/liberation/liberationsansitalic"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/sfnt"
)

// liberation holds the regular, bold, italic and bold italic faces, each parsed when first used.
var liberation [4]struct {
	once sync.Once
	face *Face
}

// embedded returns the face of Liberation Sans that is nearest to f.
func embedded(f Font) *Face {
	i, weight := 0, normalWeight
	if f.weight() > 500 {
		i, weight = 1, boldWeight
	}
	if f.italic() {
		i += 2
	}
	slot := &liberation[i]
	slot.once.Do(func() {
		data := [...][]byte{liberationsansregular.TTF, liberationsansbold.TTF, liberationsansitalic.TTF, liberationsansbolditalic.TTF}[i]
		parsed, err := sfnt.Parse(data)
		if err != nil {
			panic("text: an embedded font is corrupt: " + err.Error())
		}
		slot.face = &Face{
			family: "Liberation Sans", weight: weight, italic: i >= 2,
			data: data, unitsPerEm: float64(parsed.UnitsPerEm()), ruler: &ruler{font: parsed},
		}
	})
	return slot.face
}

// likeArial reports whether the embedded faces are what a family asks for, or have its metrics.
func likeArial(family string) bool {
	for _, name := range [...]string{"", "sans-serif", "arial", "helvetica", "helvetica neue", "liberation sans", "arimo", "system-ui", "ui-sans-serif"} {
		if strings.EqualFold(family, name) {
			return true
		}
	}
	return false
}
