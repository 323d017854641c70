package diag

import "strings"

// Nearest returns the candidate that name most likely misspells.
// It reports false when none is close enough to be worth suggesting.
func Nearest(name string, candidates []string) (string, bool) {
	typed := []rune(strings.ToLower(strings.TrimSpace(name)))
	best, bound := "", max(1, (len(typed)+1)/3)+1
	found := false
	for _, c := range candidates {
		other := []rune(strings.ToLower(strings.TrimSpace(c)))
		if max(len(typed)-len(other), len(other)-len(typed)) >= bound {
			continue
		}
		// Replacing every letter is not a misspelling.
		if d := editDistance(typed, other); d < bound && d < max(len(typed), len(other), 1) {
			best, bound, found = c, d, true
		}
	}
	return best, found
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
