// Package notation describes how numbers are written in text, so that formats and the files of a folder can agree.
package notation

import (
	"math"
	"strconv"
	"strings"
)

// Notation is how the numbers of one column were read.
type Notation struct {
	Decimal   byte // 0 if no cell depends on it
	Ambiguous bool // the other decimal mark would read as many cells, but differently
	Currency  string
}

// Reporter is a source whose numbers are text.
type Reporter interface {
	// Notations returns, by name, the columns that have a decimal mark or a currency.
	Notations() map[string]Notation
}

// Sentinels returns the entries of format.missing that are numbers.
// A comma is a decimal mark, unless it could as well be a thousands mark.
func Sentinels(missing []string) (values []float64) {
	for _, text := range missing {
		if whole, fraction, ok := strings.Cut(text, ","); ok && len(fraction) != 3 {
			text = whole + "." + fraction
		}
		if f, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(f) {
			values = append(values, f)
		}
	}
	return values
}
