package terminal

import (
	"bufio"
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// pseudoTerminal returns a terminal of 100 columns and cells of 10 × 20 pixels, which gives an answer if it is asked.
func pseudoTerminal(t *testing.T, answer string) *os.File {
	t.Helper()
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	emulator, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	fd := int(emulator.Fd())
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: 100, Row: 30, Xpixel: 1000, Ypixel: 600}))
	n, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	check(err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	t.Cleanup(func() { _ = tty.Close() })
	go func() {
		defer emulator.Close() //nolint:errcheck // the test is over
		for questions := bufio.NewReader(emulator); ; {
			// Only the last question has a "c" in it.
			if _, err := questions.ReadString('c'); err != nil {
				return
			}
			_, _ = emulator.WriteString(answer)
		}
	}()
	return tty
}

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		term, answer string
		given        Protocol
		want         Screen
	}{
		{"xterm", "\x1b_Gi=31;OK\x1b\\\x1b[?62;4c", "", Screen{Protocol: Kitty}},
		{"xterm", "\x1bP>|iTerm2 3.5.0\x1b\\\x1b[?62;4c", "", Screen{Protocol: ITerm2}},
		{"xterm", "\x1b[?1;0;16S\x1b[?2;0;800;480S\x1b[?63;1;4;6c", "", Screen{Protocol: Sixel, Colors: 16, MaxWidth: 800, MaxHeight: 480}},
		{"xterm", "\x1b[?4;6c", "", Screen{Protocol: None}},
		{"xterm", "", "", Screen{Protocol: None}},
		{"xterm-kitty", "", "", Screen{Protocol: Kitty}},
		{"dumb", "\x1b[?62;4c", "", Screen{Protocol: None}},
		{"dumb", "", Sixel, Screen{Protocol: Sixel}},
	} {
		c.want.Columns, c.want.CellWidth, c.want.CellHeight = 100, 10, 20
		tty := pseudoTerminal(t, c.answer)
		got := Detect(t.Context(), tty, c.given, func(name string) string { return map[string]string{"TERM": c.term}[name] })
		if got != c.want {
			t.Errorf("%s answers %q: got %+v, want %+v", c.term, c.answer, got, c.want)
		}
		if mode, err := unix.IoctlGetTermios(int(tty.Fd()), unix.TCGETS); err != nil || mode.Lflag&unix.ECHO == 0 {
			t.Errorf("the terminal was left raw: %v", err)
		}
	}
}
