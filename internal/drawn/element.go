package drawn

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/internal/scene"
)

// element is an XML element or, with no name, a run of text.
type element struct {
	name     string
	attrs    []xml.Attr
	children []*element
	text     string
}

// maxDepth bounds the nesting of elements and of references, which may form a loop.
const maxDepth = 2000

// parse returns a document's root, and its elements by id.
func parse(document []byte) (*element, map[string]*element, error) {
	decoder, ids := xml.NewDecoder(bytes.NewReader(document)), map[string]*element{}
	open := []*element{{}}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{name: token.Name.Local, attrs: withStyle(token.Attr)}
			if id := e.get("id"); id != "" && ids[id] == nil {
				ids[id] = e
			}
			if parent.children, open = append(parent.children, e), append(open, e); len(open) > maxDepth {
				return nil, nil, errors.New("its elements are nested too deeply")
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(open) > 1 {
				parent.children = append(parent.children, &element{text: string(token)})
			}
		}
	}
	if roots := open[0].children; len(roots) == 1 && roots[0].name == "svg" {
		return roots[0], ids, nil
	}
	return nil, nil, errors.New("it does not hold one svg element")
}

// withStyle appends the declarations of a style attribute, which override the attributes before them.
func withStyle(attrs []xml.Attr) []xml.Attr {
	for declaration := range strings.SplitSeq((&element{attrs: attrs}).get("style"), ";") {
		if name, value, ok := strings.Cut(declaration, ":"); ok {
			attrs = append(attrs, xml.Attr{Name: xml.Name{Local: strings.TrimSpace(name)}, Value: strings.TrimSpace(value)})
		}
	}
	return attrs
}

func (e *element) get(name string) string {
	for i := len(e.attrs) - 1; i >= 0; i-- {
		if e.attrs[i].Name.Local == name {
			return e.attrs[i].Value
		}
	}
	return ""
}

// markup returns the element as text, for what can be compared in no better way.
func (e *element) markup() string {
	var parts []string
	for _, a := range e.attrs {
		if a.Name.Local != "id" {
			parts = append(parts, a.Name.Local+"="+strconv.Quote(a.Value))
		}
	}
	slices.Sort(parts)
	for _, child := range e.children {
		if child.name != "" || strings.TrimSpace(child.text) != "" {
			parts = append(parts, child.markup())
		}
	}
	return "<" + e.name + " " + strings.Join(parts, " ") + e.text + ">"
}

// number reads a length in pixels or a fraction. What is not one is an error of the whole document.
func (r *reader) number(text string, otherwise float64) float64 {
	if text = strings.TrimSpace(text); text == "" {
		return otherwise
	}
	digits, percent := strings.CutSuffix(strings.TrimSuffix(text, "px"), "%")
	x, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		r.fail("%.40q is not a number of pixels", text)
		return otherwise
	}
	if percent {
		return x / 100
	}
	return x
}

// length reads an attribute that is 0 by default.
func (r *reader) length(e *element, name string) float64 {
	value := e.get(name)
	if strings.HasSuffix(value, "%") {
		r.fail("%s=%.40q is not a number of pixels", name, value)
	}
	return r.number(value, 0)
}

func (r *reader) numbers(list string) (numbers []float64) {
	for field := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' || c <= ' ' }) {
		numbers = append(numbers, r.number(field, 0))
	}
	return numbers
}

var identity = scene.Scaling(1, 1)

// transform reads a list of transforms, and returns it followed by m.
func (r *reader) transform(list string, m scene.Matrix) scene.Matrix {
	for call := range strings.SplitSeq(list, ")") {
		name, args, _ := strings.Cut(strings.Trim(call, ", \t\r\n"), "(")
		given := r.numbers(args)
		var v [6]float64
		copy(v[:], given)
		switch strings.TrimSpace(name) {
		case "":
		case "translate":
			m = scene.Translation(v[0], v[1]).Then(m)
		case "scale":
			if len(given) == 1 {
				v[1] = v[0]
			}
			m = scene.Scaling(v[0], v[1]).Then(m)
		case "rotate":
			m = scene.Translation(-v[1], -v[2]).Then(scene.Rotation(v[0] * math.Pi / 180)).Then(scene.Translation(v[1], v[2])).Then(m)
		case "matrix":
			m = scene.Matrix{A: v[0], B: v[1], C: v[2], D: v[3], E: v[4], F: v[5]}.Then(m)
		default:
			r.fail("the transform %.40q is not known", name)
		}
	}
	return m
}

// target returns the element that "url(#id)" or "#id" names, or nil.
func (r *reader) target(reference string) *element {
	_, id, _ := strings.Cut(reference, "#")
	return r.ids[strings.TrimRight(id, `)"' `)]
}
