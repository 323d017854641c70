package fieldpath

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for name, want := range map[string][]string{
		`a.b`:           {"a", "b"},
		`a[0].b`:        {"a", "0", "b"},
		`a["b.c"]['d']`: {"a", "b.c", "d"},
		`a\.b`:          {"a.b"},
		`a[0`:           nil,
	} {
		if got := Split(name); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestEscapedNamesAreOneKey(t *testing.T) {
	for _, name := range []string{"a", "a.b", "a[0]", `a\b`, "]["} {
		if path := Escape(name); Unescape(path) != name || !slices.Equal(Split(path), []string{name}) {
			t.Errorf("%q is escaped as %q, which splits into %q", name, path, Split(path))
		}
	}
}
