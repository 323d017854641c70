//go:build integration

package trino

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// picture is the elements of an SVG, in an order that does not depend on the one they were drawn in.
type picture []element

// element is a tag with its attributes and text, after those of the groups around it.
type element struct {
	words   string // with # for each number
	numbers []float64
}

var (
	numeral = regexp.MustCompile(`[-−]?\d+(\.\d+)?(e[-+]?\d+)?`)
	// An id follows from the content that it names, which is compared itself.
	reference = regexp.MustCompile(`url\(#[^)]*\)`)
)

func pictureOf(svg []byte) (p picture) {
	var open []element
	add := func(e *element, text string) {
		e.words += numeral.ReplaceAllStringFunc(reference.ReplaceAllString(text, "url"), func(digits string) string {
			x, _ := strconv.ParseFloat(strings.Replace(digits, "−", "-", 1), 64)
			e.numbers = append(e.numbers, x)
			return "#"
		})
	}
	for d := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := d.Token()
		if err != nil {
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			var e element
			if len(open) > 0 {
				e = element{open[len(open)-1].words, slices.Clone(open[len(open)-1].numbers)}
			}
			e.words += "<" + token.Name.Local
			for _, a := range token.Attr {
				if a.Name.Local != "id" && !strings.HasPrefix(a.Value, "http") {
					add(&e, " "+a.Name.Local+"="+a.Value)
				}
			}
			open = append(open, e)
		case xml.CharData:
			if len(open) > 0 {
				add(&open[len(open)-1], string(token))
			}
		case xml.EndElement:
			p, open = append(p, open[len(open)-1]), open[:len(open)-1]
		}
	}
	slices.SortFunc(p, func(a, b element) int {
		return cmp.Or(strings.Compare(a.words, b.words), slices.Compare(a.numbers, b.numbers))
	})
	return p
}

// differs describes the first difference between two pictures, or returns "". A number may differ in
// the last of the decimals that a position is written with, since a sum depends on the order of its terms.
func (p picture) differs(q picture) string {
	near := func(x, y float64) bool { return math.Abs(x-y) <= 0.0101+1e-9*math.Abs(x) }
	for i := range min(len(p), len(q)) {
		if p[i].words != q[i].words || !slices.EqualFunc(p[i].numbers, q[i].numbers, near) {
			return fmt.Sprintf("%s\n%s", p[i], q[i])
		}
	}
	if len(p) != len(q) {
		return fmt.Sprintf("%d elements and %d", len(p), len(q))
	}
	return ""
}

func (e element) String() string {
	text := e.words
	for _, x := range e.numbers {
		text = strings.Replace(text, "#", fmt.Sprint(x), 1)
	}
	return text[max(0, len(text)-500):]
}
