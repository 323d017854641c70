package drawn

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/prism/prism/internal/scene"
)

// maxText is how many characters of a chart's own text a sentence repeats.
const maxText = 80

// short returns a chart's text, cut to length and safe to print on a terminal.
func short(text string) string {
	if runes := []rune(text); len(runes) > maxText {
		text = string(runes[:maxText-1]) + "…"
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c) {
			return ' '
		}
		return c
	}, text)
}

// brief shortens the long fractions in a label, such as those of a mean.
func brief(label string) string {
	fields := strings.Split(label, "; ")
	for i, field := range fields {
		at := len(strings.TrimRight(field, "0123456789."))
		if _, fraction, _ := strings.Cut(field[at:], "."); len(fraction) > 6 {
			if x, err := strconv.ParseFloat(field[at:], 64); err == nil {
				fields[i] = field[:at] + strconv.FormatFloat(x, 'g', max(5, strings.IndexByte(field[at:], '.')+2), 64)
			}
		}
	}
	return strings.Join(fields, "; ")
}

func quote(text string) string { return `"` + short(text) + `"` }

// list names the first few.
func list(names []string) string {
	const few = 4
	if len(names) <= few+1 {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:few], ", ") + " and " + grouped(len(names)-few) + " more"
}

func grouped(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func counted(n int, noun string) string {
	switch {
	case n == 1:
	case noun == "entry":
		noun = "entries"
	case noun == "box":
		noun = "boxes"
	default:
		noun += "s"
	}
	return grouped(n) + " " + noun
}

func were(n int) string {
	if n == 1 {
		return "was"
	}
	return "were"
}

func pixels(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10, 'f', -1, 64) }

// direction spells a shift, as in "5 px right and 2 px up".
func direction(by scene.Point) string {
	var ways []string
	for _, way := range [...]struct {
		length float64
		name   string
	}{{by.X, "right"}, {-by.X, "left"}, {by.Y, "down"}, {-by.Y, "up"}} {
		if way.length >= 0.05 {
			ways = append(ways, pixels(way.length)+" px "+way.name)
		}
	}
	return strings.Join(ways, " and ")
}
