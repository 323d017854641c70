package golden

import (
	"fmt"
	"strings"

	"github.com/prism/prism/diag"
)

// Details returns what a result has to say beyond its status, a line each. It is safe to print on a terminal.
func (r *Result) Details() []string {
	lines := append([]string{}, r.Changes...)
	for _, d := range r.Problems {
		if d.Code != diag.TestChanged {
			lines = append(lines, strings.Split(d.Error(), "\n")...)
		}
	}
	return lines
}

// Heading returns the result's status and file, safe to print on a terminal.
func (r *Result) Heading() string {
	path := diag.Printable(r.Path)
	if r.Case != "" {
		path += ", case " + r.Case
	}
	if r.Status.Failed() {
		return "FAIL " + path + ": " + string(r.Status)
	}
	return "ok   " + path + ": " + string(r.Status)
}

// Tally counts results by status, as in "12 passed, 1 changed".
func Tally(results []Result) string {
	counts := map[Status]int{}
	for _, r := range results {
		counts[r.Status]++
	}
	var parts []string
	for _, status := range []Status{Passed, Created, Updated, Deleted, Changed, Missing, Orphaned, Broken} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", status))
		}
	}
	return strings.Join(parts, ", ")
}
