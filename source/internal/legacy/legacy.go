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

// Warning says that the named file was read with [AppendUTF8].
func Warning(name string) diag.Diagnostic {
	return diag.Warnf(diag.DataIrregular, "", "%q is not UTF-8, and was read as Windows-1252", name).
		WithHint(`set format.encoding to "windows-1252" to confirm that, or to another such as "windows-1251" or "shift_jis"`)
}
