package regex

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for _, c := range []struct{ source, flags, text, want string }{
		{`b+`, "", "abbc", "[1 3]"},
		{`b+?`, "", "abbc", "[1 2]"},
		{`(a)|(b)`, "", "b", "[0 1 -1 -1 0 1]"},
		{`(?<q>['"]).*\k<q>`, "", `'a"b'`, "[0 5 0 1]"},
		{`\d(?!\d)`, "", "123", "[2 3]"},
		{`(?<=é)x`, "", "xéx", "[3 4]"},
		{`(?!(a))\w`, "", "ab", "[1 2 -1 -1]"},
		{`^b$`, "m", "a\nb", "[2 3]"},
		{`[^]`, "", "\n", "[0 1]"},
		{`\u{1F600}`, "u", "😀", "[0 4]"},
		{`k`, "i", "\u212a", "[]"},
		{`(?:a?)*b`, "", "aab", "[0 3]"},
	} {
		re, err := Compile(c.source, c.flags)
		if err != nil {
			t.Fatal(c.source, err)
		}
		var m Matcher
		m.Reset(re, c.text)
		if got, err := m.Find(0); err != nil || fmt.Sprint(got) != c.want {
			t.Errorf("/%s/%s in %q: got %v, %v; want %s", c.source, c.flags, c.text, got, err, c.want)
		}
	}
}

func TestBadPatterns(t *testing.T) {
	for _, source := range []string{`(`, `)`, `[a`, `*`, `a{2,1}`, `[b-a]`, `\`, `(?i)a`, `(a{999}){999}`, strings.Repeat("(", 300)} {
		if _, err := Compile(source, ""); err == nil {
			t.Errorf("%.20s compiles", source)
		}
	}
}

func TestGivesUp(t *testing.T) {
	re, _ := Compile(`(a*)*b`, "")
	var m Matcher
	m.Reset(re, strings.Repeat("a", 60))
	if _, err := m.Find(0); !errors.Is(err, ErrTooSlow) {
		t.Errorf("got %v", err)
	}
}
