package text

import (
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansbolditalic"
	"codeberg.org/go-fonts/liberation/liberationsansitalic"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
)

// liberation holds the regular, bold, italic and bold italic faces, each parsed when first used.
var liberation [4]struct {
	once sync.Once
	face *Face
}

// embedded returns the face of Liberation Sans that is nearest to f.
func embedded(f Font) *Face {
	i := 0
	if f.weight() > 500 {
		i++
	}
	if f.italic() {
		i += 2
	}
	slot := &liberation[i]
	slot.once.Do(func() {
		data := [...][]byte{liberationsansregular.TTF, liberationsansbold.TTF, liberationsansitalic.TTF, liberationsansbolditalic.TTF}[i]
		face, err := parseFace(data, 0)
		if err != nil {
			panic("text: an embedded font is corrupt: " + err.Error())
		}
		slot.face = face
	})
	return slot.face
}
