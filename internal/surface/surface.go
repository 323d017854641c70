// Package surface holds the product to api/surface.txt, which records what users may rely on outside Go.
//
// A test lists what one part of the product has now, a line each. [Check] fails if the record has a line that the part
// has lost, or lacks one that it has. With -update it adds lines, but nothing here ever removes one.
package surface

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/prismtest"
)

// Part says which lines of the record a test answers for.
type Part func(line string) bool

// Server is the lines about HTTP.
func Server(line string) bool {
	return strings.HasPrefix(line, "route ") || strings.HasPrefix(line, "metric ")
}

// Command is all the others.
func Command(line string) bool { return !Server(line) }

// Check compares a part's lines with those of the record in a file.
func Check(t testing.TB, file string, part Part, lines []string) {
	t.Helper()
	check(t, file, part, lines, prismtest.Updating())
}

func check(t testing.TB, file string, part Part, lines []string, update bool) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range recorded {
		if part(line) && !slices.Contains(lines, line) {
			t.Errorf("this was promised, and is gone or changed: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(recorded, lines))))
	switch {
	case slices.Equal(all, recorded):
	case update:
		if err := os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	default:
		added := slices.DeleteFunc(all, func(line string) bool { return slices.Contains(recorded, line) })
		t.Errorf("the record is out of order, or lacks these; to promise them, run this test with -update:\n%s", strings.Join(added, "\n"))
	}
}
