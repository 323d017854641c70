package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal returns what a command that is given a spec writes to standard error, when that is a terminal.
func onTerminal(t *testing.T, spec, variable string, args ...string) string {
	t.Helper()
	emulator, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer emulator.Close() //nolint:errcheck // it is only read
	n, err := unix.IoctlGetUint32(int(emulator.Fd()), unix.TIOCGPTN)
	unlocked := unix.IoctlSetPointerInt(int(emulator.Fd()), unix.TIOCSPTLCK, 0)
	tty, opened := os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	cmd := exec.CommandContext(t.Context(), "prism", args...)
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(spec), tty, append(os.Environ(), "TERM=xterm", "NO_COLOR=", variable)
	if err := errors.Join(err, unlocked, opened, cmd.Start(), tty.Close()); err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(emulator) // it fails once the command has ended
	_ = cmd.Wait()                  // the text tells
	return string(text)
}

func TestDiagnosticsOnATerminal(t *testing.T) {
	const (
		wrong  = `{data: {values: [{a: 1}]}, mark: bar, encoding: {x: {field: "\e[2J"}, y: {field: b}}}`
		doubt  = "{data: {values: [{a: 1}]}, mark: bar, colour: red}"
		advice = "Run 'prism errors PRISM_RESOLVE_UNKNOWN_FIELD' for"
	)
	for _, c := range []struct {
		spec, variable, style string
		colour                string
		advised               int
	}{
		{wrong, "NO_COLOR=", "text", "\x1b[1;31merror[PRISM_RESOLVE_UNKNOWN_FIELD]\x1b[m", 1},
		{doubt, "NO_COLOR=", "text", "\x1b[1;33mwarning[PRISM_SPEC_UNKNOWN_PROPERTY]\x1b[m", 0},
		{wrong, "NO_COLOR=0", "text", "", 1},
		{wrong, "TERM=dumb", "text", "", 1},
		{wrong, "NO_COLOR=", "json", "", 0},
	} {
		got := onTerminal(t, c.spec, c.variable, "render", "-", "--diagnostics", c.style)
		rest := strings.ReplaceAll(strings.ReplaceAll(got, c.colour, ""), "\r\x1b[K", "") // a slow machine may show progress
		if !strings.Contains(got, "PRISM_") || !strings.Contains(got, c.colour) || strings.Contains(rest, "\x1b") || strings.Count(got, advice) != c.advised {
			t.Errorf("%s, as %s: got %q", c.variable, c.style, got)
		}
	}
}
