// Package heading tells a header from a first row, in the same way for delimited text and workbooks.
package heading

import (
	"regexp"
	"slices"
	"sync"
)

// Cell is what a cell holds. The zero Cell is a word, or empty.
type Cell struct {
	IsNumber, IsDate bool
	Number           float64
}

var date = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4}[-/]\d\d?([-/]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?)([ T]\d\d?:|$)`)
})

// Text describes a cell that is not a number.
func Text(text string) Cell {
	return Cell{IsDate: text != "" && text[0]-'0' <= 9 && date().MatchString(text)}
}

func (c Cell) isYear() bool {
	return c.IsNumber && c.Number >= 1800 && c.Number <= 2200 && c.Number == float64(int(c.Number))
}

// IsRow reports whether a header looks like the rows under it, of which there is at least one: it has a
// date over a date, or numbers just where they have, which are not the years or steps that name columns.
func IsRow(header []Cell, rows [][]Cell) bool {
	alike, last := len(rows[0]) >= len(header), -1
	for i, c := range header[:min(len(header), len(rows[0]))] {
		if c.IsDate && rows[0][i].IsDate {
			return true
		}
		if alike = alike && c.IsNumber == rows[0][i].IsNumber; c.IsNumber {
			last = i
		}
	}
	if !alike || last < 0 || HasSteps(header) {
		return false
	}
	namedByYear := last == len(header)-1 && header[last].isYear() &&
		slices.ContainsFunc(rows, func(row []Cell) bool { return last < len(row) && !row[last].isYear() })
	return !namedByYear
}

// HasSteps reports whether the numbers of a row rise as the names of columns do, such as months or ages.
func HasSteps(row []Cell) bool {
	var numbers []float64
	for _, c := range row {
		if c.IsNumber {
			numbers = append(numbers, c.Number)
		}
	}
	return len(numbers) > 1 && slices.IsSorted(numbers) && (numbers[1] == numbers[0]+1 || len(numbers) > 2 && !row[0].IsNumber)
}
