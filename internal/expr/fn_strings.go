package expr

import (
	"encoding/base64"
	"errors"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/prism/prism/internal/format"
	"github.com/prism/prism/internal/portable"
	"github.com/prism/prism/table"
)

var stringFunctions = []function{
	{name: "upper", least: 1, call: func(n *node) table.Value { return table.String(upper(n.text(0))) }},
	{name: "lower", least: 1, call: func(n *node) table.Value { return table.String(lower(n.text(0))) }},
	{name: "trim", least: 1, call: func(n *node) table.Value { return table.String(strings.TrimFunc(n.text(0), isSpace)) }},
	{name: "parseFloat", call: func(n *node) table.Value { return table.Float(format.ParseFloat(n.text(0))) }},
	{name: "parseInt", call: func(n *node) table.Value {
		return table.Float(format.ParseInt(n.text(0), int(toInt32(n.number(1)))))
	}},
	{name: "substring", least: 1, call: substring},
	{name: "pad", least: 1, traits: traitLate, call: pad},
	{name: "truncate", least: 1, call: truncate},
	{name: "btoa", least: 1, call: btoa},
	{name: "atob", least: 1, call: atob},
	{name: "encodeURIComponent", least: 1, call: encodeURIComponent},
}

// textLength counts UTF-16 code units, which JavaScript's lengths and positions are in.
func textLength(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// textOffset returns the byte at which a code unit starts. Half a surrogate pair cannot be held,
// so a position inside one moves to its end.
func textOffset(s string, units int) int {
	for i, r := range s {
		if units <= 0 {
			return i
		}
		units -= utf16.RuneLen(r)
	}
	return len(s)
}

func textSlice(s string, from, to int) string {
	start := textOffset(s, from)
	return s[start:max(start, textOffset(s, to))]
}

// upper adds the common mappings to more than one letter, which strings.ToUpper leaves out.
func upper(s string) string {
	if s = strings.ToUpper(s); strings.ContainsAny(s, "ßﬀﬁﬂ") {
		return strings.NewReplacer("ß", "SS", "ﬀ", "FF", "ﬁ", "FI", "ﬂ", "FL").Replace(s)
	}
	return s
}

// lower gives sigma its own form at the end of a word.
func lower(s string) string {
	if !strings.ContainsAny(s, "Σİ") {
		return strings.ToLower(s)
	}
	runes := []rune(strings.ReplaceAll(s, "İ", "i\u0307"))
	for i, r := range runes {
		if r == 'Σ' && i > 0 && unicode.IsLetter(runes[i-1]) && (i+1 == len(runes) || !unicode.IsLetter(runes[i+1])) {
			runes[i] = 'ς'
		}
	}
	return strings.ToLower(string(runes))
}

// position reads an index, which is otherwise if it is left out.
func (n *node) position(i, otherwise int) int {
	if n.arg(i).IsUndefined() {
		return otherwise
	}
	return portable.Int(n.number(i))
}

func substring(n *node) table.Value {
	from, to := n.position(1, 0), n.position(2, math.MaxInt32)
	return table.String(textSlice(n.text(0), min(from, to), max(from, to)))
}

func pad(n *node) table.Value {
	s, filler := n.text(0), " "
	if Truthy(n.arg(2)) {
		filler = n.text(2)
	}
	lack := portable.Int(math.Ceil(n.number(1))) - textLength(s)
	if lack <= 0 || !n.ev.reserve(n, float64(lack)*float64(len(filler))) {
		return table.String(s)
	}
	before := 0
	switch n.arg(3).Str() {
	case "left":
		before = lack
	case "center":
		before = lack / 2
	}
	return table.String(strings.Repeat(filler, before) + s + strings.Repeat(filler, lack-before))
}

func truncate(n *node) table.Value {
	s, ellipsis := n.text(0), "…"
	size := textLength(s)
	if float64(size) <= n.number(1) {
		return table.String(s)
	}
	if !n.arg(3).IsNull() {
		ellipsis = n.text(3)
	}
	keep := max(0, portable.Int(n.number(1))-textLength(ellipsis))
	tail := 0
	switch n.arg(2).Str() {
	case "left":
		tail = keep
	case "center":
		tail = keep / 2
	}
	return table.String(textSlice(s, 0, keep-tail) + ellipsis + textSlice(s, size-tail, size))
}

func btoa(n *node) table.Value {
	var latin []byte
	for _, r := range n.text(0) {
		if r > unicode.MaxLatin1 {
			return n.invalid(errors.New("the text has a character outside Latin-1"))
		}
		latin = append(latin, byte(r))
	}
	return table.String(base64.StdEncoding.EncodeToString(latin))
}

func atob(n *node) table.Value {
	latin, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(n.text(0)), ""), "="))
	if err != nil {
		return n.invalid(errors.New("the text is not base 64"))
	}
	var text []byte
	for _, c := range latin {
		text = utf8.AppendRune(text, rune(c))
	}
	return table.String(string(text))
}

func encodeURIComponent(n *node) table.Value {
	const hex = "0123456789ABCDEF"
	var text []byte
	for _, c := range []byte(n.text(0)) {
		if isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || strings.IndexByte("-_.!~*'()", c) >= 0 {
			text = append(text, c)
		} else {
			text = append(text, '%', hex[c>>4], hex[c&15])
		}
	}
	if !n.ev.reserve(n, float64(len(text))) {
		return table.Undefined()
	}
	return table.String(string(text))
}
