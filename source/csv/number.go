package csv

import (
	"bytes"
	"math"
	"strconv"
)

// style is a way of writing numbers.
type style struct {
	decimal byte
	groups  []string // what may stand between groups of digits
}

var (
	pointStyle = style{'.', []string{",", " ", "'", "\u00a0", "\u202f", "\u2009", "’", "\xa0"}}
	commaStyle = style{',', []string{".", " ", "'", "\u00a0", "\u202f", "\u2009", "’", "\xa0"}}
)

// number is a parsed cell.
type number struct {
	float   float64
	int     int64
	isInt   bool // it has no fraction or exponent, and fits in int
	grouped bool // its digits are in groups
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseShort reads the commonest cells: a minus, up to 15 digits and a decimal
// mark. Their value is digits / 10^scale, with one rounding since both are
// exact. The scale is -1 where there is no mark. It leaves negative zero to
// parseNumber.
func parseShort(cell []byte, decimal byte) (digits int64, scale int, ok bool) {
	negative := len(cell) > 0 && cell[0] == '-'
	if negative {
		cell = cell[1:]
	}
	mark := -1
	for i, c := range cell {
		if d := c - '0'; d <= 9 {
			digits = digits*10 + int64(d)
		} else if c == decimal && mark < 0 {
			mark = i
		} else {
			return 0, 0, false
		}
	}
	count, scale := len(cell), -1
	if mark >= 0 {
		count, scale = count-1, len(cell)-1-mark
	}
	if negative {
		digits = -digits
	}
	return digits, scale, count > 0 && count < len(powersOfTen) && (digits != 0 || !negative)
}

// printsTheSame reports whether a cell that parseShort has read is surely how
// its number prints.
func printsTheSame(cell []byte, scale int) bool {
	if cell[0] == '-' {
		cell = cell[1:]
	}
	if scale < 0 {
		return cell[0] != '0' || len(cell) == 1
	}
	mark := len(cell) - 1 - scale
	return scale > 0 && mark > 0 && cell[mark] == '.' && cell[len(cell)-1] != '0' &&
		(cell[0] != '0' || (mark == 1 && !bytes.HasPrefix(cell, []byte("0.000000"))))
}

// parseNumber reads a finite decimal number with an optional sign, groups,
// fraction and exponent. Groups are of three digits, or in India two and then
// a last three.
func parseNumber(cell []byte, s style) (n number, ok bool) {
	var scratch [40]byte
	plain := scratch[:0]
	if rest, minus := bytes.CutPrefix(cell, []byte("−")); minus {
		plain, cell = append(plain, '-'), rest
	} else if len(cell) > 0 && (cell[0] == '-' || cell[0] == '+') {
		plain, cell = append(plain, cell[0]), cell[1:]
	}
	run := digitRun(cell)
	canGroup := run > 0 && run <= 3 && cell[0] != '0'
	plain, cell = append(plain, cell[:run]...), cell[run:]
	for _, mark := range s.groups {
		for canGroup && len(cell) > len(mark) && string(cell[:len(mark)]) == mark {
			previous := run
			cell = cell[len(mark):]
			run = digitRun(cell)
			if run != 3 && (run != 2 || previous > 2 || mark != ",") {
				return n, false
			}
			plain, cell, n.grouped = append(plain, cell[:run]...), cell[run:], true
		}
		if n.grouped {
			break
		}
	}
	if n.grouped && run != 3 {
		return n, false
	}
	whole := len(cell) == 0
	if !whole && cell[0] == s.decimal {
		fraction := digitRun(cell[1:])
		plain, cell = append(append(plain, '.'), cell[1:1+fraction]...), cell[1+fraction:]
		run += fraction
	}
	if run == 0 || (len(cell) > 0 && (cell[0]|0x20 != 'e' || bytes.IndexByte(cell, '_') >= 0)) {
		return n, false
	}
	text := string(append(plain, cell...))
	f, err := strconv.ParseFloat(text, 64)
	if n.float = f; whole && (f != 0 || !math.Signbit(f)) {
		var err error
		n.int, err = strconv.ParseInt(text, 10, 64)
		n.isInt = err == nil
	}
	return n, err == nil
}

func digitRun(text []byte) int {
	for i, c := range text {
		if c-'0' > 9 {
			return i
		}
	}
	return len(text)
}

// parseInfinity reads the words that programs write for an infinite number.
func parseInfinity(cell []byte) (float64, bool) {
	switch string(cell) {
	case "Infinity", "+Infinity", "inf", "+inf", "Inf", "+Inf":
		return math.Inf(1), true
	case "-Infinity", "-inf", "-Inf":
		return math.Inf(-1), true
	}
	return 0, false
}

// usuallyMissing reports whether a cell is one of the usual ways to write that there is no number.
func usuallyMissing(cell []byte) bool {
	switch string(cell) {
	case "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NAN", "-nan",
		"null", "NULL", "Null", "(null)", `\N`, "None", "none", "nil", "missing", "undefined",
		"-", "--", "–", "—", "\x96", "\x97", ".", "..", "...", "?",
		"#N/A", "#NA", "#NV", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NULL!", "#NAME?":
		return true
	}
	return false
}
