package color

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		" SteelBlue ":               "rgb(70, 130, 180)",
		"#f80":                      "rgb(255, 136, 0)",
		"#f803":                     "rgba(255, 136, 0, 0.2)",
		"#4682b433":                 "rgba(70, 130, 180, 0.2)",
		"rgb(100%, 50%, 0%)":        "rgb(255, 128, 0)",
		"rgba(300,-4,7,.5)":         "rgba(255, 0, 7, 0.5)",
		"rgb(1 2 3 / 25%)":          "rgba(1, 2, 3, 0.25)",
		"hsl(-120, 100%, 25%)":      "rgb(0, 0, 128)",
		"hsla(60deg, 50%, 50%, .1)": "rgba(191, 191, 64, 0.1)",
		"transparent":               "rgba(0, 0, 0, 0)",
	} {
		if got, ok := Parse(text); !ok || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v, want %s", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "none", "currentColor", "#12", "#ggg", "rgb(1,2)", "rgb(1,2,nan)", "var(--a, red)", ")"} {
		if got, ok := Parse(text); ok {
			t.Errorf("Parse(%q) = %v", text, got)
		}
	}
}

func TestNamesAreSorted(t *testing.T) {
	if !slices.IsSortedFunc(names[:], func(a, b named) int { return strings.Compare(a.name, b.name) }) {
		t.Error("the names cannot be searched")
	}
}

func TestEverySpaceRoundTrips(t *testing.T) {
	for _, space := range SpaceNames() {
		for _, n := range names {
			s, c := Space(space), unpack(n.rgb)
			if got := s.to(s.from(c)); got.Hex() != c.Hex() {
				t.Errorf("%s through %s is %s, want %s", n.name, space, got.Hex(), c.Hex())
			}
		}
	}
}

func TestContrast(t *testing.T) {
	// The lightest grey that passes WCAG's level AA on white.
	if got := Contrast(unpack(0x767676), unpack(0xffffff)); math.Abs(got-4.54) > 0.005 {
		t.Errorf("got %v", got)
	}
}

func TestSchemes(t *testing.T) {
	for _, s := range schemes {
		if len(s.hex) < 12 || len(s.hex)%6 != 0 || strings.Trim(s.hex, "0123456789abcdef") != "" {
			t.Errorf("%s is malformed", s.Name)
		}
	}
	blues, ok := FindScheme("Blues")
	if got := blues.Ramp().At(0.3).String(); !ok || got != "rgb(143, 193, 222)" {
		t.Errorf("blues at 0.3 is %s", got)
	}
}
