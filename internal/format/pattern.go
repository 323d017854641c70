package format

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// directives lists the letters that may follow a percent sign, besides c, x and X.
const directives = "aAbBdefgGHIjLmMpqQsSuUVwWyYZ"

// piece is a directive of a time specifier, or literal text if verb is 0.
type piece struct {
	text string
	verb byte
	pad  byte // '0', ' ', or 0 for none
}

// appendPieces splits a time specifier, expanding %c, %x and %X. An unknown directive
// becomes its own letter, as in d3; fault describes the first.
func appendPieces(pieces []piece, spec string, names *TimeLocale) (_ []piece, fault error) {
	for rest := spec; ; {
		text, after, found := strings.Cut(rest, "%")
		if text != "" {
			pieces = append(pieces, piece{text: text})
		}
		if !found {
			return pieces, fault
		}
		pad, verb, size := directive(after)
		rest = after[size:]
		var err error
		switch {
		case verb == "c":
			pieces, err = appendPieces(pieces, names.DateTime, names)
		case verb == "x":
			pieces, err = appendPieces(pieces, names.Date, names)
		case verb == "X":
			pieces, err = appendPieces(pieces, names.Time, names)
		case verb == "":
			err = fmt.Errorf("invalid time format %q: it ends in the middle of a directive; write %%%% for a percent sign", spec)
		case strings.Contains(directives, verb):
			pieces = append(pieces, piece{verb: verb[0], pad: pad})
		default:
			pieces = append(pieces, piece{text: verb})
			if verb != "%" {
				err = fmt.Errorf("invalid time format %q: there is no directive %%%s", spec, verb)
			}
		}
		if fault == nil {
			fault = err
		}
	}
}

// directive reads what follows a percent sign: an optional padding flag, and one character.
func directive(s string) (pad byte, verb string, size int) {
	pad = '0'
	if s != "" {
		switch s[0] {
		case '-':
			pad, size = 0, 1
		case '_':
			pad, size = ' ', 1
		case '0':
			size = 1
		case 'e':
			pad = ' '
		}
	}
	_, n := utf8.DecodeRuneInString(s[size:])
	return pad, s[size : size+n], size + n
}

// uses reports whether a specifier has any of the given directives.
func uses(spec, verbs string) bool {
	for {
		_, after, found := strings.Cut(spec, "%")
		if !found {
			return false
		}
		_, verb, size := directive(after)
		if verb != "" && strings.Contains(verbs, verb) {
			return true
		}
		spec = after[size:]
	}
}
