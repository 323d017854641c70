package csv

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"unicode/utf8"

	"github.com/prism/prism/source/internal/legacy"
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
	float float64
	int   int64
	isInt bool // it has no fraction or exponent, and fits in int
	marks marks
}

// marks is a set of what a number is written with, besides its digits.
type marks uint64

const (
	grouped       marks = 1 << iota // its digits are in groups
	firstCurrency                   // and one bit after it for each further currency
)

// currencies are signs, then codes. Where one ends or starts with another, the longer is first.
var currencies = [...]string{
	"R$", "US$", "CA$", "C$", "AU$", "A$", "NZ$", "HK$", "S$", "MX$", "$", "€", "£", "¥", "￥", "円", "元", "₹", "₩", "₽", "₺", "₪", "₱", "₫", "₴", "₦", "฿",
	"kr.", "kr", "zł", "Kč", "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "BRL", "MXN", "ZAR",
}

// parseNumber reads a number as a spreadsheet may show it: with a currency
// sign, as (5) or 5- for a loss, or in full-width digits.
func parseNumber(cell []byte, s style) (number, bool) {
	n, ok := parseDecimal(cell, s)
	if ok || len(cell) < 2 || len(cell) > 64 || isWord(cell) {
		return n, ok
	}
	var scratch [64]byte
	text := scratch[:0]
	if !utf8.Valid(cell) {
		cell = legacy.AppendUTF8(nil, cell)
	}
	for _, r := range string(cell) {
		if r >= '（' && r <= '９' {
			r -= '０' - '0'
		}
		text = utf8.AppendRune(text, r)
	}
	var currency marks
	minuses := 0
	for before := 0; before != len(text); text = bytes.TrimSpace(text) {
		before = len(text)
		switch last := len(text) - 1; {
		case last < 1:
		case text[0] == '(' && text[last] == ')':
			text, minuses = text[1:last], minuses+1
		case text[0] == '-':
			text, minuses = text[1:], minuses+1
		case text[last] == '-':
			text, minuses = text[:last], minuses+1
		}
		for i := 0; i < len(currencies) && currency == 0; i++ {
			sign := []byte(currencies[i])
			if rest, ok := bytes.CutPrefix(text, sign); ok {
				text, currency = rest, firstCurrency<<i
			} else if rest, ok := bytes.CutSuffix(text, sign); ok {
				text, currency = rest, firstCurrency<<i
			}
		}
	}
	if currency != 0 && (minuses == 0 && string(text) == "-" || minuses == 1 && len(text) == 0) { // an accountant's zero
		return number{isInt: true, marks: currency}, true
	}
	n, ok = parseDecimal(text, s)
	if n.marks |= currency; minuses == 1 {
		ok = ok && !math.Signbit(n.float)
		n.float, n.int = 0-n.float, -n.int
	}
	return n, ok && minuses <= 1
}

// isWord reports whether a cell starts with letters that are not a currency's.
// A code counts only before a space, since USD10 is more often a name than an amount.
func isWord(cell []byte) bool {
	if (cell[0]|0x20)-'a' >= 26 {
		return false
	}
	for _, sign := range currencies {
		if n := len(sign); len(cell) > n && string(cell[:n]) == sign {
			return sign[n-1] != '$' && cell[n] != ' ' && cell[n] != "\u00a0"[0] && cell[n] != 0xa0
		}
	}
	return true
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseShort reads the commonest cells: a minus, up to 15 digits and a decimal
// mark. Their value is digits / 10^scale, with one rounding since both are
// exact. The scale is -1 where there is no mark. It leaves negative zero to
// parseNumber.
func parseShort(cell []byte, decimal byte) (digits int64, scale int, ok bool) {
	if len(cell) <= 8 && cap(cell) >= 8 {
		return parseWord(binary.LittleEndian.Uint64(cell[:8]), len(cell), decimal)
	}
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

// parseWord is parseShort for the first n bytes of a word. It has no loop, whose length would be mispredicted.
func parseWord(w uint64, n int, decimal byte) (digits int64, scale int, ok bool) {
	sign := int64(1)
	if byte(w) == '-' {
		w, n, sign = w>>8, n-1, -1
	}
	// Each digit becomes its value, and the last goes to the top byte, with zeros under the first.
	w = (w ^ ones*'0') << (uint(8-n) * 8 & 63)
	scale = -1
	if d := w ^ ones*uint64(decimal^'0'); (d-ones)&^d&highs != 0 {
		mark := bits.TrailingZeros64((d-ones)&^d&highs) >> 3
		whole := uint64(1)<<(mark*8&63) - 1
		w, n, scale = w&whole<<8|w&^(whole<<8|0xff), n-1, 7-mark
	}
	ok = n > 0 && (w|(w+ones*(0x7f-9)))&highs == 0
	w = (w*10 + w>>8) & 0x00ff00ff00ff00ff
	w = (w*100 + w>>16) & 0x0000ffff0000ffff
	w = (w*10000 + w>>32) & 0xffffffff
	return int64(w) * sign, scale, ok && (w != 0 || sign > 0)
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

// parseDecimal reads a finite decimal number with an optional sign, groups,
// fraction and exponent. Groups are of three digits, or in India two and then
// a last three.
func parseDecimal(cell []byte, s style) (n number, ok bool) {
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
			plain, cell, n.marks = append(plain, cell[:run]...), cell[run:], grouped
		}
		if n.marks == grouped {
			break
		}
	}
	if n.marks == grouped && run != 3 {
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
	var lower [16]byte
	if len(cell) > len(lower) {
		return false
	}
	for i, c := range cell {
		if lower[i] = c; c-'A' < 26 {
			lower[i] |= 0x20
		}
	}
	switch string(lower[:len(cell)]) {
	case "na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "nat", "n.d.", "n/d", "k.a.",
		"null", "(null)", "<null>", "[null]", `\n`, "none", "nil", "<nil>", "missing", "undefined",
		"-", "--", "---", "–", "—", "\x96", "\x97", ".", "..", "...", "…", ":", "?",
		"#n/a", "#n/a n/a", "#na", "#nv", "#n/d", "#div/0!", "#value!", "#wert!", "#valeur!", "#¡valor!", "#num!", "#ref!", "#null!", "#name?", "#error!",
		"1.#qnan", "-1.#qnan", "1.#ind", "-1.#ind":
		return true
	}
	return false
}
