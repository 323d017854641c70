// Package total tells a row of totals by its numbers, in the same way for delimited text and workbooks.
package total

import (
	"math"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
)

// MostNotes is how many rows with no number may follow a total.
const MostNotes = 4

// slack is the share by which a total may differ from the sum, since a spreadsheet saves both rounded.
const slack = 1e-3

// Column follows the numbers of one column from the top, to see whether the last is the sum of the others.
type Column struct {
	last float64
	// The rest describe the numbers before it.
	sum, largest float64
	recent       [2]float64 // the nearest first
	terms        int        // that are not 0
	negative     bool
}

// Add takes the next number.
func (c *Column) Add(x float64) {
	if c.last != 0 {
		c.terms++
	}
	c.sum, c.largest, c.negative = c.sum+c.last, max(c.largest, math.Abs(c.last)), c.negative || c.last < 0
	c.recent, c.last = [2]float64{c.last, c.recent[0]}, x
}

// Overshoots reports whether the numbers before the last have only grown, to more than a total.
func (c *Column) Overshoots(total float64) bool {
	return !c.negative && c.sum > (1+slack)*math.Abs(total)
}

// Rivals reports whether a number before the last is more than half the size of a total.
func (c *Column) Rivals(total float64) bool { return 2*c.largest > math.Abs(total) }

func near(a, b float64) bool { return math.Abs(a-b) <= slack*math.Abs(b) }

// evidence grows with how unlikely a sum is to be chance: by its digits, and its terms.
// The next of a series, as in 1, 2, 3 or 1, 1, 2, 4, is none.
func (c *Column) evidence() int {
	if near(2*c.recent[0], c.last) || near(2*c.recent[0]-c.recent[1], c.last) {
		return 0
	}
	digits, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(c.last), 'e', 5, 64), "e")
	return len(strings.TrimRight(strings.Replace(digits, ".", "", 1), "0")) + min(c.terms, 4) - 2
}

// Row is the shape of the last row that has a number.
type Row struct {
	Labelled bool // it has a cell that is not a number
	Gapped   bool // it lacks a cell that the row above has
}

// Bare reports whether the row is numbers with a gap for a label, as few but totals are.
func (r Row) Bare() bool { return r.Gapped && !r.Labelled }

// Sums reports whether the row is a total, given the columns in which it has a number other than 0.
// At least half of those must be sums; the others may be rates or means.
func (r Row) Sums(columns []Column) bool {
	const convincing = 3
	sums, evidence := 0, 0
	for i := range columns {
		if c := &columns[i]; c.terms > 1 && near(c.sum, c.last) {
			sums, evidence = sums+1, evidence+c.evidence()
		}
	}
	if r.Gapped {
		evidence++
	}
	return sums > 0 && 2*sums >= len(columns) && (r.Bare() || evidence >= convincing)
}

// Warning is for a file whose total is so many rows from its end, counting itself.
func Warning(file string, rows int) diag.Diagnostic {
	return diag.Warnf(diag.SourceIrregular, "", "the last row of numbers in %q looks like a total, but was read as a row", file).
		WithHint("set format.skipLast to %d to leave it out", rows)
}
