package color

import "strings"

// Scheme is a named list of colours: either a palette of distinct ones, or the
// evenly spaced stops of a continuous ramp.
type Scheme struct {
	Name       string
	Continuous bool
	hex        string // six digits a colour
}

// FindScheme returns the scheme with the name, in any letter case.
func FindScheme(name string) (Scheme, bool) {
	name = strings.ToLower(name)
	for i := range schemes {
		if schemes[i].Name == name {
			return schemes[i], true
		}
	}
	return Scheme{}, false
}

// SchemeNames lists every scheme.
func SchemeNames() []string {
	list := make([]string, len(schemes))
	for i := range schemes {
		list[i] = schemes[i].Name
	}
	return list
}

// Colors returns the scheme's colours, each as "#rrggbb".
func (s Scheme) Colors() []string {
	list := make([]string, len(s.hex)/6)
	for i := range list {
		list[i] = "#" + s.hex[6*i:6*i+6]
	}
	return list
}

// Ramp returns the blend through the scheme's colours, in RGB.
func (s Scheme) Ramp() *Ramp {
	stops := make([]RGB, len(s.hex)/6)
	for i := range stops {
		stops[i], _ = parseHex(s.hex[6*i : 6*i+6])
	}
	return NewRamp(stops, SpaceRGB, 1)
}
