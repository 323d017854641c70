package text

import (
	"strings"
	"testing"
)

func TestEmbeddingLevels(t *testing.T) {
	// R is a Hebrew letter, A an Arabic one, N an Arabic digit, ~ a combining mark and _ a joiner.
	// > embeds right to left, ! overrides so, and ; ends either. / and ? open an isolate, right to left or as its text runs, and \ ends it.
	spell := strings.NewReplacer("R", "א", "A", "ا", "N", "٠", "~", "\u0300", "_", "\u200d",
		">", "\u202b", "!", "\u202e", ";", "\u202c", "/", "\u2067", "?", "\u2068", `\`, "\u2069")
	for line, want := range map[string]string{
		"ab 12":            "00000",
		"R a ":             "1121",
		"a R 12 b":         "00112200",
		"R 1,5% R":         "11222211",
		"A 1+2%":           "112121",
		"a N,N":            "00222",
		"a R~_R":           "001111",
		"R a(b) R":         "11222211",
		"R a(R)":           "112111",
		"a R(R)~ b":        "001111100",
		"R a\u2329b\u3009": "112222",
		"R a(b]":           "112221",
		"a>b R;c":          "0021110",
		"a!bc;d":           "001110",
		`/a\R`:             "1411",
		`a?R 1\ 2`:         "00112000",
		`a/>b\c`:           "000400",
		`a\;R`:             "0001",
	} {
		var got strings.Builder
		for _, level := range embeddingLevels([]rune(spell.Replace(line))) {
			got.WriteByte(byte('0' + level))
		}
		if got.String() != want {
			t.Errorf("%s has the levels %s, want %s", line, &got, want)
		}
	}
	deep := embeddingLevels([]rune(spell.Replace(strings.Repeat(">", 200) + "R" + strings.Repeat(";", 200) + "R")))
	if deep[200] != maxLevel || deep[401] != 1 {
		t.Errorf("past the deepest level, the letters have %d and %d", deep[200], deep[401])
	}
}
