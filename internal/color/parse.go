package color

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Parse reads a CSS colour: a name, 3, 4, 6 or 8 hexadecimal digits after "#",
// or rgb(), rgba(), hsl() or hsla() with commas or spaces. For anything else,
// including "none" and "currentColor", it returns [Invalid] and false.
func Parse(text string) (RGB, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	var c RGB
	var ok bool
	switch {
	case strings.HasPrefix(text, "#"):
		c, ok = parseHex(text[1:])
	case strings.HasSuffix(text, ")"):
		c, ok = parseFunction(text[:len(text)-1])
	case text == "transparent":
		ok = true
	default:
		c, ok = parseName(text)
	}
	if !ok {
		return Invalid(), false
	}
	if c.A <= 0 {
		// A fade to nothing keeps the other end's colour instead of passing through grey.
		c.R, c.G, c.B = math.NaN(), math.NaN(), math.NaN()
	}
	return c, true
}

func parseName(name string) (RGB, bool) {
	i, ok := slices.BinarySearchFunc(names[:], name, func(n named, name string) int {
		return strings.Compare(n.name, name)
	})
	if !ok {
		return RGB{}, false
	}
	return unpack(names[i].rgb), true
}

func unpack(rgb uint32) RGB {
	return RGB{float64(rgb >> 16 & 255), float64(rgb >> 8 & 255), float64(rgb & 255), 1}
}

func parseHex(digits string) (RGB, bool) {
	n, err := strconv.ParseUint(digits, 16, 32)
	if err != nil {
		return RGB{}, false
	}
	doubled := func(shift int) float64 { return float64(n >> shift & 15 * 17) }
	switch len(digits) {
	case 3:
		return RGB{doubled(8), doubled(4), doubled(0), 1}, true
	case 4:
		return RGB{doubled(12), doubled(8), doubled(4), doubled(0) / 255}, true
	case 6:
		return unpack(uint32(n)), true
	case 8:
		c := unpack(uint32(n >> 8))
		c.A = float64(n&255) / 255
		return c, true
	}
	return RGB{}, false
}

// parseFunction reads a call that has lost its closing parenthesis.
func parseFunction(call string) (RGB, bool) {
	name, list, _ := strings.Cut(call, "(")
	args := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '/' || r <= ' ' })
	if len(args) != 3 && len(args) != 4 {
		return RGB{}, false
	}
	ok := true
	// number reads an argument, of which 100% is whole.
	number := func(arg string, whole float64) float64 {
		digits, percent := strings.CutSuffix(arg, "%")
		x, err := strconv.ParseFloat(digits, 64)
		ok = ok && err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
		if percent {
			return x * whole / 100
		}
		return x
	}
	opacity := 1.0
	if len(args) == 4 {
		opacity = number(args[3], 1)
	}
	switch name {
	case "rgb", "rgba":
		c := RGB{number(args[0], 255), number(args[1], 255), number(args[2], 255), opacity}
		return c, ok
	case "hsl", "hsla":
		c := HSL{number(strings.TrimSuffix(args[0], "deg"), 360), number(args[1], 100) / 100, number(args[2], 100) / 100, opacity}
		if c.L <= 0 || c.L >= 1 || c.S <= 0 {
			c.S = 0
		}
		return c.RGB(), ok
	}
	return RGB{}, false
}
