package faulttest

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

var (
	elements = strings.Fields("svg g a defs clipPath linearGradient radialGradient stop path rect circle line image text tspan title")
	numeric  = strings.Fields(`x y x1 y1 x2 y2 cx cy r fx fy fr width height viewBox d transform gradientTransform offset opacity
		fill-opacity stroke-opacity stroke-width stroke-dasharray stroke-dashoffset stroke-miterlimit font-size`)
	// Only plain decimals, path commands and transforms: no NaN, no infinity and no exponent.
	finite = regexp.MustCompile(`^(-?\d+(\.\d+)?(px)?|[MLCQAZHVmlcqazhv ,)]|(translate|rotate|scale|matrix)\()*$`)
	scheme = regexp.MustCompile(`^[a-z][a-z0-9+.-]*:`)
	// A paint may refer to an element of the page, and to nothing else.
	fetches = regexp.MustCompile(`(?i)url\(\s*[^#\s]`)
)

// CheckSVG returns an error unless the text is one well-formed SVG document with finite numbers,
// no element that Prism does not write, and nothing that could run a script.
func CheckSVG(svg []byte) error {
	depth, roots := 0, 0
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && roots == 1:
			return nil
		case errors.Is(err, io.EOF):
			return fmt.Errorf("there are %d root elements", roots)
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth == 1 {
				roots++
			}
			if err := checkElement(token); err != nil {
				return fmt.Errorf("<%s>: %w", token.Name.Local, err)
			}
		case xml.EndElement:
			depth--
		case xml.CharData:
		default:
			return fmt.Errorf("there is a %T: %q", token, token)
		}
	}
}

func checkElement(e xml.StartElement) error {
	if !slices.Contains(elements, e.Name.Local) {
		return errors.New("no such element is allowed")
	}
	for i, a := range e.Attr {
		name, ok := a.Name.Local, true
		switch {
		case slices.ContainsFunc(e.Attr[:i], func(b xml.Attr) bool { return b.Name == a.Name }), strings.HasPrefix(name, "on"):
			ok = false
		case name == "style":
			ok = strings.HasPrefix(a.Value, "mix-blend-mode:") && !strings.ContainsAny(a.Value, ";(")
		case name == "href":
			ok = harmless(a.Value, e.Name.Local == "image")
		case name == "fill" || name == "stroke" || name == "stop-color":
			ok = !fetches.MatchString(a.Value)
		case slices.Contains(numeric, name):
			ok = finite.MatchString(a.Value)
		}
		if !ok {
			return fmt.Errorf("%s=%.200q is not allowed", name, a.Value)
		}
	}
	return nil
}

// harmless reads an address as a browser does, which skips tabs, line breaks and leading spaces.
func harmless(url string, image bool) bool {
	url = strings.ToLower(strings.TrimLeft(strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(url), " "))
	return slices.Contains([]string{"", "http:", "https:", "mailto:"}, scheme.FindString(url)) || image && strings.HasPrefix(url, "data:image/")
}
