// Package text measures, cuts, wraps and shapes strings.
//
// Liberation Sans, which has Arial's metrics, is embedded in four faces and
// stands in for every family that the caller has not supplied. Widths include
// kerning and are not hinted, so they scale with the font size and are the same
// on every machine.
package text

import (
	"strconv"
	"strings"
)

// Font selects a face and a size, in the words of CSS.
type Font struct {
	Family string  // a list such as "Inter, sans-serif"; empty means the default
	Size   float64 // pixels
	Weight string  // "bold", "600"…; empty means normal
	Style  string  // "italic" or "oblique"; empty means upright
}

const (
	normalWeight = 400
	boldWeight   = 700
)

// weight returns the font's weight on CSS's scale of 1 to 1000.
func (f Font) weight() int {
	switch f.Weight {
	case "", "normal":
		return normalWeight
	case "bold", "bolder":
		return boldWeight
	case "lighter":
		return 100
	}
	if n, err := strconv.Atoi(f.Weight); err == nil {
		return n
	}
	return normalWeight
}

func (f Font) italic() bool { return f.Style == "italic" || strings.HasPrefix(f.Style, "oblique") }
