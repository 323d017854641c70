package plot

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/prism/prism/internal/redact"
)

// Commands returns suggestions as lines to paste into a shell. Each repeats the kept flags, which are pairs of
// a name and a value. An address that may hold a secret is not printed, but stands as a shell variable.
func Commands(location string, kept []string, suggestions [][]string) string {
	if len(suggestions) == 0 {
		return "No column has values to draw.\n"
	}
	var variables []string
	word := func(variable, value string) string {
		if !HoldsSecret(value) {
			return Quote(value)
		}
		for slices.Contains(variables, variable) {
			variable += "_"
		}
		variables = append(variables, variable)
		return `"$` + variable + `"`
	}
	if location != "-" && strings.HasPrefix(location, "-") {
		location = "./" + location
	}
	start, end := "  prism plot "+word("URL", location), ""
	for flag := range slices.Chunk(kept, 2) {
		switch name, value := flag[0], flag[1]; name {
		case "--catalog", "--store":
			end += " " + name + "=" + word(strings.ToUpper(name[2:]), value)
		default:
			end += " " + name + "=" + Quote(value)
		}
	}
	text := "Try"
	if location == "-" {
		text = "Pipe the same rows into one of these"
	}
	if len(variables) > 0 {
		text += ", with " + strings.Join(variables, " and ") + " set to what you gave, which may hold a secret"
	}
	text += ":\n"
	for _, args := range suggestions {
		text += start
		for _, arg := range args {
			text += " " + Quote(arg)
		}
		text += end + "\n"
	}
	return text
}

// Quote returns text as one word for a POSIX shell. Control characters are written as escapes, which a terminal does not obey.
func Quote(s string) string {
	hidden := func(r rune) bool { return unicode.IsControl(r) || r == unicode.ReplacementChar }
	switch {
	case s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@+", r)
	}):
		return s
	case !strings.ContainsFunc(s, hidden):
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	var b strings.Builder
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' || c == '!' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}

// Stem returns a name for a picture of a source, without an extension: "sales" for data/sales.csv.gz.
func Stem(location string) string {
	if strings.HasPrefix(location, "data:") {
		return "plot"
	}
	name := filepath.Base(strings.TrimPrefix(redact.URL(location), "table:"))
	if !strings.HasPrefix(location, "table:") {
		name, _, _ = strings.Cut(name, ".")
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	return cmp.Or(fmt.Sprintf("%.50s", strings.Join(words, "-")), "plot")
}
