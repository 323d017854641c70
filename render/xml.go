package render

import (
	"strings"
	"unicode/utf8"
)

// appendEscaped appends s so that it reads back as the same text, in an
// element or between double quotes. Characters that XML forbids are dropped,
// and bytes that are not UTF-8 become U+FFFD.
func appendEscaped[Text string | []byte](dst []byte, s Text) []byte {
	plain := 0 // where the run that needs no change starts
	for i := 0; i < len(s); {
		c := s[i]
		if plainASCII[c] {
			i++
			continue
		}
		replacement, size := "", 1
		switch c {
		case '&':
			replacement = "&amp;"
		case '<':
			replacement = "&lt;"
		case '>':
			replacement = "&gt;"
		case '"':
			replacement = "&quot;"
		case '\n':
			replacement = "&#10;"
		case '\t', '\r':
			replacement = " "
		}
		if c >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(string(s[i:min(i+utf8.UTFMax, len(s))]))
			if size == 1 {
				replacement = "\uFFFD"
			} else if r != 0xFFFE && r != 0xFFFF {
				i += size
				continue
			}
		}
		dst = append(append(dst, s[plain:i]...), replacement...)
		i += size
		plain = i
	}
	return append(dst, s[plain:]...)
}

// plainASCII marks the bytes that stand for themselves in XML.
var plainASCII = func() (plain [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		plain[c] = c != '&' && c != '<' && c != '>' && c != '"'
	}
	return plain
}()

func appendAttr(dst []byte, name, value string) []byte {
	return append(appendEscaped(openAttr(dst, name), value), '"')
}

func appendNumberAttr(dst []byte, name string, v float64) []byte {
	return append(appendNumber(openAttr(dst, name), v), '"')
}

func openAttr(dst []byte, name string) []byte {
	return append(append(append(dst, ' '), name...), '=', '"')
}

// scheme returns the scheme of a URL in lower case, or "" if it is relative.
// Like a browser, it looks past spaces and control characters.
func scheme(url string) string {
	end := strings.IndexAny(url, ":/?#")
	if end < 0 || url[end] != ':' {
		return ""
	}
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r <= ' ' {
			return -1
		}
		return r
	}, url[:end]))
}

// safeLink reports whether following a link cannot run code or open a local file.
func safeLink(url string) bool {
	s := scheme(url)
	return s == "" || s == "http" || s == "https" || s == "mailto"
}

// safeImage reports whether an SVG may refer to a picture at this address.
func safeImage(url string) bool {
	const embedded = "data:image/"
	s := scheme(url)
	return s == "" || s == "http" || s == "https" ||
		len(url) > len(embedded) && strings.EqualFold(url[:len(embedded)], embedded)
}

// safeColor reports whether a CSS colour cannot make a viewer fetch anything.
// It may refer to a pattern in the page around the chart.
func safeColor(css string) bool {
	if !strings.Contains(css, "(") {
		return true
	}
	rest := strings.ReplaceAll(strings.ToLower(css), "url(#", "")
	return !strings.Contains(rest, "url") && !strings.ContainsFunc(rest, func(r rune) bool { return r == '\\' || r < ' ' || r > '~' })
}
