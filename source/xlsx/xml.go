package xlsx

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
)

// scanner reads the tags of an XML document, and allocates only to unescape.
// A sheet has several tags a cell, and encoding/xml would take most of the time.
type scanner struct {
	rest   string
	depth  int
	broken bool

	name           string // of the current tag, without its prefix
	attrs          string
	closing, empty bool
	before         string // the text between the last tag and this one, unescaped
}

// next moves to the next tag.
func (x *scanner) next() bool {
	x.before = ""
	for {
		at := strings.IndexByte(x.rest, '<')
		if at < 0 {
			return false
		}
		x.before += unescape(x.rest[:at])
		x.rest = x.rest[at+1:]
		if x.rest == "" || (x.rest[0] != '!' && x.rest[0] != '?') {
			return x.tag()
		}
		// Runs of these are gathered apart, since adding each to a string would be quadratic.
		var text strings.Builder
		for more := true; more; {
			x.aside(&text)
			plain, _, _ := strings.Cut(x.rest, "<")
			text.WriteString(unescape(plain))
			if x.rest = x.rest[len(plain):]; strings.HasPrefix(x.rest, "<!") || strings.HasPrefix(x.rest, "<?") {
				x.rest = x.rest[1:]
			} else {
				more = false
			}
		}
		x.before += text.String()
	}
}

// aside passes a comment, a declaration or literal text.
func (x *scanner) aside(text *strings.Builder) {
	end := ">"
	if strings.HasPrefix(x.rest, "!--") {
		end = "-->"
	} else if strings.HasPrefix(x.rest, "![CDATA[") {
		end = "]]>"
	}
	inside, rest, closed := strings.Cut(x.rest, end)
	if x.rest, x.broken = rest, x.broken || !closed; end == "]]>" {
		text.WriteString(strings.TrimPrefix(inside, "![CDATA["))
	}
}

func (x *scanner) tag() bool {
	var quote byte
	start, end := 0, -1 // of the name
	for i := range len(x.rest) {
		switch c := x.rest[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case end < 0 && (c == ':' || (c == '/' && i == 0)):
			start = i + 1
		case end < 0 && (c <= ' ' || c == '/'):
			end = i
		case c == '>':
			if end < 0 {
				end = i
			}
			x.closing, x.empty = x.rest[0] == '/', i > 1 && x.rest[i-1] == '/'
			x.name, x.attrs, x.rest = x.rest[start:end], x.rest[end:i], x.rest[i+1:]
			if x.closing {
				x.depth--
			} else if !x.empty {
				x.depth++
			}
			return true
		}
	}
	x.rest, x.broken = "", true
	return false
}

func (x *scanner) opens(name string) bool { return x.name == name && !x.closing }

// attr returns an attribute of the current tag, whatever its prefix, or "".
func (x *scanner) attr(name string) string {
	for rest := x.attrs; ; {
		key, after, ok := strings.Cut(rest, "=")
		if after = strings.TrimSpace(after); !ok || after == "" {
			return ""
		}
		var value string
		value, rest, _ = strings.Cut(after[1:], after[:1])
		if strings.TrimSpace(key[strings.IndexByte(key, ':')+1:]) == name {
			return unescape(value)
		}
	}
}

// inside moves to the next tag within the element that opened at a depth, and reports false at its end.
func (x *scanner) inside(depth int) bool { return x.next() && x.depth >= depth }

// richText reads the element that has just opened as the text of its runs, without their phonetic guides.
func (x *scanner) richText() string {
	var first string
	var all strings.Builder
	phonetic := false
	for depth, empty := x.depth, x.empty; !empty && x.inside(depth); {
		switch {
		case x.name == "rPh":
			phonetic = !x.closing && !x.empty
		case x.name != "t" || !x.closing || phonetic:
		case first == "":
			first = x.before
		default:
			all.WriteString(x.before)
		}
	}
	return unescapeCodes(first + all.String())
}

func unescape(s string) string {
	if strings.IndexByte(s, '\r') >= 0 {
		s = strings.ReplaceAll(s, "\r\n", "\n")
	}
	return html.UnescapeString(s)
}

// unescapeCodes reads _x000D_ and the like, with which Excel writes what XML cannot hold.
func unescapeCodes(s string) string {
	if s = strings.ToValidUTF8(s, "\ufffd"); !strings.Contains(s, "_x") {
		return s
	}
	var units []uint16
	runes := []rune(s)
	for i := 0; i < len(runes); i++ {
		if i+6 < len(runes) && runes[i] == '_' && runes[i+1] == 'x' && runes[i+6] == '_' {
			if code, err := strconv.ParseUint(string(runes[i+2:i+6]), 16, 16); err == nil {
				units, i = append(units, uint16(code)), i+6
				continue
			}
		}
		units = utf16.AppendRune(units, runes[i])
	}
	return string(utf16.Decode(units))
}
