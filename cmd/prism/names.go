package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// The placeholders that need no column. A column of the same name comes first.
const (
	rowPlaceholder  = "row"
	specPlaceholder = "spec"
)

// namePattern is a path with placeholders, such as out/{customer}.pdf.
type namePattern []namePart

type namePart struct {
	text        string
	placeholder bool
}

// parsePattern reads a pattern, in which {{ and }} stand for braces.
func parsePattern(text string) (p namePattern, _ error) {
	for rest := text; rest != ""; {
		switch at := strings.IndexAny(rest, "{}"); {
		case at < 0:
			return append(p, namePart{text: rest}), nil
		case at > 0:
			p, rest = append(p, namePart{text: rest[:at]}), rest[at:]
		case len(rest) > 1 && rest[1] == rest[0]:
			p, rest = append(p, namePart{text: rest[:1]}), rest[2:]
		default:
			name, after, closed := strings.Cut(rest[1:], "}")
			if rest[0] == '}' || !closed || name == "" || strings.Contains(name, "{") {
				return nil, fmt.Errorf("the braces in -o %s must each hold a column's name; write {{ or }} for a brace itself", text)
			}
			p, rest = append(p, namePart{name, true}), after
		}
	}
	return p, nil
}

func (p namePattern) placeholders() (names []string) {
	for _, part := range p {
		if part.placeholder {
			names = append(names, part.text)
		}
	}
	return names
}

func (p namePattern) has(placeholder string) bool {
	return slices.Contains(p, namePart{placeholder, true})
}

func (p namePattern) expand(value func(placeholder string) string) string {
	var b strings.Builder
	for _, part := range p {
		if part.placeholder {
			part.text = value(part.text)
		}
		b.WriteString(part.text)
	}
	return b.String()
}

// names returns the file for each spec of each row. It fails unless they all differ, on any file system.
func (p namePattern) names(rows *table.Table, specs []string) ([]string, error) {
	if rows.Len() == 0 {
		return nil, nil
	}
	if err := p.check(rows.Schema().Names()); err != nil {
		return nil, err
	}
	names, first := make([]string, 0, rows.Len()*len(specs)), map[string]int{}
	var clashes diag.List
	const mostClashes = 20
	for row := 0; row < rows.Len() && len(clashes) < mostClashes; row++ {
		for _, spec := range specs {
			name := p.name(func(placeholder string) string {
				switch column := rows.Column(placeholder); {
				case column != nil:
					return cellText(column, row)
				case placeholder == rowPlaceholder:
					return fmt.Sprintf("%0*d", len(strconv.Itoa(rows.Len())), row+1)
				}
				return spec
			})
			if other, taken := first[fileKey(name)]; taken {
				clashes = append(clashes, clash(other/len(specs), row, names[other], name))
			} else {
				first[fileKey(name)] = len(names)
			}
			names = append(names, name)
		}
	}
	return names, clashes.Err()
}

// cellText gives "" for every sort of null.
func cellText(column table.Column, row int) string {
	if column.IsNull(row) {
		return ""
	}
	return column.ValueAt(row).String()
}

func (p namePattern) check(columns []string) error {
	known := append(slices.Clip(columns), rowPlaceholder, specPlaceholder)
	var problems diag.List
	for _, name := range p.placeholders() {
		if slices.Contains(known, name) {
			continue
		}
		d := diag.Errorf(diag.EachFileName, "", "-o has {%s}, but the rows of --each have no such column", name).
			WithHint("the placeholders are {%s}", strings.Join(known, "}, {"))
		if near, ok := diag.Nearest(name, known); ok {
			d = d.WithHint("did you mean {%s}?", near)
		}
		problems = append(problems, d)
	}
	return problems.Err()
}

func clash(row, other int, name, otherName string) diag.Diagnostic {
	who, hint := fmt.Sprintf("rows %d and %d", row+1, other+1), "add a column that tells them apart to -o, or {row}"
	if row == other {
		who, hint = fmt.Sprintf("two specs of row %d", row+1), "give the specs different names, and put {spec} in -o"
	}
	d := diag.Errorf(diag.EachFileName, "", "%s would both be written to %q", who, name).WithHint("%s", hint)
	if name != otherName {
		d.Message = fmt.Sprintf("%s would be written to %+q and %+q, which some file systems take for one name", who, name, otherName)
	}
	return d
}

// name fills in the pattern. Whatever the values, the path has the folders that the pattern gives it and no others.
func (p namePattern) name(value func(placeholder string) string) string {
	// No safe value holds this, so it can mark the parts of the path that have one.
	const mark = "\x00"
	parts := strings.Split(filepath.ToSlash(p.expand(func(placeholder string) string { return mark + safeValue(value(placeholder)) })), "/")
	for i, part := range parts {
		if parts[i] = strings.ReplaceAll(part, mark, ""); parts[i] != part {
			parts[i] = unreserved(parts[i])
		}
	}
	name := filepath.Clean(filepath.FromSlash(strings.Join(parts, "/")))
	if name == "-" { // which would be standard output
		return "_"
	}
	return name
}

// safeValue replaces with _ what some system forbids in a file's name or a terminal would obey, and the dots that would hide a file.
func safeValue(value string) string {
	value = strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || r == unicode.ReplacementChar || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, value)
	rest := strings.TrimLeft(value, ". ")
	return cmp.Or(strings.Repeat("_", len(value)-len(rest))+rest, "_")
}

// unreserved changes a name that Windows would take for a device, or would shorten.
func unreserved(name string) string {
	kept := strings.TrimRight(name, ". ")
	name = kept + strings.Repeat("_", len(name)-len(kept))
	base, _, _ := strings.Cut(strings.ToUpper(name), ".")
	base = strings.TrimRight(base, " ")
	port := []rune(base)
	if slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, base) ||
		len(port) == 4 && (string(port[:3]) == "COM" || string(port[:3]) == "LPT") && strings.ContainsRune("0123456789¹²³", port[3]) {
		return "_" + name
	}
	return name
}

// fileKey is equal for two paths that are one file where case and Unicode form are ignored.
func fileKey(path string) string {
	folded := strings.ToLower(strings.ToUpper(norm.NFD.String(filepath.Clean(path))))
	return strings.ReplaceAll(folded, "ß", "ss")
}
