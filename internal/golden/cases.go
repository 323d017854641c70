package golden

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// testCase is one way to draw a spec.
type testCase struct {
	suffix        string // what its name adds to the golden file's, such as ".dark"
	options       []prism.Option
	width, height float64
}

// settingKeys may be written in a case, or at the top of the file for all its cases.
var settingKeys = []string{"params", "data", "theme", "width", "height", "now", "timezone", "locale", "seed"}

// casesOf reads a spec's file of cases. With none, the spec is drawn once, as it is.
func (s *Suite) casesOf(files []string) ([]testCase, diag.List) {
	if len(files) == 0 {
		return []testCase{{}}, nil
	}
	r := &caseReader{file: s.path(files[0])}
	text, err := os.ReadFile(r.file)
	if len(files) > 1 {
		r.refuse(value{}, diag.SpecBadValue, "keep one of them", "%s also lists this spec's cases", s.path(files[1]))
	} else if err != nil {
		r.refuse(value{}, diag.SpecUnreadable, "", "the cases cannot be read: %v", err)
	} else if root, ok := r.parse(text); ok {
		return r.cases(root), r.problems.Sorted()
	}
	return nil, r.problems
}

type caseReader struct {
	file     string
	problems diag.List
}

func (r *caseReader) refuse(v value, code diag.Code, hint, format string, args ...any) {
	d := diag.Errorf(code, v.at, format, args...)
	if d.File, d.Hint = r.file, hint; v.Node != nil {
		d.Line, d.Column = v.Line, v.Column
	}
	r.problems = append(r.problems, d)
}

func (r *caseReader) parse(text []byte) (value, bool) {
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return value{Node: &yaml.Node{Kind: yaml.MappingNode}}, true
	}
	if err == nil {
		// Only decoding finds repeated keys, and aliases that loop or explode.
		err = document.Decode(new(any))
	}
	if err == nil && !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		err = errors.New("the file holds a second document")
	}
	if err != nil {
		message, place := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:")), &yaml.Node{}
		if number, rest, ok := strings.Cut(strings.TrimPrefix(message, "line "), ": "); ok {
			if line, err := strconv.Atoi(number); err == nil {
				message, place.Line, place.Column = rest, line, 1
			}
		}
		r.refuse(value{Node: place}, diag.SpecSyntax, "", "this is not YAML: %s", message)
		return value{}, false
	}
	return value{Node: document.Content[0]}, true
}

func (r *caseReader) cases(root value) (cases []testCase) {
	var shared testCase
	list := r.settings(root, &shared, "cases")
	if list.Node == nil {
		return []testCase{shared}
	}
	if list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		r.refuse(list, diag.SpecWrongType, "write, for example, cases: [{name: dark, theme: dark}]", `"cases" must list at least one case`)
		return nil
	}
	taken := map[string]bool{}
	for i, node := range list.Content {
		c, item := shared, valueAt(node, list.at.Index(i))
		c.options = slices.Clip(c.options)
		before := len(r.problems)
		name := r.settings(item, &c, "name")
		if name.Node != nil {
			item, c.suffix = name, "."+r.fileName(name)
		}
		if key := strings.ToLower(c.suffix); taken[key] && len(r.problems) == before {
			r.refuse(item, diag.SpecBadValue, "give each case a name of its own", "an earlier case has the same golden file, NAME%s.svg", c.suffix)
		} else {
			taken[key] = true
		}
		cases = append(cases, c)
	}
	return cases
}

// maxName leaves room for the spec's name within the 255 bytes that file systems allow.
const maxName = 100

// fileName returns a case's name as part of a file's, so that it cannot lead to another folder.
func (r *caseReader) fileName(v value) string {
	name := r.text(v)
	if len(name) > maxName {
		r.refuse(v, diag.SpecBadValue, "it becomes part of a file's name", "a case's name may have at most %d bytes", maxName)
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' {
			return c
		}
		return '_'
	}, name)
}

// settings applies a mapping to a case, and returns the value of the one other key that it may have.
func (r *caseReader) settings(v value, c *testCase, other string) (found value) {
	add := func(o prism.Option) { c.options = append(c.options, o) }
	for _, m := range r.members(v) {
		switch m.key.Value {
		case other:
			found = m.value
		case "params":
			for _, p := range r.members(m.value) {
				add(r.param(p))
			}
		case "data":
			for _, set := range r.members(m.value) {
				add(r.data(set))
			}
		case "theme":
			add(prism.Theme(r.text(m.value)))
		case "timezone":
			add(prism.Timezone(r.text(m.value)))
		case "locale":
			add(prism.Locale(r.text(m.value)))
		case "width":
			c.width = r.pixels(m.value)
			add(prism.Size(c.width, c.height))
		case "height":
			c.height = r.pixels(m.value)
			add(prism.Size(c.width, c.height))
		case "now":
			add(prism.Now(r.time(m.value)))
		case "seed":
			seed, err := strconv.ParseUint(m.value.Value, 10, 64)
			if add(prism.Seed(seed)); err != nil {
				r.refuse(m.value, diag.SpecWrongType, "", "the seed must be a whole number from 0 up")
			}
		default:
			keys := append([]string{other}, settingKeys...)
			hint := "the keys here are " + strings.Join(keys, ", ")
			if near, ok := diag.Nearest(m.key.Value, keys); ok {
				hint = "did you mean " + strconv.Quote(near) + "?"
			}
			r.refuse(m.key, diag.SpecUnknownProperty, hint, "there is no setting %q", m.key.Value)
		}
	}
	return found
}

func (r *caseReader) param(m member) prism.Option {
	v, err := table.ParseJSON(r.appendJSON(nil, m.value))
	if err != nil {
		r.refuse(m.value, diag.SpecBadValue, "", "a parameter cannot have this value: %v", err)
	}
	return prism.Param(m.key.Value, v)
}

// data reads a fixture: a list of rows, or a source whose path starts from the file's folder.
func (r *caseReader) data(m member) prism.Option {
	if m.value.Kind == yaml.SequenceNode {
		rows, err := table.FromInline(r.appendJSON(nil, m.value), nil, limits.Limits{})
		if err != nil {
			r.refuse(m.value, diag.SpecBadValue, "", "these are not rows: %s", diag.From(err, diag.SpecBadValue, "")[0].Message)
		}
		return prism.Data(m.key.Value, rows)
	}
	location := m.value.Value
	if m.value.Kind != yaml.ScalarNode || m.value.isNull() || location == "" {
		r.refuse(m.value, diag.SpecWrongType, "", "a data set must be a file's path or a list of rows")
	}
	if !strings.Contains(location, "://") && !strings.HasPrefix(location, "table:") && !filepath.IsAbs(location) {
		location = filepath.ToSlash(filepath.Join(filepath.Dir(r.file), location))
	}
	return prism.DataFrom(m.key.Value, location)
}

func (r *caseReader) text(v value) string {
	if v.Kind != yaml.ScalarNode || v.isNull() || v.Value == "" {
		r.refuse(v, diag.SpecWrongType, "", "this must be some text")
	}
	return v.Value
}

func (r *caseReader) pixels(v value) float64 {
	x, ok := v.number()
	if !ok || x <= 0 {
		r.refuse(v, diag.SpecWrongType, "", "this must be a number of pixels above zero")
	}
	return x
}

func (r *caseReader) time(v value) time.Time {
	t, err := time.Parse(time.RFC3339, v.Value)
	day, dayErr := time.Parse(time.DateOnly, v.Value)
	if err != nil && dayErr != nil {
		r.refuse(v, diag.SpecBadValue, "write it as 2026-03-31 or 2026-03-31T12:00:00Z", "%q is not a time", v.Value)
	}
	return cmp.Or(t, day)
}
