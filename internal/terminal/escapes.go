package terminal

import (
	"os"

	"golang.org/x/term"
)

// Is reports whether a file is a terminal.
func Is(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// TakesEscapes reports whether a terminal obeys the codes for colour and for erasing a line.
func TakesEscapes(tty *os.File, getenv func(string) string) bool {
	return getenv("TERM") != "dumb" && enableEscapes(tty)
}
