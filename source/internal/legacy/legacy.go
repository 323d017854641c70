// Package legacy reads text that is not UTF-8 and does not say what it is.
package legacy

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/prism/prism/diag"
)

// AppendUTF8 appends text read as Windows-1252, which is what spreadsheets in
// the Americas and western Europe save.
func AppendUTF8(dst, text []byte) []byte {
	for _, c := range text {
		dst = utf8.AppendRune(dst, charmap.Windows1252.DecodeByte(c))
	}
	return dst
}

// String returns text as it is if it is UTF-8, and otherwise as [AppendUTF8] reads it.
func String(text []byte) string {
	if !utf8.Valid(text) {
		text = AppendUTF8(nil, text)
	}
	return string(text)
}

// Repair returns text with each byte that is not part of UTF-8 read as Windows-1252, and whether there were any.
func Repair(text []byte) (_ []byte, changed bool) {
	if utf8.Valid(text) {
		return text, false
	}
	out := make([]byte, 0, len(text)+len(text)/8)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if size == 1 {
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return out, true
}

// Warning says that the named file was read with [AppendUTF8].
func Warning(name string) diag.Diagnostic {
	return diag.Warnf(diag.SourceIrregular, "", "%q is not UTF-8, and was read as Windows-1252", name).
		WithHint(`set format.encoding to "windows-1252" to confirm that, or to another such as "windows-1251" or "shift_jis"`)
}
