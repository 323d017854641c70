package profile

import (
	"slices"
	"strings"
	"unicode"
)

// wordsOf returns the runs of letters in a name, in lower case: "order" and "id" for both order_id and orderID.
func wordsOf(name string) (words []string) {
	for run := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		start, lower := 0, false
		for i, r := range run {
			if lower && unicode.IsUpper(r) {
				words, start = append(words, strings.ToLower(run[start:i])), i
			}
			lower = unicode.IsLower(r)
		}
		words = append(words, strings.ToLower(run[start:]))
	}
	return words
}

func oneOf(word, list string) bool {
	for other := range strings.FieldsSeq(list) {
		if word == other {
			return true
		}
	}
	return false
}

// Named reports whether the column's name has one of the words in a list, which spaces separate.
func (c *Column) Named(list string) bool {
	return slices.ContainsFunc(wordsOf(c.Path[len(c.Path)-1]), func(word string) bool { return oneOf(word, list) })
}

// Coded reports whether the column's name says that it holds codes, such as order_id.
func (c *Column) Coded() bool {
	words := wordsOf(c.Path[len(c.Path)-1])
	return len(words) > 0 && oneOf(words[len(words)-1], "id uuid key code zip zipcode postcode fips sku")
}

// Additive reports whether the column's name says that a total of it means something, as one of prices does not.
func (c *Column) Additive() bool {
	return c.Named("amount revenue sales gross profit spend cost quantity qty units count total orders visits views clicks people deaths cases votes") &&
		!c.Named("per avg average mean median rate ratio pct percent margin share unit cumulative min max")
}

const (
	months   = "january february march april may june july august september october november december"
	weekdays = "monday tuesday wednesday thursday friday saturday sunday"
)

// place returns the position in a list of the name that a word spells or abbreviates, or -1.
func place(word, list string) int {
	if word = strings.ToLower(word); len(word) < 3 {
		return -1
	}
	return slices.IndexFunc(strings.Fields(list), func(name string) bool { return strings.HasPrefix(name, word) })
}

// CalendarOrder returns the values in order if they are all English names of months, or of weekdays.
func (c *Column) CalendarOrder() []string {
	if c.Role != Text || len(c.Values) < 3 || len(c.Values) > 12 {
		return nil
	}
	names := make([]string, len(c.Values))
	for i, v := range c.Values {
		names[i] = v.Str()
	}
	for _, list := range [...]string{months, weekdays} {
		slices.SortStableFunc(names, func(a, b string) int { return place(a, list) - place(b, list) })
		if place(names[0], list) >= 0 {
			return names
		}
	}
	return nil
}

// looksLikeDate is stricter than JavaScript's parser, which finds a date in "Store 12" and in "1.2.3".
func looksLikeDate(text string) bool {
	if len(text) > 64 {
		return false
	}
	var numbers int
	var month, year bool
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		numbers, year = numbers+1, year || len(digits) == 4
	}
	if numbers == 0 {
		return false
	}
	for _, word := range wordsOf(text) {
		if place(word, months) >= 0 {
			month = true
		} else if place(word, weekdays) < 0 && !oneOf(word, "t z am pm utc gmt est edt cst cdt mst mdt pst pdt") {
			return false
		}
	}
	return month && (year || numbers >= 2) || numbers >= 3 && (year || strings.Count(text, "/") == 2)
}
