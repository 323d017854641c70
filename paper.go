package prism

// Paper is a size of paper, and the option that fits each page of a PDF to it. The chart is enlarged or
// reduced to fit at the top of the page, within margins of half an inch. [Scale] then has no effect.
type Paper string

// The sizes of paper.
const (
	A4              Paper = "a4"
	A4Landscape     Paper = "a4-landscape"
	Letter          Paper = "letter"
	LetterLandscape Paper = "letter-landscape"
)

func (p Paper) apply(s *settings) {
	const a4Width, a4Height, letterWidth, letterHeight = 595.276, 841.89, 612, 792 // in points
	switch p {
	case A4:
		s.paper = [2]float64{a4Width, a4Height}
	case A4Landscape:
		s.paper = [2]float64{a4Height, a4Width}
	case Letter:
		s.paper = [2]float64{letterWidth, letterHeight}
	case LetterLandscape:
		s.paper = [2]float64{letterHeight, letterWidth}
	default:
		s.refuse("there is no paper %q; the sizes are a4, letter, a4-landscape and letter-landscape", string(p))
	}
}
